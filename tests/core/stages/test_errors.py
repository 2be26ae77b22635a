"""Wrong lines and limits: each is refused at its config line, by its cause."""
import pytest

from stage_harness import csv_text

DATA = "time,host,mem,x\n2026-03-02 10:00,a,1,1.5\n2026-03-02 11:00,a,2,2.5\n"

# These need no data, so --check finds them.
MISWRITTEN = {
    "filter = x >": "expected a column, a value or a function at the end of the line",
    "filter = host == 'a": "a ' is never closed",
    "filter = 1 < x < 2": "cannot be chained",
    "filter = x == null": "use 'is null'",
    "filter = x > 5parsecs": "'5parsecs' is not a number with a known unit",
    "filter = lenght(host) > 1": "did you mean 'length'",
    "filter = substr(host) == 'a'": "substr() takes 2 or 3 arguments, not 1",
    "filter = host ~ '('": "parenthesis",
    "filter = x > mean(x)": "mean() gathers rows",
    "derive = x + 1": "'name: EXPRESSION'",
    "select = \"host\"": "write `host`",
    "describe = x better faster": "higher, lower or neither",
    "extract = host, (a)": "names no group",
    "bucket = time": "a width",
    "bucket = time, fortnight": "found 'fortnight'",
    "group = host": "no line uses this group",
    "aggregate = x": "needs an aggregate such as mean(x)",
    "aggregate = avg(x)": "unknown function 'avg'",
    "aggregate = sum(max(x))": "max() gathers rows",
    "aggregate = a: sum(x), a: count()": "'a' is named twice",
    "aggregate = host: count() by host": "name of a key",
    "sort = x downwards": "found 'downwards'",
    "limit = -1": "a whole number",
    "top = 0, host": "from 1 up",
    "join = t.rows": "expected 'on'",
    "rolling = mean(x)": "expected 'over'",
    "rolling = mean(x) over 2.5": "a number of rows, or a duration",
    "compare = x within 2": "a percentage",
    "histogram = x bins 10001": "limited to 10000 bins",
    "filter = " + "(" * 201 + "true" + ")" * 201: "limit of 200 levels",
    "filter = x" + " + 1" * 201 + " > 0": "limit of 200 levels",
    "filter = x in (" + "1, " * 10000 + "1)": "limited to 10000 terms",
}
MISMATCHED = {
    "filter = hots == 'a'": "unknown column 'hots'; did you mean 'host'?",
    "filter = x": "'x' is a number, where a condition is needed",
    "filter = host > 5": "put it in quotes",
    "filter = mem > 5min": "does not convert to MiB",
    "filter = time > 'noonish'": "is not a time",
    "filter = \"x\" > 5": "write `x`",
    "filter = host in (host)": "takes constants",
    "derive = y: host + 1": "'host' is text, where a number is needed",
    "derive = y: if(x > 1, host, x)": "where text is needed",
    "select = x, x: mem": "two columns would be called 'x'",
    "drop = time, host, mem, x": "leaves no column",
    "bucket = host, 5": "'host' is text",
    "bucket = x, 0": "above zero",
    "aggregate = mean(host)": "'host' is text",
    "aggregate = p101(x)": "from 0 to 100",
    "top = 2, x, first(host)": "is text",
    "join = t.rows on host == x": "the key 'host' is text here",
    "rolling = distinct(x) over 5": "does not work over a rolling window",
    "rate = host": "'host' is text",
    "compare = host where x > 2": "no numbers",
    "changepoints = host": "'host' is text",
}
REFUSED_BY_ROWS = {
    "pivot = host, x by mem > 0": "several values for mem > 0 1, host a",
    "compare = x with t.rows by host": "the baseline has several rows for host a",
    "histogram = x width 0.00001": "limited to 10000 bins",
}


def assert_refused(result, cause, line=3):
    assert result.returncode in (1, 2)
    assert result.stderr.count(f"s.conf:{line}: ") == 1 and cause in result.stderr, result.stderr


@pytest.mark.parametrize("line", MISWRITTEN, ids=lambda line: line[:40])
def test_check_finds_miswritten_lines(stages, line):
    assert_refused(stages.run(line, DATA, "--check", table=None, status=2), MISWRITTEN[line])


@pytest.mark.parametrize("line", MISMATCHED)
def test_wrong_columns_and_types(stages, line):
    result = stages.run(f"limit = 9\n{line}\nlimit = 9", DATA, source="units = mem: MiB", status=2)
    assert_refused(result, MISMATCHED[line], line=4)


@pytest.mark.parametrize("line", REFUSED_BY_ROWS)
def test_faults_that_only_rows_show(stages, line):
    assert_refused(stages.run(line, DATA, status=None), REFUSED_BY_ROWS[line])


def test_a_line_below_a_pivot_is_named(stages):
    result = stages.run("pivot = host, x\nselect = b", DATA, status=None)
    assert_refused(result, "unknown column 'b'", line=4)


def test_time_is_needed(stages):
    result = stages.run("drop = time\naggregate = integral(x)", DATA, status=2)
    assert_refused(result, "integral() needs a time column", line=4)


def test_pivot_columns_are_limited(stages):
    rows = [[n, 1] for n in range(1001)]
    assert len(stages.rows("pivot = n, x", csv_text("nx", rows[1:]))[0]) == 1000
    assert_refused(stages.run("pivot = n, x", csv_text("nx", rows), status=None),
                   "limited to 1000 columns")


@pytest.mark.parametrize("line", ["filter = a ~ '^(a|aa)+$'", "extract = a, ^(?<b>a|aa)+$"])
def test_a_pattern_that_runs_away_is_stopped(stages, line):
    data = csv_text("an", [["a" * (60 + n) + "!", n] for n in range(50)])
    assert_refused(stages.run(f"{line}\nlimit = 1", data, status=None), "limit")
