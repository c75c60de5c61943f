#!/usr/bin/env bash
# Starts a one-node Slurm, runs the smoke experiment on it with the shipped profile, and stops it.
#
#   sudo scripts/slurm_smoke.sh FOLDER [more arguments for Snakemake]
#
# Needs Debian's slurm-wlm, munge and iproute2, and `pip install -e ".[slurm]"` in .venv (or in $VENV).
# Slurm gets a network, mounts and processes of its own, so it meets no other Slurm and ends with this script.
set -euo pipefail
project=$(realpath "$(dirname "$0")/..")
folder=$(realpath -m "${1:?give a folder for the results}")
venv=${VENV:-$project/.venv}

if [ $$ != 1 ]; then
    exec unshare --net --mount --pid --kill-child --mount-proc bash "$0" "$@"
fi
shift

ip link set lo up
ip address add 127.0.0.2/8 dev lo # the resolver gives Slurm no address while 127.0.0.1 is the only one
mount -t tmpfs -o mode=755 none /etc/slurm
state=/etc/slurm
host=$(hostname -s)
cat >$state/slurm.conf <<CONF
ClusterName=local
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.sock
StateSaveLocation=$state/saved
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SlurmdParameters=config_overrides
MinJobAge=3600
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
NodeName=$host NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=8000
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
mkdir -p "$folder" $state/saved $state/spool
cd "$folder"
mungekey --create --keyfile=$state/munge.key
munged --force --key-file=$state/munge.key --socket=$state/munge.sock --pid-file=$state/munge.pid \
    --seed-file=$state/munge.seed --log-file=$state/munge.log
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D >slurmd.log 2>&1 &
if ! timeout 60 bash -c 'until [ "$(sinfo -h -o %t 2>/dev/null)" = idle ]; do sleep 1; done'; then
    echo "Slurm did not start. See slurmctld.log and slurmd.log in $folder." >&2
    exit 1
fi

# This node has no GPU and no accounting.
"$venv/bin/snakemake" --snakefile "$project/Snakefile" --workflow-profile slurm "$@" \
    --max-threads "$(nproc)" --set-resources train_student:gpu=0 --slurm-status-command squeue \
    --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2 --config experiment=smoke
squeue --states=all --format="%.4i %.10T %.3C %.7m %.9l %.6h %k"
test -f data/smoke/report.html
