"""What a period selects, what units do to arithmetic, and joins that multiply rows."""
import pytest

from report_json import json_report

JOBS = "time,host,hours\n2026-03-02T01:00:00Z,h1,10\n2026-03-02T02:00:00Z,h2,20\n"
WEEK = ("--now", "2026-03-03T00:00:00Z", "--period", "7d")


def write_config(perfreport, lines, **files):
    sources = "".join(f"[source {name}]\nplugin = table\nreport = none\n"
                      f"path = {perfreport.write(name + '.csv', content)}\n"
                      for name, content in files.items())
    return perfreport.write("r.conf", sources + lines)


def joined(perfreport, other, lines="[table t]\nfrom = jobs.rows\njoin = other.rows on host\n"):
    config = write_config(perfreport, lines, jobs=JOBS, other=other)
    return [(row["host"], row["what"]) for row in perfreport.dump("t", "-c", config, *WEEK)]


@pytest.mark.parametrize("heading", ["installed", "date", "time"])
def test_a_lookup_table_is_joined_whole(perfreport, heading):
    other = f"host,what,{heading}\nh1,r1,2024-01-05\nh2,r2,2026-03-01\n"
    assert joined(perfreport, other) == [("h1", "r1"), ("h2", "r2")]


def test_so_is_one_that_repeats_its_keys_under_a_descriptive_date(perfreport):
    other = "host,what,purchase_date\nh1,disk,2024-01-05\nh1,gpu,2025-01-05\nh2,gpu,2026-03-01\n"
    assert joined(perfreport, other) == [("h1", "disk"), ("h1", "gpu"), ("h2", "gpu")]


@pytest.mark.parametrize("part, last, expected", [
    ("kind", "2026-01-01", "abcd"), ("gpu", "2026-03-01", "abcd"), ("kind", "2026-03-01", "d")])
def test_so_is_one_with_several_rows_for_each_entry(perfreport, part, last, expected):
    other = (f"date,host,{part},what\n2026-01-01,h1,0,a\n2026-01-01,h1,1,b\n"
             f"2026-01-01,h2,0,c\n{last},h2,1,d\n")
    assert "".join(what for _, what in joined(perfreport, other)) == expected


@pytest.mark.parametrize("second, status", [("2026-01-01,h2", 0), ("2026-01-02,h1", 4)])
def test_a_list_needs_no_row_in_the_period_but_a_log_does(perfreport, second, status):
    perfreport.write("p.csv", f"date,host,price\n2026-01-01,h1,2\n{second},3\n")
    config = write_config(perfreport, "[source p]\nplugin = table\npath = p.csv\n"
                          "[table t]\nfrom = jobs.rows\njoin = p.rows on host\n", jobs=JOBS)
    result = perfreport.run("-c", config, "-f", "md", "--fail-on", "warning", *WEEK, status=status)
    assert ("no row lies in the period" in result.stderr) == bool(status)


def test_so_is_a_table_derived_from_one(perfreport):
    lines = ("[table racks]\nfrom = other.rows\nselect = host, what\n"
             "[table t]\nfrom = jobs.rows\njoin = racks on host\n")
    other = "host,what,installed\nh1,r1,2024-01-05\nh2,r2,2024-03-01\n"
    assert joined(perfreport, other, lines) == [("h1", "r1"), ("h2", "r2")]
    assert "period" not in perfreport.run("-c", "r.conf", "-f", "md", "--fail-on", "warning",
                                          *WEEK).stderr


def test_joined_events_and_their_totals_keep_to_the_period(perfreport):
    other = "time,host,what\n2025-01-01,h1,1\n2026-03-01,h1,2\n2025-01-01,h2,4\n"
    assert joined(perfreport, other) == [("h1", "2"), ("h2", "")]
    lines = ("[table sums]\nfrom = other.rows\naggregate = what: sum(what) by host\n"
             "[table t]\nfrom = jobs.rows\njoin = sums on host\n")
    assert joined(perfreport, other, lines) == [("h1", "2"), ("h2", "")]


def test_a_row_without_a_time_is_in_no_period(perfreport):
    config = write_config(perfreport, "[table t]\naggregate = n: sum(hours)\n",
                          jobs=JOBS + "Unknown,h3,40\n")
    assert perfreport.dump("t", "-c", config) == [{"n": "70"}]
    assert perfreport.dump("t", "-c", config, *WEEK) == [{"n": "30"}]
    assert "1 row has no time" in perfreport.run("-c", config, "--dump", "t", *WEEK).stderr


def test_a_join_that_multiplies_rows_is_refused(perfreport):
    config = write_config(perfreport, "[table t]\nfrom = d.rows\njoin = d.rows on k\n",
                          d="k,v\n" + "a,1\n" * 20_000)
    said = perfreport.run("-c", config, "--dump", "t", status=1).stderr
    assert "limited to 10,000,000 rows" in said and "20,000 rows for k a" in said


