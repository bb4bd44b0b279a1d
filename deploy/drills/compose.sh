#!/bin/bash
# Runs the Compose recipe while a worker is killed, one is cut off, and the coordinator restarts.
# Then backs it up, and gives it a bad job.
# Needs Docker with Compose, and jq.
# shellcheck source=deploy/drills/common.sh
source "$(dirname "$0")/common.sh"

export LEAPCOUNT_IMAGE=leapcount-drill JOB="7x8 --method frontier --unit-memory 4M --lease-time 5s" PUBLISH=127.0.0.1:27100
if docker compose version >/dev/null 2>&1; then tool=(docker compose); else tool=(docker-compose); fi
compose() { "${tool[@]}" --project-name leapcount-drill --file "$deploy/docker/compose.yaml" "$@"; }
status() { compose exec -T coordinator leapcount status --db /data/db --json; }
tidy() { compose down --volumes >/dev/null 2>&1; }

"$deploy/docker/build.sh" "$LEAPCOUNT_IMAGE" >/dev/null
compose up --detach --scale worker=3
eventually holds '(.workers | length) == 3 and .jobs[0].units_done > 5'
holds '.workers | all(.threads == 1 and .owner == "compose")' >/dev/null
mapfile -t workers < <(compose ps --quiet worker)
docker kill "${workers[0]}"
docker network disconnect leapcount-drill_default "${workers[1]}"
compose restart coordinator
eventually holds '.jobs[0].state == "running"'
expect_7x8 compose

code=0
"$LEAPCOUNT" status --coordinator "$PUBLISH" || code=$?
[ $code -eq 78 ]
if compose logs | grep lc1_; then exit 1; fi
echo "no token, no entry; no token in a log; the image has $(docker image ls --format '{{.Size}}' "$LEAPCOUNT_IMAGE")"

compose exec -T coordinator leapcount backup --db /data/db --out - >saved
"$LEAPCOUNT" restore saved --db restored >/dev/null
[[ $("$LEAPCOUNT" status --db restored) == *"2,320,308,724,328 (exact)"* ]]
docker cp "$(compose ps --quiet coordinator):/etc/ssl/certs/ca-certificates.crt" authorities
grep --quiet "BEGIN CERTIFICATE" authorities
echo "the image makes a backup, and has the authorities' certificates"

JOB=--no-such-flag compose up --detach --no-deps coordinator
sleep 5
[ "$(docker inspect --format '{{.RestartCount}}' "$(compose ps --quiet coordinator)")" = 0 ]
[ "$(compose logs coordinator | grep --count "unexpected argument")" = 1 ]
echo "a coordinator with a bad job says so once"
