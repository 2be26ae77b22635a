"""Stores of benchmark records, a file each: ten benchmarks, of which four slow down once."""
import json
import random
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from functools import partial
from itertools import product
from pathlib import Path

from bench import Bench, Case, Peer, Totals, expect

BENCHMARKS = list(product(["alder", "birch", "cedar", "elm", "fir"], ["H100", "L40S"]))
SLOWED = BENCHMARKS[::3]
METRICS = 3
START = datetime(2026, 3, 1, tzinfo=timezone.utc)
NOW = "2026-03-30T00:00:00Z"
LEAST_PAGE_BYTES = 50_000


def write_store(count: int, folder: Path) -> Totals:
    chance = random.Random(2026)
    commits = count // len(BENCHMARKS)
    total = 0.0
    for number in range(commits):
        commit = chance.randbytes(20).hex()
        time = START + timedelta(days=28) * number / commits
        for place, (model, gpu) in enumerate(BENCHMARKS):
            is_slow = (model, gpu) in SLOWED and number >= commits * 2 // 3
            latency = round(chance.gauss(1.15 if is_slow else 1, 0.01) * (18 + 4 * place), 3)
            total += latency
            (folder / model).mkdir(exist_ok=True)
            (folder / model / f"{gpu}_{commit}.json").write_text(json.dumps({
                "model_id": model, "timestamp": time.isoformat(timespec="seconds"),
                "commit_sha": commit, "gpu_type": gpu, "latency": latency,
                "throughput": round(49 / latency, 4),
                "memory": 9000 + 1100 * place + chance.randrange(24), "success": True}, indent=2))
    return {"records": count, "latency": total}


def case_of(count: int, bench: Bench) -> tuple[Case, Totals]:
    folder, totals = bench.generate(f"history-{count}", partial(write_store, count))

    def check() -> None:
        rows = bench.dump("records", "--now", NOW, folder)
        latencies = [float(row["value"]) for row in rows if row["metric"] == "latency"]
        expect("the number of records", len(latencies), totals["records"])
        expect("the total latency", sum(latencies), totals["latency"])
        changes = bench.dump("changes", "--now", NOW, folder)
        expect("the number of changes in latency and throughput", len(changes), 2 * len(SLOWED))
        expect("the number of pictures", len(list(bench.out.glob("report/*.png"))),
               METRICS * len(BENCHMARKS))
        bench.expect_file("report.html", LEAST_PAGE_BYTES)

    arguments: list[str | Path] = ["--name", "report", "-f", "html,png", "--png", "charts",
                                   "--now", NOW, folder]
    return Case(arguments, [folder], check), totals


def against_plotly(bench: Bench) -> Case:
    case, totals = case_of(2000, bench)

    def check_total(output: str) -> None:
        expect("the peer's total latency", output, totals["latency"])

    case.peers = [Peer("plotly", bench.python_peer("hf_plotly.py", *case.inputs), check_total, 15)]
    return case


def alone(count: int, like: str, bench: Bench) -> Case:
    case, _ = case_of(count, bench)
    case.like, case.most_per_byte = like, 1.1
    return case


WORKLOADS: dict[str, Callable[[Bench], Case]] = {
    "history": against_plotly,
    "history-10000": partial(alone, 10_000, "history"),
    "history-100000": partial(alone, 100_000, "history-10000"),
}
