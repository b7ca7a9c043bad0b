"""Progress bars, shown only to a person who is kept waiting."""

import sys
import time
from typing import Any, Self

from virants._notebook import is_in_notebook

_PATIENCE = 1.0


def _someone_is_watching() -> bool:
    return is_in_notebook() or bool(sys.stderr and sys.stderr.isatty())


class _NotebookLine:
    """A file for tqdm, which shows its last line as a cell's output, and in the end nothing.

    tqdm's own bar for notebooks is a widget, which is an error in a notebook that is reopened.
    """

    def __init__(self) -> None:
        from IPython.display import DisplayHandle

        self._output: Any = DisplayHandle()
        self._output.display({}, raw=True)

    def write(self, text: str) -> None:
        if line := text.strip():
            self._output.update({"text/plain": line}, raw=True)

    def clear(self) -> None:
        self._output.update({}, raw=True)


class Progress:
    """Call it with the count so far. `shown=None` shows a bar on a terminal or in a notebook."""

    def __init__(self, unit: str, total: int | None = None, shown: bool | None = None) -> None:
        self._unit, self._total, self._shown = unit, total, shown
        self._due = time.monotonic() + (0 if shown else _PATIENCE)
        self._bar: Any = None
        self._line: _NotebookLine | None = None

    def __call__(self, done: int, note: str = "") -> None:
        if self._bar is None:
            if self._shown is False or time.monotonic() < self._due:
                return
            if not (self._shown or _someone_is_watching()):
                self._shown = False
                return
            self._open(done)
        self._bar.set_postfix_str(note, refresh=False)
        self._bar.update(done - self._bar.n)

    def _open(self, done: int) -> None:
        from tqdm import tqdm

        place: dict[str, Any] = {}
        if is_in_notebook():
            self._line = _NotebookLine()
            place = {"file": self._line, "ncols": 80, "ascii": False, "position": 0}
        scaled = self._total is None or self._total >= 10_000
        self._bar = tqdm(
            total=self._total,
            initial=done,
            unit=self._unit,
            unit_scale=scaled,
            leave=False,
            **place,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
        if self._line is not None:
            self._line.clear()


class Stages:
    """One bar after another. Call it with what is being counted, the count and the total."""

    def __init__(self, shown: bool | None) -> None:
        self._shown = shown
        self._unit = ""
        self._bar = Progress("", shown=False)

    def __call__(self, unit: str, done: int, total: int) -> None:
        if unit != self._unit:
            self._bar.__exit__()
            self._unit = unit
            self._bar = Progress(f" {unit}", total, self._shown)
        self._bar(done)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.__exit__()
