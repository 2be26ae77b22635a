"""What can go wrong at night. Faults of servers and caches are tested with their plugins."""
import itertools
import json
import os
import resource
import signal
import subprocess
import threading

import pytest

from harness import PROGRAM, ROOT, SANITIZED, environment, fault, pdf_text

REPORT = ("log.csv", "-o", "out", "-f", "pdf,html,png,svg,md,json,csv", "--now", "2026-03-16")
HEADER = "timestamp, uuid, utilization.gpu [%]\n"
plain_only = pytest.mark.skipif(SANITIZED, reason="the sanitizers need their own allocator")


def log(rows):
    return HEADER + "".join(
        f"2026/03/02 {i // 3600:02}:{i // 60 % 60:02}:{i % 60:02}.000, GPU-0123456789ab, {i % 97}\n"
        for i in range(rows))


def snapshot(perfreport):
    return {path: path.read_bytes() for path in (perfreport.folder / "out").rglob("*")
            if path.is_file()}


@pytest.fixture
def earlier(perfreport):
    """The files of last night's report. Tonight's log differs."""
    perfreport.write("log.csv", log(20))
    perfreport.run(*REPORT)
    perfreport.write("log.csv", log(30))
    return snapshot(perfreport)


def test_a_full_disk_at_every_write(perfreport, earlier):
    for write in itertools.count(1):
        result = perfreport.run(*REPORT, env=fault("write", write), status=None)
        if result.returncode == 0:
            break
        assert result.returncode == 1 and "No space left on device" in result.stderr
        assert snapshot(perfreport) == earlier
    assert write > len(earlier)


