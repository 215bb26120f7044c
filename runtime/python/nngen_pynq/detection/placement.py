"""Where a photo lies in the model's input, and the way back for points and masks."""

from __future__ import annotations

import numpy as np

from ..pictures import Array, rounded
from .boxes import Spec, input_size


def interpolated(plane: Array, places: Array) -> Array:
    """The rows at these fractional places."""
    places = places.clip(0, len(plane) - 1)
    above = places.astype(int)
    weights = (places - above)[:, None].astype(np.float32)
    return np.asarray(plane[above] * (1 - weights) + plane[np.minimum(above + 1, len(plane) - 1)] * weights)


class Placement:
    """Sizes and points are x, y."""

    def __init__(self, spec: Spec, rows: int, columns: int) -> None:
        self._input, self._photo = input_size(spec), np.array([columns, rows])
        fitted = self._input
        if spec["input"]["letterbox"]:
            fitted = rounded(self._photo * (self._input / self._photo).min()).clip(1)
        self._margin, self._zoom = (self._input - fitted) // 2, self._photo / fitted

    def points(self, points: Array) -> Array:
        return np.asarray(((points - self._margin) * self._zoom).clip(0, self._photo))

    def mask(self, logits: Array, box: Array) -> Array:
        """`logits` cover the whole input, and `box` is in the photo."""
        left, top, right, bottom = np.ceil(box).astype(int)
        density = logits.shape[::-1] / self._input

        def places(start: int, end: int, axis: int) -> Array:
            in_input = (np.arange(start, end) + 0.5) / self._zoom[axis] + self._margin[axis]
            return np.asarray(in_input * density[axis] - 0.5)

        mask = np.zeros(self._photo[::-1], bool)
        columns = interpolated(logits.T, places(left, right, 0)).T
        mask[top:bottom, left:right] = interpolated(columns, places(top, bottom, 1)) > 0
        return mask
