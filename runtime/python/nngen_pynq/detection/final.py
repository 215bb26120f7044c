"""Outputs whose boxes the model has already chosen: YOLOv10's, and those after non-maximum suppression."""

from __future__ import annotations

import numpy as np

from .boxes import Boxes, Limits, Outputs, Spec, best_first, check_scores, input_size, misread

# A box may reach out of the picture, so a share can exceed 1. No frame has all its boxes within so few pixels.
LARGEST_SHARE = 4


def listed_boxes(spec: Spec, outputs: Outputs) -> Boxes:
    if "table" in outputs:
        table = outputs["table"].reshape(outputs["table"].shape[-2:])
        return Boxes(table[:, :4], table[:, 5], table[:, 4], table[:, 6:])
    corners = outputs["boxes"].reshape(-1, 4)
    corners = corners[:, [1, 0, 3, 2]] if spec["kind"] == "nms-yxyx" else corners
    boxes = Boxes(corners, outputs["labels"].ravel(), outputs["scores"].ravel(), corners[:, :0])
    return boxes.take(np.arange(len(corners))[: round(outputs["count"].item())]) if "count" in outputs else boxes


def read_final(spec: Spec, outputs: Outputs, limits: Limits) -> Boxes:
    boxes = listed_boxes(spec, outputs)
    boxes = boxes.take(np.flatnonzero((boxes.scores > 0) & (boxes.labels > -0.5)))  # The other rows are padding.
    check_scores(spec, boxes.scores)
    boxes = boxes._replace(labels=np.rint(boxes.labels).astype(int))
    if len(boxes.scores) == 0:
        return boxes
    if boxes.labels.max() >= spec.get("classes", np.inf):
        raise misread(spec, f"they would hold class {boxes.labels.max()} of {spec['classes']}")
    if np.abs(boxes.corners).max() <= LARGEST_SHARE:
        boxes.corners[:] *= np.tile(input_size(spec), 2)
        if "keypoints" in spec:
            for axis, side in enumerate(input_size(spec)):
                boxes.extras[:, axis :: spec["keypoints"][1]] *= side
    order = best_first(boxes.scores)
    boxes = boxes.take(order[boxes.scores[order] >= limits.score][: limits.most])
    if 2 * np.any(boxes.corners[:, 2:] < boxes.corners[:, :2], axis=1).sum() > len(boxes.scores):
        raise misread(spec, "their boxes would end before they start")
    return boxes
