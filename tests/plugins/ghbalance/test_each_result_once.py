"""Logs that overlap, and reports of several modules. All data is made up."""
import pytest

from plugins.ghbalance.made_up import failure, stamp, timing
from plugins.ghbalance.test_results import go_log

LINES = [timing("a.py", 1), timing("b.py", 2), failure("b.py"), timing("b.py", 3), "noise",
         timing("c.py", 4), timing("d.py", 5), failure("d.py")]
WHOLE = [("a.py", "1", "passed"), ("b.py", "2", "failed"), ("b.py", "3", "passed"),
         ("c.py", "4", "passed"), ("d.py", "5", "failed")]


def stamped(lines, hours=0):
    return [f"{stamp(hours, second)[:-1]}.1234567Z {line}" for second, line in enumerate(lines)]


def results(ghbalance, files):
    for name, lines in files.items():
        ghbalance.write(f"in/{name}", "".join(f"{line}\n" for line in lines))
    return [(row["test"], row["elapsed"], row["outcome"])
            for row in ghbalance.dump("attempts", "in")]


@pytest.mark.parametrize("lines", [LINES, stamped(LINES)], ids=["plain", "stamped"])
@pytest.mark.parametrize("parts", [
    {"unit.log.1": (0, 6), "unit.log": (3, 8)}, {"unit.log.1": (0, 2), "unit.log": (1, 8)},
    {"unit.log-20260302": (0, 3), "unit.log": (2, 8)}, {"unit.txt": (0, 8), "unit (1).txt": (3, 6)},
    {"unit.log.2": (0, 4), "unit.log.1": (1, 7), "unit.log": (5, 8)},
], ids=["rotated", "cut before a failure", "from a failure", "a middle", "three"])
def test_overlapping_logs_are_one_job(ghbalance, lines, parts):
    assert results(ghbalance, {name: lines[a:b] for name, (a, b) in parts.items()}) == WHOLE
    assert [(row["job"], row["suite"]) for row in ghbalance.dump("jobs", "in")] == [
        ("unit", "unit")]


def test_stamps_join_logs_of_any_names(ghbalance):
    lines = stamped(LINES)
    assert results(ghbalance, {"1/unit.txt": lines[:6], "2/again.txt": lines[1:],
                               "3/windows.txt": [f"{line}\r" for line in lines[:4]]}) == WHOLE


@pytest.mark.parametrize("files", [
    {"unit.log.1": stamped(LINES[:6]), "unit.log": stamped(LINES, hours=1)[3:7]},
    {"unit-1.log": LINES[:6], "unit-2.log": LINES[3:7]},
    {"unit.log.1": LINES[:6], "unit.log": [LINES[3], timing("c.py", 9), LINES[6]]},
    {"unit.log.1": ["first", *LINES[:6]], "unit.log": ["second", *LINES[:4]]},
], ids=["other times", "other shards", "they part", "two runs that begin alike"])
def test_equal_results_of_different_jobs_all_count(ghbalance, files):
    assert len(results(ghbalance, files)) == 4 + 3


def test_a_second_download_that_lacks_only_the_set_up(ghbalance):
    lines = stamped(["set up", *LINES])
    assert results(ghbalance, {"unit.txt": lines[:7], "later.txt": lines[1:]}) == WHOLE


def test_stamps_on_other_lines_join_nothing(ghbalance):
    assert len(results(ghbalance, {
        f"{hour}/unit.txt": [*stamped(["start"], hour), LINES[0], *stamped(["end"], hour + 1)]
        for hour in (0, 5)})) == 2


def test_a_go_log_that_goes_on_elsewhere_was_not_cut_off(ghbalance):
    lines = go_log((0, "run", "A", {}), (1, "pass", "A", {"Elapsed": 1}), (1, "run", "B", {}),
                   (2, "pass", "B/x", {"Elapsed": 1}), (3, "pass", "B", {"Elapsed": 2}),
                   (3, "run", "C", {}), (6, "pass", "C", {"Elapsed": 3}),
                   (6, "pass", None, {"Elapsed": 6})).splitlines()
    assert results(ghbalance, {"go.json.1": lines[:6], "go.json": lines[2:]}) == [
        ("p::A", "1", "passed"), ("p::B", "2", "passed"), ("p::C", "3", "passed")]
    assert [row["outcome"] for row in ghbalance.dump("parts", "in")] == ["passed", "passed"]


def write_reports(ghbalance, folder, classes, outcome, name="TEST-{}.xml", day=2):
    for class_name in classes:
        ghbalance.write(f"in/{folder}/{name.format(class_name)}",
                        f'<testsuite name="{class_name}" timestamp="2026-03-0{day}T08:00:00">'
                        f'<testcase classname="{class_name}" name="t" time="1">{outcome}'
                        "</testcase></testsuite>")


def rates(ghbalance, test):
    return sorted((row["suite"], row["runs"], row["failure_rate"], row["retry_rate"])
                  for row in ghbalance.dump("tests", "in") if row["test"] == test)


@pytest.mark.parametrize("layout, suite", [("target/surefire-reports", "surefire-reports"),
                                           ("build/test-results/test", "test")])
@pytest.mark.parametrize("modules", [("core", "web"), ("module1", "module2")])
def test_a_class_in_two_modules_is_two_classes(ghbalance, layout, suite, modules):
    for module, outcome in zip(modules, ["<failure/>", ""]):
        write_reports(ghbalance, f"{module}/{layout}", "A", outcome)
    assert rates(ghbalance, "A::t") == [(f"{modules[0]}/{suite}", "1", "1", "0"),
                                        (f"{modules[1]}/{suite}", "1", "0", "0")]


def test_modules_that_agree_are_no_copies(ghbalance):
    for module in "core", "web":
        write_reports(ghbalance, f"{module}/target/surefire-reports", "A", "")
    assert len(rates(ghbalance, "A::t")) == 2


@pytest.mark.parametrize("modules, layout", [(("a/api", "b/api"), "/target/reports"),
                                             (("a", "b"), "/reports")])
def test_folders_with_mostly_other_tests_are_other_modules(ghbalance, modules, layout):
    write_reports(ghbalance, modules[0] + layout, "ABC", "<failure/>")
    write_reports(ghbalance, modules[1] + layout, "ADE", "")
    assert [row[0] for row in rates(ghbalance, "A::t")] == [f"{name}/reports" for name in modules]


@pytest.mark.parametrize("folders", [
    ("run1/target", "run2/target"), ("2026-03-01/target", "2026-03-02/target"),
    ("app-12/target", "app-13/target"), ("3f9a2c1/target", "b07d44e/target"),
    ("first/core/target", "second/core/target"), ("first", "second")], ids=lambda both: both[0])
def test_runs_of_one_module_stay_one_suite(ghbalance, folders):
    for folder, outcome, day in zip(folders, ["<failure/>", ""], [1, 2]):
        write_reports(ghbalance, f"{folder}/reports", "AB", outcome, day=day)
    assert rates(ghbalance, "A::t") == [("reports", "2", "0.5", "0")]
