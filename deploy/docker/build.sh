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
for library in $(ldd "$LEAPCOUNT" | grep -o '/[^ ]*'); do
    install -D "$library" "$context/root$library"
done
install -d -m 755 "$context/data" "$context/data/tokens"
docker build --tag "${1:-leapcount}" --file "$here/Dockerfile" "$context"
