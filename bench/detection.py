#!/usr/bin/env python3
"""Measures a detector's COCO mAP, as imported and as built. Needs nngen_cpp with its extra `detection`."""

import argparse
from pathlib import Path

import nngen_cpp
from common import ROOT, print_table, run_tool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Any other option goes to `nngen-cpp build`.")
    parser.add_argument("model", type=Path)
    parser.add_argument("photos", type=Path)
    parser.add_argument("labels", type=Path, help="COCO's JSON, or a folder of YOLO's text files")
    parser.add_argument("--names", type=Path, help="the labels' name for each of the model's classes")
    parser.add_argument("--board", default="ultra96")
    parser.add_argument("--tool", type=Path, default=ROOT / "build/nngen-cpp")
    parser.add_argument("--work", type=Path, default=ROOT / "build/bench", help="where the designs go")
    options, build_options = parser.parse_known_args()
    folder = options.work / f"{options.model.name}-photos"
    run_tool(options.tool, "build", options.model, "--board", options.board, "-o", folder, *build_options)
    design, rows = nngen_cpp.load(folder), []
    for name, as_imported in (("as imported", True), ("as built", False)):
        figures = nngen_cpp.coco_map(design, options.photos, options.labels, float=as_imported, names=options.names)
        rows.append([name, f"{figures['map']:.1f}%", f"{figures['map50']:.1f}%"])
    print_table([f"{options.model.name}, {figures['photos']} photos", "mAP50-95", "mAP50"], rows)


if __name__ == "__main__":
    main()
