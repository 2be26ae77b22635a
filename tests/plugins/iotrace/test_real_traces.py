"""Real traces against what darshan-parser, pandas, DuckDB and WisIO make of them."""
import json
from collections import Counter, defaultdict

import pytest
from pytest import approx

from parquet_files import needs_duckdb
from report_json import json_report

PLAIN_COUNTERS = (
    "records shared_records files opens reads writes meta_ops bytes_read bytes_written "
    "read_time write_time meta_time time_by_slowest seeks stats coll_reads coll_writes"
)
HEAT_MAP_LAYERS = {"heatmap:POSIX": "POSIX", "heatmap:MPIIO": "MPI-IO", "heatmap:STDIO": "STDIO"}
DARSHAN_SLICES = 4


def close_to(value):
    return value if isinstance(value, int) else approx(value, rel=1e-9, abs=1e-9)


def expectations(corpus, tracer):
    folder = corpus / "iotrace" / tracer
    return [(folder / name, expected)
            for name, expected in json.loads((folder / "expected.json").read_text()).items()]


def tables_of(perfreport, *arguments):
    report = json_report(perfreport, *arguments)
    tables = defaultdict(list)
    for table in report["tables"]:
        names = [column["name"] for column in table["columns"]]
        tables[table["name"].split(".")[-1]] = [dict(zip(names, row)) for row in table["rows"]]
    return report, tables


def assert_layer(tables, name, expected):
    [layer] = [row for row in tables["layers"] + tables["dxt"] if row["layer"] == name]
    wanted = {key: close_to(expected[key]) for key in PLAIN_COUNTERS.split() if key in expected}
    assert {key: layer[key] for key in wanted} == wanted, name
    if "io_time" in expected:
        assert layer["time_by_slowest"] == close_to(expected["io_time"])
    access = {row["operation"]: row for row in tables["access"] if row["layer"] == name}
    for way in ("read", "write"):
        bins = expected.get(f"{way}_hist10") or expected.get(f"{way}_hist9") or []
        found = [row[f"{way}s"] for row in tables["sizes"] if row["layer"] == name]
        assert found == bins or not any(found + bins)
        if expected.get(f"seq_{way}s"):
            assert access[way]["consecutive"] == expected[f"consec_{way}s"]
            assert access[way]["consecutive"] + access[way]["forward"] == expected[f"seq_{way}s"]


def assert_heat_maps(tables, expected):
    for record in expected.keys() & HEAT_MAP_LAYERS.keys():
        bins = [row for row in tables["bandwidth"] if row["layer"] == HEAT_MAP_LAYERS[record]]
        for column, key in (("read", "bytes_read"), ("write", "bytes_written")):
            assert sum(row[column] * row["width"] for row in bins) == approx(expected[record][key])


@pytest.mark.parametrize("part", range(DARSHAN_SLICES))
def test_darshan(perfreport, corpus, part):
    for path, expected in expectations(corpus, "darshan")[part::DARSHAN_SLICES]:
        print(path)
        _, tables = tables_of(perfreport, path, "--threshold", 1)
        [summary] = tables["summary"]
        assert summary["runtime"] == approx(expected["runtime"], abs=1e-6)
        assert (summary["processes"], summary["job"]) == (
            expected["nprocs"],
            str(expected["jobid"]),
        )
        modules = tables["modules"]
        assert {row["module"]: row["version"] for row in modules} == expected["module_versions"]
        assert sorted(row["module"] for row in modules if row["partial"]) == expected["partial"]
        layers = expected["modules"].keys() - {"HEATMAP", "LUSTRE"}
        assert {row["layer"] for row in tables["layers"] + tables["dxt"]} == layers
        for name in layers:
            assert_layer(tables, name, expected["modules"][name])
        assert_heat_maps(tables, expected["modules"].get("HEATMAP", {}))


@pytest.mark.parametrize("folder", ["dlio-24-logs", "python-4-logs"])
def test_darshan_logs_of_one_job(perfreport, corpus, folder):
    logs = [
        expected for path, expected in expectations(corpus, "darshan") if path.parent.name == folder
    ]
    _, tables = tables_of(perfreport, corpus / "iotrace" / "darshan" / folder)
    assert (tables["summary"][0]["jobs"], tables["summary"][0]["processes"]) == (1, len(logs))
    assert tables["layers"][0]["bytes_read"] == sum(
        log["modules"]["POSIX"]["bytes_read"] for log in logs
    )


def assert_run(tables, expected):
    [summary] = tables["summary"]
    assert summary["runtime"] == approx(expected["runtime"], abs=1e-6)
    assert summary["shared_files"] == expected["files_shared"]
    for key in "io_time ops io_size files processes nodes time_periods".split():
        assert summary[key] == close_to(expected[key]), key
    for name, layer in expected["layers"].items():
        assert_layer(tables, name, layer)


def test_dftracer(perfreport, corpus):
    for path, expected in expectations(corpus, "dftracer"):
        print(path)
        report, tables = tables_of(perfreport, path)
        assert_run(tables, expected)
        assert tables["summary"][0]["calls"] == expected["calls"]
        assert report["sources"][0]["skipped_rows"] == expected["bad_lines"]
        for view, counts in expected["bottleneck_counts"].items():
            rows = [row for row in tables["bottlenecks"] if row["view"] == view]
            assert Counter(row["severity"] for row in rows) == counts, view


@needs_duckdb
def test_recorder_and_its_308_bottlenecks(perfreport, corpus):
    [(path, expected)] = expectations(corpus, "recorder")
    _, tables = tables_of(perfreport, path, "--logical-views", "yes")
    assert_run(tables, expected)
    assert len(tables["bottlenecks"]) == 308
    for view, rows in expected["bottlenecks"].items():
        found = {row["subject"]: row for row in tables["bottlenecks"] if row["view"] == view}
        assert [row["slope"] for row in found.values()] == [close_to(row["slope"]) for row in rows]
        for row in rows:
            ours = found[row["subject"]]
            assert (ours["count"], ours["time"]) == (row["count"], close_to(row["time"]))
            assert ours["severity"] == row["severity"]
            assert (ours["rules"] or "") == ",".join(row["rules"])
