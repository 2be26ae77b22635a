"""Each playbook on incidents of its own kind and of others, on a healthy run, and without data."""
import hashlib
import re

import numpy
import pytest

from harness import ROOT, pdf_text
from incidents import (BACKPRESSURE, FAULTS, RANKS, SLOW_RANK, STARVED, STRAGGLER, TAIL, Run,
                       gpu_of, node_of, without_slow_node)
from playbook_runs import INCIDENTS, Warehouse, rewrite

pytestmark = pytest.mark.xdist_group("playbooks")

# What each symptom needs, with nothing that could explain it.
SYMPTOM_PARTS = {TAIL: ["requests"], STARVED: ["steps", "gpus"], STRAGGLER: ["steps"],
                 BACKPRESSURE: ["events", "scheduler"]}


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("playbooks"))
    warehouse.add("baseline", Run(1))
    warehouse.add("healthy", Run(2, nodes=without_slow_node, pool="dedicated"))
    return warehouse


@pytest.mark.parametrize("playbook, fault", INCIDENTS)
def test_it_names_the_cause_and_no_other(warehouse, playbook, fault):
    outcome = warehouse.ask(playbook, warehouse.incident(playbook, fault))
    assert outcome.supported == outcome.warnings == {"symptom", fault}
    assert [name for name, verdict in outcome.verdicts.items() if verdict == "no data"] == [
        "experiment"]
    # The pairing is a word, and has nothing to draw.
    assert outcome.charted == set(outcome.checks) - {"experiment", "pairing"}
    assert outcome.findings[fault]["chart"] is not None


@pytest.mark.parametrize("playbook", FAULTS)
def test_it_is_quiet_about_a_healthy_run(warehouse, playbook):
    outcome = warehouse.ask(playbook, "healthy")
    assert outcome.findings == {}
    assert set(outcome.verdicts.values()) - {"no data"} == {"not supported"}


@pytest.mark.parametrize("playbook, other", [(a, b) for a in FAULTS for b in FAULTS if a != b])
def test_an_incident_of_another_kind_is_reported_as_what_it_is(warehouse, playbook, other):
    fault, setback = {TAIL: ("cpu_limits", "slower_serving"),
                      BACKPRESSURE: ("quota", "longer_waits"),
                      STARVED: ("cpu_limits", "slower_training"),
                      STRAGGLER: ("heat", "slower_training")}[other]
    outcome = warehouse.ask(playbook, warehouse.incident(other, fault))
    # The ranks that wait for a straggler do so in collectives, which points to the right playbook.
    causes = {"collectives"} if (playbook, other) == (STARVED, STRAGGLER) else set()
    assert outcome.supported == outcome.warnings == {setback} | causes


@pytest.mark.parametrize("playbook, fault, setback, advice", [
    (TAIL, "slower_model", "slower_serving", "more than a tail"),
    (BACKPRESSURE, "full", "longer_waits", "lacks capacity")])
def test_a_look_alike_is_told_apart(warehouse, playbook, fault, setback, advice):
    outcome = warehouse.ask(playbook, warehouse.add(fault, Run(3, playbook, fault)))
    assert outcome.supported == {setback} and advice in outcome.findings[setback]["advice"]


@pytest.mark.parametrize("playbook", FAULTS)
def test_a_run_without_telemetry_is_not_called_healthy(warehouse, playbook):
    outcome = warehouse.ask(playbook, warehouse.add("bare", Run(4), []))
    assert {name for name in outcome.checks if outcome.verdicts[name] != "no data"} <= {"pairing"}
    assert outcome.warnings == {"could-not-check"}


@pytest.mark.parametrize("playbook, fault", [
    (TAIL, "cpu_limits"), (STARVED, "storage"), (STRAGGLER, "heat"), (BACKPRESSURE, "quota")])
def test_a_cause_whose_telemetry_is_missing_has_no_data(warehouse, playbook, fault):
    edit = rewrite("metrics.prom", lambda text: text.replace("kueue_", "other_"))
    run = warehouse.add(f"blind-{playbook}", Run(5, playbook, fault), SYMPTOM_PARTS[playbook],
                        edit=edit if playbook == BACKPRESSURE else None)
    outcome = warehouse.ask(playbook, run)
    assert (outcome.supported, outcome.verdicts[fault]) == ({"symptom"}, "no data")
    assert outcome.warnings == {"symptom"} and "unexplained" in outcome.findings
    assert outcome.checks[fault]["title"] in outcome.findings["gaps"]["message"]
    assert outcome.checks[fault]["missing"]


