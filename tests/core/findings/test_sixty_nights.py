"""Sixty made-up nights, on which every status must equal the simulation's own truth.

Faults begin and end, hosts stop logging, whole loggers die, files vanish or are spoilt, one night
makes every host hot, and logs are deleted after two days.
"""
import random

import pytest

from nights import night, run_night, standing

HOSTS = [f"h{number}" for number in range(24)]
SOURCES = {"heat": "hot", "memory": "errors", "steady": "never"}
CONFIG = "[report]\nperiod = 24h\n{memory}\n" + "".join(
    f"[source {source}]\nplugin = table\npath = {source}.csv\nreport = none\n"
    f"[check {rule}]\nfrom = {source}.rows\naggregate = peak: max(level) by host\n"
    "when = peak > 80\nseverity = critical\nmost = 3\n" for source, rule in SOURCES.items()) + (
    "[mute known]\nid = hot\nabout = host=h3\nuntil = 2026-03-20\nreason = Made up\n")
LAST_MUTED_NIGHT = 19
MISHAPS = ["dead", "gone", "header", "renamed"]


class Source:
    """One source's world, and what an observer who saw only its logs could know."""

    def __init__(self, name, chance):
        self.name, self.rule, self.chance = name, SOURCES[name], chance
        self.faulty, self.quiet, self.since, self.yesterday = set(), set(), {}, []
        self.mishap = None

    def toggle(self, hosts, begin, end):
        return {host for host in HOSTS
                if self.chance.random() < (1 - end if host in hosts else begin)}

    def level(self, host):
        return self.chance.randint(81, 99) if host in self.faulty else self.chance.randint(9, 80)

    def live(self, number):
        """Moves the world on. Returns the file's text, or None, and the hosts that it shows."""
        if self.name != "steady":
            self.faulty = set(HOSTS) if number == 30 else self.toggle(self.faulty, 0.02, 0.3)
            self.faulty |= {"h3"} if abs(number - LAST_MUTED_NIGHT) < 6 else set()
            self.quiet = self.toggle(self.quiet, 0.02, 0.4)
            if self.mishap is None or self.chance.random() < 0.6:
                self.mishap = self.chance.choice([None] * 16 + MISHAPS)
        seen = [] if self.mishap == "dead" else [h for h in HOSTS if h not in self.quiet]
        rows = [f"{night(number, -hours)},{host},{self.level(host)}\n"
                for hours in (13, 1) for host in seen]
        text = "time,host,level\n" + "".join(self.yesterday + rows)
        self.yesterday = rows or self.yesterday
        spoilt = {"gone": None, "header": "time,host,level\n",
                  "renamed": text.replace("level", "x")}
        return spoilt.get(self.mishap, text), set() if self.mishap else set(seen)

    def truth(self, number, seen):
        statuses = {}
        for host in HOSTS:
            if host in seen and host in self.faulty:
                statuses[host] = "ongoing" if host in self.since else "new"
                self.since.setdefault(host, night(number))
            elif host in self.since:
                statuses[host] = "recovered" if host in seen else "unchecked"
            if statuses.get(host) == "recovered":
                del self.since[host]
        if self.rule == "hot" and "h3" in self.since and number <= LAST_MUTED_NIGHT:
            statuses["h3"] = "muted"
        return {f"{self.rule} {host}": status for host, status in statuses.items()}


@pytest.mark.parametrize("seed, memory", [
    (1, "history = history"), (2, "history = history"), (3, "previous = out/report.json")])
def test_every_night_tells_the_truth(perfreport, seed, memory):
    chance = random.Random(seed)
    sources = [Source(name, chance) for name in SOURCES]
    perfreport.write("r.conf", CONFIG.format(memory=memory))
    met = set()
    for number in range(60):
        truth = {}
        for source in sources:
            text, seen = source.live(number)
            path = perfreport.write(f"{source.name}.csv", text or "")
            if text is None:
                path.unlink()
            truth |= source.truth(number, seen)
        counted = sum(status not in ("recovered", "muted") for status in truth.values())
        troubled = {source.name for source in sources if source.mishap}
        report = run_night(perfreport, number, "--fail-on", "critical",
                           status=4 if counted or troubled else 0)

        assert standing(report, *SOURCES.values()) == truth, number
        assert {(f["source"], f["about"]["host"]): f["since"] for f in report["findings"]
                if "host" in f["about"] and f["status"] != "recovered"} == {
            (source.name, host): since
            for source in sources for host, since in source.since.items()}
        assert troubled == {f["source"] for f in report["findings"]
                            if f["id"] in ("no-data", "source-failed", "could-not-check")}
        assert (report["verdict"] == "Nothing needs attention") == (not counted and not troubled)
        critical = counted + sum(f["id"] == "source-failed" for f in report["findings"])
        assert not critical or report["verdict"].startswith(f"{critical} critical finding")
        met |= set(truth.values()) | {source.mishap for source in sources}
    assert met >= {"new", "ongoing", "unchecked", "recovered", "muted", "dead", "gone"}
