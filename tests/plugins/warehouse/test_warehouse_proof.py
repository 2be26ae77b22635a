"""verify recomputes a report from the raw files, and trace names the files behind a figure."""
import json
import shutil

import pytest

from harness import Perfreport
from parquet_files import needs_duckdb
from warehouse_runs import Warehouse, gpu_log, serving_result

pytestmark = [needs_duckdb, pytest.mark.xdist_group("warehouse-proof")]

CONFIG = """
[report]
formats = json
[source s]
plugin = warehouse
root   = wh
sql    = SELECT * FROM serving_outcome_fact
[source other]
path   = other.csv
report = none
[tile peak]
from  = s.rows
value = max(tokens_per_second)
[tile use]
from   = s.rows
filter = concurrency_point == 8
value  = mean(gpu_utilization_pct)
[tile elsewhere]
from  = other.rows
value = sum(n)
[chart curve]
from = s.rows
type = scatter
x    = concurrency_point
y    = tokens_per_second
[table doubled]
from   = s.rows
derive = twice: 2 * tokens_per_second
[check slow]
from    = s.rows
when    = tokens_per_second < 1500
message = Too slow at {concurrency_point}.
"""


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    warehouse = Warehouse(Perfreport(tmp_path_factory.mktemp("proof")))
    warehouse.ingest("a", {
        "run.yaml": "finished_at: 2026-03-02T14:00:00Z\n", "server.log": "made up\n",
        "c8_result.json": serving_result(), "c8_gpu.csv": gpu_log(30),
        "c16_result.json": serving_result(1800, concurrency=16, end="130100"),
        "c16_gpu.csv": gpu_log(60, "13:00")})
    warehouse.perfreport.write("other.csv", "n\n1\n2\n")
    warehouse.perfreport.write("r.conf", CONFIG)
    warehouse.perfreport.run("-c", "r.conf")
    return warehouse.perfreport.folder


@pytest.fixture
def warehouse(perfreport, published):
    shutil.copytree(published, perfreport.folder, dirs_exist_ok=True)
    return Warehouse(perfreport)


def named(report, member, name):
    return next(item for item in report[member] if name in (item.get("id"), item.get("name")))


def verify_edited(warehouse, edit):
    report = json.loads((warehouse.perfreport.folder / "r.json").read_text())
    edit(report)
    warehouse.perfreport.write("edited.json", json.dumps(report))
    return warehouse.run("verify", "edited.json", status=1).stderr


def raise_peak(report):
    named(report, "tiles", "peak")["value"] = 1900


def test_verify_says_what_it_recomputed_and_what_it_could_not(warehouse):
    *_, recomputed, last = warehouse.run("verify", "r.json").stdout.splitlines()
    assert "Recomputed 2 tiles, 1 chart and" in recomputed and "page one" not in recomputed
    assert last.startswith("The report was verified only in part")
    assert "the tile elsewhere" in last and "the verdict and page one" in last
    refused = warehouse.run("verify", "--strict", "r.json", status=1)
    assert "the tile elsewhere" in refused.stderr and "Verified" not in refused.stdout
    warehouse.run("verify", "--strict", "--no-rerun", "r.json", status=1)


@pytest.mark.parametrize("edit, message", [
    (raise_peak, "peak has the value 1900 in edited.json, but the raw files give 1800"),
    (lambda r: named(r, "tiles", "peak").update(text="1,900 tokens/s"), "has the text"),
    (lambda r: r["tiles"].remove(named(r, "tiles", "use")), "lacks the tile use"),
    (lambda r: r["charts"][0]["rows"][0].__setitem__(3, 5), "row 1 of the chart curve"),
    (lambda r: named(r, "tables", "doubled")["rows"][1].__setitem__(-1, 5), "row 2 of doubled"),
    (lambda r: named(r, "tables", "s.rows")["rows"].pop(), "s.rows in edited.json lacks 1 row"),
    (lambda r: r["findings"].clear(), "lacks a finding that the raw files give: Too slow at 8."),
    (lambda r: r["recipe"].pop(1), "the tile peak, which its recipe does not give"),
    (lambda r: r.pop("recipe"), "has lost its recipe"),
    (lambda r: r.update(recipe=[], format_version=1), "has lost its recipe"),
    (lambda r: (raise_peak(r), r.update(perfreport_version="0.0.1")), "has the value 1900")],
    ids=range(11))
def test_verify_fails_on_any_difference(warehouse, edit, message):
    assert message in verify_edited(warehouse, edit)


def test_a_recipe_cannot_add_sections_to_the_config(warehouse):
    def edit(report):
        report["recipe"][1]["lines"].append({"note": "x\n[source more]\npath = other.csv"})
    assert "a 'note' that cannot be followed" in verify_edited(warehouse, edit)


def test_the_recipe_holds_no_path_address_or_secret(warehouse):
    warehouse.perfreport.run("-c", "r.conf", "--s3-secret-key", "hush", "--trino-user", "hush")
    recipe = json.dumps(json.loads((warehouse.perfreport.folder / "r.json").read_text())["recipe"])
    assert not any(word in recipe for word in ("hush", '"root"', "other"))


def test_proof_outlasts_the_warm_tier_and_ends_with_the_raw_files(warehouse):
    later = ("--now", "2030-01-01", "--delete")
    assert "published: sparing the raw files of a" in warehouse.run("prune", *later).stdout
    assert warehouse.counts()[1] == 0
    warehouse.run("verify", "r.json")
    assert "has the value 1900" in verify_edited(warehouse, raise_peak)
    warehouse.run("release", "r.json")
    warehouse.run("prune", *later)
    assert "the evidence is gone" in warehouse.run("verify", "r.json", status=1).stderr


@pytest.mark.parametrize("figure, files", [
    ("peak", ["c16_result.json", "c8_result.json"]), ("use", ["c8_gpu.csv", "c8_result.json"])])
def test_trace_names_the_files_behind_a_figure_and_no_others(warehouse, figure, files):
    lines = warehouse.run("trace", "r.json", figure).stdout.splitlines()
    assert [line.rsplit("/", 1)[1] for line in lines if line.startswith("    ")] == files
