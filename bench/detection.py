#!/usr/bin/env python3
"""Measures mAP50 of yolo_fastest_1_1, float against the default build, on photos with COCO-style boxes."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from common import ROOT, case_parser, print_table, run_tool

sys.path.append(str(ROOT / "examples/detection"))
from decode import Detection, area, detect, overlap, raw_heads, shared_area  # noqa: E402

MODEL, INPUT_SIZE = "yolo_fastest_1_1", (320, 320)
ANCHORS: list[tuple[float, float]] = [(12, 18), (37, 49), (52, 132), (115, 73), (119, 199), (242, 238)]


def corners(objects: list[dict[str, Any]]) -> Any:
    boxes = np.reshape([entry["bbox"] for entry in objects], (-1, 4))
    return np.concatenate([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]], axis=1)


def average_precision(found: list[tuple[int, Detection]], objects: list[dict[str, Any]]) -> float:
    """Of one class, by COCO's rules: 101 levels of recall, and a detection inside a crowd counts for nothing."""
    unmatched: dict[int, list[dict[str, Any]]] = defaultdict(list)
    crowds: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for entry in objects:
        (crowds if entry["iscrowd"] else unmatched)[entry["image_id"]].append(entry)
    total, hits = sum(map(len, unmatched.values())), []
    for image, detection in sorted(found, key=lambda pair: -pair[1].score):
        box = np.array(detection.box)
        overlaps = overlap(box, corners(unmatched[image]))
        if overlaps.max(initial=0) >= 0.5:
            del unmatched[image][int(overlaps.argmax())]
            hits.append(True)
        elif not np.any(shared_area(box, corners(crowds[image])) >= 0.5 * area(box)):
            hits.append(False)
    recall, precision = np.cumsum(hits) / total, np.cumsum(hits) / np.arange(1, len(hits) + 1)
    return float(np.mean([precision[recall >= level].max(initial=0) for level in np.linspace(0, 1, 101)]))


def map50(results: Path, labels: dict[str, Any]) -> float:
    heads = [np.load(file) for file in results.glob("*.npy")]
    categories = sorted(category["id"] for category in labels["categories"])
    found, objects = defaultdict(list), defaultdict(list)
    for frame, image in enumerate(sorted(labels["images"], key=lambda image: image["file_name"])):
        candidates = raw_heads([head[frame] for head in heads], ANCHORS, INPUT_SIZE, "yolo")
        for detection in detect(candidates, INPUT_SIZE, (image["width"], image["height"]), least_score=0.005):
            found[categories[detection.label]].append((image["id"], detection))
    for entry in labels["annotations"]:
        objects[entry["category_id"]].append(entry)
    present = [category for category, entries in objects.items() if not all(entry["iscrowd"] for entry in entries)]
    return float(np.mean([average_precision(found[category], objects[category]) for category in present]))


def main() -> None:
    parser = case_parser(__doc__)
    parser.add_argument("photos", type=Path, help="folder with calibration/, evaluation/ and evaluation_boxes.json")
    options = parser.parse_args()
    design, photos = options.work / f"{MODEL}-photos", options.photos
    model, calibration = options.cases / f"{MODEL}.onnx", photos / "calibration"
    run_tool(options.tool, "build", model, "--board", options.board, "-o", design, "--calibrate", calibration)
    labels = json.loads((photos / "evaluation_boxes.json").read_text())
    rows = []
    for name, flags in (("float", ["--float"]), ("balanced", [])):
        run_tool(options.tool, "run", design, "--input", photos / "evaluation", "-o", design / name, *flags)
        rows.append([name, f"{100 * map50(design / name, labels):.1f}%"])
    print_table([f"{MODEL}, {len(labels['images'])} photos", "mAP50"], rows)


if __name__ == "__main__":
    main()
