"""Who moved a headline figure. The expected parts are worked out by hand."""
import json

import pytest

from made_up_cluster import Shape, write_cluster
from report_json import json_report

BEFORE, NOW = "2026-03-01T12:00:00Z", "2026-03-02T12:00:00Z"
PERIOD = "[report]\nperiod = 2026-03-02\n"


def tile_of(perfreport, value, before, now, header="user,x,w", unit=""):
    rows = [(BEFORE, row) for row in before] + [(NOW, row) for row in now]
    perfreport.write("t.csv", f"time,{header}\n" + "".join(
        ",".join(map(str, (time, *row))) + "\n" for time, row in rows))
    perfreport.write("r.conf", f"{PERIOD}[source t]\npath = t.csv\nreport = none\n"
                     f"[tile f]\nfrom = t.rows\nlabel = Figure\nvalue = {value}\n{unit}")
    tile, = json_report(perfreport, "-c", "r.conf")["tiles"]
    return tile


def parts_of(tile):
    parts = {part["name"]: part["amount"] for part in tile["split"]["parts"]}
    assert sum(parts.values()) == pytest.approx(tile["value"] - tile["previous"])
    return parts


def users(**levels):
    return [(f"u{n}", levels.get(f"u{n}", 80), 1) for n in range(10)]


def test_a_mean_is_split_and_the_sentence_adds_up(perfreport):
    tile = tile_of(perfreport, "mean(x)", users(), users(u1=20, u3=50, u5=75, u6=75),
                   unit="unit = %\n")
    assert parts_of(tile) == pytest.approx({"u1": -6, "u3": -3, None: -1})
    assert tile["split"]["sentence"] == (
        "Figure fell 10 points: 6 from u1, 3 from u3 and 1 from the rest.")


@pytest.mark.parametrize("value, scale", [("sum(x)", 1), ("round(sum(x) * 3)", 3),
                                          ("sum(x * w) / 2", 0.5)])
def test_a_sum_is_split_among_those_who_came_went_and_changed(perfreport, value, scale):
    tile = tile_of(perfreport, value, users(u2=40), [*users()[:2], *users()[3:], ("new", 200, 1)])
    assert parts_of(tile) == pytest.approx({"new": 200 * scale, "u2": -40 * scale})
    assert "offset by" in tile["split"]["sentence"]


def test_growing_below_the_mean_lowers_a_weighted_mean_and_growing_at_it_does_not(perfreport):
    before = [("low", 20, 1), ("high", 80, 1), ("even", 50, 2), ("same", 50, 1)]
    now = [("low", 20, 3), ("high", 80, 1), ("even", 50, 5), ("same", 50, 1)]
    tile = tile_of(perfreport, "sum(x * w) / sum(w)", before, now)
    assert (tile["previous"], tile["value"]) == (50, 44)
    assert parts_of(tile) == pytest.approx({"low": -3, "high": -3})


def test_a_share_of_rows_is_split(perfreport):
    tile = tile_of(perfreport, "mean(x < 50)", users(), users(u4=0))
    assert parts_of(tile) == pytest.approx({"u4": 0.1})
    assert tile["split"]["sentence"] == "Figure rose 10 points, all of it from u4."


@pytest.mark.parametrize("value, now", [
    ("mean(x)", [(f"u{n}", 60, 1) for n in range(10)]),
    ("mean(x)", users(u1=79)),
    ("median(x)", [(f"u{n}", 10 * n, 1) for n in range(10)]),
    ("max(x)", users(u1=99))])
def test_nobody_is_named_if_all_or_little_moved_or_it_has_no_parts(perfreport, value, now):
    assert tile_of(perfreport, value, users(), now)["split"] is None


def opening_of(perfreport, value, failures, rows, others=""):
    """Its last sentence. Of each period's rows the first few fail, and those are u0's."""
    perfreport.write("t.csv", "time,user,state,x\n" + "".join(
        f"{time},u{n % 9 + 1 if n >= count else 0},{'ok' if n >= count else 'bad'},5\n"
        for time, count in zip((BEFORE, NOW), failures) for n in range(rows)))
    perfreport.write("r.conf", f"{PERIOD}[source t]\npath = t.csv\nreport = none\n[tile f]\n"
                     f"from = t.rows\nlabel = Failures\nvalue = {value}\nbetter = lower\n{others}")
    return json_report(perfreport, "-c", "r.conf")["page_one"]["opening"][-1]


# Fisher's exact test gives p = 1, 0.74, 0.002, 0.002 and 0.00001 for these.
@pytest.mark.parametrize("failures, rows, is_news", [
    ((0, 1), 40, False), ((4, 6), 40, False), ((0, 9), 40, True), ((31, 40), 40, True),
    ((100, 170), 2000, True)])
