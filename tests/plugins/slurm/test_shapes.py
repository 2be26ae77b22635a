"""Every shape of sacct's output gives the same jobs."""
import csv
import io
import json
from datetime import datetime, timezone

import pytest

from report_json import json_report

FIELDS = ("JobID JobName User Account State Submit Start End Elapsed Timelimit TotalCPU MaxRSS "
          "AllocTRES NodeList").split()
WIDTHS = [12, 10, 9, 10, 10, 19, 19, 19, 10, 10, 10, 10, 60, 15]
TRES = "cpu=8,gres/gpu:a100=4,gres/gpu=4,mem=64G,node=2"
TIMES = ["2026-03-02T07:30:00", "2026-03-02T08:00:00", "2026-03-03T10:00:00"]
ROWS = [
    ["71", "train", "u1", "vision", "COMPLETED", *TIMES, "1-02:00:00", "2-04:00:00", "4-08:00:00",
     "", TRES, "n[01,03]"],
    ["71.batch", "batch", "", "vision", "COMPLETED", TIMES[1], *TIMES[1:], "1-02:00:00", "",
     "4-08:00:00", "16G", "cpu=4,gres/gpu=2,mem=32G,node=1", "n01"],
    ["72_4", "sweep", "u2", "speech", "FAILED", *TIMES[:2], "2026-03-02T08:30:00", "00:30:00",
     "UNLIMITED", "15:00.000", "", "cpu=1,gres/gpu:t4=1,mem=2G,node=1", "n02"],
]
EXPECTED = [
    {"job": "71", "user": "u1", "state": "COMPLETED", "gpus": "4", "gpu_hours": "104",
     "wait": "1800", "cpu_efficiency": "0.5", "memory_efficiency": "0.25",
     "time_efficiency": "0.5", "node": "n01 and n03", "end": "2026-03-03T10:00:00Z"},
    {"job": "72_4", "user": "u2", "state": "FAILED", "gpus": "1", "gpu_hours": "0.5",
     "wait": "1800", "cpu_efficiency": "0.5", "memory_efficiency": "", "time_efficiency": "",
     "node": "n02", "end": "2026-03-02T08:30:00Z"}]


def separated(rows, separator="|", end=""):
    return "".join(separator.join(row) + end + "\n" for row in rows)


def fixed(rows):
    def cell(text, width, place):
        text = text if len(text) <= width else text[:width - 1] + "+"
        return (text.ljust(width) if place == 0 else text.rjust(width)) + " "
    return "".join("".join(map(cell, row, WIDTHS, range(99))) + "\n" for row in rows)


def quoted(rows, **style):
    text = io.StringIO()
    csv.writer(text, **style).writerows(rows)
    return text.getvalue()


def epoch(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=timezone.utc).timestamp())


RULER = ["-" * width for width in WIDTHS]
SHAPES = {
    "bars": separated([FIELDS, *ROWS]),
    "closed": separated([FIELDS, *ROWS], end="|"),
    "tabs": separated([FIELDS, *ROWS], "\t"),
    "bare commas": separated([FIELDS, *ROWS], ","),
    "spreadsheet": quoted([FIELDS, *ROWS]),
    "all quoted": quoted([FIELDS, *ROWS], delimiter=";", quoting=csv.QUOTE_ALL),
    "fixed": fixed([FIELDS, RULER, *ROWS]),
    "fixed, trimmed": fixed([FIELDS, RULER, *ROWS]).replace(" \n", "\r\n"),
    "epoch": separated([FIELDS, *([str(epoch(cell)) if cell.startswith("2026") else cell
                                   for cell in row] for row in ROWS)]),
    "columns reversed": separated([row[::-1] for row in [FIELDS, *ROWS]]),
    "step first": separated([FIELDS, ROWS[1], ROWS[0], ROWS[2]]),
    "appended to itself": separated([FIELDS, *ROWS]) + fixed([FIELDS, RULER, *ROWS]),
}


