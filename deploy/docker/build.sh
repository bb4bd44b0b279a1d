#!/bin/bash
# Builds the image from scratch, on Linux. It needs no registry.
#
#   deploy/docker/build.sh [TAG]    # with LEAPCOUNT=path/to/leapcount, it takes that build
set -euo pipefail
here=$(dirname "$(realpath "$0")")
context=$(mktemp -d)
trap 'rm -rf "$context"' EXIT

if [ -z "${LEAPCOUNT:-}" ]; then
    cargo build --release --locked --manifest-path "$here/../../Cargo.toml" --target-dir "$here/../../target"
    LEAPCOUNT=$here/../../target/release/leapcount
fi
install -D --strip "$LEAPCOUNT" "$context/root/usr/bin/leapcount"
for library in $(ldd "$LEAPCOUNT" 2>/dev/null | grep -o '/[^ ]*'); do
    install -D "$library" "$context/root$library"
done
# For a coordinator whose certificate is a public authority's. The first path is Debian's, the second Red Hat's.
for authorities in "${SSL_CERT_FILE:-}" /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt ""; do
    [ ! -f "$authorities" ] || break
done
install -D -m 644 "${authorities:?set SSL_CERT_FILE to a bundle of trusted certificates}" \
    "$context/root/etc/ssl/certs/ca-certificates.crt"
install -d -m 755 "$context/data" "$context/data/tokens"
docker build --tag "${1:-leapcount}" --file "$here/Dockerfile" "$context"
