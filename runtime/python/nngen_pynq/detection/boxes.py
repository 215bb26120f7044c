"""Boxes in the input's pixels, and non-maximum suppression."""

from __future__ import annotations

from typing import Any, Dict, NamedTuple

import numpy as np

from ..pictures import Array

Spec = Dict[str, Any]  # The manifest's "decoder".
Outputs = Dict[str, Array]  # Real values, by their role in the spec.

MOST_CANDIDATES = 30000


class Limits(NamedTuple):
    score: float
    overlap: float | None  # None for the model's own, or else the usual.
    most: int
    every_class: bool


class Boxes(NamedTuple):
    corners: Array  # (N, 4): left, top, right and bottom.
    labels: Array
    scores: Array
    extras: Array  # (N, any): keypoints or the weights of masks.

    def take(self, rows: Array) -> Boxes:
        return Boxes(*(column[rows] for column in self))


def input_size(spec: Spec) -> Array:
    return np.array([spec["input"]["width"], spec["input"]["height"]])


def from_centres(boxes: Array) -> Array:
    return np.concatenate([boxes[:, :2] - boxes[:, 2:4] / 2, boxes[:, :2] + boxes[:, 2:4] / 2], axis=1)


def area(corners: Array) -> Array:
    return np.asarray(np.prod(np.maximum(corners[..., 2:] - corners[..., :2], 0), axis=-1))


def overlap(box: Array, others: Array) -> Array:
    """Intersection over union."""
    shared = area(np.concatenate([np.maximum(box[:2], others[:, :2]), np.minimum(box[2:], others[:, 2:])], axis=1))
    return np.asarray(shared / np.maximum(area(box) + area(others) - shared, 1e-9))


def best_first(scores: Array) -> Array:
    return np.argsort(-scores, kind="stable")


def survivors(corners: Array, scores: Array, groups: Array, most_overlap: float, most: int) -> Array:
    """The rows that no better box of their group overlaps too much, the best first."""
    kept: list[int] = []
    left = best_first(scores)[:MOST_CANDIDATES]
    while left.size > 0 and len(kept) < most:
        best, left = left[0], left[1:]
        kept.append(best)
        rivals = np.flatnonzero(groups[left] == groups[best])
        left = np.delete(left, rivals[overlap(corners[best], corners[left[rivals]]) > most_overlap])
    return np.array(kept, int)


def suppressed(corners: Array, scores: Array, extras: Array, limits: Limits) -> Boxes:
    """`scores` has a column for each class."""
    if limits.every_class:
        rows, labels = np.nonzero(scores >= limits.score)
    else:
        rows = np.flatnonzero(scores.max(axis=1) >= limits.score)
        labels = scores[rows].argmax(axis=1)
    most_overlap = 0.45 if limits.overlap is None else limits.overlap
    kept = survivors(corners[rows], scores[rows, labels], labels, most_overlap, limits.most)
    rows, labels = rows[kept], labels[kept]
    return Boxes(corners[rows], labels, scores[rows, labels], extras[rows])


def misread(spec: Spec, evidence: str) -> ValueError:
    return ValueError(f"these are not outputs for the decoder {spec['kind']}: {evidence}; build with another --decoder")


def check_scores(spec: Spec, scores: Array) -> None:
    """The margin is for the noise of quantization."""
    if scores.size > 0 and not -0.25 <= scores.min() <= scores.max() <= 1.25:
        raise misread(spec, f"their scores would run from {scores.min():.3g} to {scores.max():.3g}")
