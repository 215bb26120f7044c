"""The default precision, against ONNX Runtime on frames that calibration did not see."""

import numpy as np
import onnx
import pytest
from onnx_models import built, normal, runtime_result, sqnr_db, tool_result
from support import manifest_of, report_of, saved, tool
from trained_like import gated_stem, segmenter, swamped

SHAPE = (8, 24, 24)


def outcome(model, folder, *options, command="run", shape=SHAPE):
    folder.mkdir(exist_ok=True)
    built(model, folder, "--calibrate", saved(normal(12, *shape), folder / "calibration"), *options)
    x = normal(1, *shape, seed=9)
    return sqnr_db(runtime_result(model, x=x), tool_result(folder, command, x=x)), report_of(folder / "design")


@pytest.mark.parametrize("model", [swamped(100), gated_stem()], ids=["offset", "gate"])
def test_a_few_cycles_rescue_a_poor_network(model, tmp_path):
    narrow_db, narrow = outcome(model, tmp_path / "int8", "--precision", "int8")
    default_db, default = outcome(model, tmp_path / "default", command="sim")
    assert default["options"]["precision"] == "balanced" and default["auto"] is None
    assert narrow_db < 18 and default_db > 27
    assert default["balanced"]["unwidened_estimated_cycles"] == narrow["estimated_cycles"]
    assert narrow["estimated_cycles"] < default["estimated_cycles"] < 1.2 * narrow["estimated_cycles"]
    inputs = [manifest_of(tmp_path / name / "design")["inputs"][0] for name in ("int8", "default")]
    assert inputs[0]["type"] == inputs[1]["type"] == "int8"


def test_an_accurate_network_keeps_its_speed(tmp_path):
    _, narrow = outcome(segmenter(), tmp_path / "int8", "--precision", "int8", shape=(3, 16, 16))
    default_db, default = outcome(segmenter(), tmp_path / "default", shape=(3, 16, 16))
    assert default_db > 30 and default["estimated_cycles"] <= 1.05 * narrow["estimated_cycles"]


def test_int16_frees_faint_channels_from_the_table(tmp_path):
    assert outcome(gated_stem(), tmp_path, "--precision", "int16")[0] > 45


def test_a_method_that_needs_a_missing_unit_is_left_out(tmp_path):
    onnx.save(gated_stem(), tmp_path / "first.onnx")
    tool("build", tmp_path / "first.onnx", "--board", "ultra96", "--array", "2x4x4", "-o", tmp_path / "first")
    hardware = tmp_path / "first/hardware.yaml"
    assert "mix: false" in hardware.read_text()
    decibels, report = outcome(gated_stem(), tmp_path / "second", "--hardware", hardware)
    assert np.isfinite(decibels) and report["options"]["precision"] == "balanced"
    assert (tmp_path / "second/design/hardware.yaml").read_text() == hardware.read_text()


@pytest.mark.parametrize(("options", "precision"), [([], "int8"), (["--min-sqnr", "10"], "auto")])
def test_the_default_without_data_and_with_a_goal(options, precision, tmp_path):
    built(segmenter(), tmp_path, *options)
    assert report_of(tmp_path / "design")["options"]["precision"] == precision
