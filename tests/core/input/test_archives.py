"""Compressed files and archives as inputs. Python's own modules pack them."""
import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile

import pytest

MONDAY, TUESDAY = b"job,hours\na,1\nb,2\n", b"job,hours\nc,4\n"
MEMBERS = {"logs/mon.csv": MONDAY, "logs/tue é.csv.gz": gzip.compress(TUESDAY)}


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, data in members.items():
            packed.writestr(name, data)
    return content.getvalue()


def tarred(members, compression=""):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=f"w:{compression}") as packed:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            packed.addfile(entry, io.BytesIO(data))
    return content.getvalue()


ARCHIVES = {"a.zip": zipped(MEMBERS), "a.tar": tarred(MEMBERS), "a.tgz": tarred(MEMBERS, "gz"),
            "a.tar.xz": tarred(MEMBERS, "xz"), "a.tar.bz2": tarred(MEMBERS, "bz2"),
            "nested.zip": zipped({"inner.tar.gz": tarred(MEMBERS, "gz")})}


def jobs(perfreport, *arguments, **options):
    return "".join(row["job"] for row in perfreport.dump("rows", *arguments, **options))


@pytest.mark.parametrize("compress", [lzma.compress, bz2.compress])
def test_xz_and_bzip2_also_in_several_streams(perfreport, compress):
    assert jobs(perfreport, perfreport.write("a", compress(MONDAY) + compress(b"c,4\n"))) == "abc"


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_is_read_like_a_folder_and_leaves_nothing(perfreport, name):
    perfreport.write(f"in/{name}", ARCHIVES[name])
    (scratch := perfreport.folder / "scratch").mkdir()
    env = {"TMPDIR": scratch}
    assert jobs(perfreport, f"in/{name}", env=env) == "abc"
    assert jobs(perfreport, "in", "--isolate", env=env) == "abc"
    assert jobs(perfreport, "-", stdin=ARCHIVES[name], env=env) == "abc"
    assert os.listdir(scratch) == []


def test_a_path_may_lead_into_an_archive(perfreport):
    perfreport.write("a.zip", zipped({**MEMBERS, "other/x.csv": b"job,hours\nz,8\n"}))
    assert jobs(perfreport, "a.zip/logs") == "abc"
    assert jobs(perfreport, "a.zip/logs/tue é.csv.gz") == "c"
    assert jobs(perfreport, "a.zip/*.csv") == "abz"


def test_members_go_to_the_plugins_that_know_them(perfreport):
    report = b'<testsuite><testcase name="t" time="1"/></testsuite>'
    perfreport.write("a.zip", zipped({**MEMBERS, "ci/r.xml": report, "logs/x.png": b"\x89PNG\0"}))
    assert [row["test"] for row in perfreport.dump("ghbalance.attempts", "a.zip")] == ["t"]
    assert jobs(perfreport, "-p", "table", "a.zip/logs") == "abc"


def test_a_fault_names_the_member(perfreport):
    perfreport.write("a.zip", zipped({"d/x.csv": b"job,hours\ncaf\xe9,1\n"}))
    assert "a.zip/d/x.csv:2: " in perfreport.run("a.zip", status=1).stderr


def test_no_name_leads_out_of_an_archive(perfreport):
    (scratch := perfreport.folder / "deep/scratch").mkdir(parents=True)
    perfreport.write("a.tar", tarred({"../../out.csv": MONDAY, f"{scratch}/abs.csv": TUESDAY}))
    assert sorted(jobs(perfreport, "-p", "table", "a.tar", env={"TMPDIR": scratch})) == list("abc")
    assert not list(perfreport.folder.rglob("*.csv"))


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz", "a.tar.xz"])
def test_a_cut_archive_is_an_error(perfreport, name):
    content = ARCHIVES[name]
    perfreport.write(name, content[:520] if name == "a.tar" else content[:-9])
    message = perfreport.run(name, status=1).stderr
    assert name in message and "damaged" in message


def test_a_workbook_is_not_unpacked(perfreport):
    perfreport.write("a.xlsx", zipped({"[Content_Types].xml": b"<Types/>"}))
    assert "save it as CSV" in perfreport.run("a.xlsx", status=1).stderr


def test_filler_is_refused_before_it_is_parsed(perfreport):
    """A line that no reader could take lies after 16 MiB, and is never reached."""
    rows = gzip.compress(b"1,2\n" * (1 << 20))
    overlong = gzip.compress(b"x" * (1 << 20))
    perfreport.write("a.csv.gz", gzip.compress(b"a,b\n") + rows * 4 + overlong * 20 + rows * 70)
    assert "limit of 500 times" in perfreport.run("a.csv.gz", status=1).stderr


def test_a_member_past_the_limit_is_refused_by_its_stated_size(perfreport):
    entry = tarfile.TarInfo("big.csv")
    entry.size = 1 << 30
    perfreport.write("a.tar", entry.tobuf() + bytes(1024))
    assert "limit of 500 times" in perfreport.run("a.tar", status=1).stderr


def test_libarchive_is_loaded_only_when_needed(perfreport):
    for name, content in ("a.csv.gz", gzip.compress(MONDAY)), ("a.csv.xz", lzma.compress(MONDAY)):
        trace = perfreport.run("--dump", "rows", perfreport.write(name, content),
                               env={"LD_DEBUG": "files"}).stderr
        assert ("libarchive" in trace) == name.endswith(".xz")
