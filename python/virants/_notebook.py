"""The notebook that this may be running in."""

import sys
from typing import Any


def shell() -> Any:
    """IPython's shell, or None. This does not load IPython."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def is_in_notebook() -> bool:
    return getattr(shell(), "kernel", None) is not None
