"""With many series, those that stand out are named, and the rest are drawn as one crowd."""
import random
import re

import pytest

from harness import pdf_text

CONFIG = "[source]\nplugin = table\npath = a.csv\nreport = none\n[chart]\nfrom = rows\n" \
         "x = step\ny = {y}\ncolor = host\n"


def chart_text(perfreport, hosts, steps, y):
    """Host 7 runs far below the others, and is the only one that is ever hot."""
    chance = random.Random(1)
    perfreport.write("a.csv", "step,host,load,hot\n" + "".join(
        f"{step},host{host:03},{chance.gauss(10 if host == 7 else 90, 1):.2f},"
        f"{'true' if host == 7 and step % 2 else 'false'}\n"
        for step in range(steps) for host in range(hosts)))
    perfreport.write("a.conf", CONFIG.format(y=y))
    perfreport.run("-c", "a.conf", "-f", "pdf")
    return pdf_text(perfreport.folder / "a.pdf")


@pytest.mark.parametrize("y", ["load", "load, hot"])
@pytest.mark.parametrize("hosts, steps", [(40, 20), (200, 400)])
def test_only_the_outlier_is_named(perfreport, hosts, steps, y):
    words = chart_text(perfreport, hosts, steps, y).split()
    assert {word for word in words if word.startswith("host0")} == {"host007"}
    assert f"{hosts - 1} others" in " ".join(words)


def cluster_report(perfreport, nodes, block, linked=False):
    """Node 317 has one brief spike, when it is also down. Node 200 is like any other, and `linked`
    has a finding about it link to the block."""
    chance = random.Random(2)
    perfreport.write("a.csv", "step,node,heat,state,one\n" + "".join(
        f"{step},n{node},{chance.gauss(60, 1) + 30 * (bad := (node, step) == (317, 5)):.1f},"
        f"{'down' if bad else 'up'},1\n" for step in range(12) for node in range(nodes)))
    check = "[check c]\nwhen = node == 'n200' and step == 0\nkey = node\nchart = b\n" \
            "message = Look\nsubject = It\n" if linked else ""
    perfreport.write("a.conf", "[source]\nplugin = table\npath = a.csv\nreport = none\n"
                     + block + check)
    perfreport.run("-c", "a.conf", "-f", "pdf,md,html")
    return pdf_text(perfreport.folder / "a.pdf")


def named(text):
    """Leaves out the two ends of a band."""
    return set(re.findall(r"\bn\d+\b", re.sub(r"n\d+–\d+", "", text)))


CROWDS = {
    "lines": "[chart b]\nx = step\ny = heat\ncolor = node\n",
    "heatmap": "[chart b]\ntype = heatmap\nx = step\ny = heat\ncolor = node\nmost = 1\n",
    "states": "[chart b]\ntype = state\nx = step\ny = state\ncolor = node\n",
    "bars": "[chart b]\ntype = bar\nx = node\ny = heat\ncombine = max\nmost = 1\n",
    "stack": "[chart b]\ntype = area\nstacked = yes\nx = step\ny = heat\ncolor = node\nmost = 1\n",
    "table": "[table b]\ntitle = Nodes\naggregate = peak: max(heat) by node\nsort = -peak\n"
             "rows = 1\n"}


@pytest.mark.parametrize("kind, nodes", [*((kind, 512) for kind in CROWDS), ("heatmap", 4096),
                                         ("bars", 4096), ("lines", 4096)])
def test_one_bad_node_shows_among_many(perfreport, kind, nodes):
    names = named(cluster_report(perfreport, nodes, CROWDS[kind]))
    assert "n317" in names and len(names) <= 6


@pytest.mark.parametrize("kind", CROWDS)
def test_what_a_finding_is_about_stays_in_view(perfreport, kind):
    text = cluster_report(perfreport, 512, CROWDS[kind], linked=True)
    assert "n200" in named(text.split("Look")[-1]) and len(named(text)) <= 2


def test_a_table_marks_the_row_and_says_that_it_was_added(perfreport):
    text = cluster_report(perfreport, 512, CROWDS["table"], linked=True)
    assert "First 1 of 512 rows, and 1 more that findings name" in text
    assert "| **n200** |" in (perfreport.folder / "a.md").read_text()
    assert (perfreport.folder / "a.html").read_text().count('<tr class="highlighted">') == 1


def test_a_stack_keeps_its_total(perfreport):
    cluster_report(perfreport, 512, CROWDS["stack"].replace("heat", "one"))
    assert "511 others | 511 | 511 |" in (perfreport.folder / "a.md").read_text()


@pytest.mark.parametrize("key, values", [("node, gpu", {"n1 GPU 3"}), ("node", {
    f"n1 GPU {gpu}" for gpu in range(4)})])
def test_a_name_that_spells_out_the_entities_matches(perfreport, key, values):
    perfreport.write("a.csv", "step,node,gpu,name,v\n" + "".join(
        f"{step},n{node},{gpu},n{node} GPU {gpu},1\n"
        for step in range(2) for node in range(14) for gpu in range(4)))
    perfreport.write("a.conf", "[source]\nplugin = table\npath = a.csv\nreport = none\n"
                     "[chart b]\nx = step\ny = v\ncolor = name\n[check c]\nchart = b\n"
                     f"when = name == 'n1 GPU 3'\nkey = {key}\nsubject = It\nmessage = Look\n")
    perfreport.run("-c", "a.conf", "-f", "pdf")
    assert set(re.findall(r"n\d+ GPU \d", pdf_text(perfreport.folder / "a.pdf"))) == values


def test_bands_do_not_hide_that_many_rows_are_idle(perfreport):
    perfreport.write("a.csv", "step,node,v\n" + "".join(
        f"{step},n{node},{0 if node % 3 == 0 else 90}\n"
        for step in range(3) for node in range(96)))
    perfreport.write("a.conf", "[source]\nplugin = table\npath = a.csv\nreport = none\n"
                     "[chart b]\ntype = heatmap\nx = step\ny = v\ncolor = node\n")
    perfreport.run("-c", "a.conf", "-f", "pdf")
    names = named(pdf_text(perfreport.folder / "a.pdf"))
    assert len(names) == 12 and all(int(name[1:]) % 3 == 0 for name in names)
