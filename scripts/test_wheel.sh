#!/usr/bin/env bash
# Makes the wheel, installs it in a fresh environment, and tests it there against build/nngen-cpp, with the notebook.
# Arguments go to CMake.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

export PYTHON=${PYTHON:-/usr/bin/python3}  # As the tests' build, so that ccache has the binding too.
configure "$@"
build_target nngen-cpp
scripts/wheel.sh "$@"

root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$PYTHON" -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check --no-compile "$root"/build/wheel/*.whl \
  --requirement "$root/tests/wheel/requirements.txt"
PATH=$work/venv/bin:$PATH NNGEN_TOOL=$root/build/nngen-cpp NNGEN_SIM_OPTIMISATION=g \
  python -m pytest -q -p no:cacheprovider "$root/tests/wheel"
