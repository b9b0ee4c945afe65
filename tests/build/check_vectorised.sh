#!/usr/bin/env bash
# Checks that a RelWithDebInfo build of vectorised.cpp has full-width vector code in each of its eight AVX entry
# points, and that the check fails on a build that has none. Usage: check_vectorised.sh COMPILER INCLUDE_DIR
set -euo pipefail
compiler=$1 include=$2
object=$(mktemp --suffix=.o)
trap 'rm -f "$object"' EXIT

vectorised_entries() {
  "$compiler" -std=c++20 "$@" -I"$include" -c "$(dirname "$0")/vectorised.cpp" -o "$object"
  objdump -d "$object" | awk '
    />:$/ { name = $2; wanted = name ~ /avx2_entry/ ? "ymm" : name ~ /avx512_entry/ ? "zmm" : "" }
    wanted != "" && /vpmaxsd/ && index($0, wanted) && !seen[name]++ { ++count }
    END { print count + 0 }'
}

optimised=$(vectorised_entries -O2 -g -DNDEBUG)
plain=$(vectorised_entries -O0)
echo "vectorised entry points: $optimised at -O2, $plain at -O0"
[[ $optimised == 8 && $plain == 0 ]]
