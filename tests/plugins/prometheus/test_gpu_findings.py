"""DCGM's names, faults, and metrics that stop. All samples are made up."""
import json
from collections import Counter

import pytest

MIDNIGHT = 1772409600  # 2026-03-02
DAY = ("--period", "2026-03-02")


def samples(metric, points, node="n1", gpu=0, more=""):
    labels = f'gpu="{gpu}",UUID="GPU-{node}-{gpu}",hostname="{node}"{more}'
    return "".join(f"DCGM_FI_DEV_{metric}{{{labels}}} {value} {MIDNIGHT + 60 * minute}\n"
                   for minute, value in points)


def findings(perfreport, text, *arguments):
    rows = perfreport.dump("findings", perfreport.write("a.prom", text), *arguments)
    return [(row["id"], row["about"], row["severity"]) for row in rows]


@pytest.mark.parametrize("metric, rule, severity", [
    ("XID_ERRORS", "xid-error", "warning"), ("XID_ERROR", "xid-error", "warning"),
    ("ECC_DBE_VOL_TOTAL", "memory-errors", "critical"),
    ("ECC_DBE_VOL_TOTAL_total", "memory-errors", "critical"),
    ("ROW_REMAP_FAILED", "remap-failure", "warning"),
    ("UNCORRECTABLE_REMAPPED_ROWS", "remapped-rows", "warning"),
    ("ROW_REMAP_UNCORRECTABLE_TOTAL", "remapped-rows", "warning"),
])
def test_a_fault_across_the_period_s_edge(perfreport, metric, rule, severity):
    text = samples(metric, [(-1, 0), (0, 1)]) + samples(metric, [(-1, 0), (0, 0)], gpu=1)
    assert findings(perfreport, text, *DAY) == [(rule, "node=n1 gpu=0", severity)]


def test_a_counter_grows_from_its_last_reading_before_the_period(perfreport):
    text = samples("PCIE_REPLAY_TOTAL", [(-2, 1), (-1, 4), (1, 9), (2, 10)])
    [row] = perfreport.dump("series", perfreport.write("a.prom", text), *DAY)
    assert row["increase"] == "6"
    assert findings(perfreport, samples("ROW_REMAP_UNCORRECTABLE_TOTAL", [(0, 2), (1, 2)])) == []


def test_a_gpu_has_one_finding_whatever_its_labels(perfreport):
    text = (samples("XID_ERROR", [(0, 31)], more=',err_code="31"')
            + samples("XID_ERROR", [(1, 79)], more=',err_code="79"'))
    [row] = perfreport.dump("findings", perfreport.write("a.prom", text))
    assert row["message"] == "XID error 79 occurred on n1 GPU 0."


def test_old_and_new_names_give_one_tile_and_one_chart(perfreport):
    path = perfreport.write("a.prom", samples("GPU_UTIL", [(0, 20), (1, 20)])
                            + samples("GPU_UTIL_RATIO", [(0, 0.5), (1, 0.5)], "n2"))
    assert {(row["title"], row["value"], row["unit"]) for row in perfreport.dump("trends", path)
            } == {("GPU utilization", "20", "%"), ("GPU utilization", "50", "%")}
    perfreport.run(path, "-f", "json")
    [tile] = json.loads((perfreport.folder / "a.json").read_text())["tiles"]
    assert tile["value"] == 35


def test_overlapping_scrapes_count_once(perfreport):
    points = [(minute, 10 * minute) for minute in range(6)]
    perfreport.write("s/1.prom", samples("GPU_TEMP", points[:4]))
    perfreport.write("s/2.prom", samples("GPU_TEMP", points[3:]))
    [row] = perfreport.dump("series", "s")
    assert (row["readings"], row["mean"]) == ("6", "25")


