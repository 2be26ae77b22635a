"""Which findings become one story, and what it says."""
import json

import pytest

from harness import ROOT
from made_up_nights import NEVER, day, steady, step_at, write_benchmarks, write_gpu_log
from nights import night, run_night, temperature_config, write_temperatures
from report_json import json_report

DAYS = range(28)
CONFIG = ("[report]\nperiod = 7d\n[source gpus]\npath = gpu/*.csv\n"
          "[source bench]\npath = runs.jsonl\n")


def stories_of(report):
    """Each story's findings, as a set of "rule thing"."""
    page = report["page_one"]
    told = {place for part in [*page["stories"], page["better"], page["muted"], page["unchecked"]]
            if part for place in part["findings"]}
    assert told == set(range(len(report["findings"])))
    assert 2 <= len(page["opening"]) <= 3
    names = [f"{finding['id']} {next(iter(finding['about'].values()), '')}"
             for finding in report["findings"]]
    return [{names[place] for place in story["findings"]} for story in page["stories"]]


def story_on(report, name):
    story, = (story for story, names in zip(report["page_one"]["stories"], stories_of(report))
              if name in names)
    return story


@pytest.fixture
def week(perfreport):
    def run(models, upgrade=NEVER, blocks="", **faults):
        write_gpu_log(perfreport, "node1", DAYS[14:], **faults)
        write_gpu_log(perfreport, "node2", DAYS[14:])
        write_benchmarks(perfreport, DAYS, models, upgrade)
        perfreport.write("r.conf", CONFIG + blocks)
        return json_report(perfreport, "-c", "r.conf", "--now", f"{day(28):%FT%TZ}")
    return run


def test_a_hot_node_and_the_benchmark_that_ran_on_it_are_one_story(week):
    report = week({"a": ("node1", step_at(24)), "b": ("node2", steady)}, hot=DAYS[24:])
    assert stories_of(report) == [{"thermal-throttling node1", "regression a"}]
    story = story_on(report, "regression a")
    assert story["headline"] == "2 GPUs of node1 slowed down for heat, and a got worse there"
    assert story["context"] == [
        "On the same node and at the same time, the latency of a on H100 rose 12%."]
    assert story["impact"]["gpu_hours"] == pytest.approx(2 * 4 * 24, rel=0.02)
    assert story["when"] == "since Wed 25 Feb (4 days)"
    assert (max(story["evidence"]["values"]), story["shown_in"]["title"]) == (94, "Temperature")


@pytest.mark.parametrize("models, faults", [
    ({"a": ("node2", step_at(24))}, dict(hot=DAYS[24:])),
    ({"a": ("node1", step_at(12))}, dict(hot=DAYS[24:])),
    ({"a": ("node1", step_at(25))}, dict(hot=DAYS[21:23])),
    ({"a": ("node1", lambda number: 0.01 * number)}, dict(hot=DAYS[21:])),
    ({"a": ("node2", step_at(24)), "b": ("node2", step_at(24))}, dict(hot=DAYS[24:]))],
    ids=["another node", "long before", "after it cooled", "creep", "two benchmarks"])
def test_unrelated_faults_are_not_tied_or_mentioned(week, models, faults):
    report = week(models, **faults)
    assert [len(names) for names in stories_of(report)] == [1] * (len(models) + 1)
    for story in report["page_one"]["stories"]:
        assert all("throughput" in line or "latency" in line for line in story["context"])
        assert "node" not in " ".join(story["context"])


@pytest.mark.parametrize("faults, upgrade, words", [
    (dict(idle=DAYS[24:]), NEVER, "node1 GPU 1 sat idle"),
    (dict(hot=DAYS[24:]), 24, "2 GPUs of node1 slowed down for heat")])
def test_a_neighbour_that_need_not_be_the_same_trouble_is_only_mentioned(week, faults, upgrade,
                                                                         words):
    report = week({"a": ("node1", step_at(24))}, upgrade, **faults)
    assert len(stories_of(report)) == 2
    assert f"It ran on node1. At that time, {words}." in story_on(report, "regression a")["context"]


def test_a_nightly_report_keeps_them_one_story_as_the_nights_pass(perfreport):
    perfreport.write("r.conf", CONFIG.replace("7d", "24h\nhistory = history"))
    for number in range(21, 27):
        write_gpu_log(perfreport, "node1", range(18, number), hot=DAYS[20:])
        write_gpu_log(perfreport, "node2", range(18, number))
        write_benchmarks(perfreport, range(number), {"a": ("node1", step_at(20))})
        report = json_report(perfreport, "-c", "r.conf", "--now", f"{day(number):%FT%TZ}")
        assert stories_of(report) == [{"thermal-throttling node1", "regression a"}], number


