"""Incidents of many sizes, strengths and shapes in time, and healthy runs that look like them."""
import re

import numpy
import pytest

from incidents import BACKPRESSURE, STARVED, STRAGGLER, TAIL, Run, Serving, Training, node_of
from playbook_runs import Warehouse, rewrite

pytestmark = pytest.mark.xdist_group("playbook-shapes")

PIPELINE = (0.8, 1, 1, 1.3)


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    return Warehouse(tmp_path_factory.mktemp("shapes"))


@pytest.fixture
def ask(warehouse, request):
    def ask(playbook, run, baseline, *parts, edit=None):
        name = re.sub(r"\W+", "-", request.node.name)[:80].strip("-")
        return warehouse.ask(playbook, warehouse.add(f"{name}-run", run, *parts, edit=edit),
                             baseline=warehouse.add(f"{name}-base", baseline, *parts))
    return ask


def test_a_late_straggler_is_dated_and_explained(ask):
    run = Training(1, 6, 150, slowdown=lambda step, rank: 1.4 if rank == 4 and step >= 135 else 1)
    outcome = ask(STRAGGLER, run, Training(2, 6, 150))
    assert outcome.warnings == {"symptom", "heat"}
    finding = outcome.findings["symptom"]
    assert f"Rank 4 on {node_of(4)}" in finding["message"] and "step 135" in finding["message"]
    # 15 steps of 150 take 800 ms longer, of about 2,200.
    assert finding["impact"]["share"] == pytest.approx(80 / 2280, rel=0.15)
    assert outcome.figures["SM clock"]["reference"] == pytest.approx(1900)
    own = [row["value"] for row in outcome.timelines
           if (row["figure"], row["series"]) == ("Compute time", "rank 4")]
    assert max(own[:len(own) * 3 // 4]) < 2200 and own[-1] > 2600


@pytest.mark.parametrize("ranks, steps, stages, slowdown, words", [
    (4, 100, (1,), lambda step, rank: 1.8 if rank == 1 and step % 12 == 0 else 1, "Rank 1 "),
    (12, 90, (1,), lambda step, rank: 1.3 if rank == step * 5 % 12 else 1, "Some rank"),
    (8, 80, (1,), lambda step, rank: 1.25 if rank == step // 20 else 1, "Some rank"),
    (2, 30, (1,), lambda step, rank: 1.15 if rank == 0 else 1, "Rank 0 "),
    (8, 40, PIPELINE, lambda step, rank: 1.2 if rank == 7 else 1, "Rank 7 "),
    (8, 40, (1,), lambda step, rank: 1.3 if rank in (2, 3) else 1, "2 ranks were behind"),
], ids=["intermittent", "each-step-another", "moving", "two-ranks", "long-stage", "whole-node"])
def test_stragglers(ask, ranks, steps, stages, slowdown, words):
    outcome = ask(STRAGGLER, Training(3, ranks, steps, stages=stages, slowdown=slowdown),
                  Training(4, ranks, steps, stages=stages))
    assert words in outcome.findings["symptom"]["message"]


@pytest.mark.parametrize("shape", [
    {"stages": PIPELINE}, {"noise": 0.08}, {"hiccups": 0.1}], ids=["stages", "noise", "hiccups"])
def test_uneven_ranks_that_are_as_they_were_raise_nothing(ask, shape):
    assert ask(STRAGGLER, Training(5, 16, 60, **shape), Training(6, 16, 45, **shape)).findings == {}


def test_a_short_stage_that_holds_nobody_up_is_no_straggler(ask):
    run = Training(7, 8, 40, stages=PIPELINE, slowdown=lambda step, rank: 1.3 if rank == 0 else 1)
    assert ask(STRAGGLER, run, Training(8, 8, 40, stages=PIPELINE)).findings == {}


def test_ranks_that_all_slow_down_blame_no_node(ask):
    outcome = ask(STRAGGLER, Training(9, 4, 30, slowdown=lambda *_: 1.2), Training(10, 4, 30))
    assert outcome.warnings == {"slower_training"}


@pytest.mark.parametrize("count, queued, delay_ms", [(1500, 0.02, 9000), (300, 0.25, 3000)])
def test_queueing_in_the_tail(ask, count, queued, delay_ms):
    outcome = ask(TAIL, Serving(11, count, queued=queued, delay_ms=delay_ms), Serving(12, count))
    assert outcome.warnings == {"symptom", "queueing"}
    assert max(row["value"] for row in outcome.timelines if row["series"] == "run") > delay_ms


def test_a_queue_that_delays_every_request_is_still_the_cause(ask):
    outcome = ask(TAIL, Serving(13, 400, queued=1, delay_ms=700), Serving(14, 400))
    assert outcome.warnings == {"slower_serving", "queueing"}


@pytest.mark.parametrize("count, failing", [(1000, 0.04), (60, 0.3), (50, 1)])
def test_failed_requests(ask, count, failing):
    outcome = ask(TAIL, Serving(15, count, failing=failing), Serving(16, count, failing=0.003))
    assert outcome.warnings - {"could-not-check"} == {"failed_requests"}
    failed = [row["status"] != 200 for row in Serving(15, count, failing=failing).rows()]
    assert outcome.figures["Failed requests"]["value"] == pytest.approx(numpy.mean(failed))
    assert "failed_requests" in {row["check"] for row in outcome.timelines}


@pytest.mark.parametrize("count", [40, 600])
def test_healthy_serving_raises_nothing(ask, count):
    run, baseline = (Serving(seed, count, failing=0.02) for seed in (17, 18))
    assert ask(TAIL, run, baseline).findings == {}


@pytest.mark.parametrize("cache, cause", [(0.3, "light_load"), (0.98, "kv_cache")])
def test_low_use_in_inference(ask, cache, cause):
    def gauges(use, running, cache):
        return {'DCGM_FI_DEV_GPU_UTIL_RATIO{UUID="GPU-a"}': use,
                "sglang:num_running_reqs": running, "sglang:token_usage": cache}
    outcome = ask(STARVED, Serving(19, 400, rate=3, gauges=gauges(0.45, 4, cache)),
                  Serving(20, 400, rate=6, gauges=gauges(0.9, 12, 0.6)))
    assert outcome.warnings == {"symptom", cause}
    assert outcome.figures["GPU utilization"]["value"] == pytest.approx(45)


@pytest.mark.parametrize("address, extra", [
    (r"node0\1.example.org:9100", ""),
    (r"10.0.0.\1:9100", "".join(
        f'node_uname_info{{instance="10.0.0.{n}:9100",nodename="node0{n}"}} 1 1772679600000\n'
        for n in range(1, 5)))], ids=["domain", "address"])
def test_the_node_exporter_is_known_by_its_address(ask, address, extra):
    edit = rewrite("metrics.prom",
                   lambda text: re.sub(r'node="node0(\d)"', f'instance="{address}"', text) + extra)
    outcome = ask(STRAGGLER, Run(3, STRAGGLER, "network"), Run(1), ["steps", "nodes"], edit=edit)
    assert outcome.warnings == {"symptom", "network"}


def test_finished_pods_hold_no_gpus(ask):
    run = Run(3, BACKPRESSURE, "quota")
    for node, pod, now in [("node03", "a", "Failed"), ("node04", "b", "Running")]:
        labels = {"namespace": "team", "pod": pod}
        run.gauge("kube_pod_container_resource_requests",
                  {**labels, "node": node, "resource": "nvidia_com_gpu"}, 2)
        for phase in "Running", "Succeeded", "Failed":
            run.gauge("kube_pod_status_phase", {**labels, "phase": phase}, phase == now)
    outcome = ask(BACKPRESSURE, run, Run(1), ["events", "scheduler"])
    assert outcome.figures["GPUs allocated"]["value"] == pytest.approx(6 / 8)


@pytest.mark.parametrize("reasons, verdict", [
    ("3 node(s) had untolerated taint {node-role.kubernetes.io/master: }, 4 Insufficient cpu",
     "not supported"),
    ("20 node(s) didn't match Pod's node affinity/selector, 4 Insufficient nvidia.com/gpu. "
     "preemption: 0/24 nodes are available: 4 No preemption victims found", "not supported"),
    ("2 Insufficient nvidia.com/gpu, 2 node(s) had untolerated taint {team: vision}", "supported"),
], ids=["control-plane", "nodes-without-gpus", "reserved"])
def test_a_rule_counts_only_if_it_turned_a_gpu_node_away(ask, reasons, verdict):
    edit = rewrite("scheduler_events.csv", lambda text: text.replace(
        "4 node(s) Insufficient nvidia.com/gpu", f'"0/24 nodes are available: {reasons}."'))
    outcome = ask(BACKPRESSURE, Run(3, BACKPRESSURE, "quota"), Run(1), ["events", "scheduler"],
                  edit=edit)
    assert outcome.verdicts["placement"] == verdict


def test_long_waits_are_reported_without_any_gpu_metric(ask):
    outcome = ask(BACKPRESSURE, Run(3, BACKPRESSURE, "placement"), Run(1), ["events"])
    assert outcome.warnings == {"longer_waits", "placement", "could-not-check"}
    assert "longer_waits" in {row["check"] for row in outcome.timelines}
