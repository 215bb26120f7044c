"""The nodes of a script's network."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import InputError
from .dtypes import dtype_info, int32, refuse_fixed_point, widest
from .tuning import ignore_tuning, takes_tuning

if TYPE_CHECKING:
    from .calibration import Calibration
    from .designs import Compiled
    from .onnx_import import Opsets
    from .packaging import Package

Array = NDArray[Any]
Shape = Sequence[int]


class Tensor:
    args: Sequence[Tensor] = ()
    value: Array | None = None
    perm: tuple[int, ...] | None = None  # From the axes of the ONNX model to those of `shape`.
    whole = False  # Holds indices or truth values, which have no scale.
    onnx_type: np.dtype[Any] | None = None  # Of a constant from an ONNX file.
    calibration: Calibration | None = None
    packaged: Package | None = None  # The last IP that has this tensor as a port.
    evaluated: tuple[dict[Tensor, Array], Array] | None = None  # The last inputs of eval, and its result.
    _scale_factor = 1.0

    def __init__(self, dtype: dtype_info | None, shape: Shape | int | None, name: str | None = None) -> None:
        self.dtype = dtype or int32
        if not isinstance(self.dtype, dtype_info):
            raise TypeError(f"a dtype is one such as ng.int8, not {dtype!r}; check the order of the arguments")
        if self.dtype.point:
            refuse_fixed_point()
        self.shape = tuple(int(size) for size in np.atleast_1d(1 if shape is None else shape))
        self.name = name
        self.compiled: dict[bool, Compiled] = {}  # The last designs with this first output, by `roomy`.
        if min(self.shape, default=1) < 1:
            raise InputError(f"{self} would be empty; check its shape, or its window and padding")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name or 'without a name'} {self.dtype.to_str()} {self.shape}>"

    @property
    def length(self) -> int:
        return math.prod(self.shape)

    size = length

    @property
    def reversed_perm(self) -> list[int] | None:
        return None if self.perm is None else [self.perm.index(axis) for axis in range(len(self.perm))]

    @property
    def scale_factor(self) -> float:
        """The integers of eval, and of the IP's ports, are the real values times this."""
        calibration = calibration_of([self])
        return calibration.scale_factors([self])[0] if calibration else self._scale_factor

    @scale_factor.setter
    def scale_factor(self, factor: float) -> None:
        if calibration_of([self]):
            raise InputError(f"ng.quantize has fixed the scale factor of {self}; rescale the result of ng.eval instead")
        self._scale_factor = factor

    @property
    def addr(self) -> int:
        return int(self._port()["offset"])

    @property
    def memory_size(self) -> int:
        return int(self._port()["bytes"])

    @property
    def aligned_shape(self) -> list[int]:
        """The shape of the dense array that holds the tensor in memory."""
        port = self._port()
        sizes, step = list(self.shape), np.dtype(port["type"]).itemsize
        inner = len(sizes) - 1
        for axis in reversed(range(len(sizes))):
            if self.shape[axis] == 1:
                continue
            stride = port["strides"][axis]
            if axis != inner:
                sizes[inner] = stride // step
                step *= sizes[inner]
            if stride != step or sizes[inner] < self.shape[inner]:
                raise InputError(f"{self} lies in memory in another order; use its strides in manifest.json")
            inner = axis
        return sizes

    @property
    def aligned_length(self) -> int:
        return math.prod(self.aligned_shape)

    aligned_size = aligned_length

    def attribute(self, **tuning: Any) -> None:
        ignore_tuning(tuning)

    def _port(self) -> dict[str, Any]:
        if self.packaged is None:
            raise InputError(
                f"{self} has no address; only inputs and outputs get one, from ng.to_ipxact or ng.to_verilog"
            )
        return self.packaged.port(self)


class Storage(Tensor):
    def set_value(self, value: ArrayLike) -> None:
        array = np.array(value)
        if array.dtype.kind not in "biuf" or array.size != self.length or not np.isfinite(array).all():
            raise InputError(
                f"{self} takes {self.length} finite numbers, but got {array.dtype} of the shape {array.shape}"
            )
        self.value = array.reshape(self.shape)


