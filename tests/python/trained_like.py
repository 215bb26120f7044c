"""Small networks with the faults of trained ones, for the tests of accuracy."""

import numpy as np
from onnx_models import normal, parsed


def classifier(batch=1):
    return parsed(
        f"""classifier (float[{batch}, 3, 8, 8] x) => (float[{batch}, 7] scores) {{
            sums = Conv (x, w)
            active = Relu (sums)
            flat = Flatten (active)
            scores = MatMul (flat, v)
        }}""",
        w=normal(6, 3, 3, 3, seed=1),
        v=normal(216, 7, seed=2),
    )


def segmenter(ending="y = Identity (scores)", result="float[1, 5, 16, 16] y"):
    return parsed(
        f"""segmenter (float[1, 3, 16, 16] x) => ({result}) {{
            sums = Conv <pads = [1, 1, 1, 1]> (x, w)
            active = Relu (sums)
            scores = Conv (active, v)
            {ending}
        }}""",
        w=normal(8, 3, 3, 3, seed=1),
        v=normal(5, 8, 1, 1, seed=2),
        zero=np.float32(0),
    )


def swamped(offset, ending="y = Identity (last)", result="float[1, 8, 24, 24] y"):
    """The node `up` adds an offset that takes most of its codes, among larger layers that are accurate."""
    return parsed(
        f"""swamped (float[1, 8, 24, 24] x) => ({result}) {{
            wide = Conv <pads = [2, 2, 2, 2]> (x, spread)
            active = Relu (wide)
            narrow = Conv <pads = [2, 2, 2, 2]> (active, gather)
            squashed = Tanh (narrow)
            up = Conv (squashed, identity, offset)
            down = Conv (up, identity, back)
            last = Tanh (down)
            {ending}
        }}""",
        spread=normal(32, 8, 5, 5, seed=1) / 14,
        gather=normal(8, 32, 5, 5, seed=2) / 20,
        identity=np.eye(8, dtype=np.float32).reshape(8, 8, 1, 1),
        offset=np.full(8, offset, np.float32),
        back=np.full(8, -offset, np.float32),
        large=np.float32(500),
    )


def gated_stem():
    """One strong channel takes the table of a SiLU, and the faint ones matter as much."""
    stem = normal(16, 8, 1, 1, seed=1) * np.float32([60] + [0.004] * 15).reshape(16, 1, 1, 1)
    return parsed(
        """gated (float[1, 8, 24, 24] x) => (float[1, 8, 24, 24] y) {
            sums = Conv (x, stem)
            gate = Sigmoid (sums)
            active = Mul (sums, gate)
            even = Conv <group = 16> (active, evening)
            wide = Conv <pads = [2, 2, 2, 2]> (even, spread)
            y = Conv <pads = [2, 2, 2, 2]> (wide, gather)
        }""",
        stem=stem,
        evening=np.float32([1 / 60] + [500] * 15).reshape(16, 1, 1, 1),
        spread=normal(32, 16, 5, 5, seed=2),
        gather=normal(8, 32, 5, 5, seed=3),
    )