def test_benchmarks_that_stepped_with_one_driver_are_one_story_with_its_event(perfreport, week):
    perfreport.write("e.csv", f"time,text\n{day(22, 18):%FT%T},Too early\n"
                     f"{day(23, 18):%FT%T},New driver\n{day(24, 18):%FT%T},Too late\n")
    report = week({"a": ("node1", step_at(24, 0.2)), "b": ("node2", step_at(24)),
                   "c": ("node2", step_at(10)), "d": ("node1", steady)}, 24,
                  "[events e]\npath = e.csv\n")
    assert sorted(stories_of(report), key=len) == [
        {"regression c"}, {"regression a", "regression b"}]
    story = story_on(report, "regression a")
    assert story["headline"] == "2 benchmarks got worse when the driver version changed"
    assert "At that very point, driver_version went from 550 to 560." in story["context"]
    assert "It began just after “New driver” (Tue 24 Feb, 18:00)." in story["context"]
    assert len(story_on(report, "regression c")["context"]) == 1


def test_an_event_on_another_node_is_not_offered(perfreport, week):
    texts = ["Fan swap on node2", "Reboot of NODE12", "New kernel on node2 and node1", "Power cut"]
    perfreport.write("e.csv", "time,text\n" + "".join(
        f"{day(23, 18):%FT%T},{text}\n" for text in texts))
    report = week({"a": ("node1", step_at(24))}, blocks="[events e]\npath = e.csv\n")
    said = " ".join(story_on(report, "regression a")["context"])
    assert [text in said for text in texts] == [False, False, True, True]


def test_a_gate_of_ones_own_joins_the_step(week):
    report = week({"a": ("node1", step_at(24)), "b": ("node1", steady)},
                  blocks="[check gate]\nfrom = bench.overview\nwhen = metric == 'latency' and "
                         "latest > 11\nkey = model_id\nmessage = {model_id} is over its budget\n")
    assert stories_of(report) == [{"regression a", "gate a"}]


def test_a_healthy_week_says_so_and_no_more(week):
    report = week({"a": ("node1", steady)}, 24)
    page = report["page_one"]
    assert (stories_of(report), page["better"], page["unchecked"]) == ([], None, None)
    assert page["opening"] == ["Nothing needs attention.",
                               "GPU utilization stayed at 81%."]


def write_log(perfreport, first="time", **steps):
    """One host's 40 runs. Each column steps up by a fifth at the run given."""
    perfreport.write("t.csv", f"{first},image,build_tag,{','.join(steps)}\n" + "".join(
        f"{f'{day(n):%FT%TZ}' if first == 'time' else n},v{1 + (n >= 20)},b{n}x," +
        ",".join(str((10 + n * 7 % 5 / 50) * (1.2 if n >= at else 1)) for at in steps.values())
        + "\n" for n in range(40)))


@pytest.mark.parametrize("axis", ["time", "step"])
def test_in_a_single_file_only_columns_that_moved_together_are_one_story(perfreport, axis):
    write_log(perfreport, axis, latency_ms=20, load_time_s=20, save_time_s=31)
    report = json_report(perfreport, "t.csv")
    assert sorted(stories_of(report), key=len) == [
        {"regression save_time_s"}, {"regression latency_ms", "regression load_time_s"}]
    story = story_on(report, "regression save_time_s")
    assert (story["context"], story["shown_in"]["panel"]) == ([], 2)


def test_a_check_over_change_points_names_what_changed_but_not_what_always_does(perfreport):
    write_log(perfreport, latency_ms=20)
    perfreport.write("e.csv", f"time,text\n{day(19, 5):%FT%T},Reboot\n{day(5):%FT%T},Other\n")
    perfreport.write("r.conf", "[source t]\npath = t.csv\nreport = none\n[events e]\npath = e.csv\n"
                     "[check slower]\nfrom = t.rows\nchangepoints = latency_ms\n"
                     "when = change > 5%\nmessage = Latency rose {change}\n")
    report = json_report(perfreport, "-c", "r.conf")
    assert report["findings"][0]["coincidences"] == [
        {"field": "image", "before": "v1", "after": "v2"}]
    story, = report["page_one"]["stories"]
    assert story["context"] == ["At that very point, image went from v1 to v2.",
                                "It began just after “Reboot” (Fri 20 Feb, 05:00)."]


def test_a_check_and_the_default_report_tell_one_step_once(perfreport):
    write_log(perfreport, latency_ms=20)
    perfreport.write("r.conf", "[source t]\npath = t.csv\n[check slower]\nfrom = t.rows\n"
                     "changepoints = latency_ms\nwhen = change > 5%\n")
    assert [len(names) for names in stories_of(json_report(perfreport, "-c", "r.conf"))] == [2]


def test_one_rule_cannot_crowd_out_another_and_links_find_their_rows(perfreport):
    perfreport.write("t.csv", "host,temp,disk\n" + "".join(
        f"h{n},{70 + n},{99 if n == 0 else 5}\n" for n in range(30)))
    perfreport.write("r.conf", "[report]\nhistory = h\n[source t]\npath = t.csv\nreport = none\n"
                     "[table all]\nfrom = t.rows\nrows = 30\n"
                     "[check hot]\nfrom = t.rows\nwhen = temp > 80\nweight = temp\nchart = all\n"
                     "trouble = ran too hot\n"
                     "[check disk]\nfrom = t.rows\nwhen = disk > 90\nchart = all\n")
    page = json_report(perfreport, "-c", "r.conf")["page_one"]
    assert {story["headline"]: story["shown_in"]["row"] for story in page["stories"][:4]} == {
        "h29 ran too hot": 29, "h28 ran too hot": 28, "h27 ran too hot": 27,
        "h0 failed the check “disk”": 0}
    assert [story["headline"] for story in page["stories"][4:]] == ["16 more nodes ran too hot"]
    assert page["opening"][0] == "20 things need attention, and all are new."


