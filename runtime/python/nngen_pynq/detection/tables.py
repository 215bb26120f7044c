"""Tables with a box for each cell or anchor: YOLOv5, YOLOX, and YOLOv8 and its successors."""

from __future__ import annotations

import numpy as np

from ..pictures import Array
from .boxes import Boxes, Limits, Outputs, Spec, check_scores, from_centres, input_size, misread, suppressed
from .heads import cell_corners


def table_of(outputs: Outputs) -> Array:
    return outputs["table"].reshape(outputs["table"].shape[-2:])


def pixels_per_unit(points: Array, size: Array) -> Array:
    """TFLite exports give shares of the input's sides, and no file says so. But there is a row for every part of
    the picture, whatever it shows, so the points reach either about 1 or about the input's size."""
    return size if points.max() < size.max() / 8 else np.ones(2)


def grid(spec: Spec) -> tuple[Array, Array]:
    """Each row's cell and stride."""
    grids = [cell_corners(*-(-input_size(spec) // stride)).reshape(-1, 2) for stride in spec["strides"]]
    return np.concatenate(grids), np.repeat(spec["strides"], [len(cells) for cells in grids])[:, None]


def holds_offsets(spec: Spec, table: Array) -> bool:
    """Whether the centres count from their cells. Otherwise they grow with the cells' places."""
    cells, strides = grid(spec)
    places, centres = ((cells + 0.5) * strides).ravel(), table[:, :2].ravel()
    if np.abs(centres).max() >= input_size(spec).max() / 2:
        return False
    return bool(centres.std() == 0 or np.corrcoef(places, centres)[0, 1] < 0.7)


def with_objectness(spec: Spec, boxes: Array, table: Array, limits: Limits) -> Boxes:
    check_scores(spec, table[:, 4:])
    return suppressed(from_centres(boxes), table[:, 4:5] * table[:, 5:], table[:, :0], limits)


def read_yolov5(spec: Spec, outputs: Outputs, limits: Limits) -> Boxes:
    table = table_of(outputs)
    if "strides" in spec and holds_offsets(spec, table):
        raise misread(spec, "their boxes count from their cells, as for yolox")
    unit = pixels_per_unit(table[:, :2], input_size(spec))
    return with_objectness(spec, table[:, :4] * np.tile(unit, 2), table, limits)


def read_yolox(spec: Spec, outputs: Outputs, limits: Limits) -> Boxes:
    table = table_of(outputs)
    if not holds_offsets(spec, table):
        raise misread(spec, "their boxes are already decoded, as for yolov5")
    cells, strides = grid(spec)
    boxes = np.concatenate([table[:, :2] + cells, np.exp(np.minimum(table[:, 2:4], 10))], axis=1) * strides
    return with_objectness(spec, boxes, table, limits)


def read_yolov8(spec: Spec, outputs: Outputs, limits: Limits) -> Boxes:
    table = table_of(outputs) if spec["transposed"] else table_of(outputs).T
    size = input_size(spec)
    boxes, scores, extras = np.split(table, [4, 4 + spec["classes"]], axis=1)
    check_scores(spec, scores)
    if "keypoints" in spec:
        points = extras.reshape(-1, *spec["keypoints"]).copy()
        check_scores(spec, points[..., 2:])
        # Some releases normalise the boxes and not the keypoints.
        points[..., :2] *= pixels_per_unit(points[..., :2], size)
        extras = points.reshape(extras.shape)
    return suppressed(from_centres(boxes * np.tile(pixels_per_unit(boxes[:, :2], size), 2)), scores, extras, limits)
