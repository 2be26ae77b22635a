"""Running gpustats on logs written in the test."""
import json
from datetime import datetime, timedelta

import pytest


class Gpustats:
    """Each call takes a log's text, or None if the arguments name the files."""

    def __init__(self, perfreport):
        self.perfreport = perfreport

    def arguments(self, text, arguments):
        files = [] if text is None else [self.perfreport.write("gpu.csv", text).name]
        return ["-p", "gpustats", *arguments, *files]

    def samples(self, text, *arguments):
        return self.perfreport.dump("samples", *self.arguments(text, arguments))

    def gpus(self, text, *arguments):
        rows = self.perfreport.dump("gpus", *self.arguments(text, arguments))
        return {row["gpu"]: row for row in rows}

    def findings(self, text, *arguments):
        rows = self.perfreport.dump("findings", *self.arguments(text, arguments))
        return {row["id"]: row for row in rows}

    def report(self, text, *arguments):
        self.perfreport.run("-f", "json", "--name", "out", *self.arguments(text, arguments))
        return json.loads((self.perfreport.folder / "out.json").read_text())

    def facts(self, text, *arguments):
        """Each finding's rule and entities, as in ("unused", "node=n1 gpu=3")."""
        return {(found["id"], " ".join(f"{kind}={name}" for kind, name in found["about"].items()))
                for found in self.report(text, *arguments)["findings"]}

    def jobs(self, *arguments):
        rows = self.perfreport.dump("jobs", *self.arguments(None, arguments))
        return {row["job"]: row for row in rows}

    def health(self, text, *arguments):
        """The source's entry in the JSON report."""
        return self.report(text, *arguments)["sources"][0]

    def remarks(self, text, *arguments):
        remarks = self.health(text, *arguments)["remarks"]
        return "\n".join(f"{remark['line']}: {remark['message']}" for remark in remarks)

    def refusal(self, text, *arguments):
        return self.perfreport.run(*self.arguments(text, arguments), status=1).stderr

    @staticmethod
    def log(fields, cells, seconds, gpus=1):
        """A log with a sweep at each of `seconds`. cells(second, gpu) may give None for no row."""
        rows = [f"timestamp, index, {fields}\n"]
        for second in seconds:
            stamp = datetime(2026, 3, 2, 8) + timedelta(seconds=second)
            rows += [f"{stamp:%Y/%m/%d %H:%M:%S}.000, {gpu}, {cells(second, gpu)}\n"
                     for gpu in range(gpus) if cells(second, gpu) is not None]
        return "".join(rows)


@pytest.fixture
def gpustats(perfreport):
    return Gpustats(perfreport)
