"""Uses of each TFLite operator. Results name other scales than their operands wherever LiteRT lets them."""

import numpy as np
from lite_models import Operator, Tensor

SHAPE = (1, 6, 4, 4)
PADS = [[0, 0], [1, 0], [1, 2], [0, 0]]
SAME, VALID, RELU, RELU6 = 0, 1, 1, 3
WINDOW = {"strideW": 2, "strideH": 1}
FLOAT_ONLY = "L2_POOL_2D SQUARE FLOOR CEIL ROUND SIGN SIN COS ADD_N POW"
WITHOUT_KERNEL = {
    np.float32: "QUANTIZE DEQUANTIZE",
    np.int8: FLOAT_ONLY,
    np.uint8: f"{FLOAT_ONLY} BATCH_MATMUL REDUCE_PROD ABS NEG ELU EXP LOG SQRT RSQRT SQUARED_DIFFERENCE FLOOR_DIV",
    np.int16: f"{FLOAT_ONLY} DEPTH_TO_SPACE SPACE_TO_DEPTH ARG_MAX ARG_MIN LOG_SOFTMAX L2_NORMALIZATION RELU_0_TO_1 "
    "RELU_N1_TO_1 ELU HARD_SWISH SQUARED_DIFFERENCE",
}


class Cases:
    """Operators on tensors of one type. Those that move codes must be exact; the others round."""

    def __init__(self, dtype):
        self.dtype, self.random = dtype, np.random.default_rng(1)
        self.x, self.other = self.input(SHAPE, 0.03, 5), self.input(SHAPE, 0.02, -9)
        self.positive = self.input(SHAPE, 0.02, -128, least=-100)

    def tensor(self, scale, zero, data=None):
        """The scale and zero point are those that suit int8."""
        if self.dtype == np.float32:
            return Tensor(None if data is None else np.float32((data - zero) * scale), self.dtype)
        if self.dtype == np.int16:
            return Tensor(None if data is None else np.int16((data - zero) * 128), self.dtype, scale / 128)
        offset = 128 if self.dtype == np.uint8 else 0
        return Tensor(None if data is None else self.dtype(data + offset), self.dtype, scale, zero + offset)

    def input(self, shape, scale, zero, least=-128):
        tensor = self.tensor(scale, zero, self.random.integers(least, 128, shape))
        tensor.is_input = True
        return tensor

    def op(self, code, operands, options="", scale=0.05, zero=-20, count=1, **fields):
        return Operator(code, operands, [self.tensor(scale, zero) for _ in range(count)], options, fields)

    def alike(self, code, operands, options="", **fields):
        return self.op(code, operands, options, 0.03, 5, **fields)

    def choices(self):
        mask = self.random.integers(2, size=SHAPE).astype(bool)
        yield self.op("SELECT", [mask, self.x, self.other])
        yield self.op("SELECT_V2", [mask[0, 0], self.x, self.other])

    def moves(self):
        x, op, alike = self.x, self.op, self.alike
        pool = {**WINDOW, "filterWidth": 2, "filterHeight": 3}
        yield op("RESHAPE", [x, [4, -1]])
        yield op("SQUEEZE", [x], "Squeeze")
        yield alike("EXPAND_DIMS", [x, -1])
        yield op("TRANSPOSE", [x, [0, 3, 1, 2]])
        yield op("BROADCAST_TO", [x, [2, 6, 4, 4]])
        yield op("TILE", [x, [1, 2, 1, 2]])
        yield op("REVERSE_V2", [x, [1]])
        yield op("DEPTH_TO_SPACE", [x], "DepthToSpace", blockSize=2)
        yield op("SPACE_TO_DEPTH", [x], "SpaceToDepth", blockSize=2)
        yield op("SPLIT", [-1, x], "Split", count=2, numSplits=2)
        yield op("SPLIT_V", [x, [-1, 2], 1], "SplitV", count=2, numSplits=2)
        yield op("SLICE", [x, [0, 1, 0, 1], [1, 2, -1, 2]])
        yield op("STRIDED_SLICE", [x, [0, -1, 1, 0], [1, 0, 2, 4], [1, -2, 1, 1]], "StridedSlice", shrinkAxisMask=4)
        yield op("GATHER", [x, [2, 0, 5]], "Gather", axis=1)
        yield op("GATHER_ND", [x, [[0, 1], [0, 3]]])
        yield op("PAD", [x, PADS])
        yield op("PADV2", [x, PADS, self.tensor(0.05, -20, np.array([7]))])
        yield alike("MIRROR_PAD", [x, PADS], "MirrorPad", mode=0)
        yield alike("MIRROR_PAD", [x, PADS], "MirrorPad", mode=1)
        yield alike("SPACE_TO_BATCH_ND", [x, [2, 2], [[0, 0], [1, 1]]])
        yield alike("BATCH_TO_SPACE_ND", [self.input((4, 2, 3, 2), 0.03, 5), [2, 2], [[0, 1], [1, 0]]])
        yield op("MAX_POOL_2D", [x], "Pool2D", **pool, fusedActivationFunction=RELU6)
        yield op("MAXIMUM", [x, self.other])
        yield op("MINIMUM", [x, self.other])
        if self.dtype != np.int16:  # A choice is a sum of two products, which round at 16 bits.
            yield from self.choices()
        joined = op if self.dtype == np.int16 else alike
        yield joined("CONCATENATION", [x, x], "Concatenation", axis=-1)
        yield alike("PACK", [x, x], "Pack", valuesCount=2, axis=1)
        yield alike("UNPACK", [x], "Unpack", count=4, num=4, axis=2)
        yield alike("REDUCE_MAX", [x, [1, -1]], "Reducer")
        yield alike("REDUCE_MIN", [x, [2]], "Reducer", keepDims=True)
        for code in ("ARG_MAX", "ARG_MIN"):
            yield Operator(code, [x, 3], [Tensor(dtype=np.int32)], code.title().replace("_", ""), {"outputType": 2})
        ties = self.input((1, 14, 26, 1), 0.03, 5)
        for size in ([46, 22], [6, 44], [23, 11], [1, 26], [27, 23]):
            for mode in ({}, {"alignCorners": True}, {"halfPixelCenters": True}):
                yield op("RESIZE_NEAREST_NEIGHBOR", [ties, size], "ResizeNearestNeighbor", **mode)

    def weighted(self, code, shape, axis, options, **fields):
        """The file misstates the bias's scale and the weights' zero point, as far as LiteRT ignores them."""
        codes, count = self.random.integers(-127, 128, shape), shape[axis]
        bias = self.random.integers(-3000, 3000, count)
        if self.dtype == np.float32:
            weights, bias = np.float32(codes / 500), np.float32(bias / 3000)
        elif self.dtype == np.uint8:
            weights, bias = Tensor(np.uint8(codes + 128), scale=0.002, zero=120), Tensor(np.int32(bias), scale=6e-4)
        else:
            zero = 0 if code == "CONV_2D" else 30
            weights = Tensor(np.int8(codes), scale=np.linspace(0.001, 0.002, count), zero=zero, axis=axis)
            bias = Tensor(np.int32(bias) if self.dtype == np.int8 else np.int64(bias * 128), scale=[0.01] * count)
        size = fields.pop("size", None)
        return self.op(code, [size, weights, self.x, bias] if size else [self.x, weights, bias], options, **fields)

    def layers(self):
        x, op, weighted = self.x, self.op, self.weighted
        yield weighted("CONV_2D", (3, 3, 2, 4), 0, "Conv2D", **WINDOW, dilationHFactor=2, fusedActivationFunction=RELU)
        yield weighted("CONV_2D", (4, 2, 2, 2), 0, "Conv2D", **WINDOW, padding=VALID)
        yield weighted("DEPTHWISE_CONV_2D", (1, 3, 3, 8), 3, "DepthwiseConv2D", **WINDOW, depthMultiplier=2)
        yield weighted("FULLY_CONNECTED", (3, 4), 0, "FullyConnected", keepNumDims=True)
        for padding, rows, columns in ((SAME, 6, 8), (SAME, 6, 7), (VALID, 8, 9), (VALID, 8, 10)):
            size = [1, rows, columns, 2]
            yield weighted("TRANSPOSE_CONV", (2, 3, 3, 4), 0, "TransposeConv", **WINDOW, padding=padding, size=size)
        yield op("BATCH_MATMUL", [x, self.other], "BatchMatMul", scale=0.1, adjY=True)
        yield op("AVERAGE_POOL_2D", [x], "Pool2D", **WINDOW, filterWidth=3, filterHeight=3)
        for size in ([5, 201], [1, 3]):
            for mode in ({}, {"alignCorners": True}, {"halfPixelCenters": True}):
                yield op("RESIZE_BILINEAR", [x, size], "ResizeBilinear", **mode)
        yield op("MEAN", [x, [1, 2]], "Reducer", scale=0.01)
        yield op("SUM", [x, [-1]], "Reducer", scale=0.1)
        yield op("REDUCE_PROD", [self.input((8, 2), 0.02, 3), [1]], "Reducer")
        yield op("SOFTMAX", [x], "Softmax", 1 / 256, -128, beta=0.5)
        if self.dtype == np.uint8:
            yield op("SOFTMAX", [x], "Softmax", beta=1.0)
            yield op("CONCATENATION", [x, self.other], "Concatenation", axis=1)
        yield op("LOG_SOFTMAX", [x], "", 1 / 16, 127)
        yield op("L2_NORMALIZATION", [x], "L2Norm", 1 / 128, 0)
        yield op("L2_POOL_2D", [x], "Pool2D", **WINDOW, filterWidth=3, filterHeight=2)
        yield from self.choices()

    def local_norm(self):
        norm = {"radius": 1, "bias": 1.0, "alpha": 0.2, "beta": 0.6}
        return self.op("LOCAL_RESPONSE_NORMALIZATION", [self.x], "LocalResponseNormalization", **norm)

    def functions(self):
        x, op = self.x, self.op
        for code in "ABS NEG RELU RELU6 RELU_0_TO_1 RELU_N1_TO_1 ELU HARD_SWISH EXP SQUARE QUANTIZE".split():
            yield op(code, [x])
        for code in "FLOOR CEIL ROUND SIGN SIN COS".split():
            yield op(code, [x])
        for code in ("LOG", "SQRT", "RSQRT"):
            yield op(code, [self.positive])
        yield op("LOGISTIC", [x], "", 1 / 256, -100)
        yield op("TANH", [x], "", 1 / 256, 0)
        yield op("GELU", [x], "Gelu", approximate=True)
        yield op("LEAKY_RELU", [x], "LeakyRelu", alpha=0.3)
        slopes = Cases(np.int8) if self.dtype == np.int16 else self
        yield op("PRELU", [x, slopes.tensor(0.01, 0, np.array([-50, 10, 40, 120]))])
        for code in ("ADD", "SUB", "MUL"):
            yield op(code, [x, self.other], code.title(), fusedActivationFunction=RELU6)
        yield op("DIV", [x, self.positive], "Div")
        yield op("SQUARED_DIFFERENCE", [x, self.other], scale=0.3)
        yield op("ADD_N", [x, self.other, x])
        yield op("POW", [self.positive, np.float32([1.5])])
        yield op("FLOOR_DIV", [x, self.tensor(0.1003, 0, np.array([-7]))])
        yield op("CAST", [x])
        yield Operator("CAST", [x], [Tensor(dtype=np.float32)])
        yield Operator("DEQUANTIZE", [x], [Tensor(dtype=np.float32)])


