"""Which decoder a build chooses, and TFLite's SSD post-processing against LiteRT's own operator."""

import json
import zipfile

import nngen_cpp
import numpy as np
import pytest
from ai_edge_litert.interpreter import OpResolverType
from detectors import decoder_for, ultralytics_metadata
from flatbuffers import flexbuffers
from lite_models import Model, Operator, Tensor
from nngen_pynq.detection import Decoder
from support import attempt, manifest_of, noise

PROTOTYPES = (1, 32, 8, 16)
NAMES = ["men's shoe", "café, bar", "猫", "null", "🐈"]


@pytest.mark.parametrize(
    ("shapes", "metadata", "kind", "classes"),
    [
        ([(1, 84, 42)], None, "yolov8", 80),
        ([(1, 6, 42)], None, "yolov8", 2),
        ([(1, 126, 85)], None, "yolov5", 80),
        ([(1, 116, 42), PROTOTYPES], None, "yolov8-seg", 80),
        ([(1, 56, 42)], ultralytics_metadata("detect", 52), "yolov8", 52),
        ([(1, 56, 42)], ultralytics_metadata("pose", 1, kpt_shape=[17, 3]), "yolov8-pose", 1),
        ([(1, 42, 7)], ultralytics_metadata("detect", 3), "yolov8", 3),
        ([(1, 30, 6)], ultralytics_metadata("detect", 80), "yolov10", 80),
        ([(1, 30, 57)], ultralytics_metadata("pose", 1, kpt_shape=[17, 3], end2end=True), "yolov10", 1),
        ([(1, 30, 38), PROTOTYPES], ultralytics_metadata("segment", 9, args={"nms": True, "opset": None}), "nms", 9),
    ],
)
def test_the_choice(shapes, metadata, kind, classes):
    decoder = decoder_for({f"output{i}": shape for i, shape in enumerate(shapes)}, metadata)
    assert (decoder["kind"], decoder["classes"]) == (kind, classes)
    assert decoder["chosen_by"] == ("metadata" if metadata else "shapes")
    assert decoder.get("names", [None])[0] == ("thing 0" if metadata else "person" if classes == 80 else None)


@pytest.mark.parametrize(
    ("shapes", "metadata", "problem"),
    [
        ([(1, 42, 85)], None, "--decoder yolox or --decoder yolov5"),
        ([(1, 23, 42)], None, "--decoder yolov8 or --decoder yolov8-pose"),
        ([(1, 30, 6)], None, "--decoder yolov10 or --decoder nms"),
        ([(1, 18, 4, 8), (1, 18, 2, 4)], None, "--decoder darknet:W,H,W,H,... or --decoder yolov5-heads:"),
        ([(1, 20, 42)], ultralytics_metadata("obb", 15), "oriented boxes"),
        ([(1, 30, 6)], ultralytics_metadata("detect", 80, head="RTDETRDecoder"), "RT-DETR"),
    ],
)
def test_an_unclear_model_builds_and_is_not_decoded(shapes, metadata, problem):
    decoder = decoder_for({f"output{i}": shape for i, shape in enumerate(shapes)}, metadata)
    with pytest.raises(ValueError, match=problem):
        Decoder.of({"decoder": decoder})


def test_other_models_have_no_decoder():
    assert decoder_for({"scores": (1, 10)}) is None
    assert decoder_for({"map": (1, 21, 4, 8)}) is None
    assert decoder_for({"scores": (1, 10)}, ultralytics_metadata("classify", 10)) is None


@pytest.mark.parametrize(
    ("shape", "metadata", "asked", "cause"),
    [
        ((1, 42, 85), None, "yolov8", "gives 1x42x85; try .*yolox"),
        ((1, 126, 85), None, "yolox", "try .*yolov5"),
        ((1, 56, 42), ultralytics_metadata("pose", 1, kpt_shape=[17, 3]), "yolov8", "try .*yolov8-pose"),
        ((1, 10), None, "ssd", "leave .*decoder.* out"),
        ((1, 18, 4, 8), None, "darknet", "its anchors"),
        ((1, 18, 4, 8), None, "darknet:1,2,3,4,5,6,7,8", "reads heads"),
        ((1, 18, 4, 8), None, "darknet:1,x", "positive numbers"),
        ((1, 84, 42), None, "yolov8:3", "takes no numbers"),
        ((1, 84, 42), None, "yolo8", "did you mean"),
    ],
)
def test_a_wrong_decoder_is_refused(shape, metadata, asked, cause):
    with pytest.raises(nngen_cpp.InputError, match=cause):
        decoder_for({"y": shape}, metadata, decoder=asked)


