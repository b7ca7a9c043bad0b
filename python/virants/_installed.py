"""Which code is a library's, and which is the user's."""

import functools
import os
import sysconfig
from collections.abc import Mapping
from typing import Any


@functools.cache
def _is_installed(file: str) -> bool:
    is_standard = file.startswith(sysconfig.get_path("stdlib") + os.sep)
    return is_standard or not {"site-packages", "dist-packages"}.isdisjoint(file.split(os.sep))


def is_users(namespace: Mapping[str, Any]) -> bool:
    """Whether these are the globals of a module, a script or a notebook that is not installed."""
    file = namespace.get("__file__")
    origin = getattr(namespace.get("__spec__"), "origin", None)
    is_ours = str(namespace.get("__name__")).partition(".")[0] == "virants"
    is_pythons = origin in ("built-in", "frozen")
    return not (is_ours or is_pythons or (isinstance(file, str) and _is_installed(file)))
