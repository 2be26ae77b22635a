"""[mute]."""
import pytest

from harness import pdf_text
from nights import night, run_night, standing, temperature_config, write_temperatures


def write_mute(perfreport, lines):
    perfreport.write("r.conf",
                     temperature_config(f"[mute fan]\n{lines}\nreason = A <fan> is due\n"))


def test_a_mute_lasts_through_its_last_day_and_keeps_since(perfreport):
    write_mute(perfreport, "id = hot\nabout = host=a\nuntil = 2026-03-02")
    for number in (0, 1):
        write_temperatures(perfreport, number, a=90, b=50)
        report = run_night(perfreport, number, "--fail-on", "info")
        assert standing(report) == {"hot a": "muted"}
        assert report["verdict"] == "Nothing needs attention"
    write_temperatures(perfreport, 2, a=90, b=50)
    report = run_night(perfreport, 2, "--fail-on", "warning", status=4)
    assert standing(report) == {"hot a": "ongoing", "mute-expired fan": "new"}
    assert report["findings"][0]["since"] == night(0, -1)


@pytest.mark.parametrize("lines, muted", [
    ("id = hot", {"n1", "n10", "x y"}), ("about = host=n1", {"n1"}),
    ("about = host=n*", {"n1", "n10"}), ('about = source = t, host="x y"', {"x y"}),
    ("id = cold\nabout = host=n1", set()), ("about = host=n1 gpu=0", set())])
def test_what_a_mute_covers(perfreport, lines, muted):
    write_mute(perfreport, lines)
    write_temperatures(perfreport, 0, **{"n1": 90, "n10": 90, "x y": 90})
    found = standing(run_night(perfreport, 0))
    assert {name[4:] for name, status in found.items() if status == "muted"} == muted
    assert ("mute-unused fan" in found) == (not muted)


def test_muted_findings_are_listed_apart_with_the_reason(perfreport):
    write_mute(perfreport, "about = host=a\nuntil = 2027-01-15")
    write_temperatures(perfreport, 0, a=90, b=90)
    perfreport.run("-c", "r.conf", "--now", night(0), "-f", "pdf,html,prom", "--name", "r")
    counted, muted = pdf_text(perfreport.folder / "r.pdf").split("Muted", 1)
    assert "b is hot" in counted and "a is hot" not in counted
    assert "a is hot" in muted and "Until 2027-01-15: A <fan> is due" in muted
    assert "A &lt;fan&gt; is due" in (perfreport.folder / "r.html").read_text()
    metrics = (perfreport.folder / "r.prom").read_text()
    assert "_warning_findings 1\n" in metrics and "_muted_findings 1\n" in metrics


def test_muting_a_silent_source_does_not_say_that_all_is_well(perfreport):
    write_mute(perfreport, "id = no-data")
    write_temperatures(perfreport, 0, a=50)
    report = run_night(perfreport, 5, "--fail-on", "warning")
    assert report["verdict"] == "Nothing found in what could be checked"


@pytest.mark.parametrize("lines, cause", [
    ("until = 2027-01-15", "needs 'id', 'about' or both"), ("about = node17", "write KIND=NAME"),
    ('about = a="b', "write KIND=NAME"), ("id = hot\nuntil = soon", "cannot read the date 'soon'")])
def test_a_mistake_is_located(perfreport, lines, cause):
    write_mute(perfreport, lines)
    errors = perfreport.run("-c", "r.conf", "--check", status=2).stderr
    assert cause in errors and "r.conf:" in errors
