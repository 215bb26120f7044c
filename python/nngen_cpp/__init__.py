"""Turns a neural network into an FPGA accelerator.

    design = nngen_cpp.build(network, board="ultra96", calibrate=frames, output="design")
    design.simulate(frames[:1])
"""

from nngen_pynq.detection import Detection

from . import _native
from .compiler import analyze, build, sweep
from .design import Design, Evaluation, Port, Results, Simulation, load
from .detection import detect
from .errors import CheckError, Error, InputError, Notice
from .mean_precision import MeanPrecision, coco_map
from .reports import Report

__version__ = _native.version()
__all__ = [
    "CheckError",
    "Design",
    "Detection",
    "Error",
    "Evaluation",
    "InputError",
    "MeanPrecision",
    "Notice",
    "Port",
    "Report",
    "Results",
    "Simulation",
    "analyze",
    "build",
    "coco_map",
    "detect",
    "load",
    "sweep",
]
