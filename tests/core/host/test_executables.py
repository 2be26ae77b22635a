"""Plugins that are programs: docs/plugin-protocol.md."""
import gzip
import json
import os
import re
import subprocess

import pytest

from harness import ROOT, environment, pdf_text

COLUMNS = [{"name": "time", "type": "time", "role": "time"},
           {"name": "node", "type": "text", "role": "key"},
           {"name": "load", "type": "number", "unit": "%"},
           {"name": "n", "type": "integer"}, {"name": "up", "type": "flag"}]
DESCRIPTION = {
    "protocol": 1, "summary": "Says what its files say.", "claims": {"name": r"\.say"},
    "tables": [{"name": "rows", "columns": COLUMNS}, {"name": "more", "columns": COLUMNS[1:3]}],
    "report": "[table shown]\nfrom = rows\n"}
REPEAT = """while IFS=$(printf '\\t') read -r path _; do cat "$path"; done"""
ROW = {"row": {"time": "2026-03-08T12:00:00Z", "node": "a", "load": 5}}
LOCAL = ("--plugin-dir", "plugins", "--now", "2026-03-09T06:00:00Z")
# A version manager's shim for python3 would take most of the time.
SYSTEM = {"PATH": "/usr/bin:/bin"}


def install(perfreport, read=REPEAT, **changes):
    perfreport.write("plugins/description", json.dumps({**DESCRIPTION, **changes}))
    script = ('#!/bin/sh\necho "$1" >> calls\n'
              f'if [ "$1" = describe ]; then exec cat plugins/description; fi\n{read}\n')
    perfreport.write("plugins/say.plugin", script).chmod(0o755)


