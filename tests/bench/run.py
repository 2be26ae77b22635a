"""Times perfreport and its peers: run.py PROGRAM FOLDER [PATTERN...].

Times are medians of whole processes with a warm cache. The status is 1 after a wrong answer and 2
if only a target was missed.
"""
import importlib
import os
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from pathlib import Path

from bench import Bench, Case, Command, WrongAnswer

MOST_RUNS = 7
SECONDS_OF_RUNS = 20
SECONDS_OF_LONG_RUN = 20
HEADINGS = ["workload", "time", "MiB", "x read", "peer", "its time", "its MiB", "ratio", "targets"]
TEXT_COLUMNS = {"workload", "peer", "targets"}

Workload = Callable[[Bench], Case]


@dataclass
class Trial:
    bench: Bench
    command: Command
    reset: Callable[[], None] | None = None


@dataclass
class Measurement:
    seconds: float
    mib: float
    output: str


@dataclass
class Results:
    rows: list[list[str]] = field(default_factory=list)
    has_missed: bool = False

    def judge(self, target: str, is_met: bool) -> str:
        self.has_missed |= not is_met
        return f"{target} {'met' if is_met else 'MISSED'}"


def timed(trial: Trial, prefix: Command = ()) -> tuple[float, str]:
    if trial.reset is not None:
        trial.reset()
    start = time.perf_counter()
    output = trial.bench.run([*prefix, *trial.command])
    return time.perf_counter() - start, output


def measure(*trials: Trial) -> list[Measurement]:
    """The trials take turns, so that a busy spell of the machine slows all of them.

    The first run warms the caches and gives the memory. A long one is the only run.
    """
    results, times = [], []
    for trial in trials:
        # A child of this process would report at least Python's own memory as its peak.
        peak = trial.bench.folder / "peak"
        first, output = timed(trial, ["/usr/bin/time", "-f", "%M", "-o", peak])
        results.append(Measurement(first, int(peak.read_text()) / 1024, output))
        times.append(list[float]())
    for _ in range(MOST_RUNS):
        for trial, result, own in zip(trials, results, times):
            if result.seconds < SECONDS_OF_LONG_RUN and sum(own) < SECONDS_OF_RUNS:
                own.append(timed(trial)[0])
    return [replace(result, seconds=statistics.median(own or [result.seconds]))
            for result, own in zip(results, times)]


def input_files(case: Case) -> list[Path]:
    return [file for path in case.inputs for file in [path, *path.rglob("*")] if file.is_file()]


def seconds_per_byte(case: Case, measured: Measurement) -> float:
    size = case.unpacked_bytes or sum(file.stat().st_size for file in input_files(case))
    return measured.seconds / size


def reading_trial(bench: Bench, case: Case) -> Trial:
    listing = bench.folder / "files"
    listing.write_text("".join(f"{file}\0" for file in input_files(case)))
    return Trial(bench, ["wc", "-l", f"--files0-from={listing}"])


def prepare(bench: Bench, workload: Workload) -> tuple[Case, Trial]:
    shutil.rmtree(bench.out, ignore_errors=True)
    bench.out.mkdir(parents=True)
    case = workload(bench)
    return case, Trial(bench, [bench.program, *case.arguments], case.reset)


def show_time(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def own_targets(case: Case, ours: Measurement, results: Results) -> list[str]:
    targets = []
    if case.most_mib is not None:
        targets.append(results.judge(f"{case.most_mib:g} MiB", ours.mib < case.most_mib))
    if case.most_seconds is not None:
        targets.append(results.judge(f"{case.most_seconds:g} s", ours.seconds < case.most_seconds))
    return targets


def run_workload(bench: Bench, name: str, workloads: dict[str, Workload], results: Results) -> None:
    case, trial = prepare(bench, workloads[name])
    trials = [trial, reading_trial(bench, case)]
    trials += [Trial(bench, peer.command) for peer in case.peers if peer.command is not None]
    if case.like is not None:
        like, trial = prepare(replace(bench, out=bench.folder / "like"), workloads[case.like])
        trials.append(trial)
    ours, reading, *others = measure(*trials)
    case.check()
    targets = own_targets(case, ours, results)
    if case.like is not None:
        cost = seconds_per_byte(case, ours) / seconds_per_byte(like, others.pop())
        target = f"{cost:.2f}x {case.like} per byte, {case.most_per_byte:g}x"
        targets.append(results.judge(target, cost <= case.most_per_byte))
    row = [name, show_time(ours.seconds), f"{ours.mib:.0f}",
           f"{ours.seconds / reading.seconds:.1f}"]
    for peer in case.peers:
        if peer.command is None:
            row += [peer.name, "absent", "", ""]
        else:
            theirs = others.pop(0)
            peer.check(theirs.output)
            ratio = theirs.seconds / ours.seconds
            row += [peer.name, show_time(theirs.seconds), f"{theirs.mib:.0f}", f"{ratio:.1f}x"]
            if peer.target is not None:
                targets.insert(0, results.judge(f"{peer.target:g}x", ratio >= peer.target))
        results.rows.append(row + ["; ".join(targets)])
        row, targets = [""] * len(row[:4]), []
    if not case.peers:
        results.rows.append(row + ["", "", "", "", "; ".join(targets)])


def find_workloads() -> dict[str, Workload]:
    found: dict[str, Workload] = {}
    for module in sorted((Path(__file__).parent / "workloads").glob("*.py")):
        found |= importlib.import_module(f"workloads.{module.stem}").WORKLOADS
    return found


def choose(names: list[str], patterns: tuple[str, ...]) -> list[str]:
    for pattern in patterns:
        if not any(fnmatch(name, pattern) for name in names):
            sys.exit(f"no workload matches {pattern}; there are: {' '.join(names)}")
    if not patterns:
        return [name for name in names if not name.endswith("-x10")]
    return [name for name in names if any(fnmatch(name, pattern) for pattern in patterns)]


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(HEADINGS, *rows)]
    for row in [HEADINGS, *rows]:
        cells = (cell.ljust(width) if heading in TEXT_COLUMNS else cell.rjust(width)
                 for heading, cell, width in zip(HEADINGS, row, widths))
        print("  ".join(cells).rstrip())


def main(program: str, folder: str, *patterns: str) -> int:
    peers = os.environ.get("PERFREPORT_PEERS")
    bench = Bench(Path(program).resolve(), Path(folder).resolve(),
                  Path(peers).resolve() if peers else None, Path(folder).resolve() / "out")
    results = Results()
    faults = []
    workloads = find_workloads()
    for name in choose(list(workloads), patterns):
        print(f"{name} ...", file=sys.stderr, flush=True)
        try:
            run_workload(bench, name, workloads, results)
        except WrongAnswer as fault:
            faults.append(f"{name}: WRONG: {fault}")
    print_table(results.rows)
    cores = len(os.sched_getaffinity(0))
    print(*faults, f"{cores} cores, load {os.getloadavg()[0]:.1f}; 'x read' is beside wc -l",
          sep="\n")
    return 1 if faults else 2 if results.has_missed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
