"""Made-up DFTracer traces, and a real Darshan log if PERFREPORT_CORPUS names the sample files."""
import gzip
import os
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bench import Bench, Case, Peer, Totals, expect

START_US = 1772438400_000000
WRITE_SHARE = 0.2

HASHED = ('{{"id":{0},"name":"{1}","cat":"POSIX","pid":{2},"tid":{2},"ts":{3},"dur":{4},"ph":"X",'
          '"args":{{"hhash":"{5:016x}","level":1,"fhash":"{6:016x}","ret":{7}}}}}\n')
REORDERED = ('{{"args":{{"ret":{7},"fhash":"{6:016x}","level":1,"hhash":"{5:016x}"}},"ph":"X",'
             '"dur":{4},"ts":{3},"tid":{2},"pid":{2},"cat":"POSIX","name":"{1}","id":{0}}}\n')
INLINE = (
    '{{"id":"{0}","name":"{1}","cat":"POSIX","pid":"{2}","tid":"{2}","ts":"{3}","dur":"{4}",'
    '"ph":"X","args":{{"hostname":"node{5}","ret":"{7}",'
    '"fname":"/scratch/part-{6}.bin"}}}}\n'
)
BINDING = '{{"name":"{0}","cat":"dftracer","ph":"M","args":{{"name":"{1}","value":"{2:016x}"}}}}\n'


@dataclass(frozen=True)
class Shape:
    ranks: int = 16
    visits: int = 5000  # of each rank to a file: an open, the requests and a close
    requests: int = 48
    files: int | None = 200  # None: a new one at each visit
    line: str = HASHED
    one_file: bool = False


def visits_of(shape: Shape, rank: int, totals: Totals) -> Iterator[str]:
    chance = random.Random(rank)
    host, clock, number = rank // 4, START_US, 0
    bound: set[int] = set()
    if shape.line != INLINE:
        yield BINDING.format("HH", f"node{host}", host)
    for visit in range(shape.visits):
        file = chance.randrange(shape.files) if shape.files else rank * shape.visits + visit
        if shape.line != INLINE and file not in bound:
            bound.add(file)
            yield BINDING.format("FH", f"/scratch/part-{file}.bin", file)
        requests = [("write" if chance.random() < WRITE_SHARE else "read",
                     512 << chance.randrange(14)) for _ in range(shape.requests)]
        lines = []
        for name, result in [("open", 3), *requests, ("close", 0)]:
            took = 5 + result // 2000 + chance.randrange(40)
            number += 1
            lines.append(
                shape.line.format(number, name, 4000 + rank, clock, took, host, file, result)
            )
            clock += took + chance.randrange(300)
        totals["ops"] += len(lines)
        totals["io_size"] += sum(size for _, size in requests)
        yield "".join(lines)


def write_trace(shape: Shape, folder: Path) -> Totals:
    totals: Totals = {"ops": 0, "io_size": 0, "text": 0}
    for rank in range(shape.ranks):
        with gzip.open(folder / f"trace-{0 if shape.one_file else rank}.pfw.gz", "at", 6) as file:
            totals["text"] += sum(map(file.write, visits_of(shape, rank, totals)))
    return totals


def trace_case(name: str, shape: Shape, bench: Bench) -> Case:
    folder, totals = bench.generate(name, partial(write_trace, shape))
    files = shape.files or shape.ranks * shape.visits

    def check() -> None:
        [summary] = bench.dump("summary", folder)
        for column, expected in (("ops", totals["ops"]), ("io_size", totals["io_size"]),
                                 ("files", files)):
            expect(column, summary[column], expected)
        bench.expect_file("report.pdf")

    def check_peer(output: str) -> None:
        for found, expected in zip(output.split()[-3:], (totals["ops"], totals["io_size"], files)):
            expect("DuckDB's total", found, expected)

    case = Case(
        ["--name", "report", "-f", "pdf", "--logical-views", "yes", folder],
        [folder],
        check,
        unpacked_bytes=totals["text"],
        most_mib=100 if shape.visits == Shape().visits else None,
    )
    if name == "trace":
        duckdb = Peer("duckdb", bench.python_peer("trace_duckdb.py", folder), check_peer, target=4)
        return replace(case, peers=[duckdb])
    like, most_per_byte = COMPARED_WITH.get(name, ("trace", 2))
    return replace(case, like=like, most_per_byte=most_per_byte)


def darshan_case(log: Path, bench: Bench) -> Case:
    def check() -> None:
        expect("bytes read", bench.dump("layers", log)[0]["bytes_read"], 25722216)
        bench.expect_file("report.pdf")

    return Case(["--name", "report", "-f", "pdf", log], [log], check, most_seconds=0.4)


SHAPES = {
    "trace": Shape(),
    "trace-reordered": Shape(line=REORDERED),
    "trace-inline": Shape(line=INLINE),
    "trace-one-gzip": Shape(one_file=True),
    "trace-100k-files": Shape(visits=6250, requests=1, files=None),
    "trace-1m-files": Shape(visits=62500, requests=1, files=None),
    "trace-x10": Shape(visits=50000),
}
COMPARED_WITH: dict[str, tuple[str | None, float]] = {
    "trace-100k-files": (None, 2),
    "trace-1m-files": ("trace-100k-files", 2),
    "trace-x10": ("trace", 1.1),
}

WORKLOADS = {name: partial(trace_case, name, shape) for name, shape in SHAPES.items()}
if os.environ.get("PERFREPORT_CORPUS"):
    for found in Path(os.environ["PERFREPORT_CORPUS"]).resolve().rglob("e3sm-heatmap.darshan"):
        WORKLOADS["darshan"] = partial(darshan_case, found)
