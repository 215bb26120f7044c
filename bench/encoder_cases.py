#!/usr/bin/env python3
"""Exports trained encoders from the model hub as a user would, with frames and ONNX Runtime's results.

usage: encoder_cases.py CASES PHOTOS [NAME...]

Needs torch, transformers, onnxscript, onnxruntime and pillow, and espeak-ng for Whisper's speech.
"""

import io
import re
import subprocess
import sys
import wave
from collections.abc import Callable
from pathlib import Path
from pydoc_data.topics import topics
from typing import Any

import numpy as np
import onnxruntime
import torch
import transformers
from PIL import Image

Frames = dict[str, Any]


def paragraphs(count: int) -> list[str]:
    """Of Python's manual."""
    found = {" ".join(part.split()) for text in topics.values() for part in text.split("\n\n")}
    prose = sorted(text for text in found if text[:1].isupper() and len(text) > 40 and not re.search(r"[|=]", text))
    return list(np.random.default_rng(1).choice(prose, count, replace=False))


def token_frames(repository: str, _: Path) -> Frames:
    tokenizer = transformers.AutoTokenizer.from_pretrained(repository)
    tokens = tokenizer(paragraphs(64), padding="max_length", truncation=True, max_length=128, return_tensors="np")
    return {name: tokens[name] for name in ("input_ids", "attention_mask")}


def photo_frames(repository: str, photos: Path) -> Frames:
    pictures = [Image.open(path).convert("RGB") for path in sorted(photos.iterdir())[:48]]
    processor = transformers.AutoImageProcessor.from_pretrained(repository)
    return {"pixel_values": processor(pictures, return_tensors="np")["pixel_values"]}


def spoken(text: str, rate: int) -> Any:
    recording = subprocess.run(["espeak-ng", "--stdout", text], capture_output=True, check=True).stdout
    with wave.open(io.BytesIO(recording)) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), np.int16) / 32768
        return np.interp(np.arange(0, len(samples), sound.getframerate() / rate), np.arange(len(samples)), samples)


def speech_frames(repository: str, _: Path) -> Frames:
    extractor = transformers.AutoFeatureExtractor.from_pretrained(repository)
    clips = [spoken(text, extractor.sampling_rate) for text in paragraphs(12)]
    return {
        "input_features": extractor(clips, sampling_rate=extractor.sampling_rate, return_tensors="np")["input_features"]
    }


class HiddenStates(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, repository: str, names: list[str]) -> None:
        super().__init__()
        model = transformers.AutoModel.from_pretrained(repository, dtype=torch.float32)
        self.encoder, self.names = model.encoder if model.config.is_encoder_decoder else model, names

    def forward(self, *inputs: Any) -> Any:
        return self.encoder(**dict(zip(self.names, inputs, strict=True))).last_hidden_state


SCRIPT: dict[str, Any] = {"dynamo": False}
DYNAMO: dict[str, Any] = {"dynamo": True}
FUSED: dict[str, Any] = {"dynamo": True, "opset_version": 23}
CASES: dict[str, tuple[str, Callable[[str, Path], Frames], dict[str, Any]]] = {
    "whisper_tiny": ("openai/whisper-tiny", speech_frames, DYNAMO),
    "dinov2_small": ("facebook/dinov2-small", photo_frames, DYNAMO),
    "distilbert": ("distilbert/distilbert-base-uncased", token_frames, SCRIPT),
    "e5_small_script": ("intfloat/e5-small-v2", token_frames, SCRIPT),
    "e5_small_dynamo": ("intfloat/e5-small-v2", token_frames, DYNAMO),
    "e5_small_fused": ("intfloat/e5-small-v2", token_frames, FUSED),
    "mpnet": ("sentence-transformers/all-mpnet-base-v2", token_frames, DYNAMO),
}


def write_case(folder: Path, photos: Path) -> None:
    repository, frames_of, options = CASES[folder.name]
    frames, model = frames_of(repository, photos), f"{folder}.onnx"
    example = tuple(torch.from_numpy(values[:1]) for values in frames.values())
    network = HiddenStates(repository, list(frames)).eval()
    torch.onnx.export(network, example, model, input_names=list(frames), output_names=["last_hidden_state"], **options)
    count = len(next(iter(frames.values())))
    first_test = count * 3 // 4
    session = onnxruntime.InferenceSession(model)
    results = [session.run(None, {name: frames[name][[i]] for name in frames})[0] for i in range(first_test, count)]
    parts = {
        "calibration": {name: values[:first_test] for name, values in frames.items()},
        "input": {name: values[first_test:] for name, values in frames.items()},
        "expected": {"last_hidden_state": np.concatenate(results)},
    }
    for part, arrays in parts.items():
        (folder / part).mkdir(parents=True, exist_ok=True)
        for name, values in arrays.items():
            np.save(folder / part / name, values)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(f"{__doc__}names: {' '.join(CASES)}")
    for case in sys.argv[3:] or CASES:
        write_case(Path(sys.argv[1]) / case, Path(sys.argv[2]))
