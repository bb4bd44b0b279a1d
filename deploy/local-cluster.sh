#!/bin/sh
# Runs one job through a coordinator and single-thread worker processes on this machine.
#
#   deploy/local-cluster.sh WORKERS [coordinator arguments]
#   deploy/local-cluster.sh 2 7x7 --method dfs
set -eu
leapcount=${LEAPCOUNT:-leapcount}
address=${ADDRESS:-127.0.0.1:7100}
workers=${1:?give the number of workers, then a puzzle}
shift

started=
trap 'kill $started 2>/dev/null || true' EXIT
trap 'exit 75' INT TERM
for number in $(seq "$workers"); do
    "$leapcount" worker --coordinator "$address" --threads 1 --name "local-$number" --exit-when-done >/dev/null &
    started="$started $!"
done
"$leapcount" coordinator "$@" --listen "$address" --exit-when-done
