"""The manual's examples show what they name. Expected figures are worked out from the data here."""
import csv
import json
import os
import re
import shutil
from collections import defaultdict
from datetime import datetime
from statistics import mean

import pytest

from harness import ROOT, pdf_text

DATA = ROOT / "configs/data"
NOW = "2026-03-16"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# These name a server or a warehouse, so they are only validated here.
NEEDS_SERVER = re.compile(r"^(url|repo|dataset|server|engine|root) *=", re.M)


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


def example(page, holding):
    [text] = [text for text in code_blocks(page, "ini") if holding in text]
    return text


def sections(text):
    """The kind, name and keys of each section of a config."""
    return [(kind, name, dict(re.findall(r"^(\w+) *= *(.*)", body, re.M))) for kind, name, body
            in re.findall(r"^\[(\w+) ?(.*?)\]$(.*?)(?=^\[|\Z)", text, re.M | re.S)]


def rows_of(name, delimiter=","):
    lines = [line for line in (DATA / name).read_text().splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter=delimiter, skipinitialspace=True))


class Report:
    """A config's report, made beside the example data, with a stand-in for sacct."""

    def __init__(self, perfreport, text):
        self.folder = perfreport.folder
        shutil.copytree(DATA, self.folder / "data", dirs_exist_ok=True)
        sacct = perfreport.write("bin/sacct", '#!/bin/sh\necho "$@" > asked\ncat data/sacct.txt\n')
        sacct.chmod(0o755)
        perfreport.write("example.conf", text)
        result = perfreport.run("-c", "example.conf", "--now", NOW, "--dry-run", "--name", "shown",
                                "-f", "pdf,json,svg,prom" if "prom" in text else "pdf,json,svg",
                                env={"PATH": f"{self.folder}/bin:{os.environ['PATH']}"})
        self.said = result.stdout + result.stderr
        [self.path] = self.folder.rglob("shown.json")
        self.json = json.loads(self.path.read_text())
        self.text = " ".join(pdf_text(self.path.with_suffix(".pdf")).split())

    def one(self, array, **members):
        [found] = [item for item in self.json[array] if members.items() <= item.items()]
        return found

    def rows(self, name):
        table = self.one("tables", name=name)
        return [dict(zip((column["name"] for column in table["columns"]), row))
                for row in table["rows"]]

    def findings(self, rule):
        return [finding for finding in self.json["findings"] if finding["id"] == rule]


def shows_report(report, name, keys):
    assert keys.get("title", "") in report.text
    if "history" in keys:
        index = report.folder / keys["history"] / "index.html"
        links = re.findall(r'href="([^"]*\.pdf)"', index.read_text())
        assert links and all((index.parent / link).exists() for link in links)
    if keys.get("each") == "account":
        assert {path.stem for path in report.path.parent.glob("shown-*.pdf")} == {
            f"shown-{job['Account']}" for job in rows_of("sacct.txt", "|") if job["Account"]}


def shows_source(report, name, keys):
    source = report.one("sources", name=name)
    assert source["status"] == "ok" and source["rows"] > 0
    kinds = {figure["kind"] for figure in report.json["figures"]
             if figure["reads"][0].startswith(f"{name}.")}
    assert keys.get("report") == "none" or "chart" in kinds
    assert "plan_output" not in keys or json.loads(
        (report.folder / keys["plan_output"]).read_text())["suites"]


def shows_table(report, name, keys):
    assert report.rows(name)
    if keys.get("publish") == "yes":
        published = report.path.with_suffix(".prom").read_text()
        assert re.search(rf"^\w+_{name}_\w+{{.*}} \d", published, re.M)


def shows_chart(report, name, keys):
    report.one("figures", kind="chart", id=name)
    assert (report.path.with_suffix("") / f"{name}.svg").exists()
    assert keys.get("title", "") in report.text


def shows_tile(report, name, keys):
    tile = report.one("tiles", id=name)
    assert tile["value"] is not None and tile["text"] in report.text


def shows_check(report, name, keys):
    wording = re.sub(r"\\{\w+\\}", ".+", re.escape(keys["message"]))
    messages = [finding["message"] for finding in report.findings(name)]
    assert messages and all(re.match(wording, message) for message in messages)


def shows_events(report, name, keys):
    assert all(row["text"] in report.text for row in rows_of(keys["path"].removeprefix("data/")))


def shows_mute(report, name, keys):
    assert [finding["status"] for finding in report.findings(keys["id"])] == ["muted"]


def shows_notify(report, name, keys):
    assert f"would send this to {keys['mail']}" in report.said
    assert keys.get("link", "") in report.said