def jobs_of(perfreport, content, *options):
    result = perfreport.run(perfreport.write("sacct.txt", content), "--dump", "jobs", *options)
    return list(csv.DictReader(io.StringIO(result.stdout, newline=""))), result.stderr


def assert_expected(jobs):
    assert [{key: job[key] for key in EXPECTED[0]} for job in jobs] == EXPECTED


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_is_recognised_and_read(perfreport, shape):
    jobs, messages = jobs_of(perfreport, SHAPES[shape])
    assert_expected(jobs)
    assert messages == ""


@pytest.mark.parametrize("content", [separated(ROWS), separated(ROWS, end="|"), fixed(ROWS)],
                         ids=["bars", "closed", "fixed"])
def test_without_a_header(perfreport, content):
    columns = ",".join(FIELDS).replace("AllocTRES", "AllocTRES%60")
    assert_expected(jobs_of(perfreport, content, "--columns", columns)[0])
    jobs, messages = jobs_of(perfreport, content)
    assert [(job["user"], job["gpu_hours"], job["wait"]) for job in jobs] == [
        ("", "104", "1800"), ("", "0.5", "1800")]
    assert "set `columns`" in messages


@pytest.mark.parametrize("name", ['"big" run', 'a "b', "a|b", "x|y|z|", "one\ntwo", "a|b\n\nc|d",
                                  "#1\n#2"])
@pytest.mark.parametrize("end", ["", "|"])
def test_a_name_may_hold_anything(perfreport, name, end):
    rows = [FIELDS, [ROWS[0][0], name, *ROWS[0][2:]], *ROWS[1:]]
    jobs, messages = jobs_of(perfreport, separated(rows, end=end))
    assert_expected(jobs)
    assert (jobs[0]["name"], messages) == (name, "")


def test_bars_in_several_fields(perfreport):
    [job], _ = jobs_of(perfreport, "Constraints|Elapsed|JobID|JobName|NCPUS|SubmitLine|User|State\n"
                       "a100|h100|01:00:00|5|x|y|4|sbatch --wrap a | b|u1|FAILED\n")
    assert (job["name"], job["cpus"], job["user"]) == ("x|y", "4", "u1")


def test_cut_cells_are_unknown_and_cut_steps_are_no_jobs(perfreport):
    jobs, messages = jobs_of(perfreport, """\
JobID         Partition      State    Elapsed  AllocTRES
------------ ---------- ---------- ---------- ----------
1234567_1000        gpu OUT_OF_ME+   01:00:00 billing=1+
1234567_100+            OUT_OF_ME+   01:00:00 cpu=1,gre+
8                   gpu CANCELLED+   01:00:00      cpu=1
""")
    assert [(job["job"], job["state"], job["gpus"]) for job in jobs] == [
        ("1234567_1000", "OUT_OF_MEMORY", ""), ("8", "CANCELLED", "0")]
    assert "cut cells of AllocTRES" in messages and "-P" in messages


def test_a_date_with_two_readings_needs_a_format(perfreport):
    content = "JobID,Start\n1,02/03/2026 08:00\n"
    jobs, messages = jobs_of(perfreport, content, "-p", "slurm")
    assert jobs == [] and "set `time_format`" in messages
    [job], _ = jobs_of(perfreport, content, "-p", "slurm", "--time-format", "day-first")
    assert job["start"] == "2026-03-02T08:00:00Z"


def test_amounts(perfreport):
    jobs, _ = jobs_of(perfreport, """\
JobID|NNodes|NCPUS|ReqMem|ConsumedEnergy|AllocGRES|ElapsedRaw|TimelimitRaw
1|2|8|4Gn|1.25M|gpu:v100:3|60|10
2|1K|8|500Mc|0||60|Partition_Limit
""")
    assert [[job[key] for key in ("nodes", "memory", "energy", "gpus", "time_limit")]
            for job in jobs] == [["2", str(8 << 30), "1250000", "3", "600"],
                                 ["1024", str(4000 << 20), "0", "", ""]]


