#!/bin/sh
# A perfreport plugin that reads lines of "TIME HOST VALUE". Change it to read your own format.
set -eu

if [ "$1" = describe ]; then
    exec cat <<'END'
{"protocol": 1,
 "summary": "Latency by host, from lines of TIME HOST VALUE.",
 "claims": {"content": "^# starter"},
 "options": [{"name": "factor", "type": "number", "default": 1, "help": "Scales each value."}],
 "tables": [{"name": "samples", "summary": "A row for each line.", "bulk": true, "columns": [
    {"name": "time", "type": "time", "role": "time"},
    {"name": "host", "type": "text", "role": "key"},
    {"name": "latency", "type": "number", "label": "Latency", "unit": "ms", "better": "lower"}]}],
 "report_file": "starter.conf"}
END
fi

file=0
while IFS=$(printf '\t') read -r path _; do
    file=$((file + 1))
    echo "{\"csv\": [\"time\", \"host\", \"latency\"], \"file\": $file}"
    # wc counts whole lines, so a last one that is half written is skipped.
    LC_ALL=C awk -v file=$file -v whole="$(wc -l < "$path")" '
        { sub(/\r$/, "") }
        /^#/ || NF == 0 { next }
        NF == 3 && NR <= whole + 0 && !/[,"{]/ && $3 ~ /^-?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?$/ {
            printf "%s,%s,%.15g\n", $1, $2, $3 * ENVIRON["PERFREPORT_OPTION_FACTOR"]
            next
        }
        { printf "{\"skip\": \"not TIME HOST VALUE\", \"file\": %d, \"line\": %d}\n", file, NR }
    ' < "$path"
done
