"""Between users' arrays and the bytes of an input or output region, as the manifest describes them."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .pictures import Array, letterbox, rounded, stretch, with_channels


class Part:
    """A box of a tensor whose codes share one scale."""

    def __init__(self, entry: dict[str, Any], code_type: np.dtype[Any]) -> None:
        self.box = tuple(slice(start, start + size) for start, size in zip(entry["start"], entry["shape"]))
        self.scale: float = entry["scale"]
        self.zero_point: int = entry["zero_point"]
        self.code_type = code_type
        self.code_range = np.array([np.iinfo(code_type).min, np.iinfo(code_type).max])

    def codes(self, reals: Array) -> Array:
        codes = np.floor(reals.astype(np.float64) / self.scale + 0.5) + self.zero_point
        return np.asarray(np.clip(codes, *self.code_range), self.code_type)

    def reals(self, codes: Array) -> Array:
        return np.asarray(self.scale * (codes.astype(np.float64) - self.zero_point))


class ModelTensor:
    """A tensor in the model's own terms."""

    def __init__(self, entry: dict[str, Any]) -> None:
        self.entry = entry
        self.name: str = entry["name"]
        self.shape: tuple[int, ...] = tuple(entry["shape"])
        self.model_type = np.dtype(entry["model_type"])
        self.model_quantization = entry.get("model_quantization")

    def real_values(self, array: Array) -> Array:
        """An array of a quantized port's own type holds the model's codes."""
        if self.model_quantization and array.dtype.name == self.model_type.name:
            offsets = array.astype(np.float64) - self.model_quantization["zero_point"]
            array = np.asarray(self.model_quantization["scale"] * offsets)
        return array.astype(np.float32).reshape(self.shape)

    def own_values(self, reals: Array) -> Array:
        if self.model_quantization:
            reals = reals / np.float32(self.model_quantization["scale"]) + self.model_quantization["zero_point"]
        if self.model_type.kind not in "iu":
            return reals
        limits = np.iinfo(self.model_type)
        return np.asarray(np.clip(rounded(reals), limits.min, limits.max), self.model_type)


class ModelInput(ModelTensor):
    def values(self, data: ArrayLike) -> Array:
        """As a host part takes them."""
        array = np.asarray(data)
        if self._is_picture(array):
            image = self.entry["image"]
            reals = (self._fitted(array) - np.array(image["mean"], np.float32)) / np.array(image["std"], np.float32)
            return self.own_values(np.moveaxis(reals, -1, self._channel_axis()).reshape(self.shape))
        self._check_numbers(array)
        if array.dtype.kind in "biu" and self.model_type.kind in "iu" and not self.model_quantization:
            return array.reshape(self.shape)  # A float might not hold them.
        return self.own_values(self.real_values(array))

    def _takes_pictures(self) -> bool:
        return self.entry["image"] is not None and self.shape[:-3] in ((), (1,))

    def _is_picture(self, array: Array) -> bool:
        if not self._takes_pictures() or array.dtype != np.uint8 or array.size == 0:
            return False
        is_the_models_own = array.dtype == self.model_type and array.shape == self.shape
        return array.ndim >= 2 and array.shape[2:] in ((), (1,), (3,)) and not is_the_models_own

    def _channel_axis(self) -> int:
        return -1 if self.entry["image"]["layout"] == "nhwc" else -3

    def _fitted(self, picture: Array) -> Array:
        """(rows, columns, channels), with the channels in the model's order."""
        image, sizes = self.entry["image"], list(self.shape[-3:])
        channels = sizes.pop(self._channel_axis())
        pixels = (letterbox if image["letterbox"] else stretch)(with_channels(picture, channels), *sizes)
        return pixels[..., ::-1] if image["bgr"] else pixels

    def _check_numbers(self, array: Array) -> None:
        if array.dtype.kind not in "biuf" or self.shape not in (array.shape, (1, *array.shape)):
            picture = ", or a uint8 picture of (rows, columns, 3)" if self._takes_pictures() else ""
            raise ValueError(
                f"the input '{self.name}' takes numbers of the shape {self.shape}{picture}, "
                f"but got {array.dtype} of the shape {array.shape}"
            )


class Port(ModelTensor):
    def __init__(self, entry: dict[str, Any]) -> None:
        super().__init__(entry)
        self.code_type = np.dtype(entry["type"]).newbyteorder("<")
        self.parts = [Part(part, self.code_type) for part in entry["parts"]]

    def codes_in(self, region: Array) -> Array:
        return np.ndarray(self.shape, self.code_type, region.data, strides=self.entry["strides"])

    def decoded(self, region: Array) -> Array:
        codes, reals = self.codes_in(region), np.empty(self.shape, np.float32)
        for part in self.parts:
            reals[part.box] = part.reals(codes[part.box])
        return reals

    def encoded(self, reals: Array) -> Array:
        region = np.zeros(self.entry["bytes"], np.uint8)
        codes = self.codes_in(region)
        for part in self.parts:
            codes[part.box] = part.codes(reals[part.box])
        return region


class Output(Port):
    def unpack(self, region: Array) -> Array:
        reals = self.decoded(region)
        return reals if self.model_quantization else self.own_values(reals)


class Input(Port, ModelInput):
    def pack(self, data: ArrayLike) -> Array:
        array = np.asarray(data)
        if not self._is_picture(array):
            return self.encoded(self._reals(array))
        region = np.zeros(self.entry["bytes"], np.uint8)
        self._pack_picture(array, self.codes_in(region))
        return region

    def _pack_picture(self, picture: Array, codes: Array) -> None:
        image, channel_axis = self.entry["image"], self._channel_axis()
        codes = np.moveaxis(codes, channel_axis, -1)
        pixels, channels = self._fitted(picture).reshape(codes.shape), codes.shape[-1]
        levels = np.arange(256, dtype=np.float32)
        for part in self.parts:
            place = list(part.box)
            for channel in range(channels)[place.pop(channel_axis)]:
                table = part.codes((levels - np.float32(image["mean"][channel])) / np.float32(image["std"][channel]))
                codes[..., channel][tuple(place)] = table.take(pixels[..., channel][tuple(place)])

    def _reals(self, array: Array) -> Array:
        self._check_numbers(array)
        reals = self.real_values(array)
        if self.entry.get("mask"):  # All below its lowest code hides a score alike.
            reals = np.maximum(reals, self.parts[0].reals(self.parts[0].code_range)[0])
        self._check_range(float(reals.min()), float(reals.max()))
        return reals

    def _check_range(self, least: float, most: float) -> None:
        if not np.isfinite([least, most]).all():
            raise ValueError(f"the data for '{self.name}' holds NaN or infinity; give finite values")
        ends = np.concatenate([part.reals(part.code_range) for part in self.parts])
        low, high = ends.min(), ends.max()
        if max(low - least, most - high) > (high - low) / 4:
            warnings.warn(
                f"the data for '{self.name}' lies far outside the calibrated range of {low:.4g} to {high:.4g}, "
                "and is clipped; scale it as the model expects, or build with --calibrate on data like it",
                stacklevel=1,
            )
