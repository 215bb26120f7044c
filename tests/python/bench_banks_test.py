"""A bench for each module of the activation banks. The arbiter has a proof."""

import numpy as np
import pytest
from device import Device, pack, stated_cycles, unpack

READ_CYCLES = stated_cycles("BANK_READ")


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_uram(random):
    unit, rows = Device("uram", ROW_BITS=2), np.zeros((4, 8), int)
    for step in range(60):
        (writer, reader), row, data = random.choice(["a", "b"], 2), step % 4, random.integers(-128, 128, 8)
        mask = random.random(8) < (1 if step < 4 else 0.5)
        rows[row, mask] = data[mask]
        unit.pulse(
            **{
                f"{writer}_{name}": value
                for name, value in {"enable": 1, "row": row, "writes": pack(mask, 1), "data": pack(data, 8)}.items()
            }
        )
        unit.pulse(**{f"{reader}_enable": 1, f"{reader}_row": row})
        unit.pulse(**{f"{reader}_deliver": 1})
        assert unpack(getattr(unit.tick(), f"{reader}_data"), 8, 8) == list(rows[row])


@pytest.mark.parametrize("in_uram", [0, 1])
def test_bank(in_uram, random):
    unit, words, columns = Device("bank", WORD_BITS=3, IN_URAM=in_uram), np.zeros((8, 16), int), np.arange(16)

    def access(word, offset, **more):
        port = random.choice(["a", "b"])
        request = {"enable": 1, "word": word, "next_word": word + 1, "wraps": (1 << offset) - 1} | more
        unit.pulse(b_odd_data=more.get("data", 0), **{f"{port}_{name}": value for name, value in request.items()})
        return port, ((word + (columns < offset)) % 8, columns)

    for step in range(100):
        data, mask = random.integers(-128, 128, 16), random.random(16) < (1 if step < 8 else 0.5)
        _, place = access(step % 8, 0 if step < 8 else random.integers(16), writes=pack(mask, 1), data=pack(data, 8))
        words[place] = np.where(mask, data, words[place])
        if step >= 8:
            port, place = access(random.integers(8), random.integers(16))
            assert unpack(getattr(unit.wait(2)[1], f"{port}_data"), 8, 16) == list(words[place])


def test_bank_reader(random):
    banks, addresses = random.integers(-128, 128, (4, 16)), range(128 - 16)
    unit = Device("bank_reader", WORD_BITS=1)
    unit.tick(grant=1, banks=pack(banks.flat, 8))
    for address, outputs in zip(addresses, unit.stream(READ_CYCLES, address=addresses), strict=True):
        assert unpack(outputs.data, 8, 16) == [banks[byte // 32, byte % 16] for byte in range(address, address + 16)]


def test_pair_reader(random):
    pairs, unit = random.integers(-128, 128, (4, 2, 16)), Device("pair_reader", WORD_BITS=2)
    unit.tick(pairs=pack(pairs.flat, 8))
    for word, outputs in enumerate(unit.stream(READ_CYCLES, word=range(15)), start=1):
        assert unpack(outputs.data, 8, 16) == list(pairs[word // 4, word % 2])


def test_bank_side():
    """The write starts 5 bytes into the last word of bank 1, and ends in bank 2."""
    unit = Device("bank_side", WORD_BITS=2)
    write = {"write_grant": 1, "write_claim": 0b0110, "write_address": 0x75, "write_mask": 0xFFF1, "write_data": 77}
    unit.tick(tap_grant=1, tap_claim=0b0001, tap_address=0x12, read_claim=0b1000, read_address=0xE0, **write)
    outputs = unit.tick()
    assert (outputs.enable, outputs.data) == (0b0111, 77)
    assert (outputs.word, outputs.next_word) == (pack([1, 3, 3, 2], 2), pack([2, 0, 0, 3], 2))
    assert (outputs.wraps, outputs.writes) == (pack([0x3, 0x1F, 0x1F, 0], 16), pack([0, 0xFFE0, 0x11, 0], 16))


@pytest.mark.parametrize("in_uram", [0, 1])
def test_bank_set(in_uram, random):
    unit, memory = (
        Device("bank_set", BANKS=2, BANK_BITS=1, WORD_BITS=2, BANKS_IN_URAM=in_uram),
        random.integers(-128, 128, 128),
    )
    for word, data in enumerate(memory.reshape(8, 16)):
        write = {"claim": 1 << word // 4, "address": 16 * word, "mask": 0xFFFF, "data": pack(data, 8)}
        writer = "load" if word % 3 else "result"
        unit.pulse(load_grant=writer == "load", **{f"{writer}_{name}": value for name, value in write.items()})
    a, b = random.integers(128 - 16, size=(2, 60))
    claims = [1 << side // 64 | 1 << (side + 15) // 64 for side in (a, b)]
    outputs = unit.stream(
        READ_CYCLES, tap_grant=[1] * 60, tap_address_a=a, tap_address_b=b, tap_claim_a=claims[0], tap_claim_b=claims[1]
    )
    for side, addresses in (("a", a), ("b", b)):
        read = [unpack(getattr(each, f"tap_data_{side}"), 8, 16) for each in outputs]
        np.testing.assert_array_equal(read, memory[addresses[:, None] + np.arange(16)])
