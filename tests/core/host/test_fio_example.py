"""examples/fio, on what the real fio writes. Its terse format gives the expected figures."""
import json
import subprocess

import pytest

from harness import ROOT, pdf_text

EXAMPLE = ROOT / "examples/fio"
LOCAL = ("--plugin-dir", EXAMPLE)
SYSTEM = {"PATH": "/usr/bin:/bin"}
# Fields of terse version 3, from 0, as fio(1) lists them. Each direction has a block of 41.
NAME, READ, WRITE = 2, 5, 46
KIB_PER_S, IOPS, MEAN_US, PERCENTILES = 1, 2, 10, slice(12, 32)


def fio(perfreport, *arguments, formats="json"):
    """Appends to out.json all that it prints, as `>>` would."""
    result = subprocess.run(
        ["fio", f"--output-format={formats}", "--filename=scratch", "--size=512k", *arguments],
        cwd=perfreport.folder, capture_output=True, text=True)
    with open(perfreport.folder / "out.json", "a") as file:
        file.write(result.stdout)
    return [line.split(";") for line in result.stdout.splitlines() if line.startswith("3;")]


def results(perfreport):
    return perfreport.dump("results", *LOCAL, "out.json", env=SYSTEM)


def test_copies_of_a_job_add_up(perfreport):
    terse = fio(perfreport, "--name=mix", "--rw=randrw", "--numjobs=2", formats="terse,json")
    rows = results(perfreport)
    assert [(row["workload"], row["direction"]) for row in rows] == [
        ("mix", "read"), ("mix", "write")]
    assert [fields[NAME] for fields in terse] == ["mix", "mix"]
    for row, start in zip(rows, (READ, WRITE)):
        blocks = [fields[start:] for fields in terse]
        assert float(row["bandwidth"]) == pytest.approx(
            sum(int(block[KIB_PER_S]) for block in blocks) * 1024, abs=2048)
        assert float(row["iops"]) == pytest.approx(sum(int(block[IOPS]) for block in blocks), abs=2)
        means = [float(block[MEAN_US]) for block in blocks]
        assert min(means) - 0.001 <= float(row["mean"]) / 1000 <= max(means) + 0.001
        tails = [int(cell.split("=")[1]) for block in blocks for cell in block[PERCENTILES]
                 if cell.startswith("99.000000%")]
        assert int(float(row["p99"]) / 1000) == max(tails)


def test_interim_reports_are_dropped_and_appended_runs_are_not(perfreport):
    fio(perfreport, "--name=a", "--rw=read", "--time_based", "--runtime=1", "--rate_iops=200",
        "--status-interval=300ms", "--unified_rw_reporting=both")
    assert (perfreport.folder / "out.json").read_text().count('"fio version"') > 1
    fio(perfreport, "--name=a", "--rw=read")
    fio(perfreport, "--name=a", "--rw=randrw", "--unified_rw_reporting=mixed")
    assert [row["direction"] for row in results(perfreport)] == ["read", "read", "mixed"]


def test_a_failed_job_and_a_slow_one_are_findings(perfreport):
    fio(perfreport, "--name=good", "--rw=write", "--name=lost", "--stonewall", "--rw=read",
        "--filename=absent", "--allow_file_create=0")
    fio(perfreport, "--name=odd", "--rw=read", "--verify=pattern", "--verify_pattern=0x77")
    perfreport.run(*LOCAL, "out.json", "--max-p99", "0", "-f", "json,pdf", "--name", "r",
                   env=SYSTEM)
    found = json.loads((perfreport.folder / "r.json").read_text())["findings"]
    assert {(item["id"], item["about"]["workload"]) for item in found} == {
        ("io-error", "lost"), ("io-error", "odd"), ("slow-tail", "good"), ("slow-tail", "odd")}
    assert "Bandwidth by workload" in pdf_text(perfreport.folder / "r.pdf")
