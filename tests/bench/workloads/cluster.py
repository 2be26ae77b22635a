"""A cluster's weekly review over eight weeks of job logs, and a night's report over the same."""
import json
import math
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import Bench, Case, Peer, Totals, WrongAnswer, expect

GENERATOR = Path(__file__).resolve().parents[2] / "support" / "made_up_cluster.py"
END = "2026-03-16"
WEEK_START = "2026-03-09"
STEP_SECONDS = 180
CONFIG = """[report]
period  = last week
formats = pdf, json

[source gpus]
path = gpu-jobs/gpu-stats-*.csv

[source jobs]
path = sacct.txt
"""


def write_cluster(nodes: int, folder: Path) -> Totals:
    shape = {"nodes": nodes, "gpus": 8, "users": 12, "days": 56, "step": STEP_SECONDS, "end": END}
    options = [f"--{name}={value}" for name, value in shape.items()]
    truth = json.loads(subprocess.check_output([sys.executable, GENERATOR, folder, *options]))
    (folder / "weekly.conf").write_text(CONFIG)
    return {"rows": truth["rows"], "idle_hours": sum(truth["idle"]["user"].values())}


def expect_hours(what: str, found: float, expected: float) -> None:
    """Samples give the hours only to within an interval of each job's end."""
    if not math.isclose(found, expected, rel_tol=0.01):
        raise WrongAnswer(f"{what} are {found}, not {expected}")


def review(bench: Bench, nodes: int, *more: str) -> tuple[Case, Path, Totals]:
    folder, totals = bench.generate(f"cluster-{nodes}", partial(write_cluster, nodes))
    weekly: list[str | Path] = ["-c", folder / "weekly.conf", "--now", f"{END}T06:00:00Z"]

    def check() -> None:
        report = json.loads((bench.out / "report.json").read_text())
        (logs,) = [source for source in report["sources"] if source["name"] == "gpus"]
        expect("the number of samples", logs["rows"], totals["rows"])
        idle = sum(float(job["idle_gpu_hours"]) for job in bench.dump("gpus.jobs", *weekly))
        expect_hours("the idle GPU-hours", idle, totals["idle_hours"])
        bench.expect_file("report.pdf")

    arguments = [*weekly, "--out-dir", ".", "--name", "report", *more]
    return Case(arguments, [folder], check), folder, totals


def first_run(nodes: int, bench: Bench) -> Case:
    case, folder, totals = review(bench, nodes)

    def check_peer(output: str) -> None:
        expect_hours("the peer's idle hours", int(output) * STEP_SECONDS / 3600,
                     totals["idle_hours"])

    case.reset = partial(shutil.rmtree, bench.folder / "cache" / "perfreport" / "gpustats",
                         ignore_errors=True)
    if nodes > 64:
        case.like, case.most_per_byte = "cluster", 1.1
        return case
    peer = bench.python_peer("cluster_duckdb.py", folder, WEEK_START)
    case.peers, case.most_mib = [Peer("duckdb", peer, check_peer, 3)], 200
    return case


def nightly(bench: Bench) -> Case:
    case, _, _ = review(bench, 64, "--period", "24h")

    def fill_cache() -> None:
        bench.run([bench.program, *case.arguments])

    case.reset, case.like, case.most_per_byte = fill_cache, "cluster", 1 / 5
    return case


WORKLOADS: dict[str, Callable[[Bench], Case]] = {
    "cluster": partial(first_run, 64),
    "nightly": nightly,
    "cluster-x10": partial(first_run, 640),
}
