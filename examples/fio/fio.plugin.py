#!/usr/bin/env python3
"""A perfreport plugin for what `fio --output-format=json` writes."""
from __future__ import annotations

import json
import os
import re
import sys
from typing import Any, Dict, Iterator

Json = Dict[str, Any]

DESCRIPTION = {
    "protocol": 1,
    "summary": "Bandwidth, IOPS and latency of storage, from fio's JSON output.",
    "claims": {"content": r'^\s*\{?\s*"fio version"\s*:'},
    "options": [{"name": "max_p99", "type": "duration", "min": 0,
                 "help": "The p99 completion latency above which a workload is reported."}],
    "tables": [{"name": "results", "summary": "A row for each run, workload and direction.",
                "columns": [
                    {"name": "time", "type": "time", "role": "time", "label": "Time"},
                    {"name": "workload", "type": "text", "role": "key", "label": "Workload"},
                    {"name": "direction", "type": "text", "role": "key", "label": "Direction"},
                    {"name": "bandwidth", "type": "number", "unit": "B/s", "better": "higher",
                     "label": "Bandwidth"},
                    {"name": "iops", "type": "number", "better": "higher", "label": "IOPS"},
                    {"name": "mean", "type": "number", "unit": "ns", "better": "lower",
                     "label": "Mean latency"},
                    {"name": "p99", "type": "number", "unit": "ns", "better": "lower",
                     "label": "p99 latency"}]}],
    "report_file": "fio.conf",
}


def say(**message: object) -> None:
    print(json.dumps(message))


def documents(path: str, name: str) -> Iterator[Json]:
    """fio prints its warnings around the JSON, and a file may hold several documents."""
    with open(path, encoding="utf-8", errors="replace") as file:
        text = file.read()
    end = 0
    for start in re.finditer(r"^\{", text, re.M):
        try:
            if start.start() >= end:
                document, end = json.JSONDecoder().raw_decode(text, start.start())
                yield document
        except json.JSONDecodeError as fault:
            end = start.end()
            say(skip=f"the run's JSON is cut or damaged: {fault.msg}", file=name, line=fault.lineno)
    if end == 0:
        say(skip="there is no JSON in it", file=name)


def directions(job: Json) -> list[str]:
    """With unified_rw_reporting=both, "mixed" repeats the others."""
    apart = [key for key in ("read", "write", "trim") if job.get(key, {}).get("total_ios")]
    return apart or (["mixed"] if job.get("mixed", {}).get("total_ios") else [])


def began_ms(run: Json) -> int:
    """The latest moment at which the run can have begun. `elapsed` is rounded up."""
    lengths = [job[direction]["runtime"] for job in run["jobs"] for direction in directions(job)]
    lengths += [(job["elapsed"] - 1) * 1000 for job in run["jobs"]]
    return int(run["timestamp_ms"] - max(lengths, default=0))


def runs(path: str, name: str) -> list[Json]:
    """With --status-interval, each document repeats the run so far, and only the last counts."""
    found: list[Json] = []
    for run in documents(path, name):
        if found and began_ms(run) < found[-1]["timestamp_ms"] <= run["timestamp_ms"]:
            found.pop()
        found.append(run)
    return found


def summarise(parts: list[Json]) -> Json:
    """Copies of a job (numjobs) add up. Percentiles do not, so the worst stands for all."""
    latencies = [part["clat_ns"] for part in parts]
    count = sum(latency["N"] for latency in latencies)
    tails = [latency.get("percentile", {}).get("99.000000") for latency in latencies]
    return {"bandwidth": sum(part["bw_bytes"] for part in parts),
            "iops": sum(part["iops"] for part in parts),
            "mean": sum(each["mean"] * each["N"] for each in latencies) / count if count else None,
            "p99": max(tails) if count and None not in tails else None}


def rows(run: Json, workload: str) -> Iterator[Json]:
    jobs = [job for job in run["jobs"] if job["jobname"] == workload]
    for direction in dict.fromkeys(key for job in jobs for key in directions(job)):
        parts = [job[direction] for job in jobs if direction in directions(job)]
        yield {"time": run["timestamp_ms"] / 1000, "workload": workload, "direction": direction,
               **summarise(parts)}


def judge_errors(run: Json, workload: str) -> None:
    about = {"workload": workload}
    jobs = [job for job in run["jobs"] if job["jobname"] == workload]
    # A job that could not be set up has no error code.
    causes = [os.strerror(job["error"]) if job["error"] else "it did no I/O"
              for job in jobs if job["error"] or not directions(job)]
    if not causes:
        say(examined="io-error", about=about)
        return
    say(finding="io-error", about=about, severity="critical", trouble="failed",
        message=f"{workload} failed: {causes[0]}.", start=run["timestamp"],
        advice="Check that its files can be opened, and the kernel's log for device errors.")


def judge_latency(row: Json, limit_ms: float) -> None:
    about = {"workload": row["workload"], "direction": row["direction"]}
    what = f"{row['workload']} ({row['direction']})"
    if row["p99"] is None:
        say(could_not_examine="slow-tail", about=about, reason=f"{what} has no 99th percentile.")
    elif row["p99"] / 1e6 <= limit_ms:
        say(examined="slow-tail", about=about)
    else:
        p99 = row["p99"] / 1e6
        say(finding="slow-tail", about=about, subject=what, trouble="had slow requests",
            message=f"The p99 latency of {what} is {p99:.3g} ms; the limit is {limit_ms:g} ms.",
            advice="Look for other load on that storage.", chart="latency",
            value=p99, baseline=limit_ms, unit="ms", start=row["time"])


def read_file(path: str, name: str, newest: dict[str, Json]) -> None:
    """Rows are of all time. `newest` keeps each workload's newest run in the period."""
    start = float(os.environ.get("PERFREPORT_START_EPOCH", "-inf"))
    end = float(os.environ.get("PERFREPORT_END_EPOCH", "inf"))
    for run in runs(path, name):
        for workload in dict.fromkeys(job["jobname"] for job in run["jobs"]):
            for row in rows(run, workload):
                say(row=row, file=name)
            is_newest = run["timestamp_ms"] >= newest.get(workload, run)["timestamp_ms"]
            if is_newest and start <= run["timestamp"] < end:
                newest[workload] = run


def read() -> None:
    newest: dict[str, Json] = {}
    for path, name in (entry.rstrip("\n").split("\t") for entry in sys.stdin):
        try:
            read_file(path, name, newest)
        except (KeyError, TypeError) as fault:
            say(error=f"not what fio 3 writes for a local run: {fault!r}", file=name)
            return
    limit = os.environ.get("PERFREPORT_OPTION_MAX_P99")
    for workload, run in newest.items():
        judge_errors(run, workload)
        for row in rows(run, workload):
            if limit is not None:
                judge_latency(row, float(limit) * 1000)


if sys.argv[1] == "describe":
    say(**DESCRIPTION)
else:
    read()
