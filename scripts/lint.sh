#!/usr/bin/env bash
# Runs the linters on the given folders (paths from the project's root), or on the whole project.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

folders=("$@")
((${#folders[@]} > 0)) || folders=(.)
for folder in "${folders[@]}"; do
  [[ -d $folder ]] || { echo "error: the project has no folder '$folder'" >&2; exit 2; }
done

# Prints the files of the chosen folders whose paths match an extended regular expression.
files_matching() {
  find "${folders[@]}" \( -path './build*' -o -path ./.git \) -prune -o -type f -print |
    sed -E 's|^\./||' | { grep -E "$1" || true; } | sort
}

# The simulator's shim includes the class that Verilator makes from a design.
verilate_example() {
  [[ -f build/CMakeCache.txt ]] || configure -DNNGEN_TESTS=ON
  build_target nngen-cpp
  build/nngen-cpp example tiny-cnn -o build/lint/example.onnx >/dev/null
  build/nngen-cpp build build/lint/example.onnx --board ultra96 -o build/lint/design >/dev/null
  verilator --cc --prefix Vtop --Mdir build/lint/verilated --top-module example build/lint/design/ip/hdl/*.v
}

# The libraries' headers take most of clang-tidy's time, so many files make one translation unit, and their local
# names must differ. Other programs have units of their own.
unit_of() {
  case $1 in
    *.c | examples/* | python/* | sim/shim/* | tests/fuzz/* | tests/python/*) dirname "$1" | tr / - ;;
    tests/*) echo tests ;;
    *) echo tool ;;
  esac
}

tidy() {
  local file unit verilator_root own='(include|python|src|gen|sim|runtime|tests|bench|examples)'
  rm -rf build/lint/units
  mkdir -p build/lint/units
  for file in "$@"; do
    unit=build/lint/units/$(unit_of "$file").${file##*.}
    echo "#include \"$PWD/$file\"" >>"$unit"
  done

  [[ ! -f build/lint/units/sim-shim.cpp ]] || verilate_example
  flatc --cpp --scoped-enums -o build/lint/tflite src/import/tflite/format.fbs
  (cd build/lint && cmake -P ../../cmake/verilog_facts.cmake)
  verilator_root=$(verilator --getenv VERILATOR_ROOT)
  local options=(--quiet --config-file=.clang-tidy "--header-filter=^$PWD/$own/")
  local flags=(-Wall -Wextra -Wno-sign-compare -Wno-missing-field-initializers "-I$PWD/include" "-I$PWD/src" "-I$PWD")
  local cpp_flags=(-std=c++20 -DNNGEN_VERSION='""' -DNNGEN_SOURCE_DIR='""' -DNNGEN_EXECUTABLE='""'
    -DVM_TRACE=0 -DONNX_ML=1 -DONNX_NAMESPACE=onnx -isystem "$verilator_root/include" -isystem build/lint/verilated
    -isystem build/lint/tflite -isystem build/lint/facts -isystem /usr/include/GraphicsMagick
    -isystem "$(/usr/bin/python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')")
  find build/lint/units -name '*.c' -print0 |
    xargs -0 -r -I{} clang-tidy "${options[@]}" {} -- "${flags[@]}" -std=c99
  find build/lint/units -name '*.cpp' -print0 | sort -rz |
    xargs -0 -r -P 2 -I{} clang-tidy "${options[@]}" {} -- "${flags[@]}" "${cpp_flags[@]}"
}

lint_c() {
  local files sources
  mapfile -t files < <(files_matching '\.(c|cpp|h)$')
  mapfile -t sources < <(files_matching '\.(c|cpp)$')
  ((${#files[@]} > 0)) || return 0
  install_packages "${build_packages[@]}" clang-format clang-tidy
  echo "clang-format and clang-tidy: ${#files[@]} files"
  clang-format --dry-run --Werror "${files[@]}"
  tidy "${sources[@]}" 2>&1 | sed -E '/^[0-9]+ warnings? generated\.$/d'
}

# Two types of one name link without a word, and then share a destructor.
lint_type_names() {
  local twice
  twice=$(grep -rhoP '^(struct|class|enum class|enum) \K[A-Z]\w+(?= [{:])' --include='*.h' include src gen sim | sort | uniq -d)
  [[ -z $twice ]] || { echo "error: these types are defined in two headers: $twice" >&2; exit 1; }
}

lint_verilog() {
  [[ -n $(files_matching '^templates/verilog/') ]] || return 0
  install_packages verilator
  echo "verilator: templates/verilog"
  local lint=(verilator --lint-only -Wall --top-module nngen_core -Itemplates/verilog/include
    templates/verilog/*.v templates/verilog/*/*.v)
  "${lint[@]}"
  "${lint[@]}" -GHAS_ROW_OPS=0 -GHAS_STACKS=0 -GHAS_OFFSETS=0 -GWEIGHT_BITS=4
  "${lint[@]}" -GLANES=4 -GOUTPUTS=4 -GHAS_TABLES=0 -GHAS_LOG_TABLES=0 -GWEIGHT_BITS=8
  "${lint[@]}" -GDOUBLE_CLOCK=1 -GPIXELS=4 -GOUTPUTS=32 -GBANKS_IN_URAM=1 -GBANK_WORDS=8192 -GAXI_PORTS=2 -GEPILOGUES=2 -GWEIGHT_BITS=2
}

lint_shell() {
  local files
  mapfile -t files < <(files_matching '\.sh$|^\.ci/run$')
  ((${#files[@]} > 0)) || return 0
  install_packages shellcheck
  echo "shellcheck: ${#files[@]} files"
  shellcheck --external-sources "${files[@]}"
}

lint_python() {
  local files sources venv=build/lint/venv
  mapfile -t files < <(files_matching '\.(py|pyi|ipynb)$')
  mapfile -t sources < <(files_matching '\.pyi?$' | grep -v '^tests/')
  ((${#files[@]} > 0)) || return 0
  if [[ ! -x $venv/bin/mypy ]]; then
    install_packages python3-venv
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet ruff==0.6.9 mypy==1.11.2 numpy==1.26.4
  fi
  echo "ruff and mypy: ${#files[@]} files"
  "$venv/bin/ruff" check --line-length 120 --select E,F,W,I,B "${files[@]}"
  ((${#sources[@]} == 0)) || "$venv/bin/mypy" --strict --ignore-missing-imports "${sources[@]}"
}

lint_shell
lint_type_names
lint_verilog
lint_python
lint_c
echo "The linters found nothing."
