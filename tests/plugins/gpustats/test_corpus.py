"""Real logs against the answers that pandas gave."""
import json
import statistics
from datetime import datetime, timezone

import numpy
import pytest

RATIOS = {"GRACT": "engine_active", "TENSO": "tensor_active", "DRAMA": "dram_active"}
COLUMNS = {
    **RATIOS, "pwr": "power_draw", "gtemp": "temperature_gpu", "mtemp": "temperature_memory",
    "sm": "utilization_gpu", "enc": "utilization_encoder", "dec": "utilization_decoder",
    "jpg": "utilization_jpeg", "ofa": "utilization_ofa", "mclk": "clocks_memory",
    "pclk": "clocks_sm", "gfx_activity": "utilization_gpu", "umc_activity": "utilization_memory",
    "mm_activity": "utilization_media", "socket_power": "power_draw", "gfx_0_clk": "clocks_sm",
    "mem_0_clk": "clocks_memory", "hotspot": "temperature_hotspot", "total_vram": "memory_total",
    "used_vram": "memory_used",
}


def close(value):
    return pytest.approx(value, rel=1e-9, abs=1e-3)


def column_of(metric, expected):
    if metric == "mem":
        return "temperature_memory" if "amd" in expected["format"] else "utilization_memory"
    return COLUMNS.get(metric, metric.replace(".current", "").replace(".", "_"))


def moment(text):
    time = datetime.fromisoformat(text)
    return time if time.tzinfo else time.replace(tzinfo=timezone.utc)


def check_samples(samples, expected):
    assert len(samples) == expected["sample_rows"]
    if expected["first_timestamp"]:
        times = [moment(row["time"]) for row in samples]
        assert min(times) == moment(expected["first_timestamp"])
        assert max(times) == moment(expected["last_timestamp"])
    for metric, figures in expected["metrics"].items():
        if metric == "edge":  # empty, so the hotspot stands in for it
            assert all(row["temperature_gpu"] == row["temperature_hotspot"] for row in samples)
            continue
        column, scale = column_of(metric, expected), 100 if metric in RATIOS else 1
        values = [float(row[column]) / scale for row in samples if row[column]]
        assert len(values) == figures["count"], metric
        if values:
            found = statistics.fmean(values), min(values), max(values)
            assert found == pytest.approx((figures["mean"], figures["min"], figures["max"]),
                                          abs=1e-6), metric
    for flag, counts in expected.get("reason_flags", {}).items():
        assert sum(row[flag] != "" for row in samples) == counts["count"]
        assert sum(row[flag] == "1" for row in samples) == counts["active"]
    for flag, active in expected.get("reason_mask_rows", {}).items():
        assert sum(row[flag] == "1" for row in samples) == active


def mean_by_time(samples):
    """The trapezoid's mean. The reference weighs samples equally, which is right only if they are
    evenly spaced."""
    seconds = [moment(row["time"]).timestamp() for row in samples]
    use = [float(row["utilization_gpu"]) for row in samples]
    steps = numpy.diff(seconds)
    return numpy.sum(steps * numpy.add(use[1:], use[:-1]) / 2) / numpy.sum(steps)


def check_mean(row, samples, figures, scale):
    if figures.get("util_mean") is None:
        assert "util_mean" not in figures or row["utilization_mean"] == ""
        return
    own = [one for one in samples if one["gpu"] == row["gpu"] and one["utilization_gpu"]]
    plain = statistics.fmean(float(sample["utilization_gpu"]) for sample in own)
    assert plain / scale == close(figures["util_mean"])
    if not own[0]["time"]:
        assert float(row["utilization_mean"]) / scale == close(figures["util_mean"])
    elif len(own) > 100 and row["gaps"] == "0":
        assert float(row["utilization_mean"]) == pytest.approx(mean_by_time(own), abs=0.5)


def check_gpus(gpus, samples, expected):
    assert len(gpus) == expected["gpus"]
    scale = 100 if expected["format"] == "dcgmi-dmon" else 1
    by_id = {row["uuid"] or name: row for name, row in gpus.items()}
    for name, figures in expected.get("per_gpu", {}).items():
        row = by_id[name.removeprefix("GPU ")]
        assert int(row["samples"]) == figures["rows"]
        check_mean(row, samples, figures, scale)
        for key, column, factor in [
                ("util_max", "utilization_max", scale),
                ("memory_used_max", "memory_peak", 1), ("energy_j", "energy", 1 / 3600)]:
            if figures.get(key) is not None:
                assert float(row[column]) / factor == close(figures[key]), key
            elif key in figures:
                assert row[column] == ""


def test_every_real_log(gpustats, corpus):
    files = json.loads((corpus / "gpustats" / "expected.json").read_text())["files"]
    assert len(files) >= 17
    for name, expected in files.items():
        print(name)
        arguments = [corpus / "gpustats" / name]
        if "columns" in expected:
            assert "--columns" in gpustats.refusal(None, *arguments)
            arguments += ["--columns", ",".join(expected["columns"])]
        samples = gpustats.samples(None, *arguments)
        check_samples(samples, expected)
        # The reference integrates power across gaps.
        has_gaps = (expected.get("max_interval_s") or 0) > 3600
        gpus = gpustats.gpus(None, *arguments, *["--max-gap", "7d"] * has_gaps)
        check_gpus(gpus, samples, expected)
        assert gpustats.health(None, *arguments)["skipped_rows"] == expected["malformed_rows"]


def test_real_logs_are_recognised(perfreport, corpus):
    for name in "smi_4xh200_no_id.log", "dcgmi_dmon_profiling.txt", "amdsmi_8xmi300x_metric.csv":
        assert perfreport.dump("gpus", corpus / "gpustats" / name)
