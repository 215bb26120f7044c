#!/usr/bin/env bash
# Builds a Debian package in build/ and installs it. Arguments go to CMake.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages dpkg-dev file
configure "$@"
build_target nngen-cpp
rm -f build/nngen-cpp_*.deb
(cd build && cpack)
as_root apt-get install -y -qq --reinstall ./build/nngen-cpp_*.deb
