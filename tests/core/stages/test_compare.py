"""compare, with each kind of baseline."""
import pytest

MEANS = "aggregate = x: mean(x) by host, gpu"
DAY = "time / 86400 = unixepoch('2026-03-0{}') / 86400"


def comparison(current, baseline, up="higher", down="lower", within=0.01):
    means = "select host, gpu, avg(x) as x, min(id) as id from t where {} group by host, gpu"
    return f"""
        select a.host, a.gpu, a.x, b.x, a.x - b.x, (a.x - b.x) / abs(b.x),
               case when abs(a.x - b.x) <= {within} * abs(b.x) then 'same'
                    when a.x > b.x then '{up}' when a.x < b.x then '{down}' end
        from ({means.format(current)}) a left join ({means.format(baseline)}) b
             on a.host is b.host and a.gpu is b.gpu order by a.id"""


def test_with_the_previous_period(check):
    header = check(f"{MEANS}\ncompare = x", comparison(DAY.format(4), DAY.format(3)),
                   "--period", "2026-03-04")
    assert header == ["host", "gpu", "x", "x_before", "x_delta", "x_change", "x_verdict"]


def test_with_a_table(check):
    check(f"{MEANS}\ndescribe = x better lower\ncompare = x with early within 10%",
          comparison("true", "id < 60", "worse", "better", 0.1),
          more=f"[table early]\nfrom = t.rows\nfilter = id < 60\n{MEANS}")


def test_with_rows_that_meet_a_condition(check):
    check(f"describe = x better higher\n{MEANS}, old: id < 2000\ncompare = x where old\ndrop = old",
          comparison("id >= 2000", "id < 2000", "better", "worse"))


@pytest.mark.parametrize("before, after, change, verdict", [
    (0, 5, "", "higher"), (0, 0, "", "same"), (-4, -2, "0.5", "higher"), (100, 101, "0.01", "same"),
    (5, "", "", "")])
def test_edges(stages, before, after, change, verdict):
    rows = stages.rows("compare = x where v == 'old'\nselect = x_change, x_verdict",
                       f"v,x\nold,{before}\nnew,{after}\n")
    assert rows == [[change, verdict]]
