"""Reading Darshan logs: every version, what must not be added, and damage."""
import gzip
import random

import pytest
from pytest import approx

from darshan_files import FORMATS, MIB, SHARED, START, Log, requests
from trace_files import keyed, pick, table

TOTALS = "files reads writes bytes_read bytes_written read_time write_time meta_time"
MODULE_VERSIONS = [{"POSIX": 1, "MPI-IO": 1, "STDIO": 1}, {"POSIX": 2, "MPI-IO": 2},
                   {"POSIX": 3}, {}]


def three_layers(**options):
    log = Log(**options)
    for rank in range(2):
        log.posix("/scratch/out", rank, opens=1, seeks=2, stats=3, fsyncs=4, meta_time=0.25,
                  **requests("write", 10, MIB, 2 + rank), **requests("read", 5, 100, 0.5))
    log.posix("/home/in", SHARED, opens=4, meta_time=1, slowest_rank_time=3,
              **requests("read", 8, 4096, 7))
    log.counters("MPI-IO", "/scratch/out", SHARED, coll_opens=4, nb_writes=1, split_reads=2,
                 meta_time=0.75, slowest_rank_time=4, **requests("write", 4, 5 * MIB, 12, "coll_"))
    return log.counters("STDIO", "<STDOUT>", 0, opens=1, writes=3, reads=1, bytes_written=60,
                        bytes_read=7, write_time=0.125, read_time=0.0625, meta_time=2)


def assert_three_layers(perfreport, path):
    layers = keyed(perfreport, "layers", "layer", path)
    assert {name: pick(row, TOTALS) for name, row in layers.items()} == {
        "POSIX": [2, 18, 20, 1000 + 8 * 4096, 20 * MIB, 8, 5, 1.5],
        "MPI-IO": [1, 2, 5, 0, 20 * MIB, 0, 12, 0.75],
        "STDIO": [1, 1, 3, 7, 60, 0.0625, 0.125, 2]}
    assert pick(layers["POSIX"], "meta_ops time_by_slowest") == [24, 3.75 + 3]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("form", FORMATS)
def test_every_format_and_byte_order(perfreport, form, order):
    path = perfreport.write("log", three_layers(form=form, order=order).content())
    assert_three_layers(perfreport, path)
    assert pick(table(perfreport, "summary", path)[0], "runtime processes job") == [100, 4, 7]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("versions", MODULE_VERSIONS)
def test_every_module_version(perfreport, versions, order):
    log = three_layers(form="3.10", order=order, versions=versions)
    assert_three_layers(perfreport, perfreport.write("log", log.content()))


@pytest.mark.parametrize("compression", ["bzip2", "none"])
def test_other_compression(perfreport, compression):
    content = three_layers(compression=compression).content()
    assert_three_layers(perfreport, perfreport.write("log", content))
    assert_three_layers(perfreport, perfreport.write("log.gz", gzip.compress(content)))


def test_summary_adds_posix_and_stdio_but_not_mpiio(perfreport):
    [summary] = table(perfreport, "summary", perfreport.write("log", three_layers().content()))
    assert pick(summary, "files ops io_size") == [3, 38 + 24 + 5, 20 * MIB + 33768 + 67]
    # Rank 0 has 2.75 s of POSIX and 2.1875 s of STDIO; the shared record's slowest rank adds 3 s.
    assert summary["storage_time"] == 7.9375
    # The application waits for MPI-IO's 4 s, in place of the 2.75 s of POSIX beneath them.
    assert summary["io_time"] == 9.1875


def test_a_shared_record_is_no_process(perfreport):
    path = perfreport.write("log", three_layers().content())
    assert [row["label"] for row in table(perfreport, "processes", path)] == ["rank 0", "rank 1"]
    assert pick(keyed(perfreport, "files", "file", path)["/home/in"], "time processes") == [3, 4]


def test_old_stream_records_are_left_out_of_posix(perfreport):
    log = Log(form="3.00", versions={"POSIX": 1}).posix("/a", 0, opens=1, reads=2)
    log.posix("/b", 0, fopens=1, reads=5)
    [posix] = table(perfreport, "layers", perfreport.write("log", log.content()))
    assert pick(posix, "files reads") == [1, 2]


