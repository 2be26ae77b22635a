"""The per-GPU figures, the findings and the default report."""
import itertools
import random
import subprocess

import numpy
import pytest
from PIL import Image

from harness import ROOT, pdf_text

TEN_MINUTES = range(0, 600, 10)


def messages(findings):
    assert all(finding["advice"] for finding in findings.values())
    return {name: finding["message"] for name, finding in findings.items()}


def busy(gpustats, *percents, seconds=TEN_MINUTES):
    log = gpustats.log("utilization.gpu", lambda _, gpu: percents[gpu], seconds, len(percents))
    return messages(gpustats.findings(log))


def test_figures_equal_numpy(gpustats):
    chance = random.Random(1)
    use = numpy.array([chance.choice([0, chance.randrange(101)]) for _ in range(20000)])
    log = gpustats.log("utilization.gpu, memory.used, memory.free",
                       lambda s, _: f"{use[s]}, {use[s] * 6}, {800 - use[s] * 6}", range(len(use)))
    gpu = gpustats.gpus(log)["0"]
    expected = {"utilization_mean": use.mean(), "utilization_p95": numpy.percentile(use, 95),
                "idle_share": (use == 0).mean(), "memory_peak": 600, "memory_share": 0.75}
    assert {name: float(gpu[name]) for name in expected} == pytest.approx(expected)


def test_a_healthy_job_has_no_findings(gpustats):
    assert busy(gpustats, 95, 88, 91) == {}


def test_unused_low_and_lagging_gpus(gpustats):
    assert busy(gpustats, 90, 92, 94, 0, 12, 60) == {
        "unused": "GPU 3 went unused for 9 min 50 s.",
        "low-use": "GPU 4 averaged only 12% utilization for 9 min 50 s.",
        "imbalance": "GPU 5 averaged 60% utilization, against 90% for the others."}


def test_short_logs_and_unknown_use_are_not_judged(gpustats):
    assert busy(gpustats, 90, 12, seconds=range(100)) == {}
    log = gpustats.log("mig.mode.current, utilization.gpu", lambda *_: "Enabled, [N/A]", range(20))
    assert list(gpustats.findings(log)) == ["mig"]


def test_each_gpu_has_its_own_finding(gpustats):
    log = gpustats.log("utilization.gpu", lambda _, gpu: 90 * (gpu < 40), TEN_MINUTES, 64)
    assert gpustats.facts(log) == {("unused", f"gpu={gpu}") for gpu in range(40, 64)}


def test_thresholds_are_options(gpustats):
    log = gpustats.log("utilization.gpu", lambda _, gpu: [90, 75, 30][gpu], TEN_MINUTES, 3)
    assert gpustats.facts(log) == {("imbalance", "gpu=2")}
    assert gpustats.facts(log, "--low-use-up-to", 40) == {("low-use", "gpu=2")}
    assert gpustats.facts(log, "--unused-below", 35, "--imbalance-from", 10) == {
        ("unused", "gpu=2"), ("imbalance", "gpu=1")}
    assert gpustats.facts(log, "--judge-after", "1h") == set()


def test_a_gpu_idle_for_days_of_a_longer_log(gpustats):
    """From Wednesday 08:00 to the following Monday, but for one blip."""
    def use(second, gpu):
        return 90 if gpu == 0 or second < 2 * 86400 else 2 * (second == 4 * 86400)

    log = gpustats.log("utilization.gpu", use, range(0, 7 * 86400, 600), 2)
    assert gpustats.facts(log) == {("idle", "gpu=1")}
    message = gpustats.findings(log)["idle"]["message"]
    assert message.startswith("GPU 1 sat idle for ") and "from Wed 4 Mar at 08:00" in message
    assert gpustats.facts(log, "--idle-after", "6d") == {("imbalance", "gpu=1")}


def test_a_count_of_errors_that_grew_across_the_edge_of_the_period(gpustats, perfreport):
    fields = "uuid, ecc.errors.uncorrected.volatile.total"
    for name, day, errors in ("old", 0, 1), ("new", 20, 3):
        seconds = range(day * 86400, day * 86400 + 600, 10)
        perfreport.write(f"{name}.csv",
                         gpustats.log(fields, lambda *_: f"GPU-a, {errors}", seconds))
    for _ in "without the cache", "with it":
        report = gpustats.report(None, "old.csv", "new.csv", "--period", "2026-03-22")
        assert [found["message"] for found in report["findings"]] == [
            "GPU-a had 2 new uncorrected memory errors."]


