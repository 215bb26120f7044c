"""COCO's mean average precision of a design's boxes, as pycocotools works it out."""

from __future__ import annotations

import builtins
import contextlib
import io
from typing import Any

from nngen_pynq.detection import Decoder

from .design import Design
from .detection import Names, as_input_errors, decoder_of, each_pictures_detections, optional_module
from .errors import InputError
from .frames import PathLike, as_path
from .labelled_photos import LabelledPhotos, read_coco, read_yolo
from .listener import Progress, warn

FIGURES = ("map", "map50", "map75", "map_small", "map_medium", "map_large")  # In pycocotools' order.


class MeanPrecision(dict[str, Any]):
    """`photos`, `classes` and the figures, in percent. A size of object that no photo shows has None."""

    def __repr__(self) -> str:
        figures = f"mAP50-95 {self['map']:.1f}%, mAP50 {self['map50']:.1f}%, mAP75 {self['map75']:.1f}%"
        return f"{figures} on {self['photos']} photo(s) with {self['classes']} class(es)"


def category_of_each_label(decoder: Decoder, labelled: LabelledPhotos, are_names_sure: bool) -> dict[int, int]:
    """By name if both sides have names, and else by order."""
    used = {box.category for boxes in labelled.boxes.values() for box in boxes}
    classes = decoder.spec.get("classes") or len(decoder.names)
    if labelled.categories is None:
        if classes and max(used) >= classes:
            raise InputError(f"the labels hold class {max(used)}, but the model's go from 0 to {classes - 1}")
        return {label: label for label in range(classes or max(used) + 1)}
    if unlisted := used - set(labelled.categories):
        raise InputError(f"the labels use the class {min(unlisted)}, which their list of classes lacks; add it")

    # Where two categories share a name, one is the parent of the other, and has no boxes.
    in_order = sorted(labelled.categories)
    named = {labelled.categories[each].casefold(): each for each in sorted(in_order, key=used.__contains__)}
    names = [name.casefold() for name in decoder.names]
    by_name = {label: named[name] for label, name in enumerate(names) if name and name in named}
    if len(in_order) == classes + 1 and in_order[0] not in used:
        del in_order[0]  # The background, or the parent of all.
    by_order = dict(enumerate(in_order)) if len(in_order) == classes else {}
    if by_order and by_name.items() <= by_order.items() and (by_name or not are_names_sure or set(named) == {""}):
        return by_order
    if not by_name:
        raise InputError(
            "the model's classes match the labels' neither by name nor by number; "
            "give `names`, with the labels' name for each of the model's classes"
        )
    if unknown := sorted(labelled.categories[each] for each in used - set(by_name.values())):
        shown = ", ".join(unknown[:5]) + ", ..." * (len(unknown) > 5)
        warn(f"{len(unknown)} labelled class(es) are left out, as the model has none of their names: {shown}")
    return by_name


def coco_set(photos: int, categories: set[int], boxes: list[dict[str, Any]]) -> Any:
    coco = optional_module("pycocotools.coco").COCO()
    coco.dataset = {
        "images": [{"id": photo} for photo in range(photos)],
        "categories": [{"id": category} for category in sorted(categories)],
        "annotations": [{**box, "id": number} for number, box in enumerate(boxes, 1)],  # It takes 0 for no match.
    }
    coco.createIndex()
    return coco


def coco_figures(photos: int, truth: list[dict[str, Any]], found: list[dict[str, Any]]) -> MeanPrecision:
    categories = {box["category_id"] for box in truth}
    with contextlib.redirect_stdout(io.StringIO()):
        sets = coco_set(photos, categories, truth), coco_set(photos, categories, found)
        evaluation = optional_module("pycocotools.cocoeval").COCOeval(*sets, "bbox")
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    figures = {key: 100 * float(x) if x >= 0 else None for key, x in zip(FIGURES, evaluation.stats, strict=False)}
    return MeanPrecision(photos=photos, classes=len(categories), **figures)


def coco_map(
    design: Design,
    photos: PathLike,
    labels: PathLike,
    *,
    float: bool = False,
    names: Names = None,
    score: builtins.float = 0.001,
    overlap: builtins.float | None = None,
    progress: Progress = None,
) -> MeanPrecision:
    """`photos` is a folder, and `labels` COCO's JSON file or a folder of YOLO's text files.

    With `float`, it is the figure of the imported model."""
    optional_module("pycocotools.cocoeval")  # Before the long part.
    decoder, folder, source = decoder_of(design, names), as_path(photos, "photos"), as_path(labels, "labels")
    keypoints, values = decoder.spec.get("keypoints", (0, 0))
    with as_input_errors():
        labelled = read_yolo(folder, source, keypoints * values) if source.is_dir() else read_coco(folder, source)
    if not any(labelled.boxes.values()):
        raise InputError(f"'{source}' has no box for any photo in '{folder}'")
    are_names_sure = names is not None or decoder.spec.get("names_from") == "model"
    categories = category_of_each_label(decoder, labelled, are_names_sure)
    truth = [
        {"image_id": photo, "category_id": box.category, "bbox": box.box, "area": box.area, "iscrowd": box.is_crowd}
        for photo, boxes in enumerate(labelled.boxes.values())
        for box in boxes
        if box.category in categories.values()
    ]
    if all(box["iscrowd"] for box in truth):
        raise InputError(f"'{source}' has no box of any of the model's classes; check `names`")

    found = []
    limits = {"score": score, "overlap": overlap, "every_class": True, "masks": False}
    results = each_pictures_detections(design, decoder, list(labelled.boxes), float, progress, **limits)
    for photo, detections in enumerate(results):
        for detection in (each for each in detections if each.label in categories):
            left, top, right, bottom = detection.box
            size = [right - left, bottom - top]
            place = {"image_id": photo, "bbox": [left, top, *size], "area": size[0] * size[1]}
            found.append({**place, "category_id": categories[detection.label], "score": detection.score})
    return coco_figures(len(labelled.boxes), truth, found)
