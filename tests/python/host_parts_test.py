"""Models that need the host, through the command line, against ONNX Runtime on the whole model."""

import json
import os
import subprocess

import numpy as np
import onnx
import pytest
from hdl import output_of
from hosted_models import build_on, custom, embedding, flags, peaks, runtime_frames, try_build, warp, weights
from onnx_models import normal, parsed, sqnr_db
from support import attempt, manifest_of, report_of, tool


def results(design, frames, *command):
    tool(*command, design, *flags("input", design.parent, frames))
    return {entry["name"]: np.load(design / "out" / entry["file"]) for entry in manifest_of(design)["host"]["outputs"]}


def expected_y(model, frames):
    return np.concatenate([outputs[0] for outputs in runtime_frames(model, frames)])


def host_operators(design):
    return [(part["when"], sorted(part["operators"])) for part in report_of(design)["host"]]


def test_a_node_in_mid_frame(tmp_path):
    frames, unseen = {"x": normal(16, 3, 12, 12)}, {"x": normal(2, 3, 12, 12, seed=1)}
    design = build_on(warp(), tmp_path, frames, "--precision", "int16")
    (part,) = report_of(design)["host"]
    assert (part["nodes"], part["when"], part["reason"]) == (["sample"], "during", "the operator is not supported")
    assert part["bytes"] == 2 * 12 * 12 * (8 + 2 + 8)
    onnx.checker.check_model(design / part["file"], full_check=True)
    expected, integers = expected_y(warp(), unseen), results(design, unseen, "run")["y"]
    assert sqnr_db(expected, results(design, unseen, "run", "--float")["y"]) > 100
    assert sqnr_db(expected, integers) > 40
    np.testing.assert_array_equal(results(design, unseen, "sim")["y"], integers)
    (figure,) = json.loads(tool("evaluate", design, *flags("input", tmp_path, unseen), "--json"))["outputs"]
    assert (figure["name"], figure["sqnr_db"]) == ("y", pytest.approx(sqnr_db(expected, integers), abs=0.1))
    tool("build", design, "--clock", "200")
    np.testing.assert_array_equal(results(design, unseen, "run")["y"], integers)


def test_the_exported_bench_resumes(tmp_path):
    text = "m (float[1,3,4,4] x) => (float[1,3,4,4] y) { a = Conv(x, w)\n b = Hardmax(a)\n y = Conv(b, w) }"
    design = build_on(parsed(text, w=weights(3, 3, 1, 1)), tmp_path, {"x": normal(4, 3, 4, 4)})
    bench = tmp_path / "bench"
    assert host_operators(design) == [("during", ["Hardmax"])]
    tool("sim", design, "--export", bench)
    output_of("iverilog", "-g2005", "-o", "bench", "-s", "net_testbench", "-c", "files.f", cwd=bench)
    assert subprocess.run(["vvp", "bench"], cwd=bench, capture_output=True, text=True).stdout.endswith("PASS\n")


def test_lookups_cross_once_and_keep_their_integers(tmp_path):
    random = np.random.default_rng(0)
    frames = {"ids": random.integers(5000, size=(32, 6)), "keep": random.random((32, 6, 1)) > 0.3}
    design = build_on(embedding(), tmp_path, frames)
    assert host_operators(design) == [("before", ["Add", "Gather", "Sub"])]
    assert sorted(port["name"] for port in manifest_of(design)["inputs"]) == ["both", "keep"]
    assert "host_calls" not in (design / "hardware.yaml").read_text()
    assert sqnr_db(expected_y(embedding(), frames), results(design, frames, "run")["y"]) > 30
    for wrong, cause in ((5000, "ONNX Runtime failed in host_1"), (1 << 24, "past the limit")):
        done = attempt("run", design, *flags("input", tmp_path, {**frames, "ids": frames["ids"] * 0 + wrong}))
        assert done.returncode == 2 and cause in done.stderr