def test_node_exporters_are_told_apart(perfreport):
    for node, busy in ("n1", 500), ("n2", 7):
        perfreport.write(f"s/{node}.prom",
                         f'node_load1 {busy}\nnode_uname_info{{nodename="{node}"}} 1\n')
    perfreport.write("s/n3.prom", 'node_load1{instance="n3:9100"} 1\n')
    assert [(row["node"], row["last"]) for row in perfreport.dump("series", "s")
            if row["metric"] == "node_load1"] == [("n1", "500"), ("n2", "7"), ("n3", "1")]


def steady(minutes, node, gpu=0):
    return samples("GPU_TEMP", [(minute, 50) for minute in minutes], node, gpu)


def test_a_node_or_a_gpu_that_stops_while_others_go_on(perfreport):
    text = (steady(range(60), "n1") + steady(range(30), "n1", 1) + steady(range(20), "n2")
            + steady(range(55), "n3") + steady([0, 40], "seldom"))
    assert findings(perfreport, text) == [
        ("log-stopped", "node=n1 gpu=1", "warning"), ("log-stopped", "node=n2", "warning")]
    assert [row["silent"] for row in perfreport.dump("silences", "a.prom")] == ["1800", "2400"]
    assert findings(perfreport, text, "--stopped-after", "1h") == []
    assert findings(perfreport, steady(range(20), "n1") + steady(range(99, 120), "n2")) == []


def test_a_target_that_is_down_has_stopped(perfreport):
    text = "".join(f'up{{instance="n1:9100"}} {int(minute < 5)} {MIDNIGHT + 60 * minute}\n'
                   for minute in range(30))
    assert findings(perfreport, text) == [("log-stopped", "node=n1", "warning")]


def test_a_fault_recovers_only_on_a_reading(perfreport):
    config = perfreport.write("r.conf", "[report]\nname = r\nformats = json\nperiod = 24h\n"
                              "history = history\n[source gpus]\npath = a.prom\n")
    for day, (node, code, status) in enumerate([
            ("n1", 79, "new"), ("n2", 0, "unchecked"), ("n1", 0, "recovered")]):
        perfreport.write("a.prom", samples("XID_ERROR", [(1440 * day + 5, code)], node))
        perfreport.run("-c", config, "--now", f"2026-03-0{3 + day}T00:00:00Z")
        report = json.loads((perfreport.folder / "r.json").read_text())
        assert [(found["id"], found["status"]) for found in report["findings"]] == [
            ("xid-error", status)]


@pytest.mark.parametrize("with_card", [False, True])
def test_a_partitioned_card_counts_once(perfreport, with_card):
    parts = [f',GPU_I_ID="{number}"' for number in range(7)] + [""] * with_card
    text = "".join(samples("POWER_USAGE", [(0, 100), (1, 100)], more=part)
                   + samples("GPU_UTIL", [(0, 10), (1, 10)] if part else [], more=part)
                   for part in parts)
    text += samples("POWER_USAGE", [(0, 300), (1, 300)], gpu=1)
    text += samples("GPU_UTIL", [(0, 90), (1, 90)], gpu=1)
    perfreport.run(perfreport.write("a.prom", text), "-f", "md")
    page = (perfreport.folder / "a.md").read_text()
    assert "200 W" in page and "90%" in page.split("200 W")[0]
    lines = Counter((row["title"], row["series"]) for row in perfreport.dump("trends", "a.prom"))
    assert set(lines.values()) == {2}
    assert Counter(title for title, _ in lines) == {
        "Power": 2, "GPU utilization": 1, "GPU utilization of MIG slices": 7}


def test_two_values_at_one_time_are_both_doubted_but_a_fault_stays(perfreport):
    for name, watts, code in ("a", 100, 0), ("b", 900, 79):
        perfreport.write(f"s/{name}.prom", samples("POWER_USAGE", [(0, 50), (1, watts)])
                         + samples("XID_ERRORS", [(1, code)]))
    power, xid = perfreport.dump("series", "s")
    assert (power["readings"], power["max"], xid["last"]) == ("1", "50", "79")
    assert "two values at one time" in perfreport.run("s", "-f", "json").stderr
