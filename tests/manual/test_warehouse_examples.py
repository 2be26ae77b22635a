"""The examples of the warehouse's pages, on made-up runs."""
import json
import shlex
import shutil

from harness import ROOT, pdf_text
from manual_answers import DATA, grouped, rows_of
from manual_pages import code_blocks
from parquet_files import needs_duckdb
from warehouse_runs import Warehouse, serving_result

pytestmark = needs_duckdb


def test_the_first_commands_and_the_queries(perfreport):
    metadata = code_blocks("docs/warehouse/runs.md", "yaml")[0]
    perfreport.write("results/run.yaml", metadata)
    perfreport.write("results/c8.json", serving_result(800, p99_e2el_ms=310))
    perfreport.write("results/c32.json", serving_result(2400, concurrency=32, p99_e2el_ms=950))
    commands = "".join(code_blocks("docs/warehouse.md", "sh")).splitlines()
    _, _, verified, traced, queried = [
        perfreport.run(*shlex.split(line, comments=True)[1:]).stdout for line in commands]
    assert "2,400 tokens/s" in pdf_text(perfreport.folder / "chat.pdf")
    assert "Verified 1 run: 3 raw files" in verified and "c32.json" in traced
    assert sorted(queried.splitlines()[1:]) == ["2026-03-02-chat,310", "2026-03-02-chat,950"]

    perfreport.run("-c", perfreport.write("own.conf", code_blocks("docs/warehouse.md", "ini")[0]))
    [chart] = json.loads((perfreport.folder / "own.json").read_text())["charts"]
    assert {str(row[1]): row[3] for row in chart["rows"]} == {"8": 310, "32": 950}
    [row] = Warehouse(perfreport).query(*code_blocks("docs/warehouse/tables.md", "sql"))
    assert list(row.values()) == ["2026-03-02T03:20:00Z", "570.86", "2400", "c32.json"]


def test_the_mappings_read_a_clients_file_and_a_log(perfreport):
    warehouse = Warehouse(perfreport)
    warehouse.ingest("a", {
        "run.yaml": code_blocks("docs/warehouse/runs.md", "yaml")[1],
        "client/a.csv": "offset,e2e,http_code\n0,0.5,200\n1,1.5,200\n2,9,500\n3,9,500\n",
        "logs/rank0.log": "start\niter 1: loss 3 time 100ms\niter 2: loss 2 time 300ms\n"})
    [row] = warehouse.query("SELECT mean_latency_ms, error_rate, step_time_ms "
                            "FROM serving_outcome_fact, training_outcome_fact")
    assert list(row.values()) == ["1000", "0.5", "200"]


def test_the_playbook_names_the_rank_that_computes_longest(perfreport):
    times = grouped(rows_of("runs/tuesday/steps.csv"),
                    lambda row: (row["rank_id"], row["node_name"]), "compute_ms")
    rank, node = max(times, key=lambda key: sum(times[key]))
    assert f"rank {rank} on {node}" in (ROOT / "docs/playbooks.md").read_text()
    shutil.copytree(DATA / "runs", perfreport.folder / "data/runs")
    [config] = code_blocks("docs/playbooks.md", "ini")
    [changes] = code_blocks("docs/playbooks.md", "text")
    said = perfreport.run("-c", perfreport.write("why.conf", config), "-f", "md").stderr
    said += (perfreport.folder / "why.md").read_text()
    assert f"Rank {rank} on {node}" in said and "Thermal throttling" in said
    perfreport.run("-c", perfreport.write("why.conf", config + changes), "-f", "json")
