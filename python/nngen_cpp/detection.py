"""What a detector's design finds in pictures, by the decoders of the Python driver."""

from __future__ import annotations

import builtins
import contextlib
import importlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from nngen_pynq.design import read_manifest
from nngen_pynq.detection import Decoder, Detection, read_names
from numpy.typing import NDArray

from .design import Design
from .errors import InputError
from .frames import PathLike, is_path
from .listener import Listener, Progress

Names = PathLike | Sequence[str] | None
PHOTO_ENDINGS = {".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".ppm", ".pgm", ".tga"}


def optional_module(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise InputError(f"this needs the module {error.name}; pip install 'nngen-cpp[detection]'") from error


@contextlib.contextmanager
def as_input_errors() -> Iterator[None]:
    """The driver and Pillow refuse with Python's own exceptions."""
    try:
        yield
    except (ValueError, OSError) as error:
        raise InputError(str(error)) from error


def photos_in(folder: Path) -> list[Path]:
    files = (file for file in sorted(folder.rglob("*")) if file.suffix.lower() in PHOTO_ENDINGS)
    photos = [file for file in files if not any(part.startswith(".") for part in file.relative_to(folder).parts)]
    if not photos:
        raise InputError(f"'{folder}' is no folder with photos in it")
    return photos


def picture_list(pictures: Any) -> list[Any]:
    if is_path(pictures) and Path(pictures).is_dir():
        return photos_in(Path(pictures))
    is_many = isinstance(pictures, list | tuple) or getattr(pictures, "ndim", 0) == 4
    return list(pictures) if is_many else [pictures]


def pixels_of(picture: Any) -> NDArray[Any]:
    photos = optional_module("nngen_pynq.detection.photos")
    if is_path(picture):
        try:
            return np.asarray(photos.read_photo(picture))
        except OSError as error:
            raise InputError(f"cannot read the photo '{picture}': {error.strerror or error}") from error
    if isinstance(picture, photos.Image.Image):
        return np.asarray(photos.upright_pixels(picture))
    pixels = np.asarray(picture)
    if pixels.dtype != np.uint8 or pixels.ndim < 2 or pixels.shape[2:] not in ((), (1,), (3,)) or pixels.size == 0:
        raise InputError(
            "a picture is a path, a Pillow image or a uint8 array of (rows, columns, 3), "
            f"not {pixels.dtype} of the shape {pixels.shape}"
        )
    return pixels[..., 0] if pixels.shape[2:] == (1,) else pixels


def decoder_of(design: Design, names: Names) -> Decoder:
    if not isinstance(design, Design):
        raise InputError(f"`design` takes what build() or load() gives, not {design!r:.80}")
    with as_input_errors():
        listed = read_names(Path(names)) if isinstance(names, str | os.PathLike) else names
        spec = design.report.get("decoder")
        if spec is None and design.folder:
            return Decoder.of(read_manifest(design.folder), listed)
        return Decoder(spec, listed)


def each_pictures_detections(
    design: Design, decoder: Decoder, pictures: list[Any], float: bool, progress: Progress, **limits: Any
) -> Iterator[list[Detection]]:
    """A frame at a time, since the length of an output may depend on the picture."""
    with tempfile.TemporaryDirectory() as folder, Listener(progress) as listener:
        frame = Path(folder, "frame.bmp")  # Only a file is fitted to the input as a picture.
        for done, picture in enumerate(pictures):
            listener.progress("detecting", done / len(pictures))
            pixels = pixels_of(picture)
            optional_module("PIL.Image").fromarray(pixels).save(frame)
            outputs = design.run(frame, float=float, progress=False)
            with as_input_errors():
                found = decoder(outputs, pixels.shape, **limits)
            yield found


def detect(
    design: Design,
    pictures: Any,
    *,
    score: builtins.float = 0.3,
    overlap: builtins.float | None = None,
    most: int = 100,
    names: Names = None,
    float: bool = False,
    progress: Progress = None,
) -> list[list[Detection]]:
    """For each picture, what the board will find in it, the best first; with `float`, what the imported model finds.

    `pictures` is a photo's path, a Pillow image, an RGB array, a list of those, or a folder in the order of its names.
    """
    decoder, limits = decoder_of(design, names), {"score": score, "overlap": overlap, "most": most}
    return list(each_pictures_detections(design, decoder, picture_list(pictures), float, progress, **limits))
