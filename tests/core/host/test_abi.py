"""tests/abi/1 is the header as ABI 1 was frozen. It is never edited."""
import json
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
