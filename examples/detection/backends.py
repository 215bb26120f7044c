"""Three ways from pictures to a design's outputs, each yielding them by name."""

import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from driver import import_driver
from pictures import Array
from PIL import Image

Outputs = dict[str, Array]


def through_tool(
    command: list[str], design: Path, ports: list[dict[str, Any]], pictures: Iterable[Array]
) -> Iterator[Outputs]:
    with tempfile.TemporaryDirectory() as folder:
        frame = Path(folder, "frame.bmp")
        for picture in pictures:
            Image.fromarray(picture).save(frame)
            subprocess.run([*command, design, "--input", frame, "-o", folder], check=True, stdout=subprocess.DEVNULL)
            yield {port["name"]: np.load(Path(folder, port["file"])) for port in ports}


def on_board(design: Path, pictures: Iterable[Array]) -> Iterator[Outputs]:
    with import_driver(design, "nngen_pynq").Model(design) as model:
        yield from model.stream(pictures)