def test_shapes_that_depend_on_the_data(tmp_path):
    frames = {"x": normal(4, 3, 8, 8) * np.float32([1, 0, 1, 2])[:, None, None, None]}
    design = build_on(peaks(), tmp_path, frames)
    found, expected = results(design, frames, "run", "--float"), runtime_frames(peaks(), frames)
    shapes = json.loads((design / "out/rows.json").read_text())["shapes"]
    assert shapes == {"places": [list(e[0].shape) for e in expected], "heights": [list(e[1].shape) for e in expected]}
    assert shapes["heights"][1] == [0]
    np.testing.assert_array_equal(found["places"], np.concatenate([e[0].ravel() for e in expected]), strict=True)
    np.testing.assert_allclose(found["heights"], np.concatenate([e[1] for e in expected]), rtol=1e-5)
    np.testing.assert_array_equal(results(design, {"x": frames["x"][:1]}, "run", "--float")["places"], expected[0][0])
    done = attempt("evaluate", design, *flags("input", tmp_path, frames))
    assert done.returncode == 0 and "of what leaves the accelerator" in done.stderr


AROUND = "m (float[1,4,8,8] x) => (float[1,4,8,8] y) <float[1,4,8,8] b> {{ a = Conv(x, w)\n {}\n y = Conv(b, w) }}"
SIGN = "m = ReduceMean<keepdims=0>(a)\n c = Sign(m)\n"
BETWEEN = {
    "a small island joins its neighbours": ("s = Hardmax(a)\n c = Conv(s, w)\n b = Hardmax(c)", ["Conv", "Hardmax"]),
    "shape arithmetic splits nothing": ("s = Hardmax(a)\n n = Shape(s)\n b = Reshape(s, n)", ["Hardmax"]),
    "a constant is folded": ("k = Hardmax<axis=0>(w)\n b = Conv(a, k)", []),
    "a sequence stays whole": (
        SIGN + "i = Cast<to=7>(c)\n q = SplitToSequence<axis=1>(a)\n p = SequenceAt(q, i)\n"
        "r = Reshape(p, plane)\n b = Mul(a, r)",
        ["Cast", "ReduceMean", "Reshape", "SequenceAt", "Sign", "SplitToSequence"],
    ),
    "a loop reads outer tensors": (
        "b = Loop<body = g (int64 i, bool c, float[1,4,8,8] v) => (bool d, float[1,4,8,8] u) "
        "{ d = Identity(c)\n u = Add(v, a) }>(two, yes, a)",
        ["Loop"],
    ),
    "a branch on the data": (
        SIGN + "t = Cast<to=9>(c)\n b = If<then_branch = g () => (float[1,4,8,8] u) { u = Neg(a) }, "
        "else_branch = h () => (float[1,4,8,8] v) { v = Abs(a) }>(t)",
        ["Cast", "If", "ReduceMean", "Sign"],
    ),
}


@pytest.mark.parametrize(("nodes", "operators"), BETWEEN.values(), ids=BETWEEN)
def test_the_border(tmp_path, nodes, operators):
    constants = {"two": np.int64(2), "yes": True, "plane": np.int64([1, 1, 8, 8])}
    model, frames = parsed(AROUND.format(nodes), w=weights(4, 4, 1, 1), **constants), {"x": normal(4, 4, 8, 8)}
    design = build_on(model, tmp_path, frames)
    assert sorted({name for _, names in host_operators(design) for name in names}) == operators
    tool("run", design, "--float", *flags("input", tmp_path, frames))
    assert sqnr_db(expected_y(model, frames), np.load(design / "out/y.npy")) > 100


def test_host_sends_more_and_no_host_refuses(tmp_path):
    design = build_on(warp(), tmp_path, {"x": normal(4, 3, 12, 12)}, "--host", "last")
    assert host_operators(design) == [("after", ["Add", "Conv", "GridSample"])]
    for options, cause in (
        (["--no-host"], "node 'sample' (GridSample): the operator is not supported"),
        (["--no-host"], "--outputs a,g"),
        (["--host", "lsat"], "did you mean 'last'"),
        (["--host", "last", "--no-host"], "contradict"),
    ):
        done = try_build(warp(), tmp_path, *options)
        assert done.returncode == 2 and cause in done.stderr


