"""The engine as a bot."""

from typing import final

from virants._core import Board, Game, NativeEngine
from virants.virus._solver import as_game
from virants.virus._values import Analysis


@final
class Engine(NativeEngine):
    """The native bot. Call it with a game to get a move.

    It thinks for at most seconds a move (0.9 by default), proves what it can, and keeps a proved
    win or draw for the rest of the game. With nodes instead, it visits at most that many positions
    on one thread, remembers nothing between calls, and answers the same on every machine.
    """

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        # The referee plays an engine natively, and would pass over a subclass's own methods.
        raise TypeError("Engine cannot be subclassed: call one from a bot of your own")

    def analyze(self, game: Game | Board) -> Analysis:
        """The move that it would play, what it has proved, and what it only estimates."""
        return self._analyze(Analysis, as_game(game))
