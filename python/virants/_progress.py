"""Progress bars, shown only to a person who is kept waiting."""

import sys
import time
import warnings
from typing import Any, Self

_PATIENCE = 1.0


def _someone_is_watching() -> bool:
    return "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())


class Progress:
    """Call it with the count so far. `shown=None` shows a bar on a terminal or in a notebook."""

    def __init__(self, unit: str, total: int | None = None, shown: bool | None = None) -> None:
        self._unit, self._total, self._shown = unit, total, shown
        self._due = time.monotonic() + (0 if shown else _PATIENCE)
        self._bar: Any = None

    def __call__(self, done: int, note: str = "") -> None:
        if self._bar is None:
            if self._shown is False or time.monotonic() < self._due:
                return
            if not (self._shown or _someone_is_watching()):
                self._shown = False
                return
            with warnings.catch_warnings(action="ignore"):  # about ipywidgets, which is optional
                from tqdm.auto import tqdm
            scaled = self._total is None or self._total >= 10_000
            self._bar = tqdm(
                total=self._total, initial=done, unit=self._unit, unit_scale=scaled, leave=False
            )
        self._bar.set_postfix_str(note, refresh=False)
        self._bar.update(done - self._bar.n)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