def test_a_full_disk_under_standard_input_and_output(perfreport):
    result = perfreport.run("-", stdin=log(5).encode(), env=fault("write", 1), status=1)
    assert "No space left on device" in result.stderr
    perfreport.write("log.csv", log(5))
    with open("/dev/full", "w") as full:
        result = subprocess.run([PROGRAM, "--dump", "samples", "log.csv"], cwd=perfreport.folder,
                                stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and "No space left on device" in result.stderr


def test_an_unwritable_folder(perfreport):
    perfreport.write("log.csv", log(5))
    result = perfreport.run("log.csv", "-o", "/proc/reports", status=1)
    assert "cannot create the folder /proc/reports" in result.stderr
    assert "Not a directory" in perfreport.run("log.csv", "-o", "log.csv/a", status=1).stderr


@pytest.mark.parametrize("name", ["INT", "TERM"])
@pytest.mark.parametrize("call, at", [("read", 2), ("write", 1), ("write", 5)])
def test_a_signal_leaves_the_earlier_report_and_no_litter(perfreport, earlier, name, call, at):
    result = perfreport.run(*REPORT, "-j1", env=fault(call, at, f"kill -{name} $PPID"),
                            status=-signal.Signals[f"SIG{name}"],
                            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert "stopped by a signal" in result.stderr
    assert snapshot(perfreport) == earlier


def test_a_signal_among_the_renames_waits_for_them(perfreport, earlier):
    perfreport.run(*REPORT, env=fault("rename", 2, "kill -TERM $PPID"), status=-signal.SIGTERM)
    interrupted = snapshot(perfreport)
    perfreport.run(*REPORT)
    assert interrupted == snapshot(perfreport) != earlier


def test_what_a_killed_run_leaves_is_swept_up_later(perfreport, earlier):
    perfreport.run(*REPORT, env=fault("write", 5, "kill -KILL $PPID"), status=-signal.SIGKILL)
    left = snapshot(perfreport)
    litter = left.keys() - earlier.keys()
    assert litter and {path: left[path] for path in earlier} == earlier
    for path in litter:
        os.utime(path, (0, 0))
    perfreport.run(*REPORT)
    assert snapshot(perfreport).keys() == earlier.keys()


def test_of_two_runs_on_one_folder_one_wins_whole(perfreport):
    perfreport.write("log.csv", log(5))
    second = f"{PROGRAM} -q log.csv -o out -f json,md --title second"
    perfreport.run("log.csv", "-o", "out", "-f", "json,md", "--title", "first",
                   env=fault("rename", 2, f"({second}; echo > done) & sleep 0.3"))
    assert (perfreport.folder / "done").exists()
    assert [b"second" in content for content in snapshot(perfreport).values()] == [True, True]


@pytest.mark.parametrize("plugin", ["gpustats", "table"])
@pytest.mark.parametrize("change", ["cat more >> log.csv", "truncate -s 99999 log.csv",
                                    "rm log.csv"], ids=["grows", "shrinks", "vanishes"])
def test_a_log_that_changes_is_read_whole_or_the_loss_is_named(perfreport, plugin, change):
    rows = 30000
    perfreport.write("more", log(rows + 100)[len(log(rows)):])
    for read in range(1, 30, 2):
        perfreport.write("log.csv", log(rows))
        result = perfreport.run("-p", plugin, "log.csv", "-f", "json", "-j1", status=None,
                                env=fault("read", read, change))
        if result.returncode != 0:
            assert result.returncode == 1 and "log.csv" in result.stderr
            continue
        [source] = json.loads((perfreport.folder / "log.json").read_text())["sources"]
        is_whole = source["rows"] in (rows, rows + 100)
        assert is_whole or any("log.csv" in str(remark) for remark in source["remarks"]), read


def test_a_read_error_is_named(perfreport):
    perfreport.write("log.csv", log(30000))
    for read in range(1, 6):
        result = perfreport.run("-p", "gpustats", "log.csv", env=fault("read", read), status=1)
        assert "log.csv: Input/output error" in result.stderr


def test_a_closed_pipe(perfreport):
    perfreport.write("log.csv", log(30000))
    reader, writer = os.pipe()
    os.close(reader)
    options = {"cwd": perfreport.folder, "env": environment(perfreport.folder)}
    result = subprocess.run([PROGRAM, "--dump", "samples", "log.csv"], stdout=writer,
                            stderr=subprocess.PIPE, text=True, **options)
    assert result.returncode == 1 and "Broken pipe" in result.stderr
    assert (
        subprocess.run([PROGRAM, "log.csv", "-f", "md"], stderr=writer, **options).returncode == 0
    )
    os.close(writer)


def test_odd_things_in_a_folder_cost_only_a_remark(perfreport):
    folder = perfreport.write("logs/log.csv", log(5)).parent
    os.mkfifo(folder / "fifo.csv")
    (folder / "dangling.csv").symlink_to("nowhere")
    (folder / "self.csv").symlink_to("self.csv")
    (folder / "again").symlink_to(".")
    result = perfreport.run("--dump", "samples", "-p", "gpustats", "logs")
    assert len(result.stdout.splitlines()) == 6
    assert all(name in result.stderr for name in ("fifo.csv", "dangling.csv", "self.csv"))
    for name, cause in ("dangling.csv", "link"), ("self.csv", "link"):
        assert cause in perfreport.run(f"logs/{name}", status=1).stderr


def test_a_named_fifo_is_read(perfreport):
    os.mkfifo(perfreport.folder / "fifo")
    threading.Thread(target=perfreport.write, args=("fifo", log(5)), daemon=True).start()
    assert len(perfreport.dump("samples", "fifo")) == 5


@plain_only
def test_a_failed_allocation_anywhere(perfreport, earlier):
    allocation = 1
    while (
        result := perfreport.run(*REPORT, env=fault("malloc", allocation), status=None)
    ).returncode:
        assert (result.returncode, "out of memory" in result.stderr) == (1, True), allocation
        assert snapshot(perfreport) == earlier
        allocation += allocation // 6 + 1
    assert allocation > 1000


@plain_only
def test_a_small_address_space(perfreport, earlier):
    outcomes = set()
    for mib in range(40, 200, 8):
        before = snapshot(perfreport)
        result = perfreport.run(*REPORT, status=None, preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_AS, (mib << 20, mib << 20)))
        if "error while loading shared libraries" not in result.stderr:
            outcomes.add(result.returncode)
            assert result.returncode == 0 or snapshot(perfreport) == before, result.stderr
    assert 0 in outcomes and outcomes <= {0, 1}


def with_fonts(perfreport, folders):
    folders = "".join(f"<dir>{folder}</dir>" for folder in folders)
    return {"FONTCONFIG_FILE": perfreport.write(
        "fonts.conf", f"<fontconfig>{folders}<cachedir>font-cache</cachedir></fontconfig>")}


def test_without_fonts_only_pictures_fail(perfreport, earlier):
    assert "font" in perfreport.run(*REPORT, env=with_fonts(perfreport, []), status=1).stderr
    assert snapshot(perfreport) == earlier
    perfreport.run("log.csv", "-f", "json,csv,md", env=with_fonts(perfreport, []))


def test_another_font_stands_in_for_inter(perfreport, earlier):
    perfreport.run(*REPORT, env=with_fonts(perfreport, ["/usr/share/fonts/truetype/dejavu"]))
    assert b"DejaVu" in subprocess.check_output(["pdffonts", perfreport.folder / "out/log.pdf"])
    assert "GPU utilization" in pdf_text(perfreport.folder / "out/log.pdf")


def test_the_locale_and_tz_change_nothing(perfreport):
    def report(**variables):
        perfreport.run("-c", ROOT / "configs/weekly.conf", *REPORT[1:], env=variables)
        return snapshot(perfreport)

    german = {"LOCPATH": str(perfreport.folder), "LC_ALL": "de_DE.UTF-8"}
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", perfreport.folder / "de_DE.UTF-8"],
                   check=True)
    assert subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=german) == b"1,0"
    assert report() == report(**german, TZ="ODD-13:37DST,M3.2.0,M3.3.0")
