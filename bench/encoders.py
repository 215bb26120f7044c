#!/usr/bin/env python3
"""Builds trained transformers and prints their accuracy and cycles, beside their targets where they have any.

The cases are laid out as for host_parts.py; encoder_cases.py makes those from the model hub. Missing ones are left out.
"""

import argparse
import json
import sys
from dataclasses import dataclass

import numpy as np
from common import case_parser, print_table, run_tool, verdict
from host_parts import PRODUCTS, Arrays, arrays_in, named, sqnr_db


@dataclass(frozen=True)
class Encoder:
    name: str
    build: tuple[str, ...] = ()
    mean_cosine: float = 0
    least_cosine: float = 0
    least_db: float = -np.inf
    most_cycles: float = np.inf


ENCODERS = [
    Encoder("fused_attention", least_db=25),
    Encoder("minilm", mean_cosine=0.99, least_cosine=0.98, most_cycles=3_600_000),
    Encoder("minilm", ("--double-clock",), 0.99, 0.98, most_cycles=2_300_000),
    *map(
        Encoder,
        ["e5_small_script", "e5_small_dynamo", "e5_small_fused", "distilbert", "mpnet", "dinov2_small", "whisper_tiny"],
    ),
]


def cosines(expected: Arrays, actual: Arrays, inputs: Arrays) -> tuple[list[float], float]:
    """Of each frame's mean over its real tokens, and the mean over those tokens themselves."""
    ((name, wanted),) = expected.items()
    real = inputs.get("attention_mask", np.ones(wanted.shape[:2]))[..., None]
    units = [
        [
            rows / np.linalg.norm(rows, axis=-1, keepdims=True)
            for rows in ((states * real).sum(1), states[real[..., 0] > 0])
        ]
        for states in (wanted, actual[name])
    ]
    pooled, tokens = ((ours * theirs).sum(-1) for ours, theirs in zip(*units, strict=True))
    return pooled.tolist(), float(tokens.mean())


def measure(encoder: Encoder, options: argparse.Namespace) -> tuple[list[str], list[str]]:
    data, design = options.cases / encoder.name, options.work / "".join([encoder.name, *encoder.build])
    inputs, expected = arrays_in(data / "input"), arrays_in(data / "expected")
    shapes = [f"--input-shape={name}={'x'.join(map(str, array[:1].shape))}" for name, array in inputs.items()]
    flags = [*named("--calibrate", data / "calibration"), *shapes, *encoder.build]
    run_tool(options.tool, "build", f"{data}.onnx", "--board", options.board, "-o", design, *flags)
    run_tool(options.tool, "run", design, *named("--input", data / "input"))
    actual, report = arrays_in(design / "out"), json.loads((design / "report.json").read_text())
    (pooled, tokens), decibels = cosines(expected, actual, inputs), sqnr_db(expected, actual)
    cycles, simulated = report["estimated_cycles"], report["estimated_cycles"] <= options.simulate_up_to
    if simulated:
        (design / "first").mkdir(exist_ok=True)
        for name, array in inputs.items():
            np.save(design / "first" / name, array[:1])
        run_tool(options.tool, "sim", design, *named("--input", design / "first"))
        (cycles,) = json.loads((design / "out/sim.json").read_text())["cycles"]
    host = {name for part in report["host"] for name in part["operators"]}
    checks = {
        f"a mean cosine of {np.mean(pooled):.4f}": np.mean(pooled) >= encoder.mean_cosine,
        f"a least cosine of {min(pooled):.4f}": min(pooled) >= encoder.least_cosine,
        f"{decibels:.1f} dB": decibels >= encoder.least_db,
        f"{cycles:,} cycles": cycles <= encoder.most_cycles,
        f"{sorted(host)} on the host": PRODUCTS.isdisjoint(host),
    }
    figures = [f"{np.mean(pooled):.4f}", f"{min(pooled):.4f}", f"{tokens:.4f}", f"{decibels:.1f}"]
    row = [
        " ".join([encoder.name, *encoder.build]),
        *figures,
        f"{cycles:,}{'' if simulated else ' (estimate)'}",
        ", ".join(sorted(host)),
    ]
    print(row, file=sys.stderr)
    return row, [f"{encoder.name}: {text}" for text, holds in checks.items() if not holds]


def main() -> int:
    parser = case_parser(__doc__)
    parser.add_argument("--simulate-up-to", type=float, default=2e7, help="longer frames keep their estimate")
    options = parser.parse_args()
    results = [measure(encoder, options) for encoder in ENCODERS if (options.cases / encoder.name).is_dir()]
    header = ["Case", "Pooled cosine", "Least", "Cosine of tokens", "dB", "Cycles", "On the host"]
    print_table(header, [row for row, _ in results])
    return verdict([line for _, misses in results for line in misses])


if __name__ == "__main__":
    sys.exit(main())
