"""The raw store in a folder: write-once, kills and races."""
import json
import shutil
import signal

import pytest

from harness import fault
from warehouse_runs import SMALL_RUN_COUNTS, Warehouse, sha256, small_run, snapshot

NO_ROWS = [0] * len(SMALL_RUN_COUNTS)


def test_files_are_stored_as_they_are_under_a_manifest(warehouse):
    files = {**small_run(), ".hidden": "h", "empty": "", "gpu.nsys-rep.gz": b"\x1f\x8b\x00cut"}
    (warehouse.perfreport.folder / warehouse.write("runs/a", files) / "link").symlink_to("empty")
    assert "link is a link" in warehouse.ingest("a", files).stderr
    text = (warehouse.folder / "raw/a/manifest.json").read_text()
    listed = json.loads(text)["files"]
    assert [(file["path"], file["sha256"]) for file in listed] == sorted(
        (name, sha256(content)) for name, content in files.items())
    assert [file["class"] for file in listed] == [
        "other", "other", "profiler_reports", "logs", "exported_metrics", "manifests",
        "exported_metrics"]
    row, = warehouse.query("SELECT * FROM artifact_lineage_dim")
    assert (row["artifact_manifest_digest"], row["complete"]) == ("sha256:" + sha256(text), "1")
    for file in listed:
        stored = (warehouse.folder / row["raw_location"] / file["path"]).read_bytes()
        assert (sha256(stored), len(stored)) == (file["sha256"], file["size"])


def test_a_repeat_changes_nothing_and_other_bytes_are_refused(warehouse):
    warehouse.ingest("a", small_run())
    before = snapshot(warehouse.folder)
    assert "nothing changed" in warehouse.ingest("a", small_run(), folder="elsewhere").stdout
    fewer = {name: text for name, text in small_run().items() if name != "steps.csv"}
    for number, (files, cause) in enumerate([(small_run(latency=101), "requests.csv differs"),
                                             ({**small_run(), "x": ""}, "x is new"),
                                             (fewer, "steps.csv is missing")]):
        assert cause in warehouse.ingest("a", files, folder=f"other{number}", status=1).stderr
    assert snapshot(warehouse.folder) == before


@pytest.mark.parametrize("run_id, files, cause", [
    ("../a", {"x": ""}, "cannot be a run id"), (".a", {"x": ""}, "cannot be a run id"),
    ("a" * 129, {"x": ""}, "cannot be a run id"), ("a", {"x\ny": ""}, "control codes"),
    ("a", {"run.yaml": "a: 1\nfinished_at: soon\n"}, "run.yaml:2: finished_at must be a time"),
    ("a", {"run.yaml": "hardware:\n  gpu_count: many\n"}, "run.yaml:2: gpu_count must be a whole"),
    ("a", {"run.yaml": "a: 1", "run.json": "{}"}, "both describe the run"),
    ("a", {"steps.csv": "time,step\n"}, "steps.csv:1: the header lacks the column 'step_time_ms'"),
    ("a", {"requests.csv": "time,latency_ms\n12.5,3\n"}, "requests.csv:2: time must be")],
    ids=range(9))
def test_bad_input_is_refused_before_anything_is_stored(warehouse, run_id, files, cause):
    assert cause in warehouse.ingest(run_id, files, folder="run", status=1).stderr
    assert not warehouse.folder.exists()


def test_a_warehouse_inside_the_run_is_refused(perfreport):
    inner = Warehouse(perfreport, "run/wh")
    assert "lies inside" in inner.ingest("a", small_run(), folder="run", status=1).stderr


def test_a_later_layout_is_refused(warehouse):
    warehouse.ingest("a", small_run())
    (warehouse.folder / "warehouse.json").write_text('{"format_version": 2}')
    for command in ["query", "rebuild", "prune", "verify"]:
        assert "format version 2" in warehouse.run(command, status=1).stderr


