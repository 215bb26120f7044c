#!/usr/bin/env python3
"""Builds, co-simulates and synthesises the benchmark networks, and prints them beside their targets and peers."""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from common import Cost, case_parser, print_table, run_tool, verdict


@dataclass(frozen=True)
class Goal:
    cycles: int
    temporaries: int | None
    peer: str


GOALS = {
    "yolov3tiny": Goal(5_820_000, 1_200_000, "NNgen 27.0 M, 9.0 MB"),
    "resnet18": Goal(3_950_000, None, "AMD DPU B1600 3.87 M"),
    "resnet50": Goal(8_800_000, None, "AMD DPU B1600 8.84 M"),
    "mobilenetv2": Goal(1_800_000, None, "AMD DPU B1600 2.11 M"),
    "yolov5s": Goal(18_000_000, 5_100_000, "RK3588: 79% of peak, 7.8 MB with input"),
    "yolov5s_csp": Goal(19_800_000, None, ""),
    "yolov8s": Goal(30_800_000, 5_100_000, "RK3588: 6.7 MB with input"),
    "micro_resnet": Goal(25_000, 0, ""),
}


@dataclass(frozen=True)
class Result:
    name: str
    report: dict[str, Any]
    sim: dict[str, Any]
    synth: dict[str, Any] | None
    build: Cost

    @property
    def cycles(self) -> int:
        return int(max(self.sim["cycles"]))

    @property
    def temporaries(self) -> int:
        return int(self.report["dram"]["temporaries_bytes"])


def measure(name: str, options: argparse.Namespace) -> Result:
    case, design = options.cases / name, options.work / name
    calibration = ["--calibrate", case / "calibration.npy", "--precision", options.precision]
    cost = run_tool(options.tool, "build", f"{case}.onnx", "--board", options.board, "-o", design, *calibration)
    run_tool(options.tool, "sim", design, "--input", case / "input.npy")
    if options.synth:
        run_tool(options.tool, "synth", design)
    print(f"measured {name}", file=sys.stderr)
    report, sim = (json.loads((design / file).read_text()) for file in ("report.json", "out/sim.json"))
    return Result(name, report, sim, json.loads((design / "synth.json").read_text()) if options.synth else None, cost)


def misses(result: Result) -> list[str]:
    goal = GOALS[result.name]
    limits = [
        ("cycles", result.cycles, goal.cycles),
        ("temporaries", result.temporaries, goal.temporaries),
        ("estimate's error in cycles", abs(result.report["estimated_cycles"] - result.cycles), result.cycles // 20),
    ]
    if result.synth:
        most = {"dsp": 360, "bram36": 200, "lut": 50_000, "logic_levels": 6}
        most |= {"unregistered_dsps": 0, "unregistered_rams": 0}
        limits += [(key, result.synth[key], limit) for key, limit in most.items()]
        for key in ("dsp", "bram36"):
            error = abs(result.report["resources"][key] - result.synth[key])
            limits.append((f"estimate's error in {key}", error, result.synth[key] // 20))
    return [
        f"{result.name}: {what} {value:,}, over {limit:,}"
        for what, value, limit in limits
        if limit is not None and value > limit
    ]


def speed_row(result: Result) -> list[str]:
    goal = GOALS[result.name]
    error = result.report["estimated_cycles"] / result.cycles - 1
    return [
        result.name,
        f"{result.cycles:,}",
        f"{goal.cycles:,}",
        f"{error:+.1%}",
        f"{result.temporaries:,}",
        goal.peer,
    ]


def cost_row(result: Result) -> list[str]:
    keys = ("dsp", "bram36", "lut", "logic_levels")
    counts = [f"{result.synth[key]:,g}" if result.synth else "" for key in keys]
    return [result.name, *counts, f"{result.build.seconds:.1f} s, {result.build.megabytes:.0f} MB"]


def stall_row(result: Result) -> list[str]:
    keys = ("weight_wait", "load_wait", "store_wait", "bank_wait")
    return [result.name, *(f"{sum(layer[key] for layer in result.sim['layers']) / result.cycles:.1%}" for key in keys)]


def main() -> int:
    parser = case_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=GOALS, default=list(GOALS), metavar="NAME")
    parser.add_argument(
        "--no-synth", dest="synth", action="store_false", help="skip Yosys, which takes most of the time"
    )
    parser.add_argument("--precision", default="int8", help="the targets are for int8")
    parser.add_argument("--jobs", type=int, default=1, help="networks at a time; more than one spoils the wall times")
    options = parser.parse_args()

    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda name: measure(name, options), options.only))
    print_table(
        ["Network", "Cycles", "Target", "Estimate", "Temporaries, bytes", "Peer"], list(map(speed_row, results))
    )
    print_table(["Network", "DSP", "BRAM36", "LUT", "LUT levels", "`build`"], list(map(cost_row, results)))
    print_table(["Network", "Waits for weights", "loads", "stores", "banks"], list(map(stall_row, results)))
    return verdict([line for result in results for line in misses(result)])


if __name__ == "__main__":
    sys.exit(main())
