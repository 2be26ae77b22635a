"""Made-up runs, jobs and logs in the shape of GitHub's."""
from datetime import datetime, timedelta

START = datetime(2026, 3, 2, 8)
CHECKOUT = "/home/runner/work/app/app/"


def stamp(hours=0, seconds=0):
    return f"{START + timedelta(hours=hours, seconds=seconds):%Y-%m-%dT%H:%M:%SZ}"


def timing(test, elapsed, estimate=100):
    return f"filename='{CHECKOUT}{test}', elapsed={elapsed}, estimated_time={estimate}"


def failure(test):
    return f"✗ FAILED: {CHECKOUT}{test} returned exit code 1"


def retry(test):
    return f"[CI Retry] {CHECKOUT}{test} failed with retriable pattern: accuracy"


def timeout(test, seconds):
    return f"✗ TIMEOUT: {CHECKOUT}{test} after {seconds} seconds"


def log(*lines, hours=0):
    return "".join(f"{stamp(hours)[:-1]}.0000000Z {line}\n" for line in lines).encode()


def run(number, **members):
    """A finished run, `number` hours after the start."""
    return {"id": 9_000_000_000 + number, "name": "Tests", "path": ".github/workflows/tests.yml",
            "run_number": number, "run_attempt": 1, "event": "push", "status": "completed",
            "conclusion": "success", "head_branch": "main", "head_sha": f"{number:08x}" * 5,
            "created_at": stamp(number), "updated_at": stamp(number, 900), "pull_requests": [],
            "html_url": f"https://github.example/acme/app/actions/runs/{number}",
            "head_commit": {"message": "A commit message", "author": {"name": "Author"}},
            **members}


def job(of_run, index, name, **members):
    number = of_run["run_number"]
    return {"id": 50_000_000_000 + 1000 * number + index, "name": name, "status": "completed",
            "conclusion": "success", "created_at": stamp(number), "started_at": stamp(number, 20),
            "completed_at": stamp(number, 620), "html_url": f"{of_run['html_url']}/job/{index}",
            **members}
