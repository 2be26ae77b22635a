"""Made-up GPU logs and nightly benchmarks, with faults planted where a test wants them."""
import json
import random
from datetime import datetime, timedelta

FIRST_DAY = datetime(2026, 2, 1)
LOG_HEADER = ("timestamp, index, utilization.gpu [%], temperature.gpu, "
              "clocks_event_reasons.sw_thermal_slowdown\n")
NEVER = 1000


def day(number, hours=0):
    return FIRST_DAY + timedelta(days=number, hours=hours)


def write_gpu_log(perfreport, node, days, hot=range(0), idle=range(0)):
    """A sample an hour of two GPUs. `hot` and `idle` are ranges of days; only GPU 1 idles."""
    lines = [f"{day(number, hour):%Y/%m/%d %H:%M:%S}.000, {gpu}, "
             f"{0 if gpu == 1 and number in idle else 80 + hour % 3}, "
             f"{'94, Active' if number in hot else '60, Not Active'}\n"
             for number in days for hour in range(24) for gpu in range(2)]
    perfreport.write(f"gpu/gpu-{node}.csv", LOG_HEADER + "".join(lines))


def write_benchmarks(perfreport, days, models, upgrade=NEVER, seed=1):
    """`models` maps a name to its host and to its slowdown as a function of the day."""
    noise = random.Random(seed)
    lines = []
    for number in days:
        for name, (host, slowdown) in models.items():
            latency = 10 * (1 + slowdown(number)) * noise.gauss(1, 0.004)
            lines.append(json.dumps({
                "model_id": name, "gpu_type": "H100", "timestamp": f"{day(number, 3):%FT%TZ}",
                "commit_sha": f"{number + 1:07x}" + "a" * 33, "success": True, "hostname": host,
                "latency": latency, "throughput": 1000 / latency,
                "driver_version": "560" if number >= upgrade else "550"}) + "\n")
    perfreport.write("runs.jsonl", "".join(lines))


def step_at(first, size=0.12):
    return lambda number: size * (number >= first)


def steady(number):
    return 0
