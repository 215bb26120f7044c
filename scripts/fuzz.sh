#!/usr/bin/env bash
# fuzz.sh [SECONDS]: runs each target for that long, 10 by default. The corpus grows in build-sanitized/fuzz/, and an
# input that fails is saved there; `build-sanitized/tests/fuzzer --target=NAME FILE` shows the failure again.
# shellcheck source=scripts/sanitized.sh
source "$(dirname "$0")/sanitized.sh"

seconds=${1:-10}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || { echo "error: '$seconds' is not a number of seconds" >&2; exit 2; }
work=build-sanitized/fuzz

build_sanitized fuzzer
install_packages python3-numpy python3-onnx
[[ -f build/CMakeCache.txt ]] || configure -DNNGEN_TESTS=ON
build_target nngen-cpp
/usr/bin/python3 -B tests/fuzz/write_seeds.py build/nngen-cpp "$work"

# The entropic schedule takes most of the time on a program of this size.
fuzz() {
  local target=$1
  build-sanitized/tests/fuzzer --target="$target" -seed=1 -max_total_time="$seconds" -entropic=0 \
    -timeout=60 -malloc_limit_mb=64 -artifact_prefix="$work/$target-" "$work/$target" 2>"$work/$target.log" ||
    { tail -n 80 "$work/$target.log"; exit 1; }
  echo "$target: $(grep '^Done' "$work/$target.log")"
}
export -f fuzz
export seconds work
basename --suffix=_target.cpp tests/fuzz/*_target.cpp | xargs -P "$(nproc)" -I{} bash -c 'fuzz {}'
