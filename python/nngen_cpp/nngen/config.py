"""From the config of to_ipxact and to_verilog to the options of build."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .. import InputError
from .tuning import notice_tuning

OPTIONS = ("board", "array", "max_bram", "clock", "double_clock", "hardware", "all_units", "disable", "precision")
# These would change the ports or the registers.
FIXED = {
    "clock_name": "CLK",
    "reset_name": "RESETN",
    "reset_polarity": "low",
    "interrupt_enable": True,
    "interrupt_name": "irq",
    "axi_coherent": False,
    "maxi_addrwidth": 32,
    "saxi_datawidth": 32,
    "saxi_addrwidth": 32,
    "default_global_addr_offset": 0,
    "default_datawidth": 32,
    "use_map_ram": False,
    "use_map_reg": False,
}
TUNING = """
    disable_control_cache disable_stream_cache dump_stream dump_stream_base fsm_as_module map_ram_style max_parallel_ops
    measurable_main_fsm min_onchip_ram_capacity min_param_ram_len offchipram_chunk_bytes onchip_ram_priority
    onchip_ram_style param_ram_style req_fifo_addrwidth use_param_ram
""".split()


def options_of(config: Mapping[str, Any]) -> dict[str, Any]:
    options = {}
    for key, value in config.items():
        if key in OPTIONS:
            options[key] = value
        elif key == "maxi_datawidth":
            options["axi_width"] = value
        elif key in TUNING:
            notice_tuning()
        elif key not in FIXED:
            raise InputError(f"the config has no key '{key}'; beside NNgen's, it takes {', '.join(OPTIONS)}")
        elif value != FIXED[key]:
            raise InputError(f"the ports and registers are fixed, so '{key}' can only be {FIXED[key]!r}; leave it out")
    return options
