"""CI job logs: 500 of nearly 1 MB, the same in colour, and very many small ones."""
import random
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import Bench, Case, Peer, Totals, expect

SHARDS, TESTS_PER_SHARD, SUITES = 5, 10, 6


@dataclass(frozen=True)
class Shape:
    jobs: int
    lines_per_test: int
    is_coloured: bool = False


def chatter(shape: Shape, chance: random.Random) -> list[str]:
    level = "\x1b[32mINFO\x1b[0m" if shape.is_coloured else "INFO"
    return [f"{level} Decode batch {chance.randrange(10**5)}, {chance.randrange(99)} requests, "
            f"{chance.uniform(50, 5000):.1f} tokens/s\n" for _ in range(5000)]


def write_logs(shape: Shape, folder: Path) -> Totals:
    chance = random.Random(6)
    lines = chatter(shape, chance)
    gaps: dict[str, list[int]] = {}
    for job in range(shape.jobs):
        run, place = divmod(job, SUITES * SHARDS)
        stamp = f"2026-03-{1 + run // 24 % 28:02}T{run % 24:02}:00:00.0000000Z "
        text = []
        for number in range(place * TESTS_PER_SHARD, (place + 1) * TESTS_PER_SHARD):
            test, estimate = f"test/test_{number}.py", 40 + number * 37 % 400
            elapsed = round(estimate * chance.uniform(0.6, 1.7))
            gaps.setdefault(test, []).append(elapsed - estimate)
            text += chance.choices(lines, k=shape.lines_per_test)
            text.append(f"filename='{test}', elapsed={elapsed}, estimated_time={estimate}\n")
        path = folder / f"run{run}" / f"suite{place // SHARDS} ({place % SHARDS}).txt"
        path.parent.mkdir(exist_ok=True)
        path.write_text(stamp + stamp.join(text))
    return {"tests": len(gaps), "gaps": sum(max(found) for found in gaps.values())}


def case_of(bench: Bench, shape: Shape) -> tuple[Case, Totals]:
    name = f"logs-{shape.jobs}x{shape.lines_per_test}{'-colour' * shape.is_coloured}"
    folder, totals = bench.generate(name, partial(write_logs, shape))

    def check() -> None:
        rows = bench.dump("balance", "-p", "ghbalance", folder)
        expect("the number of tests", len(rows), totals["tests"])
        expect("the passes", sum(int(row["total_runs"]) for row in rows),
               shape.jobs * TESTS_PER_SHARD)
        expect("the sum of the gaps", sum(float(row["max_gap"]) for row in rows), totals["gaps"])

    return Case(["--dump", "balance", "-p", "ghbalance", folder], [folder], check), totals


def logs(bench: Bench) -> Case:
    case, totals = case_of(bench, Shape(500, 1130))

    def check_peer(output: str) -> None:
        tests, gaps = output.split()
        expect("the peer's tests", tests, totals["tests"])
        expect("the peer's gaps", gaps, totals["gaps"])

    command = bench.python_peer("logs_python.py", case.inputs[0])
    case.peers = [Peer("python", command, check_peer, target=7)]
    case.most_mib = 50
    return case


def variation(shape: Shape, like: str | None, most_per_byte: float, bench: Bench) -> Case:
    case, _ = case_of(bench, shape)
    case.like, case.most_per_byte, case.most_mib = like, most_per_byte, 50
    return case


WORKLOADS = {
    "logs": logs,
    "logs-colour": partial(variation, Shape(500, 1130, is_coloured=True), "logs", 2),
    "logs-x10": partial(variation, Shape(5000, 1130), "logs", 1.1),
    "logs-1000-small": partial(variation, Shape(1000, 5), None, 0),
    "logs-10000-small": partial(variation, Shape(10000, 5), "logs-1000-small", 1.1),
}
