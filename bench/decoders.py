#!/usr/bin/env python3
"""Compares the decoders with Ultralytics' post-processing and with LiteRT's SSD operator, on the same outputs.

Needs nngen_cpp, ultralytics, onnxruntime and ai-edge-litert, and litert-torch for the exports to TFLite."""

import argparse
import contextlib
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")

import nngen_cpp  # noqa: E402
import numpy as np  # noqa: E402
import onnxruntime  # noqa: E402
import torch  # noqa: E402
import torchvision  # noqa: E402, F401  # Ultralytics then takes its NMS, which keeps ties in order.
import ultralytics  # noqa: E402
from ai_edge_litert.interpreter import Interpreter, OpResolverType  # noqa: E402
from common import ROOT, print_table  # noqa: E402
from nngen_pynq.detection import Decoder, Detection  # noqa: E402
from nngen_pynq.detection.photos import read_photo  # noqa: E402
from PIL import Image  # noqa: E402

SIZE, SCORE, OVERLAP = (128, 160), 0.25, 0.45
EXPORTS: list[tuple[str, str, dict[str, Any]]] = [
    *((name, "onnx", {}) for name in ("yolov8n", "yolo11n", "yolov8n-pose", "yolo11n-pose", "yolo11n-seg")),
    *((name, "onnx", {"nms": False}) for name in ("yolov10n", "yolo26n-pose", "yolo26n-seg")),
    *((name, "onnx", {"nms": True}) for name in ("yolo11n", "yolo11n-pose", "yolo11n-seg")),
    *((name, "litert", {}) for name in ("yolo11n", "yolo11n-pose")),
]
Pairs = Iterator[tuple[list[Detection], list[Detection]]]  # Ours and theirs, for each photo.


def exported(name: str, form: str, options: dict[str, Any], photos: list[Path], work: Path) -> Path:
    """An untrained network, whose batch norms have seen the photos so that its outputs depend on them."""
    path = work / f"{name}{'-nms' * options.get('nms', False)}.{'onnx' if form == 'onnx' else 'tflite'}"
    if path.exists():
        return path
    torch.manual_seed(0)
    yolo = ultralytics.YOLO(f"{name}.yaml")
    for layer_name, layer in yolo.model.named_modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1
        elif isinstance(layer, torch.nn.Conv2d) and layer.bias is not None and "cv3" in layer_name:
            layer.bias.data[:] = -2.2 if layer.out_channels > 1 else -1.5  # Some boxes then score enough.
    frames = np.stack([np.asarray(Image.fromarray(read_photo(photo)).resize(SIZE[::-1])) for photo in photos])
    with torch.no_grad():
        yolo.model.train()(torch.from_numpy(frames).permute(0, 3, 1, 2) / 255)
    scratch = work / "export"
    scratch.mkdir(exist_ok=True)
    with contextlib.chdir(scratch):
        return Path(shutil.move(yolo.export(format=form, imgsz=SIZE, **options), path))


def chosen_decoder(path: Path, asked: str) -> Decoder:
    options: dict[str, Any] = {"decoder": asked} if asked else {}
    return Decoder(nngen_cpp.analyze(path, board="ultra96", letterbox=True, **options)["decoder"])


@contextlib.contextmanager
def recorded_outputs() -> Iterator[dict[str, Any]]:
    """What the runtime gave Ultralytics last. Its back end cannot feed a uint8 input, which this mends."""
    outputs: dict[str, Any] = {}
    run, invoke, set_tensor = onnxruntime.InferenceSession.run, Interpreter.invoke, Interpreter.set_tensor

    def recording_run(session: Any, names: list[str], *arguments: Any) -> Any:
        arrays = run(session, names, *arguments)
        outputs.update((name, array.copy()) for name, array in zip(names, arrays, strict=True))
        return arrays

    def recording_invoke(lite: Any) -> None:
        invoke(lite)
        outputs.update((port["name"], lite.get_tensor(port["index"])) for port in lite.get_output_details())

    def feed(lite: Any, index: int, data: Any) -> None:
        takes_pixels = lite.get_input_details()[0]["dtype"] == np.uint8
        set_tensor(lite, index, np.rint(data * 255).astype(np.uint8) if takes_pixels else data)

    with (
        mock.patch.object(onnxruntime.InferenceSession, "run", recording_run),
        mock.patch.multiple(Interpreter, invoke=recording_invoke, set_tensor=feed),
    ):
        yield outputs


