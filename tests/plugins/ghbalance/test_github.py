"""Fetching from the API: paging, filters, faults and the cache."""
import json
import os
import time

import pytest

from plugins.ghbalance.made_up import stamp, timeout, timing
from plugins.ghbalance.server import TOKEN, Reply, error, storage_error


def add_runs(github, numbers, **members):
    for number in numbers:
        github.add_run(number, {"unit": [timing("a.py", 100 + number)]}, **members)


def times(ghbalance, *arguments, **options):
    return [int(row["elapsed"]) for row in ghbalance.dump("attempts", *arguments, **options)]


def answer_with(github, ending, replies):
    """The next requests whose path has this ending get these replies; None lets one through."""
    replies = iter(replies)
    github.interfere = lambda request: (
        next(replies, None) if request.path.endswith(ending) else None
    )


def cache_files(ghbalance):
    return [path for path in (ghbalance.folder / ".cache").rglob("*") if path.is_file()]


def test_limit_that_is_no_multiple_of_the_page(ghbalance, github):
    for number in range(1, 181):
        github.add_run(number)
    ghbalance.run("--limit", 150, "--dump", "jobs")
    asked = [int(request.path.split("/")[-2]) % 1000 for request in github.asked("/jobs")]
    assert asked == list(range(180, 30, -1))
    assert [request.query["per_page"] for request in github.asked("/runs")] == ["100", "100"]


def test_jobs_are_paged(ghbalance, github):
    github.add_run(1, {f"lint {n}": None for n in range(130)} | {"unit": [timing("a.py", 7)]})
    assert times(ghbalance, "--job-prefix", "unit") == [7]
    assert len(github.asked("/logs")) == 1


def test_a_run_that_starts_during_paging_repeats_none(ghbalance, github):
    for number in range(1, 103):
        github.add_run(number, name="Other")
    github.runs[99]["name"] = github.runs[101]["name"] = "Tests"
    github.add_job(github.runs[99], "unit", [timing("a.py", 3)])
    github.add_job(github.runs[101], "unit", [timing("a.py", 1)])

    def start_one(request):
        if request.query.get("page") == "2":
            github.add_run(200)

    github.interfere = start_one
    assert times(ghbalance, "--workflow", "Tests") == [3, 1]


@pytest.mark.parametrize("option", [("--branch", "main"), ("--period", "2026-03-02..2026-06-30")])
def test_more_runs_than_one_search_gives(ghbalance, github, option):
    for number in range(1, 2151):
        github.add_run(number, {"unit": [timing("a.py", number)]} if number % 500 == 1 else None,
                       name="Tests" if number % 500 == 1 else "Other")
    found = times(ghbalance, *option, "--limit", 5000, "--workflow", "Tests", "--cache", "no")
    assert found == [2001, 1501, 1001, 501, 1]


def test_a_search_that_cannot_be_split_is_stated(ghbalance, github):
    for number in range(1, 1002):
        github.add_run(number, name="Other", created_at=stamp(1))
    add_runs(github, [2000])
    found = ghbalance.findings("--branch", "main", "--limit", 5000, "--workflow", "Tests",
                               "--cache", "no")
    assert "list of older runs" in found["not-fetched"]["message"]


def test_links_that_go_round_end(ghbalance, github):
    add_runs(github, [1])
    body = json.dumps({"total_count": 9, "workflow_runs": github.runs}).encode()
    link = {"Link": f'<{github.url}/repositories/7/actions/runs?page=2>; rel="next"'}
    answer_with(github, "/runs", [Reply(200, body, link)] * 100)
    assert "repeat without end" in ghbalance.findings()["not-fetched"]["message"]


@pytest.mark.parametrize("option, wanted", [
    (("--branch", "fix/a&b"), [102]), (("--event", "schedule"), [103]),
    (("--status", "failure"), [104]), (("--workflow", "night.yml"), [105]),
    (("--workflow", "Night"), [105]), (("--exclude-workflow", "(?i)TESTS"), [105]),
    (("--limit", 2), [105, 104]),
])
def test_filters_online_and_offline(ghbalance, github, option, wanted):
    add_runs(github, [1])
    add_runs(github, [2], head_branch="fix/a&b")
    add_runs(github, [3], event="schedule")
    add_runs(github, [4], conclusion="failure")
    add_runs(github, [5], name="Night", path=".github/workflows/night.yml")
    assert times(ghbalance, *option) == wanted
    assert len(times(ghbalance)) == 5
    github.requests.clear()
    assert times(ghbalance, *option, "--offline") == wanted
    assert not github.requests


