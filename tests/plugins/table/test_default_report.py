"""What `perfreport anything.csv` makes of a file."""
import random
import statistics
from datetime import datetime, timedelta

import pytest

from harness import pdf_text

START = datetime(2026, 3, 2)


def service_log(hours=200, step_at=120):
    """Two hosts, of which only the second gets slower."""
    chance = random.Random(3)
    return [(START + timedelta(hours=hour), host,
             round(chance.gauss(200 if host == "b" and hour >= step_at else 100, 2), 2),
             chance.randrange(900, 1100))
            for hour in range(hours) for host in "ab"]


def write_log(perfreport, rows):
    lines = ["time,host,latency_ms,requests", *(",".join(map(str, row)) for row in rows)]
    return perfreport.write("service.csv", "\n".join(lines) + "\n")


def test_a_time_series_gets_charts_and_its_change(perfreport):
    perfreport.run(write_log(perfreport, service_log()), "-f", "pdf")
    text = " ".join(pdf_text(perfreport.folder / "service.pdf").split())
    for expected in ("Measurements", "Mean by host", "Mean requests", "latency of b rose from",
                     "around 2026-03-07"):
        assert expected in text


@pytest.mark.parametrize("order", [1, -1])
def test_a_step_is_found_whichever_way_time_runs(perfreport, order):
    change, = perfreport.dump("changes", write_log(perfreport, service_log()[::order]))
    assert (change["column"], change["series"]) == ("latency_ms", "b")
    assert change["x"] == "2026-03-07T00:00:00Z"
    assert float(change["before"]) == pytest.approx(100, abs=1)
    assert float(change["after"]) == pytest.approx(200, abs=1)


def test_a_step_in_a_long_series_is_placed_within_a_slice(perfreport):
    change, = perfreport.dump("changes", write_log(perfreport, service_log(5000, 3001)))
    found = datetime.fromisoformat(change["x"].rstrip("Z"))
    assert abs(found - (START + timedelta(hours=3001))) <= timedelta(hours=5000 / 256)


def test_noise_gives_no_change_in_any_order(perfreport):
    assert perfreport.dump("changes", write_log(perfreport, service_log(step_at=999))) == []
    by_latency = sorted(service_log(step_at=999), key=lambda row: row[2])
    assert perfreport.dump("changes", write_log(perfreport, by_latency)) == []


def test_summaries_count_the_period_alone(perfreport):
    rows = service_log()
    arguments = (write_log(perfreport, rows), "--period", "2026-03-03")
    day = [row for row in rows if row[0].day == 3]
    latency = perfreport.dump("columns", *arguments)[2]
    assert (int(latency["values"]), float(latency["max"])) == (48, max(row[2] for row in day))
    group = perfreport.dump("groups", *arguments)[1]
    assert (group["group"], group["column"]) == ("b", "latency_ms")
    assert float(group["mean"]) == pytest.approx(statistics.mean(row[2] for row in day[1::2]))


@pytest.mark.parametrize("header, row, first", [
    ("epoch,step,loss", "{half},{n},{v}", {"x": "0", "series": "", "value1": "9.5"}),
    ("job_id,gpu,lr,loss", "10{n},{odd},0.1,{v}", {"row": "1", "series": "gpu 0", "value1": "9.5"}),
    ("impl,threads,rate", "v{odd},{half},{v}", {"x": "0", "series": "v0", "value1": "9.5"}),
    (",score", "{n},{v}", {"row": "1", "series": "", "value1": "9.5"}),
])
def test_the_axis_series_and_measures_are_chosen(perfreport, header, row, first):
    lines = [row.format(n=n, half=n // 2, odd=n % 2, v=9.5 - n) for n in range(8)]
    path = perfreport.write("in.csv", "\n".join([header, *lines]) + "\n")
    assert perfreport.dump("measures", path)[0] == first


@pytest.mark.parametrize("content", [
    "a,b\n", "a,b\n1,2\n", "name\nx\ny\n", "time,v\n2026-03-02,\n", "a,b\nx,inf\ny,-inf\nx,1\n",
    "time,v\n2026-03-02,1\n,2\n2026-03-04,3\n",
    ",".join(f"c{i}" for i in range(300)) + "\n" + "".join(
        ",".join([f"{row}.5"] * 300) + "\n" for row in range(3)),
], ids=range(7))
def test_odd_tables_still_give_a_report(perfreport, content):
    perfreport.run(perfreport.write("odd.csv", content), "-f", "pdf")
    assert "Columns" in pdf_text(perfreport.folder / "odd.pdf")


def test_the_rows_of_sacct_need_no_options(perfreport):
    rows = perfreport.dump("rows", "-p", "table", perfreport.write("jobs.txt", """\
JobID|Start|Elapsed|TotalCPU|Timelimit|ReqMem|MaxRSS|ExitCode
7|2026-03-02T08:00:00|1-02:03:04|12:34.500|UNLIMITED|16G||0:0
7.10|2026-03-02T08:00:01|00:10:00|01:00:00|||1536K|0:15
8|Unknown|00:00:00|00:00:00|02:00:00|4000M|0|1:0
"""))
    assert [list(row.values()) for row in rows] == [
        ["7", "2026-03-02T08:00:00Z", "93784", "754.5", "", str(16 << 30), "", "0:0"],
        ["7.10", "2026-03-02T08:00:01Z", "600", "3600", "", "", str(1536 << 10), "0:15"],
        ["8", "", "0", "0", "7200", str(4000 << 20), "0", "1:0"]]
