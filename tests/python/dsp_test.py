"""The DSP48E1 instance on Yosys's model of the slice, against its behavioural twin and integer arithmetic."""

import itertools

import numpy as np
import pytest
from hdl import INCLUDE, TESTS, dsp48e1_options, output_of, plant_fault, template

DSP = template("dsp")


def simulate(folder, bench, parameters, operands, options, dsp=DSP):
    """A row of outputs for each row of operands, as text, since the first few may be unknown."""
    np.savetxt(folder / "operands.txt", operands, "%d")
    settings = [f"-P{bench}.{name}={value}" for name, value in parameters.items()]
    parts = map(template, ("product", "replica", "pixel_pairs", "dot_product", "chain_total"))
    sources = [TESTS / "icarus" / f"{bench}.v", dsp, *parts]
    compiler = ["iverilog", "-g2012", "-I", INCLUDE]
    output_of(*compiler, "-s", bench, "-o", "bench", *settings, *options, *sources, cwd=folder)
    return np.array([line.split() for line in output_of("vvp", "bench", cwd=folder).splitlines()])


def extremes(bits):
    return [-(1 << bits - 1), -1, 0, 1, (1 << bits - 1) - 1]


def slice_operands(chained):
    """Rows of mute, a, d, b, c and cascade: every mix of extreme factors with extreme addends, then random ones."""
    random = np.random.default_rng(0)
    bits = [25, 25, 18, 48, 48]
    corners = [(a, d, b, c, ~c) for a, d, b, c in itertools.product(*map(extremes, bits[:4]))]
    noise = np.column_stack([random.integers(-(1 << n - 1), 1 << n - 1, 2000) for n in bits])
    mute = np.concatenate([np.zeros(len(corners), int), random.random(len(noise)) < 0.2])
    rows = np.column_stack([mute, np.concatenate([corners, noise])])
    # The pre-adder of a DSP48E1 has 25 bits. Packed pixels need all of them, and no more.
    total = rows[:, 1] + rows[:, 2]
    return rows[(-(1 << 24) <= total) & (total < 1 << 24)] if chained else rows


def check_slice(folder, chained, first, options, dsp=DSP):
    operands = slice_operands(chained)
    mute, a, d, b, c, cascade = operands.T
    if chained:
        delay, product, addend = 3, (a + d) * b, 0 if first else cascade
    else:
        delay, product, addend = 2, a * b, np.roll(c, 1)
    total = np.roll(product, delay) * (1 - np.roll(mute, 1)) + addend
    expected = (total << 16 >> 16)[delay:]
    outputs = simulate(folder, "dsp_bench", {"CHAINED": chained, "FIRST": first}, operands, options, dsp)
    np.testing.assert_array_equal(outputs[delay:], np.column_stack([expected, expected]).astype(str))


@pytest.mark.parametrize(("chained", "first"), [(0, 1), (1, 1), (1, 0)])
def test_the_slice_and_its_twin_give_the_same_exact_sum_each_cycle(tmp_path, chained, first):
    check_slice(tmp_path, chained, first, [])
    check_slice(tmp_path, chained, first, dsp48e1_options())
    check_slice(tmp_path, chained, first, ["-DSYNTHESIS", "-Pdsp_bench.KIND=0"])


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("CHAINED != 0 ? 2 : 1", "1"), ("3'b000 : 3'b001", "3'b000 : 3'b011"), ("d_i[24:0]", "{1'b0, d_i[23:0]}")],
)
def test_a_wrong_setting_of_the_slice_is_caught(tmp_path, right, wrong):
    faulty = plant_fault(DSP, right, wrong, tmp_path / "faulty.v")
    with pytest.raises(AssertionError, match="Arrays are not equal"):
        check_slice(tmp_path, 1, 0, dsp48e1_options(), faulty)


def check_dot_products(folder, vectors, options, own_lane=None):
    """`vectors` is indexed by cycle, operand (pixel a, pixel b, weights) and lane."""
    delay = 5
    skewed = np.concatenate([vectors, np.zeros((delay, 3, 4))]).astype(np.int8, order="C")
    skewed[..., 1::2] = np.roll(skewed[..., 1::2], 1, axis=0)
    products = vectors[:, :2] * vectors[:, 2:]
    expected = products.sum(axis=2) if own_lane is None else products[..., own_lane]
    parameters = {} if own_lane is None else {"LANE_MODE": 1, "OWN_LANE": own_lane}
    outputs = simulate(folder, "dot_product_bench", parameters, skewed.view("<u4")[..., 0], options)
    np.testing.assert_array_equal(outputs[delay:], expected.astype(str))


def legal_vectors():
    """Every mix of extreme bytes along a chain, then random ones. No chain has two weights of -128."""
    pixels, weights = [-128, -1, 127], [-128, -127, 0, 127]
    corners = np.reshape(list(itertools.product(*[pixels] * 4, *[weights] * 2)), (-1, 3, 2))
    vectors = np.concatenate([np.tile(corners, 2), np.random.default_rng(0).integers(-128, 128, (500, 3, 4))])
    return vectors[~(vectors[:, 2].reshape(-1, 2, 2) == -128).all(axis=2).any(axis=1)]


@pytest.mark.parametrize("own_lane", [None, 0, 3])
def test_packed_dot_products_are_exact_with_one_lowest_weight_in_a_chain(tmp_path, own_lane):
    check_dot_products(tmp_path, legal_vectors(), [], own_lane)
    check_dot_products(tmp_path, legal_vectors(), dsp48e1_options(), own_lane)


def test_a_whole_chain_of_lowest_weights_overflows(tmp_path):
    """This is why the quantizer gives such a filter 16 bits."""
    with pytest.raises(AssertionError, match="Arrays are not equal"):
        check_dot_products(tmp_path, np.full((1, 3, 4), -128), dsp48e1_options())
