#!/bin/sh
# Installs those of the named Debian packages that are missing, through sudo when not root.
set -eu

if ! command -v dpkg-query >/dev/null; then
    echo "This is not a Debian system; assuming the equivalents of these are installed: $*" >&2
    exit 0
fi

missing=
for package in "$@"; do
    if ! dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed'; then
        missing="$missing $package"
    fi
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" != 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "Ask an administrator to run: apt-get install$missing" >&2
        exit 1
    fi
    as_root=sudo
fi

run() {
    echo "+ $*" >&2
    "$@"
}

# shellcheck disable=SC2086 # the lists are meant to be split into words
{
    run $as_root apt-get update -qq
    run $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing
}
