"""tests/abi/1 is the header as ABI 1 was frozen. It is never edited."""
import json
import re
import subprocess

import pytest

from harness import ROOT

FROZEN = ROOT / "tests/abi/1"
CURRENT = ROOT / "core/include"


def declarations(folder):
    """The members of each struct, union and enum, in order, as the compiler sees them."""
    tree = json.loads(subprocess.check_output(
        ["clang", "-Xclang", "-ast-dump=json", "-fsyntax-only", folder / "perfreport/plugin.h"]))

    def member(node):
        values = [inner.get("value") for inner in node.get("inner", [])
                  if inner["kind"] == "ConstantExpr"]
        return node["name"], node["type"]["qualType"], values

    return {node["name"]: [member(inner) for inner in node["inner"]
                           if inner["kind"] in ("FieldDecl", "EnumConstantDecl")]
            for node in tree["inner"]
            if node["kind"] in ("RecordDecl", "EnumDecl") and "inner" in node
            and node.get("name", "").startswith("Pr")}


def test_only_enums_and_the_hosts_tables_grow_and_only_at_their_ends():
    frozen, current = declarations(FROZEN), declarations(CURRENT)
    assert {"PrHost", "PrPlugin", "PrType"} <= frozen.keys()
    # The message gave its last byte, where its NUL would be, to the kind.
    assert frozen.pop("PrError") == [("message", "char[1024]", [])]
    assert current["PrError"] == [("message", "char[1023]", []), ("kind", "uint8_t", [])]
    for name, members in frozen.items():
        may_grow = name == "PrHost" or name.endswith("Api") or members[0][0].startswith("PR_")
        assert (current[name][:len(members)] if may_grow else current[name]) == members, name


def test_a_plugin_built_against_the_frozen_header_runs(perfreport):
    perfreport.write("report.inc", '"[table shown]\\nfrom = results\\n"')
    subprocess.run(["cc", "-I", FROZEN, "-I.", "-shared", "-fPIC", "-o", "nccl.so",
                    FROZEN / "nccl.c", "-lm"], cwd=perfreport.folder, check=True)
    for flag in ("--isolate=yes", "--isolate=no"):
        rows = perfreport.dump("results", "--plugin-dir", ".", flag,
                               ROOT / "examples/nccl/sample.txt")
        assert (len(rows), rows[-1]["bus_bandwidth"]) == (22, "436.5")


@pytest.mark.parametrize("compiler", ["cc -x c -std=c99", "c++ -x c++ -std=c++11"])
def test_the_header_compiles_strictly(compiler):
    subprocess.run([*compiler.split(), "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only",
                    "-I", CURRENT, "-"], input=b"#include <perfreport/plugin.h>\n", check=True)


# What the manual of ABI 1 kept from plugins: the switches, and the keys of a [source].
RESERVED = set("""config plugin out_dir format define now jobs dump check strict fail_on offline
    plugin_dir quiet verbose help version path title timezone report stale_after isolate
    timeout""".split())
ECHO = """#include <perfreport/plugin.h>
static const PrOption OPTIONS[] = {%s {0}};
static const PrColumn COLUMNS[] = {{"key", PR_TEXT}, {"value", PR_TEXT}};
static const PrTableSpec TABLES[] = {{"options", "Its options.", COLUMNS, 2}, {0}};
static bool read_source(const PrHost *host, PrSource *source, PrError *error) {
    const PrFile *files;
    size_t count;
    PrTable *table = host->table->open(source, "options", NULL, 0);
    for (const PrOption *option = OPTIONS; option->name != NULL; option++) {
        const char *value = host->source->option_text(source, option->name);
        host->table->add_row(table, (PrValue[]){pr_text(option->name), pr_text(value)});
    }
    return host->source->files(source, PR_FILES_CLAIMED, &files, &count, error);
}
const PrPlugin perfreport_plugin = {PR_PLUGIN_HEAD, "echo", "Echoes.", OPTIONS, TABLES,
                                    .read = read_source};
"""


def build_echo(perfreport, keys, kind):
    rows = "".join(f'{{"{key}", {kind}, "Its own."}},' for key in keys)
    perfreport.write("echo.c", ECHO % rows)
    perfreport.write("in.csv", "name,n\né,1\nb,2\n")
    subprocess.run(["cc", "-I", FROZEN, "-shared", "-fPIC", "-o", "echo.so", "echo.c"],
                   cwd=perfreport.folder, check=True)


def echoed(perfreport, *arguments):
    rows = perfreport.dump("options", "--plugin-dir", ".", *arguments)
    return {row["key"]: row["value"] for row in rows}


def test_a_plugins_option_outranks_every_key_that_was_not_reserved(perfreport):
    manual = (ROOT / "docs/config.md").read_text().split("## [source NAME]")[1].split("\n## ")[0]
    names = re.findall(r"--([a-z-]+)", perfreport.run("--help").stdout)
    names += re.findall(r"^\| `(\w+)` \|", manual, re.M)
    keys = {name.replace("-", "_") for name in names} - RESERVED
    assert {"encoding", "filter", "history", "each"} <= keys
    given = {key: "touch ran (" for key in keys | {"command"}}
    build_echo(perfreport, given, "PR_OPTION_TEXT")
    perfreport.write("r.conf", "[source]\nplugin = echo\npath = in.csv\n"
                     + "".join(f"{key} = {value}\n" for key, value in given.items()))
    assert echoed(perfreport, "-c", "r.conf") == given
    flags = [word for key, value in given.items() for word in ("--" + key.replace("_", "-"), value)]
    assert echoed(perfreport, "-p", "echo", *flags, "in.csv") == given
    assert "passed" in perfreport.run("plugin", "check", "echo.so").stderr
    assert not (perfreport.folder / "ran").exists()


def test_such_a_flag_is_parsed_as_the_plugins_and_reaches_no_other_source(perfreport):
    keys = ["history", "each", "filter", "encoding"]
    build_echo(perfreport, keys, "PR_OPTION_FLAG")
    for key in keys:
        assert echoed(perfreport, "-p", "echo", f"--{key}", "in.csv")[key] == "yes"
    perfreport.write("r.conf", "[source a]\nplugin = echo\npath = in.csv\n"
                               "[source b]\nplugin = table\npath = in.csv\n")
    rows = perfreport.dump("b.rows", "--plugin-dir", ".", "-c", "r.conf", "--filter", "--encoding")
    assert [row["name"] for row in rows] == ["é", "b"]
