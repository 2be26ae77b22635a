#!/bin/sh
# Usage: install-services.sh FOLDER SERVICE...
# Unpacks the servers that the tests use into FOLDER/NAME, unless they are there. Nothing is
# installed system-wide, so no service is enabled or started.
set -eu

fail() {
    echo "install-services: $1" >&2
    exit 1
}

from_conda_forge() {
    command -v micromamba >/dev/null ||
        fail "micromamba is needed for $*; see https://mamba.readthedocs.io"
    micromamba create --yes --quiet --prefix "$target" --override-channels -c conda-forge "$@"
}

from_debian() {
    mkdir -p "$target"
    (cd "$target" && apt-get download -qq "$@") ||
        fail "apt-get could not download $*; it needs Debian 12, and perhaps apt-get update"
    for package in "$target"/*.deb; do
        dpkg-deb --extract "$package" "$target"
        rm "$package"
    done
    ln -s usr/bin "$target/bin"
}

# provide NAME HOW PIN...
provide() {
    target=$folder/$1
    how=$2
    shift 2
    [ "$(cat "$target/PINS" 2>/dev/null)" != "$*" ] || return 0
    echo "Fetching $*"
    rm -rf "$target"
    "$how" "$@"
    echo "$*" >"$target/PINS"
}

mkdir -p "${1:?usage: install-services.sh FOLDER SERVICE...}"
folder=$(realpath "$1")
shift
for service in "$@"; do
    case $service in
    minio) provide minio from_conda_forge minio-server=2025.01.20.14.49.07 ;;
    # As RHEL 9, Ubuntu 22.04 and Debian 13 ship it.
    libcurl) for version in 7.76.1 7.81.0 8.14.1; do
        provide "libcurl-$version" from_conda_forge "libcurl=$version"
    done ;;
    plotly) for version in 5.24.1 6.9.0 7.1.0; do
        provide "plotly-$version" from_conda_forge "plotly=$version" numpy pip
    done ;;
    pyiceberg) provide pyiceberg from_conda_forge pyiceberg=0.11.1 pyarrow ;;
    trino) provide trino from_conda_forge trino-server=434 openjdk=17 ;;
    # Debian's updates replace the revision, so only the upstream version is fixed.
    prometheus) provide prometheus from_debian 'prometheus=2.42.*' 'prometheus-node-exporter=1.5.*' ;;
    slurm) provide slurm from_debian 'slurmctld=22.05.*' 'slurmd=22.05.*' 'slurmdbd=22.05.*' \
        'slurm-client=22.05.*' 'slurm-wlm-basic-plugins=22.05.*' 'slurm-wlm-mysql-plugin=22.05.*' \
        munge libmunge2 mariadb-server-core libmariadb3 libaio1 liburing2 libhwloc15 libjson-c5 \
        libnuma1 ;;
    *) fail "unknown service '$service'" ;;
    esac
done
