#!/usr/bin/env python3
"""Builds the networks that are no plain CNN, and prints their host parts, accuracy and cycles beside their targets.

Each case has CASES/NAME.onnx, and an array for each port in NAME/calibration/, NAME/input/ and NAME/expected/.
"""

import argparse
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from common import case_parser, print_table, run_tool, verdict

Arrays = dict[str, Any]
PRODUCTS = {"Conv", "Gemm", "MatMul"}


def sqnr_db(expected: Arrays, actual: Arrays) -> float:
    ratios = (np.sum(np.square(want)) / np.sum(np.square(want - actual[name])) for name, want in expected.items())
    return float(10 * np.log10(min(ratios)))


def equal_percent(expected: Arrays, actual: Arrays) -> float:
    return float(100 * min(np.mean(want == actual[name]) for name, want in expected.items()))


def best_boxes_found(expected: Arrays, actual: Arrays) -> float:
    """Of the 20 best: those that a box of their class overlaps by more than half."""
    wanted, found = expected["boxes"][:20, None], actual["boxes"][None]
    sides = np.minimum(wanted[..., 2:], found[..., 2:]) - np.maximum(wanted[..., :2], found[..., :2])
    shared = sides.clip(0).prod(-1)
    union = sum((boxes[..., 2:] - boxes[..., :2]).prod(-1) for boxes in (wanted, found)) - shared
    return float(((shared > union / 2) & (expected["labels"][:20, None] == actual["labels"])).any(1).sum())


@dataclass(frozen=True)
class Case:
    name: str
    measure: Callable[[Arrays, Arrays], float]
    least: float
    may_host: Callable[[set[str]], bool]
    most_cycles: float = np.inf
    build: tuple[str, ...] = ()
    run: tuple[str, ...] = ()


CASES = [
    Case("lstm", sqnr_db, 30, lambda host: not host, 120_000),
    Case("gru_both_ways", sqnr_db, 30, lambda host: not host),
    Case("warp_between_convolutions", sqnr_db, 35, lambda host: host == {"GridSample"}),
    Case("threshold_mask", equal_percent, 99, lambda host: not host),
    Case("minilm", sqnr_db, 80, PRODUCTS.isdisjoint, run=("--float",)),
    Case("ssdlite_with_nms", best_boxes_found, 0, PRODUCTS.isdisjoint, 3_800_000),
    Case("ssdlite_with_nms", best_boxes_found, 18, PRODUCTS.isdisjoint, build=("--precision", "int16")),
]


def arrays_in(folder: Path) -> Arrays:
    return {file.stem: np.load(file) for file in folder.glob("*.npy")}


def named(flag: str, folder: Path) -> list[str]:
    return [f"{flag}={file.stem}={file}" for file in sorted(folder.glob("*.npy"))]


def measure(case: Case, options: argparse.Namespace) -> tuple[list[str], list[str]]:
    data, design = options.cases / case.name, options.work / "-".join([case.name, *case.build[1:]])
    first = {name: array[:1] for name, array in arrays_in(data / "input").items()}
    shapes = [f"--input-shape={name}={'x'.join(map(str, array.shape))}" for name, array in first.items()]
    flags = [*named("--calibrate", data / "calibration"), *shapes, *case.build]
    run_tool(options.tool, "build", f"{data}.onnx", "--board", options.board, "-o", design, *flags)
    run_tool(options.tool, "run", design, *named("--input", data / "input"), *case.run)
    figure = case.measure(arrays_in(data / "expected"), arrays_in(design / "out"))
    (design / "first").mkdir(exist_ok=True)
    for name, array in first.items():
        np.save(design / "first" / name, array)
    run_tool(options.tool, "sim", design, *named("--input", design / "first"))
    (cycles,) = json.loads((design / "out/sim.json").read_text())["cycles"]
    parts = json.loads((design / "report.json").read_text())["host"]
    operators = {name for part in parts for name in part["operators"]}
    checks = {
        f"{figure:.1f}, below {case.least}": figure >= case.least,
        f"{cycles:,} cycles": cycles <= case.most_cycles,
        f"{sorted(operators)} on the host": case.may_host(operators),
    }
    host = "; ".join(f"{len(part['nodes'])} {part['when']}, {part['bytes']:,} bytes" for part in parts)
    row = [" ".join([case.name, *case.build, *case.run]), host, f"{case.measure.__name__} {figure:.2f}", f"{cycles:,}"]
    print(row, file=sys.stderr)
    return row, [f"{case.name}: {text}" for text, holds in checks.items() if not holds]


def main() -> int:
    options = case_parser(__doc__).parse_args()
    results = [measure(case, options) for case in CASES]
    print_table(["Case", "Host nodes", "Against ONNX Runtime", "Cycles"], [row for row, _ in results])
    return verdict([line for _, misses in results for line in misses])


if __name__ == "__main__":
    sys.exit(main())
