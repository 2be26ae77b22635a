"""Options, subcommands, exit statuses and the files that a run leaves."""
import gzip
import json
import os
import pty
import subprocess
import time

import pytest

from harness import PROGRAM, ROOT, environment, pdf_text

DATA = "time,host,load\n2026-03-02T00:00:00Z,a,2\n2026-03-02T00:01:00Z,a,40\n"
GOOD = "[report]\nformats = json\n[source good]\nplugin = table\npath = data.csv\n"
GONE = "[source gone]\nplugin = table\npath = gone.csv\n"
CHECK = "[check busy]\nfrom = good.rows\nwhen = load > 10\nmessage = {host} is at {load}\n"


@pytest.fixture
def site(perfreport):
    perfreport.write("data.csv", DATA)
    return perfreport


@pytest.mark.parametrize("config, flags, status", [
    (GOOD, [], 0),
    (GOOD + CHECK, [], 0),
    (GOOD + CHECK, ["--fail-on", "critical"], 0),
    (GOOD + CHECK, ["--fail-on", "warning"], 4),
    (GOOD + CHECK, ["--fail-on=info"], 4),
    (GOOD + GONE, [], 3),
    (GOOD + GONE + CHECK, ["--fail-on", "warning"], 4),
    (GOOD + GONE, ["--strict"], 1),
    (GONE, [], 1),
    (GOOD, ["-o", "data.csv/below"], 1),
    (GOOD, ["--fail-on", "bad"], 2),
    (GOOD, ["--titel", "x"], 2),
    (GOOD, ["-f", "doc"], 2),
    (GOOD, ["-j", "0"], 2),
    (GOOD, ["-Z"], 2),
    (GOOD, ["--now"], 2),
    (GOOD, ["--dump", "nothing"], 2),
])
def test_exit_status(site, config, flags, status):
    site.write("a.conf", config)
    site.run("-c", "a.conf", *flags, status=status)
    assert (site.folder / "a.json").exists() == (status in (0, 3, 4))


def test_without_arguments_it_shows_the_usage(perfreport):
    assert "Usage:" in perfreport.run(status=2).stdout
    assert "--fail-on" in perfreport.run("--help").stdout
    assert perfreport.run("--version").stdout.startswith("perfreport ")


def test_one_input_names_the_files(site):
    result = site.run("data.csv")
    assert result.stdout == ""
    assert "2 rows" in result.stderr and "data.pdf" in result.stderr
    assert {"data.pdf", "data.html", "data.png"} <= {path.name for path in site.folder.iterdir()}
    assert site.run("data.csv", "-q").stderr == ""


def test_paths_may_be_folders_globs_compressed_or_standard_input(site):
    site.write("logs/a.csv", DATA)
    site.write("logs/deep/b.dat", gzip.compress(DATA.replace("03-02", "03-03").encode("utf-16")))
    assert len(site.dump("rows", "-p", "table", "logs")) == 4
    assert len(site.dump("rows", "logs/*.csv")) == 2
    assert len(site.dump("rows", "-", stdin=DATA.encode())) == 2


def test_a_failed_source_is_named_in_the_report_and_the_rest_is_made(site):
    site.write("a.conf", GOOD + GONE + "[chart late]\nfrom = gone.rows\n")
    assert "gone.csv" in site.run("-c", "a.conf", "-f", "pdf", status=3).stderr
    text = pdf_text(site.folder / "a.pdf")
    assert "The source gone failed" in text and "gone.csv" in text
    assert "The chart late could not be made" in text


def test_a_failed_strict_run_keeps_the_earlier_report(site):
    site.write("a.conf", GOOD)
    site.run("-c", "a.conf")
    before = (site.folder / "a.json").read_bytes()
    (site.folder / "data.csv").unlink()
    site.run("-c", "a.conf", "--strict", status=1)
    assert (site.folder / "a.json").read_bytes() == before


def test_an_output_never_replaces_an_input(perfreport):
    perfreport.write("runs.json", '[{"a": 1}, {"a": 2}]')
    assert "will not overwrite" in perfreport.run("runs.json", "-f", "json", status=1).stderr
    assert json.loads((perfreport.folder / "runs.json").read_text()) == [{"a": 1}, {"a": 2}]


def test_init_writes_a_config_that_runs_from_anywhere(site):
    site.write("odd, name/x.csv", "size,cost\n1,2\n3,4\n")
    gpu_log = ROOT / "configs/data/gpu-nightly-node01.csv"
    site.write("elsewhere/a.conf", site.run("init", "odd, name", gpu_log).stdout)
    site.run("-c", "elsewhere/a.conf", "-f", "json")
    report = json.loads((site.folder / "elsewhere/reports/a.json").read_text())
    assert sorted(source["plugin"] for source in report["sources"]) == ["gpustats", "table"]


def test_init_names_a_subfolder_that_one_source_has_whole(perfreport):
    log = (ROOT / "configs/data/gpu-nightly-node01.csv").read_text()
    for name, text in [("runs/gpu/a/1.csv", log), ("runs/gpu/b/2.csv", log), ("runs/x.csv", DATA)]:
        perfreport.write(f"in/{name}", text)
    config = perfreport.run("init", "in").stdout
    paths = [line.split("/in/")[1] for line in config.splitlines() if line.startswith("path")]
    assert paths == ["runs/gpu/", "runs/x.csv"]


def test_init_never_replaces_a_file(site):
    site.run("init", "data.csv", "-c", "a.conf")
    site.run("-c", "a.conf", "--check")
    assert "exists" in site.run("init", "data.csv", "-c", "data.csv", status=1).stderr
    assert (site.folder / "data.csv").read_text() == DATA


def test_every_default_report_can_be_copied_into_a_config(perfreport):
    names = [line.split()[0] for line in perfreport.run("plugins").stdout.splitlines()]
    assert {"gpustats", "table"} <= set(names)
    required = {"playbook": "playbook = distributed_straggler\nrun = a\nbaseline = b\n"}
    for name in names:
        _, _, report = perfreport.run("plugins", name).stdout.partition("# The default report")
        if report:
            source = f"[source {name}]\nplugin = {name}\npath = x\nreport = none\n"
            source += required.get(name, "") + "#"
            perfreport.write("copy.conf", source + report)
            perfreport.run("-c", "copy.conf", "--check")


def test_a_terminal_shows_progress_while_input_is_slow(perfreport):
    terminal, inner = pty.openpty()
    os.mkfifo(perfreport.folder / "slow.csv")
    process = subprocess.Popen([PROGRAM, "-p", "table", "slow.csv", "-f", "json"], stderr=inner,
                               cwd=perfreport.folder, env=environment(perfreport.folder))
    with open(perfreport.folder / "slow.csv", "w") as pipe:
        time.sleep(0.5)
        pipe.write(DATA)
    assert process.wait() == 0
    assert b"\r\x1b[KReading table" in os.read(terminal, 4096)
    os.close(terminal)
    os.close(inner)


def test_the_nightly_example_runs(perfreport):
    perfreport.run("-c", ROOT / "configs/nightly.conf", "-o", ".")
    assert "made-up" in pdf_text(perfreport.folder / "nightly.pdf")
