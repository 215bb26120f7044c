"""The decoders on boxes worked out by hand and against ONNX Runtime, and the example's three back ends."""

import json
import os
import re
import sys
from unittest import mock

import numpy as np
import onnxruntime
import pytest
from detect import main
from detectors import colour_finder, decoder_for, photo_of_squares, ultralytics_metadata
from nngen_pynq.detection import Decoder
from nngen_pynq.detection.photos import read_photo
from onnx import TensorProto, helper
from PIL import Image
from support import build, manifest_of, noise, saved

PHOTO = (32, 64)  # And the input, whose grids have 42 cells.


def older_decoder(entries, outputs, version=None, anchors=(), letterbox=False):
    """Of a manifest without a decoder."""
    source = {"shape": [1, 3, *PHOTO], "image": {"layout": "nchw", "letterbox": letterbox}}
    ports = [{**entry, "shape": outputs[entry["name"]].shape} for entry in entries]
    return Decoder.of({"inputs": [source], "outputs": ports}, yolo=version, anchors=list(anchors))


def figures(detections):
    (found,) = detections
    return [*found.box, found.label, found.score]


def best(entries, outputs, version=None, anchors=()):
    return figures(older_decoder(entries, outputs, version, anchors)(outputs, PHOTO))


def decoded(outputs, metadata=None, photo=PHOTO, limits=None, **options):
    shapes = {name: array.shape for name, array in outputs.items()}
    return Decoder(decoder_for(shapes, metadata, **options))(outputs, photo, **limits or {})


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


@pytest.mark.parametrize(("name", "box"), [("darknet", [40, 9, 52, 15]), ("yolov5-heads", [43.5, 9, 52.5, 15])])
@pytest.mark.parametrize("axes", [(0, 1, 2, 3), (0, 2, 3, 1)])
def test_raw_heads_with_the_options_anchors(name, box, axes):
    outputs = {key: head.transpose(axes) for key, head in heads().items()}
    assert figures(decoded(outputs, decoder=f"{name}:1,1, 4,6, 20,20, 30,30")) == pytest.approx([*box, 1, 0.4])