def test_one_nodes_log_stops(gpustats, perfreport):
    for node, hours in ("n1", 72), ("n2", 72), ("n3", 5):
        seconds = range(0, hours * 3600, 600)
        perfreport.write(f"logs/gpu-{node}.csv",
                         gpustats.log("utilization.gpu", lambda *_: 90, seconds))
    for period in [], ["--period", "2026-03-02"], ["--period", "2026-03-04"]:
        assert gpustats.facts(None, "logs", *period) == {("log-stopped", "node=n3")}
    assert gpustats.facts(None, "logs", "--stopped-after", "3d") == set()


def test_a_nodes_log_may_give_way_to_logs_of_its_jobs(gpustats, perfreport):
    def write(name, node, hours):
        seconds = range(hours.start * 3600, hours.stop * 3600, 600)
        perfreport.write(f"logs/{name}.csv", gpustats.log(
            "uuid, utilization.gpu", lambda *_: f"GPU-{node}, 90", seconds))

    for node, hours in ("n1", 72), ("n2", 5), ("n3", 5):
        write(f"gpu-{node}", node, range(hours))
    write("gpu-stats-1001", "n2", range(30, 40))
    assert gpustats.facts(None, "logs") == {("log-stopped", "node=n3")}


def test_throttling_by_cause(gpustats):
    def mask(second, gpu):
        return hex([0x4, 0x20, 0x88][gpu] if second < 150 * (gpu + 1) else 0x1)

    found = gpustats.findings(gpustats.log("clocks_event_reasons.active", mask, TEN_MINUTES, 3))
    assert messages(found) == {
        "power-cap": "GPU 0 ran into the power cap 25% of the time.",
        "thermal-throttling": "GPU 1 slowed down for heat 50% of the time.",
        "hardware-slowdown": "GPU 2 had clocks cut by the hardware 75% of the time."}
    assert found["hardware-slowdown"]["severity"] == "critical"


def test_counters_stand_in_for_flags(gpustats):
    log = gpustats.log("clocks_event_reasons_counters.sw_thermal_slowdown [us], "
                       "ecc.errors.uncorrected.volatile.total",
                       lambda second, _: f"{7000000 + second * 250000} us, {3 + second // 250}",
                       TEN_MINUTES)
    assert messages(gpustats.findings(log)) == {
        "thermal-throttling": "GPU 0 slowed down for heat 25% of the time.",
        "memory-errors": "GPU 0 had 2 new uncorrected memory errors."}


def test_memory_nearly_full(gpustats):
    log = gpustats.log("memory.used, memory.total", lambda _, gpu: f"{9728 + gpu * 256}, 10496",
                       TEN_MINUTES, 2)
    assert messages(gpustats.findings(log))["memory-full"].startswith("GPU 1 nearly ran out")


@pytest.mark.parametrize("cell, finding, words", [
    ("[GPU is lost]", "lost", "GPU 1 was lost to the driver on Mon 2 Mar at 08:05 (gpu.csv:63)."),
    ("[Unknown Error]", "read-errors", "30 times, first on Mon 2 Mar at 08:05"),
    (None, "vanished", "on Mon 2 Mar at 08:04. Its neighbours went on for 5 min more."),
])
def test_lost_gpus(gpustats, cell, finding, words):
    log = gpustats.log("utilization.gpu", lambda second, gpu: cell if gpu and second >= 300 else 90,
                       TEN_MINUTES, 2)
    found = messages(gpustats.findings(log))
    assert list(found) == [finding] and words in found[finding]


def test_a_later_run_on_other_gpus_loses_none(gpustats):
    log = gpustats.log("utilization.gpu", lambda second, gpu: 90 if gpu == second // 300 else None,
                       TEN_MINUTES, 2)
    assert gpustats.findings(log) == {}


