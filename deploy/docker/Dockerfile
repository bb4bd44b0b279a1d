# build.sh gathers the program and the few libraries that it links into root/.
FROM scratch
COPY root/ /
COPY --chown=65532:65532 data/ /data/
USER 65532:65532
WORKDIR /data
EXPOSE 7100
ENTRYPOINT ["/usr/bin/leapcount"]
