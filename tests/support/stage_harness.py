"""Running stage lines over made-up rows, and holding the result against SQLite's."""
import csv
import io
import math
import random
import sqlite3
import statistics
from datetime import datetime, timezone

import numpy

START = 1772409600  # 2026-03-02T00:00:00Z
ROW_COUNT = 4500
# Around the batch size of 2,048.
PIECE_ENDS = [1, 2048, 2049, 4098, ROW_COUNT]
TYPES = {"id": "integer", "time": "time", "host": "text", "gpu": "integer", "n": "integer",
         "x": "number", "y": "number", "ok": "flag", "word": "text", "sent": "integer"}
WORDS = ["alpha", "Beta", "gamma-ray", "a/b/c.txt", "delta", "x,y z", "alphabet", "épée"]


def iso(seconds):
    if seconds is None:
        return None
    return datetime.fromtimestamp(seconds, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def random_rows(seed):
    """Times rise; every column but id and time has nulls; `sent` is a counter that restarts."""
    rng = random.Random(seed)
    time, sent = START, 0
    for number in range(ROW_COUNT):
        time += rng.choice([1, 1, 2, 7, 60, 400])
        sent = rng.randrange(50) if rng.random() < 0.01 else sent + rng.randrange(1000)
        values = [rng.choice("aaaabbbccdefg"), rng.randrange(4), rng.randint(-20, 20),
                  rng.gauss(50, 30), rng.randint(-8, 8) / 4, rng.randrange(2), rng.choice(WORDS),
                  sent]
        yield [number, time, *(None if rng.random() < 0.1 else value for value in values)]


def csv_text(header, rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def gatherer(function):
    """An SQLite aggregate that gives `function` the list of values that are not null."""
    class Gatherer:
        def __init__(self):
            self.values, self.more = [], []

        def step(self, value, *more):
            self.values += [] if value is None else [value]
            self.more = more

        def finalize(self):
            return function(self.values, *self.more) if self.values else None
    return Gatherer


def open_database(rows):
    database = sqlite3.connect(":memory:")
    database.execute(f"create table t ({', '.join(TYPES)})")
    database.executemany(f"insert into t values ({', '.join('?' * len(TYPES))})", rows)
    database.create_function("iso", 1, iso)
    database.create_aggregate(
        "percentile", 2, gatherer(lambda values, rank: float(numpy.percentile(values, rank))))
    database.create_aggregate(
        "stddev", 1, gatherer(lambda values: statistics.stdev(values) if values[1:] else None))
    return database


def cell_matches(text, expected):
    if isinstance(expected, float) and text:
        return math.isclose(float(text), expected, rel_tol=1e-10, abs_tol=1e-10)
    return text == ("" if expected is None else str(expected))


def assert_rows(actual, expected):
    """`actual` has text cells, and `expected` Python values."""
    assert len(actual) == len(expected)
    for number, (row, wanted) in enumerate(zip(actual, expected)):
        for column, (text, value) in enumerate(zip(row, wanted, strict=True)):
            assert cell_matches(text, value), f"row {number}, column {column}: {text} != {value}"


def split_dump(result):
    header, *rows = csv.reader(io.StringIO(result.stdout, newline=""))
    return header, [row or [""] for row in rows]


class Stages:
    """Its config has the stage lines from line 3, reading the source `t`."""

    def __init__(self, perfreport):
        self.perfreport = perfreport

    def run(self, lines, data, *arguments, source="", more="", table="out", **options):
        """`data` is the text of a CSV file, or a list of such."""
        pieces = [data] if isinstance(data, str) else data
        paths = [self.perfreport.write(f"t{i}.csv", piece).name for i, piece in enumerate(pieces)]
        stage_lines = "\n".join(line.strip() for line in lines.strip().splitlines())
        self.perfreport.write("s.conf", (
            f"[table out]\nfrom = t.rows\n{stage_lines}\n"
            f"[source t]\nplugin = table\nreport = none\npath = {', '.join(paths)}\n"
            f"{source}\n{more}\n"))
        dump = ["--dump", table] if table else []
        return self.perfreport.run("-c", "s.conf", *dump, *arguments, **options)

    def rows(self, lines, data, *arguments, **options):
        return split_dump(self.run(lines, data, *arguments, **options))[1]

    def records(self, lines, data, *arguments, **options):
        header, rows = split_dump(self.run(lines, data, *arguments, **options))
        return [dict(zip(header, row)) for row in rows]


class RandomTable:
    """Seeded rows, as CSV files and as the SQLite table `t`."""

    def __init__(self, seed):
        self.rows = list(random_rows(seed))
        self.database = open_database(self.rows)
        written = [[row[0], iso(row[1]), *row[2:]] for row in self.rows]
        self.whole = csv_text(TYPES, written)
        self.pieces = [csv_text(TYPES, written[start:end])
                       for start, end in zip([0, *PIECE_ENDS], PIECE_ENDS)]

    def run(self, stages, lines, *arguments, **options):
        """The header and rows, which must not depend on how the input is cut, nor on -j."""
        source = "types = " + ", ".join(f"{name}: {kind}" for name, kind in TYPES.items())
        whole = stages.run(lines, self.whole, "-j", 1, *arguments, source=source, **options)
        pieces = stages.run(lines, self.pieces, "-j", 3, *arguments, source=source, **options)
        assert whole.stdout.splitlines() == pieces.stdout.splitlines()
        return split_dump(whole)

    def check(self, stages, lines, sql, *arguments, **options):
        """Returns the header."""
        header, rows = self.run(stages, lines, *arguments, **options)
        expected = self.database.execute(sql).fetchall()
        assert expected
        assert_rows(rows, expected)
        return header
