"""Chooses the decoder for a design's outputs, from their shapes and the manifest."""

from typing import Any

from decode import Anchors, Array, Candidates, Size, raw_head, raw_heads, yolov5_output, yolov8_output


def decoding_of(entry: dict[str, Any], version: int | None) -> str:
    decoding: str = entry.get("decoding", "yolo")
    if version and decoding != "yolo":
        raise ValueError(f"'{entry['name']}' is a {decoding} head, which is not decoded as YOLOv{version}; drop --yolo")
    return "yolov5" if version == 5 else decoding


def head_candidates(
    entries: list[dict[str, Any]], heads: list[Array], input_size: Size, version: int | None, anchors: Anchors
) -> list[Candidates]:
    if version == 8:
        raise ValueError("YOLOv8's raw heads are not decoded; export the model with its single output")
    if all("anchors" in entry for entry in entries):
        return [
            raw_head(head, entry["anchors"], input_size, decoding_of(entry, version), entry.get("scale_xy", 1))
            for entry, head in zip(entries, heads, strict=True)
        ]
    if any(entry.get("decoding", "yolo") != "yolo" for entry in entries):
        raise ValueError("only some of the outputs are heads; choose the heads alone with build --outputs")
    if not anchors:
        raise ValueError("the outputs are raw heads, and the design holds no anchors; give --anchors")
    return raw_heads(heads, anchors, input_size, decoding_of(entries[0], version))


def candidates(
    entries: list[dict[str, Any]], outputs: dict[str, Array], input_size: Size, version: int | None, anchors: Anchors
) -> list[Candidates]:
    arrays = [outputs[entry["name"]] for entry in entries]
    if all(array.ndim == 4 for array in arrays):
        return head_candidates(entries, arrays, input_size, version, anchors)
    if len(arrays) != 1 or arrays[0].ndim != 3 or min(arrays[0].shape[1:]) < 5:
        raise ValueError(
            f"outputs of the shapes {[array.shape for array in arrays]} are neither raw heads nor one table of "
            "boxes; choose such tensors with build --outputs"
        )
    # There are more boxes than classes, so the longer axis counts the boxes.
    _, rows, columns = arrays[0].shape
    boxes_last = version == 8 if version else columns > rows
    return [(yolov8_output if boxes_last else yolov5_output)(arrays[0])]
