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
LATER_LAYERS = {"DFS", "DAOS", "HDF5", "PnetCDF"}  # which the expected values leave out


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
        assert {row["layer"] for row in tables["layers"] + tables["dxt"]} - LATER_LAYERS == layers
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


# The top finding of each log in which I/O matters, with figures from the log's own counters.
TOP_FINDINGS = {
    # MPI-IO's slowest ranks: 683.2 + 15.1 + 0.7 s.
    "e3sm-heatmap": ("mpiio_overhead", "11 min 39 s in MPI-IO", 0.9615),
    # Rank 0 moves the whole file, in 583 s.
    "imbalanced-partial": ("narrow_striping", "file 3981085427", 0.9405),
    "file-per-process-slow-ost": ("slow_storage_target", "OST 14", 0.9983),
    # The slowest rank moves 1 GiB of 2 TiB.
    "shared-file-2048-ranks": ("shared_file_imbalance", "no more data", 0.7307),
    "partial-stdio": ("stdio", "16 GiB", 0.364),
    # Opening pipes takes 11,218 s of a run of 1,469 s.
    "nonmpi-dxt-no-mounts": ("overview", "I/O took", 0.0004),
}


@pytest.mark.parametrize("name", TOP_FINDINGS)
def test_the_top_finding_of_real_logs(perfreport, corpus, name):
    rule, words, share = TOP_FINDINGS[name]
    report, tables = tables_of(perfreport, corpus / "iotrace" / "darshan" / f"{name}.darshan")
    top = report["findings"][0]
    assert top["id"] == rule and words in top["message"]
    assert tables["summary"][0]["io_share"] == approx(share, abs=1e-3)
    io_time = tables["summary"][0]["io_time"]
    assert all((row["time_lost"] or 0) <= io_time for row in tables["checks"])


def test_the_layers_of_real_logs_agree(perfreport, corpus):
    """IOR writes and reads 16 MiB through DFS, and 4 MiB through HDF5."""
    for name, layer, requests, size in (("ior-daos", "DFS", 64, 16), ("ior-hdf5", "HDF5", 16, 4)):
        _, tables = tables_of(perfreport, corpus / "iotrace" / "darshan" / f"{name}.darshan")
        [row] = [row for row in tables["layers"] if row["layer"] == layer]
        assert (row["reads"], row["writes"]) == (requests, requests)
        assert row["bytes_read"] == row["bytes_written"] == size << 20
        assert tables["summary"][0]["io_size"] == approx(2 * size << 20, rel=0.01)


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
