"""Storing made-up runs, asking a playbook about them, and reading its answer."""
import csv
import json

import numpy

from harness import Perfreport
from incidents import FAULTS, Run

INCIDENTS = [(playbook, fault) for playbook, faults in FAULTS.items() for fault in faults]


def table_rows(report, name):
    table, = (each for each in report["tables"] if each["name"] == name)
    names = [column["name"] for column in table["columns"]]
    return [dict(zip(names, row)) for row in table["rows"]]


class Outcome:
    def __init__(self, report):
        self.findings = {each["id"].split("/")[-1]: each for each in report["findings"]}
        self.warnings = {name for name, each in self.findings.items() if each["severity"] != "info"}
        self.checks = {row["check"]: row for row in table_rows(report, "p.checks")}
        self.verdicts = {name: row["verdict"] for name, row in self.checks.items()}
        self.supported = {name for name, verdict in self.verdicts.items() if verdict == "supported"}
        self.figures = {row["figure"]: row for row in reversed(table_rows(report, "p.figures"))}
        self.timelines = table_rows(report, "p.timelines")
        self.charted = {row["check"] for name in ("p.timelines", "p.bars")
                        for row in table_rows(report, name)}


class Warehouse(Perfreport):
    def add(self, name, run, *parts, edit=None):
        """Once for each name. `edit` changes the run's folder before it is stored."""
        folder = self.folder / "runs" / name
        if not folder.exists():
            run.write(folder, *parts)
            if edit:
                edit(folder)
            self.run("warehouse", "ingest", "--root", "root", "--run-id", name, folder)
        return name

    def incident(self, playbook, fault):
        seed = 10 + INCIDENTS.index((playbook, fault))
        return self.add(f"{playbook}-{fault}", Run(seed, playbook, fault))

    def ask(self, playbook, run, *lines, baseline="baseline", status=0):
        self.write("p.conf", f"[source p]\nplugin = playbook\nroot = root\nplaybook = {playbook}\n"
                             f"run = {run}\nbaseline = {baseline}\n" + "\n".join(lines))
        result = self.run("-c", "p.conf", "-f", "json", status=status)
        if status != 0:
            return result.stderr
        return Outcome(json.loads((self.folder / "p.json").read_text()))

    def column(self, run, file, name):
        with open(self.folder / "runs" / run / file) as rows:
            return numpy.array([float(row[name]) for row in csv.DictReader(rows)])


def rewrite(name, change):
    def edit(folder):
        (folder / name).write_text(change((folder / name).read_text()))
    return edit
