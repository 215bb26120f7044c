"""A bench for each module that walks loops, and for the compute unit that they make up."""

import itertools
import random

import numpy as np
import pytest
from device import Device, command, pack, stated_cycles, unpack


def places(sizes, strides, start=0):
    """Level 0 is the innermost."""
    return [start + int(np.dot(at[::-1], strides)) for at in itertools.product(*map(range, sizes[::-1]))]


def repeats(sizes):
    return pack(np.subtract(sizes, 1), 16)


def jumps(sizes, strides, bits):
    return pack(strides - np.cumsum([0, *np.multiply(np.subtract(sizes, 1), strides)[:-1]]), bits)


def taken(unit, valid="valid", ready="ready", until_taken=None):
    """What leaves under random stalls. `until_taken` is an offer's valid and ready."""
    chance, items = random.Random(0), []
    for _ in range(300):
        outputs = unit.tick(**{ready: (is_ready := chance.random() < 0.6)})
        items += [outputs] if is_ready and getattr(outputs, valid) else []
        if until_taken and getattr(outputs, until_taken[1]):
            unit.inputs[until_taken[0]] = 0
    return items


def test_loop_nest_and_its_value():
    sizes, strides = [3, 1, 2], [5, 100, -40]
    nest, value, seen = Device("loop_nest"), Device("loop_value"), []
    nest.tick(repeats=repeats(sizes), restart=1)
    value.tick(start=200, jumps=jumps(sizes, strides, 16), restart=1)
    for step in [1, 1, 0] * 6:
        carry = nest.tick(restart=0, step=step).carry
        seen += [(value.tick(restart=0, step=step, carry=carry).value, carry)][:step]
    assert seen == list(zip(places(sizes, strides, 200), [0b1, 0b1, 0b111, 0b1, 0b1, 0b1111], strict=True)) * 2


def test_pixel_walker():
    """Nine pixels make each of two groups, so the fifth bundle is half full."""
    unit, sizes, inputs, outputs = Device("pixel_walker"), [3, 3, 1, 1, 2], [16, 100, 0, 0, 1000], [0, 8, 0, 0, 64]
    unit.tick(repeats=repeats(sizes), input_address=7, input_jumps=jumps(sizes, inputs, 24), pool_levels=1)
    unit.tick(output_jumps=jumps(sizes, outputs, 24), weight_row=4, group_rows=9, channel_entry=1, group_entries=2)
    unit.pulse(start=1)
    bundles = taken(unit)
    assert [(each.filled, each.weight_row, each.channel_entry, each.last_group, each.final) for each in bundles] == [
        (1 if index == 4 else 3, 4 + 9 * group, 1 + 2 * group, group, group and index == 4)
        for group in (0, 1)
        for index in range(5)
    ]
    pixels = [
        (each.sources >> 49 * at + 32, each.targets >> 35 * at)
        for each in bundles
        for at in range(each.filled.bit_count())
    ]
    assert [source % 2**17 for source, _ in pixels] == places(sizes, inputs, 7)
    assert [(target >> 18) % 2**17 for _, target in pixels] == places(sizes, outputs)
    assert [target & 1 for _, target in pixels] == [0, 0, 1] * 6


def test_tap_walker():
    unit, sizes, strides, across = Device("tap_walker"), [2, 3, 2, 2], [16, 32, 500, 0], [0, 2, 0, 0]
    unit.tick(
        repeats=repeats(sizes), jumps=jumps(sizes, strides, 24), x_jumps=jumps(sizes, across, 16), weights_advance=1
    )
    unit.pulse(start=1)
    unit.inputs |= {"bundle_valid": 1, "weight_row": 30, "sources": pack([40 << 32, 90 << 32 | 5 << 16], 49)}
    taps = taken(unit, until_taken=("bundle_valid", "bundle_ready"))
    assert [unpack(each.addresses, 17, 2) for each in taps] == [[40 + at, 90 + at] for at in places(sizes, strides)]
    assert [each.xs >> 16 for each in taps] == places(sizes, across, 5)
    flags = [(each.weight_row, each.ends_run, each.first, each.promote, each.last) for each in taps]
    assert flags == [(30 + tap, tap % 2, tap == 0, tap == 12, tap == 23) for tap in range(24)]


@pytest.mark.parametrize("fold", [0, 1])
def test_padder(fold):
    unit, (xs, ys) = (
        Device("padder", LANES=4),
        zip(*itertools.product([-40, *range(-5, 8)], [-1, 0, 2, 3]), strict=True),
    )
    unit.tick(x_limit=6, y_limit=3, fold=fold, pad=-7, used_lanes=3, bytes=pack([1, 2, 3, 4], 8))
    for x, y, outputs in zip(xs, ys, unit.stream(6, x=xs, y=ys), strict=True):
        assert unpack(outputs.vector, 8, 4) == [
            *(lane + 1 if 0 <= x + fold * lane < 6 and 0 <= y < 3 else -7 for lane in range(3)),
            0,
        ]


