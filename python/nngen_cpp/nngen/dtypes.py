"""NNgen's integer types."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NoReturn

from .. import InputError

WIDEST_CODE = 16


@dataclass(frozen=True)
class dtype_info:
    width: int
    signed: bool = True
    point: int = 0

    @property
    def wordsize(self) -> int:
        return -(-self.width // 8)

    @property
    def limits(self) -> tuple[int, int]:
        half = 1 << (self.width - 1)
        return (-half, half - 1) if self.signed else (0, 2 * half - 1)

    @property
    def held(self) -> dtype_info:
        """The part of the range that the hardware holds."""
        return self if self.width <= WIDEST_CODE else int16

    def to_str(self) -> str:
        return f"{'' if self.signed else 'u'}int{self.width}"


def dtype_int(width: int | None = None, signed: bool = True) -> dtype_info:
    return dtype_info(width or 32, signed)


def dtype_fixed(width: int | None = None, point: int | None = None, signed: bool = True) -> dtype_info:
    return dtype_info(width or 32, signed, point or 0)


def refuse_fixed_point() -> NoReturn:
    raise InputError(
        "fixed-point types are not supported; use an integer type, and the scale factor 2**point in ng.quantize"
    )


def widest(dtypes: list[dtype_info]) -> dtype_info:
    return dtype_info(max(dtype.width for dtype in dtypes), any(dtype.signed for dtype in dtypes))


int2, int4, int8, int16, int32, int64 = (dtype_int(width) for width in (2, 4, 8, 16, 32, 64))
uint1, uint2, uint4, uint8, uint16, uint32, uint64 = (dtype_int(width, False) for width in (1, 2, 4, 8, 16, 32, 64))
fixed8_4, fixed16_8, fixed32_16 = (dtype_fixed(width, width // 2) for width in (8, 16, 32))
