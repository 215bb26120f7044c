"""A bench for each module of the array, against NumPy."""

import numpy as np
import pytest
from device import Device, pack, signed, stated_cycles, unpack

TO_WEIGHTS, TO_LANE_WEIGHTS, TO_SLICE_WEIGHTS, TO_LEVELS, TO_PACKED_WEIGHTS = 1, 2, 5, 6, 7


def drawn(*shape, peak=127):
    return np.random.default_rng(sum(shape)).integers(-peak, peak + 1, shape)


def as_cells(weights):
    """Those of 8 outputs for 4 lanes, as a row holds them."""
    return weights.reshape(2, 4, 4).transpose(0, 2, 1).ravel()


def test_product():
    a, b = [-(2**26), 2**26 - 1, *drawn(20, peak=2**25)], [-(2**17), -(2**17), *drawn(20, peak=2**16)]
    mutes = np.arange(22) % 5 == 4
    outputs = Device("product").stream(1, enable=[1] * 22, a=a, b=b, mute=mutes)
    assert [signed(each.product, 48) for each in outputs] == list(np.multiply(a, b) * ~mutes)


def test_accumulator():
    unit = Device("accumulator")
    for term, restart, promote in ((-500_000, 1, 0), (7, 0, 0), (3, 0, 1), (-9, 0, 0)):
        unit.pulse(add=1, term=term, restart=restart, promote=promote)
        unit.pulse(term=1000)
    unit.pulse(hold=1, add=1, restart=1, term=5)
    assert signed(unit.settled().sum, 38) == (-500_000 + 7) * 256 + 3 - 9


def test_chain_total():
    high, low = drawn(40, 2, peak=2**17 - 1), drawn(41, 2, peak=2**17 - 1)[1:]
    outputs = Device("chain_total").stream(1, chains=[pack(row, 38) for row in (high << 18) + low])
    assert [[signed(each.high, 20), signed(each.low, 20)] for each in outputs] == np.stack([high, low], 1).sum(
        2
    ).tolist()


def test_clock_phase():
    assert {(each.early.late, each.late) for each in Device("clock_phase").wait(9)[2:]} == {(0, 1)}


def test_pixel_pump():
    unit, pixels, halves = Device("pixel_pump", LANES=4), drawn(12, 2, 4), []
    for a, b in pixels:
        outputs = unit.tick({"early": 0}, early=1, pixel_a=pack(a, 8), pixel_b=pack(b, 8))
        halves += [outputs.early.turns, outputs.turns]
    turns, given = np.array([unpack(each, 8, 4) for each in halves[5:]]), pixels.reshape(-1, 4)
    np.testing.assert_array_equal(turns[:, ::2], given[2:21, ::2])
    np.testing.assert_array_equal(turns[:, 1::2], given[1:20, 1::2])


@pytest.mark.parametrize("lane_mode", [0, 1])
def test_pumped_dot_product(lane_mode):
    unit, weights, pixels = Device("pumped_dot_product", LANES=4, CHAIN=4), drawn(2, 4), drawn(3, 4)[1:]
    late, early = (pack(np.where(np.arange(4) % 2, pixels[1 - turn], pixels[turn]), 8) for turn in (0, 1))
    outputs = unit.settled(
        second_half={"early": 0, "turns": late},
        early=1,
        turns=early,
        weights=pack(weights.flat, 8),
        lane_mode=lane_mode,
        own_lane=4,
    )
    assert unpack(outputs.sums, 20, 4) == list(((weights * ([0, 0, 1, 0] if lane_mode else 1)) @ pixels.T).flat)


@pytest.mark.parametrize(("double_clock", "latency"), [(0, 8), (1, 7)])
def test_multipliers(double_clock, latency):
    unit = Device("multipliers", DSP_KIND=2, DOUBLE_CLOCK=double_clock, LANES=4, OUTPUTS=8)
    weights, pixels = drawn(8, 4), drawn(30, 2, 4)
    unit.settled(second_half={"late": 1}, weights=pack(as_cells(weights), 8))
    outputs = [unit.tick({"late": 1}, pixel_a=pack(a, 8), pixel_b=pack(b, 8)) for a, b in pixels][latency:]
    terms = [
        [[signed(term, 20) for term in unpack(side, 32, 8)] for side in (each.terms_a, each.terms_b)]
        for each in outputs
    ]
    np.testing.assert_array_equal(terms, pixels[:-latency] @ weights.T)


