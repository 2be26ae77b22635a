"""Publishing a report's figures. tests/services has a real collector read them."""
import pytest

CONTRACT = """hot_metrics:
  backend: prometheus
  cardinality_budget:
    max_active_series: 9
    allowed_labels: [run_id, cluster, request_id]
    forbidden_labels: [request_id]
"""
ROWS = "cluster,request_id,wait_ms,size\neast,a,250,\neast,b,750,3\nwest,c,1,4\n"


@pytest.fixture
def publish(perfreport):
    def run(blocks, report="", contract=CONTRACT, status=0):
        perfreport.write("contract.yaml", contract)
        perfreport.write("rows.csv", ROWS)
        perfreport.write("r.conf", f"[report]\nformats = prom\nmetric_prefix = p\n{report}\n"
                         "metric_contract = contract.yaml\n"
                         f"[source s]\npath = rows.csv\nreport = none\n{blocks}\n")
        result = perfreport.run("-c", "r.conf", "--now", "1772409600", status=status)
        if status != 0:
            return result.stderr
        lines = (perfreport.folder / "r.prom").read_text().splitlines()
        return dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    return run


TABLE = "[table t]\nfrom = rows\npublish = yes\n"
BY_CLUSTER = TABLE + "aggregate = wait: mean(wait_ms), size: first(size) by cluster\n"


def test_tiles_findings_and_tables_in_base_units(publish):
    series = publish("[tile peak]\nfrom = rows\nvalue = max(size)\nunit = KiB\n"
                     "[check slow]\nfrom = rows\nwhen = wait_ms > 100\nmessage = {request_id}\n"
                     + TABLE + "aggregate = wait: mean(wait_ms) by cluster",
                     report="metric_labels = run_id: r7")
    assert series == {
        'p_generated_timestamp_seconds{run_id="r7"}': "1772409600",
        'p_critical_findings{run_id="r7"}': "0", 'p_warning_findings{run_id="r7"}': "2",
        'p_failed_sources{run_id="r7"}': "0", 'p_skipped_rows{run_id="r7"}': "0",
        'p_peak_bytes{run_id="r7"}': "4096",
        'p_t_wait_seconds{run_id="r7",cluster="east"}': "0.5",
        'p_t_wait_seconds{run_id="r7",cluster="west"}': "0.001"}


def test_a_forbidden_label_is_dropped_and_a_missing_value_left_out(publish):
    series = publish(TABLE + 'filter = request_id != "b"')
    assert [name for name in series if name.startswith("p_t_")] == [
        'p_t_wait_seconds{cluster="east"}', 'p_t_wait_seconds{cluster="west"}',
        'p_t_size{cluster="west"}']


def test_series_that_would_collide_leave_the_old_file(publish, perfreport):
    old = perfreport.write("r.prom", "old 1\n")
    message = publish(TABLE, status=1)
    assert 'several rows for the labels {cluster="east"}' in message and "request_id" in message
    assert old.read_text() == "old 1\n"


def test_the_budget_is_counted(publish):
    assert len(publish(BY_CLUSTER)) == 9
    message = publish(BY_CLUSTER, contract=CONTRACT.replace("9", "8"), status=1)
    assert "9 series to publish" in message and "allows 8" in message


@pytest.mark.parametrize("report, contract, message", [
    ("metric_labels = request_id: 1", CONTRACT, "r.conf:4: contract.yaml does not allow"),
    ("metric_labels = team: 1", CONTRACT, "does not allow the label 'team'"),
    ("metric_labels = run_id=1", CONTRACT, "lower_case_name: value"),
    ("", CONTRACT.replace("9", "many"), "contract.yaml:4: hot_metrics.cardinality_budget.max"),
    ("", CONTRACT.replace("[request_id]", "request_id"), "contract.yaml:6: "),
    ("", "a: [\n", "not valid YAML"),
    ("", "a: 1", "no hot_metrics.cardinality_budget"),
])
def test_mistakes_are_found_before_reading(publish, report, contract, message):
    assert message in publish(BY_CLUSTER, report, contract, status=2)


def test_the_upstream_contract(publish, corpus):
    contract = (corpus / "warehouse/contract.yaml").read_text()
    assert 'p_t_size{gpu_model="H100",cluster="west"}' in publish(
        BY_CLUSTER, "metric_labels = gpu_model: H100", contract)
    assert "'node_name'" in publish(BY_CLUSTER, "metric_labels = node_name: n", contract, status=2)
