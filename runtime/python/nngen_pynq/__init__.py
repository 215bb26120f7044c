"""The PYNQ driver of an nngen-cpp accelerator. Needs NumPy and PYNQ, and for host parts ONNX Runtime.

model = Model("design")
outputs = model.run(frame)

On a PC, ReferenceModel and SimulatedModel stand in for Model, and need nngen_cpp in place of PYNQ.
"""

from .errors import AcceleratorError, BusError, FrameTimeout, WrongHardware
from .host import HostError
from .model import Model
from .pc import ReferenceModel, SimulatedModel

__all__ = ["AcceleratorError", "BusError", "FrameTimeout", "HostError", "Model", "ReferenceModel", "SimulatedModel", "WrongHardware"]
