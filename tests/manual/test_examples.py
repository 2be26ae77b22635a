"""The manual's examples show what they name, with the figures of manual_answers.py."""
import json
import os
import re
import shutil
import subprocess

import pytest

from harness import ROOT, pdf_text
from manual_answers import BLOCK_ANSWERS, DATA, SOURCE_ANSWERS, rows_of
from manual_pages import PAGES, code_blocks

# The stand-in for sacct answers as a cluster would on this day.
CLUSTERS_NOW = "2026-03-16"
# These name a server or a warehouse, so they are only validated here. See also
# test_warehouse_examples.py.
NEEDS_SERVER = re.compile(r"^(url|repo|dataset|server|engine|root) *=", re.M)


def example(page, holding):
    [text] = [text for text in code_blocks(page, "ini") if holding in text]
    return text


def runs_of(text):
    """The options of each run: every `--now` in the paragraphs beside the example, or else none."""
    if re.search("^command *= *sacct", text, re.M):
        return [["--now", CLUSTERS_NOW]]
    for page in PAGES:
        before, found, after = page.read_text().partition(f"```ini\n{text}```")
        beside = before.rstrip().rsplit("\n\n", 1)[-1] + after.lstrip().split("\n\n")[0]
        if found and (times := re.findall(r"--now (\d[\w:-]+)", beside)):
            return [["--now", time] for time in times]
    return [[]]


def sections(text):
    """The kind, name and keys of each section of a config."""
    return [(kind, name, dict(re.findall(r"^(\w+) *= *(.*)", body, re.M))) for kind, name, body
            in re.findall(r"^\[(\w+) ?(.*?)\]$(.*?)(?=^\[|\Z)", text, re.M | re.S)]


class Report:
    """A config's report, made beside the example data, with a stand-in for sacct."""

    def __init__(self, perfreport, text):
        self.folder = perfreport.folder
        shutil.copytree(DATA, self.folder / "data", dirs_exist_ok=True)
        sacct = perfreport.write("bin/sacct", '#!/bin/sh\necho "$@" > asked\ncat data/sacct.txt\n')
        sacct.chmod(0o755)
        perfreport.write("example.conf", text)
        for options in runs_of(text):
            result = perfreport.run("-c", "example.conf", *options, "--dry-run", "--name", "shown",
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
    if answer := SOURCE_ANSWERS.get(keys.get("path") or keys["command"].split()[0]):
        answer(report, keys)


def shows_table(report, name, keys):
    BLOCK_ANSWERS["table", name](report, keys)


def shows_chart(report, name, keys):
    report.one("figures", kind="chart", id=name)
    assert (report.path.with_suffix("") / f"{name}.svg").exists()
    assert keys.get("title", "") in report.text


def shows_tile(report, name, keys):
    tile = report.one("tiles", id=name)
    assert tile["value"] is not None and tile["text"] in report.text
    BLOCK_ANSWERS["tile", name](report, keys)


def shows_check(report, name, keys):
    wording = re.sub(r"\\{\w+\\}", ".+", re.escape(keys["message"]))
    messages = [finding["message"] for finding in report.findings(name)]
    assert messages and all(re.match(wording, message) for message in messages)
    assert not any(re.search(r"GPU \w+ GPU", message) for message in messages)
    BLOCK_ANSWERS["check", name](report, keys)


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
    assert not re.search("No data|No rows", report.text) and "no row lies" not in report.said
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


def test_the_guides_review_asks_sacct_for_two_weeks(perfreport):
    report = Report(perfreport, example("docs/getting-started.md", "command ="))
    assert "--starttime 2026-03-02T00:00:00 --endtime 2026-03-16T00:00:00" in (
        report.folder / "asked").read_text()
    assert report.findings("idle-gpus")


def test_the_cluster_review_names_users_costs_and_a_hot_node(perfreport):
    report = Report(perfreport, example("docs/cluster.md", "cost_per_gpu_hour"))
    [idle] = report.findings("idle-gpus")
    stories = " ".join(story["headline"] for story in report.json["page_one"]["stories"])
    assert idle["impact"]["money"] > 0 and idle["about"]["user"] in stories
    assert report.findings("thermal-throttling")[0]["about"]["node"] in stories


def test_the_tile_of_page_one_names_the_gpu_that_lowered_it(perfreport):
    assert "GPU 3 −13 pts" in Report(perfreport, example("docs/page-one.md", "[tile busy]")).text


def test_the_jq_commands_print_what_is_new(perfreport):
    report = Report(perfreport, example("docs/findings.md", "[mute fan]"))
    shutil.copy(report.path, perfreport.folder / "nightly.json")
    for page in ("docs/page-one.md", "docs/data-formats.md"):
        [command] = [text for text in code_blocks(page, "sh") if text.startswith("jq")]
        printed = subprocess.check_output(command, shell=True, cwd=perfreport.folder, text=True)
        assert "node02" in printed and "slowed down for heat" not in printed  # which is muted
