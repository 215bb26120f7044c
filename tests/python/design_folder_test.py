"""A design folder under builds that fail, meet or are killed, and under a user's edits."""

import fcntl
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from folders import contents
from support import attempt, build, noise, tool


def build_words(model, name, design):
    return ["build", model, "--board", "ultra96", "--array", "2x4x4", "--name", name, "-o", design]


def started(*words):
    return subprocess.Popen([os.environ["NNGEN_TOOL"], *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


@pytest.fixture
def wholes(model, tmp_path):
    """The contents of two designs, which are in old/ and new/."""
    tool(*build_words(model, "older", tmp_path / "old"))
    tool(*build_words(model, "newer", tmp_path / "new"), "--std", "100")
    np.save(tmp_path / "x.npy", np.float32(noise(1, 3, 16, 16) / 255))
    return [contents(tmp_path / name) for name in ("old", "new")]


def test_a_full_disk_leaves_the_earlier_design_and_the_users_files(model, tmp_path):
    design = build(model, tmp_path / "design")
    (design / "vivado/project").mkdir()
    (design / "vivado/project/top.xpr").write_text("mine")
    before = contents(design)
    words = ["build", model, "--board", "ultra96", "--name", "other", "-o", design]
    result = attempt(*words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)))
    assert result.returncode == 2 and "cannot write" in result.stderr
    assert contents(design) == before
    tool(*words)
    assert (design / "vivado/project/top.xpr").read_text() == "mine"


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_build_leaves_one_whole_design(interruption, model, tmp_path):
    words = ["build", model, "--board", "ultra96", "-o"]
    for name in ("old", "new"):
        tool(*words, tmp_path / name, "--name", name + "er")
    wholes, design, interrupted = [contents(tmp_path / name) for name in ("old", "new")], tmp_path / "design", 0
    for delay in range(10):
        shutil.rmtree(design, ignore_errors=True)
        shutil.copytree(tmp_path / "old", design)
        command = [os.environ["NNGEN_TOOL"], *words, design, "--name", "newer"]
        # A shell starts background jobs with SIGINT ignored.
        with subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(interruption, signal.SIG_DFL),
        ) as process:
            next(line for line in process.stderr if b"writing the design" in line)
            time.sleep(delay * 0.002)
            process.send_signal(interruption)
        interrupted += process.returncode == -interruption
        assert contents(design) in wholes
    assert interrupted > 0


@pytest.mark.parametrize("call", ["rename", "unlink"])
def test_a_killed_build_leaves_no_mixture(call, wholes, model, tmp_path):
    design, files = tmp_path / "design", len(wholes[0])
    words = [os.environ["NNGEN_TOOL"], *build_words(model, "newer", design), "--std", "100"]
    for step in (1, 2, 3, files // 2, files, files + 1):
        shutil.rmtree(design, ignore_errors=True)
        shutil.copytree(tmp_path / "old", design)
        killer = ["strace", "-o", os.devnull, f"--trace=/^{call}", f"--inject=/^{call}:signal=KILL:when={step}"]
        assert subprocess.run([*killer, *words], capture_output=True).returncode == -signal.SIGKILL
        left = {path: data for path, data in contents(design).items() if not str(path).startswith(".")}
        assert any(left.items() <= whole.items() for whole in wholes)
        result = attempt("run", design, "--input", tmp_path / "x.npy", "-o", tmp_path / "out")
        assert result.returncode == 0 if left in wholes else "was cut short" in result.stderr
        tool(*build_words(model, "older", design))
        assert contents(design) == wholes[0] and not list(design.glob(".*"))


def test_builds_and_readers_take_turns(wholes, model, tmp_path):
    design = shutil.copytree(tmp_path / "old", tmp_path / "design")
    holder = os.open(design, os.O_RDONLY)
    fcntl.flock(holder, fcntl.LOCK_EX)
    processes = [
        started(*build_words(model, "newer", design), "--std", "100"),
        started(*build_words(model, "older", design)),
        started("run", design, "--input", tmp_path / "x.npy", "-o", tmp_path / "out"),
    ]
    waiting = [any(b"waiting for another" in line for line in process.stderr) for process in processes]
    untouched = contents(design) == wholes[0]
    os.close(holder)
    for process in processes:
        process.communicate()
    assert all(waiting) and untouched and [process.returncode for process in processes] == [0, 0, 0]
    assert contents(design) in wholes


@pytest.mark.parametrize("name", ["parameters.bin", "hardware.yaml", "model/integer.msgpack", "manifest.json"])
def test_a_file_of_another_build_is_refused(name, wholes, tmp_path):
    shutil.copy(tmp_path / "new" / name, tmp_path / "old" / name)
    result = attempt("run", tmp_path / "old", "--input", tmp_path / "x.npy")
    assert result.returncode == 2 and "comes from another build" in result.stderr


def test_edited_files_are_kept_each_time(wholes, model, tmp_path):
    design, kept = tmp_path / "old", {}
    for folder in ("replaced-1", "replaced-2"):
        for name in ("vivado/build.tcl", "driver/linux/example.c"):
            (design / name).write_text(f"mine, for {folder}")
            kept[Path(folder, name)] = (design / name).read_bytes()
        result = attempt(*build_words(model, "newer", design), "--std", "100")
        assert f"{folder}': driver/linux/example.c, vivado/build.tcl" in result.stderr
        assert contents(design) == wholes[1] | kept
