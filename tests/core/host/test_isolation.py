"""A site's plugin fails its own source, and nothing else."""
import json
import os

import pytest

from harness import ROOT, TEST_PLUGINS, pdf_text

SITE = ("--plugin-dir", TEST_PLUGINS)
CONFIG = """
[source good]
plugin = table
path = good.csv
[source bad]
plugin = unruly
"""


@pytest.fixture(autouse=True)
def good_source(perfreport):
    perfreport.write("good.csv", "name,value\nsurvivor,1\nother,2\n")


@pytest.mark.parametrize("fault, reason", [
    ("crash", "crashed with signal 11"),
    ("abort", 'after printing "last words"'),
    ("exit", "exited with status 0"),
    ("hang\ntimeout = 0.3s", "timed out"),
    ("print", 'printed "stray"'),
    ("flood", "kept printing"),
    ("undeclared", "'other'"),
    ("twice", "open already"),
    ("loose_text", "intern"),
    ("silent", "without saying why"),
])
def test_a_fault_fails_that_source_alone(perfreport, fault, reason):
    perfreport.write("r.conf", f"{CONFIG}fault = {fault}\n")
    result = perfreport.run("-c", "r.conf", "-f", "pdf,json", *SITE, status=3)
    assert result.stdout == ""
    good, bad = json.loads((perfreport.folder / "r.json").read_text())["sources"]
    assert good["rows"] == 2 and not good.get("failure")
    assert reason in bad["failure"]
    text = " ".join(pdf_text(perfreport.folder / "r.pdf").split())
    assert reason in text and "survivor" in text


def test_a_word_on_standard_error_is_only_a_remark(perfreport):
    result = perfreport.run("-p", "unruly", "--fault", "grumble", "-f", "json", *SITE)
    assert "a library's warning" in result.stderr


def test_a_crashing_probe_does_not_stop_detection(perfreport):
    perfreport.write("odd.csv", "crash,value\na,1\nb,2\n")
    result = perfreport.run("--dump", "rows", "odd.csv", *SITE)
    assert result.stdout == "crash,value\na,1\nb,2\n"
    assert "crashed with signal 11" in result.stderr


@pytest.mark.parametrize("flags, is_child", [((), True), (("--isolate=no",), False)])
def test_isolate_chooses_the_process(perfreport, flags, is_child):
    [row] = perfreport.dump("rows", "-p", "unruly", *SITE, *flags)
    assert (int(row["process"]) != os.getpid()) == is_child


def test_a_timeout_needs_isolation(perfreport):
    perfreport.write("r.conf", CONFIG + "isolate = no\ntimeout = 5s\n")
    assert "r.conf:8" in perfreport.run("-c", "r.conf", *SITE, status=2).stderr


def test_isolated_sources_give_the_same_report(perfreport):
    def files(folder, *flags):
        perfreport.run("-c", ROOT / "configs/weekly.conf", "--now", "2026-03-16", "-f",
                       "json,csv,md", "-o", folder, *flags)
        root = perfreport.folder / folder
        return {path.relative_to(root): path.read_bytes() for path in root.rglob("*.*")}

    here = files("here")
    assert len(here) > 10 and files("apart", "--isolate") == here


def test_an_isolated_plugin_reads_standard_input(perfreport):
    rows = perfreport.dump("rows", "-p", "table", "--isolate", "-", stdin=b"a,b\n1,x\n,y\n")
    assert rows == [{"a": "1", "b": "x"}, {"a": "", "b": "y"}]