ROWS = ("util,dur,temp,n,cost,fee,size\n50%,2 s,60 °C,4,$10,€1,1000 MB\n"
        "100%,6 s,80 °C,12,$30,€2,2000 MB\n")


@pytest.mark.parametrize("expression, figure", [
    ("first(dur * util)", "1 s"),
    ("first(util * dur)", "1 s"),
    ("first(dur / util)", "4 s"),
    ("first(n * util)", "2"),
    ("first(dur * util / 100)", "1 s"),
    ("first(dur * (util / 100))", "1 s"),
    ("first(dur * (100 - util) * 0.01)", "1 s"),
    ("first(dur / util * 100)", "4 s"),
    ("sum(dur * util) / 100", "7 s"),
    ("sum(dur * util) / sum(dur)", "87.5%"),
    ("sum(n * util) / sum(n)", "87.5%"),
    ("sum(n * util) / count()", "7"),
    ("first(util * util)", "25%"),
    ("first(util * 50%)", "25%"),
    ("first(util * 2)", "100%"),
    ("first(temp * 1.8 + 32)", "140"),
    ("first(temp + 273.15)", "333"),
    ("first(temp - 5)", "55 °C"),
    ("first(size / 1.048576)", "954"),
    ("first(cost * 0.92)", "9.2"),
    ("first(cost * 2)", "$20"),
    ("sum(cost * util)", "$35"),
])
def test_arithmetic_on_units(perfreport, expression, figure):
    config = write_config(perfreport, f"[table t]\naggregate = x: figure({expression})\n", d=ROWS)
    assert perfreport.dump("t", "-c", config) == [{"x": figure}]


RATES = ("dur,price,speed,busy,spent,made,tariff,energy,daily\n"
         "120,2.5,100,50%,10,720000,0.2,500,48\n")
RATE_UNITS = ("dur: min, price: USD/h, speed: tokens/s, spent: USD, made: tokens, "
              "tariff: USD/kWh, energy: Wh, daily: USD/d")


@pytest.mark.parametrize("expression, figure", [
    ("first(price * dur)", "$5"),
    ("first(dur * price)", "$5"),
    ("first(price * 30min)", "$1.25"),
    ("first(price * 8 * dur)", "40"),
    ("first(dur * 8 * price)", "40"),
    ("first(price * 0.9 * dur)", "4.5"),
    ("first(price * 0.9 / 60 * dur)", "4.5"),
    ("first(price * 8 * dur / 60)", "40"),
    ("first(price * dur / 60)", "$5"),
    ("sum(price * dur) / 60", "$5"),
    ("first(price * (dur / 60))", "5"),
    ("first(price / 60 * dur)", "5"),
    ("first(speed * dur)", "720,000 tokens"),
    ("first(speed * dur * 60)", "720,000 tokens"),
    ("first(tariff * energy)", "$0.10"),
    ("first(spent / price)", "4 h"),
    ("first(made / speed)", "2 h"),
    ("first(made / dur)", "6,000 tokens/min"),
    ("first(speed - made / dur)", "0 tokens/s"),
    ("first(convert(spent / dur, 'USD/h'))", "$5/h"),
    ("first(daily / price)", "80%"),
    ("first(price + daily)", "$4.50/h"),
    ("first(price / speed * made)", "$5"),
    ("first(dur * (1 - busy))", "1 h"),
    ("first(dur * (1 + busy))", "3 h"),
    ("first(dur * (1 - busy / 100))", "1 h"),
    ("first(100 - busy)", "50%"),
    ("first(100 * (1 - busy))", "50%"),
    ("first(busy - 5)", "45%"),
])
def test_rates_and_shares(perfreport, expression, figure):
    config = write_config(
        perfreport, f"units = {RATE_UNITS}\n[table t]\naggregate = x: figure({expression})\n",
        d=RATES)
    assert perfreport.dump("t", "-c", config) == [{"x": figure}]


USAGE = ("hours,minutes,gpus,rate,price_per_hour,hourly,list,power [kW],size_mb,bw [MB/s],pace,"
         "steps,tps,hit_rate,took_ms,price_per_kwh,price_per_gb\n"
         "2,120,8,2.5,2.5,$2.50,$2.50/GPU-hour,0.5,7200,100,5 ms/step,"
         "1000,10,0.5,7200000,0.2,2\n")


