"""Night after night through gpustats and hfbench, with a logger that dies and comes back."""
import shutil

import pytest

from made_up_nights import LOG_HEADER, day, steady, write_benchmarks, write_gpu_log
from report_json import json_report

CONFIG = ("[report]\nperiod = 24h\nhistory = history\n[source gpus]\npath = gpu/*.csv\n"
          "[source bench]\npath = runs.jsonl\n")
HOT, SLOW = range(21, 25), range(22, 29)
NODE1_DEAD, ALL_DEAD = range(23, 26), range(27, 28)
# Each night's statuses of the heat on node1 and of the regression. Nobody sees the node cool on day
# 25, since its logger is dead until day 26.
TRUTH = {20: (None, None), 21: ("new", None), 22: ("ongoing", "new"),
         23: ("unchecked", "ongoing"), 24: ("unchecked", "ongoing"), 25: ("unchecked", "ongoing"),
         26: ("recovered", "ongoing"), 27: (None, "ongoing"), 28: (None, "ongoing")}


def status_of(report, rule):
    statuses = {finding["status"] for finding in report["findings"] if finding["id"] == rule}
    assert len(statuses) <= 1
    return statuses.pop() if statuses else None


def test_nothing_recovers_while_its_logger_is_dead(perfreport):
    perfreport.write("r.conf", CONFIG)
    regressions = []
    for night in range(20, 36):
        logged = [number for number in range(18, night + 1) if number not in ALL_DEAD]
        write_gpu_log(perfreport, "node1", [n for n in logged if n not in NODE1_DEAD], hot=HOT)
        write_gpu_log(perfreport, "node2", logged)
        write_benchmarks(perfreport, range(night + 1), {
            "a": ("node2", lambda number: 0.15 * (number in SLOW)), "b": ("node2", steady)})
        report = json_report(perfreport, "-c", "r.conf", "--now", f"{day(night + 1):%FT%TZ}")
        heat, regression = status_of(report, "thermal-throttling"), status_of(report, "regression")
        page = report["page_one"]
        if night in TRUTH:
            assert (heat, regression) == TRUTH[night], night
        if night in NODE1_DEAD:
            assert "node1" in page["unchecked"]["text"]
            assert status_of(report, "log-stopped") == ("ongoing" if night > 23 else "new")
        if night in ALL_DEAD:
            assert "The source gpus has no data" in page["stories"][-1]["headline"]
        regressions.append(regression)
    assert regressions.count("recovered") == 1
    assert page["opening"][0] == "Nothing needs attention."


@pytest.mark.parametrize("hot_days, status", [(3, "ongoing"), (2, "recovered")])
def test_a_gpu_is_followed_through_a_night_on_which_its_node_is_unknown(perfreport, hot_days,
                                                                        status):
    perfreport.write("r.conf", "[report]\nperiod = 24h\nhistory = history\n"
                               "[source gpus]\npath = gpu\n")
    for night, name in enumerate(["gpu-stats-7-node1", "gpu-stats-8", "gpu-stats-9-node1"]):
        shutil.rmtree(perfreport.folder / "gpu", ignore_errors=True)
        perfreport.write(f"gpu/{name}.csv", "uuid, " + LOG_HEADER + "".join(
            f"GPU-0123456789, {day(night, hour):%Y/%m/%d %H:%M:%S}.000, 0, 80, "
            f"{'94, Active' if night < hot_days else '60, Not Active'}\n" for hour in range(24)))
        report = json_report(perfreport, "-c", "r.conf", "--now", f"{day(night + 1):%FT%TZ}")
        (heat,) = [found for found in report["findings"] if found["id"] == "thermal-throttling"]
        assert (heat["status"], heat["since"]) == (["new", "ongoing", status][night],
                                                   f"{day(0):%FT%TZ}")
