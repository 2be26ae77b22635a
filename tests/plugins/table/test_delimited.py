"""The table plugin on CSV and its kin, as people save them."""
import csv
import gzip
import io
import random

import pytest

from report_json import json_report

CLEAN = """time,host,requests,latency_ms
2026-03-02 08:15:00,Zoë,1200,1.5
2026-03-13 20:00:00,b c,35,2250.25
2026-03-14 09:30:00,d,,0.125
"""
EXPECTED = [
    {"time": "2026-03-02T08:15:00Z", "host": "Zoë", "requests": "1200", "latency_ms": "1.5"},
    {"time": "2026-03-13T20:00:00Z", "host": "b c", "requests": "35", "latency_ms": "2250.25"},
    {"time": "2026-03-14T09:30:00Z", "host": "d", "requests": "", "latency_ms": "0.125"},
]
HEADER, BODY = CLEAN.split("\n", 1)
GERMAN = """time;host;requests;latency_ms
02.03.2026 08:15;Zoë;1.200;1,5
13.03.2026 20:00;b c;35;2.250,25
14.03.2026 09:30;d;;0,125
"""
AMERICAN = """time,host,requests,latency_ms
3/2/2026 8:15 AM,Zoë,"1,200",1.5
3/13/2026 8:00 PM,b c,35,"2,250.25"
3/14/2026 9:30 AM,d,N/A,0.125
"""
SAVED_FORMS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "byte-order mark": "\ufeff" + CLEAN,
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "bars at line ends": CLEAN.replace(",", "|").replace("\n", "|\n"),
    "blanks after commas": CLEAN.replace(",", ", "),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Load test, week 10\n\n" + CLEAN,
    "padded title": "Load test,,,\nExported 2026-03-15,,,\n,,,\n" + CLEAN,
    "comments": "# made by a script, version 2\n" + CLEAN + "# the end\n",
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "ruler": HEADER + "\n----,----,----,----\n" + BODY,
    "repeated header": CLEAN.replace("1.5\n", "1.5\n" + HEADER + "\n"),
    "german": GERMAN,
    "german from Windows": GERMAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "french": GERMAN.replace("1.200", "1\u202f200").replace("2.250", "2\u00a0250"),
    "american": AMERICAN,
}


@pytest.fixture
def read(perfreport):
    """The rows of a file with this content."""
    def rows(content, *options, table="rows"):
        return perfreport.dump(table, "-p", "table", perfreport.write("in.csv", content), *options)
    return rows


@pytest.fixture
def messages(perfreport):
    def stderr(content, *options, status=0):
        perfreport.write("in.csv", content)
        return perfreport.run("--dump", "rows", "-p", "table", "in.csv", *options,
                              status=status).stderr
    return stderr


def column(rows, name):
    return [row[name] for row in rows]


def one_column(name, cells):
    return f"n,{name}\n" + "".join(f'{n},"{cell}"\n' for n, cell in enumerate(cells))


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_saved_form_gives_the_same_rows(read, form):
    assert read(SAVED_FORMS[form]) == EXPECTED


