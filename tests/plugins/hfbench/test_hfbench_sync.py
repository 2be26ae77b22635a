"""Syncing a dataset: the protocol, the local copy, and tokens."""
import gzip
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import pytest

from plugins.hfbench.hub_client import FILE_COUNT, TOKEN, Client
from plugins.hfbench.hub_server import REPO, Hub, status


@pytest.fixture
def client(perfreport):
    with Hub() as hub:
        yield Client(perfreport, hub)


def edit_manifest(client, **fields):
    path = client.cache / "manifest"
    path.write_text(json.dumps({**json.loads(path.read_text()), **fields}))


def hours_ago(hours):
    return (datetime.now(timezone.utc) - timedelta(hours=hours)).isoformat()


def test_first_sync_takes_every_page_and_only_result_files(client):
    client.put("odd name/é #?%+.json", 7, latency=1.5)
    expected = client.served()
    client.hub.files.update({"README.md": b"text", ".cache/own.json": b"{}", "m/.a.json": b"{}"})
    assert client.latencies() == expected
    assert client.hub.count("/tree/") == 4
    assert client.hub.count("/resolve/") == len(expected)


def test_unchanged_dataset_costs_one_request(client):
    client.run()
    client.hub.seen.clear()
    assert client.latencies() == client.served()
    assert [seen.path for seen in client.hub.seen] == [
        f"/api/datasets/{REPO}/revision/main?expand=sha"]


def test_only_what_changed_is_fetched_and_deleted_files_go(client):
    client.run()
    client.hub.seen.clear()
    client.put("m/1.json", 1, latency=99.0)
    client.put("m/new.json", 9)
    client.hub.files["moved.json"] = client.hub.files.pop("m/2.json")
    del client.hub.files["m/0.json"]
    assert client.latencies() == client.served()
    assert client.hub.count("/resolve/") == 2
    assert len(list((client.cache / "files").iterdir())) == len(client.hub.files)


def test_compressed_files_are_checked_as_stored(client):
    client.hub.files = {"a.json.gz": gzip.compress(client.hub.files["m/0.json"])}
    assert client.latencies() == client.latencies() == {"a.json.gz": 20.0}
    assert client.hub.count("/resolve/") == 1


def test_empty_dataset_is_no_data(client):
    client.hub.files.clear()
    result = client.run()
    assert "No data found" in result.stdout + result.stderr


def test_revision_is_one_segment(client):
    client.run("--revision", "refs/pr/3")
    assert client.hub.count("/revision/refs%2Fpr%2F3?") == 1


def test_downloads_overlap(client):
    together = threading.Barrier(4, timeout=60)

    def wait_for_others(request):
        together.wait()
        client.hub.route(request)

    client.hub.fail("/resolve/", wait_for_others, times=4)
    assert client.latencies("-j", 1) == client.served()
    assert not together.broken


def test_runs_at_once_share_one_download(client):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: client.latencies(), range(4)))
    assert results == [client.served()] * 4
    assert client.hub.count("/resolve/") == FILE_COUNT


@pytest.mark.parametrize("path", ["../out.json", "m/../../../out.json", "{folder}/out.json"])
def test_listed_paths_cannot_leave_the_copy(client, path):
    expected = client.served()
    client.put(path.format(folder=client.perfreport.folder), 8)
    result = client.run()
    assert {row["file"] for row in result.rows} == set(expected)
    assert "is not a path inside the dataset" in result.stderr
    assert client.hub.count("out.json") == 0
    assert not list(client.perfreport.folder.rglob("out.json"))


def test_damaged_download_is_tried_again_and_never_kept(client):
    wrong = client.hub.files["m/1.json"].replace(b"20.125", b"90.125")
    client.hub.fail("m/1.json", status(200, wrong), times=3)
    assert "m/1.json arrived damaged" in client.error()
    assert client.latencies() == client.served()


def test_large_file_is_checked_too(client):
    client.hub.storage.fail("", status(200, client.hub.files["m/1.json"]))
    assert "m/5.json arrived damaged" in client.error()


