"""The figures that charts and tiles show: how rows combine, and in what units."""
import pytest

from harness import pdf_text

SOURCE = "[source s]\nplugin = table\npath = a.csv\nreport = none\n"


def report(perfreport, rows, blocks, status=0, formats="md,pdf"):
    perfreport.write("a.csv", rows)
    perfreport.write("a.conf", SOURCE + blocks)
    result = perfreport.run("-c", "a.conf", "-f", formats, status=status)
    return result.stderr if status else (perfreport.folder / "a.md").read_text()


def words(perfreport):
    return " ".join(pdf_text(perfreport.folder / "a.pdf").split())


@pytest.mark.parametrize("column, unit, keys, figure, how", [
    ("busy", "%", "", "20%", "mean"), ("wait_ms", "", "", "20 ms", "mean"),
    ("memory_cost", "", "", "40", "sum"),
    ("high_memory_gpu_hours", " s", "", "40 s", "sum"),
    ("avg_cost", "", "", "20", "mean"),
    ("latency", " s", "", "20 s", "mean"), ("p95", "", "", "20", "mean"),
    ("draw", " W", "", "20 W", "mean"), ("meanScore", "", "", "20", "mean"),
    ("failures", "", "", "40", "sum"), ("elapsed", " s", "", "40 s", "sum"),
    ("written", " MiB", "", "40 MiB", "sum"), ("busy", "%", "combine = sum", "40%", "sum"),
    ("failures", "", "combine = max", "30", "greatest")])
def test_a_bar_adds_only_amounts_and_says_so(perfreport, column, unit, keys, figure, how):
    text = report(perfreport, f"k,{column}\na,10{unit}\na,30{unit}\nb,5{unit}\n",
                  f"[chart c]\ntype = bar\nx = k\ny = {column}\n{keys}\n")
    assert f"| a | {figure} |" in text
    assert f"Each bar is the {how} of its rows." in text
    assert f"the {how} of its rows" in words(perfreport)


def test_bars_of_single_rows_need_no_remark(perfreport):
    assert "Each bar" not in report(perfreport, "k,v\na,1\nb,2\n", "[chart c]\ntype = bar\n")


UNITS = "n,slow,fast,draw,size\n1,2 s,100 ms,300 W,1 MiB\n2,3 s,500 ms,400 W,2 MiB\n"


def test_alike_units_are_converted(perfreport):
    text = report(perfreport, UNITS, "[chart c]\nx = n\ny = slow, fast\npanels = no\n")
    assert "| fast | 100 ms | 500 ms |" in text and "| slow | 2 s | 3 s |" in text


def test_a_band_is_converted(perfreport):
    text = report(perfreport, "k,v,e\na,2 s,500 ms\n", "[chart c]\ntype = bar\ny = v\nerror = e\n")
    assert "2 s (1.5 s to 2.5 s)" in text


@pytest.mark.parametrize("keys, has_second_axis", [
    ("y = slow, draw\npanels = no", True), ("y = slow\ny2 = draw", True),
    ("y = slow, draw, size\npanels = no", False),
    ("type = area\ny = slow, draw\npanels = no", False), ("y = slow, draw\nshare_y = yes", False)])
def test_unlike_units_get_an_axis_each(perfreport, keys, has_second_axis):
    assert "| 300 W | 400 W |" in report(perfreport, UNITS, f"[chart c]\nx = n\n{keys}\n")
    text = words(perfreport)
    assert "400 W" in text and "3s" in text.replace(" ", "")
    assert ("draw (right axis)" in text) == has_second_axis


def test_a_unit_column_parts_the_series(perfreport):
    rows = "n,k,u,v\n1,a,ms,5\n2,a,ms,6\n1,b,W,70\n2,b,W,80\n"
    text = report(perfreport, rows, "[chart c]\nx = n\ny = v\ncolor = k\nunit_column = u\n")
    assert "| 5 ms | 6 ms |" in text and "| 70 W | 80 W |" in text


@pytest.mark.parametrize("keys, cause", [
    ("type = histogram\nx = slow, draw", "'slow' (s) and 'draw' (W) cannot share an axis"),
    ("x = n\ny = slow\ny2 = draw, size", "'draw' (W) and 'size' (MiB) cannot share an axis"),
    ("x = n\ny = slow\nerror = draw", "'draw' is in W"),
    ("x = n\ny = slow\ntypes = slow: box", "cannot be mixed"),
    ("x = n\ny = slow\ntypes = fast: bar", "'fast' is not among"),
    ("type = box\ny = slow\ny2 = fast", "'y2' cannot be used with 'type = box'"),
    ("type = bar\nx = n\ny = slow\ny2 = draw\ntypes = draw: bar", "bars on both axes")])
def test_what_cannot_be_drawn_is_refused(perfreport, keys, cause):
    assert cause in report(perfreport, UNITS, f"[chart c]\n{keys}\n", status=2)


@pytest.mark.parametrize("keys, figure", [
    ("value = v", "300"), ("value = last(v)", "300"), ("value = last(v) - first(v)", "200"),
    ("value = last(`last(v)`)", "3"), ("value = v\nsort = -v", "100"), ("value = first(v)", "200")])
def test_a_tiles_last_value_is_the_newest(perfreport, keys, figure):
    rows = "time,v,last(v)\n2026-03-02 02:00,200,2\n2026-03-02 03:00,300,3\n" \
           "2026-03-02 04:00,,\n2026-03-02 01:00,100,1\n"
    assert f"**{figure}**" in report(perfreport, rows, f"[tile t]\n{keys}\n")


@pytest.mark.parametrize("keys, figures", [
    ("type = violin\ny = v", "| 26 | 51 | 76 |"), ("type = box\ny = v", "| 26 | 51 | 76 |"),
    ("type = ecdf\nx = v", "| 51 | 91 | 100 | 101 |")])
def test_a_distribution_gives_its_quantiles_in_markdown(perfreport, keys, figures):
    rows = "v\n" + "".join(f"{1 + n * 37 % 101}\n" for n in range(101))
    assert figures in report(perfreport, rows, f"[chart c]\n{keys}\n")