def test_new_stories_are_marked_and_the_closing_lines_tell_the_rest(perfreport):
    perfreport.write("r.conf", temperature_config(
        "[mute fan]\nabout = host=m\nreason = A fan is on order\n"))
    for number in range(3):
        write_temperatures(perfreport, number, old=90 + number, cured=90, gone=90, m=90, new=50)
        run_night(perfreport, number)
    write_temperatures(perfreport, 3, old=95, cured=50, m=90, new=85)
    report = run_night(perfreport, 3)
    assert [story_on(report, f"hot {host}")["status"] for host in ("old", "new", "gone")] == [
        "ongoing", "new", "unchecked"]
    assert story_on(report, "hot old")["evidence"]["values"] == [90, 91, 92, 95]
    page = report["page_one"]
    assert page["opening"][0] == "3 things need attention, and 1 is new."
    assert page["better"]["text"] == "cured recovered (hot)."
    assert page["muted"]["text"] == "m is hot (A fan is on order)."
    assert page["unchecked"]["text"] == "It is not known whether this still holds: gone is hot."


def test_a_start_stays_as_certain_as_it_was_when_first_seen(perfreport):
    perfreport.write("r.conf", temperature_config())
    for number in (3, 4, 5):
        perfreport.write("t.csv", "time,host,temp\n" + "".join(
            f"{night(0, hour)},old,90\n{night(0, hour)},late,{90 if hour >= 60 else 50}\n"
            for hour in range(24 * number)))
        report = run_night(perfreport, number)
        assert story_on(report, "hot old")["when"].startswith("since Tue 3 Mar")
        assert story_on(report, "hot old")["when"].endswith(" or before")
    assert story_on(report, "hot late")["when"] == "since Tue 3 Mar (2 days)"
    assert {finding["about"]["host"]: finding["may_be_older"]
            for finding in report["findings"]} == {"old": True, "late": False}


def test_all_that_could_not_be_examined_again_takes_one_sentence(perfreport):
    perfreport.write("r.conf", temperature_config())
    write_temperatures(perfreport, 0, a=95, b=94, c=93, d=92, e=50)
    run_night(perfreport, 0)
    write_temperatures(perfreport, 1, e=50)
    assert run_night(perfreport, 1)["page_one"]["unchecked"]["text"] == (
        "It is not known whether these still hold: a is hot, b is hot, c is hot and 1 more.")


def test_hours_and_their_price_are_one_cost_and_are_told_once(perfreport):
    report = json_report(perfreport, "-c", ROOT / "configs/weekly.conf", "-o", ".", "--offline")
    priced = [story for story in report["page_one"]["stories"] if "money" in story["impact"]]
    assert priced
    for story in priced:
        hours = story["impact"]["gpu_hours"]
        money = f"${round(2.5 * hours):,}"
        assert story["cost"] == f"{round(hours):,} GPU-hours ({money})"
        assert money not in f"{story['headline']} {story['summary']}"
        assert money in report["findings"][story["findings"][0]]["message"]


def test_the_foot_of_the_page_counts_the_things_that_the_opening_counts(perfreport, week):
    count = len(week({"a": ("node1", step_at(24))}, hot=DAYS[24:])["findings"])
    perfreport.run("-c", "r.conf", "--now", f"{day(28):%FT%TZ}", "-f", "md")
    text = (perfreport.folder / "r.md").read_text()
    assert "**1 thing needs attention" in text
    assert f"The one thing that needs attention sums up {count} findings." in text


def test_the_weekly_example_leads_with_what_matters(perfreport):
    report = json_report(perfreport, "-c", ROOT / "configs/weekly.conf", "-o", ".", "--offline")
    stories = [json.dumps(story) for story in report["page_one"]["stories"]]

    def place(words):
        return next(number for number, story in enumerate(stories) if words in story)
    assert sum("video-large" in story for story in stories) == 1
    assert place("only one GPU") < 5
    assert place("slowed down for heat") < min(5, place("even shards"))


def test_a_headline_names_the_thing_if_its_message_does_not(perfreport):
    perfreport.write("t.csv", "host,temp\nn7,90\nn8,50\n")
    perfreport.write("r.conf", "[source t]\npath = t.csv\nreport = none\n[check hot]\n"
                     "when = temp > 80\nkey = host\nmessage = It reached {temp}. That is hot.\n")
    story, = json_report(perfreport, "-c", "r.conf")["page_one"]["stories"]
    assert (story["headline"], story["summary"]) == ("n7: It reached 90", "That is hot.")
