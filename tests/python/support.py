"""Runs the tool and the bridge, whose paths ctest gives in NNGEN_TOOL and NNGEN_BRIDGE."""

import json
import os
import subprocess

import numpy as np
from PIL import Image


def tool(*arguments):
    return subprocess.run([os.environ["NNGEN_TOOL"], *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def attempt(*arguments, **options):
    return subprocess.run([os.environ["NNGEN_TOOL"], *arguments], capture_output=True, text=True, **options)


def report_of(design):
    return json.loads((design / "report.json").read_text())


def manifest_of(design):
    return json.loads((design / "manifest.json").read_text())


def build(model, design, *options):
    """A small design."""
    array = [] if "--array" in options else ["--array", "2x4x4"]
    tool("build", model, "--board", "ultra96", "-o", design, *array, *options)
    return design


def noise(*shape, seed=0):
    return np.random.default_rng(seed).integers(256, size=shape, dtype=np.uint8)


def saved(data, stem):
    """A uint8 array is saved as a picture."""
    if data.dtype == np.uint8:
        Image.fromarray(data).save(f"{stem}.png")
        return f"{stem}.png"
    np.save(f"{stem}.npy", data)
    return f"{stem}.npy"


def assert_equals_reference(outputs, design, frame):
    entries = manifest_of(design)
    named = frame if isinstance(frame, dict) else {entries["inputs"][0]["name"]: frame}
    tool("run", design, *(f"--input={name}={saved(data, design / name)}" for name, data in named.items()))
    assert list(outputs) == [entry["name"] for entry in entries["outputs"]]
    for entry in entries["outputs"]:
        np.testing.assert_array_equal(outputs[entry["name"]], np.load(design / "out" / entry["file"]), strict=True)


def tools_codes(design, data):
    command = [os.environ["NNGEN_BRIDGE"], "codes", design, saved(data, design / "data")]
    return np.frombuffer(bytes.fromhex(subprocess.check_output(command, text=True)), np.uint8)
