#!/usr/bin/env python3
"""Builds, co-simulates and synthesises the benchmark networks, and prints them beside their targets."""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from common import Cost, case_parser, print_table, run_tool, verdict


@dataclass(frozen=True)
class Goal:
    cycles: int | None = None
    temporaries: int | None = None


ULTRA96, DOUBLED, KV260 = ("ultra96", False, 1), ("ultra96", True, 1), ("kv260", True, 2)  # Board, clock and ports.
GOALS = {
    "yolov3tiny": {ULTRA96: Goal(5_800_000, 1_200_000), DOUBLED: Goal(3_150_000), KV260: Goal(1_050_000)},
    "resnet18": {ULTRA96: Goal(3_860_000), DOUBLED: Goal(2_250_000), KV260: Goal(780_000)},
    "resnet50": {ULTRA96: Goal(8_600_000), DOUBLED: Goal(5_000_000), KV260: Goal(1_650_000)},
    "mobilenetv2": {ULTRA96: Goal(1_420_000), DOUBLED: Goal(1_020_000), KV260: Goal(480_000)},
    "yolov5s": {ULTRA96: Goal(17_100_000, 5_100_000), DOUBLED: Goal(9_200_000), KV260: Goal(2_900_000)},
    "yolov5s_csp": {ULTRA96: Goal(19_800_000)},
    "yolov8s": {ULTRA96: Goal(29_800_000, 5_100_000), DOUBLED: Goal(15_900_000), KV260: Goal(4_900_000)},
    "micro_resnet": {ULTRA96: Goal(25_000, 0)},
}
NETWORKS = list(GOALS)
SYNTHESIS_LIMITS = {
    "logic_levels": 6,
    "max_fanout": 512,
    "cell_delay_ns": 3.0,
    "unregistered_dsps": 0,
    "unregistered_rams": 0,
}
ESTIMATE_TOLERANCE = 0.03


@dataclass(frozen=True)
class Result:
    name: str
    report: dict[str, Any]
    sim: dict[str, Any]
    synth: dict[str, Any] | None
    build: Cost

    @property
    def goal(self) -> Goal:
        system = self.report["board"]["name"], self.report["double_clock"], self.report["axi_ports"]
        return GOALS[self.name].get(system, Goal())

    @property
    def cycles(self) -> int:
        return int(max(self.sim["cycles"]))

    @property
    def temporaries(self) -> int:
        return int(self.report["dram"]["temporaries_bytes"])


def measure(name: str, options: argparse.Namespace) -> Result:
    case, design = options.cases / name, options.work / name
    flags = ["--calibrate", case / "calibration.npy", "--precision", options.precision]
    flags += ["--double-clock"] * options.double_clock + ["--axi-ports", options.axi_ports]
    cost = run_tool(options.tool, "build", f"{case}.onnx", "--board", options.board, "-o", design, *flags)
    run_tool(options.tool, "sim", design, "--input", case / "input.npy")
    if options.synth:
        run_tool(options.tool, "synth", design, "--timing")
    print(f"measured {name}", file=sys.stderr)
    report, sim = (json.loads((design / file).read_text()) for file in ("report.json", "out/sim.json"))
    return Result(name, report, sim, json.loads((design / "synth.json").read_text()) if options.synth else None, cost)


def misses(result: Result) -> list[str]:
    error = abs(result.report["estimated_cycles"] - result.cycles)
    limits = [
        ("cycles", result.cycles, result.goal.cycles),
        ("temporaries", result.temporaries, result.goal.temporaries),
        ("estimate's error in cycles", error, result.cycles * ESTIMATE_TOLERANCE),
    ]
    if result.synth:
        most = result.report["board"]["budget"] | SYNTHESIS_LIMITS
        limits += [(key, result.synth[key], limit) for key, limit in most.items()]
        for key, estimate in result.report["resources"].items():
            error = abs(estimate - result.synth[key])
            limits.append((f"estimate's error in {key}", error, result.synth[key] * ESTIMATE_TOLERANCE))
    return [
        f"{result.name}: {what} {value:,}, over {limit:,}"
        for what, value, limit in limits
        if limit is not None and value > limit
    ]


def speed_row(result: Result) -> list[str]:
    error = result.report["estimated_cycles"] / result.cycles - 1
    mhz = result.report["board"]["clock_mhz"]
    return [
        result.name,
        f"{result.cycles:,}",
        f"{result.goal.cycles:,}" if result.goal.cycles else "",
        f"{error:+.1%}",
        f"{result.cycles / mhz / 1000:.1f} at {mhz:g} MHz",
        f"{result.temporaries:,}",
        f"{result.build.seconds:.1f} s, {result.build.megabytes:.0f} MB",
    ]


def cost_row(result: Result) -> list[str]:
    estimates = [f"{result.report['resources'][key]:,g}" for key in ("dsp", "bram36", "uram", "lut")]
    keys = ("lut", "logic_levels", "max_fanout", "cell_delay_ns")
    return [result.name, *estimates, *(f"{result.synth[key]:,g}" if result.synth else "" for key in keys)]


def stall_row(result: Result) -> list[str]:
    keys = ("weight_wait", "load_wait", "store_wait", "bank_wait")
    return [result.name, *(f"{sum(layer[key] for layer in result.sim['layers']) / result.cycles:.1%}" for key in keys)]


def main() -> int:
    parser = case_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=NETWORKS, default=NETWORKS, metavar="NAME")
    parser.add_argument("--double-clock", action="store_true")
    parser.add_argument("--axi-ports", default="1")
    parser.add_argument(
        "--no-synth", dest="synth", action="store_false", help="skip Yosys, which takes most of the time"
    )
    parser.add_argument("--precision", default="int8", help="the targets are for int8")
    parser.add_argument("--jobs", type=int, default=1, help="networks at a time; more than one spoils the wall times")
    options = parser.parse_args()

    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda name: measure(name, options), options.only))
    speeds = ["Network", "Cycles", "Target", "Estimate", "ms", "Temporaries, bytes", "`build`"]
    print_table(speeds, list(map(speed_row, results)))
    costs = ["Network", "DSP", "BRAM36", "URAM", "LUT, estimated", "LUT", "LUT levels", "Fan-out", "Cell delay, ns"]
    print_table(costs, list(map(cost_row, results)))
    print_table(["Network", "Waits for weights", "loads", "stores", "banks"], list(map(stall_row, results)))
    return verdict([line for result in results for line in misses(result)])


if __name__ == "__main__":
    sys.exit(main())
