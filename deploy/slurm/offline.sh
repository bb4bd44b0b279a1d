#!/bin/bash
# Runs a coordinator's job on nodes with no network, in rounds: check out, run an array, hand back.
# Start it on a login node, in a folder that the nodes share. It ends when no unit is left for it,
# or with 1 when a round brings nothing back.
#
#   deploy/slurm/offline.sh TASKS [sbatch options]
set -euo pipefail
leapcount=${LEAPCOUNT:-leapcount}
tasks=${1:?give the number of tasks in a round}
shift
# A young job has few units, so rounds are short until there are several for every task.
long=${LONG_ROUND:-3h}
short=${SHORT_ROUND:-1m}

while true; do
    round=$(mktemp -d "$PWD/round-XXXXXX")
    taken=$("$leapcount" bundle checkout --out "$round" --bundles "$tasks" --hold "${HOLD:-7d}" --json) || {
        code=$?
        rmdir "$round"
        exit $((code == 1 ? 0 : code))
    }
    units=${taken##*'"units":'}
    bundles=("$round"/*.bundle)
    if ((${units%'}'} < 8 * tasks)); then runtime=$short; else runtime=$long; fi
    code=0
    sbatch --wait --array="1-${#bundles[@]}" --output="$round/%a.log" "$@" "$(dirname "$0")/bundle.sbatch" "$round" "$runtime" ||
        code=$?
    "$leapcount" bundle return "$round"/*.bundle
    if [ -n "$(find "$round" -name '*.outcomes' -size +0)" ]; then
        ((code == 0)) || echo "some tasks failed or were cancelled; see the logs in $round" >&2
    elif ((code != 0)); then
        echo "sbatch failed, and no task finished a unit; see its message above, and any logs in $round" >&2
        exit 1
    elif [ "$runtime" != "$long" ]; then
        # A unit takes longer than a short round.
        short=$long
    else
        echo "no task finished a unit in $long; set LONG_ROUND higher, and give sbatch as much --time" >&2
        exit 1
    fi
done