@pytest.mark.parametrize("term, figure", [
    ("x: hours * rate", "5"),
    ("x: gpus * rate * hours", "40"),
    ("x: size_mb * rate", "18,000"),
    ("x: tps * minutes", "1,200"),
    ("x: hours * gpus", "16 h"),
    ("x: hours * hit_rate", "1 h"),
    ("x: hours * 2.5", "5 h"),
    ("cost: hours * 2.5", "5"),
    ("cost_usd: hours * 2.5", "$5"),
    ("time_cost: hours * 2.5", "5 h"),
    ("x: price_per_hour * minutes", "5"),
    ("x: price_per_hour * minutes / 60", "5"),
    ("x: hourly * gpus * minutes", "$40"),
    ("x: list * gpus * minutes", "$40"),
    ("x: list * minutes * gpus", "$40"),
    ("x: list * (gpus * minutes)", "$40"),
    ("x: pace * steps", "5 s"),
    ("x: price_per_hour * took_ms / 1000 / 3600", "5"),
    ("x: price_per_hour * took_ms / 1000 / 60 / 60", "5"),
    ("x: price_per_hour * minutes / 1000", "0.005"),
    ("x: price_per_gb * size_mb / 1024", "14.1"),
    ("x: `power [kW]` * hours / 3600000", "1"),
    ("cost: `power [kW]` * hours * price_per_kwh", "0.2"),
    ("cost: `power [kW]` * hours * price_per_kwh / 3600 / 1000", "0.2"),
    ("cost: `power [kW]` * hours * 0.2", "720 kJ"),
    ("x: `power [kW]` * hours / minutes", "500 W"),
    ("x: size_mb / hours", "977 KiB/s"),
    ("x: size_mb / hours / 1000000", "1"),
    ("x: `bw [MB/s]` * minutes / 1000000000", "720"),
    ("x: size_mb / `bw [MB/s]`", "1 min 12 s"),
])
def test_products_as_people_write_them(perfreport, term, figure):
    lines = f"[table t]\nderive = {term}\nselect = y: figure({term.split(':')[0]})\n"
    assert perfreport.dump("t", "-c", write_config(perfreport, lines, d=USAGE)) == [{"y": figure}]


def test_a_tile_of_costs_is_not_in_hours(perfreport):
    config = write_config(perfreport, "[tile cost]\nvalue = sum(hours) * 2.5\n", d=USAGE)
    assert [tile["text"] for tile in json_report(perfreport, "-c", config)["tiles"]] == ["5"]


@pytest.mark.parametrize("lines, content, cause", [
    ("aggregate = sum(BilledCost)", "BillingCurrency,BilledCost\nUSD,5\nJPY,2\n", "values in JPY"),
    ("aggregate = sum(fine)", "fine_currency,fine\nUSD,5\nJPY,2\n", "values in JPY"),
    ("aggregate = sum(cost)", "item/CurrencyCode,cost\nUSD,5\nJPY,2\n", "values in JPY"),
    ("aggregate = sum(cost)", "currency,cost\nCHF,5\nSEK,2\n", "add 'currency' to the keys"),
    ("aggregate = sum(Value)", "Unit,Value\nimg/s,5\nimg/min,2\n", "values in img/min"),
    ("aggregate = sum(size)", "size_unit,size\nMB,5\nGB,2\n", "values in GB"),
    ("derive = x: util - 0.1", ROWS, "could mean 0.1% or 10%"),
    ("derive = x: util + 1", ROWS, "could mean 1% or 100%"),
    ("derive = x: cost + fee", ROWS, "does not convert"),
    ("unpivot = dur, size\naggregate = sum(value)", ROWS, "mix values in s with values in MB"),
    ("unpivot = dur, n into what, x\naggregate = p95(x)", ROWS, "with values in no unit"),
    ("aggregate = mean(value)", "unit,value\nms,500\ns,2\n", "mix values in ms with values in s"),
])
def test_unlike_units_are_not_combined(perfreport, lines, content, cause):
    config = write_config(perfreport, f"[table t]\n{lines}\n", d=content)
    assert cause in perfreport.run("-c", config, "--dump", "t", status=None).stderr


def test_units_that_are_kept_apart_or_are_no_units_are_summed(perfreport):
    config = write_config(
        perfreport, "[table t]\nunpivot = dur, size\naggregate = x: sum(value) by name\n", d=ROWS)
    assert [row["x"] for row in perfreport.dump("t", "-c", config)] == ["8", "3000"]
    config = write_config(perfreport, "[table t]\naggregate = x: sum(value)\n",
                          d="value,unit\n1,Sales\n2,Research\n")
    assert perfreport.dump("t", "-c", config) == [{"x": "3"}]


def test_compared_columns_have_headings(perfreport):
    config = write_config(
        perfreport, '[table t]\naggregate = p95_latency: max(ms) by build\n'
        'compare = p95_latency where build == "old"\n', d="build,ms\nold,10\nnew,12\n")
    perfreport.run("-c", config, "-f", "md", "--name", "r")
    assert ("| P95 latency | P95 latency baseline | P95 latency difference | P95 latency change |"
            in (perfreport.folder / "r.md").read_text())


@pytest.mark.parametrize("currency, amount", [("original_currency", "cost"),
                                              ("BillingCurrency", "CostInUsd")])
def test_a_currency_says_nothing_of_a_converted_amount(perfreport, currency, amount):
    config = write_config(perfreport, f"[table t]\naggregate = n: sum({amount})\n",
                          d=f"{currency},{amount}\nUSD,5\nJPY,2\n")
    assert perfreport.dump("t", "-c", config) == [{"n": "7"}]
