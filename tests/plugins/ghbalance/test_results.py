"""What counts as one test, one attempt and one outcome."""
import json

import pytest

from plugins.ghbalance.made_up import log, stamp, timing
from plugins.ghbalance.test_files import attempts

FAILS = '<testcase classname="{}" name="t" time="1" {}><failure/></testcase>'
PASSES = '<testcase classname="{}" name="t" time="2" {}/>'


def suites(first, second, class_name="C", cases=("", "")):
    return (f"<testsuites><testsuite {first}>{FAILS.format(class_name, cases[0])}</testsuite>"
            f"<testsuite {second}>{PASSES.format(class_name, cases[1])}</testsuite></testsuites>")


@pytest.mark.parametrize("name, content, tests", [
    ("r.xml", suites('name="Cart"', 'name="Shop"', ""), ["Cart::t", "Shop::t"]),
    ("r.xml", suites("", "", cases=('file="x.c"', 'file="y.c"')), ["x.c::C::t", "y.c::C::t"]),
    ("r.xml", suites('name="s" hostname="firefox"', 'name="s" hostname="webkit"'),
     ["firefox::C::t", "webkit::C::t"]),
    ("t.csv", "file,test,elapsed,outcome\nx.c,t,1,fail\ny.c,t,2,pass\n", ["x.c::t", "y.c::t"]),
], ids=["suite", "file", "project", "csv"])
def test_one_test_s_failure_is_not_another_s_retry(ghbalance, name, content, tests):
    rows = ghbalance.dump("tests", ghbalance.write(name, content))
    assert [(row["test"], row["failure_rate"], row["retry_rate"]) for row in rows] == [
        (tests[0], "1", "0"), (tests[1], "0", "0")]


def test_a_test_stays_one_on_another_machine(ghbalance):
    for number in 1, 2:
        ghbalance.write(f"logs/{number}/r.xml", f'<testsuite name="night {number}" '
                        f'hostname="runner{number}">{PASSES.format("C", "")}</testsuite>')
    assert [(row["test"], row["runs"]) for row in ghbalance.dump("tests", "logs")] == [
        ("C::t", "2")]


@pytest.mark.parametrize("said, outcome", [
    ('status="disabled"', "skipped"), ('status="notrun" result="suppressed"', "skipped"),
    ('status="run" result="skipped"', "skipped"), ('ignored="true"', "skipped"),
    ('status="fail"', "failed"), ('status="run" result="completed"', "passed"),
    ('status="0"', "passed"),
])
def test_an_outcome_in_an_attribute(ghbalance, said, outcome):
    report = f"<testsuite>{PASSES.format('C', said)}</testsuite>"
    assert attempts(ghbalance, "r.xml", report) == [("C::t", "2", outcome)]


@pytest.mark.parametrize("other, seconds", [
    ("0.5", "2048"), ("3,000.5", "2048"), ("0,5", "2.048"), ("3.000,5", "2.048"),
    ("1,500", "2.048"), ("7", "")])
def test_the_other_times_say_what_a_comma_means(ghbalance, other, seconds):
    report = (f'<testsuite><testcase name="a" time="2,048"/><testcase name="b" time="{other}"/>'
              "</testsuite>")
    assert attempts(ghbalance, "r.xml", report)[0][1] == seconds


def go_log(*events):
    return "".join(json.dumps({"Time": stamp(0, second), "Action": action, "Package": "p",
                               "Test": test, **more}, sort_keys=True) + "\n"
                   for second, action, test, more in events)


BEGUN = [(0, "run", "Ok", {}), (2, "pass", "Ok", {"Elapsed": 2}), (2, "run", "Waits", {}),
         (2, "pause", "Waits", {}), (2, "run", "Stuck", {})]
ALARM = (30, "output", "Stuck", {"Output": "panic: test timed out after 30s\n"})
PACKAGE_FAILS = (31, "fail", None, {"Elapsed": 31})


