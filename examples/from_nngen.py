#!/usr/bin/env python3
"""A small residual CNN in NNgen's manner, through to a simulation. Writes residual_cnn_v1_0/ in the current folder."""

import sys
from typing import Any

import nngen_cpp.nngen as ng
import numpy as np

random = np.random.default_rng(0)


def trained(shape: tuple[int, ...], dtype: Any, spread: float) -> Any:
    """A real script loads these values."""
    tensor = ng.variable(dtype, shape)
    tensor.set_value(random.normal(scale=spread, size=shape))
    return tensor


def convolution(x: Any, channels: int, act_func: Any = None) -> Any:
    weights = trained((channels, 3, 3, x.shape[-1]), ng.int8, (4.5 * x.shape[-1]) ** -0.5)
    bias = trained((channels,), ng.int32, 0.1)
    return ng.conv2d(x, weights, (1, 1, 1, 1), bias=bias, act_func=act_func, dtype=ng.int8, sum_dtype=ng.int32)


image = ng.placeholder(ng.int8, (1, 24, 24, 3), name="image")
stem = ng.max_pool(convolution(image, 16, ng.relu), ksize=(1, 2, 2, 1), strides=(1, 2, 2, 1))
block = ng.relu(ng.add(stem, convolution(convolution(stem, 16, ng.relu), 16)))
features = ng.reshape(ng.avg_pool(block, ksize=(1, 4, 4, 1), strides=(1, 4, 4, 1)), (1, -1))
scores = ng.matmul(features, trained((10, 144), ng.int8, 0.1), transposed_b=True, dtype=ng.int8, name="scores")

ng.quantize([scores], input_scale_factors={"image": 32}, input_stds={"image": 32})
ip = ng.to_ipxact([scores], "residual_cnn", config={"maxi_datawidth": 64})
np.save("parameters.npy", ng.export_ndarray([scores]))

picture = np.round(random.normal(scale=32, size=image.shape)).clip(-127, 127)
(expected,) = ng.eval([scores], image=picture)
simulation = ip.simulate(image=picture)
print(simulation)
sys.exit(0 if np.array_equal(simulation.outputs["scores"], expected) else "the Verilog differs from ng.eval")
