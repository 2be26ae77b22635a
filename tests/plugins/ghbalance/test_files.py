"""Logs, archives, reports and tables on disk."""
import gzip
import io
import json
import zipfile

import pytest

from plugins.ghbalance.made_up import failure, log, retry, timeout, timing

PIECE_SIZE = 128 * 1024


def attempts(ghbalance, name, content, *arguments):
    rows = ghbalance.dump("attempts", ghbalance.write(name, content), *arguments)
    return [(row["test"], row["elapsed"], row["outcome"]) for row in rows]


def archive(members, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as packed:
        for name, data in members.items():
            packed.writestr(name, data)
    return content.getvalue()


def test_retries_failures_and_timeouts_come_from_the_log(ghbalance):
    text = log(timing("exact.py", 200), timing("flaky.py", 455), retry("flaky.py"),
               timing("flaky.py", 31.5), timing("bad.py", 7), failure("bad.py"),
               timeout("hangs.py", 1200.5), "✗ FAILED:",
               '{"file": "exact.py", "passed": true, "elapsed": 200}')
    assert attempts(ghbalance, "job.txt", text) == [
        ("exact.py", "200", "passed"), ("flaky.py", "455", "failed"),
        ("flaky.py", "31.5", "passed"), ("bad.py", "7", "failed"),
        ("hangs.py", "1200.5", "timed_out")]
    ranked = ghbalance.dump("balance", "job.txt")
    assert [(row["filename"], row["max_gap"]) for row in ranked] == [
        ("exact.py", "100"), ("flaky.py", "-68.5")]
    guessed = ghbalance.dump("balance", "job.txt", "--guess-retries", "yes")
    assert [row["filename"] for row in guessed] == ["flaky.py"]


@pytest.mark.parametrize("save", [
    lambda data: data, gzip.compress, lambda data: data.replace(b"\n", b"\r\n"),
    lambda data: data.decode().encode("utf-16"), lambda data: data.rstrip(),
    lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\n\xef\xbb\xbf"),
    lambda data: data.replace(b"elapsed=", b"\x1b[1;32melapsed=\x1b[0m"),
    lambda data: data.replace(b"Z ", b"Z [pod/a/test] "),
    lambda data: data.replace(b"noise", b"\xff\xfe\0\xc3" * 60_000),
    lambda data: b"x" * (PIECE_SIZE - 60) + b"\n" + data,
    lambda data: archive({"0_job.txt": data}, zipfile.ZIP_STORED),
])
def test_a_log_however_it_is_saved(ghbalance, save):
    text = log(timing("a.py", 1), "noise", timing("b.py", 2), failure("b.py"))
    assert attempts(ghbalance, "job.txt", save(text)) == [
        ("a.py", "1", "passed"), ("b.py", "2", "failed")]


@pytest.mark.parametrize("line", [failure("b?.py"), timeout("b?.py", 9)])
def test_a_stray_byte_in_a_name_hides_no_failure(ghbalance, line):
    ghbalance.write("job.txt", log(timing("a.py", 1), line).replace(b"?", b"\xe9"))
    refusal = ghbalance.run("--dump", "attempts", "job.txt", status=1).stderr
    assert "job.txt:2: " in refusal and "is not valid text" in refusal


def test_the_echo_of_a_script_is_no_result(ghbalance):
    command = f'echo "{timing("a.py", 1)}"'
    text = log(f"##[group]Run {command}", f"\x1b[36;1m{command}\x1b[0m", timing("a.py", 1))
    assert len(attempts(ghbalance, "job.txt", text)) == 1


def test_the_closing_block_stands_in_for_timing_lines(ghbalance):
    text = log('{"file": "a.py", "passed": true, "elapsed": 3}',
               '{"file": "b.py", "passed": false, "elapsed": 4}')
    assert attempts(ghbalance, "job.txt", text) == [
        ("a.py", "3", "passed"),
        ("b.py", "4", "failed"),
    ]


def test_checkout_folders_are_cut_and_equal_names_kept_apart(ghbalance):
    paths = ["/r1/_work/app/app/t/a/x.py", "/__w/app/app/t/a/x.py", "/srv/app/t/a/x.py",
             "./t/b/x.py", "D:\\a\\app\\app\\y.py"]
    ghbalance.write(
        "job.txt", log(*(f"filename='{p}', elapsed=1, estimated_time=0" for p in paths))
    )
    assert [(row["filename"], row["label"], row["total_runs"])
            for row in ghbalance.dump("balance", "job.txt")] == [
        ("t/a/x.py", "a/x.py", "3"), ("t/b/x.py", "b/x.py", "1"), ("y.py", "y.py", "1")]


def test_job_names_choose_jobs_suites_and_shards(ghbalance):
    names = ["gpu (2)", "call _ gpu (10)", "gpu-part-3", "py (3.11)", "lint", "gpu-amd (0)"]
    for name in names:
        ghbalance.write(f"logs/{name}.txt", log(timing(f"{name}.py", 1)))
    rows = ghbalance.dump("jobs", "logs", "--job-prefix", "gpu", "--job-pattern", "^p",
                          "--exclude-job", "amd")
    assert {row["job"]: (row["suite"], row["shard"]) for row in rows} == {
        "gpu (2)": ("gpu", "2"), "call _ gpu (10)": ("gpu", "10"), "gpu-part-3": ("gpu", "3"),
        "py (3.11)": ("py (3.11)", "")}


def test_an_archive_gives_each_job_once_packed_or_not(ghbalance):
    a, b = log(timing("a.py", 1)), log(timing("b.py", 2))
    members = {"1_unit (0).txt": a, "unit (0)/3_Test.txt": a,
               "unit (1)/1_Set up.txt": log("setting up"), "unit (1)/3_Test.txt": b}
    rows = ghbalance.dump("attempts", ghbalance.write("run.zip", archive(members)))
    assert [(row["job"], row["test"]) for row in rows] == [
        ("unit (0)", "a.py"),
        ("unit (1)", "b.py"),
    ]
    for name, data in members.items():
        ghbalance.write(f"run/{name}", data)
    assert sorted(row["test"] for row in ghbalance.dump("attempts", "run")) == ["a.py", "b.py"]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-30], lambda data: data.replace(b"=1", b"=9")]
)
def test_a_damaged_archive_is_an_error(ghbalance, damage):
    packed = archive({"1_unit.txt": log(timing("a.py", 1))}, zipfile.ZIP_STORED)
    result = ghbalance.run(ghbalance.write("run.zip", damage(packed)), status=1)
    assert "run.zip: the archive is damaged" in result.stderr


