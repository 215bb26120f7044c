"""The accuracy that `build` prints, against ONNX Runtime."""

import re

import numpy as np
import onnx
import pytest
from onnx_models import normal, parsed, runtime_result, sqnr_db, tool_result
from pages import load, part, text
from support import attempt, report_of, saved
from trained_like import segmenter, swamped


def build_with(model, frames, folder, *options):
    onnx.save(model, folder / "model.onnx")
    data = ["--calibrate", saved(frames, folder / "calibration")]
    words = ["build", folder / "model.onnx", "--board", "ultra96", "--array", "2x4x4", "-o", folder / "design"]
    return attempt(*words, *data, *options), report_of(folder / "design")


def results(model, frames, folder):
    expected = np.concatenate([runtime_result(model, x=frame[None]) for frame in frames])
    return expected, tool_result(folder, "run", x=frames)


BOXES_AND_SCORES = swamped(
    40, "boxes = Mul (squashed, large)\n y = Concat <axis = 1> (boxes, last)", "float[1, 16, 24, 24] y"
)


def test_an_outputs_figure_is_that_of_its_worst_part(tmp_path):
    frames = normal(4, 8, 24, 24)
    done, report = build_with(BOXES_AND_SCORES, frames, tmp_path, "--precision", "int8")
    expected, actual = results(BOXES_AND_SCORES, frames, tmp_path)
    [output] = report["outputs"]
    assert output["sqnr_db"] == pytest.approx(sqnr_db(expected[:, 8:], actual[:, 8:]), abs=0.05)
    assert output["whole_sqnr_db"] == pytest.approx(sqnr_db(expected, actual), abs=0.05)
    assert output["sqnr_db"] < 25 < output["whole_sqnr_db"]
    assert f"{output['sqnr_db']:.1f} dB  in its worst part, 'last'" in done.stdout


def test_auto_widens_for_the_worst_part(tmp_path):
    frames = normal(4, 8, 24, 24)
    done, _ = build_with(BOXES_AND_SCORES, frames, tmp_path, "--min-sqnr", "25")
    expected, actual = results(BOXES_AND_SCORES, frames, tmp_path)
    assert done.returncode == 0 and sqnr_db(expected[:, 8:], actual[:, 8:]) >= 25


@pytest.mark.parametrize(
    ("ending", "result"),
    [
        ("y = ArgMax <axis = 1> (scores)", "int64[1, 1, 16, 16] y"),
        ("over = Greater (scores, zero)\n y = Cast <to = 1> (over)", "float[1, 5, 16, 16] y"),
    ],
)
def test_indices_and_masks_get_a_share_of_equal_values(ending, result, tmp_path):
    model, frames = segmenter(ending, result), normal(8, 3, 16, 16)
    done, report = build_with(model, frames, tmp_path)
    share = 100 * np.mean(np.equal(*results(model, frames, tmp_path)))
    assert 95 < share < 100 and report["outputs"][0]["equal"] == pytest.approx(share)
    assert f"{share:.1f}% equal values" in done.stdout and "warning" not in done.stderr
    assert f"{share:.1f}% equal" in text(part(load(tmp_path / "design/report.html"), "sqnr"))


def test_the_figure_comes_from_frames_that_set_no_scale(tmp_path):
    """Each frame in turn is the one far larger than the rest, which clips only if it is held out."""
    figures = []
    for large in range(18):
        frames = normal(18, 3, 16, 16)
        frames[large] *= 10
        done, report = build_with(segmenter(), frames, tmp_path)
        figures.append(report["outputs"][0]["sqnr_db"] if report["calibration"]["held_out"] else np.inf)
    assert np.count_nonzero(np.array(figures) < 10) == 3
    assert report["calibration"]["frames"] == 18


def test_frames_that_leave_an_output_idle_do_not_judge_alone(tmp_path):
    frames = normal(18, 3, 16, 16)
    frames[[3, 9, 15]] *= 1e-3
    done, report = build_with(segmenter(), frames, tmp_path)
    assert report["outputs"][0]["sqnr_db"] > 30 and "held out" not in done.stdout


def test_ruin_comes_first_and_both_blame_one_layer(tmp_path):
    done, report = build_with(swamped(2000), normal(4, 8, 24, 24), tmp_path, "--precision", "int8")
    page = load(tmp_path / "design/report.html")
    assert report["outputs"][0]["sqnr_db"] < 5 and report["accuracy"]["grade"] == "ruined"
    assert done.stdout.startswith("The accuracy of model is ruined")
    assert text(page.find(".//h1")).startswith("The accuracy of model is ruined")
    assert page.find(".//h1/*[@class='good']") is None
    assert "the layer 'up'" in done.stderr and "the layer up. Try --precision balanced" in text(part(page, "accuracy"))


@pytest.mark.parametrize("precision", ["int8", "balanced", "w8a16", "int16", "auto"])
def test_advice_is_never_what_was_tried(precision, tmp_path):
    done, _ = build_with(swamped(1e6), normal(4, 8, 24, 24), tmp_path, "--precision", precision)
    [advice] = re.findall(r"poor SQNR.*\)\. (.*)", done.stderr)
    assert "--" in advice and f"--precision {precision}" not in done.stderr


def test_one_tensor_has_one_figure(tmp_path):
    model = parsed("one (float[1, 6] x) => (float[1, 5] y) { y = MatMul (x, w) }", w=normal(6, 5))
    frames = normal(8, 6, seed=1)
    frames[0] /= 30
    _, report = build_with(model, frames, tmp_path)
    assert [layer["sqnr_db"] for layer in report["layers"] if layer["macs"]] == [report["outputs"][0]["sqnr_db"]]
