"""Parquet files, through the parquet plugin and through the table plugin."""
import json
import os
import subprocess

import pytest

from harness import ROOT, pdf_text
from parquet_files import needs_duckdb, write_parquet
from report_json import json_report

EVERY_TYPE = """
    SELECT TIMESTAMP '2026-03-02 08:15:00' AS "time", 'Zoë' AS "a ""name", 9007199254740993 AS big,
           18446744073709551615::UBIGINT AS huge, 1.25::DECIMAL(9, 2) AS price,
           0.1::DOUBLE AS share, true AS ok, DATE '2026-03-03' AS due, [1, 2] AS list
    UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL"""
FIRST_ROW = {"time": "2026-03-02T08:15:00Z", 'a "name': "Zoë", "big": "9007199254740993",
             "huge": "18446744073709551615", "price": "1.25", "share": "0.1", "ok": "1",
             "due": "2026-03-03T00:00:00Z", "list": "[1, 2]"}
both_plugins = pytest.mark.parametrize("plugin", ["parquet", "table"])


@needs_duckdb
@both_plugins
def test_every_type_and_null(perfreport, plugin):
    path = write_parquet(perfreport.folder / "in.parquet", EVERY_TYPE)
    assert perfreport.dump("rows", "-p", plugin, path) == [FIRST_ROW, dict.fromkeys(FIRST_ROW, "")]


@needs_duckdb
@both_plugins
def test_files_are_read_in_order_and_matched_by_name(perfreport, plugin):
    write_parquet(perfreport.folder / "parts/2.parquet", "SELECT range AS n FROM range(5000)")
    write_parquet(perfreport.folder / "parts/10.parquet", "SELECT 'x' AS more, 5000 AS n")
    rows = perfreport.dump("rows", "-p", plugin, "parts")
    assert [int(row["n"]) for row in rows] == list(range(5001))
    assert (rows[0]["more"], rows[-1]["more"]) == ("", "x")


@needs_duckdb
@both_plugins
def test_times_without_a_zone_show_as_written(perfreport, plugin):
    path = write_parquet(perfreport.folder / "in.parquet", """
        SELECT plain, TIMESTAMPTZ '2026-03-02 08:15:00+00' AS zoned, plain AS end_utc FROM (VALUES
        (TIMESTAMP '2026-03-29 01:30:00'), ('2026-03-29 03:30:00'), ('2026-10-25 02:30:00'),
        (NULL)) t(plain)""")
    rows = perfreport.dump("rows", "-p", plugin, path, "--timezone", "Europe/Berlin")
    assert [row["plain"] for row in rows] == [
        "2026-03-29T01:30:00+01:00", "2026-03-29T03:30:00+02:00", "2026-10-25T02:30:00+02:00", ""]
    assert rows[0]["zoned"] == "2026-03-02T09:15:00+01:00"
    assert rows[0]["end_utc"] == "2026-03-29T03:30:00+02:00"


@needs_duckdb
@both_plugins
@pytest.mark.parametrize("stored", [
    "'2026-03-0' || (range + 1) || ' 08:00:00'", "1772352000 + range * 86400",
    "(1772352000 + range * 86400) * 1000", "(1772352000 + range * 86400)::DOUBLE"])
def test_times_stored_as_text_or_numbers_keep_to_the_period(perfreport, plugin, stored):
    path = write_parquet(perfreport.folder / "in.parquet",
                         f"SELECT range AS wait_time, {stored} AS created_at FROM range(5)")
    assert perfreport.dump("rows", "-p", plugin, path, "--period", "2026-03-02") == [
        {"wait_time": "1", "created_at": "2026-03-02T08:00:00Z"}]


@needs_duckdb
def test_a_file_name_is_neither_sql_nor_a_glob(perfreport):
    write_parquet(perfreport.folder / "it's 1.parquet", "SELECT 1 AS n")
    path = write_parquet(perfreport.folder / "it's [1].parquet", "SELECT 2 AS n")
    assert perfreport.dump("rows", path) == [{"n": "2"}]


@needs_duckdb
def test_options(perfreport):
    path = write_parquet(perfreport.folder / "in.parquet", "SELECT 1772439300 AS t, 2 AS v")
    assert perfreport.dump("rows", "-p", "parquet", path, "--columns", "v") == [{"v": "2"}]
    assert "table plugin" in perfreport.run("-p", "parquet", path, "--time", "v", status=1).stderr
    assert perfreport.dump("rows", "-p", "table", path, "--time", "t") == [
        {"t": "2026-03-02T08:15:00Z", "v": "2"}]


@needs_duckdb
def test_the_default_report(perfreport):
    perfreport.run("-f", "pdf", write_parquet(perfreport.folder / "in.parquet", """
        SELECT TIMESTAMP '2026-03-02' + to_hours(range) AS "time", range % 7 AS wait_ms
        FROM range(50)"""))
    assert "Measurements" in pdf_text(perfreport.folder / "in.pdf")


@needs_duckdb
@both_plugins
def test_a_cut_file_is_refused_by_name(perfreport, plugin):
    whole = write_parquet(perfreport.folder / "whole.parquet", "SELECT * FROM range(1000)")
    perfreport.write("cut.parquet", whole.read_bytes()[:-100])
    assert "cut.parquet" in perfreport.run("-p", plugin, "cut.parquet", status=1).stderr


@needs_duckdb
def test_a_real_trace_has_the_expected_rows(perfreport, corpus):
    folder = corpus / "iotrace" / "recorder"
    part = json.loads((folder / "expected.json").read_text())["cm1"]["parts"]["part.1.parquet"]
    rows = perfreport.dump("rows", "-p", "parquet", folder / "cm1" / "part.1.parquet")
    assert len(rows) == part["rows"]


@both_plugins
def test_without_duckdb_parquet_says_what_to_do_and_the_rest_runs(perfreport, plugin):
    perfreport.write("in.parquet", b"PAR1\x15\x00PAR1")
    perfreport.write("in.csv", "a,b\n1,2\n")
    perfreport.write("r.conf", f"[source p]\nplugin = {plugin}\npath = in.parquet\n"
                               "[source c]\npath = in.csv\n")
    report = json_report(perfreport, "-c", "r.conf", status=3, env={"PERFREPORT_DUCKDB": "absent"})
    failed, other = report["sources"]
    assert "make duckdb" in failed["failure"] and other["rows"] == 1


def test_a_download_with_the_wrong_checksum_is_refused(perfreport):
    npm = perfreport.write("bin/npm", "#!/bin/sh\necho altered >got.tgz\necho got.tgz\n")
    npm.chmod(0o755)
    result = subprocess.run(
        [ROOT / "mk/scripts/fetch-duckdb.sh", perfreport.folder / "duckdb"], capture_output=True,
        text=True, env={"PATH": f"{npm.parent}:{os.environ['PATH']}"})
    assert result.returncode == 1 and "wrong SHA-256" in result.stderr
    assert list((perfreport.folder / "duckdb").iterdir()) == []
