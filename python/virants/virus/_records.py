"""Played games, as they are stored."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from virants._arrays import read_only
from virants._core import Board, Game, RecordList, Rules, natural
from virants._files import StrPath, write_atomically
from virants._pictures import Overlay, Picture, of_game
from virants._table import Table, table_of_rows
from virants.errors import FileError
from virants.virus._values import Outcome

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Fault:
    """Why a game was forfeited."""

    player: int
    """The seat of the bot that is to blame."""
    kind: str
    """"start", "crash", "bad-move", "time" or "out-of-turn"."""
    detail: str
    """What it did, in plain words."""
    stderr: str
    """The tail of its standard error, or its traceback."""


class Record:
    """One refereed game. It comes from `play`, a result's `records`, or `Record.load`."""

    def __init__(self, line: str, summary: str) -> None:
        self._line, self._summary = line, summary
        self._data: dict[str, Any] = json.loads(line)

    @classmethod
    def load(cls, path: StrPath, index: int = 0) -> "Record":
        """Reads a saved record, or one game of a match's file."""
        found = RecordList.load(path, natural(index), 1).get(0)
        if found is None:
            raise FileError(f"{os.fspath(path)}: there is no game {index}")
        return cls(*found)

    def save(self, path: StrPath) -> None:
        """Writes it as one line of JSON."""
        write_atomically(path, self._line.encode())

    @property
    def game(self) -> Game:
        """A new Game with all the moves played. After a forfeit it is unfinished."""
        board = Board.parse("\n".join(self._data["board"]))
        return Game(board, Rules(**self._data["rules"]), self._data["moves"])

    @property
    def outcome(self) -> Outcome:
        """The result. A forfeit gives the whole board to the opponent."""
        outcome = self._data["outcome"]
        return Outcome(outcome["winner"], tuple(outcome["scores"]), outcome["reason"])

    @property
    def bots(self) -> tuple[str, str]:
        """The names of the first player and the second."""
        first, second = self._data["bots"]
        return first, second

    @property
    def seed(self) -> int:
        """The game's seed: `play` with it gives the bots the same seeds again."""
        return int(self._data["seed"])

    @property
    def times(self) -> NDArray[np.float64]:
        """The wall time of each move, in seconds."""
        return read_only(np.array(self._data["times"], float))

    @property
    def fault(self) -> Fault | None:
        """What the loser did wrong, if the game was forfeited."""
        return Fault(**self._data["fault"]) if self._data["fault"] else None

    def replay(self) -> list[Game]:
        """Every position, from the start to the end."""
        game = self.game
        return [game.at(ply) for ply in range(game.ply + 1)]

    def picture(self, overlay: Overlay = None) -> Picture:
        """The last position, under the bots' names."""
        fault = self.fault
        notes = [f"{self.bots[fault.player]} forfeits: it {fault.detail}"] if fault else []
        return of_game(self.game, overlay, self.bots, notes)

    def _repr_svg_(self) -> str:
        return self.picture().svg

    def __eq__(self, other: object) -> bool:
        """Records of the same game are equal, however long the moves took."""
        if not isinstance(other, Record):
            return NotImplemented
        fields = ("board", "rules", "bots", "seed", "moves", "outcome")
        return all(self._data[field] == other._data[field] for field in fields)

    def __hash__(self) -> int:
        return hash((self.seed, self._data["moves"]))

    def __repr__(self) -> str:
        return f"<Record: {self._summary}>"


class Records(Sequence[Record]):
    """The games of a match or tournament, in order. Those in a file are read when first used."""

    def __init__(self, source: RecordList | tuple[str, int]) -> None:
        self._source = source

    @classmethod
    def load(cls, path: StrPath) -> "Records":
        """Reads every game in a file."""
        return cls(RecordList.load(path, 0, None))

    @property
    def _list(self) -> RecordList:
        if isinstance(self._source, tuple):
            path, count = self._source
            if len(found := RecordList.load(path, 0, count)) != count:
                raise FileError(f"{path}: it no longer holds the {count} games that were played")
            self._source = found
        return self._source

    def table(self) -> Table:
        """A row for each game. The winner is 0, 1, or -1 for a draw."""
        names = {"index": int, "first": object, "second": object, "winner": int}
        cells = {"first_cells": int, "second_cells": int, "lead": int}
        endings = {"reason": object, "plies": int, "fault": object}
        return table_of_rows({**names, **cells, **endings}, self._list.rows())

    def to_pandas(self) -> "pandas.DataFrame":
        """`table()` as a DataFrame."""
        return self.table().to_pandas()

    def __len__(self) -> int:
        return self._source[1] if isinstance(self._source, tuple) else len(self._source)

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
        return Record(*found)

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
