"""Made-up benchmark records."""
import hashlib
import json
import random
from collections import Counter
from datetime import datetime, timedelta, timezone

START = datetime(2026, 3, 1, tzinfo=timezone.utc)
NOW = ("--now", "2026-03-20T00:00:00Z")
COHORT = {
    "result_schema_version": 2, "workload_id": "video", "variant_id": "small",
    "benchmark_version": 1, "recipe_fingerprint": "a" * 64,
    "hardware_profile_id": "hw-" + "1" * 16, "software_profile_id": "sw-" + "2" * 16,
    "run_source": "scheduled_main", "baseline_eligible": True,
}


def commit(number):
    return hashlib.sha1(str(number).encode()).hexdigest()


def record(number, **fields):
    """Run `number` of a series with four runs a day."""
    return {"model_id": "M", "gpu_type": "H100", "commit_sha": commit(number), "latency": 20.0,
            "timestamp": (START + timedelta(hours=6 * number)).isoformat(), "success": True,
            **fields}


def series(latencies, **fields):
    return [record(number, latency=value, **fields) for number, value in enumerate(latencies)]


def noisy(*levels, seed=1):
    """`count` values within 0.5% of each (level, count)."""
    chance = random.Random(seed)
    return [level * chance.uniform(0.995, 1.005) for level, count in levels for _ in range(count)]


def write_store(perfreport, records, folder="store"):
    for number, item in enumerate(records):
        perfreport.write(f"{folder}/{number}.json", json.dumps(item, indent=2))
    return ("-p", "hfbench", folder, *NOW)


def chart_titles(perfreport, *arguments):
    """How many points each chart has, in the order of the charts."""
    rows = perfreport.dump("points", *arguments)
    return Counter(f"{row['benchmark']} | {row['metric']}" for row in rows)
