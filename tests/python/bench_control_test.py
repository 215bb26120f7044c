"""A bench for each module that steers, counts or waits. The token logic and the bus's ports have proofs."""

import re

import pytest
from device import Device, command, pack
from hdl import TESTS, VERILOG


def test_every_module_with_state_has_a_bench_or_a_proof():
    clocked = {path.stem.removeprefix("nngen_") for path in VERILOG.glob("*/*.v") if "posedge" in path.read_text()}
    benched = re.findall(
        r'Device\(\s*"(\w+)"', "".join(path.read_text() for path in TESTS.glob("python/bench_*_test.py"))
    )
    others = [
        path.stem.rpartition("_")[0] for path in (*TESTS.glob("formal/*_proof.v"), *TESTS.glob("icarus/*_bench.v"))
    ]
    assert clocked - {*benched, *others} == set()


def test_replica():
    assert [each.data for each in Device("replica", WIDTH=4).stream(1, data=range(9))] == list(range(9))


@pytest.mark.parametrize("width", [4, 40])
def test_delay(width):
    unit = Device("delay", WIDTH=width, CYCLES=3)
    assert [each.data for each in unit.stream(3, data=range(9))] == list(range(9))
    unit.pulse(clear=1)
    assert [each.data for each in unit.wait(4)] == [0, 0, 0, 8]


def test_credit_counter():
    takes, returns = [1, 1, 1, 1, 1, 0, 0, 0, 0], [0, 1, 0, 0, 0, 1, 1, 1, 1]
    unit = Device("credit_counter", LIMIT_BITS=2)
    outputs = unit.stream(0, take=[*takes, 0], **{"return": [*returns, 0]})
    assert [(each.idle, each.available) for each in outputs] == [
        (held == 0, held < 4) for held in (0, 1, 1, 2, 3, 4, 3, 2, 1, 0)
    ]


def test_round_robin():
    unit, readies = Device("round_robin"), [0, 0, 1, 0, 0, 1, 1, 1, 1]
    unit.inputs |= {"valid": 0b101, "data": pack([10, 11, 12], 8)}
    outputs = unit.stream(0, ready=readies)
    assert [each.data if each.valid else None for each in outputs] == [10, 10, 10, None, 12, 12, 10, None, 12]
    assert [each.ready & 0b101 for each in outputs] == [0, 0, 1, 0, 0, 4, 1, 0, 4]


def test_address_channel():
    unit = Device("address_channel")
    assert unit.tick(valid=1, address=0x40, last_beat=9).ready
    assert {(each.axi_valid, each.axi_address, each.axi_length, each.idle) for each in unit.wait(5, address=0x80)} == {
        (1, 0x40, 9, 0)
    }
    assert sum(each.axi_valid for each in unit.wait(40, axi_ready=1)) == 8
    assert not any(each.axi_valid or each.idle for each in unit.wait(8, finished=1, abort=1))
    assert unit.tick(finished=0).idle


def test_fork_join():
    unit = Device("fork_join")
    assert unit.settled(valid=1, shared=1).valid == 0b11
    unit.pulse(ready=0b01)
    assert (unit.settled().valid, unit.tick().ready) == (0b10, 0)
    unit.pulse(ready=0b10)
    assert unit.tick().ready
    assert unit.settled(shared=0).valid == 0b01
    unit.pulse(ready=0b01)
    assert unit.tick().ready
    unit.inputs["valid"] = 0
    outputs = unit.stream(4, finished=[1, 1, 0, 0, 0, 2, 0])
    assert [each.done for each in outputs] == [0, 0, 0, 1, 1, 0, 0]  # The second command waits for the first.


@pytest.mark.parametrize(
    ("cause", "code", "address"), [("read_error", 1, 16), ("write_error", 2, 32), ("invalid", 3, 48), ("foreign", 4, 0)]
)
def test_control(cause, code, address):
    unit = Device("control")
    unit.tick(read_error_address=16, write_error_address=32, invalid_address=48)
    assert unit.pulse(start=1).begins and not unit.pulse(start=1).begins and not unit.tick().stop
    unit.pulse(**{cause: 1})
    unit.pulse(read_error=1, foreign=1)
    outputs = unit.settled()
    assert (outputs.busy, outputs.stop, outputs.ends, outputs.error, outputs.error_address) == (1, 1, 0, code, address)
    assert unit.tick(bus_idle=1).ends and not unit.tick().busy and unit.tick().error == code
    unit.pulse(soft_reset=1)
    assert unit.tick().clears and unit.tick().error == 0


