"""The PYNQ driver of an nngen-cpp accelerator. Needs NumPy and PYNQ only.

model = Model("design")
outputs = model.run(frame)

On a PC, ReferenceModel and SimulatedModel stand in for Model, and need nngen_cpp in place of PYNQ.
"""

from .errors import AcceleratorError, BusError, FrameTimeout, WrongHardware
from .model import Model
from .pc import ReferenceModel, SimulatedModel

__all__ = ["AcceleratorError", "BusError", "FrameTimeout", "Model", "ReferenceModel", "SimulatedModel", "WrongHardware"]
