"""Every TFLite operator that we take, in every type, against LiteRT's reference kernels."""

import re
from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert.interpreter import OpResolverType
from lite_cases import WITHOUT_KERNEL, Cases, integer_arithmetic, predicates
from lite_models import Model
from support import build, manifest_of
from tool_outputs import outputs_of


def differences(operators, folder, *run_options, kernels=OpResolverType.BUILTIN_REF):
    """For each output, the largest difference."""
    model = Model(operators)
    expected = model.run(kernels)
    (folder / "model.tflite").write_bytes(model.to_bytes())
    for name, data in model.inputs.items():
        np.save(folder / f"{name}.npy", data)
    files = [f"{name}={folder / name}.npy" for name in model.inputs]
    design = build(folder / "model.tflite", folder / "design", *(f"--calibrate={file}" for file in files))
    ours = outputs_of(design, *(f"--input={file}" for file in files), *run_options)
    declared = {tensor.name: tensor.quantization for tensor in model.graph.tensors}
    for port in manifest_of(design)["inputs"] + manifest_of(design)["outputs"]:
        if codes := declared[port["name"]]:
            meaning = {"scale": codes.scale[0], "zero_point": codes.zeroPoint[0]}
            assert port["model_quantization"] == pytest.approx(meaning), port["name"]
    assert {name: data.shape for name, data in ours.items()} == {name: data.shape for name, data in expected.items()}
    return {name: np.abs(ours[name].astype(float) - data).max() for name, data in expected.items()}


def assert_within(limit, found):
    beyond = {name: float(difference) for name, difference in found.items() if not difference <= limit}
    assert not beyond, str(beyond)


def with_kernel(operators, dtype):
    return [operator for operator in operators if operator.code not in WITHOUT_KERNEL[dtype].split()]


def test_floats(tmp_path):
    cases = Cases(np.float32)
    operators = with_kernel([*cases.moves(), *cases.layers(), *cases.functions()], np.float32)
    assert_within(1e-4, differences(operators, tmp_path, "--float"))


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int16])
def test_codes_are_moved_unchanged(dtype, tmp_path):
    assert_within(0, differences(with_kernel(Cases(dtype).moves(), dtype), tmp_path))


@pytest.mark.parametrize("family", [Cases.layers, Cases.functions])
@pytest.mark.parametrize(("dtype", "steps"), [(np.int8, 1), (np.uint8, 1), (np.int16, 128)])
def test_calculated_codes_differ_by_rounding(family, dtype, steps, tmp_path):
    """The int16 cases have 128 codes to an int8 step. Both sides interpolate their functions from tables."""
    assert_within(steps, differences(with_kernel(family(Cases(dtype)), dtype), tmp_path))


def test_local_norm_has_the_default_kernels_window(tmp_path):
    kernels = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    assert_within(1e-4, differences([Cases(np.float32).local_norm()], tmp_path, "--float", kernels=kernels))


def test_integers_and_shapes(tmp_path):
    assert_within(1e-5, differences(list(integer_arithmetic()), tmp_path, "--float"))


def test_computed_comparisons(tmp_path):
    assert_within(0, differences(list(predicates()), tmp_path))


def test_the_cases_cover_the_manual():
    page = (Path(__file__).parents[2] / "docs/model-files.md").read_text()
    listed = set(re.findall(r"`([A-Z][A-Z0-9_]+)`", "".join(re.findall(r"^\| (`[^|]*)", page, re.MULTILINE))))
    cases = Cases(np.float32)
    tried = [*cases.moves(), *cases.layers(), *cases.functions(), cases.local_norm()]
    tried += [*integer_arithmetic(), *predicates()]
    assert listed - {operator.code for operator in tried} == {"DENSIFY"}  # tests/import has sparse weights.
