"""What the widgets share: Python describes a view, and answers the page's calls.

A message goes out only from the kernel's own thread, in answer to the page or to the user's code,
since Colab drops what another thread sends. While a thread works, the page asks again.
"""

from typing import Any

from virants import _core
from virants._core import Picture
from virants._extras import needs_extra
from virants._notebook import is_in_notebook, shell
from virants._text import message
from virants.widgets._output import Output

with needs_extra("notebook"):
    import anywidget
    import traitlets
    from IPython.display import display

View = dict[str, Any]


class Panel(anywidget.AnyWidget):  # type: ignore[misc]
    # `page/web/notebook/types.d.ts` has these three as the page sees them.
    _view = traitlets.Dict().tag(sync=True)
    _mark = traitlets.Unicode().tag(sync=True)
    _still = traitlets.Dict().tag(sync=True)
    _esm = _core.notebook_script()
    _css = _core.notebook_style()

    def __init__(self) -> None:
        super().__init__()
        self._output = Output(self.model_id, lambda still: setattr(self, "_still", still))
        self._mark = self.model_id
        self._show()
        self.on_msg(lambda _, request, __: self.send(self._receive(**request)))
        if is_in_notebook():
            # A cell may have changed what is shown, as `hill.run()` does.
            shell().events.register("post_run_cell", self._after_cell)

    def _describe(self) -> tuple[View, Picture, str]:
        """What the page draws from, and the picture and words that stand for it elsewhere."""
        raise NotImplementedError

    def _answer(self, call: str, given: Any) -> Any:
        raise NotImplementedError

    def _after_cell(self, _: object) -> None:
        self._show()

    def _receive(self, call: str, given: Any = None, **asker: Any) -> dict[str, Any]:
        try:
            if call == "adopt":
                self._output.leave_to_page()
                self._show(is_answer=True)
            answer = None if call in ("adopt", "ping") else self._answer(call, given)
        except KeyboardInterrupt:
            return asker | {"error": "the kernel was interrupted"}
        except Exception as error:  # a callback's traceback would be unseen
            return asker | {"error": message(str(error) or type(error).__name__)}
        return asker | {"answer": answer}

    def _show(self, is_answer: bool = False) -> None:
        self._view, picture, status = self._describe()
        is_film = self._view.get("playing", False)
        self._output.update(picture, self._text(status), is_answer, is_film)

    def _text(self, status: str) -> str:
        return f"<{type(self).__name__}: {status}>"

    def _ipython_display_(self) -> None:
        self._show()
        if is_in_notebook() and self.comm is not None:
            self._output.display(self._widget_data())
        else:
            display(self._output.still(), raw=True)

    def _widget_data(self) -> dict[str, Any]:
        data, _ = super()._repr_mimebundle_()
        return dict(data)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        self._show()
        return self._widget_data() | self._output.still(), {}

    def close(self) -> None:
        """Stops it, and leaves its last picture."""
        if self.comm is not None:
            self._output.become_a_picture()
            self._show()
            if is_in_notebook():
                shell().events.unregister("post_run_cell", self._after_cell)
        super().close()

    def __del__(self) -> None:
        # ipywidgets holds every open widget, so this comes only at the exit, when drawing is late.
        super().close()

    def __repr__(self) -> str:
        return self._text(self._describe()[2])
