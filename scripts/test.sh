#!/usr/bin/env bash
# Builds everything and runs the tests. Arguments go to CMake, as in -DNNGEN_WERROR=ON.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}" "${test_packages[@]}"
install_python_packages
configure -DNNGEN_TESTS=ON "-DNNGEN_PYTHON=$PWD/build/venv/bin/python" "$@"
build_target all
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error
