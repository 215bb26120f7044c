"""The installed C++ library, from a project outside this one, and the check on its layers."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import tool

ROOT = Path(__file__).parents[2]


def quietly(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    quietly("cmake", "--install", Path(os.environ["NNGEN_TOOL"]).parent, "--prefix", folder)
    return folder


def test_an_outside_project_compiles_runs_and_simulates(prefix, tmp_path):
    project = shutil.copytree(ROOT / "examples/cpp", tmp_path / "project")
    quietly("cmake", "-S", project, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    quietly("cmake", "--build", tmp_path / "build")
    result = subprocess.run([tmp_path / "build/edges", tmp_path / "design"], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert re.fullmatch(r"first row: 0.00 1.00 0.00 0.00 0.00 1.00 0.00\n0 mismatches in \d+ cycles\n", result.stdout)
    assert "Bit-exact" in tool("sim", tmp_path / "design")


def test_the_library_leaves_the_process_alone(prefix):
    symbols = subprocess.check_output(["nm", "--dynamic", *prefix.rglob("libnngen-cpp.so")], text=True)
    names = {line.split()[-1].split("@")[0] for line in symbols.splitlines()}
    assert "fork" in names or "posix_spawnp" in names
    assert not names & {"signal", "sigaction", "openblas_set_num_threads", "omp_set_num_threads"}
    assert not names & {"_ZSt4cout", "_ZSt4cerr"}


@pytest.mark.parametrize("file, header, is_allowed", [
    ("src/ops/a.cpp", "graph/graph.h", True),
    ("src/graph/a.cpp", "ops/conv.h", False),
    ("src/io/a.h", "graph/graph.h", False),
    ("gen/a.cpp", "sim/simulate.h", False),
    ("sim/a.cpp", "gen/report.h", False),
    ("src/lower/a.cpp", "nngen/options.h", False),
    ("src/stray/a.cpp", "base/error.h", False),
])
def test_an_arrow_back_up_fails_the_build(tmp_path, file, header, is_allowed):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f'#include "{header}"\n')
    result = subprocess.run(["cmake", f"-DROOT={tmp_path}", "-P", ROOT / "cmake/layers.cmake"], capture_output=True)
    assert (result.returncode == 0) == is_allowed
