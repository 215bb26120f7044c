"""Finds and checks the files of a design."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

FORMAT = 1


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / "manifest.json"
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ValueError(f"cannot read '{path}' ({error}); give a folder that nngen-cpp build wrote") from error
    if manifest.get("format") != FORMAT:
        raise ValueError(f"'{path}' is not of format {FORMAT}; use the driver in that design's own folder")
    return manifest


def read_checked(folder: Path, manifest: dict[str, Any], name: str) -> bytes:
    content = (folder / name).read_bytes()
    if hashlib.sha256(content).hexdigest() != manifest["sha256"][name]:
        raise ValueError(f"'{folder / name}' is damaged, or from another build than the manifest; copy both again")
    return content


def read_parameters(folder: Path, manifest: dict[str, Any]) -> bytes:
    return read_checked(folder, manifest, manifest["regions"]["parameters"]["file"])


def bitstream_path(folder: Path, manifest: dict[str, Any]) -> Path:
    bitstream = folder / "vivado" / f"{manifest['name']}.bit"
    for path in (bitstream, bitstream.with_suffix(".hwh")):
        if not path.is_file():
            raise ValueError(f"'{path}' is missing; run vivado/build.tcl, or pass the IP of a loaded overlay as ip=")
    return bitstream.resolve()
