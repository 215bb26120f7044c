"""Finds the Python driver, which holds the decoders."""

import importlib
import sys
from pathlib import Path
from types import ModuleType

BESIDE_EXAMPLES = Path(__file__).resolve().parent.parent.parent / "runtime/python"


def import_driver(design: Path, module: str) -> ModuleType:
    """The one that came with this example, or else an installed one, or else the design's own."""
    if str(BESIDE_EXAMPLES) not in sys.path:
        sys.path.insert(0, str(BESIDE_EXAMPLES))
    if str(design / "driver") not in sys.path:
        sys.path.append(str(design / "driver"))
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if not (error.name or "").startswith("nngen_pynq"):
            raise
        raise ImportError(
            f"'{design}' has no driver with decoders; build it again, or put runtime/python on PYTHONPATH"
        ) from error