def test_the_period_and_the_one_before_are_fetched(ghbalance, github):
    add_runs(github, [0, 24, 48, 49, 72])
    [row] = ghbalance.dump("balance", "--period", "2026-03-04")
    assert (row["max_elapsed"], row["total_runs"]) == ("149", "2")
    assert len(github.asked("/logs")) == 3
    assert "limit-reached" in ghbalance.findings("--period", "2026-03-04", "--limit", 1)
    assert "limit-reached" not in ghbalance.findings("--period", "2026-03-04")


def test_job_times_and_absent_members(ghbalance, github):
    run = github.add_run(1, name=None, head_commit=None, pull_requests=None, head_branch=None)
    github.add_job(run, "unit (0)", [timing("a.py", 5)], html_url=None)
    github.add_job(run, "unit (1)", None, conclusion="skipped")
    github.add_job(run, "unit (2)", None, status="queued", conclusion=None, completed_at=None)
    done, queued = ghbalance.dump("jobs", "--exclude-workflow", "amd")
    assert (done["queue"], done["duration"], done["log"]) == ("20", "600", "read")
    assert done["url"] == f"{run['html_url']}/job/{done['job_id']}"
    assert (queued["queue"], queued["duration"], queued["log"]) == ("", "", "none")
    assert len(github.asked("/logs")) == 1


def test_the_token_reaches_the_api_alone(ghbalance, github):
    add_runs(github, [1])
    result = ghbalance.run("-v", "-f", "html,json,md", "--output", "old.json",
                           env={"GITHUB_TOKEN": "", "GH_TOKEN": TOKEN})
    assert [request.status for request in github.asked("/blob")] == [200]
    assert github.asked("/logs")[0].headers["X-GitHub-Api-Version"] == "2022-11-28"
    assert TOKEN not in result.stdout + result.stderr
    written = [path for path in ghbalance.folder.rglob("*") if path.is_file()]
    assert cache_files(ghbalance) and not any(TOKEN.encode() in p.read_bytes() for p in written)


@pytest.mark.parametrize("ending, reply", [
    ("/runs", error(401, "Bad credentials")), ("/jobs", error(401, "Bad credentials")),
    ("/logs", error(403, "Resource not accessible by integration", x_ratelimit_remaining=900)),
])
def test_a_refused_token_is_an_error(ghbalance, github, ending, reply):
    add_runs(github, [1, 2])
    earlier = ghbalance.write("old.json", "earlier")
    answer_with(github, ending, [reply])
    result = ghbalance.run("--output", earlier, status=1)
    assert (
        "refused the token" in result.stderr and json.loads(reply.body)["message"] in result.stderr
    )
    assert earlier.read_text() == "earlier"


def test_a_warm_cache_does_not_hide_a_bad_token(ghbalance, github):
    add_runs(github, [1])
    times(ghbalance)
    assert "refused the token" in ghbalance.run("--token", "stale-token", status=1).stderr


@pytest.mark.parametrize("arguments, env, message", [
    ((), {"GITHUB_TOKEN": ""}, "without a token"),
    (("--repo", "acme/other"), {}, "check repo"),
    (("--repo", "acme/../app"), {}, "expected OWNER/NAME"),
    ((), {"GITHUB_REPOSITORY": ""}, "nothing to read"),
    (("--offline",), {}, "run once without --offline"),
])
def test_errors_say_what_to_do(ghbalance, github, arguments, env, message):
    add_runs(github, [1])
    assert message in ghbalance.run(*arguments, env=env, status=1).stderr


def test_a_page_that_is_not_the_api(ghbalance, github):
    answer_with(github, "/runs", [Reply(200, b"<html>Sign in</html>")])
    assert "check api_url" in ghbalance.run(status=1).stderr


def test_no_runs_is_no_fault(ghbalance):
    assert "No job" in ghbalance.run("--output", "old.json").stderr
    assert not list(ghbalance.folder.glob("*.*s*"))


