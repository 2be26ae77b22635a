"""Each playbook on incidents of its own kind and of others, on a healthy run, and without data."""
import csv
import hashlib
import json
import re

import numpy
import pytest

from harness import ROOT, Perfreport, pdf_text
from incidents import (BACKPRESSURE, FAULTS, RANKS, SLOW_RANK, STARVED, STRAGGLER, TAIL, Run,
                       gpu_of, node_of, without_slow_node)

pytestmark = pytest.mark.xdist_group("playbooks")

INCIDENTS = [(playbook, fault) for playbook, faults in FAULTS.items() for fault in faults]
# What each symptom needs, with nothing that could explain it.
SYMPTOM_PARTS = {TAIL: ["requests"], STARVED: ["steps", "gpus"], STRAGGLER: ["steps"],
                 BACKPRESSURE: ["events", "scheduler"]}


def table_rows(report, name):
    table, = (each for each in report["tables"] if each["name"] == name)
    names = [column["name"] for column in table["columns"]]
    return [dict(zip(names, row)) for row in table["rows"]]


class Outcome:
    def __init__(self, report):
        self.findings = {each["id"].split("/")[1]: each for each in report["findings"]}
        self.warnings = {name for name, each in self.findings.items() if each["severity"] != "info"}
        self.checks = {row["check"]: row for row in table_rows(report, "p.checks")}
        self.verdicts = {name: row["verdict"] for name, row in self.checks.items()}
        self.supported = {name for name, verdict in self.verdicts.items() if verdict == "supported"}
        self.figures = {row["figure"]: row for row in reversed(table_rows(report, "p.figures"))}
        self.charted = {row["check"] for name in ("p.timelines", "p.bars")
                        for row in table_rows(report, name)}


class Warehouse(Perfreport):
    def add(self, name, run, *parts, edit=None):
        """Once for each name. `edit` changes the run's folder before it is stored."""
        folder = self.folder / "runs" / name
        if not folder.exists():
            run.write(folder, *parts)
            if edit:
                edit(folder)
            self.run("warehouse", "ingest", "--root", "root", "--run-id", name, folder)
        return name

    def incident(self, playbook, fault):
        seed = 10 + INCIDENTS.index((playbook, fault))
        return self.add(f"{playbook}-{fault}", Run(seed, playbook, fault))

    def ask(self, playbook, run, *lines, baseline="baseline", status=0):
        self.write("p.conf", f"[source p]\nplugin = playbook\nroot = root\nplaybook = {playbook}\n"
                             f"run = {run}\nbaseline = {baseline}\n" + "\n".join(lines))
        result = self.run("-c", "p.conf", "-f", "json", status=status)
        if status != 0:
            return result.stderr
        return Outcome(json.loads((self.folder / "p.json").read_text()))

    def column(self, run, file, name):
        with open(self.folder / "runs" / run / file) as rows:
            return numpy.array([float(row[name]) for row in csv.DictReader(rows)])


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("playbooks"))
    warehouse.add("baseline", Run(1))
    warehouse.add("healthy", Run(2, nodes=without_slow_node, pool="dedicated"))
    return warehouse


def rewrite(name, change):
    def edit(folder):
        (folder / name).write_text(change((folder / name).read_text()))
    return edit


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
def test_it_names_no_cause_for_an_incident_of_another_kind(warehouse, playbook, other):
    fault = {TAIL: "cpu_limits", STARVED: "cpu_limits", STRAGGLER: "heat", BACKPRESSURE: "quota"}
    outcome = warehouse.ask(playbook, warehouse.incident(other, fault[other]))
    assert outcome.supported == set()
    # A straggler does slow training, which is worth a pointer to the right playbook.
    assert outcome.warnings == ({"other"} if (playbook, other) == (STARVED, STRAGGLER) else set())


@pytest.mark.parametrize("playbook, fault, advice", [
    (TAIL, "slower_model", "more than a tail"), (BACKPRESSURE, "full", "lacks capacity")])
def test_a_look_alike_is_told_apart(warehouse, playbook, fault, advice):
    outcome = warehouse.ask(playbook, warehouse.add(fault, Run(3, playbook, fault)))
    assert outcome.supported == set() and advice in outcome.findings["other"]["advice"]


@pytest.mark.parametrize("playbook", FAULTS)
def test_a_run_without_telemetry_is_not_called_healthy(warehouse, playbook):
    outcome = warehouse.ask(playbook, warehouse.add("bare", Run(4), []))
    assert {name for name in outcome.checks if outcome.verdicts[name] != "no data"} <= {"pairing"}
    assert outcome.warnings == {"unknown"}


@pytest.mark.parametrize("playbook, fault", [
    (TAIL, "cpu_limits"), (STARVED, "storage"), (STRAGGLER, "heat"), (BACKPRESSURE, "quota")])
def test_a_cause_whose_telemetry_is_missing_has_no_data(warehouse, playbook, fault):
    edit = rewrite("metrics.prom", lambda text: text.replace("kueue_", "other_"))
    run = warehouse.add(f"blind-{playbook}", Run(5, playbook, fault), SYMPTOM_PARTS[playbook],
                        edit=edit if playbook == BACKPRESSURE else None)
    outcome = warehouse.ask(playbook, run)
    assert (outcome.supported, outcome.verdicts[fault]) == ({"symptom"}, "no data")
    assert outcome.warnings == {"symptom", "unexplained"}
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
    compute = warehouse.column(run, "steps.csv", "compute_ms").reshape(-1, 8).mean(axis=0)
    figure = outcome.figures["Compute time"]
    assert (figure["value"], figure["reference"]) == pytest.approx(
        (compute[SLOW_RANK], numpy.median(numpy.delete(compute, SLOW_RANK))))
    assert f"Rank {SLOW_RANK} on {node_of(SLOW_RANK)} ({gpu_of(SLOW_RANK)})" in (
        outcome.findings["symptom"]["message"])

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
    assert warehouse.ask(STRAGGLER, run, "threshold = lag: 50%").supported == set()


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
    perfreport.run("warehouse", "verify", "--root", "root")