def test_a_smaller_run_appended_to_a_log_loses_none(gpustats):
    def run(seconds, gpus):
        return gpustats.log("utilization.gpu", lambda *_: 90, seconds, gpus)

    assert gpustats.facts(run(range(0, 300, 10), 4) + run(range(300, 600, 10), 2)) == set()
    header_each_sweep = "".join(run([second], 3 - second // 300) for second in TEN_MINUTES)
    assert gpustats.facts(header_each_sweep) == {("vanished", "gpu=2")}


def test_the_drivers_own_message(gpustats):
    log = gpustats.log("utilization.gpu", lambda *_: 90, range(3))
    log += "Unable to determine the device handle for GPU0000:3B:00.0: Unknown Error\n"
    assert "device handle for GPU0000:3B" in gpustats.findings(log)["driver-fault"]["message"]


def test_a_log_alone_gives_the_picture_the_page_and_the_pdf(perfreport, tmp_path):
    log = (ROOT / "configs" / "data" / "gpu-nightly-node01.csv").read_text()
    perfreport.run(perfreport.write("gpu-stats-15140945.csv", log).name)
    assert Image.open(tmp_path / "gpu-stats-15140945.png").width == 1100
    assert "slowed down for heat" in (tmp_path / "gpu-stats-15140945.html").read_text()
    text = pdf_text(tmp_path / "gpu-stats-15140945.pdf")
    mean = numpy.mean([int(line.split(", ")[2]) for line in log.splitlines()[2:]])
    for title in (f"GPU utilization (mean {mean:.1f}%)", "Memory utilization", "Memory used",
                  "Temperature", "Software thermal slowdown", "SM clock", "Power"):
        assert title in text
    assert "Utilization of each GPU" not in text


def test_many_gpus_get_a_heat_map_and_absent_columns_no_panel(gpustats, perfreport, tmp_path):
    log = gpustats.log("utilization.gpu", lambda _, gpu: 30 + gpu, TEN_MINUTES, 64)
    perfreport.run("-f", "pdf", perfreport.write("many.csv", log).name)
    text = pdf_text(tmp_path / "many.pdf")
    assert "Utilization of each GPU" in text and "SM clock" not in text


@pytest.fixture
def cluster(gpustats, perfreport):
    """Twelve nodes of 8 GPUs with three jobs each. node07 runs hot, and job 205 is idle."""
    for node in range(12):
        for turn in range(3):
            def cells(_, gpu):
                use = 0 if (turn, node) == (1, 5) else 80
                return f"GPU-{node}-{gpu}, {use}, " + ("91, Active" if node == 7 else "60, 0")

            seconds = range(turn * 7200, (turn + 1) * 7200, 600)
            log = gpustats.log("uuid, utilization.gpu, temperature.gpu, sw_thermal_slowdown",
                               cells, seconds, 8)
            perfreport.write(f"logs/gpu-stats-{turn + 1}{node:02}-node{node:02}.csv", log)
    return "logs"


def test_a_clusters_chart_has_the_hot_gpus_and_the_mean(gpustats, perfreport, cluster):
    assert gpustats.facts(None, cluster) == {("unused", "job=205")} | {
        ("thermal-throttling", f"node=node07 gpu={gpu}") for gpu in range(8)}
    heat = {row["gpu"]: float(row["temperature_gpu"])
            for row in perfreport.dump("activity", cluster)}
    assert heat == pytest.approx({"Mean of all GPUs": (11 * 60 + 91) / 12}
                                 | {f"node07 GPU {gpu}": 91 for gpu in range(8)})


def write_hot_jobs(gpustats, perfreport):
    """72 GPUs draw 400 W in two jobs, 6 hours apart. One is at 93 °C, but 57 °C in the end."""
    def cells(second, gpu):
        is_hot = gpu == 0 and second < 9 * 3600
        return f"GPU-{gpu}, 80, 400, " + ("93, Active" if is_hot else "57, Not Active")

    for job, hour in (1001, 0), (1002, 8):
        perfreport.write(f"logs/gpu-stats-{job}-node1.csv", gpustats.log(
            "uuid, utilization.gpu, power.draw, temperature.gpu, sw_thermal_slowdown", cells,
            range(hour * 3600, (hour + 2) * 3600, 60), 72))


def test_a_clusters_power_does_not_dip_where_a_log_starts(gpustats, perfreport):
    write_hot_jobs(gpustats, perfreport)
    power = [float(row["power_draw"]) for row in perfreport.dump("activity", "logs")
             if row["power_draw"]]
    assert len(power) > 100 and power == pytest.approx([400] * len(power))


def test_a_storys_chart_has_the_gap_between_jobs_and_marks_the_heat(gpustats, perfreport):
    write_hot_jobs(gpustats, perfreport)
    values = gpustats.report(None, "logs")["page_one"]["stories"][0]["evidence"]["values"]
    assert [value for value, _ in itertools.groupby(values)] == [93, None, 93, 57]
    perfreport.run("logs", "-f", "pdf", "--name", "r")
    page = subprocess.run(["pdftohtml", "-xml", "-stdout", "-i", "-l", "1", "r.pdf"], text=True,
                          cwd=perfreport.folder, capture_output=True, check=True).stdout
    assert ">57 °C<" in page and "<b>57 °C</b>" not in page


def test_a_clusters_report_is_by_node_and_job(perfreport, cluster, tmp_path):
    perfreport.run(cluster, "-f", "pdf,png", "--name", "r")
    text = pdf_text(tmp_path / "r.pdf")
    assert "Utilization of each node" in text and "Utilization of each GPU" not in text
    assert "First 10 of 36 rows" in text and "First 16 of 96 rows" in text
    nodes = {row["node"]: row for row in perfreport.dump("nodes", cluster)}
    assert (nodes["node05"]["gpus"], nodes["node07"]["thermal_share"]) == ("8", "1")
    assert float(nodes["node05"]["utilization_mean"]) == pytest.approx(80 * 2 / 3)
