"""NNgen's arguments that shape the hardware and change no result."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from ..listener import warn

Function = TypeVar("Function", bound=Callable[..., Any])

TUNING = re.compile(
    r"par(_ich|_och|_col|_row|_left_col|_left_row|_out_col)?|concur_(och|out_col)|stationary|\w+_ram_size"
    r"|disable_keep_(input|left)|force_div"
)


@functools.cache
def notice_tuning() -> None:
    warn("tuning arguments, such as par_ich and the RAM sizes, are ignored: the compiler sizes the hardware itself")


def ignore_tuning(names: Iterable[str]) -> None:
    for name in names:
        if not TUNING.fullmatch(name):
            raise TypeError(f"unexpected keyword argument '{name}'")
        notice_tuning()


def takes_tuning(function: Function) -> Function:
    """Lets it take tuning arguments by name, or after its own arguments, where NNgen has them."""
    own = function.__code__.co_argcount

    @functools.wraps(function)
    def untuned(*arguments: Any, **keywords: Any) -> Any:
        kept = {name: value for name, value in keywords.items() if not TUNING.fullmatch(name)}
        if len(arguments) > own or len(kept) < len(keywords):
            notice_tuning()
        return function(*arguments[:own], **kept)

    return cast(Function, untuned)
