#!/bin/bash
# Usage: slurm_cluster.sh INSTALLED COMMAND...
# Starts a Slurm cluster of two nodes in the current folder, and runs COMMAND against it. Slurm's
# daemons listen on every address, so this must run in namespaces of its own, which have only
# loopback and whose end stops them all. Each node has two GPUs, which are only counted.
set -eu
installed=$1
shift
libraries=$(echo "$installed"/usr/lib/*-linux-gnu)
export PATH=$installed/usr/bin:$installed/usr/sbin:$PATH:/usr/sbin
export LD_LIBRARY_PATH=$libraries:$libraries/slurm-wlm SLURM_CONF=$PWD/slurm.conf

wait_for() {
    for _ in $(seq 200); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.1
    done
    echo "gave up waiting for: $*" >&2
    tail -n 8 ./*.log >&2
    exit 1
}

listens() {
    true <"/dev/tcp/127.0.0.1/$1"
}

are_nodes_idle() {
    [ "$(sinfo -h -t idle -o %D)" = 2 ]
}

ip link set lo up
# getaddrinfo with AI_ADDRCONFIG finds nothing while 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo
hostname localhost
mkdir database state spool
# The daemons tell what they are by their names, which Debian gives them through links.
for daemon in slurmctld slurmd slurmstepd; do
    ln -s "$installed/usr/sbin/$daemon-wlm" $daemon
done
shared="PluginDir=$libraries/slurm-wlm
AuthInfo=socket=$PWD/munge.socket
SlurmUser=root"

(umask 077 && cat >slurmdbd.conf) <<END
$shared
DbdHost=localhost
PidFile=$PWD/slurmdbd.pid
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StorageUser=root
END
cat >slurm.conf <<END
$shared
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/%n.pid
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool/%n
SlurmdParameters=config_overrides
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=100
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0,bf_interval=1
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=1
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStoragePass=$PWD/munge.socket
AccountingStorageTRES=gres/gpu,gres/gpu:a100
GresTypes=gpu
NodeName=DEFAULT CPUs=8 RealMemory=4000 Gres=gpu:a100:2
NodeName=node01 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17001
NodeName=node02 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17002
PartitionName=gpu Nodes=node[01-02] Default=YES
END
mkfifo gpu0 gpu1
echo "Name=gpu Type=a100 File=$PWD/gpu[0-1]" >gres.conf

(umask 077 && head -c 128 /dev/urandom >munge.key)
munged --foreground --force --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
    --pid-file="$PWD/munge.pid" --seed-file="$PWD/munge.seed" >munge.log 2>&1 &
database=(mariadbd --no-defaults --user=root --basedir="$installed/usr" --datadir="$PWD/database"
    --innodb-log-file-size=8M --innodb-flush-log-at-trx-commit=0)
# slurmdbd's stored procedures need the system tables.
printf 'CREATE DATABASE mysql;\nUSE mysql;\n' |
    cat - "$installed/usr/share/mysql/mysql_system_tables.sql" |
    "${database[@]}" --bootstrap >bootstrap.log 2>&1
"${database[@]}" --skip-grant-tables --bind-address=127.0.0.1 --socket="$PWD/database.socket" \
    >database.log 2>&1 &
wait_for listens 3306
slurmdbd -D >slurmdbd.log 2>&1 &
wait_for listens 6819
sacctmgr -i add cluster test
sacctmgr -i add account vision,speech
sacctmgr -i add user root account=vision,speech
./slurmctld -D >slurmctld.log 2>&1 &
wait_for listens 6817
for node in node01 node02; do
    ./slurmd -D -N $node -d "$PWD/slurmstepd" >$node.log 2>&1 &
done
wait_for are_nodes_idle
"$@"
