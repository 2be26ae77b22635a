"""What the manual's examples must show, worked out from configs/data without perfreport.

Each function takes an example's report and the keys of one of its sections."""
import csv
import json
import re
from collections import defaultdict
from datetime import datetime
from statistics import mean, median

import numpy
from pytest import approx

from harness import ROOT

DATA = ROOT / "configs/data"
BUSY = "utilization.gpu [%]"
WEEK = datetime(2026, 3, 9), datetime(2026, 3, 16)


def rows_of(name, delimiter=","):
    lines = [line for line in (DATA / name).read_text().splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter=delimiter, skipinitialspace=True))


def grouped(rows, key, column):
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(float(row[column]))
    return groups


def nightly(pattern="gpu-nightly-*.csv"):
    return [row for path in sorted(DATA.glob(pattern)) for row in rows_of(path.name)]


def gpu_of(row):
    return row["uuid"][-8:]


def hour_and_gpu(row):
    return row["timestamp"][11:13], gpu_of(row)


def day_and_gpu(row):
    return row["timestamp"][:10].replace("/", "-"), row["index"]


def each(function, groups):
    return {key: function(values) for key, values in groups.items()}


def daily_means():
    return each(mean, grouped(rows_of("gpu-weekly.csv"), day_and_gpu, BUSY))


def daily(report, keys):
    assert {(row["time"][:10], row["gpu"]): row["busy"]
            for row in report.rows("daily")} == approx(daily_means())


def wasted(report, keys):
    warned = {re.fullmatch(r"GPU (\d) averaged .* on ([\d-]+)\.?", finding["message"]).group(2, 1)
              for finding in report.findings("wasted")}
    assert warned == {key for key, busy in daily_means().items() if busy < 20}


def hourly(report, keys):
    rows = [row for row in nightly() if "filter" not in keys
            or float(row[BUSY]) > 0 and float(row["memory.used [MiB]"]) > 2048]
    expected = each(mean, grouped(rows, hour_and_gpu, BUSY))
    shown = {(row["time"][11:13], row["gpu"][-8:]): row for row in report.rows("hourly")}
    assert len(shown) == min(len(expected), int(keys.get("limit", len(expected))))
    assert {key: row["busy"] for key, row in shown.items()} == approx(
        {key: expected[key] for key in shown})
    if "sort" in keys:
        assert [row["busy"] for row in shown.values()] == approx(
            sorted(expected.values(), reverse=True)[:len(shown)])
    for key, row in shown.items():
        own = [sample for sample in rows if hour_and_gpu(sample) == key]
        watts = numpy.array([float(sample["power.draw [W]"]) for sample in own])
        seconds = [int(sample["timestamp"][14:16]) * 60 + float(sample["timestamp"][17:])
                   for sample in own]
        figures = {"n": len(own), "peak": max(watts),
                   "energy": sum((watts[1:] + watts[:-1]) / 2 * numpy.diff(seconds)),
                   "hot": numpy.percentile([int(sample["temperature.gpu"]) for sample in own], 95)}
        assert all(row[name] == approx(figures[name]) for name in figures.keys() & row.keys())


def starved(report, keys):
    expected = each(mean, grouped(nightly(), hour_and_gpu, BUSY))
    assert {(finding["about"]["time"][11:13], finding["about"]["gpu"][-8:]): finding["value"]
            for finding in report.findings("starved")} == approx(
                {key: busy for key, busy in expected.items() if busy < 30})


def hot(report, keys):
    peaks = each(max, grouped(nightly(), gpu_of, "temperature.gpu"))
    assert {finding["about"]["gpu"][-8:]: finding["value"] for finding in report.findings("hot")
            } == {gpu: peak for gpu, peak in peaks.items() if peak > 85}


def power(report, keys):
    assert report.one("tiles", id="power")["value"] == approx(
        mean(float(row["power.draw [W]"]) for row in nightly()))