def say(perfreport, *lines, name="in.say"):
    """Returns the arguments for a run in which the plugin prints these lines."""
    if not (perfreport.folder / "plugins").exists():
        install(perfreport)
    perfreport.write(name, "".join(
        (line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines))
    return *LOCAL, name


def report(perfreport, *arguments, **options):
    perfreport.run(*arguments, "-f", "json", "--name", "r", **options)
    return json.loads((perfreport.folder / "r.json").read_text())


@pytest.mark.parametrize("language", ["python", "sh"])
def test_a_new_plugin_passes_its_test_and_gives_a_report(perfreport, language):
    perfreport.run("plugin", "new", "--language", language, "mine")
    folder = perfreport.folder / "mine"
    assert subprocess.check_output([folder / "test.sh"], env=environment(folder, SYSTEM)) \
        == b"passed\n"
    perfreport.run("--plugin-dir", "mine", "mine/sample.txt", "-f", "pdf", env=SYSTEM)
    text = pdf_text(perfreport.folder / "sample.pdf")
    assert "Latency by host" in text and "p95 latency of node2" in text

    perfreport.write("odd.txt", "# mine\r\n2026-03-02T08:00:00Z né 1234567.25\r\n\r\nx y\r\n"
                                "2026-03-02T08:00:00Z b x\r\nnever b 1\r\n2026-03-02T08:05:00Z b 2")
    result = perfreport.run("--plugin-dir", "mine", "--factor", "2", "--dump", "samples", "odd.txt",
                            "-v", env=SYSTEM)
    assert result.stdout.splitlines()[1:] == ["2026-03-02T08:00:00Z,né,2469134.5"]
    assert all(f"odd.txt:{line}" in result.stderr for line in (4, 5, 7))
    assert "'never' in the column time is not a time" in result.stderr


def test_the_manuals_messages_are_understood(perfreport):
    manual = (ROOT / "docs/plugin-protocol.md").read_text()
    description, messages = re.findall(r"```jsonl?\n(.*?)```", manual, re.S)
    install(perfreport, **json.loads(description))
    found = report(perfreport, "-p", "say", *say(perfreport, messages))
    assert (found["sources"][0]["rows"], found["sources"][0]["skipped_rows"]) == (3, 1)
    assert {item["id"] for item in found["findings"]} == {"too-hot", "could-not-check"}


def test_rows_come_as_json_or_csv(perfreport):
    arguments = say(
        perfreport, {"row": {"up": True, "n": 2**62 + 1, "time": 1772409600.5, "node": "a\n{b"}},
        {"row": {"node": 7, "load": "2.5", "n": 3.0, "up": None}},
        {"csv": ["load", "node", "time"]}, '1.5,"c,""d""",2026-03-02 09:00',
        {"note": "between"}, "", ",e,\r", {"csv": ["node"], "table": "more"}, "f")
    rows = perfreport.dump("rows", *arguments, "--timezone", "+01:00")
    assert [list(row.values()) for row in rows] == [
        ["2026-03-02T01:00:00.500+01:00", "a\n{b", "", str(2**62 + 1), "1"],
        ["", "7", "2.5", "3", ""], ["2026-03-02T09:00:00+01:00", 'c,"d"', "1.5", "", ""],
        ["", "e", "", "", ""]]
    assert perfreport.dump("more", *arguments) == [{"node": "f", "load": ""}]


def test_many_rows_survive_being_cut_into_pieces(perfreport):
    lines = [json.dumps({"row": {"n": n}}) if n % 50 == 0 else f"{n},node{n % 7}"
             for n in range(60000)]
    rows = perfreport.dump("rows", *say(perfreport, {"csv": ["n", "node"]}, *lines))
    assert [int(row["n"]) for row in rows] == list(range(60000))


def test_what_is_skipped_is_counted_with_its_place(perfreport):
    arguments = say(perfreport, ROW, {"skip": "torn", "file": 1, "line": 9, "rows": 3},
                    {"row": {"load": "high"}, "file": "x.log", "line": 4}, {"row": {"n": 1.5}},
                    {"csv": ["n", "up"]}, "1", "1,perhaps")
    [source] = report(perfreport, *arguments)["sources"]
    assert (source["rows"], source["skipped_rows"]) == (1, 7)
    said = perfreport.run(*arguments, "--dump", "rows").stderr
    assert "in.say:9: torn" in said and "x.log:4: 'high' in the column load is not a number" in said


def test_findings_are_facts_that_the_history_follows(perfreport):
    def night(day, *lines, status=0):
        rows = {"row": {"time": f"2026-03-0{day}T01:00:00Z", "node": "n1"}}
        found = report(perfreport, "--plugin-dir", "plugins", say(perfreport, rows, *lines)[-1],
                       "--now", f"2026-03-0{day}T06:00:00Z", "--history", "past", status=status)
        return {(item["id"], item["about"].get("node")): item for item in found["findings"]}

    def hot(node):
        return {"finding": "hot", "about": {"node": node, "gpu": 3}, "message": f"{node} is hot.",
                "severity": "critical", "concerns": {"user": ["ann", "bo"]}, "value": 91,
                "baseline": 85, "unit": "°C", "impact": {"gpu_hours": 12}, "start": "2026-03-01",
                "coincidences": [{"field": "driver", "before": "550", "after": "560"}],
                "evidence": {"values": [80, None, 91],
                             "times": [1772409600, 1772409660, 1772409720]}}

    first = night(1, hot("n1"), hot("n2"), hot("n3"))["hot", "n1"]
    assert (first["status"], first["severity"]) == ("new", "critical")
    assert first["about"] == {"node": "n1", "gpu": "3"} and first["impact"]["gpu_hours"] == 12
    assert all(word in json.dumps(first) for word in ("ann", "bo", "560", "85"))
    second = night(2, hot("n1"), {"examined": "hot", "about": {"node": "n2", "gpu": "3"}},
                   {"could_not_examine": "hot", "about": {"node": "n4"}, "reason": "No sensor."})
    assert {key: item["status"] for key, item in second.items()} == {
        ("hot", "n1"): "ongoing", ("hot", "n2"): "recovered", ("hot", "n3"): "unchecked",
        ("could-not-check", "n4"): "new"}


def test_relations_tie_another_sources_rows_to_a_team(perfreport):
    say(perfreport, ROW, {"relate": {"job": 11}, "to": {"account": "red", "node": ["a", "b"]}},
        {"relate": {"job": 12}, "to": {"account": "blue"}})
    perfreport.write("jobs.csv", "job,what\n11,apples\n12,plums\n")
    perfreport.write("owners.csv", "account,budget\nred,1\nblue,2\n")
    perfreport.write("r.conf", "[report]\neach = account\n[source]\npath = in.say\n"
                               "[source owners]\npath = owners.csv\n[source jobs]\n"
                               "path = jobs.csv\nreport = none\n[table all]\nfrom = jobs.rows\n")
    perfreport.run("-c", "r.conf", *LOCAL, "-f", "md")
    text = (perfreport.folder / "r-red.md").read_text()
    assert "apples" in text and "plums" not in text


@pytest.mark.parametrize("line, reason", [
    ("debugging", '"debugging" is not a JSON object'), ('{"row": {"n": 1', "one whole JSON object"),
    ('{"row": {}} {"row": {}}', "more follows"), ({"rows": {}}, "did you mean 'row'"),
    ({"row": {"laod": 1}}, "did you mean 'load'"), ({"row": {}, "table": "mor"}, "mean 'more'"),
    ({"row": [1]}, "must be an object"), ({"row": {"n": [1]}}, "cannot be a list"),
    ({"csv": ["n", "n"]}, "twice"), ({"skip": "x", "file": 2}, "no file 2"),
    ({"finding": "x"}, "needs 'message'"), ({"examined": "x", "abuot": {}}, "mean 'about'"),
    ({"finding": "x", "message": "y", "severity": "bad"}, "info, warning, critical"),
    ({"finding": "x", "message": "y", "start": "soon"}, "not a time")])
def test_a_breach_of_the_protocol_is_named(perfreport, line, reason):
    said = perfreport.run(*say(perfreport, ROW, line), status=1).stderr
    assert "line 2 of the output of the plugin say" in said and reason in said


@pytest.mark.parametrize("ending, reason", [
    ("echo no licence >&2; exit 3", "exited with status 3: no licence"),
    ("kill -SEGV $$", "signal 11"), ("sleep 60", "timed out"),
    ("""echo '{"error": "too old", "file": 1, "line": 2}'""", "in.say:2: too old"),
    ("yes | tr -d '\\n'", "longer than the limit")])
def test_a_failure_discards_rows_and_findings_and_spares_other_sources(perfreport, ending, reason):
    install(perfreport, f"{REPEAT}\n{ending}")
    say(perfreport, {"row": {"node": "halfway"}}, {"finding": "x", "message": "halfway"})
    perfreport.write("good.csv", "a,b\n1,2\n")
    timeout = "timeout = 1s\n" if "sleep" in ending else ""
    perfreport.write("r.conf", f"[source a]\npath = in.say\n{timeout}[source b]\npath = good.csv\n")
    found = report(perfreport, "-c", "r.conf", *LOCAL, status=3)
    assert reason in found["findings"][0]["message"] and "halfway" not in json.dumps(found)


@pytest.mark.parametrize("changes, reason", [
    ({"protocol": 2, "novelty": 1}, "upgrade perfreport"), ({"protocol": None}, "needs 'protocol'"),
    ({"claim": {}}, "did you mean 'claims'"), ({"claims": {"content": "("}}, "parenthesis"),
    ({"tables": []}, "from 1 to"), ({"options": [{"name": "a=b"}]}, "lower-case"),
    ({"tables": [{"name": "t", "columns": [{"name": "a", "type": "real"}]}]}, "expected number"),
    ({"tables": [{"name": "t", "columns": COLUMNS * 2}]}, "two columns"),
    ({"report": None, "report_file": "gone.conf"}, "gone.conf")])
def test_a_wrong_description_is_explained(perfreport, changes, reason):
    install(perfreport, **changes)
    assert reason in perfreport.run("plugins", "say", *LOCAL, status=1).stderr


def test_a_default_report_cannot_run_a_command(perfreport):
    install(perfreport, report="[source x]\nplugin = table\ncommand = touch ran\n")
    assert "default report of say" in perfreport.run(*say(perfreport, ROW), status=1).stderr
    assert not (perfreport.folder / "ran").exists()


@pytest.mark.parametrize("target, mode, reason", [
    ("plugins/say.plugin", 0o777, "world-writable"), ("plugins", 0o777, "world-writable"),
    ("plugins/say.plugin", 0o644, "chmod +x")])
def test_unfit_rights_keep_it_from_running(perfreport, target, mode, reason):
    install(perfreport)
    (perfreport.folder / target).chmod(mode)
    assert reason in perfreport.run("plugins", "say", *LOCAL, status=1).stderr
    assert not (perfreport.folder / "calls").exists()


def test_other_programs_in_a_plugin_folder_are_never_run(perfreport):
    for name in ("install.sh", "perfreport-nightly", "say.plugin.sh~", "say.plugin.sh.orig"):
        perfreport.write(f"plugins/{name}", "#!/bin/sh\ntouch ran\n").chmod(0o755)
    install(perfreport)
    result = perfreport.run("plugins", *LOCAL)
    assert "Says what its files say." in result.stdout and result.stderr == ""
    assert not (perfreport.folder / "ran").exists()


def test_one_process_reads_all_files_and_none_detects_them(perfreport):
    for number in range(300):
        say(perfreport, {"row": {"n": number}}, name=f"logs/{number}.say")
    perfreport.write("logs/other.bin", b"\0\1")
    assert len(perfreport.dump("rows", *LOCAL, "logs")) == 300
    assert (perfreport.folder / "calls").read_text().split() == ["describe", "read"]


def test_files_arrive_as_plain_utf8_and_leave_no_copy(perfreport):
    install(perfreport)
    line = '{"row": {"node": "é%d"}}\n'
    perfreport.write("in/1.say.gz", gzip.compress((line % 1).encode()))
    perfreport.write("in/2.say", (line % 2).encode("utf-16"))
    perfreport.write("in/3\t\n" + os.fsdecode(b"\xff.say"), line % 3)
    (perfreport.folder / "tmp").mkdir()
    rows = perfreport.dump("rows", *LOCAL, "-p", "say", "in", "-", stdin=(line % 4).encode(),
                           env={"TMPDIR": "tmp"})
    assert [row["node"] for row in rows] == ["é1", "é2", "é3", "é4"]
    assert list((perfreport.folder / "tmp").iterdir()) == []
    perfreport.write("old.say", (" \n" * 40000 + line % 5).encode("cp1252"))
    assert perfreport.dump("rows", *LOCAL, "--encoding=cp1252", "old.say")[0]["node"] == "é5"


def test_options_and_the_period_are_in_the_environment(perfreport):
    options = [{"name": "wait", "type": "duration", "default": "2min", "help": "How long."},
               {"name": "hosts", "type": "list"}, {"name": "deep", "type": "flag"},
               {"name": "unset"}, {"name": "depth", "type": "integer", "min": 1},
               {"name": "login", "secret": True, "environment": "SITE_LOGIN"}]
    install(perfreport, 'env -0 > seen; echo "refused $PERFREPORT_OPTION_LOGIN" >&2',
            options=options, claims=None)
    said = perfreport.run(*LOCAL, "-p", "say", "--deep", "--hosts", "a, b", "--period", "yesterday",
                          "--dump", "rows",
                          env={"SITE_LOGIN": "hunter2", "PERFREPORT_OPTION_UNSET": "stale"}).stderr
    seen = dict(item.split("=", 1)
                for item in (perfreport.folder / "seen").read_text().split("\0")[:-1])
    assert {key[len("PERFREPORT_OPTION_"):]: value for key, value in seen.items()
            if "_OPTION_" in key} == {"WAIT": "120", "HOSTS": "a\nb", "DEEP": "yes",
                                      "LOGIN": "hunter2"}
    # date -ud 2026-03-08 +%s
    assert (seen["PERFREPORT_START_EPOCH"], seen["PERFREPORT_END"]) == (
        "1772928000", "2026-03-09T00:00:00Z")
    assert 'printed "refused ***"' in said
    assert "How long. Default: 2min" in perfreport.run(*LOCAL, "-p", "say", "--help").stdout
    assert "'depth' must" in perfreport.run(*LOCAL, "-p", "say", "--depth=0", status=2).stderr


def test_it_reads_a_commands_output(perfreport):
    install(perfreport, claims={"content": '^{"row"'})
    say(perfreport, ROW, name="saved")
    perfreport.write("r.conf", "[source]\ncommand = cat saved\n")
    assert perfreport.dump("rows", "-c", "r.conf", *LOCAL)[0]["load"] == "5"


@pytest.mark.parametrize("refusal, status", [("exit 1", 1), ("""echo '{"error": "cut"}'""", 0)])
def test_check_tells_a_crash_from_a_refusal(perfreport, refusal, status):
    install(perfreport,
            f'read -r path _; if cmp -s "$path" in.say; then cat in.say; else {refusal}; fi')
    say(perfreport, ROW)
    said = perfreport.run("plugin", "check", "plugins/say.plugin", "in.say", status=status).stderr
    assert ("on the first 0 bytes" in said) == bool(status)
