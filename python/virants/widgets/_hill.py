from typing import Any

from virants import ants
from virants._core import Picture, natural
from virants.ants._playback import Playback, RecordingPlayback, Subject, playback
from virants.widgets._panel import Panel, View
from virants.widgets._rates import RateSliders

_MOST_TICKS = 4096
# A hill with more ants is drawn again only when its tick or its population has changed.
_FEW_ANTS = 10_000


class Hill(Panel):
    """Play, pause and step an anthill, a recording or an ecosystem.

    A hill or an ecosystem itself advances, by `ticks` ticks or units of time a frame. A hill also
    steps by one ant's turn. A recording has a slider for its frames, and an ecosystem for rates.
    """

    def __init__(self, hill: Subject, ticks: int = 1) -> None:
        self.hill = hill
        self._ticks = max(natural(ticks), 1)
        self._playing = False
        self._remark = ""
        super().__init__()

    @property
    def hill(self) -> Any:
        """What it shows. It may be set."""
        return self._subject

    @hill.setter
    def hill(self, subject: Subject) -> None:
        self._playback: Playback = playback(subject, "hill")
        self._subject = subject
        self._rates = RateSliders(subject) if isinstance(subject, ants.Ecosystem) else None
        self._drawn: tuple[object, Picture] | None = None

    @property
    def playing(self) -> bool:
        """Whether the page is asking for frames. It may be set."""
        return self._playing and not self._playback.is_over()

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

    def _answer(self, call: str, given: Any) -> None:
        self._act(call, given)
        self._show(is_answer=True)

    def _act(self, action: str, value: Any) -> None:
        self._remark = ""
        try:
            if action == "play":
                self._playing = value
            elif action == "speed":
                self._ticks = max(1, int(self._ticks * value))
            elif action == "turn":
                self._playing = False
                self._drawn = None
                self._remark = " " + _summary(next(self.hill.turns()))
            elif action == "seek" and isinstance(self._playback, RecordingPlayback):
                self._playback.advance(value - self._playback.frame)
            elif action == "rate" and self._rates is not None:
                self._rates.set(value["name"], value["value"])
            elif action == "step" or self.playing:
                self._playback.advance(1 if action == "step" else self._ticks)
        except Exception as error:  # as from a scripted ant; a callback's traceback would be unseen
            self._playing = False
            self._remark = f" Stopped by {type(error).__name__}: {error}"

    def _picture(self) -> Picture:
        is_big = isinstance(self.hill, ants.Anthill) and self.hill.population > _FEW_ANTS
        state = (self.hill.tick, self.hill.population) if is_big else None
        if self._drawn is None or self._drawn[0] != state or not is_big:
            self._drawn = state, self._playback.picture()
        return self._drawn[1]

    def _describe(self) -> tuple[View, Picture, str]:
        player = self._playback
        going = not player.is_over()
        state = "Playing" if self.playing else "Paused" if going else "Finished"
        view: View = {
            "status": f"{state} at {player.moment()}; {player.unit} a frame: {self._ticks}.",
            "buttons": [
                _button("play", "Pause" if self.playing else "Play", going, not self.playing),
                _button("step", "Step", going),
                _button("speed", "Slower", self._ticks > 1, 0.25),
                _button("speed", "Faster", self._ticks < _MOST_TICKS, 4),
            ],
            # The page asks for each frame, so a slow kernel is never sent more than it can do.
            "playing": self.playing,
        }
        view["status"] += self._remark
        if isinstance(player, RecordingPlayback):
            view["slider"] = {"label": "frame", "value": player.frame, "max": len(self.hill) - 1}
        elif self._rates is not None:
            view["rates"] = self._rates.describe()
        else:
            view["buttons"].append(_button("turn", "One ant", going))
        picture = self._picture()
        return view | {"svg": picture.svg}, picture, view["status"]

    def close(self) -> None:
        """Stops it, and leaves its last picture."""
        self._playing = False
        super().close()


def _button(action: str, label: str, enabled: bool, value: float | None = None) -> View:
    return {"action": action, "label": label, "enabled": enabled, "value": value}


def _summary(turn: ants.Turn) -> str:
    """Its move, and its last round."""
    move, *rounds = map(str.strip, str(turn).splitlines())
    return " ".join([move, *rounds[-1:]])
