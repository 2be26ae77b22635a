"""The output depends neither on -j nor on the processor. `make races` runs these under TSan."""
import csv
import gzip
import json
import os
import random

import pytest

from harness import ROOT
from trace_files import call, trace_text

ROWS = 12000  # several chunks


def gpu_log(chance):
    return "timestamp, uuid, utilization.gpu [%], power.draw [W]\n" + "".join(
        f"2026/03/02 08:{i // 240:02}:{i // 4 % 60:02}.000, GPU-0123456789abcdef012345678{i % 4}, "
        f"{chance.randrange(100)}, {chance.uniform(90, 700):.2f}\n" for i in range(ROWS))


def table_rows(chance):
    return "id,word,value\n" + "".join(
        f'{i},"{"w, " * chance.randrange(20)}",{chance.random()}\n' for i in range(ROWS))


def records(chance):
    return "".join(json.dumps({"model_id": f"m{i % 2}", "gpu_type": "G", "latency": chance.random(),
                               "timestamp": f"2026-03-02T08:{i % 60:02}:00Z"}) + "\n"
                   for i in range(100))


def job_log(chance):
    return "".join(f"2026-03-02T08:00:00.0000000Z filename='t{i % 50}.py', "
                   f"elapsed={chance.randrange(99)}, estimated_time=40\n" for i in range(ROWS // 4))


def accounting(chance):
    first = chance.randrange(10**6)
    return "JobID|User|State|Start|Elapsed|AllocTRES|NodeList\n" + "".join(
        f"{first + i}|u{i % 7}|COMPLETED|2026-03-02T08:{i % 60:02}:00|"
        f"{chance.randrange(24):02}:00:00|cpu=8,gres/gpu=1|n{i % 9}\n" for i in range(ROWS))


def trace(chance):
    pid = chance.randrange(1000)
    return trace_text(call("read", i / 100, chance.random() / 100, f"/d/{i % 9}", pid, ret=i)
                      for i in range(ROWS // 3))


def assert_same_everywhere(perfreport, *arguments):
    def files(jobs, **variables):
        perfreport.run(*arguments, "-j", jobs, "-o", f"j{jobs}", "--now", "2026-03-16", "-f",
                       "pdf,html,png,json,csv", env=variables)
        folder = perfreport.folder / f"j{jobs}"
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}

    alone = files(1, PERFREPORT_PORTABLE=1)
    assert len(alone) > 4 and files(5) == alone


@pytest.mark.parametrize("plugin, make", [("gpustats", gpu_log), ("table", table_rows),
                                          ("hfbench", records), ("ghbalance", job_log),
                                          ("iotrace", trace), ("slurm", accounting)])
def test_a_plugin(perfreport, plugin, make):
    chance = random.Random(1)
    for number in range(3):
        content = make(chance).encode()
        perfreport.write(f"in/{number}", gzip.compress(content, 1) if number == 1 else content)
    assert_same_everywhere(perfreport, "-p", plugin, "in")


def test_the_weekly_report(perfreport):
    assert_same_everywhere(perfreport, "-c", ROOT / "configs/weekly.conf")


def test_the_default_follows_the_allowed_processors(perfreport):
    perfreport.write("a.csv", "a,b\n1,2\n")
    result = perfreport.run(
        "-v",
        "--dump",
        "rows",
        "a.csv",
        preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]),
    )
    assert "using 1 thread\n" in result.stderr


@pytest.mark.parametrize("jobs", [1, 3])
def test_the_source_after_the_accounting_keeps_its_encoding(perfreport, jobs):
    perfreport.write("sacct.txt", accounting(random.Random(2)))
    for number in range(2):
        perfreport.write(f"in/{number}.csv", f"site,kw\nZ\xfcrich,{number + 2}\n".encode("cp1252"))

    def report(path, status):
        config = perfreport.write("r.conf", f"""[source jobs]\npath = sacct.txt
[source power]\nplugin = table\npath = {path}\nencoding = windows-1252
[tile all]\nfrom = power\nfilter = site == "Zürich"\nlabel = All\nvalue = sum(kw)\n""")
        return perfreport.run("-c", config, "-j", jobs, "-f", "json", "-o", ".", status=status)

    for path in "in", "in/*.csv":
        report(path, 0)
        tiles = json.loads((perfreport.folder / "r.json").read_text())["tiles"]
        assert [tile["value"] for tile in tiles if tile["label"] == "All"] == [5]
    assert "no file matches" in report("in/*.tsv", 3).stderr


@pytest.mark.parametrize("plugin, make", [("gpustats", gpu_log), ("table", table_rows),
                                          ("hfbench", records), ("ghbalance", job_log),
                                          ("iotrace", trace), ("slurm", accounting)])
def test_a_source_that_starts_beside_the_accounting(perfreport, plugin, make):
    perfreport.write("sacct.txt", accounting(random.Random(2)))
    perfreport.write("in", make(random.Random(2)))
    assert_same_everywhere(perfreport, "-c", perfreport.write(
        "r.conf", f"[source jobs]\npath = sacct.txt\n[source next]\nplugin = {plugin}\npath = in"))


@pytest.mark.parametrize("jobs", [1, 4])
def test_logs_get_their_owners_from_accounting_that_is_slower_to_read(perfreport, jobs):
    """The logs are of the last 600 jobs. Job N is user N % 7's, and runs on node N % 9."""
    lines = ["JobID|User|State|Start|Elapsed|AllocTRES|NodeList"] + [
        f"{job}|u{job % 7}|COMPLETED|2026-03-02T08:00:00|01:00:00|gres/gpu=1|n{job % 9}"
        for job in range(1000, 41000)]
    perfreport.write("sacct.txt", "\n".join(lines) + "\n")
    logged = range(40400, 41000)
    for job in logged:
        samples = "".join(f"2026/03/02 08:0{minute}:00, GPU-{job}, 50\n" for minute in range(3))
        perfreport.write(f"in/gpu-stats-{job}.csv", "timestamp, uuid, utilization.gpu\n" + samples)
    config = perfreport.write("r.conf", """[source jobs]\npath = sacct.txt
[source gpus]\npath = in/*.csv\n[table owners]\nfrom = gpus.usage\nshow = yes\n""")
    perfreport.run("-c", config, "-j", jobs, "-f", "csv", "-o", ".")
    (path,) = perfreport.folder.rglob("*owners.csv")
    rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
    found = {(row["job"], row["user"], row["node"]) for row in rows}
    assert found == {(str(job), f"u{job % 7}", f"n{job % 9}") for job in logged}


@pytest.mark.parametrize("broken, sound", [("jobs", "gpus"), ("gpus", "jobs")])
def test_either_of_two_sources_that_overlap_fails_alone(perfreport, broken, sound):
    perfreport.write("jobs", accounting(random.Random(2)))
    perfreport.write("gpus", gpu_log(random.Random(2)))
    perfreport.write(broken, "Nothing that either reads\n")
    config = perfreport.write("r.conf", """[source jobs]\nplugin = slurm\npath = jobs
[source gpus]\nplugin = gpustats\npath = gpus\n""")
    result = perfreport.run("-c", config, "-j", 3, "-f", "json", "-o", ".", status=3)
    assert f"Read {sound}: 12,000 " in result.stderr and f"Read {broken}" not in result.stderr