def beside_ultralytics(path: Path, decoder: Decoder, photos: list[Path]) -> Pairs:
    spec = decoder.spec
    task = "pose" if "keypoints" in spec else "segment" if "masks" in spec else "detect"
    settings = {"conf": SCORE, "iou": OVERLAP, "max_det": 300, "retina_masks": True, "save": False, "task": task}
    size = (spec["input"]["height"], spec["input"]["width"])
    predictor = ultralytics.YOLO(path, task).task_map[task]["predictor"](overrides={**settings, "imgsz": size})
    predictor.setup_model(str(path), verbose=False)
    if spec["chosen_by"] != "metadata":
        for model in (predictor.model, predictor.model.backend):
            model.names = dict(enumerate(decoder.names or (f"class {i}" for i in range(spec["classes"]))))
            model.task, model.kpt_shape = task, spec.get("keypoints")
    if hasattr(predictor.model.backend, "use_io_binding"):
        predictor.model.backend.use_io_binding = False
    for photo in photos:
        # The two letterboxes round a side of exactly half a pixel differently, which these sides avoid.
        pixels = read_photo(photo)
        pixels = pixels[: len(pixels) // 16 * 16, : pixels.shape[1] // 16 * 16]
        with recorded_outputs() as outputs:
            (result,) = predictor(np.ascontiguousarray(pixels[..., ::-1]))
        theirs = [
            Detection(
                tuple(row[:4]),
                int(row[5]),
                result.names[int(row[5])],
                row[4],
                result.keypoints.data[i].numpy() if task == "pose" else None,
                result.masks.data[i].numpy() > 0 if task == "segment" else None,
            )
            for i, row in enumerate(result.boxes.data.tolist())
        ]
        ours = decoder(outputs, pixels.shape, score=SCORE + 1e-7, overlap=OVERLAP, most=300)
        yield [each for each in ours if each.mask is None or each.mask.any()], theirs  # It drops empty masks.


def beside_litert(path: Path, decoder: Decoder, photos: list[Path]) -> Pairs:
    kernels = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    lite = Interpreter(str(path), experimental_op_resolver_type=kernels, experimental_preserve_all_tensors=True)
    lite.allocate_tensors()
    (source,), indices = lite.get_input_details(), {each["name"]: each["index"] for each in lite.get_tensor_details()}
    height, width = source["shape"][1:3]
    for photo in photos:
        pixels = np.asarray(Image.fromarray(read_photo(photo)).resize((width, height)))
        lite.set_tensor(source["index"], (pixels if source["dtype"] == np.uint8 else pixels / np.float32(255))[None])
        lite.invoke()
        boxes, labels, scores, count = (lite.get_tensor(port["index"])[0] for port in lite.get_output_details())
        corners = boxes[:, [1, 0, 3, 2]].clip(0, 1) * (width, height, width, height)
        theirs = [Detection(tuple(corners[i]), int(labels[i]), "", scores[i]) for i in range(int(count))]
        outputs = {name: lite.get_tensor(indices[name]) for name in decoder.spec["outputs"].values()}
        yield decoder(outputs, pixels.shape, score=0), theirs


def comparison(pairs: Pairs) -> tuple[int, int, float, float]:
    """Their detections, those of either side without a twin, the furthest point of twins, and their masks' IoU."""
    total = lone = shared = either = 0
    furthest = 0.0
    for ours, theirs in pairs:
        total += len(theirs)
        for other in theirs:
            rivals = [x for x in ours if x.label == other.label and abs(x.score - other.score) < 1e-5]
            rivals = [x for x in rivals if other.name in ("", x.name)]
            twin = min(rivals, key=lambda x: np.abs(np.subtract(x.box, other.box)).max(), default=None)
            if twin is None or (distance := np.abs(np.subtract(twin.box, other.box)).max()) > 0.5:
                lone += 1
                continue
            ours.remove(twin)
            furthest = max(furthest, distance)
            if twin.keypoints is not None and other.keypoints is not None:
                furthest = max(furthest, np.abs(twin.keypoints - other.keypoints).max())
            if twin.mask is not None and other.mask is not None:
                shared, either = shared + (twin.mask & other.mask).sum(), either + (twin.mask | other.mask).sum()
        lone += len(ours)
    return total, lone, furthest, shared / either if either else np.nan


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder, of which the first 12 are taken")
    parser.add_argument("models", nargs="*", metavar="MODEL[=DECODER]", help="in place of fresh, untrained exports")
    parser.add_argument("--work", type=Path, default=ROOT / "build/bench/exports")
    options = parser.parse_args()
    photos = sorted(options.photos.resolve().iterdir())[:12]
    options.work.mkdir(parents=True, exist_ok=True)
    models = options.models or [str(exported(*export, photos, options.work.resolve())) for export in EXPORTS]
    rows, is_right = [], True
    for model in models:
        file, _, asked = model.partition("=")
        decoder = chosen_decoder(Path(file), asked)
        beside = beside_litert if decoder.spec["kind"] == "ssd" else beside_ultralytics
        total, lone, furthest, overlap = comparison(beside(Path(file), decoder, photos))
        is_right &= total > 0 and lone <= total / 50 and furthest <= 0.01 and not overlap < 0.9
        masks = "" if np.isnan(overlap) else f"{overlap:.4f}"
        rows.append([Path(file).name, decoder.spec["kind"], str(total), str(lone), f"{furthest:.4f}", masks])
    print_table(["Model", "Decoder", "Their boxes", "Without a twin", "Furthest, pixels", "Masks' IoU"], rows)
    return 0 if is_right else 1


if __name__ == "__main__":
    sys.exit(main())
