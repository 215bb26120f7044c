"""Photos as RGB arrays. Unlike the rest of the driver, this needs Pillow."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ..pictures import Array


def upright_pixels(photo: Image.Image) -> Array:
    photo = ImageOps.exif_transpose(photo) or photo
    if photo.mode.startswith("I"):  # 16-bit grey, which Pillow would clip at 255.
        return np.dstack([np.asarray(photo) >> 8] * 3).astype(np.uint8)
    return np.asarray(photo.convert("RGB"))


def read_photo(path: str | Path) -> Array:
    with Image.open(path) as photo:
        return upright_pixels(photo)
