#!/usr/bin/env python3
"""Builds MiniLM for the Ultra96, and finds the sentence that best answers each question.

usage: embed_sentences.py [QUESTION...]

Needs: pip install onnxruntime tokenizers huggingface_hub
"""

import sys
from pydoc_data.topics import topics
from typing import Any

import nngen_cpp
import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

REPOSITORY, TOKENS = "Xenova/all-MiniLM-L6-v2", 128
QUESTIONS = ["What do owls eat?", "How do I bake bread?", "Which chip can be rewired?"]
SENTENCES = [
    "An FPGA's logic is configured after it has left the factory.",
    "Knead the dough, let it rise, and put it in a hot oven.",
    "These birds hunt mice and voles at night.",
    "The last train leaves shortly before midnight.",
]

tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
tokenizer.enable_padding(length=TOKENS)
tokenizer.enable_truncation(TOKENS)


def frames_of(texts: list[str]) -> dict[str, Any]:
    encodings = tokenizer.encode_batch(texts)
    fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
    return {name: np.array([getattr(each, field) for each in encodings]) for name, field in fields.items()}


def embed(design: nngen_cpp.Design, texts: list[str], in_float: bool = False) -> Any:
    """The mean of each text's real tokens, as a unit vector."""
    frames = frames_of(texts)
    states = design.run(frames, float=in_float)["last_hidden_state"]
    sums = (states * frames["attention_mask"][..., None]).sum(1)
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def main() -> None:
    # Text like your own calibrates best. Python's manual is at hand everywhere.
    paragraphs = sorted({part for text in topics.values() for part in text.split("\n\n") if part[:1].isupper()})
    calibration = frames_of(paragraphs[:: len(paragraphs) // 64])
    shapes = {name: (1, TOKENS) for name in calibration}
    model = hf_hub_download(REPOSITORY, "onnx/model.onnx")
    design = nngen_cpp.build(model, board="ultra96", calibrate=calibration, input_shape=shapes, name="minilm")
    print(f"An estimated {design.report['estimated_cycles']:,} cycles a sentence")

    known = embed(design, SENTENCES)
    print(f"Least cosine with the float model: {(known * embed(design, SENTENCES, in_float=True)).sum(1).min():.3f}")
    questions = sys.argv[1:] or QUESTIONS
    for question, scores in zip(questions, embed(design, questions) @ known.T, strict=True):
        print(f"{question}\n  {scores.max():.2f}  {SENTENCES[scores.argmax()]}")


if __name__ == "__main__":
    main()
