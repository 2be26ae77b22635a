#!/bin/bash
# Usage: slurm_jobs.sh RECIPE
# Runs a few jobs on the cluster of slurm_cluster.sh, and saves sacct's output in each of its shapes.
set -eu

sbatch -A vision -J train --gres=gpu:a100:1 -N 2 -c 2 -t 10 --wrap 'srun sleep 2'
sbatch -A speech -J $'a "b|c\nd' --mem=300M -t 1-0 --wrap 'exit 3'
sbatch -A speech -J sweep --array=4-5 --gres=gpu:1 --wrap 'sleep 1'
sbatch -A vision -J recipe -t 10 "$1" sleep 2
sbatch -A vision -J parts -n 1 : -A vision -J parts -n 2 --wrap true
sbatch -A speech -J held --hold --array=5-9%2 --gres=gpu:1 --wrap true
scancel "$(sbatch --parsable -A speech -J dropped --begin=now+1hour --wrap true)"

is_settled() {
    [ "$(squeue -h -o %j | sort -u)" = held ] && [ -z "$(sacct -n -s running)" ] &&
        sacct -n -j 1 -X -o state | grep -q COMPLETED
}
for _ in $(seq 100); do
    is_settled && break
    sleep 0.3
done
sleep 1

fields=JobID,JobIDRaw,User,Account,Partition,State,Submit,Start,End,Elapsed,Timelimit,AllocCPUS
fields+=,TotalCPU,ReqMem,MaxRSS,AllocTRES%80,NodeList,ExitCode,JobName
show() {
    sacct -a -S now-1hour -j "$(seq -s , 20)" "$@"
}
echo $fields >fields
show -P --format=ALL >all.txt
show -P --format=$fields >bars.txt
show -p --format=$fields >closed.txt
show -P -n --format=$fields >no-header.txt
show -P --delimiter=$'\t' --format=$fields >tabs.txt
show --format=$fields >fixed.txt
show -n --format=$fields >fixed-no-header.txt
show >default.txt
show -n >default-no-header.txt
SLURM_TIME_FORMAT=%s show -P --format=$fields >epoch.txt
show --json >json.txt
