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

MOST_RUNS = 9
SECONDS_OF_RUNS = 40
HEADINGS = ["workload", "time", "MiB", "x read", "peer", "its time", "its MiB", "ratio", "targets"]
TEXT_COLUMNS = {"workload", "peer", "targets"}

Workload = Callable[[Bench], Case]


@dataclass
class Measurement:
    seconds: float
    mib: float
    output: str


@dataclass
class Results:
    rows: list[list[str]] = field(default_factory=list)
    seconds_per_byte: dict[str, float] = field(default_factory=dict)
    has_missed: bool = False

    def judge(self, target: str, is_met: bool) -> str:
        self.has_missed |= not is_met
        return f"{target} {'met' if is_met else 'MISSED'}"


def timed(bench: Bench, command: Command, reset: Callable[[], None] | None) -> tuple[float, str]:
    if reset is not None:
        reset()
    start = time.perf_counter()
    output = bench.run(command)
    return time.perf_counter() - start, output


def measure(bench: Bench, *commands: Command,
            reset: Callable[[], None] | None = None) -> list[Measurement]:
    """The commands alternate, so that a busy spell of the machine slows all of them.

    The first run warms the caches and gives the memory; it counts only if it is very long.
    """
    # A child of this process would report at least Python's own memory as its peak.
    peak = bench.folder / "peak"
    results, times = [], []
    for command in commands:
        first, output = timed(bench, ["/usr/bin/time", "-f", "%M", "-o", peak, *command], reset)
        results.append(Measurement(first, int(peak.read_text()) / 1024, output))
        times.append([first] if first > SECONDS_OF_RUNS / 2 else [])
    for _ in range(MOST_RUNS):
        for command, own in zip(commands, times):
            if sum(own) < SECONDS_OF_RUNS:
                own.append(timed(bench, command, reset)[0])
    return [replace(result, seconds=statistics.median(own)) for result, own in zip(results, times)]


def measure_reading(bench: Bench, case: Case) -> tuple[float, int]:
    """The seconds that `wc -l` takes over the inputs, and their bytes."""
    files = [file for path in case.inputs for file in [path, *path.rglob("*")] if file.is_file()]
    listing = bench.folder / "files"
    listing.write_text("".join(f"{file}\0" for file in files))
    seconds = measure(bench, ["wc", "-l", f"--files0-from={listing}"])[0].seconds
    return seconds, sum(file.stat().st_size for file in files)


def show_time(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def own_targets(name: str, case: Case, ours: Measurement, results: Results) -> list[str]:
    targets = []
    if case.most_mib is not None:
        targets.append(results.judge(f"{case.most_mib:g} MiB", ours.mib < case.most_mib))
    if case.most_seconds is not None:
        targets.append(results.judge(f"{case.most_seconds:g} s", ours.seconds < case.most_seconds))
    if case.like in results.seconds_per_byte:
        cost = results.seconds_per_byte[name] / results.seconds_per_byte[case.like]
        target = f"{cost:.2f}x {case.like} per byte, {case.most_per_byte:g}x"
        targets.append(results.judge(target, cost <= case.most_per_byte))
    return targets


def run_workload(bench: Bench, name: str, workload: Workload, results: Results) -> None:
    shutil.rmtree(bench.out, ignore_errors=True)
    bench.out.mkdir(parents=True)
    case = workload(bench)
    reading, size = measure_reading(bench, case)
    peers = [peer.command for peer in case.peers if peer.command is not None]
    ours, *others = measure(bench, [bench.program, *case.arguments], *peers, reset=case.reset)
    case.check()
    results.seconds_per_byte[name] = ours.seconds / (case.unpacked_bytes or size)
    row = [name, show_time(ours.seconds), f"{ours.mib:.0f}", f"{ours.seconds / reading:.1f}"]
    targets = own_targets(name, case, ours, results)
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


def find_workloads(patterns: list[str]) -> dict[str, Workload]:
    found: dict[str, Workload] = {}
    for module in sorted((Path(__file__).parent / "workloads").glob("*.py")):
        found |= importlib.import_module(f"workloads.{module.stem}").WORKLOADS
    for pattern in patterns:
        if not any(fnmatch(name, pattern) for name in found):
            sys.exit(f"no workload matches {pattern}; there are: {' '.join(found)}")
    return {name: workload for name, workload in found.items()
            if any(fnmatch(name, pattern) for pattern in patterns)
            or not (patterns or name.endswith("-x10"))}


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(HEADINGS, *rows)]
    for row in [HEADINGS, *rows]:
        cells = (cell.ljust(width) if heading in TEXT_COLUMNS else cell.rjust(width)
                 for heading, cell, width in zip(HEADINGS, row, widths))
        print("  ".join(cells).rstrip())


def main(program: str, folder: str, *patterns: str) -> int:
    peers = os.environ.get("PERFREPORT_PEERS")
    bench = Bench(Path(program).resolve(), Path(folder).resolve(),
                  Path(peers).resolve() if peers else None)
    results = Results()
    faults = []
    for name, workload in find_workloads(list(patterns)).items():
        print(f"{name} ...", file=sys.stderr, flush=True)
        try:
            run_workload(bench, name, workload, results)
        except WrongAnswer as fault:
            faults.append(f"{name}: WRONG: {fault}")
    print_table(results.rows)
    cores = len(os.sched_getaffinity(0))
    print(*faults, f"{cores} cores, load {os.getloadavg()[0]:.1f}; 'x read' is beside wc -l",
          sep="\n")
    return 1 if faults else 2 if results.has_missed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
