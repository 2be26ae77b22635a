"""Data health counts what a reader would count."""
import json


def test_benchmarks_are_counted_in_runs_beside_a_table_s_rows(perfreport):
    results = [{"command": name, "mean": 1.0, "stddev": 0.1, "median": 1.0, "user": 0.5,
                "system": 0.1, "min": 0.9, "max": 1.1, "times": [0.9, 1.1]} for name in "ab"]
    perfreport.write("runs.json", json.dumps({"results": results}))
    perfreport.write("hosts.csv", "host,n\na,1\nb,2\nc,3\n")
    said = perfreport.run("runs.json", "hosts.csv", "-f", "md", "--name", "r").stderr
    report = (perfreport.folder / "r.md").read_text()
    assert "Read hfbench: 2 runs" in said
    assert "3 rows and 2 runs read from 2 sources" in report and "| 2 runs |" in report
