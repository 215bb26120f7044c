"""Runs a script that was written for NNgen: `import nngen_cpp.nngen as ng`."""

# ruff: noqa: F401
# mypy: implicit-reexport
from .activations import (
    exp,
    get_leaky_relu_op,
    is_elementwise_operator,
    leaky_relu,
    leaky_relu_base,
    relu,
    relu6,
    sigmoid,
)
from .arithmetic import (
    abs,
    add,
    add_n,
    clip,
    div,
    equal,
    greater,
    greater_equal,
    less,
    less_equal,
    lshift,
    multiply,
    neg,
    normalize,
    not_equal,
    rshift,
    rshift_round,
    scaled_add,
    scaled_concat,
    scaled_div,
    scaled_multiply,
    sign_binary,
    sign_ternary,
    sub,
    where,
)
from .calibration import quantize
from .dtypes import (
    dtype_fixed,
    dtype_info,
    dtype_int,
    fixed8_4,
    fixed16_8,
    fixed32_16,
    int2,
    int4,
    int8,
    int16,
    int32,
    int64,
    uint1,
    uint2,
    uint4,
    uint8,
    uint16,
    uint32,
    uint64,
)
from .evaluation import eval
from .external import extern
from .fills import full, full_like, ones, ones_like, zeros, zeros_like
from .onnx_import import from_onnx
from .packaging import export_ndarray, to_ipxact, to_verilog
from .products import binary_weight_conv2d, conv2d, log_weight_conv2d, matmul, ternary_weight_conv2d
from .reductions import argmax, argmin, reduce_max, reduce_min, reduce_sum
from .refusals import missing_attribute, sim, to_veriloggen, verify
from .shapes import cast, concat, expand_dims, pad, reshape, slice_, transpose, upsampling2d
from .tensors import constant, placeholder, variable
from .windows import avg_pool, avg_pool_serial, max_pool, max_pool_serial

multiply_shared, multiply_add_rshift_clip = multiply, normalize
full_imm, ones_imm, zeros_imm = full, ones, zeros
full_imm_like, ones_imm_like, zeros_imm_like = full_like, ones_like, zeros_like
__getattr__ = missing_attribute