class placeholder(Storage):
    pass


class variable(Storage):
    def set_value(self, value: ArrayLike) -> None:
        super().set_value(value)
        if self.calibration:
            self.calibration.outdated = True


class constant(variable):
    def __init__(
        self, value: ArrayLike, dtype: dtype_info | None = None, shape: Shape | None = None, name: str | None = None
    ) -> None:
        super().__init__(dtype, shape or np.shape(value) or 1, name)
        self.set_value(np.broadcast_to(value, self.shape) if np.size(value) == 1 else value)


class Operator(Tensor):
    """`compute` takes an OnnxGraph and the names of the arguments in it, and returns the name of the result.

    It is called late, since a script sets values and shifts after it has made its operators.
    """

    clips = False  # Without ng.quantize, NNgen saturates the result.
    grows = False  # Or its hardware lets the result wrap.
    asymmetric_clip = False
    opsets: Opsets | None = None  # Only of operators from an ONNX file.

    def __init_subclass__(cls) -> None:
        if "__init__" in vars(cls):
            cls.__init__ = takes_tuning(cls.__init__)  # type: ignore[method-assign]

    def __init__(
        self,
        args: Sequence[Tensor],
        shape: Shape,
        compute: Callable[..., str],
        dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        for arg in args:
            if not isinstance(arg, Tensor):
                raise TypeError(f"ng.{type(self).__name__} takes tensors; wrap a {type(arg).__name__} in ng.constant")
        super().__init__(dtype or widest([arg.dtype for arg in args]), shape, name)
        self.args, self.compute = list(args), compute

    @property
    def may_overflow(self) -> bool:
        """Whether plain integers may saturate here, though they do not in NNgen."""
        if self.clips:
            return self.dtype.held != self.dtype
        low, high = self.dtype.held.limits
        narrows = any(arg.dtype.held.limits[0] < low or arg.dtype.held.limits[1] > high for arg in self.args)
        return self.grows or narrows and not self.whole


Tensors = Union[Tensor, Iterable[Tensor], Mapping[str, Tensor]]


def listed(tensors: Tensors) -> list[Tensor]:
    found = (
        [tensors]
        if isinstance(tensors, Tensor)
        else list(tensors.values() if isinstance(tensors, Mapping) else tensors)
    )
    if not found or not all(isinstance(tensor, Tensor) for tensor in found):
        raise TypeError("expected a list or a dict of the network's outputs")
    return found


def network_of(outputs: Sequence[Tensor]) -> list[Tensor]:
    """Each tensor after its arguments. A loop, as networks are deeper than Python's stack."""
    ordered: dict[Tensor, None] = {}
    pending = list(reversed(outputs))
    while pending:
        missing = [arg for arg in pending[-1].args if arg not in ordered]
        if missing:
            pending += reversed(missing)
        else:
            ordered[pending.pop()] = None
    return list(ordered)


def inputs_of(outputs: Sequence[Tensor]) -> list[Tensor]:
    return [tensor for tensor in network_of(outputs) if isinstance(tensor, placeholder)]


def calibration_of(outputs: Sequence[Tensor]) -> Calibration | None:
    """None if the script gives the integers itself."""
    calibrations = {tensor.calibration for tensor in network_of(outputs)}
    if len(calibrations) > 1:
        raise InputError(
            "the network was not quantized as a whole; build all of it, and give every output to one ng.quantize"
        )
    calibration = next(iter(calibrations), None)
    if calibration and calibration.outdated:
        raise InputError("a variable was set after ng.quantize; set real values, and call ng.quantize again")
    return calibration


def values_of(tensor: Tensor) -> Array:
    if not isinstance(tensor, variable):
        raise InputError(f"{tensor} must be known when the network is compiled; make it a variable or a constant")
    if tensor.value is None:
        raise InputError(f"{tensor} has no value; call its set_value")
    return np.asarray(tensor.value)