def test_damaged_metadata_is_passed_over():
    with pytest.warns(nngen_cpp.Notice, match="'names' cannot be read"):
        assert "names" not in decoder_for({"y": (1, 6, 42)}, {"names": "{0: 'a', 1"})


def attach(path, name, text):
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)


@pytest.mark.parametrize(("file", "spell"), [("metadata.json", json.dumps), ("temp_meta.txt", repr)])
def test_the_metadata_behind_a_tflite_file(tmp_path, file, spell):
    picture = Tensor(np.zeros((1, 8, 8, 3), np.float32), is_input=True)
    model = Model([Operator("RESHAPE", [picture, [1, 12, 16]], [Tensor(dtype=np.float32)])])
    path = tmp_path / "pose.tflite"
    path.write_bytes(model.to_bytes())
    attach(path, file, spell({"task": "pose", "names": dict(enumerate(NAMES)), "kpt_shape": [1, 3], "args": {}}))
    decoder = nngen_cpp.analyze(path, board="ultra96")["decoder"]
    assert (decoder["kind"], decoder["names"], decoder["keypoints"]) == ("yolov8-pose", NAMES, [1, 3])
    path.write_bytes(path.read_bytes()[:-30])
    assert nngen_cpp.analyze(path, board="ultra96")["decoder"]["chosen_by"] == "shapes"


def ssd(pixels, dtype, **options):
    """Its input holds the encodings of 60 boxes, and then their scores: the background's and five classes'."""
    anchors = np.random.default_rng(2).integers((60, 60, 20, 20), (200, 200, 120, 120), (60, 4))
    coding = {"scale": 1 / 256, "zero": 3} if dtype == np.uint8 else {}
    anchors = Tensor(anchors.astype(dtype) if coding else np.float32(anchors / 256), **coding)
    picture = Tensor(pixels[None] if coding else np.float32(pixels[None] / 255), is_input=True, **coding)
    table, boxes, scores = (Tensor(dtype=dtype, **coding) for _ in range(3))
    model = Model(
        [
            Operator("RESHAPE", [picture, [1, 60, 10]], [table]),
            Operator("SLICE", [table, [0, 0, 0], [1, 60, 4]], [boxes]),
            Operator("SLICE", [table, [0, 0, 4], [1, 60, 6]], [scores]),
            Operator("CUSTOM", [boxes, scores, anchors], [Tensor(dtype=np.float32) for _ in range(4)]),
        ]
    )
    model.file.operatorCodes[-1].customCode = "TFLite_Detection_PostProcess"
    usual = {"y_scale": 10.0, "x_scale": 7.0, "h_scale": 5.0, "w_scale": 3.0, "num_classes": 5, "max_detections": 20}
    usual.update(nms_score_threshold=0.6, nms_iou_threshold=0.3, max_classes_per_detection=1)
    model.graph.operators[-1].customOptions = list(flexbuffers.Dumps({**usual, **options}))
    return model


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
@pytest.mark.parametrize(
    "options", [{}, {"max_classes_per_detection": 2}, {"use_regular_nms": True, "detections_per_class": 3}]
)
def test_an_ssd_finds_what_litert_finds(tmp_path, dtype, options):
    pixels, path = noise(10, 20, 3), tmp_path / "ssd.tflite"
    model = ssd(pixels, dtype, **options)
    boxes, labels, scores, count = (x[0] for x in model.run(OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES).values())
    count = int(count) * options.get("max_classes_per_detection", 1)
    expected = np.column_stack([labels, scores, boxes[:, [1, 0, 3, 2]].clip(0, 1) * (20, 10, 20, 10)])[:count]
    path.write_bytes(model.to_bytes())
    attach(path, "labelmap.txt", "\ufeff???\r\n" + "\r\n".join(NAMES) + "\r\n\r\n")

    result = attempt("build", path, "--board", "ultra96", "--array", "2x4x4", "-o", tmp_path / "design")
    assert "ends before the model's TFLite_Detection_PostProcess" in result.stderr and "Decoder: ssd" in result.stdout
    assert manifest_of(tmp_path / "design")["decoder"]["names"] == NAMES
    (found,) = nngen_cpp.detect(nngen_cpp.load(tmp_path / "design"), pixels, score=0, float=True)
    assert len(found) == count > 8
    actual = [[each.label, each.score, *each.box] for each in found]
    np.testing.assert_allclose(sorted(actual), sorted(expected.tolist()), atol=1e-4)


def test_an_ssd_with_bad_options_is_refused(tmp_path):
    (tmp_path / "ssd.tflite").write_bytes(ssd(noise(10, 20, 3), np.float32, y_scale=None).to_bytes())
    with pytest.raises(nngen_cpp.InputError, match="lacks the option y_scale"):
        nngen_cpp.analyze(tmp_path / "ssd.tflite", board="ultra96")
