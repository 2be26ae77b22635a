#!/usr/bin/env python3
"""A perfreport plugin that reads lines of "TIME HOST VALUE". Change it to read your own format."""
import json
import os
import sys

DESCRIPTION = {
    "protocol": 1,
    "summary": "Latency by host, from lines of TIME HOST VALUE.",
    "claims": {"content": "^# starter"},
    "options": [{"name": "factor", "type": "number", "default": 1, "help": "Scales each value."}],
    "tables": [{"name": "samples", "summary": "A row for each line.", "bulk": True, "columns": [
        {"name": "time", "type": "time", "role": "time"},
        {"name": "host", "type": "text", "role": "key"},
        {"name": "latency", "type": "number", "label": "Latency", "unit": "ms", "better": "lower"},
    ]}],
    "report_file": "starter.conf",
}


def parse(line: bytes) -> "dict[str, object]":
    if not line.endswith(b"\n"):
        raise ValueError("it may be half written")
    time, host, value = line.decode().split()
    factor = float(os.environ["PERFREPORT_OPTION_FACTOR"])
    return {"time": time, "host": host, "latency": float(value) * factor}


if sys.argv[1] == "describe":
    print(json.dumps(DESCRIPTION))
    sys.exit()
for path, name in (entry.rstrip("\n").split("\t") for entry in sys.stdin):
    with open(path, "rb") as file:
        for number, line in enumerate(file, 1):
            place = {"file": name, "line": number}
            try:
                if line.strip() and not line.startswith(b"#"):
                    print(json.dumps({"row": parse(line), **place}))
            except ValueError as fault:
                print(json.dumps({"skip": f"not TIME HOST VALUE: {fault}", **place}))
