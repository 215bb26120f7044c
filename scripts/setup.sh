# shellcheck shell=bash
# Sourced by the other scripts: moves to the project's root, and defines the steps that they share.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# What any build from source needs is in packages.txt, which CMake reads too.
mapfile -t build_packages <scripts/packages.txt
build_packages+=(ccache cmake libgmock-dev libgtest-dev ninja-build verilator yosys)
# shellcheck disable=SC2034  # The scripts that source this one use it.
test_packages=(
  chromium device-tree-compiler gcc-aarch64-linux-gnu iverilog libc6-dev-arm64-cross libonnx-testdata
  python3-numpy python3-onnx python3-pil python3-pytest python3-venv strace tcl time
)
# shellcheck disable=SC2034
sanitizer_packages=(clang-14 libclang-rt-14-dev lld-14 llvm-14)

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the given Debian packages that are missing.
install_packages() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Makes build/venv: the system's Python and its packages, with those that Debian lacks from PyPI.
install_python_packages() {
  [[ -x build/venv/bin/pip ]] || /usr/bin/python3 -m venv --system-site-packages build/venv
  build/venv/bin/pip install --quiet --disable-pip-version-check --requirement tests/python/requirements.txt
}

# Configures build/, with any CMake options given. A folder that is configured already keeps its generator.
configure() {
  install_packages "${build_packages[@]}"
  CMAKE_GENERATOR=Ninja cmake -S . -B build --log-level=WARNING "$@"
}

build_target() {
  cmake --build build --parallel "$(nproc)" --target "$1"
}
