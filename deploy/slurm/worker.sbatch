#!/bin/bash
# Connected workers, as a job array. The token file must be on a disk that the nodes share.
#
#   export LEAPCOUNT_COORDINATOR=https://HOST:7100 LEAPCOUNT_TOKEN_FILE=$HOME/leapcount.token
#   sbatch --array=1-100 deploy/slurm/worker.sbatch
#SBATCH --job-name=leapcount
#SBATCH --cpus-per-task=1
#SBATCH --mem=1G
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
set -u

"${LEAPCOUNT:-leapcount}" worker --exit-when-done --idle-timeout "${LEAPCOUNT_IDLE_TIMEOUT:-10m}" \
    --name "$(hostname -s)" --priority normal --threads "${SLURM_CPUS_PER_TASK:-1}" \
    ${SLURM_MEM_PER_NODE:+--memory "${SLURM_MEM_PER_NODE}M"} &
worker=$!

# The last task of an array has the id of the whole array.
task=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}
# A minute before the time limit, the worker hands its units back and the task queues again.
trap 'kill -TERM $worker; wait $worker; scontrol requeue "$task"; exit 75' USR1
# After scancel or preemption, Slurm itself decides whether the task runs again.
trap 'kill -TERM $worker; wait $worker; exit 75' TERM
wait $worker
