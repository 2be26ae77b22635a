"""Stages: what grouping the week's log adds to reading it, a million groups, and change points."""
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import Bench, Case, Peer, Totals, expect
from workloads.gpu import HOUR, WEEK, Shape, case_of

GPUS = 8
MILLION = 1_000_000
POINTS = 100_000
POINTS_PER_LEVEL = 5_000
HOURLY = """bucket = time, 1h
group = time, gpu
aggregate = busy: mean(utilization_gpu), peak: max(power_draw), n: count()"""
HOURLY_AS_TABLE = """bucket = timestamp, 1h
group = timestamp, uuid
aggregate = busy: mean(`utilization.gpu [%]`), peak: max(`power.draw [W]`)"""


def query(bench: Bench, plugin: str, table: str, path: Path, lines: str) -> list[str | Path]:
    config = bench.out / "stages.conf"
    config.write_text(f"[source s]\nplugin = {plugin}\npath = {path}\nreport = none\n"
                      f"[table result]\nfrom = s.{table}\n{lines}\n")
    return ["--dump", "result", "-c", config]


def week(lines: str, groups: int, like: str | None, bench: Bench) -> Case:
    logs, totals = case_of(bench, Shape(GPUS, WEEK), "png")
    arguments = query(bench, "gpustats", "samples", logs.inputs[0], lines)

    def check() -> None:
        rows = bench.dump("result", *arguments[2:])
        expect("the number of groups", len(rows), groups)
        expect("the number of samples", sum(int(row["n"]) for row in rows), totals["samples"])
        if groups > 1:
            found = sum(float(row["busy"]) * int(row["n"]) for row in rows)
            expect("the total utilization", found, totals["utilization"])

    return Case(arguments, logs.inputs, check, most_mib=100, like=like, most_per_byte=1.25)


def any_csv(weeks: int, bench: Bench) -> Case:
    """The log as a table that no plugin knows. Every hour has as many samples as the next."""
    logs, totals = case_of(bench, Shape(GPUS, weeks * WEEK), "png")
    log = logs.inputs[0]
    arguments = query(bench, "table", "rows", log, HOURLY_AS_TABLE)

    def check_means(count: float | str, total: float | str) -> None:
        expect("the number of groups", count, GPUS * weeks * WEEK // HOUR)
        expect("the sum of the means", total, totals["utilization"] / HOUR)

    def check() -> None:
        rows = bench.dump("result", *arguments[2:])
        check_means(len(rows), sum(float(row["busy"]) for row in rows))

    if weeks > 1:
        return Case(arguments, [log], check, most_mib=100, like="group", most_per_byte=1.1)
    peers = [Peer(name, bench.python_peer("group.py", name, log),
                  lambda output: check_means(*output.split()), target=2)
             for name in ("duckdb", "polars")]
    return Case(arguments, [log], check, peers, most_mib=100)


def write_keys(folder: Path) -> Totals:
    """Each of a million keys twice, in scattered order."""
    prime = 7919
    with (folder / "rows.csv").open("w") as file:
        file.write("key,amount\n")
        file.writelines(f"{row * prime % MILLION},{row % 100}\n" for row in range(2 * MILLION))
    return {"amount": sum(row % 100 for row in range(2 * MILLION))}


def million_groups(bench: Bench) -> Case:
    folder, totals = bench.generate("stages-keys", write_keys)
    arguments = query(bench, "table", "rows", folder / "rows.csv",
                      "aggregate = total: sum(amount), peak: max(amount) by key\n"
                      "aggregate = groups: count(), amount: sum(total)")

    def check() -> None:
        [row] = bench.dump("result", *arguments[2:])
        expect("the number of groups", row["groups"], MILLION)
        expect("the total amount", row["amount"], totals["amount"])

    return Case(arguments, [folder], check)


def write_steps(folder: Path) -> Totals:
    chance = random.Random(2026)
    with (folder / "rows.csv").open("w") as file:
        file.write("run,latency\n")
        file.writelines(f"{run},{chance.gauss(100 + run // POINTS_PER_LEVEL % 2 * 5, 1):.3f}\n"
                        for run in range(POINTS))
    return {"changes": POINTS // POINTS_PER_LEVEL - 1}


def change_points(bench: Bench) -> Case:
    folder, totals = bench.generate("stages-steps", write_steps)
    arguments = query(bench, "table", "rows", folder / "rows.csv", "changepoints = latency")

    def check() -> None:
        expect(
            "the number of changes", len(bench.dump("result", *arguments[2:])), totals["changes"]
        )

    return Case(arguments, [folder], check, most_seconds=1)


WORKLOADS: dict[str, Callable[[Bench], Case]] = {
    "stages-read": partial(week, "aggregate = n: count()", 1, None),
    "stages-hourly": partial(week, HOURLY, GPUS * WEEK // HOUR, "stages-read"),
    "group": partial(any_csv, 1),
    "group-x10": partial(any_csv, 10),
    "stages-million": million_groups,
    "stages-changes": change_points,
}
