#!/bin/bash
# Runs both Slurm recipes on a one-node cluster of its own, with tasks cancelled, requeued and at
# their time limit, and with a submission that is refused.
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
# Takes a command that lets the three running tasks get to work.
disturb() {
    eventually running 3
    mapfile -t tasks < <(squeue --noheader --array --states RUNNING --format %i)
    "$@"
    scancel "${tasks[0]}"
    scontrol requeue "${tasks[1]}"
    eventually scontrol update JobId="${tasks[1]}" StartTime=now
    eventually sh -c "scontrol show job ${tasks[1]} | grep Restarts=1"
    echo "cancelled ${tasks[0]}, requeued ${tasks[1]}"
}

task_has() { scontrol show job "$1" | grep "$2"; }

serve connected 27101
"$LEAPCOUNT" job pause 1 --db "$db"
array=$(sbatch --parsable --array=1-3 --time=2 "$deploy/slurm/worker.sbatch")
eventually running 3
scancel "${array}_1"
scontrol update JobId="${array}_2" TimeLimit=60
# The last task has the array's own id.
eventually task_has "${array}_3" Restarts=1
task_has "${array}_1" JobState=CANCELLED >/dev/null
task_has "${array}_2" Restarts=0 >/dev/null
echo "at its time limit, ${array}_3 requeued itself and no other task"
scancel "$array"
eventually running 0

# The job waits for all three workers, or a fast machine would finish it before they are disturbed.
begin_count() {
    eventually holds '(.workers | length) == 3'
    "$LEAPCOUNT" job resume 1 --db "$db"
    eventually holds '.jobs[0].units_done > 0'
}
sbatch --array=1-3 "$deploy/slurm/worker.sbatch"
disturb begin_count
expect_7x8 connected
eventually sh -c '! squeue --noheader | grep .'

serve offline 27102
code=0
"$deploy/slurm/offline.sh" 3 --partition=absent || code=$?
rounds=(round-*)
[ "$code, ${#rounds[@]}" = "1, 1" ]
echo "offline.sh ended after one refused submission"

# The tasks of a full round outlast their work, so that there is time to disturb them.
cat >lingering <<EOF
#!/bin/sh
"$LEAPCOUNT" "\$@" || exit
while [ "\${SLURM_ARRAY_TASK_COUNT:-}" = 3 ] && [ ! -e "$work/disturbed" ]; do sleep 0.2; done
EOF
chmod +x lingering
LEAPCOUNT=$work/lingering SHORT_ROUND=1s setsid "$deploy/slurm/offline.sh" 3 &
started+=("-$!")
disturb sleep 1
touch disturbed
wait $!
expect_7x8 offline
