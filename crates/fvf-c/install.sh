#!/bin/sh
# Usage: install.sh PREFIX [FOLDER]
# Installs the headers, the libraries that Cargo built in FOLDER (target/release), and the files
# for pkg-config and CMake.
set -eu
here="$(cd "$(dirname "$0")" && pwd)"
prefix="$1" built="${2:-$here/../../target/release}"

mkdir -p "$prefix/include" "$prefix/lib/pkgconfig" "$prefix/lib/cmake/fvf"
cp "$here"/include/*.h "$prefix/include"
cp "$here/package/fvf.pc" "$prefix/lib/pkgconfig"
cp "$here/package/fvf-config.cmake" "$prefix/lib/cmake/fvf"
found=
for library in libfvf_c.a libfvf_c.so libfvf_c.dylib libfvf_c.dll.a fvf_c.lib fvf_c.dll fvf_c.dll.lib; do
  if [ -f "$built/$library" ]; then cp "$built/$library" "$prefix/lib" && found=yes; fi
done
[ -n "$found" ] || { echo "no library in $built: run cargo build --release -p fvf-c" >&2; exit 1; }
