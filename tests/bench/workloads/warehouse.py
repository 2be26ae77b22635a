"""A made-up warehouse of 1,000 runs and 10 million telemetry rows, built by real ingests."""
import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import Bench, Case, Totals, expect

RUNS = 1000
REQUESTS = 2500
ROWS_PER_REQUEST = 4  # three columns of numbers, and `failed`
START = 1_767_225_600
SECONDS_APART = 4 * 3600
EXTRA_RUN = "extra"

CONFIG = """
[report]
formats = pdf, html, json

[source latency]
plugin = warehouse
root   = {root}
report = none
sql    = SELECT min(window_start) AS time, run_id, count(*) AS requests, sum(mean) AS total_ms,
                quantile_cont(mean, 0.99) AS p99_latency_ms
         FROM telemetry_slice_fact WHERE metric = 'latency_ms' GROUP BY run_id ORDER BY time

[tile runs]
value = count()

[tile requests]
value = sum(requests)

[tile total]
value = sum(total_ms)

[chart p99]
y = p99_latency_ms

[table slowest]
title = Slowest runs
sort  = p99_latency_ms desc
limit = 10
"""


def write_run(folder: Path, number: int) -> int:
    """Returns the sum of its latencies."""
    generator = random.Random(number)
    start = START + number * SECONDS_APART
    latencies = [generator.randrange(200, 900 + number // 4) for _ in range(REQUESTS)]
    folder.mkdir(parents=True)
    (folder / "run.yaml").write_text(
        f"benchmark_case_id: made-up-{number % 5}\nworkload: {{model: made-up-{number % 5}}}\n")
    (folder / "requests.csv").write_text("time,request_id,latency_ms,ttft_ms,queue_ms\n" + "".join(
        f"{start + index / 4},r{number}-{index},{latency},{generator.uniform(20, 90):.2f},"
        f"{generator.uniform(0, 15):.2f}\n" for index, latency in enumerate(latencies)))
    return sum(latencies)


def ingest_arguments(root: Path, name: str, folder: Path) -> list[str | Path]:
    return ["warehouse", "ingest", "--root", root, "--run-id", name, folder]


def full_warehouse(bench: Bench) -> tuple[Path, Totals]:
    def write(folder: Path) -> Totals:
        def add(number: int) -> int:
            run = folder / f"run-{number}"
            total = write_run(run, number)
            bench.run([bench.program, *ingest_arguments(folder / "root", run.name, run)])
            shutil.rmtree(run)
            return total

        with ThreadPoolExecutor(2) as pool:
            return {"total_ms": sum(pool.map(add, range(RUNS)))}

    folder, totals = bench.generate("warehouse", write)
    return folder / "root", totals


def remove_extra_run(root: Path) -> None:
    receipt = root / f"curated/receipts/{EXTRA_RUN}.json"
    for file in [receipt, *root.glob(f"curated/*/*/run-{EXTRA_RUN}-*")]:
        file.unlink(missing_ok=True)
    shutil.rmtree(root / "raw" / EXTRA_RUN, ignore_errors=True)


def count_rows(bench: Bench, root: Path, *options: str) -> str:
    sql = "SELECT count(*) FROM telemetry_slice_fact"
    output = bench.run([bench.program, "warehouse", "query", "--root", root, *options, sql])
    return output.split()[1]


def report(bench: Bench) -> Case:
    root, totals = full_warehouse(bench)
    remove_extra_run(root)
    (bench.out / "history.conf").write_text(CONFIG.format(root=root))

    def check() -> None:
        written = json.loads((bench.out / "history.json").read_text())
        tiles = {tile["id"]: tile["value"] for tile in written["tiles"]}
        expect("runs", tiles["runs"], RUNS)
        expect("requests", tiles["requests"], RUNS * REQUESTS)
        expect("total latency", tiles["total"], totals["total_ms"])
        expect("provenance", len(written["sources"][0]["provenance"]), 1 + RUNS)
        expect("telemetry rows", count_rows(bench, root), RUNS * REQUESTS * ROWS_PER_REQUEST)
        bench.expect_file("history.pdf")

    return Case(["-c", "history.conf"], [root / "curated/telemetry_slice_fact"], check,
                most_seconds=2)


def ingest_into(bench: Bench, root: Path, like: str | None = None) -> Case:
    run = bench.out / EXTRA_RUN
    write_run(run, RUNS)

    def check() -> None:
        expect("rows", count_rows(bench, root, "--runs", EXTRA_RUN), REQUESTS * ROWS_PER_REQUEST)

    return Case(ingest_arguments(root, EXTRA_RUN, run), [run], check, like=like,
                most_per_byte=1.25, reset=lambda: remove_extra_run(root))


WORKLOADS = {
    "warehouse-report": report,
    "warehouse-ingest-empty": lambda bench: ingest_into(bench, bench.out / "root"),
    "warehouse-ingest-full": lambda bench: ingest_into(bench, full_warehouse(bench)[0],
                                                       like="warehouse-ingest-empty"),
}
