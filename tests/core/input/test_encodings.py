"""Text is UTF-8, or what a byte order mark or `encoding` says. All data is made up."""
import json

import pytest

CITIES = "город,часы\nМосква,1\nКазань,2\n"
GPU_LOG = "timestamp, index, name, utilization.gpu [%]\n" + "".join(
    f"2026/03/02 10:00:0{second}.000, 0, Café, 50 %\n" for second in range(3))
READERS = {
    "table": ("rows", "a.csv", "city,n\nParis,1\nCafé,2\n", 3),
    "table, header": ("rows", "a.csv", "city,Café\nParis,1\nRome,2\n", 1),
    "table, number": ("rows", "a.csv", "city,n\nCafe,1\nB,2\nC,3\nD,4\nE,5°\n", 6),
    "table, JSON": ("rows", "a.jsonl", '{"city": "Rome", "n": 1}\n{"city": "Café", "n": 2}\n', 2),
    "gpustats": ("gpus", "a.csv", GPU_LOG, 2),
    "ghbalance": ("attempts", "a.log", "== slowest durations ==\n0.21s call     t.py::Café\n", 2),
    "ghbalance, JUnit": ("attempts", "a.xml", '<?xml version="1.0" encoding="ISO-8859-1"?>\n'
                         '<testsuite><testcase name="Café" time="1"/></testsuite>', 2),
    "prometheus": ("samples", "a.prom", '# TYPE up gauge\nup{site="Café"} 1 1772445600000\n', 2),
}


def cities(perfreport, *arguments):
    return [list(row.values())[0] for row in perfreport.dump("rows", *arguments)]


@pytest.mark.parametrize("encoding", ["windows-1251", "koi8-r", "utf-16le", "utf-16be", "gb18030"])
def test_the_flag_and_the_key_name_the_encoding(perfreport, encoding):
    perfreport.write("in/a.csv", CITIES.encode(encoding))
    perfreport.write("r.conf", f"[source s]\npath = in\nencoding = {encoding}\nisolate = yes\n")
    assert cities(perfreport, "--encoding", encoding, "in") == ["Москва", "Казань"]
    assert cities(perfreport, "-c", "r.conf") == ["Москва", "Казань"]
    assert f"encoding = {encoding}" in perfreport.run("init", "in", "--encoding", encoding).stdout


@pytest.mark.parametrize("saved", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_outranks_the_key(perfreport, saved):
    perfreport.write("a.csv", CITIES.encode(saved))
    assert cities(perfreport, "--encoding", "latin1", "a.csv") == ["Москва", "Казань"]


def test_characters_may_straddle_the_pieces_that_are_read(perfreport):
    names = [f"{'x' * (n % 3)}東京{n}" for n in range(20_000)]
    text = "name,n\n" + "".join(f"{name},1\n" for name in names)
    perfreport.write("a.csv", text.encode("shift_jis"))
    assert cities(perfreport, "--encoding", "shift_jis", "a.csv") == names


@pytest.mark.parametrize("reader", READERS)
def test_an_invalid_cell_is_an_error_in_every_reader(perfreport, reader):
    table, name, text, line = READERS[reader]
    arguments = ["-p", reader.partition(",")[0], perfreport.write(name, text.encode("cp1252")).name]
    message = perfreport.run(*arguments, "-f", "json", status=1).stderr
    assert f"{name}:{line}: " in message and "'encoding'" in message
    rows = perfreport.dump(table, *arguments, "--encoding", "windows-1252")
    assert "number" in reader or "café" in json.dumps(rows, ensure_ascii=False).lower()


def test_what_the_named_encoding_lacks_is_an_error_too(perfreport):
    perfreport.write("a.csv", b"city,n\nRome,1\nA\x81B,2\n")
    assert "a.csv:3: " in perfreport.run("--encoding", "cp1252", "a.csv", status=1).stderr


def test_stray_bytes_that_nothing_uses_do_not_matter(perfreport):
    perfreport.write("a.log", b"caf\xe9 \xff\xfe\n== slowest durations ==\n"
                     + "0.21s call     t.py::a\ufffd\n".encode())
    [row] = perfreport.dump("attempts", "-p", "ghbalance", "a.log")
    assert row["test"] == "t.py::a\ufffd"


@pytest.mark.parametrize("plugin", [[], ["-p", "table"], ["-p", "gpustats"], ["-p", "ghbalance"]])
def test_utf16_without_a_mark_is_not_guessed(perfreport, plugin):
    perfreport.write("a.csv", GPU_LOG.encode("utf-16le"))
    assert "'encoding'" in perfreport.run(*plugin, "a.csv", status=1).stderr


def test_an_unknown_encoding_is_the_configs_fault(perfreport):
    perfreport.write("r.conf", "[source s]\npath = a.csv\nencoding = klingon\n")
    assert "r.conf:3: unknown encoding 'klingon'" in perfreport.run("-c", "r.conf", status=2).stderr
