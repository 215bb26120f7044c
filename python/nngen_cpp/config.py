"""Reads the config file of `nngen-cpp build` as keywords."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from . import _native, options
from .errors import InputError

FORMAT = 1
OPTION_KEYS = {keyword.replace("_", "-"): keyword for keyword in options.KINDS if keyword != "node_precisions"}


def by_input(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise InputError("give NAME=VALUE once for each input")
    return dict(pairs)


def named_path(text: str, folder: Path) -> tuple[str, Path]:
    if "=" not in text or (folder / text).exists():
        return "", folder / text
    name, _, path = text.partition("=")
    return name, folder / path


def from_list(texts: list[str], kind: options.Kind, folder: Path) -> object:
    if kind in (options.NAMES, options.NUMBERS):
        return ",".join(texts)
    if kind is options.FRAMES:
        return by_input([named_path(text, folder) for text in texts])
    if kind is options.SHAPES:
        return by_input([text.rpartition("=")[::2] for text in texts])
    if len(texts) > 1:
        raise InputError("give one value")
    is_path = kind is options.PATH or (kind is options.BOARD and (folder / texts[0]).is_file())
    return folder / texts[0] if is_path else texts[0]


def with_config(file: Path, given: dict[str, Any]) -> dict[str, Any]:
    """The given keywords win. A relative path in the file starts at the file's folder."""
    config = _native.YamlMap(file, [*OPTION_KEYS, "format", "nodes", "output", "verbose"])
    values: dict[str, Any] = {}
    for key in config.keys():
        if key == "format":
            config.require_format(FORMAT)
        elif key == "nodes":
            values["node_precisions"] = read_nodes(config.map(key, []))
        elif key == "output":
            values[key] = file.parent / config.text(key)
        elif key in OPTION_KEYS and OPTION_KEYS[key] not in given:
            values |= read_option(config, key, file.parent)
    return values | given


def read_nodes(nodes: _native.YamlMap) -> dict[str, str]:
    return {name: nodes.map(name, ["precision"]).text("precision") for name in nodes.keys()}


def read_option(config: _native.YamlMap, key: str, folder: Path) -> dict[str, object]:
    keyword = OPTION_KEYS[key]
    kind = options.KINDS[keyword]
    if kind is options.SWITCH:
        return {keyword: config.flag(key)}
    texts = config.texts(key)
    if not texts:
        return {}
    try:
        value = {keyword: from_list(texts, kind, folder)}
        options.native_options(value)
    except InputError as error:
        config.refuse_key(key, str(error))
    return value
