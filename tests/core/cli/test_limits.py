"""Past each limit of docs/limits.md, under a cap on memory and processor time.

Those of HTTP and of Darshan logs are tested with their plugins.
"""
import gzip
import resource

import pytest

from harness import SANITIZED

SOURCE = "[source s]\nplugin = table\npath = data\nreport = none\n"
ROWS = "k,v\na,1\nb,2\n"
MOST_BYTES = 2 << 30
MOST_CPU_SECONDS = 20


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS,) * 2)
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES,) * 2)


def distinct(count):
    return "k,v\n" + "".join(f"k{i},1\n" for i in range(count))


def table(lines=""):
    return f"[table t]\nfrom = s.rows\n{lines}\n"


def chart(lines):
    return f"[chart c]\nfrom = s.rows\n{lines}\n"


def chain(count):
    return "".join(f"[table t{i}]\nfrom = t{i + 1}\n" for i in range(count)) + \
        f"[table t{count}]\nfrom = s.rows\n"


def groups():
    """A join multiplies a small file, within its own limit, and `unpivot` doubles that."""
    return (table("join = s.rows on v") + "[table u]\nfrom = t\n"
            "derive = w: v\nunpivot = v, w\naggregate = n: count() by k, rows_k, name\n")


CASES = {
    "line": (lambda: "a,b\n" + "x" * (17 << 20), table(), 1, "limit of 16 MiB"),
    "columns": (lambda: (",".join(f"c{i}" for i in range(4097)) + "\n") * 2, table(), 1, "4096"),
    "json": (lambda: '[{"a":' + "[" * 100000, table(), 1, "limit of 200"),
    "decompression": (lambda: gzip.compress(b"a,b\n" + (b" " * 65535 + b"\n") * 4500),
                      table(), 1, "limit of 500 times"),
    "expression": (ROWS, table("filter = " + "(" * 5000 + "v" + ")" * 5000), 2, "limit of 200"),
    "terms": (ROWS, table("filter = v in (" + "1," * 10001 + "1)"), 2, "10000"),
    "lines": (ROWS, table("limit = 1\n" * 1001), 2, "1000"),
    "pivot": (distinct(1001), table("pivot = k, sum(v)"), 3, "1000"),
    "bins": (ROWS, table("histogram = v bins 10001"), 2, "10000"),
    "groups": (distinct(2300), groups(), 3, "10000000"),
    "join": (distinct(3200), table("join = s.rows on v"), 3, "10,000,000 rows"),
    "series": (distinct(50001), chart("x = v\ny = v\ncolor = k"), 3, "limit of 50000"),
    "facets": (distinct(401), chart("x = v\ny = v\nfacet = k"), 3, "limit of 400"),
    "categories": (distinct(5001), chart("type = bar\nx = k\ny = v"), 3, "limit of 5000"),
    "pattern": ("k,v\n" + "a" * 60 + "!,1\n", table("extract = k, ^(?<x>(a+)+)$"), 3, "limit"),
    "pages": (distinct(80000), table("rows = 80000"), 1, "limit of 1000 pages"),
    "picture": (ROWS, "[report]\nformats = png\nwidth = 8000\nscale = 8\n" + table(), 1, "32767"),
    "include": (ROWS, "include = r.conf", 2, "limit of 16"),
    "sections": (ROWS, "[section]\ntitle = a\n" * 20001, 2, "limit of 20000"),
    "chain": (ROWS, chain(300), 2, "limit of 200"),
}
SLOW_WHEN_SANITIZED = {"groups", "pages"}


@pytest.mark.parametrize("name", CASES)
def test_a_limit_is_named(perfreport, name):
    if SANITIZED and name in SLOW_WHEN_SANITIZED:
        pytest.skip("too slow under a sanitizer")
    data, config, status, limit = CASES[name]
    perfreport.write("data", data() if callable(data) else data)
    perfreport.write("r.conf", SOURCE + config)
    formats = () if "formats" in config else ("-f", "pdf")
    result = perfreport.run("-c", "r.conf", "-j2", *formats, status=status, preexec_fn=cap)
    assert limit in result.stderr
