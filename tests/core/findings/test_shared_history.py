"""Several configs that name the same history."""
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from nights import night, standing

CONFIG = """[report]
history = {up}h
out_dir = {out}
formats = json
title = Host {host}
{more}
[source t]
plugin = table
path = {host}.csv
report = none
[check hot]
when = temp > 80
key = host
[tile peak]
value = max(temp)
"""


def write(perfreport, config, host, more="", out="out"):
    data = "/".join([*config.split("/")[:-1], f"{host}.csv"])
    perfreport.write(data, f"host,temp,account\n{host},{ord(host)},x\n")
    perfreport.write(config, CONFIG.format(up="../" * config.count("/"), host=host, more=more,
                                           out=out))


def run(perfreport, config, number, team=""):
    """The findings' statuses, and the tile's figures over the runs."""
    perfreport.run("-c", config, "--now", night(number))
    path = max(perfreport.folder.rglob(f"*{team}.json"),
               key=lambda path: (path.stem.endswith("-x") == bool(team), path.stat().st_mtime_ns))
    report = json.loads(path.read_text())
    return standing(report), [value for value in report["tiles"][0]["trend"] if value]


@pytest.mark.parametrize("first, second, more, out, team", [
    ("a.conf", "b.conf", "", "out", ""),
    ("a.conf", "b.conf", "name = HOST-{date}", "h", ""),
    ("a.conf", "b.conf", "name = {date}", "out/HOST", ""),
    ("a/r.conf", "b/r.conf", "", "out", ""),
    ("a.conf", "b.conf", "each = account", "out", "-x")])
def test_configs_are_kept_apart(perfreport, first, second, more, out, team):
    configs = {"a": first, "b": second}
    for host, config in configs.items():
        write(perfreport, config, host, more.replace("HOST", host), out.replace("HOST", host))
    for number in range(3):
        results = {host: run(perfreport, config, number, team) for host, config in configs.items()}
        for host, (findings, _) in results.items():
            assert findings == {f"hot {host}": "ongoing" if number else "new"}
    assert [trend for _, trend in results.values()] == [[97] * 3, [98] * 3]
    pages = [page.read_text() for page in perfreport.folder.glob("h/**/index.html")]
    assert [page.count("<tr><td>") for page in pages] == [3] * (4 if team else 2)


def test_first_runs_at_once_get_a_folder_each(perfreport):
    for host in "abcd":
        write(perfreport, f"{host}/r.conf", host)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda host: perfreport.run("-c", f"{host}/r.conf", "--now", night(0)),
                      "abcd"))
    for host in "abcd":
        assert run(perfreport, f"{host}/r.conf", 1)[0] == {f"hot {host}": "ongoing"}


@pytest.mark.parametrize("host", "ab")
@pytest.mark.parametrize("change, old, new, status", [
    (shutil.move, "", "", "ongoing"), (shutil.copy, "out_dir = out", "out_dir = other", "ongoing"),
    (shutil.copy, "title = Host", "title = Rack", "new"),
    (shutil.copy, "[source t]", "[source u]", "new"),
    (shutil.copy, "[report]", "[report]\nperiod = 7d", "new")])
def test_a_copied_config_goes_on_if_it_is_the_same_report(perfreport, host, change, old, new,
                                                          status):
    for each in "ab":
        write(perfreport, f"{each}.conf", each)
        run(perfreport, f"{each}.conf", 0)
    copy = change(perfreport.folder / f"{host}.conf", perfreport.folder / "c.conf")
    copy.write_text(copy.read_text().replace(old, new))
    assert run(perfreport, "c.conf", 1)[0] == {f"hot {host}": status}


def test_a_history_moves_with_its_configs(perfreport):
    for host in "ab":
        write(perfreport, f"old/{host}.conf", host)
        config = perfreport.folder / f"old/{host}.conf"
        config.write_text(config.read_text().replace("../h", "h"))
        run(perfreport, f"old/{host}.conf", 0)
    shutil.copytree(perfreport.folder / "old", perfreport.folder / "new")
    assert run(perfreport, "new/b.conf", 1)[0] == {"hot b": "ongoing"}


def test_of_earlier_json_reports_those_with_the_same_name_count(perfreport):
    for number, host in enumerate("ab"):
        write(perfreport, f"{host}.conf", host, f"name = {host}-{{date}}", "h")
        perfreport.run("-c", f"{host}.conf", "--now", night(number), "--history", "elsewhere")
    assert run(perfreport, "a.conf", 2)[0] == {"hot a": "ongoing"}