def test_duplicated_descriptors_count_once_and_unmeasured_counters_not_at_all(perfreport):
    log = Log().posix("/a", 0, opens=5, filenos=2, dups=2, seeks=-1, stats=1)
    assert table(perfreport, "summary", perfreport.write("log", log.content()))[0]["ops"] == 6


def test_files_belong_to_the_longest_mount(perfreport):
    log = Log(mounts=[("ext4", "/"), ("lustre", "/scratch"), ("gpfs", "/scratch/deep")])
    for name in ("/scratch/a", "/scratch/b", "/scratch/deep/c", "/scratchy", "<STDERR>"):
        log.posix(name, 0, opens=1)
    rows = table(perfreport, "mounts", perfreport.write("log", log.content()))
    assert [pick(row, "mount type files") for row in rows] == [
        ["/scratch", "lustre", 2], ["/scratch/deep", "gpfs", 1], ["/", "ext4", 1],
        ["UNKNOWN", None, 1]]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("version", [1, 2])
def test_dxt_adds_time_and_hosts_but_no_traffic(perfreport, version, order):
    log = Log(order=order, versions={"DXT_POSIX": version})
    log.posix("/a", SHARED, opens=4, meta_time=2, slowest_rank_time=2.5,
              **requests("write", 3, 4096, 3))
    log.dxt("/a", 0, writes=[(0, 4096, 1, 2), (4096, 4096, 11, 12)])
    log.dxt("/a", 1, writes=[(8192, 4096, 12, 13)], host="node2")
    path = perfreport.write("log", log.content())
    assert pick(table(perfreport, "summary", path)[0], "ops io_size nodes") == [7, 3 * 4096, 2]
    assert pick(table(perfreport, "files", path)[0], "writes meta_ops") == [3, 4]
    periods = table(perfreport, "periods", path)
    assert [pick(row, "start writes processes") for row in periods] == [[0, 1, 1], [10, 2, 2]]
    assert len(table(perfreport, "periods", path, "--granularity", "1s")) == 3


def test_counters_stand_in_where_dxt_is_partial(perfreport):
    log = Log(partial=["DXT_POSIX"]).posix("/a", 0, **requests("read", 100, 10, 5))
    log.dxt("/a", 0, reads=[(0, 10, 1, 2)])
    path = perfreport.write("log", log.content())
    assert pick(table(perfreport, "files", path)[0], "reads time") == [100, 5]


def test_heat_map_pads_short_ranks_and_keeps_idle_ones(perfreport):
    log = Log(ranks=3).heat_map(0, 0.4, [100, 0, 0], [0, 0, 40]).heat_map(2, 0.4, [0, 8], [0, 0])
    path = perfreport.write("log", log.content())
    cells = table(perfreport, "heat_map", path)
    assert {cell["ranks"] for cell in cells} == {0, 1, 2}
    assert [pick(cell, "ranks start bytes") for cell in cells if cell["bytes"]] == [
        approx([0, 0, 100]), approx([0, 0.8, 40]), approx([2, 0.4, 8])]
    assert [pick(row, "write read") for row in table(perfreport, "bandwidth", path)] == [
        approx([250, 0]), approx([20, 0]), approx([0, 100])]


@pytest.mark.parametrize("version", [1, 2])
def test_lustre_stripes(perfreport, version):
    log = Log(versions={"LUSTRE": version}).posix("/a", 0, opens=1).posix("/b", 0, opens=1)
    log.stripes("/a", [3, 4, 5], size=4 * MIB).stripes("/b", [9])
    files = table(perfreport, "files", perfreport.write("log", log.content()))
    assert [pick(row, "stripe_count stripe_size") for row in files] == [[3, 4 * MIB], [1, MIB]]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("form", ["3.21", "3.41"])
def test_partial_data_is_stated(perfreport, form, order):
    log = three_layers(form=form, order=order, partial=["STDIO"])
    result = perfreport.run("--dump", "findings", perfreport.write("log", log.content()))
    assert "the STDIO data is partial" in result.stderr
    assert "lower bounds" in result.stdout


def test_unknown_modules_and_versions_are_named_and_skipped(perfreport):
    log = three_layers().add("future", "/x", 0, b"?")
    log.versions["STDIO"] = 9
    result = perfreport.run("--dump", "layers", perfreport.write("log", log.content()))
    assert "slot 40" in result.stderr
    assert "the STDIO module was left out: its version, 9," in result.stderr
    assert "POSIX" in result.stdout and "STDIO" not in result.stdout


