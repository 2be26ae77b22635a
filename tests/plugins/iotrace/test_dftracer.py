"""Reading DFTracer's traces: every layout, broken lines, and what counts as which call."""
import gzip
import json
import random

import pytest
from pytest import approx

from darshan_files import Log
from report_json import json_report
from trace_files import EPOCH, binding, call, keyed, pick, table, trace_text

EVENTS = [call("open64", 0, 0.5, ret=3), call("read", 1, 2, ret=4096),
          call("pwrite64", 6, 1, file="/data/b", ret=4097, offset=0),
          call("close", 12, 0.25, ret=0)]
FILES = [["/data/a", 1, 0, 2, 4096, 0, 2.75], ["/data/b", 0, 1, 0, 0, 4097, 1]]
FILE_COLUMNS = "file reads writes meta_ops bytes_read bytes_written time"


def quoted(value):
    return (
        {key: quoted(item) for key, item in value.items()}
        if isinstance(value, dict)
        else str(value)
    )


def hashed(hash_of):
    hashes = {"n1": hash_of(0), "/data/a": hash_of(1), "/data/b": hash_of(2)}
    events = [binding("HH" if name == "n1" else "FH", name, hashes[name]) for name in hashes]
    for event in EVENTS:
        arguments = dict(event["args"])
        arguments["hhash"] = hashes[arguments.pop("hostname")]
        arguments["fhash"] = hashes[arguments.pop("fname")]
        events.append(event | {"args": arguments})
    return events