def test_junit(ghbalance):
    report = """<?xml version="1.0"?><testsuites><testsuite name="outer" time="99">
      <testsuite name="inner">
        <testcase classname="A" name="a &lt; b" time="1,234.5"/>
        <testcase classname="A" name="flaky" time="2"><flakyFailure/></testcase>
        <testcase name="bad" time="0,25"><error><![CDATA[<testcase name="no"/>]]></error></testcase>
        <testcase name="idle"><skipped/></testcase>
      </testsuite></testsuite>
      <testsuite name="pytest"><testcase classname="t.test_io.TestA" name="test_b[x.y]" time="3"/>
      </testsuite></testsuites>"""
    assert attempts(ghbalance, "report.xml", report) == [
        ("A::a < b", "1234.5", "passed"), ("A::flaky", "", "failed"), ("A::flaky", "2", "passed"),
        ("bad", "0.25", "failed"), ("idle", "", "skipped"),
        ("t/test_io.py::TestA::test_b[x.y]", "3", "passed")]


@pytest.mark.parametrize("content, message", [
    ('<testsuite>\n<testcase name="a" time="1"/>', "r.xml:2: broken XML"),
    ("<testsuite>" * 500, "nested deeper"),
    ("x" * (17 << 20), "r.xml:1: a line is longer"),
], ids=["cut", "deep", "long"])
def test_bad_files_name_their_fault(ghbalance, content, message):
    assert message in ghbalance.run(ghbalance.write("r.xml", content), status=1).stderr


def test_a_bad_file_in_a_folder_costs_only_itself(ghbalance):
    ghbalance.write("logs/cut.xml", '<testsuite><testcase name="cut" time="1"/>')
    assert "broken XML" in ghbalance.run("logs", status=1).stderr
    ghbalance.write("logs/job.txt", log(timing("a.py", 1)))
    result = ghbalance.run("--dump", "attempts", "logs")
    assert len(result.stdout.splitlines()) == 2 and "cut.xml:1: broken XML" in result.stderr


@pytest.mark.parametrize("name, content", [
    ("job.txt", log("hello", timing("a.py", 1))),
    ("run.zip", archive({"0_job.txt": log(timing("a.py", 1))})),
    ("r.xml", '<testsuite><testcase name="a.py" time="1"/></testsuite>'),
    ("t.csv", "job,test,elapsed\nunit,a.py,1\n"),
], ids=["log", "zip", "junit", "csv"])
def test_the_plugin_is_detected(perfreport, github, name, content):
    [row] = perfreport.dump("balance", perfreport.write(name, content),
                            env={"GITHUB_API_URL": github.url})
    assert row["filename"] == "a.py"


