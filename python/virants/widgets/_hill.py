from typing import Any

from virants import ants
from virants._checks import expect
from virants._core import natural
from virants.widgets._panel import Panel, button


class Hill(Panel):
    """Play, pause and step an anthill. The hill itself advances, by `ticks` a frame."""

    def __init__(self, hill: ants.Anthill, ticks: int = 1) -> None:
        expect(hill, "hill", ants.Anthill)
        self.hill, self.ticks, self.playing = hill, max(natural(ticks), 1), False
        super().__init__()
        self._show("")

    def _act(self, action: str, value: Any) -> None:
        problem = ""
        try:
            if action == "toggle":
                self.playing = not self.playing
            elif action == "speed":
                self.ticks = max(1, int(self.ticks * value))
            elif action == "step" or self.playing:
                self.hill.run(1 if action == "step" else self.ticks, progress=False)
        except Exception as error:  # from a scripted ant; a callback's traceback would be unseen
            self.playing, problem = False, f" Stopped by {type(error).__name__}: {error}"
        self._show(problem)

    def _show(self, problem: str) -> None:
        going = self.hill.population > 1
        self.playing &= going
        state = "Playing" if self.playing else "Paused" if going else "Finished"
        self._view = {
            "svg": self.hill.picture().svg,
            "status": f"{state} at tick {self.hill.tick}; ticks a frame: {self.ticks}.{problem}",
            "buttons": [
                button("toggle", "Pause" if self.playing else "Play", going),
                button("step", "Step", going),
                button("speed", "Slower", self.ticks > 1, value=0.25),
                button("speed", "Faster", self.ticks < 4096, value=4),
            ],
            # The page asks for each frame, so a slow kernel is never sent more than it can do.
            "playing": self.playing,
        }
