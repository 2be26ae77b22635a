#!/bin/sh
# Usage: build-deb.sh FOLDER VERSION DESTINATION
# Packs the installation in FOLDER/debian/perfreport. DEB_MAINTAINER names the packager.
set -eu
umask 022

cd "$1"
version=$2
destination=$3
tree=debian/perfreport
architecture=$(dpkg --print-architecture)

strip --strip-unneeded "$tree/usr/bin/perfreport" "$tree"/usr/lib/perfreport/plugins/*.so
gzip -9n "$tree"/usr/share/man/man*/*
mv "$tree/usr/share/zsh/site-functions" "$tree/usr/share/zsh/vendor-completions"
mv "$tree/usr/share/doc/perfreport/LICENSE" "$tree/usr/share/doc/perfreport/copyright"

mkdir -p "$tree/DEBIAN"
printf 'Source: perfreport\n\nPackage: perfreport\nArchitecture: any\n' >debian/control
linked=$(find "$tree/usr/bin" "$tree/usr/lib/perfreport" -type f ! -name LICENSE \
    -exec dpkg-shlibdeps --warnings=0 -O {} + | sed 's/^shlibs:Depends=//')
[ -n "$linked" ]

# libcurl and libcrypto are loaded when first needed, so dpkg-shlibdeps cannot see them.
cat >"$tree/DEBIAN/control" <<END
Package: perfreport
Version: $version
Architecture: $architecture
Maintainer: ${DEB_MAINTAINER:-perfreport developers <root@localhost>}
Section: utils
Priority: optional
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: $linked, libarchive13, libcurl4, libssl3, tzdata
Recommends: libavro23, libjpeg62-turbo, libwebp7, fonts-liberation, fonts-inter, ca-certificates
Description: batch report compiler for performance data
 Turns GPU logs, benchmark history, CI timings, I/O traces and any table
 into PDF, HTML and PNG reports, without a browser or Python.
END

chmod -R go-w,a+rX "$tree"
dpkg-deb --root-owner-group -Zzstd -z3 --build "$tree" \
    "$destination/perfreport_${version}_$architecture.deb"
