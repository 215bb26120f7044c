"""Photos with their true boxes, from COCO's JSON or YOLO's text files."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

import numpy as np
from nngen_pynq.detection import read_names
from nngen_pynq.detection.names import read_text

from .detection import optional_module, photos_in
from .errors import InputError
from .listener import warn

EXIF_ORIENTATION = 0x0112


class TrueBox(NamedTuple):
    category: int
    box: list[float]  # Left, top, width and height in the upright photo.
    area: float
    is_crowd: bool = False


@dataclass(frozen=True)
class LabelledPhotos:
    boxes: dict[Path, list[TrueBox]]
    categories: dict[int, str] | None  # With "" for no name. None if they are the model's own numbers.


def stored_form(photo: Path) -> tuple[int, int, int]:
    """The width and height as stored, and the EXIF orientation."""
    with optional_module("PIL.Image").open(photo) as image:
        return image.width, image.height, image.getexif().get(EXIF_ORIENTATION, 1)


def upright_box(box: list[float], width: int, height: int, orientation: int) -> list[float]:
    """For the orientations 5 to 8, which swap the sides."""
    left, top, across, down = box
    return [
        height - top - down if orientation in (6, 7) else top,
        width - left - across if orientation in (7, 8) else left,
        down,
        across,
    ]


def coco_boxes(photo: Path, entry: dict[str, Any], annotations: list[dict[str, Any]]) -> list[TrueBox]:
    width, height, orientation = stored_form(photo)
    upright = (height, width) if orientation in (5, 6, 7, 8) else (width, height)
    labelled = (int(entry.get("width") or upright[0]), int(entry.get("height") or upright[1]))
    if labelled not in (upright, (width, height)):
        raise InputError(
            f"'{photo}' has {upright[0]} x {upright[1]} pixels, but was labelled at {labelled[0]} x {labelled[1]}; "
            "give the photos that were labelled"
        )
    boxes = []
    for annotation in annotations:
        left, top, across, down = box = [float(number) for number in annotation["bbox"]]
        if labelled != upright:  # The labelling tool ignored the orientation.
            box = upright_box(box, width, height, orientation)
        area = float(annotation.get("area") or across * down)
        boxes.append(TrueBox(int(annotation["category_id"]), box, area, bool(int(annotation.get("iscrowd") or 0))))
    return boxes


def coco_photos(folder: Path, labels: dict[str, Any]) -> LabelledPhotos:
    annotations: dict[Any, list[dict[str, Any]]] = {}
    for annotation in labels["annotations"]:
        annotations.setdefault(str(annotation["image_id"]), []).append(annotation)
    boxes = {}
    for entry in labels["images"]:
        name = PureWindowsPath(entry["file_name"])  # It takes either slash.
        photo = next((path for path in (folder / name.as_posix(), folder / name.name) if path.is_file()), None)
        if photo:
            boxes[photo] = coco_boxes(photo, entry, annotations.get(str(entry["id"]), []))
    if not boxes:
        raise InputError(f"'{folder}' holds none of the {len(labels['images'])} labelled photos; give their folder")
    if len(boxes) < len(labels["images"]):
        warn(f"'{folder}' holds only {len(boxes)} of the {len(labels['images'])} labelled photos")
    return LabelledPhotos(boxes, {int(entry["id"]): entry.get("name") or "" for entry in labels["categories"]})


def read_coco(folder: Path, file: Path) -> LabelledPhotos:
    text = read_text(file)
    try:
        return coco_photos(folder, json.loads(text))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(f"'{file}' is not COCO's JSON of images, annotations and categories: {cause}") from error


def yolo_box(line: str, size: tuple[int, int], keypoint_values: int) -> TrueBox:
    """Behind its class, a line has a box, a box and keypoints, or a polygon."""
    label, *numbers = (float(word) for word in line.split())
    if len(numbers) in (4, 4 + keypoint_values) or (len(numbers) >= 7 and len(numbers) % 2 == 1):
        centre, sides = np.array(numbers[:2]), np.array(numbers[2:4])
    elif len(numbers) >= 6:
        points = np.reshape(numbers, (-1, 2))
        centre, sides = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
    else:
        raise ValueError(f"it has {1 + len(numbers)} numbers")
    if not label.is_integer() or label < 0:
        raise ValueError("its class is no whole number from 0 up")
    if not all(-0.01 <= share <= 1.05 for share in (*centre, *sides)):
        raise ValueError("its box is not in shares of the photo's sides")
    box = np.concatenate([centre - sides / 2, sides]) * np.tile(size, 2)
    return TrueBox(int(label), box.tolist(), float(box[2] * box[3]))


def yolo_boxes(photo: Path, file: Path, keypoint_values: int) -> list[TrueBox]:
    width, height, orientation = stored_form(photo)
    size = (height, width) if orientation in (5, 6, 7, 8) else (width, height)
    boxes = []
    for number, line in enumerate(read_text(file).splitlines(), 1):
        try:
            boxes += [yolo_box(line, size, keypoint_values)] if line.strip() else []
        except ValueError as error:
            raise InputError(f"'{file}', line {number}, is not CLASS X Y WIDTH HEIGHT: {error}") from error
    return boxes


def read_yolo(folder: Path, labels: Path, keypoint_values: int) -> LabelledPhotos:
    """A photo without a file shows nothing."""
    files = {photo: labels / photo.relative_to(folder).with_suffix(".txt") for photo in photos_in(folder)}
    if not any(file.is_file() for file in files.values()):
        raise InputError(f"'{labels}' has no .txt file for any photo in '{folder}'; give the folder of their labels")
    boxes = {photo: yolo_boxes(photo, file, keypoint_values) if file.is_file() else [] for photo, file in files.items()}
    names = labels / "classes.txt"
    return LabelledPhotos(boxes, dict(enumerate(read_names(names))) if names.is_file() else None)