def test_bad_rows_are_counted_and_cost_no_other(perfreport):
    bad = [ROWS[2][:5], ["73", *ROWS[2][1:8], "soon", *ROWS[2][9:]], ["9.0", *ROWS[1][1:]]]
    jobs, messages = jobs_of(perfreport, separated([FIELDS, bad[0], *ROWS, *bad[1:]]))
    assert_expected(jobs)
    assert "sacct.txt:2: it has too few cells" in messages
    assert 'sacct.txt:6: Elapsed is "soon", which is not a duration' in messages
    assert "sacct.txt:7: a step whose job has no row" in messages


@pytest.mark.parametrize("wrap", [lambda number: number, lambda number: {
    "set": True, "infinite": False, "number": number}], ids=["22.05", "23.11"])
def test_json(perfreport, wrap):
    def tres(**counts):
        return [{"type": "gres" if kind == "gpu" else kind, "name": "gpu" if kind == "gpu" else "",
                 "count": count} for kind, count in counts.items()]
    job = {"account": "vision", "allocation_nodes": 2, "job_id": 71, "user": "u1",
           "nodes": "n[01,03]", "array": {"job_id": 0, "task_id": None},
           "state": {"current": "COMPLETED" if wrap(1) == 1 else ["COMPLETED"]},
           "time": {"submission": epoch(TIMES[0]), "start": epoch(TIMES[1]), "elapsed": 93600,
                    "end": epoch(TIMES[2]), "limit": wrap(3120), "total": {"seconds": 0}},
           "tres": {"allocated": tres(cpu=8, mem=65536, gpu=4, node=2)},
           "steps": [{"time": {"total": {"seconds": 374400}},
                      "tres": {"requested": {"total": tres(mem=16 << 30)}}}]}
    [found], _ = jobs_of(perfreport, json.dumps({"jobs": [job]}, indent=1))
    assert {key: found[key] for key in EXPECTED[0]} == EXPECTED[0]


@pytest.mark.parametrize("content", ["JobID,Start,End\n1,2026-03-02,2026-03-03\n",
                                     "JobID|Partition|State\nbuild-a|x|green\n"])
def test_other_tables_are_left_alone(perfreport, content):
    report = json_report(perfreport, perfreport.write("other.csv", content))
    assert report["sources"][0]["plugin"] == "table"


def test_what_is_not_sacct_is_refused(perfreport):
    result = perfreport.run("-p", "slurm", perfreport.write("x.txt", "a|b\n1|2\n"), status=1)
    assert "x.txt:1: no header of sacct" in result.stderr


@pytest.mark.parametrize("written, nodes", [
    ("n[08-11,20]", "n08 n09 n10 n11 n20"), ("a,r[1-2]n[9-10]-ib", "a r1n9-ib r1n10-ib r2n9-ib "
                                             "r2n10-ib"),
    ("None assigned", ""), ("n[1-99999999999]", ""), ("n[5-2]", "")])
def test_node_lists(perfreport, written, nodes):
    path = perfreport.write("sacct.txt", f"JobID|Elapsed|NodeList\n1|01:00:00|{written}\n")
    assert [row["node"] for row in perfreport.dump("nodes", path)] == nodes.split()


@pytest.mark.parametrize("field, above, last, column, expected", [
    ("AllocTRES", "cpu=8,gres/gpu=16", "cpu=8,gres/gpu=1", "gpus", ""),
    ("AllocTRES", "cpu=8,gres/gpu=4,node=1", "cpu=8", "gpus", ""),
    ("AllocTRES", "cpu=8,gres/gpu=4,node=1", "cpu=8,gres/gpu=2,node=3", "gpus", "2"),
    ("NodeList", "n12", "n1", "node", ""), ("NCPUS", "3", "3", "cpus", ""),
    ("User", "anna", "ann", "user", ""), ("Timelimit", "01:00:00", "10:00", "time_limit", ""),
    ("State", "FAILED", "FAIL", "state", "")])
