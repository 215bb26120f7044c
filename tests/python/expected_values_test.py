"""A Softmax that only a few weighted sums read, as in the box regression of YOLOv8."""

import numpy as np
import pytest
from onnx_models import built, normal, parsed, runtime_result, tool_result
from support import report_of

BINS = """bins (float[1,4,16,50] x) => (float[1,1,4,50] y) {
    shares = Softmax<axis = 2>(x)
    turned = Transpose<perm = [0, 2, 1, 3]>(shares)
    y = Conv(turned, places) }"""


@pytest.mark.parametrize("sharpness", [0, 1, 6])
def test_a_side_is_right_however_flat_its_bins_are(sharpness, tmp_path):
    model = parsed(BINS, places=np.arange(16, dtype=np.float32).reshape(1, 16, 1, 1))
    np.save(tmp_path / "peaked.npy", 6 * normal(8, 4, 16, 50))
    built(model, tmp_path, "--calibrate", tmp_path / "peaked.npy", "--precision", "int8")
    x = sharpness * normal(1, 4, 16, 50, seed=1)
    # Each power has 8 bits, so it may be off by 1/510, and it may lie 15 bins away.
    np.testing.assert_allclose(tool_result(tmp_path, "run", x=x), runtime_result(model, x=x), atol=0.12)
    passes = [layer for layer in report_of(tmp_path / "design")["layers"] if layer["kind"] == "elementwise"]
    assert sum(np.prod(layer["shape"]) == x.size for layer in passes) == 2, "a difference and its power, but no share"
