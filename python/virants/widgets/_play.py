import threading
from typing import Any

from virants import _core, virus
from virants._core import Picture
from virants._text import message
from virants.errors import ArgumentError, MoveError
from virants.virus._entrants import Bot, entrant
from virants.virus._solver import as_game
from virants.widgets._board import BoardPanel, State, state_of
from virants.widgets._panel import View

# A bot that answers this soon needs no "is thinking".
_BLINK_SECONDS = 0.05


def _digits(game: virus.Game) -> str:
    return "".join(str(int(move)) for move in game.moves)


class Play(BoardPanel):
    """Play against a bot (the engine by default): click a color or a cell, or press 1 to 5.

    `seat` is yours. A Program must play from the first move, and cannot take one back. When the
    game is over, the board reviews it.
    """

    _is_referee = True

    def __init__(
        self, bot: Bot | None = None, game: virus.Game | virus.Board | None = None, seat: int = 0
    ) -> None:
        if seat not in (0, 1):
            raise ArgumentError(f"expected a seat, 0 or 1, not {seat!r}")
        self._game = as_game(virus.Board.random() if game is None else game).copy()
        opponent = entrant(virus.Engine() if bot is None else bot)
        self._seat = int(seat)
        self._name = message(opponent.name)
        self._first_ply = self._game.ply
        self._may_undo = not isinstance(opponent.bot, virus.Program)
        self._referee = _core.Referee(
            opponent, self._game, seat, _core.seed_for_journal(None, None)
        )
        self._thinker: threading.Thread | None = None
        self._failure = ""
        self._is_closed = False
        names = ["you", self._name] if self._seat == 0 else [self._name, "you"]
        terms = {"names": names, "opening": self._first_ply, "rival": "bot", "seat": self._seat}
        state = state_of(self._game) | terms | {"isOver": self._game.is_over}
        self._go_on()
        super().__init__(state)

    @property
    def game(self) -> virus.Game:
        """A copy of the game as it stands."""
        return self._game.copy()

    def wait(self) -> None:
        """Returns when the bot has finished thinking."""
        if self._thinker is not None:
            self._thinker.join()
        self._show()

    def close(self) -> None:
        """Ends the bot's program, and leaves the last picture."""
        self._is_closed = True
        self._referee.close()
        super().close()

    def _is_thinking(self) -> bool:
        return self._thinker is not None and self._thinker.is_alive()

    def _is_my_turn(self) -> bool:
        return not self._game.is_over and self._game.to_move == self._seat

    def _note(self, state: State, origin: str) -> None:
        """The page's game is taken only if it is the referee's, with a move more or some less."""
        moves = state["game"]["moves"]
        played = _digits(self._game)
        is_free = not self._is_thinking() and not self._is_closed
        is_undone = played.startswith(moves) and len(moves) >= self._first_ply
        if moves == played:
            pass
        elif is_free and moves[:-1] == played and self._is_my_turn():
            self._referee.play(int(moves[-1]))
            self._go_on()
        elif is_free and is_undone and self._may_undo:
            self._referee.take_back(len(moves))
            self._go_on()
        else:
            self._impose(self._state)
            return
        super()._note(state, origin)

    def _answer(self, call: str, given: Any) -> Any:
        if call != "reply":
            return super()._answer(call, given)
        if self._is_thinking():
            return "thinking"
        self._show(is_answer=True)
        if self._failure:
            raise MoveError(self._failure)
        ply = len(given["game"]["moves"])
        return int(self._game.moves[ply]) if ply < self._game.ply else None

    def _go_on(self) -> None:
        """The bot thinks on another thread, so that the kernel and the page stay free."""
        self._game = self._referee.game()
        self._failure = ""
        if not self._game.is_over and not self._is_my_turn():
            self._thinker = threading.Thread(target=self._reply, daemon=True)
            self._thinker.start()
            self._thinker.join(_BLINK_SECONDS)

    def _reply(self) -> None:
        try:
            self._referee.step()
            self._game = self._referee.game()
        except (Exception, SystemExit) as error:  # a thread's traceback would be unseen
            self._failure = message(f"{type(error).__name__}: {error}")

    def _describe(self) -> tuple[View, Picture, str]:
        game = self._game
        moves = _digits(game)
        if moves != self._state["game"]["moves"]:
            place = {"line": moves, "ply": game.ply, "isOver": game.is_over}
            self._impose(self._state | place | {"game": self._stored(moves)})
        return super()._describe()

    def _status_in_play(self) -> str:
        if self._is_closed:
            return "The game is closed."
        if self._failure:
            return f"The game stops: {self._failure}"
        turn = f"{self._name} is thinking..." if self._is_thinking() else "Your move."
        return f"Ply {self._state['ply']}. {turn}"