@pytest.mark.parametrize("ending, reply", [
    ("/runs", error(502, "Bad gateway")),
    ("/jobs", error(429, "Slow down", retry_after=30)),
    ("/logs", error(403, "You have exceeded a secondary rate limit.")),
    ("/logs", error(403, "API rate limit exceeded", x_ratelimit_remaining=0, x_ratelimit_reset=1)),
    ("/blob", storage_error(403)),
    ("/blob", Reply(200, f"{timing('a.py', 999)}\nmore".encode(), cut_at=-2)),
])
def test_passing_faults_are_outlasted(ghbalance, github, ending, reply):
    add_runs(github, [1])
    answer_with(github, ending, [reply, reply])
    assert times(ghbalance) == [101]


def test_a_long_rate_limit_is_stated_and_the_next_run_resumes(ghbalance, github):
    add_runs(github, range(1, 7))
    limited = error(403, "API rate limit exceeded", x_ratelimit_remaining=0,
                    x_ratelimit_reset=int(time.time()) + 3000)
    answer_with(github, "/logs", [None, None, limited])
    result = ghbalance.run("-f", "md", "--name", "r", "--output", "old.json",
                           env={"GITHUB_STEP_SUMMARY": "summary.md"})
    said = "Could not fetch 1 job log and the jobs of 3 runs: GitHub's rate limit was reached"
    for text in (result.stderr, result.stdout, (ghbalance.folder / "r.md").read_text(),
                 (ghbalance.folder / "summary.md").read_text()):
        assert said in text
    assert github.requests[-1].status == 403
    github.requests.clear()
    assert times(ghbalance) == [106, 105, 104, 103, 102, 101]
    assert (len(github.asked("/jobs")), len(github.asked("/logs"))) == (3, 4)


def test_an_outage_is_an_error_and_is_not_hammered(ghbalance, github):
    github.add_run(1, {f"unit ({n})": [timing("a.py", 1)] for n in range(60)})
    answer_with(github, "/logs", [error(503, "Unavailable")] * 1000)
    assert "Could not fetch 60 job logs" in ghbalance.run(status=1).stderr
    assert len(github.asked("/logs")) < 60


def test_expired_and_deleted_logs_are_stated_and_not_asked_for_again(ghbalance, github):
    github.add_run(1, {"unit": [timing("a.py", 5)], "deleted": None, "expired": None})
    answer_with(github, "002/logs", [error(410, "Server Error")])
    for _ in range(2):
        assert "2 of 3 job logs" in ghbalance.findings("--now", stamp(99))["logs-gone"]["message"]
        assert len(github.asked("/logs")) == 3


def test_a_log_that_is_late_is_asked_for_again(ghbalance, github):
    add_runs(github, [1])
    answer_with(github, "/logs", [error(404, "Not Found")])
    assert times(ghbalance, "--now", stamp(1, 630)) == []
    assert times(ghbalance, "--now", stamp(1, 700)) == [101]


def test_the_next_night_fetches_only_what_is_new(ghbalance, github):
    add_runs(github, [1, 2])
    first = ghbalance.dump("attempts")
    github.requests.clear()
    assert ghbalance.dump("attempts") == first
    assert [request.status for request in github.requests] == [304]
    add_runs(github, [3])
    github.requests.clear()
    assert times(ghbalance) == [103, 102, 101]
    assert [request.path.split("/")[-1] for request in github.requests] == [
        "runs", "jobs", "logs", "blob"]


def test_unfinished_and_repeated_runs_are_asked_for_again(ghbalance, github):
    run = github.add_run(1, {"unit (0)": [timing("a.py", 1)]}, status="in_progress")
    late = github.add_job(run, "unit (1)", [timing("b.py", 2)], status="in_progress")
    assert times(ghbalance) == [1]
    run["status"] = late["status"] = "completed"
    assert times(ghbalance) == [1, 2]
    run["run_attempt"] = 2
    github.add_job(run, "unit (1)", [timing("b.py", 3)])
    github.jobs[run["id"]].remove(late)
    assert times(ghbalance) == [1, 3]
    assert len(github.asked("/logs")) == 3