def test_a_last_cell_that_may_be_cut_is_not_used(perfreport, field, above, last, column, expected):
    jobs, messages = jobs_of(perfreport, f"JobID|Elapsed|{field}\n1|01:00:00|{above}\n"
                             f"2|01:00:00|{last}")
    assert (jobs[1][column], jobs[1]["elapsed"]) == (expected, "3600")
    assert f"sacct.txt:3: the file ends without a line end, so the end of {field}" in messages


@pytest.mark.parametrize("field, above, last", [
    ("AllocTRES", "gres/gpu=4,node=1", "gres/gpu=2,node=1"), ("NodeList", "n07", "n12"),
    ("NodeList", "n1", "n[1-2]"), ("User", "ann", "ann"), ("Timelimit", "01:00:00", "1-00:00:00"),
    ("State", "FAILED", "CANCELLED by 10"), ("End", "Unknown", TIMES[2]), ("ReqMem", "1G", "16G")])
def test_a_last_cell_that_is_evidently_whole_needs_no_line_end(perfreport, field, above, last):
    content = f"JobID|Elapsed|{field}\n1|01:00:00|{above}\n2|01:00:00|{last}"
    assert jobs_of(perfreport, content) == jobs_of(perfreport, content + "\n")


@pytest.mark.parametrize("threads", [1, 4])
def test_a_long_file_is_read_alike_across_its_chunks(perfreport, threads):
    """Every other name holds a line break, and the second dump swaps user and account."""
    def rows(numbers):
        return [[str(number), "two\nlines" if number % 2 else "one", *ROWS[2][2:]]
                for number in numbers]

    def swapped(row):
        return [*row[:2], row[3], row[2], *row[4:]]

    first = separated([FIELDS, *rows(range(1, 5001))])
    second = separated(map(swapped, [FIELDS, *rows(range(5001, 10001))]))
    broken = separated([["10001", *ROWS[2][1:8], "soon", *ROWS[2][9:]]])
    path = perfreport.write("sacct.txt", first + second + first + broken)
    (user,) = perfreport.dump("users", path, "-j", threads)
    assert (user["user"], user["jobs"], user["gpu_hours"]) == ("u2", "10000", "5000")
    assert f"sacct.txt:{3 * 7501 + 1}: " in perfreport.run(path, "-f", "json", "-j", threads).stderr


@pytest.mark.parametrize("first", ["JobID", "Account"])
def test_a_dump_that_is_appended_to_a_cut_row_is_read_by_its_own_header(perfreport, first):
    order = sorted(range(len(FIELDS)), key=lambda i: (FIELDS[i] != first, FIELDS[i]))
    later = separated([[row[i] for i in order] for row in [FIELDS, ROWS[2]]])
    cut = "|".join(["73", *ROWS[0][1:]])
    for size in range(1, len(cut) + 1):
        path = perfreport.write("sacct.txt", separated([FIELDS, *ROWS[:2]]) + cut[:size] + later)
        result = perfreport.run("--dump", "jobs", path)
        jobs = list(csv.DictReader(io.StringIO(result.stdout)))
        assert [{key: job[key] for key in EXPECTED[0]} for job in jobs] == EXPECTED, cut[:size]
        assert jobs[1]["account"] == "speech" and "sacct.txt:4: " in result.stderr


def test_a_whole_second_header_is_not_taken_for_a_cut_row(perfreport):
    more = [["NCPUS", "QOSRAW", "UID", *FIELDS], ["1", "2", "3", *ROWS[2]]]
    path = perfreport.write("sacct.txt", separated([FIELDS, *ROWS[:2], *more]))
    result = perfreport.run("--dump", "users", path)
    assert result.stdout.count("\nu") == 2 and "skipped" not in result.stderr
