"""What the table plugin must work out for itself, and where a wrong guess would be silent."""
import csv
import datetime
import io
import random

import pytest

from report_json import json_report


@pytest.fixture
def read(perfreport):
    def rows(content, *options, table="rows", name="in.csv"):
        return perfreport.dump(table, "-p", "table", perfreport.write(name, content), *options)
    return rows


@pytest.fixture
def said(perfreport):
    def stderr(content, *options):
        perfreport.write("in.csv", content)
        return perfreport.run("--dump", "rows", "-p", "table", "in.csv", *options).stderr
    return stderr


def column(rows, name):
    return [row[name] for row in rows]


def one_column(name, cells):
    return f"n,{name}\n" + "".join(f"r{n},{cell}\n" for n, cell in enumerate(cells))


@pytest.mark.parametrize("between", [0, 3, 5000])
def test_stray_quotes_swallow_no_row(read, between):
    rows = read('k,note,v\na,"5 inch,1\n' + "b,x,2\n" * between + 'c,6",3\nd,"y,z",4\n')
    assert column(rows, "note") == ['"5 inch', *["x"] * between, '6"', "y,z"]
    assert column(rows, "v") == ["1", *["2"] * between, "3", "4"]


@pytest.mark.parametrize("note", ["one\ntwo", "a, b\nc, d", "x\n\ny, z, w\nv"])
def test_a_cell_may_still_span_lines(read, note):
    assert column(read(f'k,note,v\n1,"{note}",1\n2,b,2\n'), "note") == [note, "b"]


@pytest.mark.parametrize("content, names, count", [
    ("state,wait\nW,\nR,3\nS,4\n", ["state", "wait"], 3),
    ("size,wait\nB,s\nA,3\nC,4\n", ["size", "wait"], 3),
    ("host,wait\nh1,ERR\nh2,3\nh3,4\n", ["host", "wait"], 3),
    ("host,wait,n\n,ms,count\na,3,1\nb,4,2\n", ["host", "wait [ms]", "n [count]"], 2),
    ("host,wait,flow\n-,(ms),l/min\na,3,1\nb,4,2\n", ["host", "wait [ms]", "flow [l/min]"], 2),
    ("threads,wait\n-,-\n1,3\n2,4\n", ["threads", "wait"], 2),
    ("Where,Figures,\nhost,wait,n\na,3,1\nb,4,2\n", ["host", "wait", "n"], 2),
    ("host,wait_ms\n,ms\na,3\nb,4\n", ["host", "wait_ms"], 2),
    ("time,wait\nUTC,ms\n2026-03-02 08:00,3\n2026-03-02 09:00,4\n", ["time", "wait [ms]"], 2),
])
def test_a_row_of_units_is_told_from_data(read, content, names, count):
    rows = read(content)
    assert (list(rows[0]), len(rows)) == (names, count)


@pytest.mark.parametrize("name, cells, values", [
    ("python", ["3.10", "3.11"], ["3.10", "3.11"]),
    ("mylib", ["3.10", "3.1", "3.9"], ["3.10", "3.1", "3.9"]),
    ("mylib", ["3.10", "3.25", "2.50"], ["3.1", "3.25", "2.5"]),
    ("latency", ["3.10", "3.1"], ["3.1", "3.1"]),
    ("Date", ["46083", "46084.5"], ["2026-03-02T00:00:00Z", "2026-03-03T12:00:00Z"]),
    ("start_date", ["46083", ""], ["2026-03-02T00:00:00Z", ""]),
    ("time", ["46083", "46084"], ["46083", "46084"]),
    ("time", ["46083.25", "46083.5", "46083.75", "46084.25"],
     [f"2026-03-0{day}:00:00Z" for day in ("2T06", "2T12", "2T18", "3T06")]),
    ("timestamp", ["1772409600", "1772409601.25"],
     ["2026-03-02T00:00:00Z", "2026-03-02T00:00:01.250Z"]),
    ("x", ["95", "ERR"], ["95", ""]),
    ("x", ["#DIV/0!", "#REF!", "1.5"], ["", "", "1.5"]),
    ("temp", ["95", "96", "broken"], ["95", "96", ""]),
    ("ttft", ["95", "96", "skipped"], ["95", "96", ""]),
    ("widgets", [*map(str, range(12)), "pending"], [*map(str, range(12)), ""]),
    ("widgets", [*map(str, range(12)), "7_1"], [*map(str, range(12)), "7_1"]),
    ("user", [*map(str, range(12)), "root"], [*map(str, range(12)), "root"]),
    ("threads", ["1", "2", "auto"], ["1", "2", "auto"]),
    ("status", ["200", "200", "timeout"], ["200", "200", "timeout"]),
])
def test_cells_keep_their_meaning(read, name, cells, values):
    assert column(read(one_column(name, cells)), name) == values


