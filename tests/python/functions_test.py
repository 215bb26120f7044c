"""A model's own functions, against ONNX Runtime."""

import numpy as np
import onnx
import pytest
from onnx_models import built, normal, parsed, runtime_result, tool_result
from support import attempt

HEADER = '<domain: "local", opset_import: ["": 21, "local": 1]{}>'


def with_functions(body, *functions, **options):
    definitions = "".join(each if each.startswith("<") else HEADER.format("") + each for each in functions)
    return parsed(f"g (float[2,6] x) => (float[2,6] y) {{ {body} }} {definitions}", **options)


LEAK = "leak <slope: float = 0.3> (a) => (b) { t = LeakyRelu<alpha: float = @slope>(a) b = Add(t, a) }"
BRANCH = """pick <slope> (a) => (b) {
    c = Constant<value = bool {1}>() t = Neg(a)
    b = If<then_branch = g1 () => (float[2,6] u) { u = local.leak<slope: float = @slope>(t) },
           else_branch = g2 () => (float[2,6] v) { v = Abs(t) }>(c) }"""
MODELS = {
    "defaults and names in common": ("t = local.leak(x) y = local.leak<slope=2.0>(t)", LEAK),
    "nested": (
        "y = local.outer<first=0.7>(x)",
        "outer <first> (a) => (b) { t = local.leak<slope: float = @first>(a) b = local.leak(t) }",
        LEAK,
    ),
    "an attribute left out": ("y = local.f(x)", "f <k> (a) => (b) { b = Elu<alpha: float = @k>(a) }"),
    "an input left out": (
        "h = Constant<value = float {0.5}>() y = local.f(x, , h)",
        "f (a, low, high) => (b) { b = Clip(a, low, high) }",
    ),
    "two outputs": ("p, q = local.f(x) y = Mul(p, q)", "f (a) => (b, c) { b = Tanh(a) c = Add(a, b) }"),
    "within a branch": ("y = local.pick<slope=0.6>(x)", BRANCH, LEAK),
    "overloads": (
        "t = local.f:one(x) y = local.f:two(t)",
        HEADER.format(', overload: "one"') + "f (a) => (b) { b = Neg(a) }",
        HEADER.format(', overload: "two"') + "f (a) => (b) { b = Relu(a) }",
    ),
}


@pytest.mark.parametrize("name", MODELS)
def test_calls_give_the_runtimes_result(name, tmp_path):
    model, x = with_functions(*MODELS[name]), normal(2, 6)
    built(model, tmp_path)
    np.testing.assert_allclose(tool_result(tmp_path, "run", "--float", x=x), runtime_result(model, x=x), atol=1e-5)


def calling(levels, body, last="b = Relu(a)"):
    steps = [f"f{i} (a) => (b) {{ {body.replace('next', f'local.f{i + 1}')} }}" for i in range(levels)]
    return with_functions("y = local.f0(x)", *steps, f"f{levels} (a) => (b) {{ {last} }}")


TWICE = "t = next(a) b = next(t)"
REFUSED = {
    "calls itself": lambda: calling(2, "b = next(a)", "b = local.f0(a)"),
    "64 levels": lambda: calling(100, "b = next(a)"),
    "131072 nodes": lambda: calling(40, TWICE),
    "for each byte": lambda: calling(15, TWICE, f"b = Constant<value_floats = {[0.5] * 5000}>()"),
    "too many inputs": lambda: with_functions("y = local.leak(x, x)", LEAK),
    "defined twice": lambda: with_functions("y = local.leak(x)", LEAK, LEAK),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_endless_or_broken_calls_are_refused(cause, tmp_path):
    onnx.save(REFUSED[cause](), tmp_path / "model.onnx")
    done = attempt("analyze", tmp_path / "model.onnx", "--board", "ultra96", timeout=60)
    assert done.returncode == 2 and cause in done.stderr, done.stderr
