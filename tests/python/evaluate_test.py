"""`evaluate`, against figures worked out from ONNX Runtime and `run`."""

import json

import nngen_cpp
import numpy as np
import pytest
from onnx_models import built, normal, runtime_result, sqnr_db, tool_result
from pages import column, load, part, text
from PIL import Image
from support import attempt, noise, report_of, saved, tool
from trained_like import classifier, segmenter


def prepared(model, folder, frames, batch=1):
    """Calibration on a third of the range makes the design err often."""
    built(model, folder, "--calibrate", saved(frames[: 4 * batch] / 3, folder / "calibration"))
    expected = np.concatenate([runtime_result(model, x=frames[i : i + batch]) for i in range(0, len(frames), batch)])
    return expected, tool_result(folder, "run", x=frames)


def evaluated(folder, *options, data="x.npy"):
    return json.loads(tool("evaluate", folder / "design", "--input", folder / data, "--json", *options))


def top(scores, labels, count):
    return 100 * np.mean(np.any(np.argsort(-scores, axis=1, kind="stable")[:, :count] == labels[:, None], axis=1))


@pytest.mark.parametrize("batch", [1, 2])
def test_a_classifier_with_labels(batch, tmp_path):
    frames, labels = normal(60, 3, 8, 8), np.arange(60) % 7
    expected, actual = prepared(classifier(batch), tmp_path, frames, batch)
    found = evaluated(tmp_path, "--labels", saved(labels, tmp_path / "labels"))
    [output] = found["outputs"]
    wanted = {
        "sqnr_db": sqnr_db(expected, actual),
        "top1_agreement": top(actual, expected.argmax(1), 1),
        "top1": top(actual, labels, 1),
        "top5": top(actual, labels, 5),
        "float_top1": top(expected, labels, 1),
    }
    assert wanted["top1_agreement"] < 100 and {key: output[key] for key in wanted} == pytest.approx(wanted, abs=0.01)
    assert (found["frames"], output["name"]) == (60 // batch, "scores") and "agreement" not in output
    by_frame = [sqnr_db(expected[i : i + batch], actual[i : i + batch]) for i in range(0, 60, batch)]
    assert [entry["frame"] for entry in found["worst_frames"]] == list(np.argsort(by_frame)[:5])
    assert report_of(tmp_path / "design")["evaluation"] == found
    assert nngen_cpp.load(tmp_path / "design").evaluate(frames, labels) == found
    assert "top1" not in evaluated(tmp_path)["outputs"][0]


@pytest.mark.parametrize("picks", [False, True])
def test_a_map_of_classes(picks, tmp_path):
    model = segmenter("y = ArgMax <axis = 1> (scores)", "int64[1, 1, 16, 16] y") if picks else segmenter()
    expected, actual = prepared(model, tmp_path, normal(6, 3, 16, 16))
    share = 100 * np.mean(expected == actual if picks else expected.argmax(1) == actual.argmax(1))
    [output] = evaluated(tmp_path)["outputs"]
    assert share < 100 and output["agreement"] == pytest.approx(share) and "top1_agreement" not in output
    refused = attempt("evaluate", tmp_path / "design", "--input", tmp_path / "x.npy", "--labels", tmp_path / "x.npy")
    assert refused.returncode == 2 and "--labels needs an output with one score for each class" in refused.stderr


@pytest.fixture
def photos(tmp_path):
    """Seven classes, of which the second has no picture."""
    built(classifier(), tmp_path)
    files = []
    for number, name in enumerate(["<b>", "Zebra", "ant", "bee", "cat 1", "cat 10", "cat 2"]):
        (tmp_path / "photos" / name).mkdir(parents=True)
        for index in range(0 if number == 1 else 4):
            files.append((tmp_path / f"photos/{name}/{index}.png", number))
            Image.fromarray(noise(8, 8, 3, seed=len(files))).save(files[-1][0])
    return files


def test_subfolders_are_classes_and_frames_are_named(photos, tmp_path):
    design, labels = tmp_path / "design", np.array([number for _, number in photos])
    printed = tool("run", design, "--input", tmp_path / "photos")
    rows = json.loads((design / "out/rows.json").read_text())["inputs"]["x"]
    assert rows == [str(file) for file, _ in photos] and f" 5  {rows[5]}" in printed
    assert nngen_cpp.load(design).run(tmp_path / "photos").pictures == {"x": [file for file, _ in photos]}

    found = evaluated(tmp_path, data="photos/")
    assert found["outputs"][0]["top5"] == pytest.approx(top(np.load(design / "out/scores.npy"), labels, 5))
    worst = [rows[entry["frame"]] for entry in found["worst_frames"]]
    assert [entry["files"] for entry in found["worst_frames"]] == [[file] for file in worst]
    assert worst[0] in tool("evaluate", design, "--input", tmp_path / "photos")
    page = load(design / "report.html")
    assert column(page, "evaluation", "Files") == worst
    assert "24 frames given to evaluate" in text(part(page, "sqnr"))

    tool_result(tmp_path, "run", x=normal(2, 3, 8, 8))
    assert not (design / "out/rows.json").exists()


def test_subfolders_that_are_not_the_classes_get_a_warning(photos, tmp_path):
    (tmp_path / "photos/yak").mkdir()
    done = attempt("evaluate", tmp_path / "design", "--input", tmp_path / "photos", "--json")
    assert "8 subfolders, and the model has 7 classes" in done.stderr
    assert "top1" not in json.loads(done.stdout)["outputs"][0]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 1], "the data has 3 frames"),
        ([0, 1, 7], "holds the class 7, and the model has 7 classes"),
        ([0, 1.5, 2], "holds 1.5 at element 1"),
        ([0, 1, -1], "holds -1 at element 2"),
    ],
)
def test_wrong_labels_are_refused(labels, message, tmp_path):
    built(classifier(), tmp_path)
    data = ["--input", saved(normal(3, 3, 8, 8), tmp_path / "x"), "--labels", saved(np.array(labels), tmp_path / "y")]
    done = attempt("evaluate", tmp_path / "design", *data)
    assert done.returncode == 2 and message in done.stderr
    assert report_of(tmp_path / "design")["evaluation"] is None