def test_a_refusal_is_short_and_suggests_no_cut_without_products(tmp_path):
    nodes = "\n".join(f"t{i + 1} = Hardmax(t{i})" for i in range(500))
    model = parsed(
        f"m (float[1,4] x) => (float[1,4] y) {{ t0 = Relu(x)\n {nodes}\n y = MatMul(t500, w) }}", w=weights(4, 4)
    )
    refusal = try_build(model, tmp_path, "--no-host").stderr
    assert "and 499 more like it" in refusal and "--outputs" not in refusal and len(refusal.splitlines()) < 8
    done = try_build(model, tmp_path)
    assert "and 499 more (Hardmax)" in done.stdout and len(report_of(tmp_path / "design")["host"][0]["nodes"]) == 501


def test_hardware_without_the_unit_is_refused(tmp_path):
    design = build_on(warp(), tmp_path, {"x": normal(4, 3, 12, 12)})
    (tmp_path / "old.yaml").write_text((design / "hardware.yaml").read_text().replace("  host_calls: true\n", ""))
    done = try_build(warp(), tmp_path, "--hardware", tmp_path / "old.yaml")
    assert done.returncode == 2 and "needs the unit 'host_calls'" in done.stderr


def test_a_missing_runtime_is_named_and_plain_models_need_none(tmp_path, tiny_onnx):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('none here')")
    for changes in ({"PYTHONPATH": str(tmp_path)}, {"NNGEN_PYTHON": str(tmp_path / "absent")}):
        environment = {**os.environ, **changes}
        done = try_build(warp(), tmp_path, env=environment)
        assert done.returncode == 2 and "-m pip install onnxruntime" in done.stderr and "GridSample" in done.stderr
        assert try_build(onnx.load(tiny_onnx), tmp_path, env=environment).returncode == 0


def test_functions_from_a_file(tmp_path):
    assert "--host-functions" in try_build(custom(), tmp_path).stderr
    file, frames = tmp_path / "mine.py", {"x": normal(4, 3, 8, 8)}
    file.write_text("import numpy\nhost_functions = {'Roll': lambda x, steps, axis: numpy.roll(x, steps, axis)}")
    design = build_on(custom(), tmp_path, frames, "--host-functions", file)
    first, second = (np.squeeze(w) for w in (weights(4, 3, 1, 1), weights(4, 4, 1, 1)))
    expected = np.einsum("ab,bc,nchw->nahw", second, first, np.roll(frames["x"], 3, 3))
    assert sqnr_db(expected, results(design, frames, "run", "--host-functions", file)["y"]) > 30
    run = ["run", design, *flags("input", tmp_path, frames)]
    assert "give its function in --host-functions" in attempt(*run).stderr
    for text, cause in (
        ("host_functions = {'Roll': lambda x, steps, axis: 1 / 0}", "ZeroDivisionError"),
        ("host_functions = {'Roll': lambda x, steps, axis: x[0]}", "it must be (1, 4, 8, 8)"),
        ("host_functions = {'Roll': lambda x, steps, axis: x * float('inf')}", "a NaN or an infinity"),
        ("host_functions = {'Rol': abs}", "no host part would call"),
        ("roll = abs", "must define host_functions"),
    ):
        file.write_text(text)
        done = attempt(*run, "--host-functions", file)
        assert done.returncode == 2 and cause in done.stderr


def test_a_changed_part_is_refused(tmp_path):
    design = build_on(peaks(), tmp_path, {"x": normal(4, 3, 8, 8)})
    (design / "host/host_1.onnx").write_bytes(warp().SerializeToString())
    assert "host_1.onnx' is damaged" in attempt("sim", design).stderr
