"""Files as people save them, and awkward names."""

import os
import subprocess
import xml.dom.minidom

import numpy as np
import pytest
from folders import contents
from networks import write_model
from onnx import TensorProto, helper
from PIL import Image, ImageOps
from support import attempt, build, manifest_of, noise, tool


def result_of(design, data):
    tool("run", design, "--input", data)
    return np.load(design / "out/features.npy")


def test_an_array_gives_one_result_however_it_is_stored(model, tmp_path):
    design, array = build(model, tmp_path / "design"), noise(1, 3, 16, 16) % 2
    np.save(tmp_path / "clean.npy", np.float32(array))
    clean = result_of(design, tmp_path / "clean.npy")
    for form in (np.float64(array), np.float16(array), array, np.asfortranarray(array), array[0], array.astype(">i2")):
        np.save(tmp_path / "form.npy", form)
        np.testing.assert_array_equal(result_of(design, tmp_path / "form.npy"), clean)
    np.save(tmp_path / "turned.npy", array.transpose(0, 2, 3, 1))
    refusal = attempt("run", design, "--input", tmp_path / "turned.npy")
    assert refusal.returncode == 2 and "looks NHWC and the model is NCHW" in refusal.stderr


def test_a_picture_gives_one_result_however_it_is_stored(model, tmp_path):
    design, grey = build(model, tmp_path / "design"), Image.fromarray(noise(20, 30))
    grey.convert("RGB").save(tmp_path / "clean.png")
    clean = result_of(design, tmp_path / "clean.png")
    folder = tmp_path / "photos"
    (folder / "older").mkdir(parents=True)
    grey.save(folder / "grey.PNG")
    grey.convert("RGBA").save(folder / "with alpha.png")
    grey.convert("P").save(folder / "palette.Bmp")
    Image.fromarray(np.uint16(grey) * 257).save(folder / "deep.png")
    for stray in ("Thumbs.db", "labels.txt", "._grey.PNG", ".DS_Store"):
        (folder / stray).write_text("no picture")
    np.testing.assert_array_equal(result_of(design, folder), np.concatenate([clean] * 4))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_upright(orientation, design, tmp_path):
    """Level blocks of 8 x 8 come out of every JPEG decoder alike."""
    tags = Image.Exif()
    tags[0x0112] = orientation
    Image.fromarray(noise(2, 3).repeat(8, 0).repeat(8, 1)).save(tmp_path / "photo.jpg", exif=tags, quality=100)
    ImageOps.exif_transpose(Image.open(tmp_path / "photo.jpg")).save(tmp_path / "clean.png")
    np.testing.assert_array_equal(result_of(design, tmp_path / "photo.jpg"), result_of(design, tmp_path / "clean.png"))


def test_yaml_from_windows_gives_the_same_design(model, tmp_path):
    first = build(model, tmp_path / "first")
    (tmp_path / "config.yaml").write_text("board: ultra96\nhardware: first/hardware.yaml\nstd: [50, 60, 70]\n")
    tool("build", model, "--config", tmp_path / "config.yaml", "-o", tmp_path / "clean")
    for file in (tmp_path / "config.yaml", first / "hardware.yaml"):
        file.write_text(file.read_text(), "utf-8-sig", newline="\r\n")
    tool("build", model, "--config", tmp_path / "config.yaml", "-o", tmp_path / "windows")
    assert contents(tmp_path / "windows") == contents(tmp_path / "clean")


AWKWARD = [
    "a b",
    "a_b",
    "$(touch made)",
    "../up",
    "\"'`*/ ??/\\",
    "[exec touch made]{",
    "9",
    "module",
    "出力",
    "输出",
    "<&>",
]


@pytest.mark.parametrize("stem", ["9 lives $(touch made) '\"[x]{*", "module", "模型"])
def test_awkward_names_stay_harmless(stem, tmp_path, monkeypatch):
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    nodes = [helper.make_node("Mul", ["in put", f"k{i}"], [name], name) for i, name in enumerate(AWKWARD)]
    factors = {f"k{i}": i + 1 for i in range(len(AWKWARD))}
    model = write_model(
        work / f"{stem}.onnx", nodes, {"in put": (1, 4)}, dict.fromkeys(AWKWARD, TensorProto.FLOAT), factors
    )
    design = build(model, work / stem)
    manifest = manifest_of(design)
    assert [output["name"] for output in manifest["outputs"]] == AWKWARD

    np.save(work / "x.npy", np.float32([[0.5, 0, 0, 0]]))
    tool("sim" if stem.startswith("9") else "run", design, "--input", work / "x.npy")
    results = [np.load(design / "out" / output["file"])[0, 0] for output in manifest["outputs"]]
    np.testing.assert_allclose(results, np.arange(1, len(AWKWARD) + 1) / 2, rtol=0.01)

    xml.dom.minidom.parse(str(design / "ip/component.xml"))
    subprocess.run(
        ["iverilog", "-g2005", "-o", os.devnull, "-s", manifest["name"], *os.listdir(design / "ip/hdl")],
        cwd=design / "ip/hdl",
        check=True,
    )
    subprocess.run(
        ["gcc", "-std=c99", "-Wall", "-Werror", "-fsyntax-only", "-I.", "-Ilinux", "linux/example.c"],
        cwd=design / "driver",
        check=True,
    )
    script = (design / "vivado/build.tcl").read_text()
    assert "touch made" not in script and script.isascii()
    assert sorted(path.name for path in tmp_path.rglob("*") if design not in path.parents) == sorted(
        ["work", model.name, stem, "x.npy"]
    )


def test_the_bytes_do_not_depend_on_the_number_of_cores(model, tmp_path):
    words = ["build", model, "--board", "ultra96", "-o"]
    tool(*words, tmp_path / "all")
    attempt(*words, tmp_path / "one", preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    assert contents(tmp_path / "one") == contents(tmp_path / "all")


@pytest.mark.parametrize("command, package", [("sim", "verilator"), ("synth", "yosys")])
def test_a_missing_program_is_named_with_its_package(command, package, model, tmp_path):
    result = attempt(command, build(model, tmp_path / "design"), env=os.environ | {"PATH": str(tmp_path)})
    assert result.returncode == 2 and f"apt install {package}" in result.stderr
