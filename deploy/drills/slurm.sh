#!/bin/bash
# Runs both Slurm recipes on a one-node cluster of its own, with a task cancelled and one requeued.
# Needs root, jq and Debian's slurm-wlm.
# shellcheck source=deploy/drills/common.sh
source "$(dirname "$0")/common.sh"

export SLURM_CONF=$work/slurm.conf
mkdir state spool
cat >slurm.conf <<EOF
ClusterName=drill
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=26817
SlurmdPort=26818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,requeue_delay=1
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=3 RealMemory=8000
PartitionName=all Nodes=ALL Default=YES
EOF
mungekey --create --keyfile munge.key
munged --foreground --force --key-file munge.key --socket "$work/munge.socket" --pid-file munge.pid --seed-file munge.seed 2>munge.log &
started+=($!)
eventually test -S munge.socket
slurmctld -D -f "$SLURM_CONF" 2>slurmctld.log &
started+=($!)
slurmd -D -f "$SLURM_CONF" 2>slurmd.log &
started+=($!)
tidy() { scancel --me || true; }
eventually sh -c 'sinfo --noheader --format %T | grep idle'

status() { "$LEAPCOUNT" status --db "$db" --json; }
running() { [ "$(squeue --noheader --array --states RUNNING | wc -l)" -eq "$1" ]; }
serve() {
    db=$1
    "$LEAPCOUNT" coordinator 7x8 --method frontier --unit-memory 2M --db "$db" --secure --listen "127.0.0.1:$2" --json >/dev/null 2>"$db.log" &
    started+=($!)
    eventually "$LEAPCOUNT" token create --db "$db" --owner slurm --out token
    export LEAPCOUNT_COORDINATOR=https://127.0.0.1:$2 LEAPCOUNT_TOKEN_FILE=$work/token
}
disturb() {
    eventually running 3
    sleep 1
    mapfile -t tasks < <(squeue --noheader --array --states RUNNING --format %i)
    scancel "${tasks[0]}"
    scontrol requeue "${tasks[1]}"
    eventually scontrol update JobId="${tasks[1]}" StartTime=now
    eventually sh -c "scontrol show job ${tasks[1]} | grep Restarts=1"
    echo "cancelled ${tasks[0]}, requeued ${tasks[1]}"
}

serve connected 27101
sbatch --array=1-3 "$deploy/slurm/worker.sbatch"
disturb
expect_7x8 connected
eventually sh -c '! squeue --noheader | grep .'

serve offline 27102
SHORT_ROUND=1s "$deploy/slurm/offline.sh" 3 &
started+=($!)
# The first round only makes enough units for the second.
eventually holds '.jobs[0].units_done > 0'
disturb
wait $!
expect_7x8 offline
