"""The stages that choose, order and reshape rows, against SQLite."""
import re

import pytest

from stage_harness import assert_rows

HOSTS = """
[table hosts]
from      = t.rows
filter    = id < 40
select    = name: host, gpu, x, rack: id
"""
HOSTS_SQL = "(select host as name, gpu, x, id as rack from t where id < 40)"


@pytest.mark.parametrize("condition", ["x > 40 and ok", "id >= 0", "id < 2049", "id % 2048 == 0"])
def test_filter(check, condition):
    check(f"filter = {condition}\ndrop = time",
          f"select id, host, gpu, n, x, y, ok, word, sent from t where {condition}")


def test_derive_sees_earlier_columns_and_replaces_in_place(check):
    header = check("select = n, x\nderive = a: n + 1, n: a * 2, b: n - a",
                   "select (n + 1) * 2, x, n + 1, n + 1 from t")
    assert header == ["n", "x", "a", "b"]


def test_select_renames_and_fills_in_the_rest(check):
    header = check("select = id, n, x, y\nselect = y, *, count: n, twice: x * 2",
                   "select y, id, x, n, x * 2 from t")
    assert header == ["y", "id", "x", "count", "twice"]


def test_describe_leaves_the_numbers(stages):
    rows = stages.rows("describe = a unit KiB label 'An A' better lower\nselect = a, figure(a)",
                       "a,b\n2048,x\n")
    assert rows == [["2048", "2 MiB"]]


@pytest.mark.parametrize("ours, sql", [
    ("x", "x nulls last"),
    ("host desc, y asc", "host desc nulls last, y nulls last"),
    ("abs(n) desc, ok", "abs(n) desc nulls last, ok nulls last"),
    ("time desc", "time desc"),
])
@pytest.mark.parametrize("limit", [None, 7, 1500])
def test_sort_is_stable_with_nulls_last(check, ours, sql, limit):
    check(f"sort = {ours}\n" + (f"limit = {limit}\n" if limit else "") + "select = id",
          f"select id from t order by {sql}, id limit {limit or -1}")


def test_sort_reads_digits_as_numbers(stages):
    rows = stages.rows("sort = name\nselect = name", "name,n\ngpu10,1\ngpu2,2\ngpu1,3\n")
    assert rows == [["gpu1"], ["gpu2"], ["gpu10"]]


def test_limit(check):
    check("limit = 2050\nselect = id", "select id from t limit 2050")
    check("limit = 3 by host, n\nselect = id",
          "select id from (select id, row_number() over (partition by host, n order by id) as r "
          "from t) where r <= 3 order by id")


def test_extract(stages, table):
    pattern = r"^(?P<head>[a-z]+)(-(?P<tail>\w+))?"
    header, rows = table.run(stages, f"select = word\nextract = word, {pattern}")
    matches = [re.search(pattern, row[8] or "") for row in table.rows]
    assert header == ["word", "head", "tail"]
    assert_rows([row[1:] for row in rows],
                [match.group("head", "tail") if match else [None, None] for match in matches])


def test_extract_warns_if_nothing_matches(stages):
    result = stages.run('extract = a, "(?<digit>\\d)"', "a,b\nx1,2\n")
    assert "s.conf:3: the pattern matches no row" in result.stderr


@pytest.mark.parametrize("ours, sql", [("", "left"), ("inner", "inner")])
def test_join(check, ours, sql):
    header = check(
        f"select = id, host, gpu, x\njoin = {ours} hosts on host == name, gpu",
        f"select id, host, t.gpu, t.x, h.x, rack from t {sql} join {HOSTS_SQL} h "
        "on host = name and t.gpu = h.gpu order by id, rack", more=HOSTS)
    assert header == ["id", "host", "gpu", "x", "hosts_x", "rack"]


def test_join_matches_whole_numbers_with_reals(check):
    check("join = inner hosts on y == rack\nselect = id, name",
          f"select id, name from t join {HOSTS_SQL} on y = rack order by id", more=HOSTS)


def test_unpivot(check):
    header = check("select = id, n, x, y\nunpivot = y, n into metric, amount",
                   "select id, x, name, value from (select id, x, 'y' as name, y as value from t "
                   "union all select id, x, 'n', n from t) where value is not null "
                   "order by id, name desc")
    assert header == ["id", "x", "metric", "amount"]


def test_unpivot_converts_or_names_units(stages):
    data, units = "a,b,c\n1,512,3\n", "units = a: GiB, b: MiB, c: W"
    assert stages.rows("unpivot = a, b", data, source=units) == [["3", "a", "1"], ["3", "b", "0.5"]]
    assert stages.rows("unpivot = a, c", data, source=units) == [
        ["512", "a", "1", "GiB"], ["512", "c", "3", "W"]]


def test_pivot_with_an_aggregate(check):
    cells = ", ".join(f"avg(x) filter (where gpu is {gpu})" for gpu in [0, 1, 2, 3, "null"])
    check("pivot = gpu, mean(x) by host, n\nselect = host, n, `0`, `1`, `2`, `3`, `null`",
          f"select host, n, {cells} from t group by host, n order by min(id)")


def test_pivot_undoes_unpivot(check):
    check("select = id, host, x, y\nunpivot = x, y\npivot = name, value\nselect = id, host, x, y",
          "select id, host, x, y from t where coalesce(x, y) is not null")


@pytest.mark.parametrize("lines, header", [
    ("sort = x\nlimit = 3\nselect = x", "x"),
    ("aggregate = count() by host", "host,count"),
    ("top = 2, host, x", "host,x"),
    ("pivot = gpu, x by host", "host"),
    ("histogram = x", "low,high,count,share"),
    ("select = x\nrolling = median(x) over 5\nchangepoints = x\nselect = row", "row"),
])
def test_no_rows_give_no_rows(stages, lines, header):
    result = stages.run(f"filter = false\n{lines}", "host,gpu,x\na,1,2.5\n")
    assert result.stdout.split() == [header]
