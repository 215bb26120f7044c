"""The PYNQ driver of an nngen-cpp accelerator. Needs NumPy and PYNQ only.

model = Model("design")
outputs = model.run(frame)
"""

from .errors import AcceleratorError, BusError, FrameTimeout, WrongHardware
from .model import Model

__all__ = ["AcceleratorError", "BusError", "FrameTimeout", "Model", "WrongHardware"]
