"""A decoder for a manifest that has none, from its ports and the user's word on the YOLO's version and anchors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .boxes import Spec
from .names import coco_names

REBUILD = "build the design again, with --decoder if the verdict asks for it"


def head_spec(entry: Spec, version: int | None, anchors: Any) -> Spec:
    decoding = entry.get("decoding", "yolo")
    if version and decoding != "yolo":
        raise ValueError(f"'{entry['name']}' is a {decoding} head, which is not decoded as YOLOv{version}; drop --yolo")
    channels = entry["shape"][1]
    if channels % len(anchors) != 0 or channels < 6 * len(anchors):
        raise ValueError(f"a head of {channels} channels cannot hold {len(anchors)} anchors; check the anchors")
    head = {"output": entry["name"], "layout": "nchw", "anchors": anchors, "scale_xy": entry.get("scale_xy", 1)}
    return {**head, "decoding": "yolov5" if version == 5 else decoding}


def heads_spec(entries: list[Spec], version: int | None, anchors: Sequence[tuple[float, float]]) -> Spec:
    if version == 8:
        raise ValueError("YOLOv8's raw heads are not decoded; export the model with its single output")
    if all("anchors" in entry for entry in entries):
        heads = [head_spec(entry, version, entry["anchors"]) for entry in entries]
    elif any(entry.get("decoding", "yolo") != "yolo" for entry in entries):
        raise ValueError("only some of the outputs are heads; choose the heads alone with build --outputs")
    elif not anchors:
        raise ValueError("the design holds no anchors; give --anchors, or build with --decoder darknet:W,H,W,H,...")
    elif len(anchors) % len(entries) != 0:
        raise ValueError(f"{len(entries)} heads cannot share {len(anchors)} anchors; give the same number for each")
    else:
        entries, count = sorted(entries, key=lambda entry: -entry["shape"][-1]), len(anchors) // len(entries)
        heads = [head_spec(entry, version, anchors[i * count : (i + 1) * count]) for i, entry in enumerate(entries)]
    return {
        "kind": "yolov5-heads" if version == 5 else "darknet",
        "outputs": {entry["name"]: entry["name"] for entry in entries},
        "classes": entries[0]["shape"][1] // len(heads[0]["anchors"]) - 5,
        "heads": heads,
    }


def table_spec(entry: Spec, version: int | None, width: int, height: int) -> Spec:
    _, rows, columns = entry["shape"]
    table = {"outputs": {"table": entry["name"]}}
    if version is None and (rows == 4 + 1 + 17 * 3 or (columns == 6 and rows <= 300)):
        raise ValueError(f"an output of {rows} x {columns} can be read in more than one way; {REBUILD}")
    # There are more boxes than classes, so the longer axis counts the boxes.
    if version == 8 if version else columns > rows:
        return {"kind": "yolov8", **table, "classes": rows - 4, "transposed": False}
    strides = [8, 16, 32]
    has_row_per_cell = rows == sum(-(-width // stride) * -(-height // stride) for stride in strides)
    return {"kind": "yolov5", **table, "classes": columns - 5, **({"strides": strides} if has_row_per_cell else {})}


def spec_from_ports(manifest: Spec, version: int | None, anchors: Sequence[tuple[float, float]]) -> Spec:
    source, *others = manifest["inputs"]
    if others or source["image"] is None:
        raise ValueError("a detector's design must have one input, which takes a picture")
    height, width = source["shape"][-3:-1] if source["image"]["layout"] == "nhwc" else source["shape"][-2:]
    entries = manifest["outputs"]
    shapes = [tuple(entry["shape"]) for entry in entries]
    if all(len(shape) == 4 and shape[0] == 1 for shape in shapes):
        spec = heads_spec(entries, version, anchors)
    elif len(shapes) == 1 and len(shapes[0]) == 3 and shapes[0][0] == 1 and min(shapes[0][1:]) >= 5:
        spec = table_spec(entries[0], version, width, height)
    else:
        raise ValueError(
            f"the design has no decoder, and outputs of the shapes {shapes} are neither raw heads nor one table of "
            "boxes; build with --decoder, or choose such tensors with --outputs"
        )
    if spec["classes"] == len(coco_names()):
        spec.update(names=coco_names(), names_from="coco")
    geometry = {"width": width, "height": height, "letterbox": source["image"]["letterbox"]}
    return {**spec, "input": geometry, "ports": entries}