def test_negative_times_are_flagged(perfreport):
    log = Log().posix("/a", 0, opens=1, meta_time=-5, **requests("read", 1, 1, 2))
    result = perfreport.run("--dump", "files", perfreport.write("log", log.content()))
    assert "negative" in result.stderr
    assert result.stdout.splitlines()[1].startswith("/a,2,")


def test_logs_of_one_job_share_a_clock_and_keep_their_ranks(perfreport):
    for number, delay in enumerate((0, 20)):
        log = Log(ranks=1, start=START + delay).posix(
            "/a", 0, **requests("read", 1, 10, 1 + number)
        )
        log.dxt("/a", 0, reads=[(0, 10, 1, 2 + number)])
        perfreport.write(f"job/{number}.darshan", log.content())
    [summary] = table(perfreport, "summary", "job")
    assert pick(summary, "runtime processes files shared_files io_time") == [120, 2, 1, 1, 2]
    assert [row["start"] for row in table(perfreport, "periods", "job")] == [0, 20]


def test_a_merged_log_beside_its_parts_counts_once(perfreport):
    merged = Log(ranks=3)
    for rank in range(3):
        for log in merged, (part := Log(ranks=3, start=START + rank)):
            log.posix("/a", rank, **requests("read", 1, 10, 1 + rank))
        perfreport.write(f"job/{rank}.darshan", part.content())
    perfreport.write("job/merged.darshan", merged.content())
    assert pick(table(perfreport, "summary", "job")[0], "processes io_size io_time") == [3, 30, 3]


def test_steps_that_follow_each_other_add_up(perfreport):
    for number in range(3):
        log = Log(start=START + 100 * number).posix("/a", 0, **requests("read", 1, 10, 5))
        perfreport.write(f"job/{number}.darshan", log.content())
    assert pick(table(perfreport, "summary", "job")[0], "runtime io_time") == [300, 15]


def test_a_log_without_modules_gives_a_report(perfreport):
    perfreport.run(perfreport.write("none.darshan", Log().content()), "-f", "md")
    assert "no calls on files" in (perfreport.folder / "none.md").read_text()


GOOD = three_layers().content()


@pytest.mark.parametrize("content, cause", [
    (GOOD[:700], "cut short at byte 700"),
    (GOOD[:-5], "before the end of its STDIO data"),
    (GOOD[:-12] + bytes(12), "damaged"),
    (b"4.00" + GOOD[4:], "format 4.00 is not one of"),
    (Log(ranks=1 << 40).content(), "number of ranks"),
    (Log().posix("/a", 4).content(), "a rank that the job does not have"),
    (Log().dxt("/a", 0, counts=(1 << 60, 0)).content(), "a record stops early"),
    (Log().dxt("/a", 0, counts=(-1, 0)).content(), "negative"),
    (Log().heat_map(0, 0, [1], [1]).content(), "bins is impossible"),
    (Log().add("POSIX", "/a", 0, b"short").content(), "a record stops early"),
    (b"", "empty"),
    (b"text\n", "no Darshan 3 header"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_damage_is_named(perfreport, content, cause):
    perfreport.write("bad.darshan", content)
    message = perfreport.run("-p", "iotrace", "bad.darshan", "--dump", "summary", status=1).stderr
    assert "bad.darshan" in message and cause in message


def test_random_damage_never_crashes(perfreport):
    log = three_layers(compression="none").dxt("/scratch/out", 0, writes=[(0, 1, 1, 2)] * 3)
    content = log.heat_map(0, 0.1, [1, 2], [3, 4]).stripes("/scratch/out", [1, 2]).content()
    chance = random.Random(7)
    for number in range(300):
        damaged = bytearray(content)
        for _ in range(8):
            damaged[chance.randrange(1328, len(content))] = chance.choice([0, 0x7F, 0x80, 0xFF])
        damaged[1376:1384] = number.to_bytes(8, "little")  # the job id
        perfreport.write(f"logs/{number}.darshan", bytes(damaged))
    assert 100 < len(table(perfreport, "jobs", "logs")) < 300
