#!/usr/bin/env python3
"""Co-simulates networks whose weights have 4, 2 or 1 bits, and measures what packing saves."""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
import onnx
from common import case_parser, print_table, run_tool, verdict
from onnx import helper, numpy_helper

Figure = tuple[str, float, float]  # What, measured, the most that is allowed.
DENSE_SIZE = 4096


def built(options: argparse.Namespace, model: Path, name: str, *flags: str | Path) -> Path:
    design = Path(options.work, name)
    run_tool(options.tool, "build", model, "--board", options.board, "--no-host", "-o", design, *flags)
    return design


def cycles(options: argparse.Namespace, design: Path, *flags: str | Path) -> int:
    run_tool(options.tool, "sim", design, *flags)
    return int(max(json.loads((design / "out/sim.json").read_text())["cycles"]))


def share_of_parameters(design: Path, other: Path) -> float:
    return (design / "parameters.bin").stat().st_size / (other / "parameters.bin").stat().st_size


def trained(options: argparse.Namespace, name: str, bits: int) -> list[Figure]:
    case = options.qonnx / name
    design = built(options, case.with_suffix(".onnx"), name)
    cycles(options, design, "--input", case / "input.npy")
    (file,) = (case / "expected").iterdir()
    expected, actual = (np.load(path).reshape(-1, 10).argmax(1) for path in (file, design / "out" / file.name))
    report = json.loads((design / "report.json").read_text())
    room = 8 * report["dram"]["weights_bytes"] / (bits * report["quantized_weights"]["count"])
    return [
        (f"{name}: digits of {len(expected)} with another class", int((expected != actual).sum()), 1),
        (f"{name}: weights in DRAM, over their bits", room, 1.3),
    ]


def resnet(options: argparse.Namespace) -> list[Figure]:
    case = options.cases / "resnet50"
    flags = ["--double-clock", "--calibrate", case / "calibration.npy", "--precision"]
    four, eight = (
        built(options, case.with_suffix(".onnx"), f"resnet50-{each}", *flags, each) for each in ("w4a8", "int8")
    )
    return [
        ("resnet50, doubled: cycles", cycles(options, four, "--input", case / "input.npy"), 4_550_000),
        ("resnet50: parameters, over those of int8", share_of_parameters(four, eight), 0.62),
    ]


def dense(options: argparse.Namespace) -> list[Figure]:
    """One float layer, which takes its precision from a config file as it is both the first and the last."""
    weights = np.random.default_rng(0).normal(0, DENSE_SIZE**-0.5, (DENSE_SIZE, DENSE_SIZE)).astype(np.float32)
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, DENSE_SIZE]) for name in "xy")
    node = helper.make_node("MatMul", ["x", "w"], ["y"], "dense")
    graph = helper.make_graph([node], "dense", [x], [y], [numpy_helper.from_array(weights, "w")])
    model, config, counts = options.work / "dense.onnx", options.work / "dense.yaml", []
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)]), model)
    for precision in ("w4a8", "int8"):
        config.write_text(f"nodes:\n  dense: {{precision: {precision}}}\n")
        counts.append(cycles(options, built(options, model, f"dense-{precision}", "--config", config)))
    return [(f"A dense layer: {counts[0]:,} cycles, over the {counts[1]:,} of int8", counts[0] / counts[1], 1 / 1.8)]


def main() -> int:
    parser = case_parser(__doc__)
    parser.add_argument("qonnx", type=Path, help="folder with tfc_1w1a and tfc_2w2a, laid out like the cases")
    options = parser.parse_args()
    figures = trained(options, "tfc_1w1a", 1) + trained(options, "tfc_2w2a", 2) + resnet(options) + dense(options)
    print_table(["", "Measured"], [[what, f"{round(value, 3):,}"] for what, value, _ in figures])
    return verdict([f"{what}: {value:.4g}, over {most:g}" for what, value, most in figures if value > most])


if __name__ == "__main__":
    sys.exit(main())
