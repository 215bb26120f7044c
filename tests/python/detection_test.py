"""The detection example: its decoders on boxes worked out by hand, and its three back ends against each other."""

import os
import sys
from unittest import mock

import numpy as np
import pytest
from backends import real_values
from decode import Candidates, detect
from detect import main
from outputs import candidates
from pictures import read_photo
from PIL import Image
from support import noise, saved

SIZE = (64, 32)


def best(entries, outputs, version=None, anchors=()):
    (found,) = detect(candidates(entries, outputs, SIZE, version, list(anchors)), SIZE, SIZE)
    return [*found.box, found.label, found.score]


def heads():
    """Two anchors and two classes; one object, of class 1, at the fine grid's second anchor, row 1 and column 5."""
    fine = np.full((1, 14, 4, 8), -20.0)
    fine[0, 7:, 1, 5] = [np.log(3), 0, np.log(3), 0, np.log(4), -20, 0]  # The sigmoid of log(3) is 0.75.
    return {"coarse": np.full((1, 14, 2, 4), -20.0), "fine": fine}


@pytest.mark.parametrize(("version", "box"), [(None, [40, 9, 52, 15]), (5, [43.5, 9, 52.5, 15])])
def test_raw_heads_with_given_anchors(version, box):
    entries, anchors = [{"name": "coarse"}, {"name": "fine"}], [(1, 1), (4, 6), (20, 20), (30, 30)]
    assert best(entries, heads(), version, anchors) == pytest.approx([*box, 1, 0.4])
    for wrong, message in (([], "--anchors"), (anchors[:3], "cannot share"), (anchors + anchors, "cannot hold")):
        with pytest.raises(ValueError, match=message):
            best(entries, heads(), version, wrong)


def test_raw_heads_with_the_manifests_anchors():
    entries = [{"name": name, "anchors": [[1, 1], [4, 6]], "scale_xy": 1.5} for name in heads()]
    assert best(entries, heads()) == pytest.approx([41, 9, 53, 15, 1, 0.4])


@pytest.mark.parametrize(
    ("decoding", "cell", "found"),
    [
        ("new_coords", [0.75, 0.5, 0.25, 1, 0.8, 0, 0.5], [47.5, 0, 48.5, 24, 1, 0.4]),
        ("region", [np.log(3), 0, np.log(3), 0, np.log(4), 1, 1 + np.log(3)], [42, 9, 54, 15, 1, 0.6]),
    ],
)
def test_darknets_other_heads(decoding, cell, found):
    head = np.full((1, 7, 4, 8), 0.0 if decoding == "new_coords" else -20.0)
    head[0, :, 1, 5] = cell
    entry = {"name": "y", "anchors": [[4, 6]], "scale_xy": 2, "decoding": decoding}
    assert best([entry], {"y": head}) == pytest.approx(found)
    for entries, version, message in (
        ([entry], 5, "drop --yolo"),
        ([entry, {"name": "y"}], None, "heads alone"),
        ([{**entry, "decoding": "later"}], None, "unknown"),
    ):
        with pytest.raises(ValueError, match=message):
            best(entries, {"y": head}, version, [(4, 6), (4, 6)])


def test_the_tables_of_yolov5_and_yolov8():
    v5, v8 = np.zeros((1, 20, 7)), np.zeros((1, 6, 20))
    v5[0, 3], v8[0, :, 3] = [20, 10, 8, 4, 0.8, 0.1, 0.5], [20, 10, 8, 4, 0.1, 0.4]
    for table, version in ((v5, None), (v8, None), (v5[:, :5], 5), (v8[..., :5], 8)):
        assert best([{"name": "y"}], {"y": table}, version) == pytest.approx([16, 8, 24, 12, 1, 0.4])
    with pytest.raises(ValueError, match="--outputs"):
        best([{"name": "y"}], {"y": np.zeros((1, 1000))})


def test_suppression_stays_within_a_class():
    boxes = np.array([[10, 10, 10, 10], [11, 10, 10, 10], [10, 10, 10, 10], [16, 10, 10, 10], [40, 10, 4, 4]])
    scores = np.array([[0.8, 0], [0.9, 0], [0, 0.7], [0.6, 0], [0.2, 0]])
    found = detect([Candidates(boxes, scores)], SIZE, SIZE)
    assert [(one.label, one.score) for one in found] == [(0, 0.9), (1, 0.7), (0, 0.6)]


@pytest.mark.parametrize(
    ("photo", "letterbox", "box"),
    [((128, 128), False, (56, 48, 72, 80)), ((128, 128), True, (48, 48, 80, 80)), ((640, 40), True, (280, 0, 360, 40))],
)
def test_boxes_return_to_the_photo(photo, letterbox, box):
    (found,) = detect([Candidates(np.array([[32, 16, 8, 8]]), np.ones((1, 1)))], SIZE, photo, letterbox)
    assert found.box == pytest.approx(box)


def test_a_quantized_models_codes_become_real():
    assert real_values(np.uint8([0, 9]), {"model_quantization": {"scale": 0.5, "zero_point": 4}}).tolist() == [-2, 2.5]


def test_a_photo_of_16_bits_keeps_its_greys(tmp_path):
    Image.fromarray(np.uint16([[0x1234, 0xFF00]])).save(tmp_path / "deep.png")
    assert read_photo(tmp_path / "deep.png").tolist() == [[[0x12] * 3, [0xFF] * 3]]


@pytest.fixture
def camera(monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", mock.Mock())
    return sys.modules["cv2"].VideoCapture.return_value


@pytest.fixture
def example(design, capsys, monkeypatch):
    """The tiny network's output has the shape of a raw head with one anchor and three classes."""
    monkeypatch.chdir(design.parent)

    def run(*words):
        status = main([str(design), "--tool", os.environ["NNGEN_TOOL"], "--anchors", "2,3", *words])
        return status, capsys.readouterr()

    return run


def test_every_source_and_back_end_finds_the_same(example, board, camera):
    pictures = [noise(60, 80, 3, seed=seed) for seed in (1, 2)]
    results = []
    for place in ("reference", "simulator", "board"):
        camera.read.side_effect = [(True, picture[..., ::-1]) for picture in pictures]
        status, text = example("--camera", "0", "--frames", "2", "--on", place)
        results.append((status, text.out, Image.open("boxes.png").tobytes()))
    assert results[0] == results[1] == results[2]
    assert camera.release.call_count == 3

    status, text = example("--photo", saved(pictures[1], "photo"))
    assert status == 0 and text.out.startswith("frame 0: class ")
    assert results[0][1].endswith(text.out.replace("frame 0", "frame 1"))
    assert results[0][2] == Image.open("boxes.png").tobytes() != pictures[1].tobytes()


def test_bad_input_is_named(example, camera, tmp_path):
    camera.read.return_value = False, None
    (tmp_path / "two.txt").write_text("cat\ndog\n")
    photo = saved(noise(9, 9, 3), "photo")
    for words, cause in (
        (["--camera", "7"], "camera 7"),
        (["--photo", "absent.png"], "absent.png"),
        (["--photo", photo, "--labels", "two.txt"], "names 2 classes"),
    ):
        status, text = example(*words)
        assert status == 2 and cause in text.err
