from typing import Any

from virants import ants
from virants._checks import expect
from virants._core import natural
from virants._pictures import Picture
from virants.widgets._panel import Panel, View, button

_MOST_TICKS = 4096
# A hill with more ants is drawn again only when its tick or its population has changed.
_FEW_ANTS = 10_000


class Hill(Panel):
    """Play, pause and step an anthill. The hill itself advances, by `ticks` a frame."""

    def __init__(self, hill: ants.Anthill, ticks: int = 1) -> None:
        expect(hill, "hill", ants.Anthill)
        self.hill = hill
        self._ticks = max(natural(ticks), 1)
        self._playing = False
        self._problem = ""
        self._drawn: tuple[object, Picture] | None = None
        super().__init__()

    @property
    def playing(self) -> bool:
        """Whether the page is asking for frames. It may be set."""
        return self._playing and self.hill.population > 1

    @playing.setter
    def playing(self, playing: bool) -> None:
        self._playing = bool(playing)
        self._show()

    @property
    def ticks(self) -> int:
        """The ticks in a frame. It may be set."""
        return self._ticks

    @ticks.setter
    def ticks(self, ticks: int) -> None:
        self._ticks = max(natural(ticks), 1)
        self._show()

    def _act(self, action: str, value: Any) -> None:
        self._problem = ""
        try:
            if action == "toggle":
                self._playing = not self.playing
            elif action == "speed":
                self._ticks = max(1, int(self._ticks * value))
            elif action == "step" or self.playing:
                self.hill.run(1 if action == "step" else self._ticks, progress=False)
        except Exception as error:  # from a scripted ant; a callback's traceback would be unseen
            self._playing = False
            self._problem = f" Stopped by {type(error).__name__}: {error}"

    def _picture(self) -> Picture:
        state = id(self.hill), self.hill.tick, self.hill.population
        if self._drawn is None or self._drawn[0] != state or self.hill.population <= _FEW_ANTS:
            self._drawn = state, self.hill.picture()
        return self._drawn[1]

    def _describe(self) -> tuple[Picture, View]:
        going = self.hill.population > 1
        state = "Playing" if self.playing else "Paused" if going else "Finished"
        status = f"{state} at tick {self.hill.tick}; ticks a frame: {self._ticks}."
        return self._picture(), {
            "status": status + self._problem,
            "buttons": [
                button("toggle", "Pause" if self.playing else "Play", going),
                button("step", "Step", going),
                button("speed", "Slower", self._ticks > 1, value=0.25),
                button("speed", "Faster", self._ticks < _MOST_TICKS, value=4),
            ],
            # The page asks for each frame, so a slow kernel is never sent more than it can do.
            "playing": self.playing,
        }

    def close(self) -> None:
        """Stops it, and leaves its last picture."""
        self._playing = False
        super().close()
