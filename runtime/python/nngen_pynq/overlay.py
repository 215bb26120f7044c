"""Loads a bitstream through PYNQ, and finds the accelerator in it."""

from __future__ import annotations

import hashlib
import importlib
import shutil
from pathlib import Path
from typing import Any

COPIES = Path("~/.cache/nngen_pynq")


def import_pynq() -> Any:
    """Late, so that the rest of the driver works on a PC."""
    return importlib.import_module("pynq")


def load_overlay(bitstream: Path) -> Any:
    """Loads a copy that has only its .hwh beside it: PYNQ fails on an .xsa there, and applies a .dtbo unasked.

    The copy has to stay, since PYNQ reads the last bitstream again at the next load, in any process. And its path has
    to differ with its contents, or PYNQ would keep the last one's clocks and addresses.
    """
    folder = COPIES.expanduser() / hashlib.sha256(bitstream.read_bytes()).hexdigest()
    folder.mkdir(parents=True, exist_ok=True)
    for path in (bitstream, bitstream.with_suffix(".hwh")):
        shutil.copyfile(path, folder / path.name)
    overlay = import_pynq().Overlay(str(folder / bitstream.name))
    for older in set(folder.parent.iterdir()) - {folder}:
        shutil.rmtree(older, ignore_errors=True)
    return overlay


def find_ip(overlay: Any, name: str) -> Any:
    """By its type, vendor:library:name:version, since a block design may call the cell anything."""
    cells = [cell for cell, entry in overlay.ip_dict.items() if entry["type"].split(":")[2:3] == [name]]
    if len(cells) != 1:
        raise ValueError(f"the bitstream holds {len(cells)} IPs of the type '{name}'; pass the one to use as ip=")
    return getattr(overlay, cells[0])
