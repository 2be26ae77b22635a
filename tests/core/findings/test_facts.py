"""What a plugin states, in its own process or not, and what becomes of it the next night."""
import pytest

from harness import TEST_PLUGINS, pdf_text
from nights import run_night, standing


@pytest.fixture(params=["yes", "no"])
def state(perfreport, request):
    perfreport.write("r.conf", f"[report]\nhistory = history\nplugin_path = {TEST_PLUGINS}\n"
                               f"[source s]\nplugin = facts\npath = f\nisolate = {request.param}\n")
    numbers = iter(range(100))

    def run(*lines, flags=(), status=0):
        perfreport.write("f", "row\n" + "".join(f"{line}\n" for line in lines))
        return run_night(perfreport, next(numbers), *flags, status=status)
    return run


def test_all_of_a_fact_arrives(perfreport, state):
    fact, plain = state("plain old", "holds heat n1 3 112")["findings"]
    assert (plain["id"], plain["about"], plain["origin"]) == ("old", {}, "plain")
    expected = {"id": "heat", "about": {"node": "n1", "gpu": "3"}, "concerns": [{"user": "u1"}],
                "since": "2024-10-04T00:00:00Z", "value": 112, "baseline": 100, "unit": "ms",
                "impact": {"gpu_hours": 112},
                "coincidences": [{"field": "driver", "before": "550", "after": "560"}]}
    assert {key: fact[key] for key in expected} == expected
    row = perfreport.dump("findings", "-c", "r.conf")[1]
    assert [row[key] for key in ("about", "start", "value", "gpu_hours")] == [
        "node=n1 gpu=3", "2024-10-04T00:00:00Z", "112", "112"]


def test_only_what_was_examined_recovers(state):
    state("holds heat n1 0", "holds heat n1 1", "holds heat n2 0", "holds ecc n1 0")
    assert standing(state("examined heat n1 0", "holds heat n3 0", "holds heat n2 0")) == {
        "heat n1 0": "recovered", "heat n1 1": "unchecked", "heat n2 0": "ongoing",
        "heat n3 0": "new", "ecc n1 0": "unchecked"}


def test_sentences_ended_things_and_good_news_leave_without_recovering(state):
    state("plain old", "ended idle n1", "good faster n1")
    assert state("examined old", "examined idle n1", "examined faster n1")["findings"] == []


def test_a_stopped_log_fails_the_gate_and_is_not_forgotten(state):
    gate = dict(flags=["--fail-on", "critical"], status=4)
    state("holds heat n1 0")
    assert standing(state("blind - n1", "examined heat n1 0", **gate)) == {
        "could-not-check n1": "new", "heat n1 0": "unchecked"}
    assert standing(state("examined heat n2 0", **gate)) == {
        "could-not-check n1": "unchecked", "heat n1 0": "unchecked"}
    assert standing(state("examined heat n1 0")) == {"heat n1 0": "recovered"}


def test_a_regression_holds_when_its_good_level_has_left_the_data(state):
    state("holds slow n1 - 112")
    assert standing(state("measured slow n1 - 111")) == {"slow n1": "ongoing"}
    assert standing(state("measured slow n1 - 130")) == {"slow n1": "ongoing"}
    assert standing(state("measured slow n1 - 101")) == {"slow n1": "recovered"}


def test_findings_are_ranked_by_impact_and_folded_only_for_people(perfreport, state):
    lines = [f"holds heat n{node} {gpu} {node}" for node in range(1, 9) for gpu in range(8)]
    report = state(*lines)
    assert report["verdict"] == "64 warnings"
    assert [finding["value"] for finding in report["findings"]][::8] == list(range(8, 0, -1))
    perfreport.run("-c", "r.conf", "-f", "md,pdf,html,prom", "--name", "r")
    for text in [pdf_text(perfreport.folder / "r.pdf"),
                 *((perfreport.folder / name).read_text() for name in ("r.md", "r.html"))]:
        assert "8 GPUs of n8 ran too hot" in text and "24 more GPUs ran too hot" in text
    assert "_warning_findings 64\n" in (perfreport.folder / "r.prom").read_text()
