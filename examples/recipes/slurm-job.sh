#!/bin/bash
# Usage: sbatch slurm-job.sh COMMAND...
# Logs the GPUs while COMMAND runs, and reports on them at its end, or a minute before the time limit.
#SBATCH --gres=gpu:1
#SBATCH --signal=B:TERM@60

log=gpu-stats-$SLURM_JOB_ID.csv
fields=timestamp,uuid,utilization.gpu,utilization.memory,memory.used,memory.total,temperature.gpu
fields+=,clocks_throttle_reasons.sw_thermal_slowdown,clocks.sm,power.draw
nvidia-smi --query-gpu="$fields" --format=csv --loop=1 >"$log" &
logger=$!

# In the background, since the shell handles a signal only while it waits.
"$@" &
work=$!
trap 'kill "$work"' TERM
wait "$work"
status=$?

kill "$logger"
wait "$logger"
perfreport --title "Job $SLURM_JOB_ID" "$log"
exit "$status"
