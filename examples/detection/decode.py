"""From a YOLO's outputs to boxes in the photo. Needs NumPy only."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Size = tuple[int, int]  # Width, height.
Anchors = list[tuple[float, float]]  # Width and height, in the input's pixels.


@dataclass(frozen=True)
class Candidates:
    boxes: Array  # (N, 4): centre x, centre y, width and height, in the input's pixels.
    scores: Array  # (N, classes)


@dataclass(frozen=True)
class Detection:
    box: tuple[float, float, float, float]  # Left, top, right and bottom, in the photo's pixels.
    label: int
    score: float


def sigmoid(x: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(x / 2))


def softmax(x: Array) -> Array:
    powers = np.exp(x - x.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def raw_head(head: Array, anchors: Anchors, input_size: Size, decoding: str, scale_xy: float = 1) -> Candidates:
    """Takes (1, anchors x (5 + classes), rows, columns). `decoding` is the manifest's, or "yolov5"."""
    if decoding not in ("yolo", "new_coords", "region", "yolov5"):
        raise ValueError(f"the decoding '{decoding}' is unknown; use the example that came with the tool")
    channels, rows, columns = head.shape[-3:]
    if channels % len(anchors) != 0 or channels < 6 * len(anchors):
        raise ValueError(f"a head of {channels} channels cannot hold {len(anchors)} anchors; check the anchors")
    cells = head.reshape(len(anchors), -1, rows, columns).transpose(0, 2, 3, 1)
    corner = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1)
    shares = cells if decoding == "new_coords" else sigmoid(cells)  # That network ends in the sigmoid itself.
    reach = 2 if decoding == "yolov5" else scale_xy
    centre = (corner + (shares[..., :2] - 0.5) * reach + 0.5) * np.divide(input_size, (columns, rows))
    squares = decoding in ("new_coords", "yolov5")
    growth = (2 * shares[..., 2:4]) ** 2 if squares else np.exp(np.minimum(cells[..., 2:4], 10))
    boxes = np.concatenate([centre, growth * np.reshape(anchors, (-1, 1, 1, 2))], axis=-1)
    scores = shares[..., 4:5] * (softmax(cells[..., 5:]) if decoding == "region" else shares[..., 5:])
    return Candidates(boxes.reshape(-1, 4), scores.reshape(-1, scores.shape[-1]))


def raw_heads(heads: list[Array], anchors: Anchors, input_size: Size, decoding: str) -> list[Candidates]:
    """Shares the anchors out evenly: the first ones go to the finest grid."""
    if not anchors or len(anchors) % len(heads) != 0:
        raise ValueError(f"{len(heads)} heads cannot share {len(anchors)} anchors; give the same number for each")
    count = len(anchors) // len(heads)
    finest_first = sorted(heads, key=lambda head: -head.shape[-1])
    return [raw_head(h, anchors[i * count : (i + 1) * count], input_size, decoding) for i, h in enumerate(finest_first)]


def yolov5_output(output: Array) -> Candidates:
    """Takes (1, N, 5 + classes)."""
    rows = output.reshape(-1, output.shape[-1])
    return Candidates(rows[:, :4], rows[:, 4:5] * rows[:, 5:])


def yolov8_output(output: Array) -> Candidates:
    """Takes (1, 4 + classes, N)."""
    rows = output.reshape(-1, output.shape[-1]).T
    return Candidates(rows[:, :4], rows[:, 4:])


def area(corners: Array) -> Array:
    return np.asarray(np.prod(np.maximum(corners[..., 2:] - corners[..., :2], 0), axis=-1))


def shared_area(box: Array, others: Array) -> Array:
    return area(np.concatenate([np.maximum(box[:2], others[:, :2]), np.minimum(box[2:], others[:, 2:])], axis=1))


def overlap(box: Array, others: Array) -> Array:
    """Intersection over union of boxes given by their corners."""
    shared = shared_area(box, others)
    return np.asarray(shared / np.maximum(area(box) + area(others) - shared, 1e-9))


def photo_corners(boxes: Array, input_size: Size, photo_size: Size, letterbox: bool) -> Array:
    fitted = np.array(input_size)
    if letterbox:
        fitted = np.floor(np.multiply(photo_size, min(np.divide(input_size, photo_size))) + 0.5).clip(1)
    margin, zoom = (input_size - fitted) // 2, photo_size / fitted
    ends = [(boxes[:, :2] + side * boxes[:, 2:] - margin) * zoom for side in (-0.5, 0.5)]
    return np.concatenate([end.clip(0, photo_size) for end in ends], axis=1)


def detect(
    candidates: list[Candidates],
    input_size: Size,
    photo_size: Size,
    letterbox: bool = False,
    least_score: float = 0.3,
    most_overlap: float = 0.45,
    most: int = 100,
) -> list[Detection]:
    """Non-maximum suppression within each class; the best detection comes first."""
    scores = np.concatenate([part.scores for part in candidates])
    rows, labels = np.nonzero(scores >= least_score)
    boxes = np.concatenate([part.boxes for part in candidates])[rows]
    corners, scores = photo_corners(boxes, input_size, photo_size, letterbox), scores[rows, labels]
    found: list[Detection] = []
    left = np.argsort(-scores, kind="stable")
    while left.size > 0 and len(found) < most:
        best, left = left[0], left[1:]
        found.append(Detection(tuple(corners[best].tolist()), int(labels[best]), float(scores[best])))
        left = left[(labels[left] != labels[best]) | (overlap(corners[best], corners[left]) <= most_overlap)]
    return found