@pytest.mark.parametrize("name, cells, unit, values", [
    ("price", ["$2.50/h", "$3 / hr", "$48 per day"], "$/h", [2.5, 3, 2]),
    ("price [USD/h]", ["$2.50/h", "3"], "USD/h", [2.5, 3]),
    ("tariff", ["0.20 €/kWh", "0.3 EUR/kWh"], "€/kWh", [0.2, 0.3]),
    ("price", ["$2.50/GPU-hour"], "$/GPU-hour", [2.5]),
    ("pace", ["250ms/step", "2s/step"], "ms/step", [250, 2000]),
    ("speed", ["120 img/s", "60 img/min"], "img/s", [120, 1]),
])
def test_cells_may_name_a_rate(read, name, cells, unit, values):
    content = one_column(name, cells)
    assert read(content, table="columns")[1]["unit"] == unit
    assert [float(cell) for cell in column(read(content), name)] == pytest.approx(values)


def test_a_table_of_rates_is_recognised(perfreport):
    path = perfreport.write("prices.txt", "gpu\tprice\na100\t$1.50/h\nh100\t$2.50/h\n")
    assert column(perfreport.dump("rows", path), "price") == ["1.5", "2.5"]


@pytest.mark.parametrize("cells", [["1 on/off"], ["8 N/A"], ["3/day"], ["5 ms", "3 MB"],
                                   ["$2/h", "€2/h"], ["$2/h", "$2"]])
def test_what_is_no_one_unit_stays_text(read, said, cells):
    assert column(read(one_column("x", cells)), "x") == cells
    assert ("kept as text" in said(one_column("x", cells))) == (len(cells) > 1)


def test_a_date_serial_is_on_the_wall_clock(read):
    [row] = read("date,v\n46083.25,1\n", "--timezone", "Europe/Berlin")
    assert row["date"] == "2026-03-02T06:00:00+01:00"


def test_a_failed_measurement_is_counted_and_shown(perfreport):
    perfreport.write("in.csv", "host,a,b\nh1,95,1\nh2,ERR,ERR\nh3,7,2\n")
    [source] = json_report(perfreport, "in.csv")["sources"]
    assert (source["rows"], source["skipped_rows"]) == (3, 0)
    assert "in.csv:3: 'ERR' is no integer" in perfreport.run("in.csv", "--dump", "rows").stderr


@pytest.mark.parametrize("content", [
    "RunID    RunName Partition  Elapsed \n------ --------- --------- -------- \n"
    "17       warm up       gpu 00:01:02 \n18           Zoë           00:00:03 \n",
    "Jobs\n\nRunID  RunName  Partition   Elapsed\n-----------------------------------\n"
    "17     warm up  gpu        00:01:02\n18     Zoë                 00:00:03\n",
])
def test_columns_under_a_ruler(perfreport, content):
    assert perfreport.dump("rows", perfreport.write("tasks.txt", content)) == [
        {"RunID": "17", "RunName": "warm up", "Partition": "gpu", "Elapsed": "62"},
        {"RunID": "18", "RunName": "Zoë", "Partition": "", "Elapsed": "3"}]


@pytest.mark.parametrize("name", ["in.jsonl", "in.log"])
def test_json_lines_may_open_with_a_comment(perfreport, name):
    path = perfreport.write(name, '# run 7, seed 3\n// more\n{"a": 1}\n{"a": -nan}\n')
    assert perfreport.dump("rows", path) == [{"a": "1"}, {"a": ""}]