def test_failed_sync_leaves_the_old_copy_whole_and_keeps_its_downloads(client):
    before = client.latencies()
    del client.hub.files["m/0.json"]
    client.put("m/1.json", 1, latency=99.0)
    client.put("m/9.json", 9)
    client.hub.fail("m/9.json", status(404, X_Error_Code="EntryNotFound"), times=1)
    assert client.latencies() == before
    client.hub.seen.clear()
    assert client.latencies() == client.served()
    assert client.hub.count("/resolve/") == 1


def test_damage_to_the_copy_is_noticed_and_mended(client):
    client.run()
    path = client.cache / "files" / client.hub.entry("m/1.json")["oid"]
    path.write_bytes(path.read_bytes().replace(b"20.125", b"90.125"))
    offline = client.run("--offline")
    assert len(offline.rows) == FILE_COUNT - 1
    assert "m/1.json: damaged or missing in the local copy" in offline.stderr
    assert client.latencies() == client.served()


@pytest.mark.parametrize("fields", [{"version": 2}, {"commit": 5}, {"files": [{"path": "a"}]}])
def test_foreign_manifest_is_rebuilt_without_downloads(client, fields):
    client.run()
    edit_manifest(client, **fields)
    assert "no earlier copy" in client.error("--offline")
    assert client.latencies() == client.served()
    assert client.hub.count("/resolve/") == FILE_COUNT


def test_hub_that_is_down_gives_the_copy_and_its_age(client):
    client.run()
    edit_manifest(client, synced_at=hours_ago(72))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        assert client.latencies(env=env) == client.served()
        findings = client.run(table="findings", env=env).rows
    stale = [row for row in findings if "which is 3 d" in row["message"]]
    assert [row["severity"] for row in stale] == ["warning"]
    assert "tried 5 times" in stale[0]["advice"]


@pytest.mark.parametrize("arguments, env", [(["--offline"], {}), ([], {"HF_HUB_OFFLINE": "On"})])
def test_offline_asks_nothing(client, arguments, env):
    assert "no earlier copy: the run is offline" in client.error(*arguments, env=env)
    client.run()
    client.hub.seen.clear()
    assert client.latencies(*arguments, env=env) == client.served()
    assert client.hub.seen == []


def test_fresh_copy_is_reused(client):
    env = {"PERFORMANCE_TRACKING_SYNC_REUSE_TTL_SECONDS": 3600}
    client.run(env=env)
    client.run(env=env)
    assert client.hub.count("/revision/") == 1
    edit_manifest(client, synced_at=hours_ago(2))
    client.run(env=env)
    assert client.hub.count("/revision/") == 2


def test_paths_are_read_beside_the_dataset(client):
    client.perfreport.write("new.json", client.hub.files["m/0.json"])
    assert client.latencies("new.json") == {**client.served(), "new.json": 20.0}


@pytest.mark.parametrize("reply, cure", [
    (status(401, X_Error_Message="Invalid credentials in Authorization header"), "not valid"),
    (status(401), "does not exist or is private"),
    (status(404, X_Error_Code="RepoNotFound"), "does not exist or is private"),
    (status(403, X_Error_Code="GatedRepo"), "accept its terms"),
    (status(403, {"error": "Access to this resource is disabled."}), "resource is disabled"),
    (status(404, x_error_code="RevisionNotFound"), "no such revision"),
    (status(200, b"<html>Sign in</html>"), "not what the Hub sends"),
    (status(200, {"sha": "../../main"}), "not what the Hub sends"),
])
def test_refusals_are_explained_and_not_repeated(client, reply, cure):
    client.hub.fail("/revision/", reply)
    assert cure in client.error()
    assert len(client.hub.seen) == 1


@pytest.mark.parametrize("page", [
    {"error": "no list"}, [{"type": "file"}], b'[{"type": "file", "pa',
    [{"type": "file", "path": "a.json", "size": 1, "oid": "../lock"}],
])
def test_malformed_page_fails_the_sync(client, page):
    client.hub.fail("cursor=4", status(200, page))
    assert "not what the Hub sends" in client.error()


def test_pages_in_a_circle_end(client):
    again = f'</api/datasets/{REPO}/tree/{client.hub.commit}>; rel="next"'
    client.hub.fail("cursor=4", status(200, [], Link=again))
    assert "its pages repeat" in client.error()


