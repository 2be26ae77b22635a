#!/bin/sh
# Checks the plugin, and compares what it reads with what sample.txt holds.
set -eu
cd "$(dirname "$0")"
PERFREPORT=${PERFREPORT:-'perfreport'}

expect() {
    [ "$1" = "$2" ] || { echo "expected $2, got $1" >&2; exit 1; }
}

"$PERFREPORT" plugin check starter.so sample.txt
rows=$("$PERFREPORT" -q --plugin-dir . -p starter --dump samples sample.txt)
expect "$(echo "$rows" | sed -n 2p)" 2026-03-02T08:00:00Z,node1,21.5
expect "$(echo "$rows" | sed 1d | grep -c .)" 16
echo passed
