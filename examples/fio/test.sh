#!/bin/sh
# sample.json is what fio 3.33 wrote for sample.fio, which asks for these workloads.
set -eu
cd "$(dirname "$0")"

"${PERFREPORT:-perfreport}" plugin check fio.plugin.py sample.json
found=$("${PERFREPORT:-perfreport}" -q --plugin-dir . --dump results sample.json | cut -d, -f2,3 | xargs)
[ "$found" = "workload,direction checkpoint,write shuffle,read" ] || { echo "got $found" >&2; exit 1; }
echo passed
