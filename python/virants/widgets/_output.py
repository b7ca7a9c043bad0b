"""A widget's output in the notebook, which is what gets saved.

A widget in a saved notebook is an error once its kernel is gone. So in JupyterLab the page *adopts*
the widget: the output becomes a plain picture that is kept current, and `panel.js` finds that by
its mark and puts the controls in its place. Elsewhere the output stays a widget, with a picture
beside it for whatever cannot show one.
"""

import base64
import time
from typing import Any

from virants._core import Picture
from virants._extras import needs_extra

with needs_extra("notebook"):
    from IPython.display import DisplayHandle

# While frames follow each other, the picture is renewed this often.
_FILM_SECONDS = 1.0


class Output:
    def __init__(self, model_id: str) -> None:
        self.mark = f"virants-{model_id}"
        self._handle: Any = DisplayHandle(self.mark)
        self._widget_data: dict[str, Any] = {}
        self._picture: Picture | None = None
        self._text = ""
        self._is_displayed = False
        self._is_stale = False
        self._next_frame = 0.0

    def still(self) -> dict[str, str]:
        assert self._picture is not None
        return {
            "text/plain": self._text,
            "image/svg+xml": self._picture.svg.replace("<svg ", f'<svg id="{self.mark}" ', 1),
            "image/png": base64.b64encode(self._picture._repr_png_()).decode(),
        }

    def display(self, widget_data: dict[str, Any]) -> None:
        self._widget_data = widget_data
        self._is_displayed = True
        self._is_stale = False
        self._handle.display(widget_data | self.still(), raw=True)

    def leave_to_page(self) -> None:
        """From the next update on, it is only a picture."""
        self._widget_data = {}
        self._is_stale = True
        self._next_frame = 0.0

    def update(self, picture: Picture, text: str, is_answer: bool, is_film: bool) -> None:
        """`is_answer` tells that the page asked for this, and `is_film` that more will follow."""
        self._is_stale |= (picture, text) != (self._picture, self._text)
        self._picture = picture
        self._text = text
        # An output that still holds the widget would be built anew, under the user's hand.
        disturbs = is_answer and bool(self._widget_data)
        is_early = is_film and time.monotonic() < self._next_frame
        if self._is_displayed and self._is_stale and not disturbs and not is_early:
            self._handle.update(self._widget_data | self.still(), raw=True)
            self._is_stale = False
            self._next_frame = time.monotonic() + _FILM_SECONDS
