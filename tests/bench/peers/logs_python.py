"""The balance table as a plain Python script would make it: logs_python.py FOLDER."""
import re
import sys
from pathlib import Path

TIMING = re.compile(r"filename='([^']+)', elapsed=(\d+), estimated_time=(\d+)")

gaps: dict[str, list[int]] = {}
for path in Path(sys.argv[1]).rglob("*.txt"):
    for match in TIMING.finditer(path.read_text(errors="replace")):
        gaps.setdefault(match[1], []).append(int(match[2]) - int(match[3]))
print(len(gaps), sum(max(found) for found in gaps.values()))
