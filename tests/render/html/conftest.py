"""The pages under test, and one browser of each engine for the whole run."""
import pytest

from render.html.browsers import Browser
from harness import SANITIZED, Perfreport
from render.html.made_up_pages import write_log_page, write_runs_page

# The sanitizers see only the writing of the pages, which test_html_data.py covers.
collect_ignore_glob = ["test_browser_*.py"] if SANITIZED else []


@pytest.fixture(scope="session")
def runs_page(tmp_path_factory):
    return write_runs_page(Perfreport(tmp_path_factory.mktemp("runs")))


@pytest.fixture(scope="session")
def log_page(tmp_path_factory):
    return write_log_page(Perfreport(tmp_path_factory.mktemp("log")))


# One worker takes all the tests of an engine, so that it is started once.
@pytest.fixture(scope="session", params=[
    pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in ("chromium", "firefox")])
def engine(request, tmp_path_factory):
    started = Browser(request.param, tmp_path_factory.mktemp(request.param))
    yield started
    started.stop()


@pytest.fixture
def browser(engine):
    """Anything on the console fails the test."""
    engine.console.clear()
    yield engine
    engine.settle()
    assert engine.console == []


@pytest.fixture
def page(browser, runs_page):
    return browser.open(runs_page.as_uri())
