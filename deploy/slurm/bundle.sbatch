#!/bin/bash
# Offline workers, as a job array: task N runs FOLDER/N.bundle. A requeued task goes on from its
# outcomes so far. offline.sh submits this.
#
#   sbatch --array=1-100 deploy/slurm/bundle.sbatch FOLDER RUNTIME
#SBATCH --job-name=leapcount-bundle
#SBATCH --cpus-per-task=1
#SBATCH --mem=1G
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

exec "${LEAPCOUNT:-leapcount}" bundle run "$1/$SLURM_ARRAY_TASK_ID.bundle" --max-runtime "$2" \
    --name "$(hostname -s)" --priority normal --threads "${SLURM_CPUS_PER_TASK:-1}" \
    ${SLURM_MEM_PER_NODE:+--memory "${SLURM_MEM_PER_NODE}M"}
