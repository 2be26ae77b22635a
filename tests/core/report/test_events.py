"""Events and annotations reach every chart and panel that they belong to."""
import pytest

from harness import pdf_text

ROWS = "time,model,v\n" + "".join(
    f"2026-03-{day:02},{model},{day}\n" for day in range(1, 9) for model in "ab")
SOURCE = "[source s]\nplugin = table\npath = a.csv\nreport = none\n"
OTHER = "[source e]\nplugin = table\npath = e.csv\nreport = none\n"
CHARTS = "[chart line]\nfrom = s.rows\ny = v\n[chart heat]\nfrom = s.rows\ntype = heatmap\n" \
         "y = v\ncolor = model\n[chart bars]\nfrom = s.rows\ntype = bar\nx = model\ny = v\n"
EVENTS = "time,text\n2026-03-04 12:00,new driver\n2025-01-01,long ago\n"


def run(perfreport, events, blocks, status=0):
    perfreport.write("a.csv", ROWS)
    perfreport.write("e.csv", events)
    perfreport.write("a.conf", SOURCE + blocks)
    result = perfreport.run("-c", "a.conf", "-f", "pdf", status=status)
    return result.stderr if status else pdf_text(perfreport.folder / "a.pdf")


@pytest.mark.parametrize("events, blocks", [
    (EVENTS, "[events e]\npath = e.csv\n"), (EVENTS, OTHER + "[events e]\nfrom = e.rows\n"),
    (EVENTS, "[events e]\npath = e.csv\n[events again]\npath = e.csv\n"),
    ("2026-03-04,new driver\n", "[events e]\npath = e.csv\n"),
    ("Changes\nwho;when;what\r\nops;2026-03-04;new driver\r\n;;\r\n".encode("utf-16"),
     "[events e]\npath = e.csv\n"),
    ("a,b,c,d\n2025-01-01,2026-03-04,long ago,new driver\n",
     "[events e]\npath = e.csv\ntime = b\ntext = d\n")])
def test_an_event_is_on_each_chart_over_its_time(perfreport, events, blocks):
    text = run(perfreport, events, CHARTS + blocks)
    assert "new driver (4 Mar)" in text and "long ago" not in text
    assert text.replace("new driver (4 Mar)", "", 1).count("new driver") == 2


@pytest.mark.parametrize("events, cause", [
    (EVENTS + "soon,x\n", "e.csv:4: 'soon' is not a time"),
    (EVENTS + "2026-03-05,\n", "e.csv:4: the event has no text"),
    (EVENTS + "2026-03-05,one, two\n", "e.csv:4: the row has 3 cells"),
    (EVENTS + '2026-03-05,"open\n', "e.csv:4: a quote is never closed"),
    (EVENTS.encode() + b"2026-03-05,caf\xe9\n", "e.csv:4: the text is not UTF-8"),
    ("03/04/2026,first\n2026-03-05,x\n", "e.csv:1: '03/04/2026' is not a time"),
    ("time,text\nsoon,x\n", "e.csv:2: the row has no time")])
def test_a_row_that_cannot_be_read_is_named(perfreport, events, cause):
    assert cause in run(perfreport, events, "[events e]\npath = e.csv\n", status=2)


@pytest.mark.parametrize("key, count", [("color", 1), ("facet", 2), ("split", 2)])
def test_an_annotation_without_keys_is_in_every_panel(perfreport, key, count):
    chart = f"[chart c]\nfrom = s.rows, e.rows\ny = v\n{key} = model\nannotate = text\n"
    events = "time,text\n2026-03-04 12:00,new driver\n"
    assert run(perfreport, events, OTHER + chart).count("new driver") == count


def test_an_annotation_with_a_key_stays_in_its_panel(perfreport):
    chart = "[chart c]\nfrom = s.rows, e.rows\ny = v\nfacet = model\nannotate = text\n"
    events = "time,model,text\n2026-03-04 12:00,b,new driver\n"
    assert run(perfreport, events, OTHER + chart).count("new driver") == 1
