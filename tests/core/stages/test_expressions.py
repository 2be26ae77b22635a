"""The expression language, against SQLite where it has the same operation."""
import pytest

from stage_harness import assert_rows

SAME_IN_SQL = [
    "n + gpu * 3 - 7", "-n", "- -x", "x * y - n", "n % gpu", "(n + 1) * (gpu - 2)", "x / y",
    "10 - n - gpu", "x / 2 / 4", "n < y", "n <= gpu", "x > 50", "y >= 0.5", "n == gpu", "n != gpu",
    "n = y", "host <> 'a'", "host < 'c'", "host == word", "ok and n > 0", "ok or n > 0", "not ok",
    "not n > 0 and ok or gpu == 1", "ok + ok", "n in (1, -2, 3)", "n not in (1, 2)",
    "n in (1, null)", "n not in (1, null)", "y in (0, 0.25)", "host in ('a', 'c')", "x is null",
    "host is not null", "n + null", "null and ok", "coalesce(n, y, 99.5)", "coalesce(host, word)",
    "abs(n)", "abs(x)", "round(y)", "round(x, 2)", "sqrt(y)", "exp(y)", "ln(y)", "log2(x)",
    "log10(x)", "pow(y, 2)", "floor(y)", "ceil(x)", "length(word)", "upper(host)",
    "replace(word, 'a', '<>')", "substr(word, 2, 3)", "substr(word, -2)", "substr(word, 4)",
    "'it''s'",
]
TRANSLATED = {
    "n / gpu": "1.0 * n / gpu",
    "if(ok, x, y)": "case when ok then x else y end",
    "if(n > 5, 'big', n > 0, 'small')": "case when n > 5 then 'big' when n > 0 then 'small' end",
    "least(n, y)": "1.0 * coalesce(min(n, y), n, y)",
    "greatest(n, gpu, 1)": "max(coalesce(n, 1), coalesce(gpu, 1), 1)",
    "lower(word)": "lower(word)",
    "trim(concat(' ', host, '! '))": "coalesce(host, '') || '!'",
    "contains(word, 'ph')": "instr(word, 'ph') > 0",
    "starts_with(word, host)": "word glob host || '*'",
    "ends_with(word, 'ta')": "word glob '*ta'",
    r'word ~ "^al\w+t$"': "word = 'alphabet'",
    'word !~ "(?i)^BETA"': "word != 'Beta'",
    "concat(host, ':', n)": "coalesce(host, '') || ':' || coalesce(n, '')",
    "text(gpu)": "cast(gpu as text)",
    "integer(x)": "cast(x as integer)",
    "number(text(x))": "x",
    "time + 90s": "iso(time + 90)",
    "time - 1h30min": "iso(time - 5400)",
    "time - '2026-03-02'": "1.0 * time - unixepoch('2026-03-02')",
    "time >= '2026-03-03 14:00'": "time >= unixepoch('2026-03-03 14:00')",
    "epoch(time)": "1.0 * time",
    "time(epoch(time))": "iso(time)",
    "date(time)": "iso(time / 86400 * 86400)",
    "weekday(time)": "(strftime('%w', time, 'unixepoch') + 6) % 7 + 1",
    "format_time(time, '%d %H:%M')": "strftime('%d %H:%M', time, 'unixepoch')",
    **{f"{name}(time)": f"0 + strftime('%{letter}', time, 'unixepoch')"
       for name, letter in zip(["year", "month", "day", "hour", "minute"], "YmdHM")},
}
ONE_ROW = "GPU util,mem,wait,power,big,path\n45,3072,1500,200,9223372036854775807,/a/b/c.txt\n"
UNITS = "units = GPU util: %, mem: MiB, wait: ms, power: W"


@pytest.mark.parametrize("pairs", [dict(zip(SAME_IN_SQL, SAME_IN_SQL)), TRANSLATED])
def test_expressions_agree_with_sqlite(check, pairs):
    check("select = " + ", ".join(f"c{i}: {ours}" for i, ours in enumerate(pairs)),
          f"select {', '.join(pairs.values())} from t")


def evaluate(stages, cases):
    terms = ", ".join(f"c{i}: {expression}" for i, expression in enumerate(cases))
    rows = stages.rows(f"select = {terms}", ONE_ROW, "--now", "2026-03-16T06:00:00Z", source=UNITS)
    assert_rows(rows, [list(cases.values())])


def test_units_are_converted(stages):
    evaluate(stages, {
        "mem > 2GiB": 1, "mem == 3GiB": 1, "mem > 3072": 0, "mem + 1GiB": 4096, "wait < 2s": 1,
        "`GPU util` == 45%": 1, "convert(mem, 'GiB')": 3, "wait / 1s": 1.5, "power * wait": 300,
        "mem * 50%": 1536, "length(path) < 1min": 1, "mem / wait == 2GiB/s": 1,
    })


def test_results_keep_their_unit(stages):
    evaluate(stages, {
        "figure(mem + mem)": "6 GiB", "figure(mem / wait)": "2 GiB/s",
        "figure(power * wait)": "300 J", "figure(mem / (mem + mem))": "50%",
        "figure(mem / 1024)": "3", "figure(if(true, wait, 0))": "1.5 s",
    })


def test_edges(stages):
    evaluate(stages, {
        "big + 1": None, "big * 2": None, "big - 1": 2**63 - 2, "1 / 0": None, "1 % 0": None,
        "number('12 apples')": None, "integer(' 42 ')": 42, "integer(1e30)": None,
        "time('never')": None, "now()": "2026-03-16T06:00:00Z", "round(1250, -2)": 1300,
        "basename(path)": "c.txt", "dirname(path)": "/a/b", "dirname('c')": ".",
        "split(path, '/', 2)": "a", "split(path, '/', -1)": "c.txt", "split(path, '/', 9)": None,
        "upper('épée')": "ÉPÉE", "replace(path, '', 'x')": "/a/b/c.txt",
    })
