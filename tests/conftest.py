"""Fixtures for every test, and the closing line."""
import os
import time
from pathlib import Path

import pytest

from harness import Perfreport

os.environ["TZ"] = "UTC"
time.tzset()


@pytest.fixture
def perfreport(tmp_path):
    return Perfreport(tmp_path)


@pytest.fixture(scope="session")
def corpus():
    """The folder of real files, which holds gpustats/, hfbench/ and so on."""
    if not os.environ.get("PERFREPORT_CORPUS"):
        pytest.skip("PERFREPORT_CORPUS is not set")
    folder = Path(os.environ["PERFREPORT_CORPUS"]).resolve()
    return folder / "data" if (folder / "data").is_dir() else folder


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return
    passed, failed, errors, skipped = (
        len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error", "skipped"))
    print(f"{passed} passed, {failed + errors} failed" + (f", {skipped} skipped" * bool(skipped)))
