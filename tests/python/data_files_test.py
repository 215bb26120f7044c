"""Pictures against Pillow, folders of them, and the memory that many frames take."""

import io
import os
import subprocess

import numpy as np
import pytest
from networks import relu
from nngen_pynq.pictures import with_channels
from PIL import Image
from support import attempt, build, noise, tool

SIDE = 24
PHOTO = Image.fromarray(noise(6, 6, 3)).resize((SIDE, SIDE), Image.BICUBIC)


def passing_design(folder, shape):
    """Its float model gives back the pixels."""
    return build(relu(folder / "relu.onnx", shape), folder / "design", "--std", "1", "--layout", "nhwc")


@pytest.fixture(scope="module")
def designs(tmp_path_factory):
    return {count: passing_design(tmp_path_factory.mktemp("pass"), (1, SIDE, SIDE, count)) for count in (1, 3)}


def pixels_of(design, path):
    tool("run", design, "--float", "--input", path)
    return np.load(design / "out/y.npy")


FORMS = [
    *(("png", mode, {}) for mode in ("1", "L", "LA", "P", "RGB", "RGBA")),
    ("png", "P", {"transparency": 3}),
    *(("jpg", "RGB", {"subsampling": kind}) for kind in (0, 1, 2)),
    ("jpg", "L", {}),
    ("jpg", "CMYK", {}),
    ("jfif", "RGB", {"progressive": True}),
    ("webp", "RGB", {}),
    ("webp", "RGBA", {"lossless": True, "exact": True}),
    *(("tif", mode, {}) for mode in ("1", "L", "P", "RGBA", "CMYK")),
    *(("tiff", "RGB", {"compression": kind}) for kind in ("raw", "tiff_lzw", "jpeg")),
    ("tif", "RGB", {"tiffinfo": {0x0112: 6}}),  # On its side.
    *(("bmp", mode, {}) for mode in ("1", "P", "RGB", "RGBA")),
    ("gif", "P", {"save_all": True, "append_images": [PHOTO.rotate(90)]}),
    ("pbm", "1", {}),
    ("pgm", "L", {}),
    ("ppm", "RGB", {}),
    *(("tga", mode, {}) for mode in ("L", "P", "RGB", "RGBA")),
    ("tga", "RGB", {"rle": True, "orientation": 1}),
]


@pytest.mark.parametrize("ending, mode, options", FORMS)
def test_a_picture_has_the_pixels_that_pillow_gives_the_driver(ending, mode, options, designs, tmp_path):
    path, picture = tmp_path / f"a.{ending}", PHOTO.convert(mode)
    if mode.endswith("A"):
        picture.putalpha(Image.fromarray(noise(SIDE, SIDE) | 1))
    picture.save(path, **options)
    expected = np.asarray(Image.open(path).convert("RGB"))
    for channels, design in designs.items():
        np.testing.assert_array_equal(pixels_of(design, path)[0], with_channels(expected, channels))


@pytest.mark.parametrize("most", [1, 15, 100, 255, 256, 1023, 65535])
@pytest.mark.parametrize("kind, channels", [(2, 1), (3, 3), (5, 1), (6, 3)])
def test_a_pnm_is_scaled_by_its_maximum(most, kind, channels, designs, tmp_path):
    levels = np.linspace(0, most, SIDE * SIDE * channels).astype(">u2" if most > 255 else "u1")
    data = levels.tobytes() if kind > 3 else " ".join(map(str, levels)).encode() + b"\n"
    (tmp_path / "a.pnm").write_bytes(f"P{kind}\n# note\n{SIDE} {SIDE}\n{most}\n".encode() + data)
    pixels = pixels_of(designs[channels], tmp_path / "a.pnm").ravel()
    assert np.abs(pixels - levels / most * 255).max() < 1 and pixels[-1] == 255


@pytest.mark.parametrize(
    "ending, options",
    [(ending, {}) for ending in ("png", "jpg", "webp", "tif", "bmp", "gif", "ppm", "tga")]
    + [("jpg", {"progressive": True}), ("tga", {"rle": True})],
)
def test_a_picture_that_is_cut_short_is_refused(ending, options, designs, tmp_path):
    path = tmp_path / f"a.{ending}"
    PHOTO.save(path, **options)
    whole = path.read_bytes()
    for size in (0, 20, len(whole) // 2, len(whole) * 7 // 8, len(whole) - 32):
        path.write_bytes(whole[:size])
        result = attempt("run", designs[3], "--input", path, "-o", tmp_path / "out")
        assert result.returncode == 2 and f"cannot read the image '{path}'" in result.stderr, size
        assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize("name", ["gif:a.png", "a[1].png", "@a.png", "100%d*.png", "-.png", "really png.jpg", "a.tga"])
def test_a_name_is_only_a_name(name, designs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PHOTO.save(name, "png")
    tool("run", designs[3], "--float", f"--input={name}", "-o", "out")
    np.testing.assert_array_equal(np.load("out/y.npy")[0], PHOTO)


def test_a_document_or_a_huge_picture_is_refused(designs, tmp_path):
    document, huge = io.BytesIO(), io.BytesIO()
    PHOTO.save(document, "pdf")
    Image.new("1", (12000, 12000)).save(huge, "png")
    for data, cause in ((document, "it is no PNG"), (huge, "scale it down")):
        (tmp_path / "a.png").write_bytes(data.getvalue())
        result = attempt("run", designs[3], "--input", tmp_path / "a.png")
        assert result.returncode == 2 and cause in result.stderr


def test_a_data_set_is_read_class_by_class(designs, tmp_path):
    names = ["cat/1.png", "cat/2.webp", "cat-like/0.tif", "dog/images/0.png"]
    for level, name in enumerate([*names, "cat/thumbnails/1.png", ".cache/1.png"]):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("L", (5, 5), level).save(tmp_path / name, lossless=True)
    for stray in ("labels.txt", "cat/3.heic"):
        (tmp_path / stray).touch()
    (tmp_path / "dog/all").symlink_to(tmp_path)
    result = attempt("run", designs[1], "--float", "--input", tmp_path)
    assert "skipped 2 files" in result.stderr and "skipped 1 subfolder" in result.stderr
    assert np.load(designs[1] / "out/y.npy")[:, 0, 0, 0].tolist() == [0, 1, 2, 3]


def test_an_array_may_come_through_a_pipe(designs):
    array, stream = np.float32(noise(2, SIDE, SIDE, 3)), io.BytesIO()
    np.save(stream, array)
    words = [os.environ["NNGEN_TOOL"], "run", designs[3], "--float", "--input", "/dev/stdin"]
    subprocess.run(words, input=stream.getvalue(), check=True)
    np.testing.assert_array_equal(np.load(designs[3] / "out/y.npy"), array)


def peak_megabytes(*words):
    # A process that Python started itself would inherit Python's peak.
    command = ["/usr/bin/time", "--format=%M", os.environ["NNGEN_TOOL"], *words]
    return int(subprocess.run(command, check=True, capture_output=True).stderr.split()[-1]) / 1000


def test_memory_does_not_grow_with_the_frames(tmp_path):
    design, peaks = passing_design(tmp_path, (1, 64, 64, 3)), []
    for count in (2, 200):  # 10 MB as floats.
        np.save(tmp_path / "x.npy", noise(count, 64, 64, 3))
        peaks.append(peak_megabytes("run", design, "--input", tmp_path / "x.npy", "--dump"))
    assert peaks[1] < peaks[0] + 5
