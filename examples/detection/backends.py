"""Three ways from pictures to a design's outputs, each yielding real values by name."""

import importlib
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from decode import Array
from PIL import Image

Outputs = dict[str, Array]


def real_values(array: Array, entry: dict[str, Any]) -> Array:
    """The tool writes a quantized model's outputs as that model's codes."""
    quantization = entry.get("model_quantization", {"scale": 1, "zero_point": 0})
    return np.asarray(quantization["scale"] * (array.astype(np.float32) - quantization["zero_point"]))


def through_tool(
    command: list[str], design: Path, entries: list[dict[str, Any]], pictures: Iterable[Array]
) -> Iterator[Outputs]:
    with tempfile.TemporaryDirectory() as folder:
        frame = Path(folder, "frame.bmp")
        for picture in pictures:
            Image.fromarray(picture).save(frame)
            subprocess.run([*command, design, "--input", frame, "-o", folder], check=True, stdout=subprocess.DEVNULL)
            yield {entry["name"]: real_values(np.load(Path(folder, entry["file"])), entry) for entry in entries}


def on_board(design: Path, pictures: Iterable[Array]) -> Iterator[Outputs]:
    sys.path.insert(0, str(design / "driver"))
    with importlib.import_module("nngen_pynq").Model(design) as model:
        yield from model.stream(pictures)