def result(code, operands, dtype, options="", **fields):
    return Operator(code, operands, [Tensor(dtype=dtype)], options, fields)


def integer_arithmetic():
    """Worked out on import. Each result is added to an input, since an output cannot be constant."""
    x = Cases(np.float32).input((1,), 0.03, 0)
    image, a, b = Cases(np.float32).x, [7, -7, 7, -7, 6], [2, 2, -2, -2, 3]
    halves = np.float32([-2.5, -1.5, -0.5, 0.5, 2.7])
    for operator in (
        *(result(code, [a, b], np.int32) for code in ("FLOOR_DIV", "FLOOR_MOD", "MAXIMUM")),
        result("DIV", [a, b], np.int32, "Div"),
        result("ADD", [a, b], np.int32, "Add", fusedActivationFunction=RELU6),
        result("CAST", [halves], np.int32),
        result("CAST", [[300, -1]], np.uint8),
        result("ROUND", [halves], np.float32),
        result("RANGE", [7, -3, -4], np.int32),
        result("SHAPE", [image], np.int32, "Shape", outType=2),
        result("RANK", [image], np.int32),
        result("FILL", [[2, 3], np.array(1.5, np.float32)], np.float32),
        result("ZEROS_LIKE", [image], np.float32),
        result("BROADCAST_ARGS", [[2, 1, 3], [4, 1]], np.int32),
    ):
        floats = result("CAST", operator.results, np.float32)
        yield from (operator, floats, result("ADD", [x, *floats.results], np.float32, "Add"))


def predicates():
    cases = Cases(np.int8)
    a, b = (cases.input(SHAPE, 0.03, 5) for _ in range(2))
    b.data[0, :4] = (a.data[0, :4] + cases.random.integers(-1, 2, (4, 4, 4))).clip(-128, 127)  # Ties and near ties.
    codes = ("EQUAL", "NOT_EQUAL", "LESS", "LESS_EQUAL", "GREATER", "GREATER_EQUAL")
    tests = [result(code, [a, b], bool) for code in codes]
    tests.append(result("GREATER", [cases.x, cases.tensor(0.5, 0, np.array([1]))], bool))
    tests.append(result("LOGICAL_NOT", tests[-1].results, bool))
    tests += [result(code, tests[2].results + tests[-1].results, bool) for code in ("LOGICAL_AND", "LOGICAL_OR")]
    for test in tests:
        yield from (test, cases.op("SELECT_V2", [*test.results, cases.x, cases.other]))
    yield result("LESS", [a, b], bool)
