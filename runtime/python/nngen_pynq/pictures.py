"""Fits a picture to a model's input, with the very pixels that nngen-cpp gives it."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LETTERBOX_PIXEL = 114
GREY_WEIGHTS = (77, 150, 29)  # In 256ths.


def rounded(values: Array) -> Array:
    """Ties go away from zero, where NumPy's go to even."""
    whole = np.trunc(values)
    return np.asarray(whole + np.trunc(2 * (values - whole)))


def with_channels(picture: Array, channels: int) -> Array:
    pixels = np.atleast_3d(picture)
    if pixels.shape[2] > channels:
        return np.asarray(pixels @ np.array(GREY_WEIGHTS) >> 8, np.uint8)[..., None]
    return np.broadcast_to(pixels, (*pixels.shape[:2], channels))


def with_rows(pixels: Array, rows: int) -> Array:
    """A triangle filter, widened when shrinking. Libraries round their weights, and so give other pixels."""
    if len(pixels) == rows:
        return pixels
    pixels = np.ascontiguousarray(pixels)
    ratio = len(pixels) / rows
    reach = max(ratio, 1.0)
    centres = (np.arange(rows) + 0.5) * ratio - 0.5
    firsts = np.maximum(np.ceil(centres - reach), 0).astype(int)
    sums, totals = np.zeros((rows, *pixels.shape[1:])), np.zeros((rows, 1, 1))
    for tap in range(math.ceil(2 * reach) + 1):
        sources = firsts + tap
        inside = (sources < len(pixels)) & (sources < centres + reach)
        if not inside.any():
            break
        weights = np.where(inside, reach - np.abs(sources - centres), 0)[:, None, None]
        sums += weights * pixels.take(sources, axis=0, mode="clip")
        totals += weights
    return rounded(sums / totals).astype(np.uint8)


def stretch(pixels: Array, rows: int, columns: int) -> Array:
    return with_rows(with_rows(pixels.swapaxes(0, 1), columns).swapaxes(0, 1), rows)


def letterbox(pixels: Array, rows: int, columns: int) -> Array:
    scale = min(rows / pixels.shape[0], columns / pixels.shape[1])
    height, width = (max(1, int(size)) for size in rounded(np.multiply(pixels.shape[:2], scale)))
    top, left = (rows - height) // 2, (columns - width) // 2
    padded = np.full((rows, columns, pixels.shape[2]), LETTERBOX_PIXEL, np.uint8)
    padded[top : top + height, left : left + width] = stretch(pixels, height, width)
    return padded
