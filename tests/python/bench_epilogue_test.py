"""A bench for each module of the epilogue, against Python's integers."""

import itertools
import random

import numpy as np
import pytest
from device import Device, pack, signed, stated_cycles, unpack


@pytest.fixture(autouse=True)
def seeded():
    random.seed(0)


def numbers(bits, count=40):
    """Of every size."""
    return [signed(random.getrandbits(bits), random.randint(1, bits)) for _ in range(count)]


def rounded(value, shift, low=-32768, high=32767):
    return max(low, min(high, (2 * value + (1 << shift)) >> shift + 1))


def channel(bias, multiplier, shift):
    return bias % 2**40 | multiplier % 2**18 << 40 | shift << 58


def test_round_shift():
    values, shifts = zip(
        *itertools.product([*numbers(63), 65535, 65533, -65537, -3, 2**62 - 1, -(2**62)], range(64)), strict=True
    )
    outputs = Device("round_shift").stream(3, enable=[1] * len(values), value=values, shift=shifts)
    assert [signed(each.value, 16) for each in outputs] == [*map(rounded, values, shifts)]


def test_scaler():
    unit, channels, sums = Device("scaler"), [(-70_000, 100_001, 30), (2**38, -131_071, 45), (5, 3, 0)], numbers(38, 60)
    for entry, each in enumerate(channels):
        unit.pulse(write_channel=1, write_entry=entry, write_data=channel(*each))
    unit.tick(enable=1)
    outputs = unit.stream(stated_cycles("SCALER"), sum=sums, channel_entry=[0, 1, 2] * 20)
    expected = [
        rounded((total + bias) * factor, shift)
        for total, (bias, factor, shift) in zip(sums, channels * 20, strict=True)
    ]
    assert [signed(each.scaled, 16) for each in outputs] == expected

    unit.stream(0, sum=[100, 0, 0, 0], channel_entry=[2] * 4, keep_partial=[0, 0, 1, 0], kept_entry=[9] * 4)
    assert unit.settled(sum=20, read_partial=1, partial_entry=9).scaled == (100 + 5 + 20) * 3


def test_offset_adder():
    unit, sums, input_sums = Device("offset_adder"), numbers(36), numbers(25)
    unit.pulse(write_channel=1, write_entry=7, write_offset=-127)
    for uses in (0, 1):
        unit.tick(use_offsets=uses, channel_entry=7)
        outputs = unit.stream(stated_cycles("OFFSET"), sum=sums, input_sum=input_sums)
        assert [signed(each.sum, 38) for each in outputs] == list(sums - 127 * uses * np.array(input_sums))


def place_in_table(x, spacing):
    if spacing == "uniform":
        return divmod(x + 32768, 256)
    size, bits = (max(x, ~x), 3) if spacing == "mirrored" else (max(x, 0), 4)
    octave = size.bit_length()
    part, fraction = divmod((size << bits + 9 >> octave) % (256 << bits), 256)
    return 128 * (spacing == "mirrored" and x < 0) + (octave << bits) + part, fraction


@pytest.mark.parametrize(("spacing", "in_luts"), [("uniform", 0), ("uniform", 1), ("logarithmic", 0), ("mirrored", 0)])
def test_table(spacing, in_luts):
    unit, bases, slopes = Device("table", IN_LUTS=in_luts), numbers(14, 256), numbers(14, 256)
    for index, segment in enumerate(zip(bases, slopes, strict=True)):
        unit.pulse(write=1, write_entry=256 + index, write_data=segment[0] % 2**16 | segment[1] << 16)
    unit.wait(2, enable=1, slot=1, logarithmic=spacing != "uniform", mirrored=spacing == "mirrored")
    values = [x for x in numbers(16, 200) if x >= 0 or spacing != "logarithmic"]
    expected = [
        bases[at] + rounded(slopes[at] * fraction, 8) for at, fraction in (place_in_table(x, spacing) for x in values)
    ]
    assert [signed(each.value, 16) for each in unit.stream(stated_cycles("TABLE"), value=values)] == expected


@pytest.mark.parametrize("mix", ["none", "add", "multiply"])
def test_mixer(mix):
    unit, values, operands = Device("mixer"), numbers(16, 100), numbers(16, 100)
    unit.tick(enable=1, add=mix == "add", multiply=mix == "multiply", operand_zero=-9, operand_multiplier=-40_001)
    unit.tick(shift=16, zero=11, low=-3000, high=9000)
    outputs = unit.stream(stated_cycles("MIXER"), value=values, operand=operands)
    x, other = np.array(values), np.array(operands) + 9
    mixed = {"none": x << 15, "add": (x << 15) - 40_001 * other, "multiply": x * other}[mix]
    assert [signed(each.code, 16) for each in outputs] == [rounded(int(each), 16, -3011, 8989) + 11 for each in mixed]


