"""An experiment's parameters count by value, or are refused."""

import dataclasses
import enum
import hashlib
from typing import Any

import numpy as np

from virants._identity import Identity
from virants._identity.source import digest
from virants._identity.survey import Survey, plain_text
from virants.ants._values import Label
from virants.errors import ArgumentError


def identity_of_parameters(axes: dict[str, list[Any]]) -> Identity:
    code: dict[str, object] = {}

    def content(name: str, value: Any) -> object:
        value = value.item() if isinstance(value, np.generic) else value
        if (text := plain_text(value)) is not None:
            return text
        kind = type(value)
        if kind is Label:
            return str(value), content(name, value.value)
        if kind is np.ndarray and not value.dtype.hasobject:
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        if kind in (dict, list, tuple, set):
            texts = [ascii(content(name, it)) for it in (value.items() if kind is dict else value)]
            return kind.__name__, sorted(texts) if kind is set else texts
        if isinstance(value, tuple) and hasattr(value, "_asdict"):
            return content(name, kind), content(name, value._asdict())
        if isinstance(value, enum.Enum):
            return content(name, kind), value.name, content(name, value.value)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            fields = {one.name: getattr(value, one.name) for one in dataclasses.fields(value)}
            return content(name, kind), content(name, fields)
        if callable(value) and hasattr(value, "__qualname__"):
            code[f"{name} #{len(code) + 1}"] = value
            return value.__qualname__
        kinds = "numbers, text, arrays, kinds, functions, and lists or dicts of those"
        problem = f"a journal cannot tell one {kind.__name__} from another"
        raise ArgumentError(f"{name}: {problem}. With out=, parameters are {kinds}")

    parts = {f"the value of {name}": digest(content(name, axes[name])) for name in axes}
    found = Survey(code).identity()
    return Identity(None, found.parts | parts, found.doubt)
