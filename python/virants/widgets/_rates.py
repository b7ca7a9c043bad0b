"""An ecosystem's rates, as sliders."""

from typing import Any

from virants import ants

_NAMES = ("kill", "convert", "breed", "swap")
_LEAST_RANGE = {"kill": 2.0, "convert": 2.0, "breed": 2.0, "swap": 20.0}


class RateSliders:
    """A slider holds the largest of a rate's values, and the other species keep their shares."""

    def __init__(self, ecosystem: ants.Ecosystem) -> None:
        self._ecosystem = ecosystem
        self._first = self._rates()

    def _rates(self) -> dict[str, list[float]]:
        settings = self._ecosystem.settings
        return {name: settings[name] for name in _NAMES} | {"swap": [settings["swap"]]}

    def describe(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "value": max(rates),
                "max": max(_LEAST_RANGE[name], 2 * max(self._first[name])),
            }
            for name, rates in self._rates().items()
        ]

    def set(self, name: str, value: float) -> None:
        largest = max(self._first[name])
        shares = [rate / largest if largest else 1.0 for rate in self._first[name]]
        rates = self._rates() | {name: [value * share for share in shares]}
        self._ecosystem._core.set_rates(
            {
                "kill": rates["kill"],
                "convert": rates["convert"],
                "breed": rates["breed"],
                "swap": rates["swap"][0],
                "mobility": None,
            }
        )
