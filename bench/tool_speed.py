#!/usr/bin/env python3
"""Measures the tool's own time and memory, and how they grow. Run it on an idle machine."""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
from common import Cost, case_parser, print_table, run_tool, verdict
from onnx import helper, numpy_helper

CHANNELS = 16
Figure = tuple[str, float, float]  # What, measured, the most that is allowed.


def write_residual_chain(path: Path, blocks: int, height: int) -> None:
    random, nodes, weights = np.random.default_rng(1), [], []
    for i in range(blocks):
        values = random.normal(0, 0.3 / blocks, (CHANNELS, CHANNELS, 3, 3)).astype(np.float32)
        weights.append(numpy_helper.from_array(values, f"w{i}"))
        nodes.append(helper.make_node("Conv", [f"x{i}", f"w{i}"], [f"c{i}"], pads=[1] * 4))
        nodes.append(helper.make_node("Add", [f"c{i}", f"x{i}"], [f"s{i}"]))
        nodes.append(helper.make_node("Relu", [f"s{i}"], [f"x{i + 1}"]))
    shape = [1, CHANNELS, height, 64]
    first, last = (helper.make_tensor_value_info(f"x{i}", onnx.TensorProto.FLOAT, shape) for i in (0, blocks))
    graph = helper.make_graph(nodes, "chain", [first], [last], weights)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)]), path)


def best_of_three(tool: Path, *arguments: str | Path) -> Cost:
    return min((run_tool(tool, *arguments) for _ in range(3)), key=lambda cost: cost.seconds)


def growth(options: argparse.Namespace) -> list[Figure]:
    def build(blocks: int, height: int) -> Cost:
        model = options.work / "chain.onnx"
        write_residual_chain(model, blocks, height)
        return best_of_three(options.tool, "build", model, "--board", options.board, "-o", options.work / "chain")

    base, figures = build(30, 64), []
    for what, cost in (("layers", build(300, 64)), ("pixels", build(30, 640))):
        figures.append((f"Ten times the {what}: times the seconds", cost.seconds / base.seconds, 12.0))
        figures.append((f"Ten times the {what}: times the memory", cost.megabytes / base.megabytes, 12.0))
    return figures


def headline(options: argparse.Namespace) -> list[Figure]:
    case, design = options.cases / "yolov3tiny", options.work / "yolov3tiny-timed"
    frames = case / "calibration.npy"
    build = best_of_three(
        options.tool, "build", f"{case}.onnx", "--board", options.board, "-o", design, "--calibrate", frames
    )
    run = best_of_three(options.tool, "run", design, "--input", frames)
    with tempfile.TemporaryDirectory() as cache:
        os.environ |= {"NNGEN_CACHE_DIR": cache}
        cold, warm = (run_tool(options.tool, "sim", design, "--input", case / "input.npy") for _ in range(2))
    cycles = json.loads((design / "out/sim.json").read_text())["cycles"][0]
    return [
        ("`build` of yolov3tiny, seconds", build.seconds, 6),
        ("`build` of yolov3tiny, MB", build.megabytes, 600),
        ("`run`, seconds a frame", run.seconds / len(np.load(frames)), 0.3),
        ("`sim`, seconds of compiling", cold.seconds - warm.seconds, 90),
        ("`sim`, seconds for a million cycles", warm.seconds * 1e6 / cycles, 5),
    ]


def main() -> int:
    options = case_parser(__doc__).parse_args()
    figures = headline(options) + growth(options)
    print_table(["", "Measured", "Target"], [[what, f"{value:.3g}", f"{most:g}"] for what, value, most in figures])
    return verdict([f"{what}: {value:.3g}, over {most:g}" for what, value, most in figures if value > most])


if __name__ == "__main__":
    sys.exit(main())
