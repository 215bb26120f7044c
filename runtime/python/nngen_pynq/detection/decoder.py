"""Reads one frame's outputs as the manifest's "decoder" says."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..pictures import Array
from .boxes import Limits, Outputs, Spec
from .final import read_final
from .heads import read_heads
from .placement import Placement
from .ports_alone import spec_from_ports
from .ssd import read_ssd
from .tables import read_yolov5, read_yolov8, read_yolox

READERS = {
    "darknet": read_heads,
    "yolov5-heads": read_heads,
    "yolov5": read_yolov5,
    "yolox": read_yolox,
    "yolov8": read_yolov8,
    "yolov8-pose": read_yolov8,
    "yolov8-seg": read_yolov8,
    "yolov10": read_final,
    "nms": read_final,
    "nms-yxyx": read_final,
    "ssd": read_ssd,
}


@dataclass(frozen=True, eq=False)
class Detection:
    """All in the photo's pixels."""

    box: tuple[float, float, float, float]  # Left, top, right and bottom.
    label: int
    name: str
    score: float
    keypoints: Array | None = field(default=None, repr=False)  # A row for each: x, y and perhaps a score.
    mask: Array | None = field(default=None, repr=False)  # Booleans, in the photo's rows and columns.


class Decoder:
    """`spec` is the "decoder" of a manifest or a report. `names` replace the names of the classes."""

    def __init__(self, spec: Spec | None, names: Sequence[str] | None = None) -> None:
        if not spec:
            raise ValueError("the design has no decoder; if it is a detector, build it with --decoder")
        if spec["kind"] is None:
            raise ValueError(f"the design has no decoder, as {spec['problem']}")
        if spec["kind"] not in READERS:
            raise ValueError(f"the decoder '{spec['kind']}' is unknown; use the driver in the design's own folder")
        if names is not None and len(names) != spec.get("classes", len(names)):
            raise ValueError(f"the list names {len(names)} classes, but the outputs hold {spec['classes']}")
        self.spec = spec
        self.names: list[str] = list(spec.get("names", []) if names is None else names)

    @classmethod
    def of(
        cls,
        manifest: Mapping[str, Any],
        names: Sequence[str] | None = None,
        *,
        yolo: int | None = None,
        anchors: Sequence[tuple[float, float]] = (),
    ) -> Decoder:
        """`yolo`, the version 3, 5 or 8, and `anchors` serve a design that was built without a decoder."""
        spec = manifest.get("decoder")
        kind = spec and spec["kind"]
        if not spec or ((yolo or anchors) and "choices" in spec) or (yolo == 5 and kind == "darknet"):
            return cls(spec_from_ports(dict(manifest), yolo, anchors), names)
        if kind and yolo and not kind.startswith("darknet" if yolo == 3 else f"yolov{yolo}"):
            raise ValueError(f"the design's decoder is {kind}; drop --yolo, or build with another --decoder")
        return cls(spec, names)

    def __call__(
        self,
        outputs: Mapping[str, Array],
        photo_shape: Sequence[int],
        *,
        score: float = 0.3,
        overlap: float | None = None,
        most: int = 100,
        every_class: bool = False,
        masks: bool = True,
    ) -> list[Detection]:
        """The best comes first. `photo_shape` starts with the rows and columns of the picture that the model got.

        `overlap` is the most IoU of two boxes of one class. With `every_class`, a box counts for each class that
        scores enough, and not only for its best."""
        if not 0 <= score <= 1 or not 0 <= (overlap or 0) <= 1:
            raise ValueError("the least score and the most overlap lie between 0 and 1")
        if len(photo_shape) not in (2, 3) or min(photo_shape) < 1:
            raise ValueError(f"a photo's shape is (rows, columns) or (rows, columns, colours), not {photo_shape}")
        values = self._real_values(outputs)
        boxes = READERS[self.spec["kind"]](self.spec, values, Limits(score, overlap, most, every_class))
        placement = Placement(self.spec, *photo_shape[:2])
        prototypes = self._prototypes(values["masks"]) if masks and "masks" in values else None
        found = []
        for corners, label, certainty, extras in zip(*boxes):
            box = placement.points(corners.reshape(2, 2)).ravel()
            keypoints = None
            if "keypoints" in self.spec:
                keypoints = extras.reshape(self.spec["keypoints"]).copy()
                keypoints[:, :2] = placement.points(keypoints[:, :2])
            mask = None if prototypes is None else placement.mask(prototypes @ extras, box)
            name = (self.names[label] if label < len(self.names) else "") or f"class {label}"
            found.append(Detection(tuple(box.tolist()), int(label), name, float(certainty), keypoints, mask))
        return found

    def _prototypes(self, planes: Array) -> Array:
        return np.asarray(planes[0] if self.spec["masks"]["layout"] == "nhwc" else planes[0].transpose(1, 2, 0))

    def _real_values(self, outputs: Mapping[str, Array]) -> Outputs:
        """The driver gives real values, but the tool gives a quantized model's codes."""
        codings = {port["name"]: port.get("model_quantization") for port in self.spec["ports"]}
        values = {}
        for role, name in self.spec["outputs"].items():
            if name not in outputs:
                raise ValueError(f"the decoder needs the output '{name}', and got {list(outputs)}")
            array, coding = np.asarray(outputs[name]), codings[name]
            if array.ndim > 2 and len(array) != 1:
                raise ValueError(f"'{name}' has the shape {array.shape}; give the outputs of one frame")
            values[role] = array.astype(np.float32)
            if coding and array.dtype.kind in "iu":
                values[role] = (values[role] - coding["zero_point"]) * np.float32(coding["scale"])
        return values