@pytest.mark.parametrize("call, stride", [("write", 4), ("rename", 1)])
def test_a_killed_ingest_shows_all_or_nothing_and_a_repeat_finishes_it(warehouse, call, stride):
    seen = []
    for at in range(1, 200, stride):
        shutil.rmtree(warehouse.folder, ignore_errors=True)
        warehouse.folder.mkdir()
        status = warehouse.ingest("a", small_run(), env=fault(call, at, "kill -KILL $PPID"),
                                  status=None).returncode
        if status == 0:
            break
        assert status == -signal.SIGKILL
        seen.append(warehouse.counts())
        assert seen[-1] in (NO_ROWS, SMALL_RUN_COUNTS)
        warehouse.run("verify")
        warehouse.ingest("a", small_run())
        assert warehouse.run("verify").stderr == ""
        assert not list(warehouse.folder.glob("raw/**/.perfreport-*"))
    assert len(seen) >= 4 and seen[0] == NO_ROWS and warehouse.counts() == SMALL_RUN_COUNTS
    assert call == "write" or seen[-1] == SMALL_RUN_COUNTS


def test_an_ingest_that_never_reached_its_manifest_leaves_the_id_free(warehouse):
    warehouse.ingest("first", small_run())
    full = warehouse.ingest("a", small_run(), env=fault("write", 3), status=1)
    assert "No space left" in full.stderr and list(warehouse.folder.glob("raw/a/*/*"))
    warehouse.ingest("a", small_run(latency=7), folder="changed")
    assert len([path for path in warehouse.folder.glob("raw/a/*") if path.is_dir()]) == 1
    assert warehouse.run("verify").stderr == ""


def test_a_file_that_changes_during_the_ingest_is_not_stored(warehouse):
    change = fault("write", 1, "echo 2026-03-02,1 > runs/a/steps.csv")
    assert "changed while" in warehouse.ingest("a", small_run(), env=change, status=1).stderr
    assert warehouse.counts() == NO_ROWS


def test_racing_writers_have_one_winner(warehouse):
    latencies = [100, 200, 100, 200]
    folders = [warehouse.write(f"run{n}", small_run(latency=ms)) for n, ms in enumerate(latencies)]
    results = warehouse.race("a", folders)
    stored, = warehouse.column("SELECT min(mean) FROM telemetry_slice_fact "
                               "WHERE metric = 'latency_ms'")
    for latency, (status, message) in zip(latencies, results):
        assert (status, "different bytes" in message) == (
            (0, False) if latency == int(stored) else (1, True)), message
    assert warehouse.counts() == SMALL_RUN_COUNTS and warehouse.run("verify").stderr == ""


def test_a_source_can_ingest_first(warehouse):
    for name in "ab":
        warehouse.write(f"site/runs/{name}", small_run())
    warehouse.perfreport.write("site/r.conf", "[source s]\nplugin = warehouse\nroot = wh\n"
                                              "ingest = runs/*\n")
    for _ in range(2):
        rows = warehouse.perfreport.dump("rows", "-c", "site/r.conf")
        assert [row["run_id"] for row in rows] == ["a", "b"]


def test_stored_files_are_no_more_readable_than_their_originals(warehouse):
    warehouse.write("run", {**small_run(), ".env": "made up", "own/key": "x", "team.log": "x"})
    modes = {".": 0o755, ".env": 0o600, "own": 0o700, "own/key": 0o644, "team.log": 0o640,
             "requests.csv": 0o600}
    for name, mode in modes.items():
        (warehouse.perfreport.folder / "run" / name).chmod(mode)
    warehouse.run("ingest", "--run-id", "a", "run")
    for command in ("verify", "rebuild"):
        warehouse.run(command)
        for pattern, forbidden in [("raw/a/*/.env", 0o77), ("raw/a/*/own/key", 0o77),
                                   ("raw/a/*/team.log", 0o37), ("curated/serving*/*/*", 0o77)]:
            assert next(warehouse.folder.glob(pattern)).stat().st_mode & forbidden == 0