def cell_centres():
    cells = [(x + 0.5, y + 0.5, s) for s in (8, 16, 32) for y in range(32 // s) for x in range(64 // s)]
    return np.array([(x * stride, y * stride) for x, y, stride in cells])


def table_with(row, rows=42):
    """Each row's box is at its cell, and only row 3 scores."""
    table = np.zeros((rows, len(row)))
    table[:, :2], table[:, 2:4], table[3] = np.resize(cell_centres(), (rows, 2)), 8, row
    return table


@pytest.mark.parametrize("unit", [(1, 1), (64, 32)])
def test_boxes_and_keypoints_in_pixels_or_in_shares(unit):
    v5, v8 = table_with([20, 10, 8, 4, 0.8, 0.1, 0.5], 126), table_with([20, 10, 8, 4, 0.1, 0.4])
    pose = table_with([20, 10, 8, 4, 0.1, 0.4, 17, 9, 0.9, 23, 11, 0.2])
    pose[4:, 6:8] = pose[4:, :2]
    for table, columns in ((v5, [0, 2]), (v8, [0, 2]), (pose, [0, 2, 6, 9])):
        table[:, columns] /= unit[0]
        table[:, np.add(columns, 1)] /= unit[1]
    people = decoded({"y": pose.T[None]}, ultralytics_metadata("pose", 2, kpt_shape=[2, 3]), (64, 128))
    assert figures(people) == pytest.approx([32, 16, 48, 24, 1, 0.4])
    np.testing.assert_allclose(people[0].keypoints, [[34, 18, 0.9], [46, 22, 0.2]], rtol=1e-6)
    for table in (v5, v8.T):
        assert figures(decoded({"y": table[None]})) == pytest.approx([16, 8, 24, 12, 1, 0.4])
        assert best([{"name": "y"}], {"y": table[None]}) == pytest.approx([16, 8, 24, 12, 1, 0.4])


def test_yolox_and_yolov5_refuse_each_others_table():
    raw, ready = np.zeros((1, 42, 7)), table_with([20, 10, 8, 4, 0.8, 0.1, 0.5])[None]
    raw[0, 32 + 5] = [0.25, -0.5, 0, np.log(0.5), 0.8, 0.1, 0.5]  # Stride 16, row 1, column 1.
    assert figures(decoded({"y": raw}, decoder="yolox")) == pytest.approx([12, 4, 28, 12, 1, 0.4])
    assert figures(decoded({"y": ready}, decoder="yolov5")) == pytest.approx([16, 8, 24, 12, 1, 0.4])
    for table, name, advice in ((raw, "yolov5", "as for yolox"), (ready, "yolox", "as for yolov5")):
        with pytest.raises(ValueError, match=advice):
            decoded({"y": table}, decoder=name)
    with pytest.raises(ValueError, match="as for yolox"):
        best([{"name": "y"}], {"y": raw})


def test_keypoints_are_not_read_as_classes():
    pose = table_with([20, 10, 8, 4, 0.9, *[17, 9, 0.9] * 17]).T[None]
    with pytest.raises(ValueError, match="--decoder yolov8 or --decoder yolov8-pose"):
        decoded({"y": pose})
    with pytest.raises(ValueError, match="scores would run from 0 to 17"):
        decoded({"y": pose}, decoder="yolov8")
    with pytest.raises(ValueError, match="--decoder"):
        best([{"name": "y"}], {"y": pose})
    assert decoded({"y": pose}, decoder="yolo11-pose")[0].keypoints.shape == (17, 3)


@pytest.mark.parametrize("axes", [(0, 1, 2, 3), (0, 2, 3, 1)])
def test_a_mask_is_the_weighted_prototypes_within_its_box(axes):
    prototypes = np.random.default_rng(0).normal(size=(1, 2, 8, 16)).astype(np.float32)
    outputs = {"planes": prototypes.transpose(axes), "y": table_with([30, 16, 20, 24, 0.9, 2, -1]).T[None]}
    (found,) = decoded(outputs, photo=(96, 96), letterbox=True)
    logits = Image.fromarray(2 * prototypes[0, 0] - prototypes[0, 1]).resize((192, 96), Image.BILINEAR)
    expected = np.zeros((96, 96), bool)
    expected[12:84, 12:72] = np.asarray(logits)[12:84, 48 + 12 : 48 + 72] > 0
    assert found.box == (12, 12, 72, 84) and expected.any()
    np.testing.assert_array_equal(found.mask, expected)


@pytest.mark.parametrize("unit", [(1, 1, 1, 1), (64, 32, 64, 32)])
def test_boxes_that_the_model_chose_are_not_suppressed_again(unit):
    rows = np.array([[4, 2, 20, 12, 0.5, 1], [4, 2, 20, 13, 0.75, 1], [0, 0, 9, 9, 0.1, 0], [0, 0, 0, 0, 0, 0]])
    rows[:, :4] /= unit
    lists = {"scores": rows[None, :, 4], "classes": rows[None, :, 5]}
    for detections in (
        decoded({"y": rows[None]}, ultralytics_metadata("detect", 2, end2end=True)),
        decoded({"y": rows[None]}, ultralytics_metadata("detect", 2, args={"nms": True})),
        decoded({"boxes": rows[None, :, :4], **lists}, decoder="nms"),
        decoded({"boxes": rows[None, :, [1, 0, 3, 2]].copy(), **lists, "num": np.array([3.0])}, decoder="nms-yxyx"),
    ):
        assert [(x.box, x.label, x.score) for x in detections] == [((4, 2, 20, 13), 1, 0.75), ((4, 2, 20, 12), 1, 0.5)]


def test_suppression_is_onnx_runtimes():
    random = np.random.default_rng(1)
    boxes = np.float32(random.uniform((16, 12, 4, 4), (48, 20, 30, 22), (1, 400, 4)))
    scores = np.float32(random.uniform(size=(1, 3, 400)))
    feeds = {"b": boxes, "s": scores, "most": np.int64([400]), "iou": np.float32([0.4]), "least": np.float32([0.3])}
    ports = [helper.make_tensor_value_info(k, helper.np_dtype_to_tensor_dtype(v.dtype), None) for k, v in feeds.items()]
    node = helper.make_node("NonMaxSuppression", list(feeds), ["kept"], center_point_box=1)
    graph = helper.make_graph([node], "nms", ports, [helper.make_tensor_value_info("kept", TensorProto.INT64, None)])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    (kept,) = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feeds)
    expected = sorted(((scores[tuple(index)], index[1]) for index in kept), reverse=True)

    table = np.concatenate([boxes.transpose(0, 2, 1), scores], axis=1)
    found = decoded({"y": table}, limits={"overlap": 0.4, "most": 1200, "every_class": True}, decoder="yolov8")
    assert [(each.score, each.label) for each in found] == expected and 20 < len(found) < 400


@pytest.mark.parametrize(
    ("photo", "letterbox", "box"),
    [((128, 128), False, (56, 48, 72, 80)), ((128, 128), True, (48, 48, 80, 80)), ((40, 640), True, (280, 0, 360, 40))],
)
def test_boxes_return_to_the_photo(photo, letterbox, box):
    (found,) = decoded({"y": table_with([32, 16, 8, 8, 1]).T[None]}, photo=photo, letterbox=letterbox)
    assert found.box == pytest.approx(box)


def test_a_quantized_models_codes_become_real():
    reals = table_with([20, 10, 8, 4, 0, 0.5]).T[None]
    entries = [{"name": "y", "model_quantization": {"scale": 0.5, "zero_point": 4}}]
    for table in (np.uint8(reals * 2 + 4), reals):
        assert best(entries, {"y": table}) == [16, 8, 24, 12, 1, 0.5]


def test_outputs_of_another_kind_are_refused():
    decoder = Decoder(decoder_for({"y": (1, 6, 42)}))
    for outputs, cause in (({"z": np.zeros((1, 6, 42))}, "needs the output 'y'"), ({"y": np.zeros((2, 6, 42))}, "one")):
        with pytest.raises(ValueError, match=cause):
            decoder(outputs, PHOTO)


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


def test_the_example_follows_the_manifest_or_else_the_ports(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    photo = saved(photo_of_squares([(1, 2, 1)]), "photo")
    design = build(colour_finder(tmp_path, ["red", "grün", "青"]), tmp_path / "design", "--calibrate", photo)

    def run(*words):
        status = main([str(design), "--tool", os.environ["NNGEN_TOOL"], "--photo", photo, *words])
        return status, re.sub(r" \d\.\d\d", "", "".join(capsys.readouterr()))

    def says(name):
        return 0, f"frame 0: {name} at (64, 16, 96, 32)\n"

    assert run() == run("--yolo", "8") == says("grün")
    assert run("--yolo", "5")[0] == 2
    (tmp_path / "names.txt").write_bytes("\ufeffa\r\n\r\nvert\r\nc\r\n\r\n".encode())
    assert run("--labels", "names.txt") == says("vert")
    older = {key: value for key, value in manifest_of(design).items() if key != "decoder"}
    (design / "manifest.json").write_text(json.dumps(older))
    assert run() == says("class 1")
