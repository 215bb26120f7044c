#!/usr/bin/env python3
"""Co-simulates models that came quantized or as TFLite files, and compares them with their expected outputs."""

import json
import sys
from pathlib import Path

import numpy as np
from accuracy import sqnr
from common import case_parser, print_table, run_tool, verdict

ONNX_CASES = ["mlperf_resnet8_qdq", "mlperf_vww_qdq", "shufflenet_v2_int8"]
LEAST_DB = {"mlperf_resnet8_qdq": 15, "mlperf_resnet8_int8": 15, "mlperf_ad_int8": 38}
USUAL_LEAST_DB, CLEAR_LEAD = 20, 0.3


def measure(model: Path, tool: Path, board: str, design: Path) -> tuple[float, int, int, int]:
    """SQNR on real values; frames with a clear top class, and how many of those differ; cycles."""
    case = model.with_suffix("")
    needs_data = "float" in case.name or "hybrid" in case.name
    calibration: list[str | Path] = ["--calibrate", case / "calibration.npy"] if needs_data else []
    run_tool(tool, "build", model, "--board", board, "-o", design, *calibration)
    run_tool(tool, "sim", design, "--input", case / "input.npy")
    (port,) = json.loads((design / "manifest.json").read_text())["outputs"]
    meaning = port.get("model_quantization", {"scale": 1, "zero_point": 0})
    expected, actual = (
        (np.load(folder / port["file"]).astype(np.float32) - meaning["zero_point"]) * meaning["scale"]
        for folder in (case / "expected", design / "out")
    )
    ranked = np.sort(expected)
    clear = ranked[:, -1] - ranked[:, -2] >= CLEAR_LEAD
    differing = clear & (expected.argmax(1) != actual.argmax(1))
    cycles = max(json.loads((design / "out/sim.json").read_text())["cycles"])
    return sqnr(expected, actual), int(clear.sum()), int(differing.sum()), cycles


def main() -> int:
    parser = case_parser(__doc__)
    parser.add_argument("tflite", type=Path, help="folder with NAME.tflite, NAME/input.npy and NAME/expected/")
    options = parser.parse_args()

    rows, misses = [], []
    for model in [*(options.cases / f"{name}.onnx" for name in ONNX_CASES), *sorted(options.tflite.glob("*.tflite"))]:
        decibels, clear, differing, cycles = measure(model, options.tool, options.board, options.work / model.stem)
        least = LEAST_DB.get(model.stem, USUAL_LEAST_DB)
        rows.append([model.name, f"{decibels:.1f}", f"{least}", f"{clear - differing} of {clear}", f"{cycles:,}"])
        if decibels < least or differing:
            misses.append(f"{model.name}: {decibels:.1f} dB, and {differing} other top classes")
    print_table(["Model", "SQNR, dB", "Target", "Same top class, where it leads by 0.3", "Cycles"], rows)
    return verdict(misses)


if __name__ == "__main__":
    sys.exit(main())
