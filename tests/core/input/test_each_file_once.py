"""No file counts twice, and none is passed over in silence. All data is made up."""
import ctypes
import gzip
import io
import json
import os
import zipfile

import pytest

OPENED, READ = 0x20, 0x1  # events of inotify
SHORT = "job,hours\na,10\nb,20\nc,30\n"
LONG = "job,hours\n" + "".join(f"job-{number},1\n" for number in range(600))
CONFIG = ("[report]\nformats = json\nname = r\n{report}\n[source s]\nplugin = table\n"
          "path = {path}\nreport = none\n[tile total]\nfrom = s.rows\nvalue = sum(hours)\n")


def read(perfreport, path, *arguments, report="", out="."):
    """The total, and all that the report says of its source."""
    perfreport.write("r.conf", CONFIG.format(path=path, report=report))
    perfreport.run("-c", "r.conf", "-o", out, *arguments)
    document = json.loads((perfreport.folder / out / "r.json").read_text())
    return document["tiles"][0]["value"], json.dumps(document["sources"])


def test_one_file_by_several_paths(perfreport):
    path = perfreport.write("in/jobs1.csv", SHORT)
    os.link(path, perfreport.folder / "in/jobs2.csv")
    (perfreport.folder / "latest").symlink_to("in")
    total, said = read(perfreport, f"in/jobs1.csv, {path}, in, latest/*.csv, in/../in/jobs1.csv")
    assert total == 60 and "is the same file as in/jobs1.csv" in said


@pytest.mark.parametrize("name", ["jobs.csv.gz", "jobs (1).csv", "jobs.csv.bak", "copy of jobs.csv",
                                  "backup/jobs.csv", "jobs.csv.1"])
def test_a_copy_with_a_telling_name(perfreport, name):
    perfreport.write("in/jobs.csv", SHORT)
    perfreport.write(f"in/{name}", gzip.compress(SHORT.encode()) if name.endswith("gz") else SHORT)
    total, said = read(perfreport, "in")
    assert total == 60 and "is a copy of in/jobs.csv" in said


@pytest.mark.parametrize("folder", ["backup/node1", "node1.bak"])
def test_an_earlier_copy_of_a_numbered_folder(perfreport, folder):
    perfreport.write("in/node1/jobs.csv", LONG)
    perfreport.write(f"in/{folder}/jobs.csv", LONG[:3000])
    total, said = read(perfreport, "in")
    assert total == 600 and "is a copy of the start of in/node1/jobs.csv" in said


def test_a_copy_in_an_archive(perfreport):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("old/jobs.csv", SHORT)
        archive.writestr("old/more.csv", "job,hours\nd,5\n")
    perfreport.write("in/all.zip", packed.getvalue())
    perfreport.write("in/jobs.csv", SHORT)
    assert read(perfreport, "in")[0] == 65


@pytest.mark.parametrize("name, size", [("jobs.csv.1", 26), ("jobs.csv.2.gz", 3000),
                                        ("jobs-snapshot.csv", 4001)])
def test_the_start_of_another_file(perfreport, name, size):
    perfreport.write("in/jobs.csv", LONG)
    start = LONG[:size].encode()
    perfreport.write(f"in/{name}", gzip.compress(start) if name.endswith("gz") else start)
    total, said = read(perfreport, "in")
    assert total == 600 and "in/jobs.csv" in said and f"in/{name}" in said


def test_a_copy_is_named_on_the_terminal(perfreport):
    perfreport.write("in/jobs.csv", LONG)
    perfreport.write("in/jobs.csv.1", LONG[:26])
    assert "is a copy of the start of" in perfreport.run("--dump", "rows", "in").stderr


def test_names_that_become_keys_tell_long_files_apart(perfreport):
    for name in "east", "west":
        perfreport.write(f"in/{name}.csv", LONG)
    assert read(perfreport, "in", "--file-column", "site")[0] == 1200


def test_the_number_of_files_makes_no_difference(perfreport):
    for number in range(1001):
        perfreport.write(f"in/d/gpu-{number}.csv", f"job,hours\nj{number},1\n")
    perfreport.write("in/d/jobs-7.csv", LONG)
    for name in ("d/jobs-7.csv.1", "d/jobs-7 (2).csv", "d/bak/jobs-7.csv",
                 "backup-2026-03-02/jobs-7.csv"):
        perfreport.write(f"in/{name}", LONG)
    perfreport.write("in/backup/jobs-7.csv.gz", gzip.compress(LONG[:3000].encode()))
    for number in range(100):
        perfreport.write(f"in/backup/gpu-{number}.csv", f"job,hours\nj{number},1\n")
    assert read(perfreport, "in")[0] == 1601


def test_a_copy_among_many_files_that_start_alike(perfreport):
    for letter in "ghijklmnopqrstuvwxyz":
        perfreport.write(f"in/{letter}.csv", LONG + f"{letter},1000\n")
    perfreport.write("in/backup/g (1).csv", LONG + "g,1000\n")
    assert read(perfreport, "in")[0] == 20 * 1600