def test_another_pattern_reads_the_logs_again(ghbalance, github):
    github.add_run(1, {"unit": [timing("a.py", 1), "b took 2s"]})
    assert times(ghbalance) == [1]
    assert times(ghbalance, "--timing-pattern", r"(?<test>\w) took (?<elapsed>\w+)") == [2]


@pytest.mark.parametrize("damage", [
    lambda text: text[:len(text) // 2], lambda text: "", lambda text: '{"version":1}',
    lambda text: text.replace('"version":1', '"version":2').replace("101", "999"),
])
def test_a_damaged_or_foreign_cache_is_fetched_again(ghbalance, github, damage):
    add_runs(github, [1])
    times(ghbalance)
    for path in cache_files(ghbalance):
        path.write_text(damage(path.read_text()))
    assert times(ghbalance) == [101]
    assert len(github.asked("/logs")) == 2


def test_old_cache_files_are_removed(ghbalance, github):
    add_runs(github, [1])
    times(ghbalance)
    old = cache_files(ghbalance)
    for path in old:
        os.utime(path, (0, 0))
    github.runs.clear()
    times(ghbalance, "--limit", 5)
    assert not any(path.exists() for path in old)


def test_a_cache_that_cannot_be_written_costs_only_a_warning(ghbalance, github):
    add_runs(github, [1])
    result = ghbalance.run("--dump", "balance", env={"PERFREPORT_CACHE": ghbalance.write("f", "")})
    assert "a.py" in result.stdout and "fetch this again" in result.stderr


def add_repeated_run(github):
    """Shard 1 timed out and was run again. Shard 0 was carried over."""
    run = github.add_run(1, run_attempt=2)
    later = {"run_attempt": 2, "created_at": stamp(2)}
    github.add_job(run, "unit (0)", [timing("a.py", 5)], run_attempt=1)
    github.add_job(run, "unit (1)", [timeout("b.py", 60)], run_attempt=1, conclusion="failure")
    github.add_job(run, "unit (0)", [timing("a.py", 5)], **later)
    github.add_job(run, "unit (1)", [timing("b.py", 7)], **later, started_at=stamp(2, 9),
                   completed_at=stamp(2, 99))
    github.jobs[run["id"]].reverse()


def test_a_re_run_hides_nothing_and_repeats_nothing(ghbalance, github):
    add_repeated_run(github)
    assert times(ghbalance) == [5, 60, 7]
    assert ghbalance.findings()["timeout:unit:b.py"]["severity"] == "warning"
    assert [row["queue"] for row in ghbalance.dump("jobs")] == ["20", "20", "9"]
    assert [row["complete"] for row in ghbalance.dump("suite_runs")] == ["0", "0"]


def test_a_cache_of_last_attempts_opens_and_is_completed(ghbalance, github):
    add_repeated_run(github)
    github.runs[0]["run_attempt"] = 1  # so that only the latest jobs are asked for
    assert sorted(times(ghbalance)) == [5, 7]
    for path in cache_files(ghbalance):
        if path.parent.name == "runs":
            path.write_text(path.read_text().replace('"run_attempt":1', '"run_attempt":2'))
    assert sorted(times(ghbalance, "--offline")) == [5, 7]
    assert "attempts-missing" in ghbalance.findings("--offline")
    github.runs[0]["run_attempt"] = 2
    github.requests.clear()
    assert times(ghbalance) == [5, 60, 7]
    assert len(github.asked("/logs")) == 1


@pytest.mark.parametrize("option, wanted", [
    (("--workflow", "Tests"), [102, 101]), (("--exclude-workflow", "^Tests$"), [103]),
    ((), [103, 102, 101]),
])
def test_runs_with_names_of_their_own(ghbalance, github, option, wanted):
    github.workflows = [{"id": 11, "name": "Tests"}, {"id": 12, "name": "Night"}]
    for number, workflow in (1, 11), (2, 11), (3, 12):
        add_runs(github, [number], name=f"Change {number}", workflow_id=workflow)
    for offline in (), ("--offline",):
        assert [(int(row["elapsed"]), row["workflow"])
                for row in ghbalance.dump("attempts", *option, *offline)] == [
            (seconds, "Night" if seconds == 103 else "Tests") for seconds in wanted]
