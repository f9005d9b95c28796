#!/bin/sh
# Usage: run.sh PROGRAM.c [ARGUMENT...]
# Builds a Direct3D 9 program in the current folder, and runs it under Wine with no display.
set -eu
target="$(cd "$(dirname "$0")/../../../.." && pwd)/target"
x86_64-w64-mingw32-gcc -O1 -Wall -Werror "$1" -o program.exe -ld3d9 -ld3dx9
shift

mkdir -p "$target"
export WINEPREFIX="$target/wine" WINEDEBUG=-all WINE_D3D_CONFIG=csmt=0 WINEDLLOVERRIDES=mscoree,mshtml=
# Programs take turns, since the Wine server keeps the display of the first.
exec flock --close "$target/wine.lock" xvfb-run --auto-servernum \
  sh -c 'wine program.exe "$@"; status=$?; wineserver --kill; wineserver --wait; exit $status' sh "$@"
