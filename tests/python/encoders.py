"""Small encoders in ONNX's text syntax, with any number of inputs, run by the tool and by ONNX Runtime."""

import numpy as np
import onnxruntime
from support import build, report_of, tool
from text_models import decibels


def runtime_results(model, frames):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model, options)
    count = len(frames["x"])
    return np.concatenate([session.run(["y"], {name: frames[name][[i]] for name in frames})[0] for i in range(count)])


def data_flags(flag, folder, frames):
    for name, values in frames.items():
        np.save(folder / f"{flag}_{name}.npy", values)
    return [f"--{flag}={name}={folder / f'{flag}_{name}.npy'}" for name in frames]


class Built:
    """A model built on the first half of the frames, and tried on the second."""

    def __init__(self, model, frames, *options):
        half = len(frames["x"]) // 2
        self.frames = {name: values[half:] for name, values in frames.items()}
        calibration = data_flags("calibrate", model.parent, {name: values[:half] for name, values in frames.items()})
        self.design = build(model, model.parent / "design", "--no-host", *calibration, *options)
        self.expected = runtime_results(model, self.frames)
        self.layers = report_of(self.design)["layers"]

    def result(self, *command):
        tool(*(command or ["run"]), self.design, *data_flags("input", self.design.parent, self.frames))
        return np.load(self.design / "out/y.npy")

    def decibels(self, *command):
        with np.errstate(divide="ignore"):
            return decibels(self.expected, self.result(*command))