def busy(report, keys):
    """Both weeks have the same samples of each GPU, so its part is the change of its own mean."""
    weeks = each(mean, grouped(rows_of("gpu-weekly.csv"), lambda row: (
        row["timestamp"] >= "2026/03/09", row["index"]), BUSY))
    gpus = {gpu for _, gpu in weeks}
    tile = report.one("tiles", id="busy")
    assert [tile["previous"], tile["value"]] == approx(
        [mean(weeks[is_later, gpu] for gpu in gpus) for is_later in (False, True)])
    parts = {gpu: (weeks[True, gpu] - weeks[False, gpu]) / len(gpus) for gpu in gpus}
    most = max(parts, key=lambda gpu: abs(parts[gpu]))
    first = tile["split"]["parts"][0]
    assert first["name"].endswith(most) and first["amount"] == approx(parts[most])


def published(report, keys):
    rows = nightly("gpu-nightly-node01.csv")
    text = report.path.with_suffix(".prom").read_text()
    for metric, expected, scale in [
            ("busy_ratio", each(mean, grouped(rows, gpu_of, BUSY)), 0.01),
            ("memory_bytes", each(max, grouped(rows, gpu_of, "memory.used [MiB]")), 2**20)]:
        series = re.findall(rf'^nightly_gpu_{metric}{{.*gpu=".*?(\w+)"}} (.*)', text, re.M)
        assert {gpu: float(value) / scale for gpu, value in series} == approx(expected)


def by_model(report, keys):
    latencies = grouped(rows_of("gallery/nightly.csv"), lambda row: row["model"], "latency")
    assert report.rows("by_model") == [{"model": model, "runs": len(values), "slowest": max(values)}
                                       for model, values in latencies.items()]


def jobs(report, keys):
    start, end = WEEK if report.json["period"] else (datetime.min, WEEK[1])
    hours = defaultdict(float)
    for job in rows_of("sacct.txt", "|"):
        gpus = job["User"] and re.search(r"gres/gpu=(\d+)", job["AllocTRES"])
        if gpus and ("filter" not in keys
                     or job["Partition"] == "long" and job["Account"] != "speech"):
            ended = end if job["End"] == "Unknown" else datetime.fromisoformat(job["End"])
            ran = min(ended, end) - max(datetime.fromisoformat(job["Start"]), start)
            hours[job["User"]] += max(ran.total_seconds(), 0) / 3600 * int(gpus[1])
    users = report.rows("jobs.users")
    assert {row["user"]: row["gpu_hours"] for row in users} == approx(hours)
    if price := keys.get("cost_per_gpu_hour"):
        assert all(row["cost"] == approx(hours[row["user"]] * float(price)) for row in users)


def shard_plan(report, keys):
    tests = defaultdict(set)
    for row in rows_of("ci-weekly.csv"):
        tests[row["job"].split(" (")[0]].add(row["test"])
    if "plan_output" in keys:
        suites = json.loads((report.folder / keys["plan_output"]).read_text())["suites"]
        assert suites
        for suite in suites:
            assert sorted(test for shard in suite["shards"] for test in shard["tests"]) == sorted(
                tests[suite["suite"]])
            assert max(shard["seconds"] for shard in suite["shards"]) <= suite["current_seconds"]


def benchmarks(report, keys):
    records = map(json.loads, (DATA / "benchmarks-weekly.jsonl").read_text().splitlines())
    latencies = [row["latency"] for row in records if row["model_id"] == "video-large"]
    [finding] = report.findings("regression")
    assert finding["about"]["benchmark"] == "video-large"
    assert [finding["baseline"], finding["value"]] == approx(
        [median(latencies[:10]), median(latencies[-5:])], rel=0.01)


def throttled(report, keys):
    slowed = {gpu_of(row) for row in nightly()
              if row["clocks_event_reasons.sw_thermal_slowdown"] == "Active"}
    if keys.get("report") != "none":
        assert {finding["about"]["gpu"]
                for finding in report.findings("thermal-throttling")} == slowed


# Every table, tile and check of an example needs one of these.
BLOCK_ANSWERS = {
    ("table", "daily"): daily, ("table", "hourly"): hourly, ("table", "gpu"): published,
    ("table", "by_model"): by_model, ("tile", "power"): power, ("tile", "busy"): busy,
    ("check", "wasted"): wasted, ("check", "starved"): starved, ("check", "hot"): hot}
# By a source's path, or the first word of its command.
SOURCE_ANSWERS = {
    "data/sacct.txt": jobs, "sacct": jobs, "data/ci-weekly.csv": shard_plan,
    "data/benchmarks-weekly.jsonl": benchmarks, "data/gpu-nightly-*.csv": throttled}
