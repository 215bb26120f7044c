"""Shows the progress and the warnings of one call."""

from __future__ import annotations

import html
import inspect
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

from .errors import Notice

Progress = Callable[[str, float], object] | bool | None


def warn(message: str) -> None:
    """Warns at the line that called into this package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, Notice, stacklevel=level)


class TerminalBar:
    def show(self, activity: str, fraction: float) -> None:
        print(f"\r[{'#' * int(25 * fraction):<25}] {fraction:4.0%} {activity:.44}\033[K", end="", file=sys.stderr)
        sys.stderr.flush()

    def erase(self) -> None:
        print("\r\033[K", end="", file=sys.stderr, flush=True)


class NotebookBar:
    def __init__(self) -> None:
        self._display: Any = None

    def show(self, activity: str, fraction: float) -> None:
        self._put(
            {
                "text/html": f'<progress value="{fraction:.3f}"></progress> {html.escape(activity)}',
                "text/plain": f"{activity}: {fraction:.0%}",
            }
        )

    def erase(self) -> None:
        self._put({"text/html": "", "text/plain": ""})

    def _put(self, forms: dict[str, str]) -> None:
        if self._display:
            self._display.update(forms, raw=True)
        else:
            self._display = sys.modules["IPython.display"].display(forms, raw=True, display_id=True)


def bar_for(progress: Progress) -> TerminalBar | NotebookBar | None:
    if progress is False or callable(progress):
        return None
    if "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel"):
        return NotebookBar()
    return TerminalBar() if progress or (sys.stderr and sys.stderr.isatty()) else None


class Listener:
    """What the library calls while it works. Use it in a `with`, which takes the bar away again."""

    SECONDS_BETWEEN_DRAWINGS = 0.2

    def __init__(self, progress: Progress = None) -> None:
        self._callback = progress if callable(progress) else None
        self._bar = bar_for(progress)
        self._shown: set[str] = set()  # Activities may alternate quickly.
        self._shown_at = time.monotonic()

    def __enter__(self) -> Listener:
        return self

    def __exit__(self, *exception: object) -> None:
        self._erase()

    def progress(self, activity: str, fraction: float) -> None:
        fraction = min(max(fraction, 0.0), 1.0)
        if self._callback:
            self._callback(activity, fraction)
        is_due = activity not in self._shown or time.monotonic() - self._shown_at > self.SECONDS_BETWEEN_DRAWINGS
        if self._bar and is_due:
            self._shown.add(activity)
            self._shown_at = time.monotonic()
            self._bar.show(activity, fraction)

    def warning(self, message: str) -> None:
        """An empty message is none."""
        if message:
            self._erase()
            warn(message)

    def _erase(self) -> None:
        if self._bar and self._shown:
            self._bar.erase()
            self._shown.clear()
