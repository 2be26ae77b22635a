"""A real Slurm runs a few jobs, the job recipe among them, and its sacct is read in every shape."""
import os
import subprocess

import pytest

from harness import BUILD, ROOT, Perfreport, pdf_text
from report_json import json_report
from services.server import INSTALLED

HERE = ROOT / "tests/services"
NAMESPACES = ["unshare", "--net", "--uts", "--pid", "--fork", "--mount-proc", "--kill-child"]
# It has no GPU to ask, so it says that one is idle.
NVIDIA_SMI = """#!/bin/sh
echo 'timestamp, uuid, utilization.gpu [%]'
while echo "$(date '+%Y/%m/%d %T.%3N'), GPU-0123456789ab, 0 %"; do sleep 0.1; done
"""
# What slurm_jobs.sh asks for: account, state, CPUs, GPUs, nodes and time limit.
ASKED = {"train": [("vision", "COMPLETED", "4", "2", "2", "600")],
         "a": [("speech", "FAILED", "1", "0", "1", "86400")],
         "sweep": [("speech", "COMPLETED", "1", "1", "1", "")] * 2,
         "recipe": [("vision", "COMPLETED", "1", "1", "1", "600")],
         "parts": [("vision", "COMPLETED", cpus, "0", "1", "") for cpus in "12"]}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    if os.geteuid() != 0:
        pytest.skip("slurmd must be root to start jobs")
    perfreport = Perfreport(tmp_path_factory.mktemp("slurm"))
    perfreport.write("bin/nvidia-smi", NVIDIA_SMI).chmod(0o755)
    subprocess.run(
        [*NAMESPACES, HERE / "slurm_cluster.sh", INSTALLED / "slurm", HERE / "slurm_jobs.sh",
         ROOT / "examples/recipes/slurm-job.sh"], cwd=perfreport.folder, check=True, timeout=90,
        env={"PATH": f"{perfreport.folder}/bin:{BUILD}:{os.environ['PATH']}", "TZ": "UTC",
             "HOME": str(perfreport.folder)})
    return perfreport


@pytest.mark.parametrize("shape", ["all", "bars", "closed", "tabs", "fixed", "epoch", "json",
                                   "no-header", "fixed-no-header"])
def test_each_shape_gives_the_jobs_that_were_asked_for(cluster, shape):
    fields = (cluster.folder / "fields").read_text().strip()
    options = ["--columns", fields] if "no-header" in shape else []
    result = cluster.run(f"{shape}.txt", "--dump", "jobs", *options)
    jobs = cluster.dump("jobs", f"{shape}.txt", *options)
    found = {}
    for job in jobs:
        found.setdefault(job["name"].split()[0], []).append(job)
    assert {name: [tuple(job[key] for key in ("account", "state", "cpus", "gpus", "nodes",
                                              "time_limit")) for job in found[name]]
            for name in ASKED} == ASKED
    assert [job["state"] for job in found["held"] + found["dropped"]] == ["PENDING", "CANCELLED"]
    assert sorted(job["job"] for job in found["sweep"]) == ["3_4", "3_5"]
    [train] = found["train"]
    assert train["node"] == "node01 and node02" and float(train["elapsed"]) >= 2
    assert float(train["gpu_hours"]) == pytest.approx(2 * float(train["elapsed"]) / 3600)
    assert (len(jobs), result.stderr) == (9, "")


@pytest.mark.parametrize("shape", ["default", "default-no-header"])
def test_the_default_fields(cluster, shape):
    jobs = cluster.dump("jobs", f"{shape}.txt")
    assert (len(jobs), sum(int(job["cpus"]) for job in jobs)) == (9, 13)


def test_the_recipes_log_is_reported_on_and_booked_to_its_job(cluster):
    assert "Job 4" in pdf_text(cluster.folder / "gpu-stats-4.pdf")
    cluster.write("both.conf",
                  "[source gpus]\npath = gpu-stats-*.csv\n[source jobs]\npath = all.txt\n")
    [job] = [job for job in cluster.dump("jobs", "-c", "both.conf") if job["idle_share"]]
    assert (job["name"], job["account"], job["idle_share"]) == ("recipe", "vision", "1")
    assert json_report(cluster, "-c", "both.conf")["sources"][1]["plugin"] == "slurm"
