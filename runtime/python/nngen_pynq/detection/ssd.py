"""The work of TFLite_Detection_PostProcess, from its options and anchors."""

from __future__ import annotations

import functools

import numpy as np

from ..pictures import Array
from .boxes import Boxes, Limits, Outputs, Spec, best_first, from_centres, input_size, survivors


@functools.lru_cache(maxsize=4)
def anchor_table(text: str) -> Array:
    return np.array(text.split(), float).reshape(-1, 4)


def corners_of(spec: Spec, encodings: Array) -> Array:
    """Anchors and encodings go y, x, height, width."""
    anchors, steps = anchor_table(spec["anchors"]), encodings[:, :4] / spec["scales"]
    centres = anchors[:, :2] + steps[:, :2] * anchors[:, 2:]
    sizes = anchors[:, 2:] * np.exp(np.minimum(steps[:, 2:], 10))
    return from_centres(np.concatenate([centres[:, ::-1], sizes[:, ::-1]], axis=1) * np.tile(input_size(spec), 2))


def read_ssd(spec: Spec, outputs: Outputs, limits: Limits) -> Boxes:
    corners = corners_of(spec, outputs["boxes"][0])
    scores = outputs["scores"][0, :, -spec["classes"] :]  # Any other column is the background's.
    least = max(limits.score, spec["least_score"])
    most_overlap = spec["most_overlap"] if limits.overlap is None else limits.overlap

    def best_rows(column: Array, most: int) -> Array:
        rows = np.flatnonzero(column >= least)
        return np.asarray(rows[survivors(corners[rows], column[rows], np.zeros_like(rows), most_overlap, most)])

    if spec["within_classes"]:
        kept = [best_rows(column, min(spec["most_of_a_class"], spec["most"])) for column in scores.T]
        rows, labels = np.concatenate(kept), np.repeat(np.arange(len(kept)), [len(each) for each in kept])
        most = min(limits.most, spec["most"])
    else:
        rows = best_rows(scores.max(axis=1), spec["most"])
        ranks = best_first(scores[rows])[:, : spec["classes_of_a_box"]]
        rows, labels, most = np.repeat(rows, ranks.shape[1]), ranks.ravel(), limits.most
    boxes = Boxes(corners[rows], labels, scores[rows, labels], corners[rows, :0])
    order = best_first(boxes.scores)
    return boxes.take(order[boxes.scores[order] >= limits.score][:most])