def test_files_that_no_name_or_size_makes_suspect_are_not_opened(perfreport):
    header = "timestamp, index, utilization.gpu [%]\n"
    old = [perfreport.write(f"in/{host}/gpu-2026-03-0{day}.csv",
                            header + f"2026/03/0{day} 08:00:00, 0, {use} %\n")
           for host, use in (("east", 5), ("west", 50)) for day in (1, 2, 3)]
    perfreport.write("in/notes.txt", "made up\n")
    watch = ctypes.CDLL(None).inotify_init1(os.O_NONBLOCK)
    for path in old:
        ctypes.CDLL(None).inotify_add_watch(watch, bytes(path), OPENED | READ)
    perfreport.run("-p", "gpustats", "--dump", "gpus", "-j1", "in")
    with_stray = os.read(watch, 1 << 16)
    (perfreport.folder / "in/notes.txt").unlink()
    opened = 0
    for host in "east", "west":
        perfreport.run("-p", "gpustats", "--dump", "gpus", "-j1", f"in/{host}")
        opened += len(os.read(watch, 1 << 16))
    os.close(watch)
    assert len(with_stray) == opened


def timed(*times):
    return "time,hours\n" + "".join(f"2026-03-02 {time},20\n" for time in times)


SCHEDULED = timed("08:00:00.000", "08:00:15.000", "08:00:30.000")
NOISE = [number * number % 97 for number in range(60)]


@pytest.mark.parametrize("content, hours", [
    (timed("08:00:00.113", "08:00:01.113"), 40), (timed("08:00:07", "08:03:41", "09:12:02"), 60)],
    ids=["fractions", "uneven"])
def test_what_two_writers_would_not_agree_on_is_a_copy(perfreport, content, hours):
    for name in "east/x.csv", "west/x.csv", "another.csv":
        perfreport.write(f"in/{name}", content)
    total, said = read(perfreport, "in")
    assert total == hours and said.count("is a copy of") == 2
    assert "file=" not in perfreport.run("--dump", "findings", "in").stdout


@pytest.mark.parametrize("names, content, hours", [
    *((names, SHORT, 60) for names in [
        ("after.csv", "before.csv"), ("new/x.csv", "old/x.csv"), ("x.csv", "x-new.csv"),
        ("x.csv", "gcc/x.csv"), ("unit (1).csv", "unit (2).csv")]),
    *((("east/x.csv", "west/x.csv"), *case) for case in [
        (SCHEDULED, 60), (timed("08:00:00", "08:30:00", "12:00:00"), 60),
        ("job,hours\n" + "".join(f"j,{hours}\n" for hours in NOISE), sum(NOISE))])],
    ids=["stages", "ages", "a newer", "a subfolder", "shards", "scheduled", "uneven schedule",
         "deterministic"])
def test_two_runs_may_write_the_same_bytes(perfreport, names, content, hours):
    for name in names:
        perfreport.write(f"in/{name}", content)
    total, said = read(perfreport, "in")
    assert total == 2 * hours and f"has the same bytes as in/{names[0]}" in said


def test_three_unrelated_names_are_a_set(perfreport):
    for name in "alice.csv", "bob.csv", "carol.csv", "bob (1).csv":
        perfreport.write(f"in/{name}", SHORT)
    assert read(perfreport, "in")[0] == 180


def test_a_copy_of_the_second_sibling(perfreport):
    for name in "east/x.csv", "west/x.csv", "backup/west/x.csv":
        perfreport.write(f"in/{name}", SHORT)
    assert read(perfreport, "in")[0] == 120


def test_a_backup_displaces_no_original(perfreport):
    for name in "eastern-site/x.csv", "western-site/x.csv", "backup/x.csv":
        perfreport.write(f"in/{name}", SHORT)
    assert read(perfreport, "in")[0] == 120


def test_a_doubtful_file_is_told_of_and_fails_no_gate(perfreport):
    perfreport.write("in/jobs.csv", SHORT)
    perfreport.write("in/for-finance.csv", SHORT)
    said = perfreport.run("in", "-f", "json", "--fail-on", "warning").stderr
    assert "in/for-finance.csv: has the same bytes as in/jobs.csv" in said


def test_a_file_that_broke_off_early_is_no_copy(perfreport):
    record = '{\n "model_id": "m",\n "timestamp": "2026-03-02T08:00:00Z",\n "latency": 1\n}\n'
    perfreport.write("in/whole.json", record)
    perfreport.write("in/broken.json", record[:40])
    said = perfreport.run("-p", "hfbench", "in", "--days", "0", "--dump", "runs").stderr
    assert "broken.json" in said and "not valid JSON" in said


