"""Turns a neural network into an FPGA accelerator.

    design = nngen_cpp.build(network, board="ultra96", calibrate=frames, output="design")
    design.simulate(frames[:1])
"""

from . import _native
from .compiler import analyze, build, sweep
from .design import Design, Evaluation, Port, Results, Simulation, load
from .errors import CheckError, Error, InputError, Notice
from .reports import Report

__version__ = _native.version()
__all__ = [
    "CheckError",
    "Design",
    "Error",
    "Evaluation",
    "InputError",
    "Notice",
    "Port",
    "Report",
    "Results",
    "Simulation",
    "analyze",
    "build",
    "load",
    "sweep",
]
