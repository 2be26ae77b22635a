import json
import shlex

import pytest

from plugins.ghbalance.server import TOKEN, GitHub
from harness import Perfreport


class Ghbalance(Perfreport):
    """The program with this plugin chosen, and the test's own server for GitHub."""

    def __init__(self, folder, github):
        super().__init__(folder)
        self.github = github

    def run(self, *arguments, env=None, **options):
        env = {"GITHUB_TOKEN": TOKEN, "GITHUB_REPOSITORY": self.github.repository,
               "PERFREPORT_HTTP_WAIT_SCALE": 0.001, **(env or {}),
               "GITHUB_API_URL": self.github.url}
        plugin = () if "-c" in arguments else ("-p", "ghbalance")
        return super().run(*plugin, *arguments, env=env, **options)

    def findings(self, *arguments, **options):
        """By rule and entities, as in "timeout:unit:a.py"."""
        return {":".join([row["id"], *(pair.partition("=")[2]
                                       for pair in shlex.split(row["about"]))]): row
                for row in self.dump("findings", *arguments, **options)}


@pytest.fixture
def github():
    server = GitHub()
    yield server
    server.close()


@pytest.fixture
def ghbalance(tmp_path, github):
    return Ghbalance(tmp_path, github)


@pytest.fixture(scope="session")
def samples(corpus):
    return corpus / "ghbalance"


@pytest.fixture(scope="session")
def expected(samples):
    return json.loads((samples / "expected.json").read_text())
