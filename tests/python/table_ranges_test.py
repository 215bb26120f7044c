"""A table spends its segments where its input can lie, and where its result still matters."""

import numpy as np
import pytest
from text_models import runtime_result, text_model, tools_result


def largest_error(model, frames, *options):
    return np.abs(np.float64(tools_result(model, frames, frames, *options)) - runtime_result(model, frames)).max()


@pytest.mark.parametrize(
    ("seen", "body"),
    [(12, "y = Sin(r)"), (12, "a = Abs(r) y = Sqrt(a)"), (100, "c = Clip(r, low, high) y = Sin(c)"), (2, "y = Exp(r)")],
)
def test_each_small_whole_number_has_its_own_entry(tmp_path, seen, body):
    numbers = np.arange(-seen, seen + 1, dtype=np.int32)[None]
    text = f"(int32[1, {numbers.size}] x) => (float[1, {numbers.size}] y) {{ r = Cast<to = 1>(x) {body} }}"
    assert largest_error(text_model(tmp_path, text, low=-100.0, high=100.0), numbers, "--precision", "int16") < 1e-3


def test_a_table_ends_where_the_codes_of_its_input_do(tmp_path):
    text = "(float[1, 2, 500] x) => (float[1, 2, 500] y) { s = Mul(x, k) y = Sin(s) }"
    model = text_model(tmp_path, text, k=np.float32([[1], [0.9]]))
    frames = np.linspace(-10, 10, 1000, dtype=np.float32).reshape(1, 2, 500)
    assert largest_error(model, frames, "--precision", "int16") < 0.01


@pytest.mark.parametrize("columns", [1, 256])
def test_a_squared_difference_is_not_coarsened_by_an_outlier(tmp_path, columns):
    body = "r = DequantizeLinear(x, fine) d = Sub(r, k) s = Mul(d, d) y = QuantizeLinear(s, step, zero)"
    others = np.zeros((2, columns), np.float32)
    others[1, 0] = 1000
    text = f"(int8[1, 2, 256] x) => (int8[1, 2, 256] y) {{ {body} }}"
    model = text_model(tmp_path, text, k=others, fine=0.018, step=0.029, zero=np.int8(-33))
    assert largest_error(model, np.tile(np.arange(-128, 128, dtype=np.int8), (1, 2, 1))) <= 1
