"""A cache of each released version still gives all its data. The fixtures are never edited."""
import shutil

from harness import FIXTURES

# The address names the cache's folder. No test listens there, and an offline run asks nothing.
GITHUB = {"GITHUB_API_URL": "http://127.0.0.1:18080", "GITHUB_REPOSITORY": "acme/app"}


def restore(perfreport, fixture):
    shutil.copytree(FIXTURES / fixture, perfreport.folder / ".cache/perfreport")


def test_hub_cache_version_1(perfreport):
    """Made-up record n has a latency of 20 + n/8, and the last came through large-file storage."""
    restore(perfreport, "hub-cache-version-1")
    rows = perfreport.dump("records", "-p", "hfbench", "--repo", "acme/perf", "--offline",
                           "--now", "2026-03-20T00:00:00Z")
    assert {row["file"]: float(row["value"]) for row in rows} == {
        f"m/{number}.json": 20 + number / 8 for number in range(6)}


def test_github_cache_version_1(perfreport):
    """In made-up run n, the one test took 100 + n seconds."""
    restore(perfreport, "github-cache-version-1")
    rows = perfreport.dump("attempts", "-p", "ghbalance", "--offline", env=GITHUB)
    assert [(row["job"], row["test"], row["elapsed"]) for row in rows] == [
        ("unit", "a.py", "102"), ("unit", "a.py", "101")]