def test_equal_step_times_clear_no_rank(warehouse):
    edit = rewrite("steps.csv", lambda text: text.replace("compute_", "a_").replace("collec", "b"))
    run = warehouse.add("steps-only", Run(6, STRAGGLER, "heat"), ["steps"], edit=edit)
    assert warehouse.ask(STRAGGLER, run).verdicts["symptom"] == "no data"


@pytest.mark.parametrize("playbook", FAULTS)
def test_an_experiment_counts_if_it_wins_the_loss_back(warehouse, playbook):
    run, other = (warehouse.incident(playbook, fault) for fault in FAULTS[playbook][2:4])
    assert "experiment" in warehouse.ask(playbook, run, "experiment = healthy").supported
    verdict = warehouse.ask(playbook, run, f"experiment = {other}").verdicts["experiment"]
    assert verdict == ("no data" if playbook == STRAGGLER else "not supported")  # the node stayed


def test_figures_agree_with_numpy(warehouse):
    run = warehouse.incident(STRAGGLER, "heat")
    outcome = warehouse.ask(STRAGGLER, run)
    compute = warehouse.column(run, "steps.csv", "compute_ms").reshape(-1, 8)
    figure = outcome.figures["Compute time"]
    assert figure["value"] == pytest.approx(compute[:, SLOW_RANK].mean())
    # The peers' pace is scaled by how the baseline's ranks differ, which here is by noise alone.
    assert figure["reference"] == pytest.approx(
        numpy.median(numpy.delete(compute, SLOW_RANK, axis=1), axis=1).mean(), rel=0.01)
    assert f"Rank {SLOW_RANK} on {node_of(SLOW_RANK)}" in outcome.findings["symptom"]["message"]

    run = warehouse.incident(TAIL, "queueing")
    latency, queue = (warehouse.column(run, "requests.csv", name)
                      for name in ("latency_ms", "queue_ms"))
    assert warehouse.ask(TAIL, run).figures["Queue time of the slowest 1%"]["value"] == (
        pytest.approx(queue[numpy.argsort(latency)[-10:]].mean()))

    # 3,000 retransmissions for each scrape, 15 s apart, whatever the width of a window.
    figures = warehouse.ask(STARVED, warehouse.incident(STARVED, "network")).figures
    assert figures["TCP retransmissions per second"]["value"] == pytest.approx(200, rel=0.1)


def record_other_signals(run, is_bad):
    """Telemetry that stands in where a site lacks what the incidents have."""
    def mean_of(metric, seconds):
        run.counter(f"{metric}_count", {}, 100)
        run.counter(f"{metric}_sum", {}, 100 * seconds)
    mean_of("vllm:request_queue_time_seconds", 0.04 if is_bad else 0.008)
    mean_of("coredns_dns_request_duration_seconds", 0.03 if is_bad else 0.001)
    mean_of("kueue_admission_wait_time_seconds", 200 if is_bad else 10)
    run.gauge("vllm:num_requests_waiting", {}, 6 * is_bad)
    run.counter("node_disk_io_time_seconds_total", {}, 14 if is_bad else 4)
    run.gauge("storage_probe_duration_seconds", {}, 0.2 if is_bad else 0.004)
    run.gauge("kueue_pending_workloads", {"status": "inadmissible"}, 4 * is_bad)
    run.counter("kueue_evicted_workloads_total", {}, is_bad)
    restarts = iter([0] * 10 + [is_bad] * 11)
    run.scrape("kube_pod_container_status_restarts_total", {}, lambda: next(restarts))
    for rank in range(RANKS):
        is_hit = is_bad and rank == SLOW_RANK
        gpu = {"UUID": gpu_of(rank), "Hostname": node_of(rank)}
        run.gauge("DCGM_FI_PROF_GR_ENGINE_ACTIVE", gpu, 0.5 if is_bad else 0.9)
        run.gauge("DCGM_FI_PROF_GR_ENGINE_ACTIVE", {**gpu, "GPU_I_ID": 1}, 1)
        run.gauge("DCGM_FI_DEV_PCIE_LINK_GEN", gpu, 3 if is_hit else 5)
        run.counter("DCGM_FI_DEV_PCIE_REPLAY_COUNTER", gpu, 50 * is_hit)
        run.counter("DCGM_FI_DEV_THERMAL_VIOLATION", gpu, 2e9 * is_hit)
        probe = {"node": node_of(rank), "target": rank}
        run.gauge("ping_loss_ratio", probe, 0.1 * is_hit)
        run.gauge("ping_rtt_mean_seconds", probe, 0.02 if is_hit else 0.001)
        run.gauge("rdma_probe_success", probe, not is_hit)
    return run


