"""The driver's input codes against the tool's, and its reading of the manifest."""

import networks
import numpy as np
import pytest
from nngen_pynq.ports import Input, Output
from support import build, manifest_of, noise, tools_codes

NORMALISED = ["--mean", "123.675,116.28,103.53", "--std", "58.395,57.12,57.375"]


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((1, 3, 20, 28), []),
        ((1, 3, 20, 28), [*NORMALISED, "--bgr", "--letterbox", "--precision", "int16"]),
        ((1, 21, 14, 3), [*NORMALISED, "--letterbox"]),
        ((1, 1, 12, 12), []),
        ((3, 9, 10), NORMALISED),
    ],
)
def test_codes_equal_the_tools(tmp_path, shape, options):
    design = build(networks.relu(tmp_path / "relu.onnx", shape), tmp_path / "design", *options)
    port = Input(manifest_of(design)["inputs"][0])
    sizes = [(20, 28, 3), (40, 56, 3), (480, 640, 3), (7, 5, 3), (1, 1, 3), (301, 2, 3), (33, 47)]
    part = port.parts[0]
    # Ties and their neighbours, and values a little beyond each end.
    halves = np.random.default_rng(0).integers(*(2.4 * part.code_range), size=shape) / 2
    for data in [*(noise(*size) for size in sizes), part.reals(halves), part.reals(halves).astype(">f4")]:
        np.testing.assert_array_equal(port.pack(data), tools_codes(design, data), str(data.shape))


def entry(**changes):
    parts = [
        {"start": [0, 0], "shape": [1, 2], "scale": 0.5, "zero_point": -3},
        {"start": [0, 2], "shape": [1, 1], "scale": 2, "zero_point": 1},
    ]
    plain = {"name": "x", "shape": [1, 3], "strides": [0, 2], "bytes": 5, "type": "int8", "model_type": "float32"}
    return {**plain, "image": None, "parts": parts, **changes}


CODES = np.int8([-1, 0, -11, 0, 4])  # For the real values 1, -4 and 6.


@pytest.mark.parametrize("model_type", ["int8", "uint8", "int16"])
def test_an_array_of_a_quantized_ports_type_holds_the_models_codes(model_type):
    quantized = entry(model_type=model_type, model_quantization={"scale": 0.25, "zero_point": 20})
    for data in (np.array([[24, 4, 44]], model_type), [[1.0, -4.0, 6.0]], np.int32([1, -4, 6])):
        assert Input(quantized).pack(data).tobytes() == CODES.tobytes()
    np.testing.assert_array_equal(Output(quantized).unpack(CODES), np.float32([[1, -4, 6]]), strict=True)


def test_a_plain_integer_port_holds_real_values():
    assert Input(entry(model_type="int8")).pack(np.int8([[1, -4, 6]])).tobytes() == CODES.tobytes()
    np.testing.assert_array_equal(Output(entry(model_type="uint8")).unpack(CODES), np.uint8([[1, 0, 6]]), strict=True)


def test_only_the_full_shape_makes_uint8_the_models_codes():
    shape, image = [1, 1, 1, 3], {"layout": "nhwc", "mean": [0] * 3, "std": [2] * 3, "bgr": False, "letterbox": False}
    parts = [{"start": [0] * 4, "shape": shape, "scale": 1, "zero_point": 0}]
    quantized = entry(model_type="uint8", model_quantization={"scale": 1, "zero_point": 1})
    port = Input({**quantized, "shape": shape, "strides": [0, 0, 0, 1], "bytes": 3, "image": image, "parts": parts})
    assert port.pack(np.uint8([[[[10, 20, 30]]]])).tolist() == [9, 19, 29]
    assert port.pack(np.uint8([[[10, 20, 30]]])).tolist() == [5, 10, 15]


def test_a_scalar_port():
    scalar = entry(shape=[], strides=[], bytes=1, parts=[{"start": [], "shape": [], "scale": 0.5, "zero_point": 0}])
    assert Output(scalar).unpack(Input(scalar).pack(2.5)) == 2.5


@pytest.mark.parametrize("data", [[1, 2], [[1], [2], [3]], ["1", "2", "3"], None, [1, np.nan, 2], [1, 2, np.inf]])
def test_bad_data_is_refused(data):
    with pytest.raises(ValueError, match="'x'"):
        Input(entry()).pack(data)


def test_data_far_out_of_range_gets_a_warning():
    with pytest.warns(UserWarning, match="calibrated range"):
        assert Input(entry()).pack([1000, -1000, 0]).view(np.int8).tolist() == [127, 0, -128, 0, 1]