def test_a_share_opens_the_page_only_if_chance_cannot_explain_it(perfreport, failures, rows,
                                                                 is_news):
    opening = opening_of(perfreport, "mean(state == 'bad')", failures, rows,
                         "[tile g]\nfrom = t.rows\nlabel = Level\nvalue = mean(x)\n")
    assert opening.startswith("Failures rose") if is_news else opening == "Level stayed at 5."


def test_a_lone_count_that_moved_little_is_not_blamed_on_anyone(perfreport):
    assert opening_of(perfreport, "count(state == 'bad')", (1, 2), 40) == (
        "Failures rose from 1 to 2, which may be chance.")
    assert "from u0" in opening_of(perfreport, "count(state == 'bad')", (1, 15), 40)


def test_the_key_that_explains_most_is_chosen(perfreport):
    def rows(slow):
        return [(f"h{h}", f"s{s}", 100 + 50 * slow(h, s)) for h in range(5) for s in range(5)]
    for kind, name, slow in [("node", "h2", lambda h, s: h == 2),
                             ("service", "s4", lambda h, s: s == 4)]:
        tile = tile_of(perfreport, "mean(x)", rows(lambda h, s: 0) * 3, rows(slow) * 3,
                       header="host,service,x")
        assert (tile["split"]["by"], parts_of(tile)) == (kind, pytest.approx({name: 10}))


def test_a_default_report_splits_its_means_and_keeps_bare_counts_off_page_one(perfreport):
    perfreport.write("t.csv", "time,host,gpu,latency_ms\n" + "".join(
        f"2026-03-0{day}T{hour:02}:00:00Z,h{host},{gpu},{10 + 8 * (day == 2 and host == 1)}\n"
        for day in (1, 2) for hour in range(24) for host in range(4) for gpu in range(4)))
    report = json_report(perfreport, "t.csv", "--period", "2026-03-02")
    tile, = (tile for tile in report["tiles"] if tile["headline"])
    assert parts_of(tile) == pytest.approx({"h1": 2})
    assert tile["shown_in"]["id"] == "series"
    assert report["page_one"]["opening"][-1].endswith("rose by 2 ms, all of it from h1.")


def test_rows_that_only_know_their_job_are_split_by_its_user(perfreport):
    truth = write_cluster(perfreport.folder, Shape(nodes=12, step=4 * 3600))
    perfreport.write("r.conf", "[report]\nperiod = 2026-03-09 .. 2026-03-15\n"
                     "[source jobs]\npath = sacct.txt\nreport = none\n"
                     "[source gpus]\npath = gpu-jobs\nreport = none\n"
                     "[tile idle]\nfrom = gpus.usage\nselect = time, job, idle_gpu_hours\n"
                     "value = sum(idle_gpu_hours)\n")
    tile, = json_report(perfreport, "-c", "r.conf")["tiles"]
    assert tile["split"]["by"] == "user"
    assert parts_of(tile)[truth.one_gpu_user] == pytest.approx(
        truth.idle["user"][truth.one_gpu_user], rel=0.15)
    assert f"from {truth.one_gpu_user}'s jobs" in tile["split"]["sentence"]


def test_a_site_plugins_tile_is_split_through_its_own_relations(perfreport):
    description = {
        "protocol": 1, "report": "[tile read]\nlabel = Data read\nvalue = sum(size)\n",
        "tables": [{"name": "reads", "columns": [
            {"name": "time", "type": "time", "role": "time"},
            {"name": "job", "type": "text", "role": "key"},
            {"name": "size", "type": "number", "unit": "GiB"}]}]}
    messages = []
    for job in range(40):
        user, is_now = f"u{job % 4}", job >= 20
        messages += [{"relate": {"job": str(job)}, "to": {"user": user}},
                     {"row": {"time": NOW if is_now else BEFORE, "job": str(job),
                              "size": 9 if is_now and user == "u2" else 1}}]
    perfreport.write("describe", json.dumps(description))
    perfreport.write("read", "".join(json.dumps(message) + "\n" for message in messages))
    perfreport.write("plugins/site.plugin", '#!/bin/sh\ncat "$1"\n').chmod(0o755)
    perfreport.write("r.conf", f"{PERIOD}plugin_path = plugins\n[source s]\nplugin = site\n")
    tile, = json_report(perfreport, "-c", "r.conf")["tiles"]
    assert tile["split"]["sentence"] == "Data read rose by 40 GiB, all of it from u2's jobs."


def test_a_rest_too_small_to_print_still_adds_up(perfreport):
    tile = tile_of(perfreport, "sum(x)", users(), users(u1=480, u2=80.1))
    assert parts_of(tile) == pytest.approx({"u1": 400, None: 0.1})
    assert tile["split"]["sentence"] == "Figure rose by 400, all of it from u1."
