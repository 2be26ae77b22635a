"""Finding the plugin for a folder of very many files."""
import json

LOG = ("timestamp, index, utilization.gpu [%]\n"
       "2026/03/02 08:00:00.000, 0, {use} %\n2026/03/02 08:00:05.000, 0, {use} %\n")


def sources(perfreport):
    perfreport.run("in", "-f", "json")
    report = json.loads((perfreport.folder / "in.json").read_text())
    return {source["plugin"]: source for source in report["sources"]}


def test_a_stranger_among_numbered_logs_is_named(perfreport):
    for job in range(300):
        perfreport.write(f"in/gpu/job{1000 + job}.csv", LOG.format(use=job % 100))
    perfreport.write("in/gpu/job1101.csv", "made up, and no log\n")
    perfreport.write("in/costs.csv", "team,cost\na,1\nb,2\n")
    found = sources(perfreport)
    assert {name: source["rows"] for name, source in found.items()} == {"gpustats": 598, "table": 2}
    assert "job1101.csv" in json.dumps(found["gpustats"]["remarks"])


def test_numbered_files_of_two_kinds_go_to_two_plugins(perfreport):
    for job in range(300):
        perfreport.write(f"in/job{1000 + job}.csv",
                         LOG.format(use=job % 100) if job < 200 else f"team,cost\na,{job}\n")
    assert {name: source["rows"] for name, source in sources(perfreport).items()} == {
        "gpustats": 400, "table": 100}