@pytest.mark.parametrize("playbook, fault, part, causes, figures", [
    (TAIL, "restarts", "requests", "queueing restarts name_resolution",
     ["Mean queue time", "Requests waiting", "Mean look-up time"]),
    (STARVED, "storage", "steps", "storage network",
     ["GPU engine activity", "A disk newly at capacity", "Storage probe latency", "Probe loss",
      "Probe delay"]),
    (STRAGGLER, "heat", "steps", "pcie heat network pairing",
     ["Time to reach the collective", "PCIe generation", "PCIe replays", "RDMA probes passed"]),
    (BACKPRESSURE, "quota", "steps", "quota",
     ["Mean admission wait", "Workloads found inadmissible", "Workloads evicted"]),
])
def test_other_signals_stand_in(warehouse, playbook, fault, part, causes, figures):
    def hide_columns(folder):
        for path in folder.glob("*.csv"):
            path.write_text(re.sub(r"(queue|dns|compute)_ms", r"\1", path.read_text()))
    good, fine, bad = (
        warehouse.add(f"{name}-{playbook}", record_other_signals(run, name == "bad"), [part],
                      edit=hide_columns)
        for name, run in [("good", Run(1)), ("fine", Run(2)), ("bad", Run(3, playbook, fault))])
    outcome = warehouse.ask(playbook, bad, baseline=good)
    assert outcome.supported == {"symptom", *causes.split()}
    assert [title for title in figures if outcome.figures[title]["meets_rule"]] == figures
    assert warehouse.ask(playbook, fine, baseline=good).warnings == set()
    if playbook == STARVED:  # the cards alone, without their MIG slices
        assert outcome.figures["GPU engine activity"]["value"] == pytest.approx(50)


def test_signals_and_thresholds_are_settings(warehouse):
    edit = rewrite("metrics.prom", lambda text: text.replace("DCGM_FI_DEV_PCIE_LINK_", "LINK_"))
    run = warehouse.add("renamed", Run(7, STRAGGLER, "pcie"), edit=edit)
    assert warehouse.ask(STRAGGLER, run).verdicts["pcie"] == "no data"
    assert "pcie" in warehouse.ask(STRAGGLER, run, "signal = pcie_width: LINK_WIDTH").supported
    assert warehouse.ask(STRAGGLER, run, "threshold = lag: 50%").supported == {
        "slower_training"}


def test_another_workload_is_pointed_out(warehouse):
    run = warehouse.add("fp8", Run(8), ["steps"],
                        edit=rewrite("run.yaml", lambda text: text.replace("bf16", "fp8")))
    assert warehouse.ask(STRAGGLER, run).warnings == {"workloads"}


@pytest.mark.parametrize("run, line, message", [
    ("healthy", "threshold = lagg: 1", "one of lag, "),
    ("healthy", "threshold = lag: soon", "positive number"),
    ("healthy", "signal = data_wait: wait_ms", "METRIC / METRIC"),
    ("baseline", "", "both 'baseline'"),
    ("absent", "", "absent"),
])
def test_mistakes(warehouse, run, line, message):
    assert message in warehouse.ask(STRAGGLER, run, line, status=1)


def test_the_example_goes_from_ingest_to_a_pdf(perfreport):
    perfreport.run("-c", ROOT / "configs/straggler.conf", "-o", ".", "-D",
                   f"WAREHOUSE={perfreport.folder}/root")
    text = " ".join(pdf_text(perfreport.folder / "straggler.pdf").split())
    assert "Rank 5 on node03" in text and "Likely cause: Thermal throttling" in text
    assert "sha256:" in text
    trace = perfreport.run("warehouse", "trace", "--root", "root", "straggler.json",
                           "straggler.step_time").stdout
    steps = (ROOT / "configs/data/runs/tuesday/steps.csv").read_bytes()
    assert hashlib.sha256(steps).hexdigest() in trace
    assert "Recomputed" in perfreport.run(
        "warehouse", "verify", "--root", "root", "straggler.json").stdout
