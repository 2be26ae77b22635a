#!/bin/sh
# The last row of sample.txt gives this result in place.
set -eu

last=$("${PERFREPORT:-perfreport}" -q --plugin-dir . --dump results sample.txt | tail -n 1)
[ "$last" = "sample.txt,in place,1073741824,4304.86,436.5" ] || { echo "got $last" >&2; exit 1; }

found=$("${PERFREPORT:-perfreport}" -q --plugin-dir . --expected 450 --dump findings sample.txt)
echo "$found" | grep -q low-bandwidth || { echo "436.5 GB/s passed for 450" >&2; exit 1; }
echo passed
