"""Proofs that anyone can check. docs/proofs.md has the format and the argument."""

import hashlib
from collections.abc import Callable
from typing import Any, Self

from virants._core import Game, Picture, ProofData, ProofPlayer, write_atomically
from virants._files import StrPath
from virants._pictures import Overlay, Pictured, of_game


class Proof(Pictured):
    """Bounds on a game's final lead, with a strategy for each player that holds its bound.

    One comes from `solve(game, proof=True).proof` or `Proof.load`. `bytes(proof)` is its file.
    """

    def __init__(self, _data: ProofData) -> None:
        if not isinstance(_data, ProofData):
            raise TypeError("a Proof comes from solve(game, proof=True) or Proof.load(path)")
        self._data = _data

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Reads a proof and checks it. A bad one raises ProofError, with the place and reason."""
        return cls(ProofData.load(path))

    def save(self, path: StrPath) -> None:
        """Writes it to a file, for `load` or `virants verify`."""
        write_atomically(path, bytes(self))

    @property
    def game(self) -> Game:
        """A copy of the position that it is about."""
        return self._data.game()

    @property
    def result(self) -> str:
        """Who is proved to win: "first", "second", "draw" or "unknown"."""
        return self._data.result()

    @property
    def low(self) -> int:
        """The first player can force a final lead of at least this."""
        return self._data.bounds()[0]

    @property
    def high(self) -> int:
        """The second player can hold it to at most this."""
        return self._data.bounds()[1]

    def bot(self, player: int) -> Callable[[Game], int]:
        """A bot that holds a player's bound from `game` on, with no search.

        It raises MoveError for a game that is about another position, or in which that player
        did not follow the proof.
        """
        return _ProofBot(self._data, player)

    def picture(self, overlay: Overlay = None) -> Picture:
        """The position, with the claim below it."""
        size = f"A proof in {len(bytes(self)):,} bytes"
        return of_game(self.game, overlay, notes=[self._data.claim(), size])

    def __bytes__(self) -> bytes:
        return self._data.content()

    def __eq__(self, other: object) -> bool:
        return bytes(self) == bytes(other) if isinstance(other, Proof) else NotImplemented

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __repr__(self) -> str:
        claim = f"result={self.result!r}, low={self.low}, high={self.high}"
        return f"<Proof {claim}, {len(bytes(self)):,} bytes>"


class _ProofBot:
    """An object and not a closure, so that it can go to another process."""

    def __init__(self, data: ProofData, player: int) -> None:
        self._data, self._player, self._strategy = data, player, ProofPlayer(data, player)
        self.__name__ = "proof"
        self.journal_id = f"proof {hashlib.sha256(data.content()).hexdigest()} for {int(player)}"

    def __call__(self, game: Game) -> int:
        return self._strategy.choose(game)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._data, self._player)
