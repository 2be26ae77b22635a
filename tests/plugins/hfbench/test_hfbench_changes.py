"""Lasting changes: findings, the overview and the charts."""
import pytest

from plugins.hfbench.bench_records import commit, noisy, record, series, write_store
from harness import pdf_text

NO_GATE = ("--gate", "none")
STEP = noisy((20, 30), (23, 20))


def findings(perfreport, records, *arguments):
    return perfreport.dump("findings", *write_store(perfreport, records), *NO_GATE,
                           "--days", 0, *arguments)


def test_finding_names_the_commits_and_links_to_them(perfreport):
    (finding,) = findings(perfreport, series(STEP),
                          "--repository-url", "https://ci:secret@git.example/a/b.git")
    assert finding["severity"] == "warning"
    assert finding["message"].startswith(
        f"The latency of M on H100 rose 15% between {commit(29)[:7]} and {commit(30)[:7]}")
    assert finding["url"] == f"https://git.example/a/b/compare/{commit(29)}...{commit(30)}"


def test_findings_rank_by_size_and_include_improvements(perfreport):
    records = [item for name, level in (("a", 22), ("b", 15), ("c", 30))
               for item in series(noisy((20, 20), (level, 20)), model_id=name)]
    perfreport.run(*write_store(perfreport, records), *NO_GATE, "-f", "md")
    text = (perfreport.folder / "store.md").read_text()
    places = [text.index(words) for words in (
        "of c on H100 rose", "of a on H100 rose", "of b on H100 fell")]
    assert places == sorted(places)
    assert {row["subject"]: row["severity"] for row in findings(perfreport, records)} == {
        "a on H100": "warning", "b on H100": "info", "c on H100": "warning"}


def test_noise_outliers_and_small_steps_raise_nothing(perfreport):
    values = noisy((20, 20), (40, 1), (20, 20), (20.3, 30))
    assert findings(perfreport, series(values)) == []
    assert len(findings(perfreport, series(values), "--min-change", "1%")) == 1


def test_pull_requests_are_drawn_apart_and_move_nothing(perfreport):
    records = series(noisy((20, 30))) + [
        record(30 + number, latency=30.0, run_source="pr") for number in range(10)]
    records[5]["success"] = False
    assert findings(perfreport, records) == []
    lanes = [row["lane"] for row in perfreport.dump("points", *write_store(perfreport, records))]
    assert lanes == ["main"] * 5 + ["failed"] + ["main"] * 24 + ["pull request"] * 10


def test_regression_that_the_writers_gate_failed_is_found(perfreport):
    records = [{**item, "success": item["latency"] < 21} for item in series(STEP)]
    assert [row["severity"] for row in findings(perfreport, records)] == ["warning"]


def test_accepted_and_undone_changes_are_no_warnings(perfreport):
    (accepted,) = findings(perfreport, series(STEP), "--accept", commit(30))
    assert accepted["severity"] == "info" and "accepted" in accepted["message"]
    both = findings(perfreport, series(STEP + noisy((20, 20), seed=2)))
    assert [row["severity"] for row in both] == ["info", "info"]


def test_good_news_leaves_with_its_period_and_a_regression_holds(perfreport):
    def rules(values, period):
        return [row["id"] for row in findings(perfreport, series(values), "--period", period)]

    better = noisy((23, 30), (20, 20))
    assert rules(better, "2026-03-08 .. 2026-03-14") == ["improvement"]
    assert rules(better, "2026-03-10 .. 2026-03-14") == []
    assert rules(STEP, "2026-03-10 .. 2026-03-14") == ["regression"]
    assert rules(STEP, "2026-03-01 .. 2026-03-07") == []


def test_overview_and_marks(perfreport):
    store = write_store(perfreport, series(STEP, memory=500))
    latency, memory = perfreport.dump("overview", *store)
    assert float(latency["latest"]) == STEP[-1]
    assert float(latency["change"]) == pytest.approx(0.15, abs=0.005)
    assert (latency["verdict"], memory["verdict"]) == ("worse", "")
    assert [float(value) for value in latency["trend"].split()] == pytest.approx(STEP, rel=0.002)
    points = perfreport.dump("points", *store)[:len(STEP)]
    assert {row["run"]: row["mark"] for row in points if row["mark"]} == {"31": "20 → 23 s"}
    assert [round(float(row["level"])) for row in points] == [20] * 30 + [23] * 20


def test_changed_series_get_the_charts(perfreport):
    records = series(noisy((20, 50)), model_id="a") + series(STEP, model_id="b")
    points = perfreport.dump("points", *write_store(perfreport, records), "--max-charts", 1)
    assert {row["benchmark"] for row in points} == {"b | H100"}


def test_report_shows_names_as_text(perfreport):
    name = "<script>alert(1)</script>"
    perfreport.run(*write_store(perfreport, series(STEP, model_id=name)), "-f", "html,pdf")
    assert name not in (perfreport.folder / "store.html").read_text()
    text = pdf_text(perfreport.folder / "store.pdf")
    assert text.index("Overview") < text.rindex(f"{name} | H100 | latency")
