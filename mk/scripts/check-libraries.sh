#!/bin/sh
# Usage: check-libraries.sh NAME=VERSION...
# Names every library that pkg-config does not find, or finds in an older version, and then fails.

if ! command -v pkg-config > /dev/null; then
    echo "pkg-config is missing; on Debian, run: make build-packages" >&2
    exit 1
fi

status=0
for wanted in "$@"; do
    name=${wanted%=*}
    oldest=${wanted#*=}
    if ! found=$(pkg-config --silence-errors --modversion "$name"); then
        echo "$name is missing: perfreport needs $oldest or later, with its headers" >&2
        status=1
    elif ! pkg-config --atleast-version="$oldest" "$name"; then
        echo "$name $found is too old: perfreport needs $oldest or later" >&2
        status=1
    fi
done
if [ "$status" -ne 0 ]; then
    echo "On Debian 12 or later, run: make build-packages." \
        "For a library in another place, set PKG_CONFIG_PATH." >&2
fi
exit "$status"
