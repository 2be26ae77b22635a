"""A day's report over weeks of logs is the same with the cache, without it and with it damaged."""
import os
import subprocess
import time

import pytest

from harness import PROGRAM, environment

FIELDS = "uuid, utilization.gpu, power.draw, ecc.errors.uncorrected.volatile.total"
ARGUMENTS = ["logs", "--period", "24h", "--now", "2026-03-14T00:00:00Z", "-f", "json,md,html",
             "--name", "r"]


def settle():
    """A file that changed a moment ago is not remembered."""
    time.sleep(0.05)


class Archive:
    """A job a day for twelve days, each of 20 hours. That of day 2 was killed in mid-row."""

    def __init__(self, gpustats):
        self.gpustats, self.perfreport = gpustats, gpustats.perfreport
        self.cache = self.perfreport.folder / "cache"
        for day in range(12):
            self.perfreport.write(self.name(day), self.log(day)[:-12 if day == 2 else None])
        settle()

    def name(self, day):
        return f"logs/gpu-stats-{100 + day}.csv"

    def log(self, day):
        def cells(second, gpu):
            return f"GPU-{gpu}, {10 + second % 83}, 300.5, {day // 11}"

        return self.gpustats.log(FIELDS, cells, range(day * 86400, day * 86400 + 72000, 900), 2)

    def report(self, cache=None):
        self.perfreport.run("-p", "gpustats", *ARGUMENTS,
                            env={"PERFREPORT_CACHE": str(cache or self.cache)})
        return [(self.perfreport.folder / f"r.{kind}").read_text()
                for kind in ("json", "md", "html")]

    def fresh_report(self):
        return self.report(cache="/dev/null/none")

    def stored(self):
        (path,) = (self.cache / "gpustats").iterdir()
        return path


@pytest.fixture
def archive(gpustats):
    return Archive(gpustats)


def test_the_cache_changes_nothing(archive):
    fresh = archive.fresh_report()
    assert "ends in the middle of this row" in fresh[0] and "1 new uncorrected" in fresh[0]
    assert archive.report() == fresh
    assert archive.stored().read_bytes().startswith(b"perfreport gpustats cache 2\n")
    assert archive.report() == fresh


def test_old_logs_are_not_opened_again(archive, tmp_path):
    archive.report()
    settings = {"PERFREPORT_CACHE": archive.cache, "ASAN_OPTIONS": "detect_leaks=0"}
    subprocess.run(["strace", "-f", "-o", "calls", "-e", "trace=openat", PROGRAM, "-p", "gpustats",
                    *ARGUMENTS], cwd=tmp_path, env=environment(tmp_path, settings), check=True)
    calls = (tmp_path / "calls").read_text()
    assert [day for day in range(12) if archive.name(day) in calls] == [9, 10, 11]


@pytest.mark.parametrize("damage", [lambda data: data[:len(data) // 2], lambda data: b"",
                                    lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
                                    lambda data: data.replace(b"cache 2", b"cache 3")])
def test_a_damaged_cache_is_replaced(archive, damage):
    expected = archive.report()
    whole = archive.stored().read_bytes()
    archive.stored().write_bytes(damage(whole))
    assert archive.report() == expected
    assert archive.stored().read_bytes() == whole


@pytest.mark.parametrize("change", ["grows", "is replaced", "is rewritten", "goes"])
def test_a_log_that_changed_is_read_again(archive, change):
    before = archive.report()
    path = archive.perfreport.folder / archive.name(3)
    status = path.stat()
    moved = path.read_text().replace("2026/03/05", "2026/03/12").replace("2026/03/06", "2026/03/13")
    if change == "grows":
        path.write_text(path.read_text() + moved)
    elif change == "is rewritten":
        path.write_text(moved)
    else:
        path.unlink()
    if change == "is replaced":
        path.write_text(moved)
    if change != "goes":
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert archive.report() == archive.fresh_report() != before


def test_a_block_over_all_time_gets_every_sample(archive, perfreport):
    perfreport.write("r.conf", "[report]\nperiod = 24h\n[source g]\npath = logs\n[table n]\n"
                               "from = g.samples\nperiod = all\naggregate = n: count()\n")
    archive.report()
    assert perfreport.dump("n", "-c", "r.conf", "--now",
                           "2026-03-14T00:00:00Z") == [{"n": str(12 * 160 - 1)}]
