"""`detect` and `coco_map`, on a design that finds coloured squares."""

import contextlib
import json

import nngen_cpp
import numpy as np
import pytest
from detectors import colour_finder, photo_of_squares
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

NAMES = ["red", "grün", "青"]
SQUARES = {"a": [(0, 0, 0), (1, 2, 1)], "b": [(2, 3, 3), (0, 1, 2)], "empty": []}


@pytest.fixture(scope="module")
def design(tmp_path_factory):
    model = colour_finder(tmp_path_factory.mktemp("colours"), NAMES)
    frames = np.float32([0, 1]).repeat(3 * 32 * 32).reshape(2, 3, 32, 32)
    return nngen_cpp.build(model, board="ultra96", array="2x4x4", calibrate=frames)


@pytest.fixture
def photos(tmp_path):
    (tmp_path / "photos").mkdir()
    for stem, squares in SQUARES.items():
        Image.fromarray(photo_of_squares(squares)).save(tmp_path / "photos" / f"{stem}.png")
    return tmp_path / "photos"


def coco_labels(ids=(7, 3, 90), names=NAMES):
    boxes = [(i, square) for i, squares in enumerate(SQUARES.values()) for square in squares]
    return {
        "images": [{"id": i, "file_name": f"{stem}.png", "width": 128, "height": 64} for i, stem in enumerate(SQUARES)],
        "categories": [{"id": number, "name": name} for number, name in zip(ids, names, strict=True)],
        "annotations": [
            {"id": number, "image_id": i, "category_id": ids[colour], "bbox": [32 * x, 16 * y, 32, 16]}
            for number, (i, (colour, x, y)) in enumerate(boxes)
        ],
    }


def as_file(labels, photos):
    path = photos.with_name("labels.json")
    path.write_text(json.dumps(labels, ensure_ascii=False), encoding="utf-8-sig")
    return path


def yolo_labels(photos, **texts):
    folder = photos.with_name("labels")
    folder.mkdir(exist_ok=True)
    for stem, text in texts.items():
        (folder / f"{stem}.txt").write_bytes(text.encode())
    return folder


def test_every_form_of_picture_gives_the_same(design, photos):
    pixels = photo_of_squares(SQUARES["a"])
    forms = [photos, photos / "a.png", pixels, pixels[None], [Image.fromarray(pixels)]]
    for found in (nngen_cpp.detect(design, form)[0] for form in forms):
        boxes = sorted((each.name, *np.rint(each.box)) for each in found)
        assert boxes == [("grün", 64, 16, 96, 32), ("red", 0, 0, 32, 16)]
    for form, cause in ((pixels / 255, "uint8"), (photos / "absent.png", "absent.png")):
        with pytest.raises(nngen_cpp.InputError, match=cause):
            nngen_cpp.detect(design, form)


def test_the_figures_are_those_of_pycocotools_alone(design, photos):
    labels = coco_labels()
    labels["annotations"][0]["bbox"][0] += 7
    labels["annotations"][2]["image_id"] = 2
    figures = nngen_cpp.coco_map(design, photos, as_file(labels, photos))

    truth = COCO()
    complete = [{**box, "id": box["id"] + 1, "area": 512, "iscrowd": 0} for box in labels["annotations"]]
    truth.dataset = {**labels, "annotations": complete, "info": {}}
    truth.createIndex()
    results = [
        {"image_id": i, "category_id": (7, 3, 90)[x.label], "score": x.score, "bbox": [*x.box[:2], 32, 16]}
        for i, found in enumerate(nngen_cpp.detect(design, photos, score=0.001))
        for x in found
    ]
    evaluation = COCOeval(truth, truth.loadRes(results), "bbox")
    evaluation.evaluate(), evaluation.accumulate(), evaluation.summarize()
    assert [figures["map"], figures["map50"]] == pytest.approx(100 * evaluation.stats[:2])
    assert 0 < figures["map"] < figures["map50"] < 100 and figures["map_large"] is None
    assert "on 3 photo(s)" in repr(figures)


def test_classes_match_by_name_or_else_by_order(design, photos):
    for labels, names, warning in (
        (coco_labels(), None, None),
        (coco_labels((1, 2, 3), ["", "", ""]), None, None),
        (coco_labels((1, 2, 3), ["Red", "green", "blue"]), None, None),
        (coco_labels(names=["r", "g", "b"]), ["r", "g", "b"], None),
        (coco_labels(names=["red", "grün", "cyan"]), None, "left out.*cyan"),
    ):
        with pytest.warns(nngen_cpp.Notice, match=warning) if warning else contextlib.nullcontext():
            assert nngen_cpp.coco_map(design, photos, as_file(labels, photos), names=names)["map"] == pytest.approx(100)
    with pytest.raises(nngen_cpp.InputError, match="give `names`"):
        nngen_cpp.coco_map(design, photos, as_file(coco_labels(names=["r", "g", "b"]), photos))


def test_yolo_text_as_people_save_it(design, photos):
    boxes = "\ufeff0 0.125 0.125 0.25 0.25\r\n\r\n1\t.625 .375 .25 .25 \r\n"
    polygon_and_pose = "2 0.75 0.75 1 0.75 1 1 0.8 1\n0 0.375 0.625 0.25 0.25 0.4 0.6 2"
    figures = nngen_cpp.coco_map(design, photos, yolo_labels(photos, a=boxes, b=polygon_and_pose), float=True)
    assert (figures["photos"], figures["classes"], figures["map"]) == (3, 3, pytest.approx(100))


@pytest.mark.parametrize(
    ("orientation", "turn"), [(5, Image.TRANSPOSE), (6, Image.ROTATE_90), (7, Image.TRANSVERSE), (8, Image.ROTATE_270)]
)
def test_a_turned_photo_labelled_upright_or_as_stored(design, photos, orientation, turn):
    stored, exif = Image.open(photos / "a.png").transpose(turn), Image.Exif()
    exif[0x0112] = orientation
    stored.save(photos / "a.png", exif=exif)
    labels = coco_labels()
    assert nngen_cpp.coco_map(design, photos, as_file(labels, photos))["map"] == pytest.approx(100)
    labels["images"][0].update(width=64, height=128)
    for annotation, channel in zip(labels["annotations"], "RG", strict=False):
        annotation["bbox"] = [*stored.getchannel(channel).getbbox()[:2], 16, 32]
    assert nngen_cpp.coco_map(design, photos, as_file(labels, photos))["map"] == pytest.approx(100)


def test_bad_labels_are_named(design, photos):
    resized = coco_labels()
    resized["images"][0]["width"] = 640
    for make, cause in (
        (lambda: yolo_labels(photos), "no .txt file"),
        (lambda: yolo_labels(photos, a="0 0.5 0.5 0.1"), "a.txt', line 1.*4 numbers"),
        (lambda: yolo_labels(photos, a="\n0 16 8 32 16"), "line 2.*shares"),
        (lambda: yolo_labels(photos, a="3 .5 .5 .1 .1"), "class 3"),
        (lambda: as_file({"images": []}, photos), "lacks 'annotations'"),
        (lambda: as_file({**coco_labels(), "images": [{"id": 0, "file_name": "c.png"}]}, photos), "none of the 1"),
        (lambda: as_file(resized, photos), "labelled at 640 x 64"),
        (lambda: photos / "absent.json", "absent.json"),
    ):
        with pytest.raises(nngen_cpp.InputError, match=cause):
            nngen_cpp.coco_map(design, photos, make())
