"""Saved scrapes. Queries to a server are tested in tests/services."""
import gzip
import json
import random

import pytest

from harness import pdf_text


def test_real_scrapes(perfreport, corpus):
    folder = corpus / "warehouse"
    blank = perfreport.dump("samples", folder / "dcgm-blank-value.prom")
    assert [(row["value"], row["unit"]) for row in blank] == [
        ("139", "MHz"), ("405", "MHz"), ("", "°C")]
    mig = [row for row in perfreport.dump("samples", folder / "dcgm-a100-mig.prom")
           if row["metric"] == "DCGM_FI_PROF_DRAM_ACTIVE"]
    assert [(row["node_name"], row["mig_instance"]) for row in mig] == [
        ("ub20-a100-k8s", ""), ("ub20-a100-k8s", "13")]
    first = perfreport.dump("histograms", folder / "vllm-excerpt.prom")[0]
    # One request, in the bucket from 0.25 to 0.5.
    assert (first["title"], first["count"], first["p50"]) == ("Time to first token", "1", "0.375")


@pytest.mark.parametrize("metric, value, expected", [
    ("DCGM_FI_DEV_GPU_TEMP", "2147483632", ""),
    ("DCGM_FI_DEV_POWER_USAGE", "140737488355330.0", ""),
    ("DCGM_FI_DEV_NEW_FIELD", "9.223372036854776e+18", ""),
    ("DCGM_FI_DEV_MEMORY_TEMP", "0", ""),
    ("DCGM_FI_DEV_GPU_UTIL", "0", "0"),
    ("DCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION", "2147490000", "2147490000"),
    ("node_memory_free_bytes", "2147483632", "2147483632"),
    ("anything", "NaN", ""),
])
def test_no_reading(perfreport, metric, value, expected):
    path = perfreport.write("a.prom", f"{metric} {value}\n")
    assert perfreport.dump("samples", path)[0]["value"] == expected


def test_any_label_value_survives(perfreport):
    generator = random.Random(1)
    values = sorted({"x" + "".join(generator.choices('ab"\\\n{}#=, é', k=6)) for _ in range(300)})
    lines = [f'm{{z="1", v={json.dumps(value, ensure_ascii=False)},}} {n} # {{id="7"}} 1\r\n'
             for n, value in enumerate(values)]
    path = perfreport.write("a.prom.gz", gzip.compress(("\ufeff" + "".join(lines)).encode()))
    rows = perfreport.dump("samples", path, "--keep-labels", "v")
    assert [(row["v"], int(row["value"])) for row in rows] == [
        (value, n) for n, value in enumerate(values)]


def test_counters_restart_and_files_come_in_any_order(perfreport):
    perfreport.write("s/a.prom", 'jobs_total{b="2",a="1"} 4 1772409630000\n'
                                 'jobs_total{b="2",a="1"} 9 1772409640000\n')
    perfreport.write("s/b.prom", 'jobs_total{a="1",b="2",c=""} 100 1772409610\n'
                                 'jobs_total{a="1",b="2"} 130 1772409620.0\n# EOF\n')
    row, = perfreport.dump("series", "s")
    assert (row["kind"], row["increase"], row["last"], row["mean"]) == ("counter", "39", "9", "")
    assert [row["value"] for row in perfreport.dump("trends", "s")] == ["3", "0.4", "0.5"]


def test_a_histogram_is_the_difference_between_scrapes(perfreport):
    for name, (low, high, total) in {"1.prom": (90, 90, 5), "2.prom": (90, 100, 20)}.items():
        buckets = [f't_seconds_bucket{{le="{bound}"}} {count}\n'
                   for bound, count in [(1, low), (2, high), ("+Inf", high)]]
        perfreport.write(name, "".join(buckets) + f"t_seconds_sum {total}\n")
    row, = perfreport.dump("histograms", "1.prom", "2.prom")
    assert [row[name] for name in ("count", "mean", "p50", "p95")] == ["10", "1.5", "1.5", "1.95"]


def test_an_error_code_is_a_finding_and_has_no_mean(perfreport):
    path = perfreport.write("a.prom", "".join(
        f'DCGM_FI_DEV_XID_ERRORS{{gpu="{gpu}",UUID="GPU-{gpu}",Hostname="n1"}} {code} {time}\n'
        for time, gpu, code in [(1772409600, 0, 0), (1772409600, 1, 0), (1772409660, 1, 79)]))
    assert [row["mean"] for row in perfreport.dump("series", path)] == ["", ""]
    perfreport.run(path, "-f", "pdf", "--fail-on", "warning", status=4)
    assert "XID error 79 occurred on n1 GPU 1." in pdf_text(perfreport.folder / "a.pdf")


@pytest.mark.parametrize("line, cause", [
    ('m{a="1" 2\n', "not closed"), ("m{a=1} 2\n", "name=\"value\""), ("m 1,5\n", "not a number"),
    ('m{a="1",a="2"} 2\n', "given twice"), ('m{a="1" b="2"} 2\n', "comma"),
    ("m 1 soon\n", "timestamp"), ("m 1 2 3\n", "more than"), ("<html>\n", "metric's name"),
    ("m 12", "cut short"),
])
def test_bad_lines_are_counted_or_refused(perfreport, line, cause):
    perfreport.write("a.prom", "good 1\n" + line)
    perfreport.run("-p", "prometheus", "a.prom", "-f", "json")
    source, = json.loads((perfreport.folder / "a.json").read_text())["sources"]
    assert (source["rows"], source["skipped_rows"], source["remarks"][0]["line"]) == (1, 1, 2)
    perfreport.write("a.prom", line)
    message = perfreport.run("-p", "prometheus", "a.prom", status=1).stderr
    assert "a.prom:1: " in message and cause in message


def test_a_source_is_files_or_a_server(perfreport):
    assert "give either" in perfreport.run("-p", "prometheus", "--query", "up", status=1).stderr
