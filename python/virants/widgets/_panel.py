"""What the widgets share: Python describes a view, and the page sends back what was pressed.

A view goes out only from the kernel's own thread, in answer to the page or to the user's code,
since Colab drops what another thread sends. While a thread works, the view has the page ask again.
"""

from pathlib import Path
from typing import Any

from virants._core import Picture
from virants._extras import needs_extra
from virants._notebook import is_in_notebook, shell
from virants.widgets._output import Output

with needs_extra("notebook"):
    import anywidget
    import traitlets
    from IPython.display import display

View = dict[str, Any]


class Panel(anywidget.AnyWidget):  # type: ignore[misc]
    _esm = Path(__file__).with_name("panel.js")
    _css = Path(__file__).with_name("panel.css")
    _view = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self._output = Output(self.model_id)
        self._show()
        self.on_msg(lambda _, message, __: self._receive(message["action"], message.get("value")))
        if is_in_notebook():
            # A cell may have changed what is shown, as `hill.run()` does.
            shell().events.register("post_run_cell", self._after_cell)

    def _describe(self) -> tuple[Picture, View]:
        raise NotImplementedError

    def _act(self, action: str, value: Any) -> None:
        raise NotImplementedError

    def _after_cell(self, _: object) -> None:
        self._show()

    def _receive(self, action: str, value: Any) -> None:
        if action == "adopt":
            self._output.leave_to_page()
        elif action != "poll":
            self._act(action, value)
        self._show(is_answer=True)
        if action == "poll":
            self.send("ask again")  # a view that has not changed is not sent

    def _show(self, is_answer: bool = False) -> None:
        picture, view = self._describe()
        self._view = view | {"svg": picture.svg, "mark": self._output.mark}
        self._output.update(picture, self._text(view), is_answer, view.get("playing", False))

    def _text(self, view: View) -> str:
        return f"<{type(self).__name__}: {view['status']}>"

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
            self._output.leave_to_page()
            self._show()
            if is_in_notebook():
                shell().events.unregister("post_run_cell", self._after_cell)
        super().close()

    def __del__(self) -> None:
        # ipywidgets holds every open widget, so this comes only at the exit, when drawing is late.
        super().close()

    def __repr__(self) -> str:
        return self._text(self._describe()[1])


def button(action: str, label: str, enabled: bool = True, **more: Any) -> dict[str, Any]:
    return {"action": action, "label": label, "enabled": enabled, **more}