@pytest.mark.parametrize(("smallest", "latest", "index"), list(itertools.product([0, 1], repeat=3)))
def test_selector(smallest, latest, index):
    unit, pools = Device("selector", LANES=4), np.random.default_rng(0).integers(-2, 2, (10, 5, 4)) * 16_000
    unit.tick(smallest=smallest, latest=latest, index=index)
    unit.pulse(start=1)
    codes = [pack(row, 16) for row in pools.reshape(-1, 4)]
    outputs = unit.stream(stated_cycles("SELECTOR"), valid=[1] * 50, ends_pool=np.arange(50) % 5 == 4, codes=codes)
    keys = -pools if smallest else pools
    places = 4 - keys[:, ::-1].argmax(1) if latest else keys.argmax(1)
    expected = places if index else np.take_along_axis(pools, places[:, None], 1)[:, 0]
    np.testing.assert_array_equal([unpack(each.codes, 16, 4) for each in outputs[4::5]], expected)


@pytest.mark.parametrize(("wide", "splat"), list(itertools.product([0, 1], repeat=2)))
def test_operand_reader(wide, splat):
    unit, memory = Device("operand_reader", LANES=4), np.int8(numbers(8, 64))
    unit.wait(3, enable=1, wide=wide, splat=splat)
    answers = [unit.pulse(valid=1, address=10)]
    for _ in range(stated_cycles("BANK_READ") + 4):
        asked = answers[-6] if len(answers) >= 6 else answers[0]  # A request waits a cycle for its grant.
        answers.append(unit.tick(read_data=pack(memory[asked.read_address :][:4], 8) if asked.read_valid else 0))
    elements = memory[10:].view(np.int16 if wide else np.int8)[:4]
    assert unpack(answers[-1].operands, 16, 4) == list(elements[[0] * 4] if splat else elements)
    assert sum(each.read_valid for each in answers) == 1 + wide


@pytest.mark.parametrize("wide", [0, 1])
def test_result_writer(wide):
    unit, codes, written = Device("result_writer", LANES=4), [-300, 77, 12_345, 9], {}
    unit.tick(wide=wide)
    unit.pulse(valid=1, address=21, lanes=3, codes=pack(codes, 16))
    for each in filter(lambda each: each.valid, unit.wait(4)):
        written |= {each.address + at: each.data >> 8 * at & 255 for at in range(16) if each.mask >> at & 1}
    assert written == dict(enumerate(pack(codes[:3], 8 << wide).to_bytes(3 << wide, "little"), start=21))


@pytest.mark.parametrize(("side", "wide"), [(4, 0), (3, 1)])
def test_transposer(side, wide):
    unit, squares, outputs = Device("transposer", LANES=4), np.reshape(numbers(16, 3 * side * 4), (3, side, 4)), []
    unit.wait(2, side=side, wide=wide)
    for warming in range(8):  # So that no lane of its RAMs is unknown.
        unit.tick(side=4)
        unit.pulse(valid=1, final=warming == 7)
    unit.settled(side=4)
    unit.tick(side=side)
    for index, row in enumerate(squares.reshape(-1, 4)):
        outputs += [
            unit.pulse(valid=1, address=100 + index, codes=pack(row, 16), final=index == 3 * side - 1),
            *unit.wait(wide),
        ]
    outputs += unit.wait(16)
    columns = [each for each in outputs if each.valid]
    assert [each.address for each in columns] == list(range(100, 100 + 3 * side))
    np.testing.assert_array_equal(
        [unpack(each.codes, 16, side) for each in columns], squares[..., :side].transpose(0, 2, 1).reshape(-1, side)
    )
    assert [each.done for each in outputs].count(1) == 1


def test_epilogue_pools_scaled_sums():
    unit = Device("epilogue", LANES=4, HAS_OFFSETS=0)
    for word in range(2):
        unit.pulse(
            write_channels=1,
            write_word=2 + word,
            write_data=pack([channel(10 * (2 * word + odd), 3, 2) for odd in (0, 1)], 64),
        )
    unit.settled(output_shift=15, output_zero=-5, low=-128, high=127, channel_entry=1, lanes=4, output_address=48)
    unit.pulse(start=1)
    sums = [[1, -50, 900, -900], [-7, 40, 3, -800]]
    steps = {"arriving": [1, 1, 0, 0], "valid": [0, 1, 1, 0], "ends_pool": [0, 0, 1, 0], "final": [0, 0, 1, 0]}
    unit.stream(0, sums=[0, 0, *(pack(each, 38) for each in sums)], **steps)
    assert not unit.until("done").result_valid
    outputs = unit.tick()
    assert (outputs.result_valid, outputs.result_address, outputs.result_mask) == (1, 48, 0xF)
    assert unpack(outputs.result_data, 8, 4) == [
        rounded(3 * (10 * lane + max(pair)), 2, -123, 132) - 5 for lane, pair in enumerate(zip(*sums, strict=True))
    ]