def test_endless_pages_end(client):
    def one_more(request):
        number = len(client.hub.seen)
        request.reply(200, [{"type": "directory", "path": str(number)}],
                      {"Link": f'<?cursor={number}>; rel="next"'})

    client.hub.fail("/tree/", one_more)
    assert "limit of 2000 pages" in client.error()


@pytest.mark.parametrize("name", ["perf", "a/b/c", "../perf", "a/b--c", "a/b?c", "a/" + "b" * 97])
def test_bad_names_are_refused_before_any_request(client, name):
    result = client.perfreport.run("-p", "hfbench", "--dump", "records", status=1,
                                   env={"HF_REPO_ID": name, "HF_ENDPOINT": client.hub.url})
    assert "write it as owner/name" in result.stderr
    assert client.hub.seen == []


@pytest.mark.parametrize("env, token", [
    ({}, "from_default_file"),
    ({"HF_HOME": "hf"}, "from_home"),
    ({"HF_HOME": "hf", "HF_TOKEN_PATH": "own"}, "from_path"),
    ({"HF_TOKEN": "", "HUGGING_FACE_HUB_TOKEN": "from_older"}, "from_older"),
    ({"HF_TOKEN": " from_usual\r\n", "HUGGING_FACE_HUB_TOKEN": "from_older"}, "from_usual"),
    ({"HF_TOKEN": "from_usual", "HUGGINGFACE_HUB_TOKEN": "from_script"}, "from_script"),
    ({"HUGGINGFACE_HUB_TOKEN": "from_script", "HF_API_KEY": "from_key"}, "from_key"),
    ({"HF_HUB_DISABLE_IMPLICIT_TOKEN": "1", "HF_API_KEY": "from_key"}, "from_key"),
    ({"HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}, None),
    ({"HF_HOME": "nowhere"}, None),
])
def test_token_is_found(client, env, token):
    client.perfreport.write(".cache/huggingface/token", "from_default_file\n")
    client.perfreport.write("hf/token", "\ufefffrom_home\r\n")
    client.perfreport.write("own", "from_path")
    client.run(env=env)
    assert {seen.token for seen in client.hub.seen} == {token and f"Bearer {token}"}


def test_token_reaches_no_log_report_or_cache(client):
    env = {"HF_TOKEN": TOKEN, "HF_ENDPOINT": client.hub.url}
    arguments = ("-p", "hfbench", "--repo", REPO, "--days", 0, "-v", "-f", "json,md,html")
    log = client.perfreport.run(*arguments, env=env).stderr
    client.hub.fail("/revision/", status(401, {"error": f"Invalid credentials: {TOKEN}"}))
    log += client.perfreport.run(*arguments, env=env).stderr
    assert "Invalid credentials" in log and TOKEN not in log and "sealed" not in log
    written = [path for path in client.perfreport.folder.rglob("*") if path.is_file()]
    assert "report.json" in [path.name for path in written]
    assert not [path for path in written if TOKEN.encode() in path.read_bytes()]
    assert client.cache.stat().st_mode & 0o077 == 0


def test_corpus_replies(client, corpus):
    folder = corpus / "hfbench"
    expected = json.loads((folder / "expected.json").read_text())["hub"]
    hub = client.hub

    def send_file(request):
        request.reply(200, (folder / "store" / request.path.split("/", 6)[6]).read_bytes())

    hub.fail("/revision/", status(200, (folder / "hub/revision.json").read_bytes()))
    hub.fail("page=2", status(200, (folder / "hub/tree-page2.json").read_bytes()))
    hub.fail(f"/tree/{expected['sha']}", status(200, (folder / "hub/tree-page1.json").read_bytes(),
                                                Link='<?page=2>; rel="next"'))
    hub.fail(f"/resolve/{expected['sha']}/", send_file)
    assert len(client.run("--days", 0, table="runs").rows) == expected["json_files"]
    sizes = [path.stat().st_size for path in (client.cache / "files").iterdir()]
    assert sum(sizes) == expected["json_bytes"]