LAYOUTS = {
    "inline": trace_text(EVENTS),
    "quoted numbers": trace_text(map(quoted, EVENTS)),
    "16-bit hashes": trace_text(hashed(lambda number: 100 + number)),
    "64-bit hashes that one double would merge": trace_text(hashed(lambda n: 2**64 - 3 + n)),
    "hex hashes": trace_text(hashed(lambda number: f"{number:015x}e")),
    "bindings last": trace_text(hashed(int)[::-1]),
    "numeric phases": trace_text(event | {"ph": 4 if event["ph"] == "M" else 1, "type": 2}
                                 for event in hashed(int))[2:],
    "keys reversed": trace_text(dict(reversed(event.items())) for event in EVENTS),
    "commas, blanks and CRLF": "[" + ",\r\n\r\n".join(map(json.dumps, EVENTS)) + "]",
    "a comma after the last argument": trace_text(EVENTS).replace("}}", ",}}"),
    "nested and escaped": trace_text(EVENTS).replace("/", "\\/").replace('"ph"', '"x":[{}],"ph"'),
    "relative times": trace_text(event | {"ts": event["ts"] - EPOCH} for event in EVENTS),
    "comments": "# made up\n// for this test\n" + trace_text(EVENTS),
    "byte-order mark": "\ufeff" + trace_text(EVENTS),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout(perfreport, layout):
    path = perfreport.write("trace", LAYOUTS[layout])
    assert sorted(pick(row, FILE_COLUMNS) for row in table(perfreport, "files", path)) == FILES
    assert [row["process"] for row in table(perfreport, "processes", path)] == ["app#n1#1#1"]


def test_plain_and_gzip_files_form_one_run_on_one_clock(perfreport):
    perfreport.write("run/a.pfw", trace_text([call("read", 7, 1, pid=1)]))
    text = trace_text([call("read", 3, 2, pid=2), call("read", 9, 1, pid=2)]).encode()
    perfreport.write("run/b.pfw.gz", gzip.compress(text[:50]) + gzip.compress(text[50:]))
    perfreport.write("run/b.pfw.gz.zindex", b"SQLite format 3\0")
    [summary] = table(perfreport, "summary", "run")
    assert pick(summary, "runtime processes io_time ops shared_files") == [7, 2, 3, 3, 1]
    assert [pick(row, "period ops") for row in table(perfreport, "periods", "run")] == [
        [0, 2],
        [1, 1],
    ]


def test_the_earliest_call_may_come_last(perfreport):
    events = [call("read", 10, 0.001)] * 1000 + [call("main", 4, 20, cat="app")]
    [period] = table(perfreport, "periods", perfreport.write("t.pfw", trace_text(events)))
    assert pick(period, "period ops") == [1, 1000]


def in_unit(unit, per_microsecond, events=EVENTS):
    return [binding("CM", "time_metric", unit)] + [
        event | {key: event[key] * per_microsecond for key in ("ts", "dur")} for event in events]


@pytest.mark.parametrize("unit, per_microsecond",
                         [("NS", 1000), ("US", 1), ("MS", 1e-3), ("SEC", 1e-6)])
def test_each_file_has_its_own_time_unit(perfreport, unit, per_microsecond):
    perfreport.write("run/a.pfw", trace_text(in_unit(unit, per_microsecond)))
    perfreport.write("run/b.pfw", trace_text([call("read", 19, 1, pid=2)]))
    [summary] = table(perfreport, "summary", "run")
    assert pick(summary, "runtime io_time") == approx([20, 3.75])
    assert summary["start"].startswith("2026-03-02")


def test_an_unknown_time_unit_is_refused(perfreport):
    path = perfreport.write("t.pfw", trace_text(in_unit("TICKS", 1)))
    assert "t.pfw:2: the time unit 'TICKS'" in perfreport.run(path, status=1).stderr


def test_a_comment_is_no_broken_line(perfreport):
    path = perfreport.write("t.pfw", LAYOUTS["comments"])
    assert json_report(perfreport, path)["sources"][0]["skipped_rows"] == 0


def test_events_in_two_traces_count_once(perfreport):
    """Like calls within one trace are distinct, and so are those of another thread."""
    reads = [call("read", at, 0.5, ret=10) for at in range(6)]
    perfreport.write("run/1.pfw", trace_text(reads[:4] + reads[:1]))
    perfreport.write("run/2.pfw", trace_text(reads[2:] + [call("read", 2, 0.5, ret=10, tid=9)]))
    perfreport.write("run/3.pfw", trace_text(reads[5:] + [call("read", 2.5, 0.25, ret=10)]))
    assert pick(table(perfreport, "summary", "run")[0], "ops io_size calls") == [9, 90, 9]


def test_two_runs_are_not_taken_for_one(perfreport):
    for pid, start in (1, 0), (2, 600), (3, 7200):
        perfreport.write(f"run/{pid}.pfw", trace_text([call("read", start, 1, pid=pid)]))
    assert "several runs" in perfreport.run("run", status=1).stderr
    assert table(perfreport, "summary", "run", "--job", "all")[0]["runtime"] == 7201
    assert table(perfreport, "summary", "run/[12].pfw")[0]["runtime"] == 601


def test_a_colliding_hash_means_its_latest_binding(perfreport):
    read = call("read", 0, 1, file=None, fhash=5)
    events = [binding("FH", "/a", 5), read, binding("FH", "/b", 5), read, read,
              call("read", 0, 1, file=None, fhash=77)]
    rows = table(perfreport, "files", perfreport.write("t.pfw", trace_text(events)))
    assert [pick(row, "file reads") for row in rows] == [["/a", 1], ["/b", 2], [77, 1]]


def test_classes_of_calls(perfreport):
    events = [call("pread64", 0, 1, ret=10), call("read", 0, 1, ret=-1),
              call("readdir", 0, 1, ret=99), call("readlink", 0, 1, ret=99),
              call("lseek", 0, 1, ret=99), call("fork", 0, 1), call("execve", 0, 1),
              call("fread", 0, 1, cat="STDIO", ret=3, size=8),
              call("read", 0, 50, cat="reader", ret=99)]
    layers = table(perfreport, "layers", perfreport.write("t.pfw", trace_text(events)))
    assert [pick(row, "layer reads bytes_read meta_ops read_time") for row in layers] == [
        ["POSIX", 2, 10, 3, 2], ["STDIO", 1, 24, 0, 1]]


def test_aggregates_stand_for_many_calls(perfreport):
    events = [call("read", 0, 0, dft_cnt=10, dur_sum=2e6, ret_sum=1000) | {"ph": "A"},
              call("read", 0, 0, dft_cnt=5, dur=1e6, ret=8) | {"ph": "C"},
              call("cpu", 0, 0, user=5) | {"ph": "C"}]
    [posix] = table(perfreport, "layers", perfreport.write("t.pfw", trace_text(events)))
    assert pick(posix, "reads bytes_read read_time") == [15, 1040, 7]


def test_each_request_goes_into_its_own_bin_and_edges_into_the_lower(perfreport):
    events = [call("read", 0, 1, ret=size) for size in (0, 4096, 4097, 16 << 20, (64 << 20) + 1)]
    rows = table(perfreport, "sizes", perfreport.write("t.pfw", trace_text(events)))
    assert {row["size"]: row["reads"] for row in rows if row["reads"]} == {
        "<4 kiB": 2, "4-16 kiB": 1, "4-16 MiB": 1, ">64 MiB": 1}


def test_access_pattern_follows_seeks_and_offsets(perfreport):
    read = call("read", 0, 1, ret=10)
    events = [call("open", 0, 1), read, read, call("lseek", 0, 1, ret=100), read,
              call("lseek", 0, 1, ret=0), read, call("pread", 0, 1, ret=10, offset=5),
              call("pread", 0, 1, ret=10)]
    [reads] = table(perfreport, "access", perfreport.write("t.pfw", trace_text(events)))
    assert pick(reads, "consecutive forward random unknown") == [2, 1, 2, 1]


def test_compute_is_counted_once_and_never_as_io(perfreport):
    events = [call("read", 0, 2), call("step", 3, 1, cat="compute"),
              call("epoch", 2, 6, cat="compute"), call("load", 0, 2, cat="data_loader")]
    path = perfreport.write("t.pfw", trace_text(events))
    assert pick(table(perfreport, "summary", path)[0], "io_time compute_time") == [2, 6]
    assert keyed(perfreport, "spans", "name", path)["load"]["time"] == 2
    busy = table(perfreport, "busy", path)
    assert sum(row["in_io"] for row in busy) * busy[1]["start"] == approx(2)


def test_periods_beyond_sixteen_bits(perfreport):
    path = perfreport.write("t.pfw", trace_text([call("read", 0, 1), call("read", 65536, 1)]))
    assert [row["period"] for row in table(perfreport, "periods", path, "--granularity", 1)] == [
        0,
        65536,
    ]


def test_broken_lines_are_counted_and_a_name_needs_its_encoding(perfreport):
    text = trace_text(
        EVENTS + [call("read", 0, 1, file="/new@line"), call("read", 0, 1, file="/%")]
    )
    perfreport.write(
        "t.pfw", text.replace("@", "\n").encode().replace(b"%", b"\xff") + b'{"name":"re'
    )
    assert "'encoding'" in perfreport.run("--dump", "files", "t.pfw", status=1).stderr
    result = perfreport.run("--dump", "files", "t.pfw", "--encoding", "latin1")
    assert "/ÿ" in result.stdout
    assert "t.pfw:6" in result.stderr
    [health] = json_report(perfreport, "t.pfw", "--encoding", "latin1")["sources"]
    assert health["skipped_rows"] == 3


def test_a_cut_gzip_file_gives_what_it_has(perfreport):
    packed = gzip.compress(trace_text(call("read", at, 0.5) for at in range(5000)).encode())
    path = perfreport.write("t.pfw.gz", packed[:len(packed) // 2])
    assert "cut short" in perfreport.run("--dump", "summary", path).stderr
    assert 1500 < table(perfreport, "summary", path)[0]["ops"] < 3500


def test_a_trace_without_calls_is_refused(perfreport):
    perfreport.write("t.pfw", "[\n{nonsense\n")
    assert "t.pfw: no calls" in perfreport.run("t.pfw", status=1).stderr


def test_a_mix_of_tracers_is_refused(perfreport):
    perfreport.write("run/a.darshan", Log().content())
    perfreport.write("run/b.pfw", LAYOUTS["inline"])
    message = perfreport.run("run", status=1).stderr
    assert "a.darshan is from Darshan and run/b.pfw from DFTracer" in message


def test_totals_do_not_depend_on_threads(perfreport):
    chance = random.Random(5)
    events = [
        call(
            "read",
            chance.random() * 60,
            chance.random(),
            ret=chance.randrange(1 << 22),
            file=f"/f{chance.randrange(40)}",
            pid=chance.randrange(1, 9),
        )
        for _ in range(8000)
    ]
    path = perfreport.write("t.pfw", trace_text(events))
    assert table(perfreport, "summary", path)[0]["io_size"] == sum(e["args"]["ret"] for e in events)
    one, four = (
        perfreport.run("--dump", "bottlenecks", path, "-j", jobs).stdout for jobs in (1, 4)
    )
    assert one == four and len(one.splitlines()) > 50


def test_bytes_over_time_equal_a_plain_spreading_of_each_call(perfreport):
    """Most calls take the quick way into the bin of the one before; some straddle an edge."""
    chance = random.Random(9)
    calls, at = [], 0
    for _ in range(3000):
        calls.append((at, chance.choice([1, 5, 900]) / 1000, chance.randrange(1, 1 << 20)))
        at += calls[-1][1]
    events = [call("read", at, took, ret=size) for at, took, size in calls]
    bins = table(perfreport, "bandwidth", perfreport.write("t.pfw", trace_text(events)))
    width = bins[0]["width"]
    expected = [sum(size * max(0, min(at + took, edge + width) - max(at, edge)) / took
                    for at, took, size in calls) for edge in (row["start"] for row in bins)]
    assert [row["read"] * width for row in bins] == approx(expected, rel=1e-5)