def test_the_archives_of_two_hosts_are_siblings(perfreport):
    for host in "east", "west":
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr("x.csv", SHORT)
        perfreport.write(f"in/{host}.zip", packed.getvalue())
    assert read(perfreport, "in")[0] == 120


def test_a_header_without_rows_is_no_copy(perfreport):
    perfreport.write("in/jobs.csv", SHORT)
    perfreport.write("in/none.csv", "job,hours\n")
    total, said = read(perfreport, "in")
    assert total == 60 and "same bytes" not in said


def test_each_numbered_file_has_its_own_copies(perfreport):
    for name in "node1.csv", "node2.csv", "backup/node2.csv", "node2 (1).csv", "node2 (2).csv":
        perfreport.write(f"in/{name}", SHORT)
    assert read(perfreport, "in")[0] == 120


def test_files_that_differ_late_are_both_read(perfreport):
    perfreport.write("in/jobs.csv", LONG + "x,100\n")
    perfreport.write("in/jobs.csv.1", LONG + "y,200\n")
    assert "is a copy of" not in read(perfreport, "in")[1]


@pytest.mark.parametrize("names", [("node1.csv", "node12.csv"), ("run1/x.csv", "run2/x.csv"),
                                   ("day1/x.csv", "day2/x.csv"), ("mon.csv", "tue.csv"),
                                   ("a1.csv", "b1.csv"), ("x/r1.csv", "y/r2 (1).csv")])
def test_different_things_may_have_the_same_few_rows(perfreport, names):
    for name in names:
        perfreport.write(f"in/{name}", SHORT)
    assert read(perfreport, "in")[0] == 120


@pytest.mark.parametrize("path, out", [("in", "in/reports"), ("in", "in"), ("in/**/*.csv", "in/x")])
def test_earlier_reports_are_no_input(perfreport, path, out):
    perfreport.write("in/jobs.csv", SHORT)
    read(perfreport, path, "-f", "csv,json,prom,md", "--name", "r", out=f"{out}/yesterday")
    for _ in range(2):
        total, said = read(perfreport, path, "-f", "csv,json,prom,md", out=out)
        assert total == 60 and "was written by perfreport" in said
    assert [row["job"] for row in perfreport.dump("rows", "in")] == ["a", "b", "c"]


@pytest.mark.parametrize("path", ["in", "in/**/*"])
def test_a_history_among_the_inputs_is_no_input(perfreport, path):
    perfreport.write("in/jobs.csv", SHORT)
    for day in range(1, 4):
        total, said = read(perfreport, path, "-f", "json,md", "--now", f"2026-03-0{day}",
                           report="history = in/history", out="in/out")
        assert total == 60 and '"files": ["in/jobs.csv"]' in said
    assert "warning" not in perfreport.run("--dump", "rows", "in").stderr


def test_a_json_report_is_known_wherever_it_is_moved(perfreport):
    perfreport.write("in/jobs.csv", SHORT)
    read(perfreport, "in")
    (perfreport.folder / "r.json").rename(perfreport.folder / "in/last.json")
    assert read(perfreport, "in")[0] == 60


def test_reports_are_read_when_they_are_asked_for(perfreport):
    perfreport.write("jobs.csv", SHORT)
    read(perfreport, "jobs.csv", "-f", "csv,json", out="out")
    assert read(perfreport, "out/r/s.rows.csv")[0] == read(perfreport, "out/*/s.rows.*")[0] == 60


@pytest.mark.parametrize("path", ["in", "in/*"])
def test_names_with_a_leading_dot(perfreport, path):
    perfreport.write("in/jobs.csv", SHORT)
    perfreport.write("in/.late.csv", "job,hours\nd,5\n")
    perfreport.write("in/.env", "job,hours\nsecret,1000\n")
    perfreport.write("in/._jobs.csv", b"\0\5\26\7\0\2\0\0Mac OS X")
    perfreport.write("in/.snapshot/jobs.csv", "job,hours\nold,2000\n")
    total, said = read(perfreport, path)
    assert total == 65 and all(f"in/{name}" in said for name in (".env", "._jobs", ".snapshot"))
    assert read(perfreport, "in/.snapshot")[0] == 2000


def test_the_warehouse_takes_the_rows_of_a_copy_once(perfreport):
    requests = "time,request_id,latency_ms\n" + "".join(
        f"2026-03-02T09:59:0{n}Z,{n},10\n" for n in range(3))
    perfreport.write("run/requests.csv", requests)
    perfreport.write("run/requests.csv.gz", gzip.compress(requests.encode()))
    perfreport.write("run/run.yaml",
                     "workload_type: inference\nfinished_at: 2026-03-02T10:00:00Z\n")
    perfreport.run("warehouse", "ingest", "--root", "w", "--run-id", "r", "run")
    assert perfreport.run("warehouse", "query", "--root", "w",
                          "select request_count from serving_outcome_fact").stdout.split()[1] == "3"
