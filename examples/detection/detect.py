#!/usr/bin/env python3
"""Finds objects with a compiled YOLO, prints them and draws their boxes."""

import argparse
import itertools
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from backends import on_board, through_tool
from decode import Anchors, Size, detect
from outputs import candidates
from pictures import camera_frames, read_photo, with_boxes


def anchor_list(text: str) -> Anchors:
    numbers = [float(number) for number in text.split(",")]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def parse_options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("design", type=Path, help="a folder that nngen-cpp build wrote")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--photo", type=Path)
    source.add_argument("--camera", type=int, metavar="NUMBER", help="read through OpenCV")
    parser.add_argument("--frames", type=int, default=1, help="how many to take from the camera (default: 1)")
    parser.add_argument("--on", choices=["reference", "simulator", "board"], default="reference")
    parser.add_argument("-o", "--output", type=Path, default=Path("boxes.png"), help="rewritten for each frame")
    parser.add_argument("--tool", default="nngen-cpp", help="the executable, for the reference and the simulator")
    parser.add_argument("--yolo", type=int, choices=[3, 5, 8], help="the version (default: by the outputs' shapes)")
    parser.add_argument("--anchors", type=anchor_list, default=[], metavar="W,H,...", help="finest grid's first")
    parser.add_argument("--labels", type=Path, help="a class name on each line (default: COCO's, for 80 classes)")
    parser.add_argument("--score", type=float, default=0.3, help="the least score to keep (default: 0.3)")
    parser.add_argument("--overlap", type=float, default=0.45, help="the most IoU within a class (default: 0.45)")
    return parser.parse_args(arguments)


def input_geometry(manifest: dict[str, Any]) -> tuple[Size, bool]:
    """The input's size, and whether pictures are letterboxed."""
    entry, *others = manifest["inputs"]
    if others or entry["image"] is None:
        raise ValueError("the design must have one input, which takes a picture")
    rows, columns = entry["shape"][-3:-1] if entry["image"]["layout"] == "nhwc" else entry["shape"][-2:]
    return (columns, rows), entry["image"]["letterbox"]


def class_names(path: Path | None, classes: int) -> list[str]:
    names = (path or Path(__file__).with_name("coco.txt")).read_text().strip().splitlines()
    if len(names) == classes:
        return names
    if path:
        raise ValueError(f"'{path}' names {len(names)} classes, but the outputs hold {classes}")
    return [f"class {label}" for label in range(classes)]


def run(options: argparse.Namespace) -> None:
    manifest = json.loads((options.design / "manifest.json").read_bytes())
    input_size, letterbox = input_geometry(manifest)
    source = [read_photo(options.photo)] if options.photo else camera_frames(options.camera, options.frames)
    pictures, originals = itertools.tee(source)
    if options.on == "board":
        results = on_board(options.design, pictures)
    else:
        command = [options.tool, "sim" if options.on == "simulator" else "run"]
        results = through_tool(command, options.design, manifest["outputs"], pictures)
    for frame, (outputs, picture) in enumerate(zip(results, originals, strict=True)):
        found = candidates(manifest["outputs"], outputs, input_size, options.yolo, options.anchors)
        names = class_names(options.labels, found[0].scores.shape[1])
        photo_size = (picture.shape[1], picture.shape[0])
        detections = detect(found, input_size, photo_size, letterbox, options.score, options.overlap)
        captions = [f"{names[detection.label]} {detection.score:.2f}" for detection in detections]
        for detection, caption in zip(detections, captions, strict=True):
            print(f"frame {frame}: {caption} at {tuple(round(edge) for edge in detection.box)}")
        if not detections:
            print(f"frame {frame}: nothing scores {options.score} or more")
        with_boxes(picture, detections, captions).save(options.output)


def main(arguments: list[str]) -> int:
    try:
        run(parse_options(arguments))
    except (ValueError, OSError, ImportError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except subprocess.CalledProcessError as error:  # The tool has said why.
        return error.returncode
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
