#!/usr/bin/env bash
# Simulates power cuts: copies a mounted disk image in mid-run, which loses whatever was not synced,
# and checks that the copy holds every unit that the coordinator had acknowledged. Needs root.
#
#   tests/power-cut.sh target/release/leapcount [TRIES]
set -euo pipefail
leapcount=$(realpath "$1")
tries=${2:-30}
work=$(mktemp -d)
started=()
clean_up() {
    kill -KILL "${started[@]}" 2>/dev/null || true
    wait 2>/dev/null || true
    umount "$work/live" "$work/after" 2>/dev/null || true
}
trap 'clean_up; rm -rf "$work"' EXIT
cd "$work"
mkdir live after
units_done() { "$leapcount" status --db "$1/db" --json | sed -E 's/.*"jobs":\[\{[^}]*"units_done":([0-9]+).*/\1/'; }

for try in $(seq "$tries"); do
    rm -f disk.img
    truncate -s 64M disk.img
    mkfs.ext4 -q disk.img
    mount -o loop disk.img live
    "$leapcount" run 8x8 --method dfs --unit-nodes 2000 --threads 1 --db live/db --min-free 0 --listen 127.0.0.1:0 >/dev/null 2>&1 &
    started=($!)
    until [ "$(units_done live 2>/dev/null)" -gt 0 ] 2>/dev/null; do sleep 0.05; done
    # Long enough for sled to use parts of its file again.
    sleep "$((RANDOM % 2)).$((RANDOM % 10))"
    acknowledged=$(units_done live)
    kill -STOP "${started[@]}"
    sleep 0.1
    cp --sparse=always disk.img cut.img
    clean_up
    mount -o loop cut.img after
    kept=$(units_done after)
    # `status` reads the files without sled, so sled must open them too.
    "$leapcount" job weight 1 2 --db after/db >/dev/null
    [ "$(units_done after)" -eq "$kept" ]
    umount after
    echo "try $try: $acknowledged acknowledged, $kept kept"
    [ "$kept" -ge "$acknowledged" ]
done