def test_host_call():
    unit = Device("host_call")
    assert not unit.settled(valid=1, resume=1).done
    unit.tick(valid=0, resume=0, command=command("host_call", host_opcode=7))
    outputs = unit.wait(6, valid=1)
    assert (sum(each.begins for each in outputs), outputs[-1].opcode, outputs[-1].done) == (1, 7, 0)
    assert unit.pulse(resume=1).done and unit.tick(valid=0).opcode == 0
    assert unit.settled(valid=1).waiting and not unit.settled(abort=1).waiting


def test_profile():
    unit = Device("profile")
    unit.wait(2, clear=1, target=5, divider=2)
    unit.inputs |= {"clear": 0, "busy": 1}
    for cycles, waits_for, layer in ((3, 0b1011, 4), (5, 0b1010, 5), (7, 0b1000, 5), (2, 0, 6)):
        unit.wait(cycles, waits_for=waits_for, layer=layer, bank_blocked=not waits_for)
    seen = unit.settled(busy=0)
    assert (seen.cycles, seen.weight_wait, seen.load_wait, seen.store_wait, seen.bank_wait, seen.layer_count) == (
        17,
        3,
        5,
        7,
        2,
        4,
    )


def test_registers():
    unit = Device("registers", MAGIC=77, REGIONS=2)
    start, status, enable, acknowledge, offset, second_address = 0x10, 0x24, 0x28, 0x2C, 0x80, 0x88

    def write(address, data, mask=-1):
        unit.tick(write=1, write_address=address, write_data=data, write_mask=mask)
        return unit.wait(4, write=0)

    unit.tick()
    assert (unit.settled(read_address=0).read_data, unit.settled(read_address=0x800).read_data) == (77, 0)
    write(offset, 0x1000)
    write(second_address, 0xAB_CD00, mask=0xFF00)
    assert unit.tick().bases == pack([0x1000, 0xDD00], 32)
    assert sum(each.start for each in write(start, 1)) == 1
    unit.tick(busy=1)
    assert (
        write(second_address, 0x40)[-1].bases >> 32 == 0xDD00
        and unit.settled(read_address=second_address).read_data == 0x40
    )
    unit.pulse(ends=1)
    assert (unit.settled(read_address=status).read_data, unit.tick().irq) == (1, 0)
    assert write(enable, 1)[-1].irq and not write(acknowledge, 1)[-1].irq


@pytest.mark.parametrize("identity", [123, 124])
def test_sequencer(identity):
    """The image has one load and one store, which waits for it."""
    load, store = (command("command_queue", opcode=160 + queue, tokens=wait << 24) for queue, wait in ((1, 0), (3, 1)))
    blocks = [
        [identity, pack([0, 64, 0, 128], 32), pack([0, 64, 0, 64], 32), pack([0, 1, 0, 1], 32)],
        [load, 0, 0, 0],
        [store, 0, 0, 0],
    ]
    unit, arriving = Device("sequencer", IDENTITY=123), []
    for _ in range(80):
        target, index, word = arriving.pop(0) if arriving else (0, 0, 0)
        outputs = unit.tick(
            parameters=0x4000, burst_ready=1, word_valid=target != 0, word_target=target, word_index=index, word=word
        )
        if outputs.burst_valid:
            arriving += [
                (outputs.burst >> 1 & 15, *each) for each in enumerate(blocks[((outputs.burst >> 41) - 0x4000) // 64])
            ]
    assert (outputs.foreign, outputs.valid) == ((0, 0b0010) if identity == 123 else (1, 0))
    for queue in (0b0010, 0b1000) * (identity == 123):
        unit.pulse(ready=queue)
        assert (unit.settled().valid, unit.tick().finished) == (0, 0)
        unit.pulse(done=queue)
        assert (unit.settled().valid, unit.tick().finished) == ((0b1000, 0) if queue == 0b0010 else (0, 1))