def test_pytest_durations(ghbalance):
    text = log("9.00s call     t.py::before_the_heading", "=== slowest 5 durations ===",
               "0.21s setup    t.py::a[x - y]", "0.12s call     t.py::a[x - y]",
               "0.10s call     t.py::b", "0.08s teardown t.py::a[x - y]",
               "FAILED t.py::a[x - y] - assert 0")
    assert attempts(ghbalance, "job.txt", text) == [
        ("t.py::a[x - y]", "0.41", "failed"), ("t.py::b", "0.1", "passed")]


def test_go_subtests_and_packages_are_not_added(ghbalance):
    events = [("run", "A", None), ("pass", "A/b", 1), ("fail", "C", 4), ("pass", "A", 2),
              ("fail", None, 7)]
    text = "".join(json.dumps({"Action": action, "Package": "p", "Test": test, "Elapsed": seconds})
                   + "\n" for action, test, seconds in events)
    assert attempts(ghbalance, "go.jsonl", text) == [
        ("p::C", "4", "failed"),
        ("p::A", "2", "passed"),
    ]
    assert [row["name"] for row in ghbalance.dump("parts", "go.jsonl")] == ["p::A/b", "p"]


@pytest.mark.parametrize("table", [
    "test,elapsed,outcome\na.py,1.5,pass\nb.py,2,timeout\n",
    "test,elapsed,status\na.py,1.5,completed\nb.py,2,timeout\n",
    "\ufeffWeekly export\r\n\r\nFile;Elapsed;Result\r\na.py;1,5;OK\r\n;;\r\nb.py;2;Timeout\r\n",
])
def test_a_table_of_timings(ghbalance, table):
    assert attempts(ghbalance, "t.csv", table) == [
        ("a.py", "1.5", "passed"), ("b.py", "2", "timed_out")]


@pytest.mark.parametrize("later", [
    "test,elapsed,estimate\nb.py,2,20\n", "test,estimate,elapsed\nb.py,20,2\n",
    "\ufeffTest,Estimate,Elapsed\nb.py,20,2\n", "estimate,,elapsed,file\n20,7,2,b.py\n"])
def test_a_later_header_names_the_rows_below_it(ghbalance, later):
    ghbalance.write("t.csv", "test,elapsed,estimate\na.py,1,10\n" + later)
    assert "skipped" not in ghbalance.run("--dump", "attempts", "t.csv").stderr
    assert [(row["test"], row["elapsed"], row["estimate"])
            for row in ghbalance.dump("attempts", "t.csv")] == [("a.py", "1", "10"),
                                                                ("b.py", "2", "20")]


def test_the_attempts_table_can_be_read_back(ghbalance):
    ghbalance.write("logs/unit (0).txt", log(timing("a.py", 9), retry("a.py"), timing("a.py", 3)))
    ghbalance.write("logs/unit (1).txt", log(timing("b.py", 5)))
    ghbalance.write("saved.csv", ghbalance.run("--dump", "attempts", "logs").stdout)
    assert ghbalance.dump("attempts", "saved.csv") == ghbalance.dump("attempts", "logs")


def test_a_time_that_cannot_be_read_is_counted(ghbalance):
    ghbalance.write("job.txt", "a took 250ms\nb took ages\nc took 1:02:03\n")
    result = ghbalance.run("--dump", "attempts", "job.txt",
                           "--timing-pattern", r"^(?<test>\w) took (?<elapsed>\S+)")
    assert ",0.25," in result.stdout and ",3723," in result.stdout
    assert "job.txt:2" in result.stderr and "ages" in result.stderr


@pytest.mark.parametrize("pattern, message", [
    ("(?<test>a", "timing_pattern: "), ("(?<test>a)", "needs a group for the time"),
    ("(?<test>a)(?<elapsd>1)", "a group called 'elapsd'"),
])
def test_a_bad_pattern_is_explained(ghbalance, pattern, message):
    result = ghbalance.run(ghbalance.write("job.txt", ""), "--timing-pattern", pattern, status=1)
    assert message in result.stderr


def test_paths_are_read_without_asking_github(ghbalance, github):
    assert "timing_pattern" in ghbalance.run(ghbalance.write("job.txt", log("hello"))).stderr
    assert not github.requests


def test_more_logs_than_one_round_arrive_in_order(ghbalance):
    numbers = range(1, 601)
    for number in numbers:
        noise = ["noise"] * (5000 if number % 97 == 0 else 0)
        ghbalance.write(f"logs/job{number:03}.txt", log(*noise, timing("a.py", number)))
    rows = ghbalance.dump("attempts", "logs", "-j", 4)
    assert [(row["job"], row["elapsed"]) for row in rows] == [
        (f"job{number:03}", str(number)) for number in numbers]
