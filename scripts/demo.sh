#!/usr/bin/env bash
# Builds nngen-cpp, compiles YOLOv3-tiny for the Ultra96 into build/demo/design, and co-simulates its Verilog.
# Arguments go to CMake.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

configure "$@"
build_target nngen-cpp

set -x
build/nngen-cpp example yolov3tiny -o build/demo/yolov3tiny.onnx
build/nngen-cpp build build/demo/yolov3tiny.onnx --board ultra96 -o build/demo/design
build/nngen-cpp sim build/demo/design
