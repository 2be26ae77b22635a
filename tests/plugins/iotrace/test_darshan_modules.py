"""Darshan's DFS, DAOS, HDF5 and PnetCDF modules, the modules left out, and faulty or copied logs.

The places of the counters are those of Darshan's log-format headers."""
import pytest

from darshan_files import MIB, SHARED, Log, requests
from trace_files import keyed, pick, table

TOTALS = "files reads writes bytes_read bytes_written read_time write_time meta_time meta_ops"


def dfs(log, name="/out"):
    counts = {0: 1, 2: 1, 4: 2, 5: 1, 6: 4, 8: 3, 13: 1, 14: 3 * MIB, 15: 8 * MIB}
    return log.words("DFS", name, 0, (52, counts), (15, {8: 1, 9: 2, 10: 0.5}), closing=32)


def daos(log):
    counts = {9: 1, 1: 1, 10: 2, 18: 4, 11: 4, 19: 1, 20: 1, 24: 3 * MIB, 25: 8 * MIB}
    return log.words("DAOS", "object", 0, (64, counts), (15, {8: 1, 9: 1, 10: 0.25}), closing=48)


def tables(perfreport, log):
    path = perfreport.write("log", log.content())
    return keyed(perfreport, "layers", "layer", path), table(perfreport, "summary", path)[0]


@pytest.mark.parametrize("order", "<>")
def test_dfs_counts_and_the_objects_beneath_it_do_not(perfreport, order):
    layers, summary = tables(perfreport, daos(dfs(Log(order=order))))
    assert pick(layers["DFS"], TOTALS) == [1, 3, 4, 3 * MIB, 8 * MIB, 1, 2, 0.5, 3]
    assert pick(layers["DAOS"], TOTALS) == [1, 7, 5, 3 * MIB, 8 * MIB, 1, 1, 0.25, 2]
    assert pick(summary, "io_size io_time files") == [11 * MIB, 3.5, 1]


def test_daos_counts_where_there_is_no_dfs(perfreport):
    assert pick(tables(perfreport, daos(Log()))[1], "io_size io_time") == [11 * MIB, 2.25]


def test_posix_calls_that_become_dfs_calls_count_once(perfreport):
    log = Log().posix("/mnt/dfuse/out", 0, **requests("read", 3, MIB, 1),
                      **requests("write", 4, 2 * MIB, 2))
    assert tables(perfreport, dfs(log))[1]["io_size"] == 11 * MIB


@pytest.mark.parametrize("version", [1, 2])
def test_time_inside_hdf5_is_found(perfreport, version):
    log = Log(versions={"H5F": 3, "H5D": version})
    log.posix("/a.h5", 0, **requests("write", 2, 4 * MIB, 2))
    log.words("H5F", "/a.h5", 0, (3, {0: 1, 1: 2, 2: 1}), (5, {4: 1}))
    for name in ("/a.h5:/x", "/a.h5:/y"):
        log.words("H5D", name, 0, (94, {0: 1, 2: 1, 5: 4 * MIB}), (17, {9: 20}),
                  file="/a.h5" if version == 2 else None)
    layers, summary = tables(perfreport, log)
    assert pick(layers["HDF5"], TOTALS) == [1, 0, 2, 0, 8 * MIB, 0, 40, 1, 5]
    assert pick(summary, "io_size io_time storage_time") == [8 * MIB, 41, 2]
    [finding] = table(perfreport, "findings", "log")
    assert pick(finding, "id value baseline seconds_per_run") == ["library_overhead", 41, 2, 39]


def test_pnetcdf_has_the_bytes_of_its_variables_and_the_time_of_its_waits(perfreport):
    log = Log(versions={"PNETCDF_FILE": 3})
    log.words("PNETCDF_FILE", "/a.nc", SHARED, (9, {0: 4, 5: 1, 7: 999}), (8, {6: 1, 7: 8}))
    log.words("PNETCDF_VAR", "/a.nc:t", 0, (120, {0: 1, 2: 1, 4: 2, 6: 4, 8: 700}), (17, {9: 0.5}),
              file="/a.nc")
    layer = tables(perfreport, log)[0]["PnetCDF"]
    assert pick(layer, TOTALS + " coll_writes") == [1, 0, 7, 0, 700, 0, 8.5, 1, 6, 2]


def test_a_module_that_is_left_out_is_named(perfreport):
    log = Log().posix("/a", 0, opens=1).add("MDHIM", "m", 0, b"?")
    perfreport.run(perfreport.write("job.darshan", log.content()), "-f", "md")
    assert "the MDHIM module was left out" in (perfreport.folder / "job.md").read_text()


def test_a_module_that_cannot_be_read_does_not_pass_for_health(perfreport):
    log = dfs(Log(versions={"DFS": 9}))
    perfreport.run(perfreport.write("job.darshan", log.content()), "-f", "md")
    text = (perfreport.folder / "job.md").read_text()
    assert "the DFS module that this release cannot read" in text
    assert "Nothing needs attention" not in text


def test_a_negative_count_makes_the_total_a_lower_bound(perfreport):
    log = Log().posix("/a", 0, writes=1, bytes_written=-2_000_000_000)
    path = perfreport.write("log", log.content())
    assert "lower bounds" in perfreport.run("--dump", "layers", path).stderr
    log = Log().posix("/a", 0, opens=1, renamed_from=-77, seeks=-1)
    assert perfreport.run("--dump", "layers", perfreport.write("log", log.content())).stderr == ""


def test_a_log_counts_once_however_it_is_packed(perfreport):
    for number, (compression, took) in enumerate((("zlib", 1), ("bzip2", 1), ("zlib", 2))):
        log = Log(ranks=1, compression=compression).posix("/a", 0, **requests("read", 1, 10, took))
        perfreport.write(f"logs/{number}.darshan", log.content())
    assert pick(table(perfreport, "summary", "logs")[0], "processes io_size") == [2, 20]
