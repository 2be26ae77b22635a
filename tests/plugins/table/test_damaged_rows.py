"""Lines that are cut short or lack a cell, and whole ones that look like them."""
import pytest


def read(perfreport, content, *options):
    result = perfreport.run("--dump", "rows", "-p", "table", perfreport.write("in.csv", content),
                            *options)
    return [line.split(",") for line in result.stdout.splitlines()[1:]], result.stderr


def log(cells):
    return "time,x" + "".join(f"\n2026-03-02 08:{n:02},{cell}" for n, cell in enumerate(cells))


def sheet(cells):
    return "n,x" + "".join(f"\nr{n},{cell}" for n, cell in enumerate(cells))


def days(cells):
    return "date,x" + "".join(f"\n2026-03-{n:02},{cell}" for n, cell in enumerate(cells, 1))


def steps(cells):
    return "step,x" + "".join(f"\n{n},{cell}" for n, cell in enumerate(cells, 1))


@pytest.mark.parametrize("content", [
    log([123.45, 123.45, 12]), log(["1.20", "1.35", 1.4]), log(["1.2e-05", "1.25e-05", 1.2]),
    log(["1.25 W", "2.50 W", 3.7]), log(["5 ms", "6 ms", "7 m"]),
    log(["2026-03-02 10:05", "2026-03-02 10:07", "2026-03-02"]),
    steps([2.345, 2.301, 2]), sheet([*(f"{n / 4:.2f}" for n in range(40)), 1.4]),
])
def test_a_cut_value_is_left_out_and_its_row_kept(perfreport, content):
    rows, said = read(perfreport, content)
    assert len(rows) == content.count("\n") and "seems cut short" in said
    assert [row[-1] == "" for row in rows] == [False] * (len(rows) - 1) + [True]


@pytest.mark.parametrize("content", [
    log([125, 131, 12]), log([9.5, 12.25, 1]), log([0.0123, 0.011, "0.0"]),
    "time,host,x" + "".join(f"\n2026-03-02 08:0{n},b,12\n2026-03-02 08:0{n},a,{x}"
                            for n, x in enumerate([125, 131, 12])),
])
def test_a_small_last_value_of_a_log_is_kept_and_pointed_out(perfreport, content):
    rows, said = read(perfreport, content)
    assert rows == read(perfreport, content + "\n")[0]
    assert "warning" in said and "may be cut short" in said


@pytest.mark.parametrize("content", [
    days([20, 30, 10, 25, 40, 3]), days([120, 130, 110, 12]), steps([90, 60, 40, 20, 8]),
    steps([0.521, 0.312, 0.054, 0]), steps([0.52, 0.81, 0.98, 1]), sheet([16, 16, 16, 16, 1]),
    sheet(["10.50", "12.00", "9.90", 20]), days(["gpt-4o", "gpt-4o", "gpt-4"]),
    log(["node10", "node11", "node12", "node1"]),
    log([125, 131, 40]), log([125, 131, 98]), log([100, 0, 55, 10]), log([12.5, 13.5, 14]),
    log(["123.45", "123.45", "99.00"]), log(["node10", "node11", "node2"]), log([7]),
    sheet([100, 55, 30, 9]), sheet([120, 150, 180, 15]), sheet([12.25, 13.75, 14]),
    sheet(["node10", "node11", "node1"]),
])
def test_a_whole_file_needs_no_last_line_end(perfreport, content):
    rows, said = read(perfreport, content)
    assert rows == read(perfreport, content + "\n")[0] and "warning" not in said


def test_a_file_that_ends_with_a_write_buffer_is_cut(perfreport):
    content = sheet([100, 55, 30, 9])
    rows, _ = read(perfreport, "#".ljust(4095 - len(content)) + "\n" + content)
    assert [row[1] for row in rows] == ["100", "55", "30", ""]


def test_a_cut_line_of_a_text_log(perfreport):
    rows, _ = read(perfreport, "step 1 loss=2.345\nstep 2 loss=2.301\nstep 3 loss=2",
                   "--pattern", r"step (?<step>\d+) loss=(?<loss>\S+)")
    assert rows == [["1", "2.345"], ["2", "2.301"], ["3", ""]]


@pytest.mark.parametrize("separator, short, kept", [
    (",", "3,c,125,61", ["3", "c", "125", "61", ""]),
    (",", "3,c", ["3", "c", "", "", ""]),
    (",", "3,c,12", ["3", "c", "12", "", ""]),
    (",", "3,c,900", ["3", "c", "900", "", ""]),
    (",", "3,c,125,5100", None),
    (",", "3,125,61,5100", None),
    (" ", "3,c,125,61", None),
])
def test_a_short_row_is_kept_unless_its_cells_seem_shifted(perfreport, separator, short, kept):
    last = "70" if separator == " " else "5000"
    lines = ["step,host,a,b,c", f"1,a,120,60,{last}", f"2,b,130,62,{last}", short,
             *(f"{n},d,128,63,{last}" for n in range(4, 30))]
    content = "".join(line.replace(",", separator) + "\n" for line in lines)
    rows, said = read(perfreport, content)
    assert [row for row in rows if row[0] == "3"] == ([kept] if kept else [])
    assert ("not clear which" in said) == (kept is None)


def test_where_rows_leave_off_empty_cells_so_may_the_last(perfreport):
    assert read(perfreport, "k,v,note\na,1,new\nb,2\nc,3")[0][-1] == ["c", "3", ""]


def test_a_header_that_was_appended_to_a_cut_row_costs_only_that_row(perfreport):
    header, cut = "host,load,jobs\n", "n2,0.25,17"
    for size in range(1, len(cut) + 1):
        rows, said = read(perfreport, f"{header}n1,1.5,3\n{cut[:size]}{header}n3,2.5,4\n")
        assert rows == [["n1", "1.5", "3"], ["n3", "2.5", "4"]] and "in.csv:3: " in said


@pytest.mark.parametrize("header", ["host,jobs,load", "jobs,load,host", "n2,0.host,jobs,load",
                                    "host,cores,load,jobs"])
@pytest.mark.parametrize("more", [0, 30000], ids=["short", "long"])
def test_a_later_header_in_another_order_is_refused(perfreport, header, more):
    path = perfreport.write("in.csv", f"host,load,jobs\nn1,1.5,3\n{header}\n"
                            + "n3,4,2.5\n" * (1 + more))
    said = perfreport.run("--dump", "rows", "-p", "table", path, status=1).stderr
    assert "in.csv:3: another header starts here" in said


def test_values_that_are_also_names_of_columns_are_no_header(perfreport):
    rows, _ = read(perfreport, "name,kind,unit\nunit,text,m\nkind,kind,m\n")
    assert rows == [["unit", "text", "m"], ["kind", "kind", "m"]]


def test_a_pattern_matches_whole_characters(perfreport):
    rows, _ = read(perfreport, b"\xff \xe2\x9c\x93 a 5\xc2\xb5x\n" + "✗ b 6x\n".encode(),
                   "--pattern", r"(?<mark>[✓✗]) (?<test>\w) (?<n>\d)µ?x")
    assert rows == [["✓", "a", "5"], ["✗", "b", "6"]]
