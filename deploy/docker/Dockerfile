# build.sh gathers the program, any libraries that it links, and the authorities' certificates into root/.
FROM scratch
COPY root/ /
COPY --chown=65532:65532 data/ /data/
USER 65532:65532
WORKDIR /data
EXPOSE 7100
ENTRYPOINT ["/usr/bin/leapcount"]