@pytest.mark.parametrize("ending, stuck, rule", [
    ([ALARM, PACKAGE_FAILS], ("28", "timed_out"), "timeout"),
    ([ALARM], ("28", "timed_out"), "timeout"),
    ([ALARM, (30, "fail", "Stuck", {"Elapsed": 28})], ("28", "timed_out"), "timeout"),
    ([PACKAGE_FAILS], ("29", "failed"), "failure"),
    ([], ("", "skipped"), "job-failure"),
], ids=["time-out", "time-out and cut", "older go", "crash", "cut"])
def test_a_go_test_that_never_ends(ghbalance, ending, stuck, rule):
    found = attempts(ghbalance, "go.json", go_log(*BEGUN, *ending))
    assert [row for row in found if row[0] != "p::Waits"] == [
        ("p::Ok", "2", "passed"), ("p::Stuck", *stuck)]
    assert [row["id"] for row in ghbalance.dump("findings", "go.json")] == [rule]
    assert [row["complete"] for row in ghbalance.dump("suite_runs", "go.json")] == ["0"]


def test_a_cached_go_log_without_its_hung_tests_is_read_again(ghbalance, github):
    github.add_run(1, {"unit": go_log(*BEGUN, ALARM, PACKAGE_FAILS).splitlines()})
    first = ghbalance.dump("attempts")
    assert ghbalance.dump("attempts") == first and len(github.asked("/logs")) == 1
    [path] = (ghbalance.folder / ".cache").rglob("logs/*.json")
    entry = json.loads(path.read_text())
    del entry["hung_tests"]
    entry["attempts"] = [item for item in entry["attempts"] if item["test"] in ("p::Ok", "p")]
    path.write_text(json.dumps(entry))
    assert [row["test"] for row in ghbalance.dump("attempts", "--offline")] == ["p::Ok"]
    assert ghbalance.dump("attempts") == first


@pytest.mark.parametrize("name, content", [
    ("job.txt", log(timing("a.py", 100), timing("b.py", 100))[:-2]),
    ("t.csv", "test,elapsed\na.py,100\nb.py,1"),
], ids=["log", "csv"])
def test_a_last_number_that_may_be_cut_is_left_out(ghbalance, name, content):
    path = ghbalance.write(name, content)
    assert "cut short" in ghbalance.run("--dump", "attempts", path).stderr
    first, last = ghbalance.dump("attempts", path)
    assert last["test"] == "b.py" and first["elapsed"] == "100"
    assert "" in {last[column] for column in ("elapsed", "estimate") if first[column]}


def test_a_last_row_that_lost_its_outcome_has_not_passed(ghbalance):
    assert len(attempts(ghbalance, "t.csv", "test,elapsed,outcome\na.py,100,pass\nb.py,1")) == 1


@pytest.mark.parametrize("ending, elapsed", [(",8.3", "8.3"), (",8", ""), (",", ""), ("", "")])
def test_a_missing_line_end_hides_no_failure(ghbalance, ending, elapsed):
    text = f"test,outcome,elapsed\na,passed,12.5\nb,failed{ending}"
    assert attempts(ghbalance, "t.csv", text)[-1] == ("b", elapsed, "failed")


@pytest.mark.parametrize("line", [
    '{"file": "b", "passed": false, "elapsed": 8',
    '{"Action":"fail","Package":"p","Test":"b","Elapsed":8}'], ids=["log", "go"])
def test_nor_does_it_in_a_log(ghbalance, line):
    assert [row[2] for row in attempts(ghbalance, "job.txt", line)] == ["failed"]


def test_a_whole_last_row_needs_no_line_end(ghbalance):
    assert len(attempts(ghbalance, "t.csv", "test,elapsed\na.py,12.5\nb.py,31.5")) == 2


def test_overlapping_exports_count_once(ghbalance):
    rows = [f"{run},unit,{test},{10 * run + n}\n"
            for run in range(1, 5) for n, test in enumerate("abc")]
    for number, part in enumerate([rows[:8], rows[4:]]):
        ghbalance.write(f"logs/week{number}.csv", "run,job,test,elapsed\n" + "".join(part))
    assert sorted(int(row["elapsed"]) for row in ghbalance.dump("attempts", "logs")) == [
        10 * run + n for run in range(1, 5) for n in range(3)]
    assert len(ghbalance.dump("jobs", "logs")) == 4


@pytest.mark.parametrize("own, warns", [("42,only-{},9\n", False), ("", True)],
                         ids=["shards", "nights"])
def test_jobs_that_share_a_run_and_results_all_count(ghbalance, own, warns):
    for number in range(3):
        ghbalance.write(f"logs/unit-{number}.csv",
                        "run,test,elapsed\n42,smoke,30\n" + own.format(number))
    assert len(ghbalance.dump("jobs", "logs")) == 3
    result = ghbalance.run("--dump", "attempts", "logs")
    assert result.stdout.count(",30,") == 3
    assert ("unit-0.csv" in result.stderr and "unit-1.csv" in result.stderr) == warns