SHOWS = {"report": shows_report, "source": shows_source, "table": shows_table, "chart": shows_chart,
         "tile": shows_tile, "check": shows_check, "events": shows_events, "mute": shows_mute,
         "notify": shows_notify}


@pytest.mark.parametrize("text", [
    pytest.param(text, id=f"{page.stem}-{number}") for page in PAGES if page.stem != "gallery"
    for number, text in enumerate(code_blocks(page, "ini"))])
def test_an_example_shows_each_of_its_sections(perfreport, text):
    if NEEDS_SERVER.search(text):
        shutil.copytree(DATA, perfreport.folder / "data")
        perfreport.run("-c", perfreport.write("example.conf", text), "--offline", "--check")
        return
    report = Report(perfreport, text)
    assert not re.search("No data|No rows", report.text)
    for kind, name, keys in sections(text):
        SHOWS[kind](report, name, keys)


def test_the_gallery_is_its_config_and_draws_every_chart(perfreport):
    text = (ROOT / "configs/gallery.conf").read_text()
    report = Report(perfreport, text)
    assert "No data" not in report.text
    for block in code_blocks("docs/gallery.md", "ini"):
        assert block in text
        for kind, name, keys in sections(block):
            if kind == "chart":
                shows_chart(report, name, keys)


@pytest.mark.parametrize("name", ["nightly", "sacct", "weekly"])
def test_a_shipped_config_shows_each_source(perfreport, name):
    text = (ROOT / f"configs/{name}.conf").read_text()
    report = Report(perfreport, text)
    for kind, source, keys in sections(text):
        if kind == "source":
            shows_source(report, source, keys)
    if name == "weekly":  # as the README says
        assert all(report.findings(rule) for rule in ("idle-gpus", "regression", "slower"))


def test_the_first_command_prints_what_the_guide_quotes(perfreport):
    said = perfreport.run(DATA / "gpu-weekly.csv").stderr
    assert said.startswith(code_blocks("docs/getting-started.md", "text")[0])
    assert f"{len(rows_of('gpu-weekly.csv')):,} rows" in said


def test_the_guides_question_gets_the_logs_answer(perfreport):
    readings = defaultdict(list)
    for row in rows_of("gpu-weekly.csv"):
        day = row["timestamp"][:10].replace("/", "-")
        readings[day, row["index"]].append(float(row["utilization.gpu [%]"]))
    means = {key: mean(values) for key, values in readings.items()}
    report = Report(perfreport, example("docs/getting-started.md", "[check wasted]"))
    assert {(row["time"][:10], row["gpu"]): row["busy"]
            for row in report.rows("daily")} == pytest.approx(means)
    warned = {re.fullmatch(r"GPU (\d) averaged .* on ([\d-]+)\.?", finding["message"]).group(2, 1)
              for finding in report.findings("wasted")}
    assert warned == {key for key in means if means[key] < 20}


def test_the_guides_review_asks_sacct_for_two_weeks(perfreport):
    report = Report(perfreport, example("docs/getting-started.md", "command ="))
    assert "--starttime 2026-03-02T00:00:00 --endtime 2026-03-16T00:00:00" in (
        report.folder / "asked").read_text()
    assert report.findings("idle-gpus")


def test_the_cluster_review_names_users_costs_and_a_hot_node(perfreport):
    start, end = datetime(2026, 3, 9), datetime(2026, 3, 16)
    cost = defaultdict(float)
    for job in rows_of("sacct.txt", "|"):
        if gpus := job["User"] and re.search(r"gres/gpu=(\d+)", job["AllocTRES"]):
            ended = end if job["End"] == "Unknown" else datetime.fromisoformat(job["End"])
            ran = min(ended, end) - max(datetime.fromisoformat(job["Start"]), start)
            cost[job["User"]] += max(ran.total_seconds(), 0) / 3600 * int(gpus[1]) * 2.50
    report = Report(perfreport, example("docs/cluster.md", "cost_per_gpu_hour"))
    assert {row["user"]: row["cost"] for row in report.rows("jobs.users")} == pytest.approx(cost)
    [idle] = report.findings("idle-gpus")
    stories = " ".join(story["headline"] for story in report.json["page_one"]["stories"])
    assert idle["impact"]["money"] > 0 and idle["about"]["user"] in stories
    assert report.findings("thermal-throttling")[0]["about"]["node"] in stories


def test_the_table_example_groups_the_files_rows(perfreport):
    latencies = defaultdict(list)
    for row in rows_of("gallery/nightly.csv"):
        latencies[row["model"]].append(float(row["latency"]))
    report = Report(perfreport, example("docs/plugins/table.md", "[table by_model]"))
    assert report.rows("by_model") == [{"model": model, "runs": len(values), "slowest": max(values)}
                                       for model, values in latencies.items()]
