"""An ecosystem's rates, as sliders."""

from typing import Any, NamedTuple

import numpy as np

from virants import ants

_SHORTHAND = ("kill", "convert", "breed")
_LEAST_RANGE = 2.0
_LEAST_RANGE_OF_SWAP = 20.0


class _Slider(NamedTuple):
    rate: str
    """A setting's name, or a reaction."""
    zone: int | None
    values: list[float]
    """One, or one for each species."""


class RateSliders:
    """A slider for each rate, and each zone that has its own.

    One of the shorthand holds the largest of its values, and the other species keep their shares.
    """

    def __init__(self, ecosystem: ants.Ecosystem) -> None:
        self._ecosystem = ecosystem
        self._first = self._sliders()

    def _rates(self) -> dict[str, Any]:
        core = self._ecosystem._core
        shorthand: dict[str, Any] = dict(core.shorthand() or {})
        rates = {name: shorthand[name] for name in _SHORTHAND if name in shorthand}
        return rates | dict(core.reactions()) | {"swap": core.swap()}

    def _sliders(self) -> dict[str, _Slider]:
        sliders = {}
        for name, rate in self._rates().items():
            if name in _SHORTHAND or not isinstance(rate, list):
                sliders[name] = _Slider(name, None, np.ravel(rate).tolist())
                continue
            for zone, value in enumerate(rate):
                sliders[f"{name} in zone {zone}:"] = _Slider(name, zone, [value])
        return sliders

    def describe(self) -> list[dict[str, Any]]:
        described = []
        for name, slider in self._sliders().items():
            least = _LEAST_RANGE_OF_SWAP if slider.rate == "swap" else _LEAST_RANGE
            first = max(self._first.setdefault(name, slider).values)
            value = max(slider.values)
            described.append({"name": name, "value": value, "max": max(least, 2 * first, value)})
        return described

    def set(self, name: str, value: float) -> None:
        slider = self._sliders()[name]
        rate: Any = value
        if slider.zone is not None:
            rate = self._rates()[slider.rate]
            rate[slider.zone] = value
        elif slider.rate in _SHORTHAND:
            shares = slider.values if any(slider.values) else self._first[name].values
            rate = [value * share / max(shares) for share in shares] if any(shares) else value
        if slider.rate in (*_SHORTHAND, "swap"):
            self._ecosystem.set_rates(**{slider.rate: rate})
        else:
            self._ecosystem.set_rates(reactions={slider.rate: rate})
