#!/bin/sh
# Usage: fetch-duckdb.sh FOLDER
# Fills FOLDER with DuckDB's library, C header and licence, from DuckDB's own npm packages.
# Does nothing if FOLDER already holds these versions.
set -eu

REGISTRY=https://registry.npmjs.org
LIBRARY_VERSION=1.5.6-r.1
HEADER_VERSION=1.4.4
HEADER_SHA256=5bb967dcbcd517670ba5f169f238fb9d6787e53752c60ebe24386169d76941ed

fail() {
    echo "fetch-duckdb: $1; to use your own copy, run: make duckdb DUCKDB=FOLDER" >&2
    exit 1
}

case $(uname -sm) in
"Linux x86_64")
    library_package=@duckdb/node-bindings-linux-x64
    library_sha256=1b9f82478539bb9a1d1df44bd103121a12ae52142c07158dc52b97d2ec1d69ff
    ;;
"Linux aarch64")
    library_package=@duckdb/node-bindings-linux-arm64
    library_sha256=3a45a6305b3235a781ed9de25aa795a3862acd042782d1f864e1bdb656de212b
    ;;
*)
    fail "no library is pinned for $(uname -sm)"
    ;;
esac

# download PACKAGE VERSION SHA256 leaves the checked tarball in $scratch/package.tgz.
download() {
    address=$REGISTRY/$1/-/${1##*/}-$2.tgz
    tarball=$scratch/package.tgz
    echo "Fetching $1@$2"
    if command -v npm >/dev/null; then
        # npm knows the site's mirror and proxy; "pack" runs none of the package's scripts.
        packed=$(cd "$scratch" && npm pack --loglevel=error --ignore-scripts "$1@$2") ||
            fail "npm could not fetch $1@$2"
        mv "$scratch/$packed" "$tarball"
    elif command -v curl >/dev/null; then
        curl --fail --silent --show-error --location --retry 3 --output "$tarball" "$address" ||
            fail "could not download $address"
    elif command -v wget >/dev/null; then
        wget --quiet --output-document="$tarball" "$address" || fail "could not download $address"
    else
        fail "npm, curl or wget is needed"
    fi
    [ "$(sha256sum <"$tarball" | cut -d' ' -f1)" = "$3" ] || fail "$1@$2 has the wrong SHA-256"
}

folder=${1:?usage: fetch-duckdb.sh FOLDER}
versions="library $LIBRARY_VERSION, header $HEADER_VERSION"
if [ -f "$folder/libduckdb.so" ] && [ "$(cat "$folder/VERSION" 2>/dev/null)" = "$versions" ]; then
    exit 0
fi

mkdir -p "$folder"
scratch=$(mktemp -d "$folder/.fetch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

download "$library_package" "$LIBRARY_VERSION" "$library_sha256"
tar -xzf "$tarball" -C "$scratch" --no-same-owner --strip-components=1 \
    package/libduckdb.so package/LICENSE
download duckdb "$HEADER_VERSION" "$HEADER_SHA256"
tar -xzf "$tarball" -C "$scratch" --no-same-owner --strip-components=5 \
    package/src/duckdb/src/include/duckdb.h

mv "$scratch/libduckdb.so" "$scratch/duckdb.h" "$scratch/LICENSE" "$folder"
echo "$versions" >"$folder/VERSION"
