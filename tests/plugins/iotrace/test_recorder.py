"""Reading Recorder's Parquet."""
from pytest import approx

from parquet_files import needs_duckdb, write_parquet
from trace_files import keyed, pick, table

pytestmark = needs_duckdb

# cat, io_cat, func_id, tstart, duration, size, acc_pat, file_name, proc_name
OPENING = """(0, 3, 'open', 1, 0.5, 0, 0, '/a', 'sim#n1#0#9'),
             (0, 3, 'lseek', 2, 0.25, 777, 1, '/a', 'sim#n1#0#9'),
             (0, 1, 'read', 3, 1, 4096, 0, '/a', 'sim#n1#0#9'),
             (0, 1, 'read', 4, 0.5, 4096, 0, '/a', 'sim#n1#0#9')"""
CLOSING = """(0, 2, 'write', 6, 2, 100, 0, 'UNKNOWN', 'sim#n2#1#9'),
             (0, 0, 'readdir', 0.5, 1, 0, 0, '/a', 'sim#n2#1#9'),
             (1, 2, 'MPI_File_write', 6, 4, 100, 0, '/a', 'sim#n2#1#9')"""


def write_part(path, rows, without="extra"):
    return write_parquet(
        path,
        f"""
        SELECT * EXCLUDE ({without}) FROM (
            SELECT * REPLACE (tstart::FLOAT AS tstart, duration::FLOAT AS duration), 0 AS extra,
                   (tstart + duration)::FLOAT AS tend,
                   ((tstart + duration / 2) * 1e7)::BIGINT AS tmid
            FROM (VALUES {rows})
                 calls(cat, io_cat, func_id, tstart, duration, size, acc_pat, file_name,
                       proc_name))""",
    )


def test_parts_form_one_run_without_global_json(perfreport):
    write_part(perfreport.folder / "run/part.0.parquet", OPENING)
    write_part(perfreport.folder / "run/part.1.parquet", CLOSING)
    [summary] = table(perfreport, "summary", "run")
    assert pick(summary, "runtime processes nodes files ops io_size io_time") == approx(
        [9.5, 2, 2, 1, 5, 8292, 2.25])
    assert [pick(row, "period ops") for row in table(perfreport, "periods", "run")] == [
        [1, 4],
        [2, 1],
    ]


def test_the_request_after_a_jump_is_random(perfreport):
    path = write_part(perfreport.folder / "part.parquet", OPENING)
    reads = keyed(perfreport, "access", "operation", path)["read"]
    assert pick(reads, "random consecutive") == [1, 1]


def test_a_missing_column_is_named(perfreport):
    path = write_part(perfreport.folder / "part.parquet", OPENING, without="duration")
    assert "duration" in perfreport.run(path, status=1).stderr


def test_other_parquet_is_not_taken_for_a_trace(perfreport):
    path = write_parquet(perfreport.folder / "other.parquet", "SELECT 1 AS tstart")
    assert perfreport.dump("rows", path) == [{"tstart": "1"}]
    assert "Recorder's Parquet" in perfreport.run("-p", "iotrace", path, status=1).stderr


def test_calls_in_two_parts_count_once(perfreport):
    """Like calls within one part are distinct, and so are those of another process."""
    def reads(seconds, rank=0):
        return ",".join(f"(0, 1, 'read', {at}, 0.5, 10, 0, '/a', 'sim#n1#{rank}#9')"
                        for at in seconds)
    write_part(perfreport.folder / "run/part.0.parquet", reads([0, 0, 1, 2, 3]))
    write_part(perfreport.folder / "run/part.1.parquet", reads([2, 3, 4]) + "," + reads([2], 1))
    write_part(perfreport.folder / "run/all.parquet", reads([4, 2.25, 1]))
    assert pick(table(perfreport, "summary", "run")[0], "ops io_size calls") == [8, 80, 8]


def test_two_runs_are_not_taken_for_one(perfreport):
    write_part(perfreport.folder / "all/a/part.0.parquet", OPENING)
    write_part(perfreport.folder / "all/b/part.0.parquet", OPENING + "," + CLOSING)
    assert table(perfreport, "summary", "all")[0]["ops"] == 5
    write_part(perfreport.folder / "all/b/part.0.parquet", CLOSING)
    assert "another run" in perfreport.run("all", status=1).stderr
    assert table(perfreport, "summary", "all", "--job", "all")[0]["ops"] == 5
