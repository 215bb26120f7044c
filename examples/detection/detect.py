#!/usr/bin/env python3
"""Finds objects with a compiled detector, prints them and draws their boxes, keypoints and masks."""

import argparse
import itertools
import json
import subprocess
import sys
from pathlib import Path

from backends import on_board, through_tool
from driver import import_driver
from pictures import camera_frames, caption, with_detections


def anchor_list(text: str) -> list[tuple[float, float]]:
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
    parser.add_argument("--yolo", type=int, choices=[3, 5, 8], help="the version, for a design without a decoder")
    parser.add_argument("--anchors", type=anchor_list, default=[], metavar="W,H,...", help="finest grid's first")
    parser.add_argument("--labels", type=Path, help="a class name on each line (default: the design's)")
    parser.add_argument("--score", type=float, default=0.3, help="the least score to keep (default: 0.3)")
    parser.add_argument("--overlap", type=float, help="the most IoU within a class (default: 0.45, or an SSD's own)")
    return parser.parse_args(arguments)


def run(options: argparse.Namespace) -> None:
    manifest = json.loads((options.design / "manifest.json").read_bytes())
    detection = import_driver(options.design, "nngen_pynq.detection")
    names = detection.read_names(options.labels) if options.labels else None
    decoder = detection.Decoder.of(manifest, names, yolo=options.yolo, anchors=options.anchors)
    read_photo = import_driver(options.design, "nngen_pynq.detection.photos").read_photo
    source = [read_photo(options.photo)] if options.photo else camera_frames(options.camera, options.frames)
    pictures, originals = itertools.tee(source)
    if options.on == "board":
        results = on_board(options.design, pictures)
    else:
        command = [options.tool, "sim" if options.on == "simulator" else "run"]
        results = through_tool(command, options.design, decoder.spec["ports"], pictures)
    for frame, (outputs, picture) in enumerate(zip(results, originals, strict=True)):
        detections = decoder(outputs, picture.shape, score=options.score, overlap=options.overlap)
        for found in detections:
            print(f"frame {frame}: {caption(found)} at {tuple(round(edge) for edge in found.box)}")
        if not detections:
            print(f"frame {frame}: nothing scores {options.score} or more")
        with_detections(picture, detections).save(options.output)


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