@pytest.mark.parametrize(
    ("settings", "slices"),
    [
        ({"group_lanes": 7}, [(0, 0, 4, 3), (4, 4, 3, 4)]),
        ({"group_lanes": 7, "wide_output": 1, "pauses": 1, "splat_operand": 1}, [(0, 0, 4, 3), (8, 0, 3, 4)]),
        ({"group_lanes": 3, "stack_repeats": 2, "stack_stride": 50}, [(0, 0, 3, 3), (50, 0, 3, 3), (100, 0, 3, 3)]),
    ],
)
def test_drain(settings, slices):
    """A slice is its offsets in the output and the operand, its lanes, and its entry of scales."""
    unit, pixels = Device("drain", LANES=4), [(1000, 300), (2000, 400)]
    unit.tick(**settings)
    unit.pulse(
        bundle_issued=1,
        filled=3,
        channel_entry=3,
        final=1,
        targets=pack([out << 18 | other << 1 for out, other in pixels], 35),
    )
    unit.pulse(finished=1)
    outputs = unit.wait(20)
    assert [
        (each.output_address, each.operand_address, each.lanes, each.channel_entry) for each in outputs if each.valid
    ] == [(out + to_out, other + to_other, *rest) for to_out, to_other, *rest in slices for out, other in pixels]
    assert sum(each.final for each in outputs) == 1


def test_compute_unit_multiplies_vectors_by_a_matrix():
    rng, tag_bits = np.random.default_rng(0), 10 + 4 + 32 * 2
    unit = Device("compute_unit", LANES=4, OUTPUTS=4, ROW_BITS=10, TAP_TAG_BITS=tag_bits, HAS_OFFSETS=0)
    pixels, weights, sizes = rng.integers(-5, 6, (5, 4)), rng.integers(-5, 6, (4, 4)), [5, 1, 1, 1, 1]
    unit.pulse(word_valid=1, word_target=1, word=pack(weights.flat, 8))
    for index in range(2):
        unit.pulse(word_valid=1, word_target=3, word_index=index, word=pack([1 << 40] * 2, 64))
    walk, shape = (
        jumps(sizes, [4, 0, 0, 0, 0], 24),
        {"group_lanes": 4, "last_group_lanes": 4, "last_run_lanes": 4, "x_limit": 1, "y_limit": 1},
    )
    fields = {"pixel_repeats": repeats(sizes), "input_jumps": walk, "output_jumps": walk, "interval": 2, **shape}
    unit.settled(command=command("compute_unit", output_shift=15, low=-128, high=127, **fields), tap_ready=1)

    waiting, reads, results, outputs = [], [0] * stated_cycles("BANK_READ"), {}, unit.tick(valid=1)
    for _ in range(120):
        grants = bool(waiting) and not outputs.tap_hold and not reads[-1]
        data = pack([pack(pixels[at // 4], 8) for at in unpack(waiting[0].tap_addresses, 17, 2)], 128) if grants else 0
        outputs = unit.tick(tap_grant=grants, tap_tag=waiting[0].tap_tag if waiting else 0, tap_data=reads[0])
        waiting, reads = waiting[grants:] + [outputs] * outputs.tap_valid, [*reads[1:], data]
        results |= {outputs.result_address: unpack(outputs.result_data, 8, 4)} if outputs.result_valid else {}
        unit.inputs["valid"] &= not outputs.done
    assert not unit.inputs["valid"]
    assert results == {4 * index: list(row) for index, row in enumerate(pixels @ weights)}


def burst_fields(burst):
    """The bus's address, the last beat, the chip's address, the first byte, the last, the target, and the end."""
    return [
        burst >> first & (1 << bits) - 1
        for first, bits in ((41, 32), (37, 4), (13, 24), (9, 4), (5, 4), (1, 4), (0, 1))
    ]


@pytest.mark.parametrize("port", [0, 1])
def test_transfer_walker(port):
    unit, sizes, strides, run = Device("transfer_walker", PORT=port), [3, 2], [700, 5000], 300
    fields = {
        "offset": 3,
        "second_offset": 4000,
        "jumps": jumps(sizes, strides, 32),
        "repeats": repeats(sizes),
        "region": 2,
    }
    unit.tick(
        bases=0x8000_0000 << 64,
        command=command("transfer_walker", chip_address=40, last_byte=run - 1, target=1, **fields),
    )
    unit.inputs["valid"], moved = 1, []
    bursts = [burst_fields(each.burst) for each in taken(unit, "burst_valid", "burst_ready", ("valid", "ready"))]
    for address, last_beat, chip, first, last, _, _ in bursts:
        moved += [(address + byte, (chip + byte) % 2**24) for byte in range(first, 16 * last_beat + last + 1)]
    expected = places([run, *sizes], [1, *strides], 0x8000_0000 + (4000 if port else 3))
    assert moved == list(zip(expected, itertools.count(40)))
    assert [burst[5:] for burst in bursts] == [[1, 0]] * (len(bursts) - 1) + [[1, 1]]
    assert unit.settled(valid=1, command=command("transfer_walker", region=4)).invalid


def test_beat_walker():
    unit = Device("beat_walker", AXI_BYTES=4)
    unit.pulse(burst_valid=1, burst=0x900 << 41 | 2 << 37 | 100 << 13 | 3 << 9 | 1 << 5 | 2 << 1)
    unit.pulse(burst_valid=1, burst=0xA00 << 41 | 200 << 13 | 1 << 9 | 2 << 5 | 1)
    assert [
        (each.bus_address, each.chip_address, each.mask, each.target, each.ends_burst, each.ends_command)
        for each in taken(unit)
    ] == [
        (0x900, 100, 0b1000, 2, 0, 0),
        (0x900, 104, 0b1111, 2, 0, 0),
        (0x900, 108, 0b0011, 2, 1, 0),
        (0xA00, 200, 0b0110, 0, 1, 1),
    ]
