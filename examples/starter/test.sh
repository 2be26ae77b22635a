#!/bin/sh
# The first sample, and how many there are, as sample.txt has them.
set -eu

rows=$("${PERFREPORT:-perfreport}" -q --plugin-dir . -p starter --dump samples sample.txt)

expect() {
    [ "$1" = "$2" ] || { echo "expected $2, got $1" >&2; exit 1; }
}

expect "$(echo "$rows" | sed -n 2p)" 2026-03-02T08:00:00Z,node1,21.5
expect "$(echo "$rows" | sed 1d | grep -c .)" 16
echo passed
