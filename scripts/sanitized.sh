# shellcheck shell=bash
# Sourced in place of setup.sh by the scripts that share build-sanitized/.
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

export UBSAN_OPTIONS=print_stacktrace=1

build_sanitized() {
  install_packages "${build_packages[@]}" "${sanitizer_packages[@]}"
  CC=clang-14 CXX=clang++-14 cmake -S . -B build-sanitized -G Ninja --log-level=WARNING -DNNGEN_SANITIZE=ON
  cmake --build build-sanitized --parallel "$(nproc)" --target "$@"
}