def test_bands_of_weights_and_biases_are_no_measures(read):
    content = "Step,loss,loss__MIN,loss__MAX\n" + "".join(
        f"{n},{n}.5,{n}.5,{n}.5\n" for n in range(5))
    assert list(read(content, table="measures")[0]) == ["x", "series", "value1"]


@pytest.mark.parametrize("name, hour", [("time_utc", "12"), ("Date (GMT)", "12"),
                                        ("startUtc", "12"), ("time", "03"), ("time UTC+9", "03")])
def test_a_heading_may_say_that_times_are_in_utc(read, name, hour):
    for cell in "2026-03-25 12:00:00", "25.3.2026 12:00":
        rows = read(f"{name},v\n{cell},1\n", "--timezone", "Asia/Tokyo")
        moment = datetime.datetime.fromisoformat(rows[0][name]).astimezone(datetime.UTC)
        assert f"{moment:%H}" == hour


@pytest.mark.parametrize("name, cells, expected", [
    ("ELAPSED", ["05:30", "1:02:03", "00:07"], ["330", "3723", "7"]),
    ("elapsed", ["05:30", "01:02"], ["05:30", "01:02"]),
    ("opens", ["05:30", "06:15:30"], ["05:30", "06:15:30"])])
def test_a_duration_may_leave_out_its_hours_if_others_have_them(read, name, cells, expected):
    assert column(read(f"k,{name}\n" + "".join(f"a,{cell}\n" for cell in cells)), name) == expected


def minutes(numbers, offset=0):
    return "time,v\n" + "".join(
        f"2026-03-02 {n // 3600:02}:{n // 60 % 60:02}:{n % 60:02},{n + offset}\n" for n in numbers)


@pytest.mark.parametrize("parts", [
    [range(0, 10), range(7, 20)],
    [range(7, 20), range(0, 10)],
    [range(0, 20), range(5, 8)],
    [range(0, 10), range(5, 15), range(8, 20)],
    [range(0, 10), range(0, 20), range(0, 15)],
    [range(19, 4, -1), range(9, -1, -1)],
    [range(0, 30_000), range(10_000, 40_000)],
])
def test_rows_of_overlapping_files_count_once(perfreport, parts):
    paths = [perfreport.write(f"node.csv.{n}", minutes(part)) for n, part in enumerate(parts)]
    values = sorted(int(row["v"]) for row in perfreport.dump("rows", *paths))
    assert values == sorted(set().union(*parts))


@pytest.mark.parametrize("one, other, count", [
    ("node1.csv", "node2.csv", 8), ("gpu.csv", "gpu-west.csv", 8), ("a/x.csv", "b/x.csv", 8),
    ("rank.0.csv", "rank.1.csv", 8), ("n1-2026-03-02.csv", "n2-2026-03-02.csv", 8),
    ("n1-2026-03-02.csv", "n1-2026-03-03T0600.csv", 6), ("n1.csv", "old/n1.csv", 8),
    ("n1.csv", "n1 (2).csv", 6), ("export1.csv", "export2.csv", 6),
    ("2026/03/02/x.csv", "2026/03/03/x.csv", 6)])
def test_only_files_of_one_series_overlap(perfreport, one, other, count):
    perfreport.write(one, minutes(range(4)))
    perfreport.write(other, minutes(range(2, 6)))
    assert len(perfreport.dump("rows", one, other)) == count


def readings(numbers, has_time=True, idle=False):
    return "time," * has_time + "v\n" + "".join(
        f"2026-03-02 08:{n:02}," * has_time + f"{0 if idle else n * 37 % 101}\n" for n in numbers)


