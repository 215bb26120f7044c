"""Pictures in from a photo or a camera, and out with boxes. In between they are RGB arrays."""

import colorsys
import importlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from decode import Array, Detection
from PIL import Image, ImageDraw, ImageOps


def read_photo(path: Path) -> Array:
    with Image.open(path) as photo:
        if photo.mode.startswith("I"):  # 16-bit grey, which Pillow would clip at 255.
            return np.dstack([np.asarray(photo) >> 8] * 3).astype(np.uint8)
        return np.asarray((ImageOps.exif_transpose(photo) or photo).convert("RGB"))


def camera_frames(number: int, count: int) -> Iterator[Array]:
    camera = importlib.import_module("cv2").VideoCapture(number)
    try:
        for _ in range(count):
            delivered, frame = camera.read()
            if not delivered:
                raise ValueError(f"camera {number} gives no picture; check its number and its cable")
            yield frame[..., ::-1]
    finally:
        camera.release()


def with_boxes(picture: Array, detections: list[Detection], captions: list[str]) -> Image.Image:
    image = Image.fromarray(picture)
    pen = ImageDraw.Draw(image)
    # The best detection is drawn last, on top.
    for detection, caption in reversed(list(zip(detections, captions, strict=True))):
        colour = tuple(round(level) for level in colorsys.hsv_to_rgb(detection.label * 0.382 % 1, 0.7, 255))
        corner = (detection.box[0] + 3, detection.box[1] + 2)
        text = caption.encode("latin-1", "replace").decode("latin-1")  # All that the built-in font has.
        pen.rectangle(detection.box, outline=colour, width=3)
        pen.rectangle(pen.textbbox(corner, text), fill=colour)
        pen.text(corner, text, fill="black")
    return image
