"""What a widget or an animation needs of a hill, a recording or an ecosystem."""

import math
from collections.abc import Iterator
from typing import Protocol

from virants._checks import expect
from virants._core import Picture
from virants.ants._ecosystem import Ecosystem
from virants.ants._ecosystem_recording import EcosystemRecording
from virants.ants._hill import Anthill
from virants.ants._recording import Recording

Recorded = Recording | EcosystemRecording
Subject = Anthill | Recorded | Ecosystem
SUBJECTS = Anthill, Ecosystem, Recording, EcosystemRecording


class Playback(Protocol):
    unit: str
    """What it advances by, in the plural."""

    def moment(self) -> str:
        """As "tick 5"."""

    def is_over(self) -> bool: ...
    def advance(self, steps: int) -> None: ...
    def picture(self) -> Picture: ...


class HillPlayback:
    unit = "ticks"

    def __init__(self, hill: Anthill) -> None:
        self.hill = hill
        self._last_advance = range(0)

    def moment(self) -> str:
        return f"tick {self.hill.tick}"

    def is_over(self) -> bool:
        return self.hill._is_over()

    def advance(self, steps: int) -> None:
        first_tick = self.hill._core.finished_ticks() + 1
        self.hill.run(steps, progress=False)
        self._last_advance = range(first_tick, self.hill.tick + 1)

    def picture(self) -> Picture:
        """It has all the fights of the last advance, unless the hill has been run since."""
        ticks = self._last_advance
        is_whole = len(ticks) > 1 and ticks[-1] == self.hill.tick
        return self.hill._picture(ticks[0]) if is_whole else self.hill.picture()


class RecordingPlayback:
    unit = "recorded frames"

    def __init__(self, recording: Recorded) -> None:
        self.recording = recording
        self.frame = 0

    def moment(self) -> str:
        if isinstance(self.recording, EcosystemRecording):
            return f"time {self.recording.times[self.frame]:g}"
        return f"tick {self.recording._ticks[self.frame]}"

    def is_over(self) -> bool:
        return self.frame == len(self.recording) - 1

    def advance(self, steps: int) -> None:
        self.frame = max(0, min(self.frame + steps, len(self.recording) - 1))

    def picture(self) -> Picture:
        return self.recording.picture(self.frame)


class EcosystemPlayback:
    unit = "time"

    def __init__(self, ecosystem: Ecosystem) -> None:
        self.ecosystem = ecosystem

    def moment(self) -> str:
        return f"time {self.ecosystem.time:g}"

    def is_over(self) -> bool:
        return self.ecosystem._core.is_frozen()

    def advance(self, steps: int) -> None:
        self.ecosystem.run(steps, progress=False)

    def picture(self) -> Picture:
        return self.ecosystem.picture()


def playback(subject: Subject, name: str) -> Playback:
    expect(subject, name, *SUBJECTS)
    if isinstance(subject, Recorded):
        return RecordingPlayback(subject)
    return HillPlayback(subject) if isinstance(subject, Anthill) else EcosystemPlayback(subject)


def film(subject: Subject, frames: int, every: int | None) -> Iterator[Picture]:
    """At most so many pictures, `every` steps apart. A hill or an ecosystem is copied first."""
    player = playback(subject if isinstance(subject, Recorded) else subject.copy(), "subject")
    yield player.picture()
    for frame in range(frames - 1):
        if player.is_over():
            return
        if every is not None:
            player.advance(every)
        elif isinstance(subject, Anthill):
            player.advance(1 + frame * frame // 100)
        elif isinstance(subject, Recorded):
            player.advance(math.ceil((len(subject) - 1) / (frames - 1)))
        else:
            player.advance(1)
        yield player.picture()