@pytest.mark.parametrize("name, cells, kind, unit, values", [
    ("a", ["1", "-2", "NA"], "integer", "", ["1", "-2", ""]),
    ("a", ["9007199254740993", "1"], "integer", "", ["9007199254740993", "1"]),
    ("a", ["18446744073709551615", "1"], "text", "", ["18446744073709551615", "1"]),
    ("a", ["007", "12"], "text", "", ["007", "12"]),
    ("a", ["1e3", ".5", "nan"], "number", "", ["1000", "0.5", ""]),
    ("a", ["TRUE", "no"], "flag", "", ["1", "0"]),
    ("a", ["45%", "7 %"], "integer", "%", ["45", "7"]),
    ("a", ["250ms", "1.5 s"], "number", "s", ["0.25", "1.5"]),
    ("a", ["1 KiB", "2 MiB"], "number", "B", ["1024", "2097152"]),
    ("a", ["$1,200.50", "-$3.25"], "number", "$", ["1200.5", "-3.25"]),
    ("a", ["$10", "($1,300.50)", "$ (20.00)"], "number", "$", ["10", "-1300.5", "-20"]),
    ("a", ["(1)", "(2)"], "text", "", ["(1)", "(2)"]),
    ("a", ["1-02:00:00", "03:04.500"], "number", "s", ["93600", "184.5"]),
    ("model", ["7B", "70B"], "text", "", ["7B", "70B"]),
    ("country", ["NA", "DE"], "text", "", ["NA", "DE"]),
    ("version", ["3.10", "3.9"], "text", "", ["3.10", "3.9"]),
    ("power [W]", ["70.5 W", "[N/A]"], "number", "W", ["70.5", ""]),
    ("read_mb_per_s", ["1", "2"], "integer", "MB/s", ["1", "2"]),
    ("tokens_per_s", ["1", "2"], "integer", "tokens/s", ["1", "2"]),
    ("time", ["12.5", "13"], "number", "", ["12.5", "13"]),
    ("ts", ["1772439300"], "time", "", ["2026-03-02T08:15:00Z"]),
    ("created_at", ["1772439300000"], "time", "", ["2026-03-02T08:15:00Z"]),
    ("bytes", ["1772439300"], "integer", "B", ["1772439300"]),
    ("date", ["20260302"], "time", "", ["2026-03-02T00:00:00Z"]),
    ("a", ["2 Mar 2026", "Mar 3, 2026"], "time", "",
     ["2026-03-02T00:00:00Z", "2026-03-03T00:00:00Z"]),
])
def test_types_and_units_are_inferred(read, name, cells, kind, unit, values):
    content = one_column(name, cells)
    described = read(content, table="columns")[1]
    assert (described["type"], described["unit"]) == (kind, unit)
    assert column(read(content), name) == values


def long_file(last_cell):
    """Several chunks of whole numbers, and then one more cell."""
    return "name,value\n" + "some name,12345\n" * 40_000 + f"last,{last_cell}\n"


def test_a_late_fraction_is_kept(read):
    assert read(long_file("2.5"))[-1]["value"] == "2.5"


def test_late_text_is_kept_and_reported(read, messages):
    assert read(long_file("crashed"))[-1]["value"] == "crashed"
    said = messages(long_file("crashed"))
    assert "in.csv:40002" in said and "types = value: number" in said


def test_a_cell_that_misfits_a_declared_type_is_counted(read, messages):
    content, options = "a,b\n1,2\n2,oops\n3,worse\n", ("--types", "b: number")
    assert column(read(content, *options), "b") == ["2", "", ""]
    assert "in.csv:3: 'oops' is no number, and counts as missing (2 in" in messages(
        content, *options)


def test_a_late_date_settles_the_order(read):
    rows = read("date,v\n" + "02/03/2026,1\n" * 30_000 + "25/03/2026,1\n")
    assert rows[0]["date"] == "2026-03-02T00:00:00Z"


@pytest.mark.parametrize("content, cause, cure, name, value", [
    ("date,v\n02/03/2026,1\n", "in.csv:2: '02/03/2026'", ("--time-format", "day-first"),
     "date", "2026-03-02T00:00:00Z"),
    ("date,v\n02/03/2026,1\n", "time_format = month-first", ("--time-format", "month-first"),
     "date", "2026-02-03T00:00:00Z"),
    ("a;b\nx;1,234\n", "decimal = comma", ("--decimal", "comma"), "b", "1.234"),
    ("a;b\nx;1,234\n", "in.csv:2: '1,234'", ("--decimal", "point"), "b", "1234"),
    ('a,b\n"5 inch,1\nx,2\n', "in.csv:2: a quote is never closed", ("--quotes=no",),
     "a", '"5 inch'),
])
def test_an_ambiguous_file_is_refused_with_the_cure(read, messages, content, cause, cure, name,
                                                    value):
    assert cause in messages(content, status=1)
    assert read(content, *cure)[0][name] == value


@pytest.mark.parametrize("content, options, cause", [
    ("", (), "in.csv"),
    (b"a,b\n1,\0\n", (), "NUL bytes"),
    (",".join(f"c{i}" for i in range(5000)) + "\n", (), "limit of 4096"),
    ("d,v\n25/03/2026,1\n03/25/2026,1\n02/03/2026,1\n", (), "two readings"),
    (CLEAN, ("--time", "when"), "there is no column 'when'; the input has time, host"),
    (CLEAN, ("--time", "host"), "in.csv:2: 'Zoë' in column 'host' is no time"),
    (CLEAN, ("--types", "host: colour"), "names no type"),
    (CLEAN, ("--separator", "::"), "one character"),
    (CLEAN, ("--header", "9"), "in.csv:9"),
], ids=lambda value: value[:20] if isinstance(value, str) else "")
def test_bad_input_names_its_cause(messages, content, options, cause):
    assert cause in messages(content, *options, status=1)


