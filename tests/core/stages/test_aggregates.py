"""aggregate, top and histogram, against SQLite and numpy."""
import math
import random

import numpy
import pytest

from stage_harness import assert_rows, csv_text


def picked(value, rank, order):
    """Needs the window `g`."""
    return f"first_value(iif({rank} is null, null, {value})) over (g order by {order}, id)"


PLAIN = {
    "count()": "count(*)", "count(x)": "count(x)", "count(n > 5)": "count(*) filter (where n > 5)",
    "distinct(n)": "count(distinct n)", "distinct(word)": "count(distinct word)",
    "distinct(y * 0)": "count(distinct y * 0)", "sum(x)": "sum(x)", "sum(n)": "sum(n)",
    "sum(ok)": "sum(ok)", "mean(x)": "avg(x)", "mean(ok)": "avg(ok)", "min(x)": "min(x)",
    "max(n)": "max(n)", "min(host)": "min(host)", "max(time)": "iso(max(time))",
    "stddev(x)": "stddev(x)", "median(n)": "percentile(n, 50)", "p95(x)": "percentile(x, 95)",
    "p99.9(x)": "percentile(x, 99.9)", "p0(x)": "min(x)", "p100(x)": "max(x)",
    "percentile(x * y, 12.5)": "percentile(x * y, 12.5)",
    "sum(x) / sum(n) + count()": "sum(x) / sum(n) + count(*)",
}
PICKS = {
    "first(x)": picked("x", "x", "x is null"),
    "last(word)": picked("word", "word", "word is null, id desc"),
    "at_max(x, n)": picked("x", "n", "n desc nulls last"),
    "at_min(word, y)": picked("word", "y", "y nulls last"),
}


def terms(pairs):
    return ", ".join(f"c{i}: {ours}" for i, ours in enumerate(pairs))


@pytest.mark.parametrize("keys", ["host", "host, y, ok", "id / 2 > 5, word"])
def test_aggregates(check, keys):
    sql_keys = keys.replace("/ 2", "/ 2.0")
    check(f"group = {keys}\naggregate = {terms(PLAIN)}",
          f"select {sql_keys}, {', '.join(PLAIN.values())} from t group by {sql_keys} "
          "order by min(id)")


def test_more_groups_than_a_batch_holds(check):
    check("aggregate = sum(x), count() by sent",
          "select sent, sum(x), count(*) from t group by sent order by min(id)")


@pytest.mark.parametrize("condition", ["true", "false"])
def test_without_keys_there_is_one_row(check, condition):
    check(f"filter = {condition}\naggregate = {terms(PLAIN)}",
          f"select {', '.join(PLAIN.values())} from t where {condition}")


def test_picks(check):
    check(f"aggregate = {terms(PICKS)} by host, gpu\nsort = host, gpu",
          f"select distinct host, gpu, {', '.join(PICKS.values())} from t "
          "window g as (partition by host, gpu) order by host nulls last, gpu nulls last")


def test_names_and_earlier_results(check):
    header = check("aggregate = mean(x), count(), s: sum(n), twice: s * 2 + gpu by gpu",
                   "select gpu, avg(x), count(*), sum(n), sum(n) * 2 + gpu from t group by gpu "
                   "order by min(id)")
    assert header == ["gpu", "mean_x", "count", "s", "twice"]


def test_sums_lose_nothing(stages):
    rng = random.Random(2)
    values = [1e16, *(rng.random() for _ in range(3000)), -1e16]
    rows = [[value, 2**62 * (-1) ** (i // 4 + 1), 2**62, 1e9 + i % 2]
            for i, value in enumerate(values[:8])] + [[value, 0, 0, None] for value in values[8:]]
    result = stages.rows("aggregate = sum(x), sum(swings), sum(huge), stddev(far)",
                         csv_text(["x", "swings", "huge", "far"], rows))
    assert_rows([result[0][:3]], [[math.fsum(values), 0, None]])
    assert float(result[0][3]) == pytest.approx(math.sqrt(2 / 7))


def test_list_and_sparkline(stages):
    data = csv_text(["n", "x"], [[n % 12, n] for n in range(120)])
    [row] = stages.rows("aggregate = list(n), list(n % 3), sparkline(x)", data)
    assert row[:2] == ["0, 1, 2, 3, 4, 5, 6, 7, 8, 9, …", "0, 1, 2"]
    assert list(map(float, row[2].split())) == [n + 0.5 for n in range(0, 120, 2)]


RANKED = """(select t.*, iif(rank <= 3, t.host, 'other') as name, min(rank, 4) as place from t join
            (select host, rank() over (order by sum(x) desc) as rank from t group by host) r
            on t.host is r.host)"""


def test_top_gathers_the_rest_with_any_aggregate(check):
    check(f"top = 3, host, x, {terms(PLAIN)}",
          f"select name, sum(x), {', '.join(PLAIN.values())} from {RANKED} group by place")
    check(f"top = 3, host, total: sum(x), {terms(PICKS)}\ndrop = total\nsort = host",
          f"select distinct name, {', '.join(PICKS.values())} from {RANKED} "
          "window g as (partition by name) order by name nulls last")


def test_top_has_the_same_leaders_in_every_group(check):
    check("group = n\ntop = 3, host, x",
          f"select n, name, sum(x) from {RANKED} group by n, place "
          "order by min(min(id)) over (partition by n), place")


def test_top_counts_by_default_and_has_one_other(stages):
    data = csv_text(["user", "n"], [[user, 1] for user in "other other other b a a c".split()])
    assert stages.rows("top = 1, user", data) == [["a", "2"], ["other", "5"]]
    assert stages.rows("top = 5, n", data) == [["1", "7"]]


@pytest.mark.parametrize("column, index", [("x", 5), ("y", 6), ("n", 4)])
def test_histogram_with_a_number_of_bins(stages, table, column, index):
    present = [row for row in table.rows if row[index] is not None]
    edges = numpy.histogram_bin_edges([row[index] for row in present], 16).tolist()
    expected = []
    for gpu in dict.fromkeys(row[3] for row in table.rows):
        counts = numpy.histogram([row[index] for row in present if row[3] == gpu], edges)[0]
        expected += [[gpu, low, high, int(count), float(count / sum(counts))]
                     for low, high, count in zip(edges, edges[1:], counts)]
    assert_rows(table.run(stages, f"histogram = {column} bins 16 by gpu")[1], expected)


def test_histogram_with_a_width(check, stages):
    check("histogram = x width 2.5\nfilter = count > 0\ndrop = share",
          "select floor(x / 2.5) * 2.5 as low, floor(x / 2.5) * 2.5 + 2.5, count(*) from t "
          "where x is not null group by low order by low")
    assert stages.rows("histogram = x width 0.1", "x,y\n0.1,a\n0.3,b\n") == [
        ["0.1", "0.2", "1", "0.5"], ["0.2", "0.3", "0", "0"], ["0.3", "0.4", "1", "0.5"]]
