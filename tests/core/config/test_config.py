"""The config language: what it accepts, and what it says about mistakes."""
import json

import pytest

DATA = """time,host,load
2026-03-01T12:00:00Z,a,1
2026-03-02T00:00:00Z,a,2
2026-03-08T23:59:59Z,b,4
2026-03-09T00:00:00Z,b,8
"""
SOURCE = "[source s]\nplugin = table\npath = data.csv\nreport = none\n"
TOTAL = "[table total]\nfrom = s.rows\naggregate = load: sum(load)\n"


@pytest.fixture
def site(perfreport):
    perfreport.write("data.csv", DATA)
    return perfreport


def total(site, config, *arguments, **options):
    site.write("a.conf", config)
    return site.dump("total", "-c", "a.conf", *arguments, **options)[0]["load"]


@pytest.mark.parametrize("text, message", [
    ("[report]\ntitel = x\n" + SOURCE,
     "a.conf:2: unknown key 'titel' in [report]; did you mean 'title'?"),
    (SOURCE + "[chrat c]\n", "a.conf:5: unknown section [chrat]; did you mean 'chart'?"),
    ("[source s]\nplugin = tabel\n", "a.conf:2: unknown plugin 'tabel'; did you mean 'table'?"),
    (SOURCE + "[table t]\nfrom = s.row\n",
     "a.conf:6: unknown table 's.row'; did you mean 's.rows'?"),
    (SOURCE + "[chart c]\ny = laod\n", "a.conf:6: unknown column 'laod'; did you mean 'load'?"),
    (SOURCE + "[chart c]\ny = host\n", "a.conf:6: 'host' holds text"),
    (SOURCE + "[chart c]\ntype = lien\n",
     "a.conf:6: 'lien' is no type of chart; did you mean 'line'?"),
    (SOURCE + "[chart c]\nthreshold = high\n", "a.conf:6: 'threshold' takes a value"),
    (SOURCE + "[check c]\nmessage = {lod}\n", "a.conf:6: unknown column 'lod'"),
    (SOURCE + "[tile t]\nlabel = x\n", "a.conf:5: 'value' is missing"),
    (SOURCE + "[table a]\nfrom = b\n[table b]\nfrom = a\n", "depends on itself"),
    (SOURCE + TOTAL + TOTAL, "a.conf:8: [table total] is defined twice"),
    ("[report]\ntitle = a\ntitle = b\n" + SOURCE, "a.conf:3: 'title' is given twice"),
    ("[report]\ntitle = ${NOWHERE}\n" + SOURCE, "a.conf:2: "),
    ("[report]\nperiod = lately\n" + SOURCE, "a.conf:2: "),
    ("[report]\ntimezone = Mars/Olympus\n" + SOURCE, "a.conf:2: "),
    ("[report]\nname = ../up\n" + SOURCE, "a.conf:2: '../up' is no file name"),
    ("title = x\n", "a.conf:1: "),
    ("[report]\njust words\n", "a.conf:2: "),
    ("[report]\n", "there is no [source NAME]"),
    ("include = a.conf\n", "a.conf:1: "),
    ("include = gone.conf\n", "gone.conf"),
])
def test_a_mistake_is_located_and_nothing_is_written(site, text, message):
    site.write("a.conf", text)
    assert message in site.run("-c", "a.conf", status=2).stderr
    assert not list(site.folder.glob("a.[ph]*"))


@pytest.mark.parametrize("encode", [
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.encode("utf-16"),
    lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
    lambda text: text.replace("[table", "\n\n[TABLE").replace("from =", "From\t=").encode(),
    lambda text: text.replace("data.csv", '"data.csv"  # quoted').rstrip().encode(),
])
def test_a_config_means_the_same_however_it_was_saved(site, encode):
    assert total(site, encode(SOURCE + TOTAL)) == "15"


def test_variables_come_from_flags_then_the_environment_then_defaults(site):
    config = SOURCE + TOTAL.replace("aggregate", "filter = load > ${LEAST:-0}\naggregate")
    assert total(site, config) == "15"
    assert total(site, config, env={"LEAST": 1}) == "14"
    assert total(site, config, "-D", "LEAST=2", env={"LEAST": 1}) == "12"


def test_paths_are_relative_to_the_file_that_holds_them(site):
    site.write("parts/data.csv", "time,host,load\n2026-03-02T00:00:00Z,a,100\n")
    site.write("parts/source.conf", SOURCE)
    assert total(site, "include = parts/*.conf\n" + TOTAL) == "100"


@pytest.mark.parametrize("period, zone, expected", [
    ("last week", "UTC", "6"),
    ("2026-03-02 .. 2026-03-08", "UTC", "6"),
    ("2026-03-02 .. 2026-03-08", "Europe/Berlin", "2"),
    ("2026-03-02 .. 2026-03-08", "America/New_York", "12"),
    ("7d", "UTC", "12"),
    ("yesterday", "UTC", "8"),
    ("this week", "UTC", "8"),
    ("all", "UTC", "15"),
])
def test_the_period_selects_rows(site, period, zone, expected):
    config = f"[report]\nperiod = {period}\ntimezone = {zone}\n" + SOURCE + TOTAL
    assert total(site, config, "--now", "2026-03-10T06:00:00Z") == expected


def test_output_names_take_the_date_and_variables(site):
    site.write("a.conf", "[report]\nname = ${TEAM}-{date}\nout_dir = out/{now:%Y}\n"
               "formats = json\n" + SOURCE)
    site.run("-c", "a.conf", "-D", "TEAM=red", env={"SOURCE_DATE_EPOCH": 86400 * 365})
    assert json.loads((site.folder / "out/1971/red-1971-01-01.json").read_text())["sources"]


def test_check_finds_an_unknown_column_without_any_data(perfreport):
    config = "[source s]\nplugin = gpustats\npath = tonight.csv\n[chart c]\ny = {}\n"
    perfreport.write("good.conf", config.format("power_draw"))
    perfreport.write("bad.conf", config.format("power_drw"))
    assert "tonight.csv" in perfreport.run("-c", "good.conf", "--check").stderr
    errors = perfreport.run("-c", "bad.conf", "--check", status=2).stderr
    assert "bad.conf:5: unknown column" in errors
    assert sorted(path.name for path in perfreport.folder.iterdir()) == ["bad.conf", "good.conf"]


def test_several_tables_are_read_as_one(site):
    site.write("more.csv", "load,rack\n16,r1\n")
    config = SOURCE + SOURCE.replace("source s", "source m").replace("data", "more")
    site.write("a.conf", config + "[table both]\nfrom = m.rows, s.rows\n")
    rows = site.dump("both", "-c", "a.conf")
    assert [(row["load"], row["rack"], row["host"]) for row in rows] == [
        ("16", "r1", ""), ("1", "", "a"), ("2", "", "a"), ("4", "", "b"), ("8", "", "b")]