def test_broken_rows_are_skipped_and_counted(perfreport):
    perfreport.write("in.csv", "a,b,c\nx,1,2\ny,3,4,5\nz,6,7\nw,8,9\nv,1")
    assert column(perfreport.dump("rows", "in.csv"), "a") == ["x", "z", "w"]
    source = json_report(perfreport, "in.csv")["sources"][0]
    assert (source["rows"], source["skipped_rows"]) == (3, 2)
    assert [remark["line"] for remark in source["remarks"]] == [3, 6]


def test_subtotals_are_not_rows(read):
    part = "".join(f"u{n},1\n" for n in range(999)) + "Subtotal,999\n"
    assert len(read("user,cost\n" + part * 150 + "Grand Total,149850\n")) == 149_850
    assert column(read("line,amount\nSubtotal,9\nTax,1\nSubtotal,8\n"), "amount") == ["9", "1", "8"]


def test_a_closing_total_is_not_a_row(read):
    assert column(read("team,hours\na,1\nb,2\nTotal,3\n"), "team") == ["a", "b"]


def test_names_are_made_distinct(read):
    assert list(read(",a,a,b  c\n0,1,2,3\n")[0]) == ["column1", "a", "a_2", "b c"]


def test_a_file_without_header_loses_no_row(read, messages):
    assert read("1,2.5\n2,3.5\n") == [{"column1": "1", "column2": "2.5"},
                                      {"column1": "2", "column2": "3.5"}]
    assert "header = none" in messages("1,2.5\n2,3.5\n")


def test_columns_aligned_with_blanks(read):
    assert read("# size   time\n     8   0.5\n  1024  12.25\n") == [
        {"size": "8", "time": "0.5"}, {"size": "1024", "time": "12.25"}]


def test_a_date_and_a_time_of_day_make_one_time(read):
    rows = read("Date,Time,v\n2026-03-02,08:15:00,1\n2026-03-02,08:16:00,2\n")
    assert column(rows, "Date") == ["2026-03-02T08:15:00Z", "2026-03-02T08:16:00Z"]


def test_overrides(read):
    content = "when,id,t,v\n02.03.26 08h15,1,90,-1\n"
    options = ("--types", "when: time %d.%m.%y %Hh%M, id: text", "--units", "t: ms",
               "--missing=-1", "--timezone", "Europe/Berlin")
    assert read(content, *options) == [
        {"when": "2026-03-02T08:15:00+01:00", "id": "1", "t": "90", "v": ""}]
    described = read(content, *options, table="columns")
    assert (described[1]["type"], described[2]["unit"]) == ("text", "ms")


def test_files_are_matched_by_column_name(perfreport):
    perfreport.write("runs/1.csv", "name,Score\na,1.5\n")
    perfreport.write("runs/2.csv", "extra;score;name\nyes;2,5;b\n")
    assert perfreport.dump("rows", "-p", "table", "runs", "--file-column", "file") == [
        {"name": "a", "Score": "1.5", "file": "1.csv", "extra": ""},
        {"name": "b", "Score": "2.5", "file": "2.csv", "extra": "1"}]


def test_standard_input(perfreport):
    assert perfreport.dump("rows", "-", stdin=CLEAN.encode()) == EXPECTED


@pytest.mark.parametrize("separator, workers", [(",", 1), (";", 4), ("\t", 3)])
def test_random_tables_read_as_python_wrote_them(read, separator, workers):
    chance = random.Random(ord(separator))
    written = [["t" + "".join(chance.choices('ab ,;\t"\né', k=chance.randrange(20))) + "x",
                chance.randrange(-2**62, 2**62), chance.lognormvariate(0, 9)]
               for _ in range(12_000)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["label", "count", "share"], *written])
    rows = read(text.getvalue(), "-j", workers)
    assert [[row["label"], int(row["count"]), float(row["share"])] for row in rows] == written
