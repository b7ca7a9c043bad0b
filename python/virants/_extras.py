"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wraps imports, so that a missing package names the extra that brings it."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'this needs {error.name}: pip install "virants[{extra}]"'
        raise ModuleNotFoundError(advice, name=error.name) from None