@pytest.mark.parametrize("names, parts, options, count", [
    (("a.csv", "b.csv"), (range(20), range(10, 30)), {}, 30),
    (("x.csv.1", "x.csv"), (range(20), range(10, 30)), {"has_time": False}, 30),
    (("x.old.csv", "x.csv"), (range(20), range(30)), {"has_time": False}, 30),
    (("node1.csv", "node2.csv"), (range(20), range(10, 30)), {"idle": True}, 40),
    (("rank0.csv", "rank1.csv"), (range(20), range(30)), {}, 50),
])
def test_varied_readings_do_not_agree_by_chance(perfreport, names, parts, options, count):
    paths = [perfreport.write(name, readings(part, **options)) for name, part in zip(names, parts)]
    assert len(perfreport.dump("rows", "-p", "table", *paths)) == count


@pytest.mark.parametrize("whole", [range(20), range(5, 20)])
def test_a_copy_that_ends_in_mid_row_still_overlaps(perfreport, whole):
    paths = (perfreport.write("x.old.csv", minutes(range(10), 1000)[:-3]),
             perfreport.write("x.csv", minutes(whole, 1000)))
    assert sorted(int(row["v"]) for row in perfreport.dump("rows", *paths)) == [*range(1000, 1020)]


def test_files_that_only_share_a_row_keep_it(perfreport):
    one = perfreport.write("node.csv.1", minutes(range(5)))
    other = perfreport.write("node.csv.2", minutes([0]) + minutes(range(1, 5), 100)[7:])
    assert len(perfreport.dump("rows", one, other)) == 10
    one = perfreport.write("run1.csv", "k,v\na,1\nb,2\n")
    other = perfreport.write("run2.csv", "k,v\nb,2\n")
    assert len(perfreport.dump("rows", one, other)) == 3


SPELLINGS = ["7", "-12", "0", "+5", "65535", "4294967296", "123456789012345678", "1.5", "-0.25",
             "1.234", "1234.567", "1e3", "2.5E-3", "0.30000000000000004", ".5", "", "N/A", "007",
             "1.5.2"]


def test_the_quick_reading_of_numbers_equals_the_plain_one(read):
    """Blanks inside quotes keep a cell from the vector reader, and change nothing else."""
    chance = random.Random(1)
    pools = [chance.sample(SPELLINGS, chance.randint(1, 4)) for _ in range(150)]
    cells = [[chance.choice(pool) for pool in pools] for _ in range(40)]
    header = ",".join(f"c{n}" for n in range(len(pools))) + ",end\n"

    def described(template):
        content = header + "".join(
            ",".join(template.format(cell) if cell else "" for cell in row) + ",1.5\n"
            for row in cells)
        rows = read(content)
        return [(about["type"], [cell.strip(" '") for cell in column(rows, about["column"])])
                for about in read(content, table="columns")]

    assert described("{}") == described('"{} "')


@pytest.mark.parametrize("folder", [".", "no such folder"])
def test_many_rows_wait_in_a_temporary_file_or_are_read_again(perfreport, folder):
    perfreport.write("in.csv", "a,b,c\n" + "0.5,1.5,2.25\n" * 400_000 + "1,2,3\n")
    config = perfreport.write("r.conf", "[source s]\nplugin = table\npath = in.csv\nreport = none\n"
                              "[table t]\naggregate = total: sum(a + b + c)\n")
    result = perfreport.run("-c", config, "--dump", "t", env={"TMPDIR": folder})
    assert result.stdout.split() == ["total", "1700006"]


def test_quotes_that_only_wrap_cells_are_split_as_the_csv_module_splits_them(read):
    chance = random.Random(2)
    plain, awkward = ["a", " b ", "c d", "e'f"], ['x,y', 'x"y', '",', ',"', "x\ny", '""']
    rows = [[chance.choice(awkward if chance.random() < 0.0003 else plain) for _ in "abc"]
            for _ in range(12_000)]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(["abc", *rows])
    assert [list(row.values()) for row in read(text.getvalue())] == rows


def test_a_comment_does_not_take_benchmark_results_from_their_plugin(perfreport):
    result = '{"results": [{"command": "a", "mean": 1, "stddev": 0, "median": 1, "times": [1]}]}'
    path = perfreport.write("runs.jsonl", f"# nightly\n{result}\n")
    assert "Read hfbench: 1 run" in perfreport.run(path, "-f", "md").stderr
