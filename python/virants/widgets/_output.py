"""A widget's output in the notebook, which is what gets saved.

A widget in a saved notebook is an error once its kernel is gone. So in JupyterLab the page *adopts*
the widget: it keeps a plain picture in the output, and finds that by its mark to put the controls
in its place. Elsewhere the output stays a widget, with a picture beside it for whatever cannot show
one. The picture is a PNG, since Jupyter does not shrink an SVG to fit a phone.
"""

import base64
import time
import zlib
from collections.abc import Callable
from typing import Any

from virants._core import Picture
from virants._extras import needs_extra

with needs_extra("notebook"):
    from IPython.display import DisplayHandle

# While frames follow each other, the picture is renewed this often.
_FILM_SECONDS = 1.0
# A PNG's signature and its first chunk.
_HEADER_BYTES = 33


def _marked(png: bytes, mark: str) -> bytes:
    """The mark begins at a multiple of 3 bytes, so the page can find it without decoding base64."""
    chunk = b"tEXt" + b"Widget\0" + mark.encode()
    framed = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return png[:_HEADER_BYTES] + framed + png[_HEADER_BYTES:]


class Output:
    def __init__(self, model_id: str, give_to_page: Callable[[dict[str, str]], None]) -> None:
        self._give_to_page = give_to_page
        self._is_adopted = False
        self._model_id = model_id
        self._handle: Any = DisplayHandle(f"virants-{model_id}")
        self._widget_data: dict[str, Any] = {}
        self._picture: Picture | None = None
        self._text = ""
        self._is_displayed = False
        self._is_stale = False
        self._next_frame = 0.0

    def still(self) -> dict[str, str]:
        assert self._picture is not None
        png = self._picture._repr_png_()
        png = _marked(png, self._model_id) if self._is_adopted else png
        return {"text/plain": self._text, "image/png": base64.b64encode(png).decode()}

    def display(self, widget_data: dict[str, Any]) -> None:
        self._widget_data = widget_data
        self._is_adopted = False
        # Otherwise the same picture, for the next output that is adopted, would be no news.
        self._give_to_page({})
        self._is_displayed = True
        self._is_stale = False
        self._handle.display(widget_data | self.still(), raw=True)

    def leave_to_page(self) -> None:
        """From the next update on, it is only a picture, which the page stores."""
        self.become_a_picture()
        self._is_adopted = True

    def become_a_picture(self) -> None:
        """From the next update on, it holds no widget."""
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
            if self._is_adopted:
                self._give_to_page(self.still())
            else:
                self._handle.update(self._widget_data | self.still(), raw=True)
            self._is_stale = False
            self._next_frame = time.monotonic() + _FILM_SECONDS