def test_weight_memory():
    unit, words = Device("weight_memory", LANES=4, OUTPUTS=8, CHAIN=2, ROW_BITS=5), drawn(5, 16)
    places = [(TO_WEIGHTS, 6), (TO_WEIGHTS, 7), (TO_LANE_WEIGHTS, 4), (TO_SLICE_WEIGHTS, 11), (TO_SLICE_WEIGHTS, 10)]
    for (target, index), word in zip(places, words, strict=True):
        unit.pulse(write=1, write_target=target, write_word=index, write_data=pack(word, 8))
    for row, held in ((3, [0, 1]), (4, [2, 2]), (5, [4, 3])):
        assert unpack(unit.settled(row=row).weights, 8, 32) == list(words[held].flat)


@pytest.mark.parametrize("doublings", [1, 2, 3])
def test_weight_widener(doublings):
    unit, levels, bits = Device("weight_widener"), drawn(16), 8 >> doublings
    codes = drawn(128 // bits) % (1 << bits)
    given = [pack(levels, 8), pack(codes, bits), pack(levels, 8)]
    outputs = unit.stream(
        2,
        valid=[1] * 4,
        target=[TO_LEVELS, TO_PACKED_WEIGHTS, TO_WEIGHTS, 0],
        index=[doublings, 5, 5, 0],
        word=[*given, 0],
    )
    assert [(each.target, each.index, each.spread) for each in outputs[1:3]] == [
        (TO_WEIGHTS, 5 << doublings, 2**doublings - 1),
        (TO_WEIGHTS, 5, 0),
    ]
    assert unpack(outputs[2].words, 8, 128) == list(np.resize(levels[codes], 128))
    assert unpack(outputs[3].words, 8, 128) == list(np.resize(levels, 128))


@pytest.mark.parametrize("lane_mode", [0, 1])
def test_input_sums(lane_mode):
    unit, pixels = Device("input_sums", LANES=4, TERM_CYCLES=6), drawn(12, 2, 4)
    for cycle, tap in enumerate(pixels):
        unit.tick(
            lane_mode=lane_mode, pixels=pack(tap.flat, 8), add=5 <= cycle < 10, restart=cycle == 5, hold=cycle == 10
        )
    for pixel, sums in enumerate(pixels[:5].sum(0)):
        assert unpack(unit.settled(pick_pixel=pixel).sums, 25, 4) == (list(sums) if lane_mode else [sums.sum()] * 4)


@pytest.mark.parametrize("double_clock", [0, 1])
def test_mac_array(double_clock):
    unit = Device("mac_array", DSP_KIND=2, DOUBLE_CLOCK=double_clock, LANES=4, OUTPUTS=8, ROW_BITS=5, HAS_OFFSETS=0)
    weights, pixels, lag = drawn(3, 8, 4), drawn(3, 2, 4), stated_cycles("WEIGHT_READ")
    for index, word in enumerate(np.reshape([*map(as_cells, weights)], (-1, 16))):
        unit.pulse(word_valid=1, word_target=TO_WEIGHTS, word_index=index, word=pack(word, 8))
    for cycle in range(3 + lag):
        unit.tick(
            valid=cycle < 3,
            first=cycle == 0,
            last=cycle == 2,
            row=cycle % 3,
            pixels=pack(pixels[(cycle - lag) % 3].flat, 8),
        )
    unit.until("finished")
    outputs = unit.stream(2, pick=[1] * 4, pick_pixel=[0, 0, 1, 1], pick_slice=[0, 1, 0, 1])
    assert [sum for each in outputs for sum in unpack(each.sums, 38, 4)] == list(
        np.einsum("tol,tpl->po", weights, pixels).flat
    )
