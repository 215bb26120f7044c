"""Random models against ONNX Runtime and LiteRT. NNGEN_RANDOM_MODELS and NNGEN_FIRST_SEED choose others."""

import os
import re
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import pytest
from differential import Outcome, compare
from onnx_models import built, normal, parsed, runtime_result, tool_result
from random_lite import LiteCase
from random_onnx import OPSETS, OnnxCase

DOCS = Path(__file__).parents[2] / "docs"
FIRST_SEED = int(os.environ.get("NNGEN_FIRST_SEED", 0))

# ONNX Runtime runs none of QONNX's, and lite_test.py has those that TFLite works out on import.
TESTED_ELSEWHERE = re.compile(
    "qonnx.*|SHAPE|RANK|FILL|ZEROS_LIKE|RANGE|BROADCAST_ARGS|FLOOR_MOD|DENSIFY|Conv.*Bias|FlexErf"
)


@pytest.mark.parametrize("kind", [OnnxCase, LiteCase])
def test_random_models_give_the_runtimes_results(kind):
    count = int(os.environ.get("NNGEN_RANDOM_MODELS", 2 * len(kind.RECIPES)))
    outcomes, faults = Counter(), []
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        case = kind(seed)
        try:
            outcomes[compare(case, case.model())] += 1
        except AssertionError as error:
            faults.append(f"seed {seed}: {error}, for\n{case}")
    print(*(f"\n{number} of {count} {outcome.value}" for outcome, number in outcomes.items()))
    assert not faults, "\n".join(faults)
    assert outcomes[Outcome.AGREES] >= count * 2 // 3
    assert outcomes[Outcome.WARNED] + outcomes[Outcome.BEYOND_A_LIMIT] <= 1 + count // 100


@pytest.mark.parametrize(("kind", "page"), [(OnnxCase, "operators.md"), (LiteCase, "model-files.md")])
def test_the_recipes_cover_the_manual(kind, page):
    cells = re.findall(r"^\| (`[^|]*)", (DOCS / page).read_text().split("## Darknet")[0], re.MULTILINE)
    listed = {name for name in re.findall(r"`([\w.]+)`", "".join(cells)) if not TESTED_ELSEWHERE.fullmatch(name)}
    assert listed == set(kind.RECIPES)


def test_every_attribute_of_onnx_is_drawn():
    refused = {("Constant", name) for name in ("sparse_value", "value_string", "value_strings")}
    schemas = [
        onnx.defs.get_schema(op, opset) for op in OnnxCase.RECIPES for opset in OPSETS if onnx.defs.has(op, opset)
    ]
    missing = {(schema.name, name) for schema in schemas for name in schema.attributes} - refused
    for seed in range(200 * len(OnnxCase.RECIPES)):
        if list(OnnxCase.RECIPES)[seed % len(OnnxCase.RECIPES)] in dict(missing):
            missing -= {(node.op_type, each.name) for node in OnnxCase(seed).nodes for each in node.attribute}
    assert missing == set()


@pytest.mark.parametrize("seed", range(20))
def test_a_result_that_is_a_little_off_is_caught(seed):
    case = OnnxCase(seed)
    model, gain = (
        case.model(),
        2 if any(step.grain for step in case.steps) else 1.01,
    )  # Runtimes round codes differently.
    model.graph.initializer.append(onnx.helper.make_tensor("gain", onnx.TensorProto.FLOAT, [], [gain]))
    model.graph.node.append(onnx.helper.make_node("Mul", [case.last, "gain"], ["off"]))
    model.graph.output[0].name = "off"
    with pytest.raises(AssertionError, match="is off by"):
        compare(case, model)


@pytest.mark.parametrize("kind", ["Max", "Min", "Mean", "Sum"])
def test_a_reduction_over_no_axes_changes_nothing(tmp_path, kind):
    x = normal(2, 6)
    np.save(tmp_path / "x.npy", x)
    model = parsed(f"g (float[2,6] x) => (float[2,6] y) {{ y = Reduce{kind}<noop_with_empty_axes=1>(x) }}")
    built(model, tmp_path, "--calibrate", tmp_path / "x.npy")
    np.testing.assert_allclose(tool_result(tmp_path, "run", x=x), x, atol=1e-3)


def test_sinh_keeps_the_digits_of_small_values(tmp_path):
    x = 1e-5 * normal(1, 8)
    np.save(tmp_path / "x.npy", x)
    built(parsed("g (float[1,8] x) => (float[1,8] y) { y = Sinh(x) }"), tmp_path, "--calibrate", tmp_path / "x.npy")
    np.testing.assert_allclose(tool_result(tmp_path, "run", "--float", x=x), np.sinh(x), rtol=1e-5)


def test_a_remainder_of_float_constants_is_worked_out(tmp_path):
    text = "g (float[1,8] x) => (float[1,8] y) { r = Mod<fmod=1>(a, b) y = Mul(x, r) }"
    model, x = parsed(text, a=3 * normal(8), b=np.float32(-0.8)), normal(1, 8)
    built(model, tmp_path)
    np.testing.assert_allclose(tool_result(tmp_path, "run", "--float", x=x), runtime_result(model, x=x), rtol=1e-6)


def test_a_softmax_may_read_what_another_has_weighed(tmp_path):
    text = "g (float[2,6,5] x, float[2,5,4] v) => (float[2,6,4] y) { s = Softmax(x) m = MatMul(s, v) y = Softmax(m) }"
    model, inputs = parsed(text), {"x": normal(2, 6, 5), "v": normal(2, 5, 4, seed=1)}
    for name, data in inputs.items():
        np.save(tmp_path / f"{name}.npy", data)
    built(model, tmp_path, "--precision=int8", *(f"--calibrate={name}={tmp_path / name}.npy" for name in inputs))
    np.testing.assert_allclose(tool_result(tmp_path, "run", **inputs), runtime_result(model, **inputs), atol=0.01)


def test_calibration_sees_an_input_as_the_model_rounds_it(tmp_path):
    text = (
        "g (float[1,8] x) => (float[1,8] y) { q = QuantizeLinear(x, s, z) d = DequantizeLinear(q, s, z) y = Asin(d) }"
    )
    model, x = parsed(text, s=np.float32(0.007), z=np.int8(0)), 3 * normal(1, 8)
    np.save(tmp_path / "x.npy", x)
    built(model, tmp_path, "--calibrate", tmp_path / "x.npy")
    np.testing.assert_allclose(tool_result(tmp_path, "run", x=x), runtime_result(model, x=x), atol=1e-3)
