#!/usr/bin/env python3
"""Measures the tool's own time and memory, and how they grow. Run it on an idle machine."""

import argparse
import json
import os
import shutil
import sys
import tempfile
import timeit
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
from common import Cost, case_parser, print_table, run_tool, verdict
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_static

CHANNELS = 16
MOST_SECONDS = {"`build`": 6, "`run`, a frame": 0.3, "`sim`, compiling": 90, "`sim`, a million cycles": 5}
LEAST_GAINS = {
    "`sim`, a million cycles": 1.5,
    "`sim`, compiling": 1,
    "`run`, a frame": 2,
    "`analyze`": 1,
    "`build` of shufflenet_v2_int8": 3,
}
MOST_MEGABYTES = 600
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


def seconds_of(tool: Path, options: argparse.Namespace) -> tuple[dict[str, float], float]:
    """With the megabytes of `build`."""
    case, design = options.cases / "yolov3tiny", options.work / "yolov3tiny-timed"
    frames, board = case / "calibration.npy", ("--board", options.board)
    shutil.rmtree(design, ignore_errors=True)
    build = best_of_three(tool, "build", f"{case}.onnx", *board, "-o", design, "--calibrate", frames)
    with tempfile.TemporaryDirectory() as cache:
        os.environ |= {"NNGEN_CACHE_DIR": cache}
        cold, warm = (run_tool(tool, "sim", design, "--input", case / "input.npy") for _ in range(2))
        quantized = best_of_three(
            tool, "build", options.cases / "shufflenet_v2_int8.onnx", *board, "-o", f"{cache}/design"
        )
    cycles = json.loads((design / "out/sim.json").read_text())["cycles"][0]
    return {
        "`build`": build.seconds,
        "`sim`, a million cycles": warm.seconds * 1e6 / cycles,
        "`sim`, compiling": cold.seconds - warm.seconds,
        "`run`, a frame": best_of_three(tool, "run", design, "--input", frames).seconds / len(np.load(frames)),
        "`analyze`": best_of_three(tool, "analyze", f"{case}.onnx", *board).seconds,
        "`build` of shufflenet_v2_int8": quantized.seconds,
    }, build.megabytes


def runtime_seconds(options: argparse.Namespace) -> float:
    """A frame in ONNX Runtime, after its own int8 quantizer."""
    case, path = options.cases / "yolov3tiny", options.work / "yolov3tiny-int8.onnx"
    name = onnx.load(f"{case}.onnx").graph.input[0].name
    feeds = [{name: frame[None]} for frame in np.load(case / "calibration.npy")]
    waiting = iter(feeds[:1])
    quantize_static(f"{case}.onnx", path, SimpleNamespace(get_next=lambda: next(waiting, None)))
    session = onnxruntime.InferenceSession(path)
    return min(timeit.repeat(lambda: [session.run(None, feed) for feed in feeds], number=1, repeat=3)) / len(feeds)


def main() -> int:
    parser = case_parser(__doc__)
    parser.add_argument("--release", type=Path, required=True, help="the tool of release 0.1.0, to measure beside it")
    options = parser.parse_args()
    (ours, megabytes), (released, _) = seconds_of(options.tool, options), seconds_of(options.release, options)
    rows = [[what, f"{ours[what]:.3g}", f"{released[what]:.3g}", f"{released[what] / ours[what]:.2f}"] for what in ours]
    print_table(["Seconds", "Now", "Release 0.1.0", "Times as fast"], rows)
    print(f"ONNX Runtime's int8 takes {runtime_seconds(options):.3g} s a frame.\n")
    figures = [("`build`, MB", megabytes, MOST_MEGABYTES), *growth(options)]
    print_table(["", "Measured"], [[what, f"{value:.3g}"] for what, value, _ in figures])
    figures += [(f"{what}, seconds", ours[what], most) for what, most in MOST_SECONDS.items()]
    figures += [(f"{what}, seconds", ours[what], released[what] / gain) for what, gain in LEAST_GAINS.items()]
    return verdict([f"{what}: {value:.3g}, over {most:.3g}" for what, value, most in figures if value > most])


if __name__ == "__main__":
    sys.exit(main())
