"""A source's `filter` reaches its default report and its findings."""
import pytest

from made_up_cluster import Shape, write_cluster
from report_json import json_report

WEEK = ["--period", "last week", "--now", "2026-03-16T06:00:00Z"]
TABLE = "host,latency\na,1\na,3\nb,100\n"


def tiles(report):
    return {tile["label"]: tile["value"] for tile in report["tiles"]}


@pytest.mark.parametrize("options", [[], ["--isolate"]])
def test_a_tables_summaries_are_of_the_rows_that_pass(perfreport, options):
    report = json_report(perfreport, perfreport.write("t.csv", TABLE), "--filter", 'host == "a"',
                         *options)
    assert tiles(report) == {"Rows": 2, "Mean latency": 2}


def test_conditions_add_up(perfreport):
    perfreport.write("t.csv", TABLE)
    perfreport.write("c.conf", "[source t]\npath = t.csv\nfilter = latency > 1\n"
                     'filter = host in ("a", "c")\n')
    assert perfreport.dump("rows", "-c", "c.conf") == [{"host": "a", "latency": "3"}]


def test_a_filter_that_leaves_nothing_is_not_all_well(perfreport):
    report = json_report(perfreport, perfreport.write("t.csv", TABLE), "--filter", "latency < 0")
    assert [finding["id"] for finding in report["findings"]] == ["no-data"]


@pytest.mark.parametrize("condition, message", [
    ("hots == 1", "unknown column 'hots'; did you mean 'host'"), ("host ==", "c.conf:3")])
def test_a_mistake(perfreport, condition, message):
    perfreport.write("t.csv", TABLE)
    perfreport.write("c.conf", f"[source t]\npath = t.csv\nfilter = {condition}\n")
    assert message in perfreport.run("-c", "c.conf", status=2).stderr


def test_the_sources_of_a_cluster(perfreport):
    truth = write_cluster(perfreport.folder, Shape(seed=5, nodes=4, users=6))
    perfreport.write("c.conf", f"""[source gpus]
path   = gpu-jobs
filter = node != "{truth.hot_node}"
[source jobs]
path   = sacct.txt
filter = user != "{truth.idle_user}"
""")
    report = json_report(perfreport, "-c", "c.conf", *WEEK)
    held = truth.held["user"]
    assert tiles(report)["GPU-hours held"] == pytest.approx(
        sum(held.values()) - held[truth.idle_user])
    assert not {"idle-gpus", "thermal-throttling"} & {each["id"] for each in report["findings"]}
    assert {row["node"] for row in perfreport.dump("gpus.nodes", "-c", "c.conf", *WEEK)} == (
        truth.held["node"].keys() - {truth.hot_node})
