"""The installed wheel, outside the checkout. scripts/test_wheel.sh runs these, with build/nngen-cpp in NNGEN_TOOL."""

import importlib.metadata
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import nngen_cpp
import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]
PACKAGE = Path(nngen_cpp.__file__).parent
# Less than the manylinux policy allows, which also has X11.
SYSTEM_LIBRARIES = {"libc.so.6", "libm.so.6", "libstdc++.so.6", "libgcc_s.so.1", "libz.so.1"}


def output_of(*command):
    return subprocess.check_output(command, text=True)


@pytest.fixture(scope="module")
def design(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    output_of("nngen-cpp", "example", "tiny-cnn", "-o", folder / "model.onnx")
    return nngen_cpp.build(folder / "model.onnx", board="ultra96", output=folder / "design")


def test_the_packages_and_the_command_are_installed():
    assert PACKAGE.is_relative_to(sys.prefix)
    assert output_of("nngen-cpp", "--version") == f"nngen-cpp {importlib.metadata.version('nngen-cpp')}\n"
    assert subprocess.run(["nngen-cpp", "sim", "absent"], capture_output=True).returncode == 2
    assert (PACKAGE / "py.typed").exists() and (PACKAGE / "_native.pyi").exists()
    assert output_of(sys.executable, "-c", "import nngen_pynq; print(nngen_pynq.__file__)").startswith(sys.prefix)


@pytest.mark.parametrize("pattern", ["_native.*.so", "bin/nngen-cpp"])
def test_only_the_basic_libraries_come_from_the_system(pattern):
    found = re.findall(r"(\S+) => (\S+)", output_of("ldd", *PACKAGE.glob(pattern)))
    assert {name for name, path in found if not path.startswith(sys.prefix)} == SYSTEM_LIBRARIES


def test_every_bundled_library_is_in_the_docs_and_has_its_licence():
    text = (ROOT / "docs/python.md").read_text().lower().partition("## the wheel")[2]
    licences = [file.name for file in importlib.metadata.files("nngen-cpp") if file.parent.name == "licenses"]
    names = {re.match(r"lib([a-z]+)", file.name.lower())[1] for file in PACKAGE.with_suffix(".libs").iterdir()}
    families = {re.sub(r"(mux|dec|enc|common|uc|data)$", "", name) for name in names} - {"omitted"}
    assert "graphicsmagick" in families
    assert not {name for name in families if name not in text}
    packages = {name.replace("crypto", "ssl") for name in families}  # Debian names libcrypto's package libssl.
    assert not {name for name in packages if not any(name in licence for licence in licences)}


@pytest.mark.parametrize("ending", ["png", "jpg", "webp", "tif", "bmp", "gif", "ppm", "tga"])
def test_pictures_are_read_as_by_the_ordinary_build(design, tmp_path, ending):
    picture = tmp_path / f"picture.{ending}"
    Image.fromarray(np.random.default_rng(0).integers(256, size=(40, 50, 3), dtype=np.uint8)).save(picture)
    for command, folder in [(os.environ["NNGEN_TOOL"], "ordinary"), ("nngen-cpp", "wheel")]:
        output_of(command, "run", design.folder, "--float", "--input", picture, "-o", tmp_path / folder)
    [(name, result)] = design.run(picture, float=True).items()
    np.testing.assert_array_equal(result, np.load(tmp_path / f"ordinary/{name}.npy"))
    np.testing.assert_array_equal(result, np.load(tmp_path / f"wheel/{name}.npy"))


def test_a_picture_that_needs_an_omitted_codec_is_refused(design, tmp_path):
    picture = tmp_path / "fax.tif"
    Image.new("1", (32, 32)).save(picture)
    uncompressed, jbig = (struct.pack("<HHIH", 259, 3, 1, scheme) for scheme in (1, 34661))
    picture.write_bytes(picture.read_bytes().replace(uncompressed, jbig))
    with pytest.raises(nngen_cpp.InputError, match="no JBIG decoder.*as PNG"):
        design.run(picture)


def test_the_notebook_shows_progress_and_the_report(tmp_path):
    notebook = nbformat.read(ROOT / "examples/first_accelerator.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in cells)

    shown = []

    class Client(nbclient.NotebookClient):
        def process_message(self, message, cell, index):
            shown.extend(message["content"].get("data", {}).values())
            return super().process_message(message, cell, index)

    Client(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    for sign in ["</progress> calibrating", "</progress> Simulating", '<iframe title="Report"', "Bit-exact"]:
        assert any(sign in text for text in shown), sign
    assert (tmp_path / "design/ip/component.xml").exists()
