"""The names of classes."""

from __future__ import annotations

import codecs
from pathlib import Path


def read_text(path: Path) -> str:
    """Also as Windows saves it."""
    data = path.read_bytes()
    try:
        return data.decode("utf-16" if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"'{path}' is not UTF-8 text; save it as that") from error


def read_names(path: str | Path) -> list[str]:
    """A name on each line that is not blank."""
    return [line.strip() for line in read_text(Path(path)).splitlines() if line.strip()]


def coco_names() -> list[str]:
    return read_names(Path(__file__).with_name("coco.txt"))
