"""write_seeds.py TOOL FOLDER: writes each fuzz target's first inputs to FOLDER/TARGET/."""

import io
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from onnx_seeds import onnx_seeds, weights
from tflite_seeds import tflite_seeds

# Each has the number of its weights.
DARKNET = {
    "conv": ("[conv] filters=2 size=3 pad=1 stride=1 dilation=1 groups=1 batch_normalize=1 activation=leaky", 44),
    "pools": ("[maxpool] size=2 stride=2 padding=1 [upsample] stride=2 scale=1 [avgpool] [softmax] groups=1", 0),
    "routes": ("[dropout] [route] layers=-1,0 groups=2 group_id=1 [shortcut] from=-2 [sam] from=-1", 0),
    "head": ("[conv] filters=6 activation=linear [yolo] mask=1 num=2 anchors=1,2,3,4 classes=1 scale_x_y=1.1", 18),
}


def darknet_seed(layers, count):
    config = f"[net] channels=2 height=4 width=4 {layers}".replace(" ", "\n").encode()
    return config + b"\0" + np.array([0, 2, 0, 0, 0], np.int32).tobytes() + np.abs(weights(count)).tobytes()


def npy_seed(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def design_seed(tool, model, scratch):
    """Laid out as design_target.cpp says."""
    (scratch / "model.onnx").write_bytes(model)
    folder = scratch / "design"
    options = ["--board", "ultra96", "--array", "2x4x4", "-o", folder]
    subprocess.run([tool, "build", scratch / "model.onnx", *options], check=True, capture_output=True)
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["sha256"] = {path: f"@{path}" for path in manifest["sha256"]}
    paths = ["hardware.yaml", "parameters.bin", "model/float.msgpack", "model/integer.msgpack", "model/plan.msgpack"]
    return b"\n==file==\n".join([json.dumps(manifest).encode(), *((folder / path).read_bytes() for path in paths)])


def all_seeds(tool, scratch):
    models = onnx_seeds()
    arrays = [weights(2, 3).astype(kind) for kind in ("<f2", "<f4", ">f8", "i1", "<i8", "?")] + [weights(2, 3).T]
    designs = ("network", "classifier", "attention", "codes", "index", "gather")
    return {
        "onnx": models,
        "tflite": tflite_seeds(scratch),
        "darknet": {name: darknet_seed(*seed) for name, seed in DARKNET.items()},
        "npy": {f"array{number}": npy_seed(array) for number, array in enumerate(arrays)},
        "design": {name: design_seed(tool, models[name], scratch) for name in designs},
        "board": {path.parent.name: path.read_bytes() for path in Path(__file__).parents[2].glob("boards/*/*.yaml")},
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for target, seeds in all_seeds(sys.argv[1], Path(scratch)).items():
            folder = Path(sys.argv[2], target)
            folder.mkdir(parents=True, exist_ok=True)
            for name, content in seeds.items():
                (folder / name).write_bytes(content)
