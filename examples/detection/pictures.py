"""Pictures in from a camera, and out with what was found. In between they are RGB arrays."""

import colorsys
import importlib
from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray
from PIL import Image, ImageDraw

Array = NDArray[Any]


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


def caption(detection: Any) -> str:
    return f"{detection.name} {detection.score:.2f}"


def with_detections(picture: Array, detections: list[Any]) -> Image.Image:
    image = Image.fromarray(picture)
    pen = ImageDraw.Draw(image, "RGBA")
    for detection in reversed(detections):  # The best is drawn last, on top.
        colour = tuple(round(level) for level in colorsys.hsv_to_rgb(detection.label * 0.382 % 1, 0.7, 255))
        if detection.mask is not None:
            pen.bitmap((0, 0), Image.fromarray(detection.mask.astype("uint8") * 128), fill=colour)
        for x, y, *score in [] if detection.keypoints is None else detection.keypoints:
            if min(score, default=1) >= 0.5:
                pen.ellipse((x - 3, y - 3, x + 3, y + 3), fill=colour, outline="black")
        left, top, right, bottom = detection.box
        text = caption(detection).encode("latin-1", "replace").decode("latin-1")  # All that the built-in font has.
        pen.rectangle((left, top, max(left, right), max(top, bottom)), outline=colour, width=3)
        pen.rectangle(pen.textbbox((left + 3, top + 2), text), fill=colour)
        pen.text((left + 3, top + 2), text, fill="black")
    return image
