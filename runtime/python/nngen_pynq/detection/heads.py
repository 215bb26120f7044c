"""Raw heads with anchors: Darknet's three kinds, and YOLOv5's."""

from __future__ import annotations

import numpy as np

from ..pictures import Array
from .boxes import Boxes, Limits, Outputs, Spec, from_centres, input_size, suppressed


def sigmoid(x: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(x / 2))


def softmax(x: Array) -> Array:
    powers = np.exp(x - x.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def cell_corners(columns: int, rows: int) -> Array:
    return np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1)


def head_rows(head: Spec, values: Array, size: Array) -> Array:
    """A box's centre and size, and then a score for each class."""
    decoding, anchors = head["decoding"], head["anchors"]
    if decoding not in ("yolo", "new_coords", "region", "yolov5"):
        raise ValueError(f"the decoding '{decoding}' is unknown; use the driver in the design's own folder")
    if head["layout"] == "nhwc":
        values = np.moveaxis(values, -1, -3)
    rows, columns = values.shape[-2:]
    cells = values.reshape(len(anchors), -1, rows, columns).transpose(0, 2, 3, 1)
    shares = cells if decoding == "new_coords" else sigmoid(cells)  # That network ends in the sigmoid itself.
    reach = 2 if decoding == "yolov5" else head["scale_xy"]
    centre = (cell_corners(columns, rows) + (shares[..., :2] - 0.5) * reach + 0.5) * size / (columns, rows)
    squares = decoding in ("new_coords", "yolov5")
    growth = (2 * shares[..., 2:4]) ** 2 if squares else np.exp(np.minimum(cells[..., 2:4], 10))
    scores = shares[..., 4:5] * (softmax(cells[..., 5:]) if decoding == "region" else shares[..., 5:])
    table = np.concatenate([centre, growth * np.reshape(anchors, (-1, 1, 1, 2)), scores], axis=-1)
    return np.asarray(table.reshape(-1, table.shape[-1]))


def read_heads(spec: Spec, outputs: Outputs, limits: Limits) -> Boxes:
    table = np.concatenate([head_rows(head, outputs[head["output"]], input_size(spec)) for head in spec["heads"]])
    # Darknet reports a box for each class that scores enough.
    limits = limits._replace(every_class=limits.every_class or spec["kind"] == "darknet")
    return suppressed(from_centres(table), table[:, 4:], table[:, :0], limits)