def test_an_id_shows_that_two_tables_have_one_job(ghbalance):
    for number, rest in enumerate(["", "42,7,b,2\n"]):
        ghbalance.write(f"logs/t{number}.csv", "run,job_id,test,elapsed\n42,7,a,1\n" + rest)
    assert [row["test"] for row in ghbalance.dump("attempts", "logs")] == ["a", "b"]


def test_a_log_saved_twice_counts_once_but_its_sibling_counts(ghbalance):
    ghbalance.write("logs/1/unit.txt", log(timing("a.py", 1)))
    ghbalance.write("logs/2/unit.txt", log(timing("a.py", 1), timing("b.py", 2)))
    ghbalance.write("logs/3/unit.txt", log(timing("a.py", 3)))
    assert [row["elapsed"] for row in ghbalance.dump("attempts", "logs")] == ["1", "2", "3"]


@pytest.mark.parametrize("durations", [[], ["= slowest 1 durations =", "9.00s call t.py::slow"]])
def test_a_pytest_failure_that_has_no_duration(ghbalance, durations):
    text = log(*durations, "=== short test summary info ===", "FAILED t.py::quick - assert 0",
               "ERROR c10::cuda is only a remark")
    assert [row for row in attempts(ghbalance, "job.txt", text) if row[2] != "passed"] == [
        ("t.py::quick", "", "failed")]


@pytest.mark.parametrize("name, suite", [
    ("junit-2026-{}-{}.xml", "junit"), ("2026{}{}T020000Z_unit.xml", "unit"),
    ("unit_2026.{}.{}_02-00-00-gpu.xml", "unit-gpu"), ("unit-2026-{}-{}-2.xml", "unit"),
    ("2026-{}-{}.xml", "tests"), ("2026-{}-{}/TEST-A.xml", "tests")])
def test_a_date_in_a_files_name_is_no_part_of_its_suite(ghbalance, name, suite):
    for month, day in ("03", "31"), ("04", "01"):
        ghbalance.write("in/" + name.format(month, day),
                        f'<testsuite name="s" timestamp="2026-{month}-{day}T02:00:00">'
                        '<testcase classname="A" name="t" time="5"/></testsuite>')
    assert [(row["suite"], row["runs"]) for row in ghbalance.dump("tests", "in")] == [(suite, "2")]


def test_a_csv_row_without_a_time_keeps_its_outcome_and_a_total_is_no_test(perfreport):
    perfreport.write("t.csv", "test,outcome,elapsed\na,passed,2\nb,failed,N/A\ntotal,passed,3\n"
                              "Total,,5\n")
    rows = perfreport.dump("attempts", "-p", "ghbalance", "t.csv")
    assert [(row["test"], row["outcome"], row["elapsed"]) for row in rows] == [
        ("a", "passed", "2"), ("b", "failed", ""), ("total", "passed", "3")]


@pytest.mark.parametrize("pattern", [
    r"Test (?<test>\w+)[^:]* took (?<elapsed>\d+)s",
    r"Test (?<test>\w+)[^:]*? took (?<elapsed>\d+)s",
    r"\A(?<outcome>[✓✗]) Test (?<test>\w+) took (?<elapsed>\d+)s\z",
    r"Test (?<test>\w+)\s+took\s+(?<elapsed>\d+)µ?s"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_site_s_pattern_stays_in_its_line(ghbalance, pattern, end):
    lines = ["✓ Test a took 1s", "Test lost", " took 9s", "chatter " * 20] * 2000
    path = ghbalance.write("a.log", end.join([*lines, "✓ Test b took 2s", ""]))
    rows = ghbalance.dump("attempts", path, "--timing-pattern", pattern)
    assert [(row["test"], row["elapsed"]) for row in rows] == [("a", "1")] * 2000 + [("b", "2")]


def test_a_pattern_with_a_line_end_takes_two_lines(ghbalance):
    path = ghbalance.write("a.log", "Test a\ntook 1s\nTest b\ntook 2s\n")
    rows = ghbalance.dump("attempts", path, "--timing-pattern",
                          r"Test (?<test>\w+)\ntook (?<elapsed>\d+)s")
    assert [(row["test"], row["elapsed"]) for row in rows] == [("a", "1"), ("b", "2")]
