"""What the widgets share: Python describes a view, and the page sends back what was pressed."""

from pathlib import Path
from typing import Any

from virants._extras import needs_extra

with needs_extra("notebook"):
    import anywidget
    import traitlets


class Panel(anywidget.AnyWidget):  # type: ignore[misc]
    _esm = Path(__file__).with_name("panel.js")
    _css = Path(__file__).with_name("panel.css")
    _view = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self.on_msg(lambda _, message, __: self._act(message["action"], message.get("value")))

    def _act(self, action: str, value: Any) -> None:
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> Any:
        # The picture is what remains where there is no kernel.
        data, metadata = super()._repr_mimebundle_(**options)
        return {**data, "text/plain": repr(self), "image/svg+xml": self._view["svg"]}, metadata

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._view.get('status', '')}>"


def button(action: str, label: str, enabled: bool = True, **more: Any) -> dict[str, Any]:
    return {"action": action, "label": label, "enabled": enabled, **more}
