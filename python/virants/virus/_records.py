"""Played games, as they are stored."""

import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from virants._core import Game, Picture, RecordData, RecordList, natural, write_atomically
from virants._files import StrPath
from virants._pictures import Overlay, Pictured, of_game
from virants._table import Table, table_of
from virants._text import message
from virants._values import Outcome
from virants.errors import FileError, JournalWarning

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Fault:
    """Why a game was forfeited."""

    player: int
    """The seat of the bot that is to blame."""
    kind: str
    """"start", "crash", "bad-move", "time", "out-of-turn" or "memory"."""
    detail: str
    """What it did, in plain words."""
    stderr: str
    """The tail of its standard error, or its traceback."""
    seconds: float | None = field(default=None, compare=False, kw_only=True)
    """If it was late, how long the referee waited for that move."""


class Record(Pictured):
    """One refereed game. It comes from `play`, a result's `records`, or `Record.load`."""

    def __init__(self, line: str, summary: str) -> None:
        self._data = RecordData(line)

    @classmethod
    def _of(cls, data: RecordData) -> Self:
        record = cls.__new__(cls)
        record._data = data
        return record

    @classmethod
    def load(cls, path: StrPath, index: int = 0) -> "Record":
        """Reads a saved record, or one game of a match's file."""
        found = RecordList.load(path, natural(index), 1, False).get(0)
        if found is None:
            raise FileError(f"{os.fspath(path)}: there is no game {index}")
        return cls._of(found)

    def save(self, path: StrPath) -> None:
        """Writes it as one line of JSON."""
        write_atomically(path, self._data.line().encode())

    def save_html(self, path: StrPath) -> None:
        """Writes one HTML file in which to replay it and analyze it."""
        self._data.save_html(path)

    @property
    def game(self) -> Game:
        """A new Game with all the moves played. After a forfeit it is unfinished."""
        return self._data.game()

    @property
    def start(self) -> Game:
        """The position from which the bots played."""
        return self.game.at(self._data.opening())

    @property
    def outcome(self) -> Outcome:
        """The result. A forfeit gives the whole board to the opponent."""
        return self._data.outcome()

    @property
    def bots(self) -> tuple[str, str]:
        """The names of the first player and the second."""
        return self._data.bots()

    @property
    def seed(self) -> int:
        """The game's seed: `play` with it gives the bots the same seeds again."""
        return self._data.seed()

    @property
    def times(self) -> NDArray[np.float64]:
        """The wall time of each move, in seconds."""
        return self._data.times()

    @property
    def processor_times(self) -> NDArray[np.float64]:
        """The processor time of each move, in seconds. It is NaN but for a program with limits."""
        return self._data.processor_times()

    @property
    def stderr(self) -> tuple[str, ...]:
        """For each move, what its program wrote to standard error since its move before.

        Past 1,000 characters, the middle is left out. A contest keeps none.
        """
        return tuple(self._data.stderr())

    @property
    def peak_memory_mb(self) -> tuple[float | None, float | None]:
        """The most MiB that each player held. Only a program with limits is measured."""
        return self._data.peak_memory_mb()

    @property
    def fault(self) -> Fault | None:
        """What the loser did wrong, if the game was forfeited."""
        return self._data.fault(Fault)

    def replay(self) -> list[Game]:
        """Every position, from the start to the end."""
        game = self.game
        return [game.at(ply) for ply in range(game.ply + 1)]

    def picture(self, overlay: Overlay = None) -> Picture:
        """The last position, under the bots' names."""
        return self._picture_at(self.game, overlay)

    def _picture_at(self, position: Game, overlay: Overlay = None) -> Picture:
        fault = self.fault if position.ply == len(self.times) else None
        notes = [f"{self.bots[fault.player]} forfeits: it {fault.detail}"] if fault else []
        return of_game(position, overlay, self.bots, notes)

    def __eq__(self, other: object) -> bool:
        """Records of the same game are equal, however long the moves took."""
        return self._data == other._data if isinstance(other, Record) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._data)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_data": None, "_line": self._data.line()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _data=RecordData(state["_line"]))

    def __repr__(self) -> str:
        return f"<Record: {self._data.summary()}>"


@dataclass(frozen=True)
class Stored:
    """The games that a match or a tournament left in its journal."""

    path: str
    count: int
    fingerprint: int

    def load(self) -> RecordList:
        found = RecordList.load(self.path, 0, self.count, False)
        if found.fingerprint() != self.fingerprint:
            raise FileError(f"{self.path}: it no longer holds this result's {self.count} games")
        return found

    def __len__(self) -> int:
        return self.count


class Records(Sequence[Record]):
    """The games of a match or tournament, in order. Those in a file are read when first used."""

    def __init__(self, source: RecordList | Stored) -> None:
        self._source = source

    @classmethod
    def load(cls, path: StrPath, superseded: bool = False) -> "Records":
        """Reads every game in a file.

        Of a contest's journal it gives those that count now, and with `superseded`, all.
        """
        found = RecordList.load(path, 0, None, superseded)
        if found.warning:
            warnings.warn(message(found.warning), JournalWarning, stacklevel=2)
        return cls(found)

    @property
    def _list(self) -> RecordList:
        if isinstance(self._source, Stored):
            self._source = self._source.load()
        return self._source

    def table(self) -> Table:
        """A row for each game. The winner is 0, 1, or -1 for a draw."""
        return table_of(self._list.columns())

    def to_pandas(self) -> "pandas.DataFrame":
        """`table()` as a DataFrame."""
        return self.table().to_pandas()

    def __len__(self) -> int:
        return len(self._source)

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> list[Record]: ...
    def __getitem__(self, index: int | slice) -> Record | list[Record]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[at] for at in chosen]
        found = self._list.get(chosen)
        assert found is not None
        return Record._of(found)

    def __iter__(self) -> Iterator[Record]:
        return (self[at] for at in range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Records):
            return NotImplemented
        return len(self) == len(other) and all(map(Record.__eq__, self, other))

    def __reduce__(self) -> tuple[Any, ...]:
        return Records, (self._list,)

    def __repr__(self) -> str:
        return f"<Records of {len(self)} games>"

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()
