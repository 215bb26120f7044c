#!/usr/bin/env python3
"""Measures each float model's SQNR on its case's input, beside that of ONNX Runtime's own int8 quantizer."""

import argparse
import csv
import json
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np
from common import case_parser, print_table, run_tool, verdict
from numpy.typing import NDArray

MOST_BELOW_PEER_DB, MEAN_ABOVE_PEER_DB, FLOAT_DB, INT16_DB = 0.5, 3, 80, 35


@dataclass(frozen=True)
class Extra:
    model: str
    options: str
    least_db: float
    first_row: int = 0


EXTRAS = [
    Extra("yolov8s", "--precision int8", 18, first_row=4),
    Extra("yolov3tiny", "--precision int16", 50),
    Extra("yolox_nano", "--precision auto --min-sqnr 25", 18),
    Extra("ppocr_v4_det", "--precision auto --min-sqnr 25", 20),
]


def sqnr(expected: NDArray[np.float32], actual: NDArray[np.float32]) -> float:
    signal = expected.astype(np.float64)
    return float(10 * np.log10(np.sum(signal**2) / max(np.sum((signal - actual) ** 2), 1e-30)))


class Case:
    """One model, built with some options."""

    def __init__(self, name: str, options: argparse.Namespace, *build_options: str) -> None:
        self.options, self.folder = options, options.cases / name
        self.design: Path = options.work / "".join([name, *build_options])
        calibration = self.folder / "calibration.npy"
        shape = "x".join(map(str, (1, *np.load(calibration, mmap_mode="r").shape[1:])))
        arguments = ["--board", options.board, "--calibrate", calibration, "--input-shape", shape, *build_options]
        run_tool(options.tool, "build", f"{self.folder}.onnx", "-o", self.design, *arguments)
        print(f"built {self.design.name}", file=sys.stderr)

    def sqnr(self, *command: str, first_row: int = 0) -> list[float]:
        """Of each output. `sim` fails unless it is bit-exact."""
        command = command or ("sim" if self.options.sim else "run",)
        run_tool(self.options.tool, *command, self.design, "--input", self.folder / "input.npy")
        pairs = [(np.load(f), np.load(self.design / "out" / f.name)) for f in (self.folder / "expected").iterdir()]
        return [sqnr(*(array[:, first_row:] if first_row else array for array in pair)) for pair in pairs]

    def estimated_cycles(self) -> int:
        return int(json.loads((self.design / "report.json").read_text())["estimated_cycles"])


def compare_with_peer(peer: dict[str, float], options: argparse.Namespace) -> list[str]:
    rows, misses, leads = [], [], []
    for name, theirs in peer.items():
        case, balanced = Case(name, options, "--precision", "int8"), Case(name, options)
        in_float, ours = min(case.sqnr("run", "--float")), mean(case.sqnr())
        in_int16 = min(Case(name, options, "--precision", "int16").sqnr("run"))
        added = balanced.estimated_cycles() / case.estimated_cycles() - 1
        leads.append(ours - theirs)
        figures = [f"{figure:.1f}" for figure in (theirs, ours, mean(balanced.sqnr("run")))]
        rows.append([name, *figures, f"{added:+.1%}", f"{in_int16:.1f}", f"{in_float:.0f}"])
        if ours < theirs - MOST_BELOW_PEER_DB or in_int16 < INT16_DB or in_float < FLOAT_DB:
            misses.append(f"{name}: {ours:.1f} dB in int8, {in_int16:.1f} dB in int16 and {in_float:.0f} dB in float")
    print_table(["Model", "Peer", "int8", "balanced", "Its estimated cycles", "int16", "`run --float`"], rows)
    return misses + ([f"the mean lead is {mean(leads):.1f} dB"] if mean(leads) < MEAN_ABOVE_PEER_DB else [])


def measure_extras(extras: list[Extra], options: argparse.Namespace) -> list[str]:
    rows, misses = [], []
    for extra in extras:
        case = Case(extra.model, options, *extra.options.split())
        worst = min(case.sqnr(first_row=extra.first_row))
        name = extra.model + (f", rows from {extra.first_row} on" if extra.first_row else "")
        rows.append([name, f"`{extra.options}`", f"{worst:.1f}", f"{extra.least_db}", f"{case.estimated_cycles():,}"])
        if worst < extra.least_db:
            misses.append(f"{name} {extra.options}: {worst:.1f} dB")
    print_table(["Model", "Options", "Worst output, dB", "Target", "Estimated cycles"], rows)
    return misses


def main() -> int:
    parser = case_parser(__doc__)
    parser.add_argument("peer", type=Path, help="CSV file with the columns model, output and sqnr_db")
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--sim", action="store_true", help="take the int8 outputs from Verilator")
    options = parser.parse_args()

    outputs = defaultdict(list)
    for row in csv.DictReader(options.peer.read_text().splitlines()):
        if not options.only or row["model"] in options.only:
            outputs[row["model"]].append(float(row["sqnr_db"]))
    misses = compare_with_peer({name: mean(values) for name, values in outputs.items()}, options)
    return verdict(misses + measure_extras([extra for extra in EXTRAS if extra.model in outputs], options))


if __name__ == "__main__":
    sys.exit(main())
