import threading
from collections.abc import Callable
from typing import Any

from virants import _core, virus
from virants._core import Picture
from virants._pictures import of_game
from virants._text import message
from virants.errors import ArgumentError
from virants.virus._entrants import Bot, entrant
from virants.virus._solver import as_game
from virants.widgets._panel import Panel, View, button

# A bot that answers this soon needs no "is thinking".
_BLINK_SECONDS = 0.05


class Play(Panel):
    """Play against a bot (the engine by default): click a color or a cell, or press 1 to 5.

    `seat` is yours. A Program must play from the first move, and cannot take one back.
    """

    def __init__(
        self, bot: Bot | None = None, game: virus.Game | virus.Board | None = None, seat: int = 0
    ) -> None:
        if seat not in (0, 1):
            raise ArgumentError(f"expected a seat, 0 or 1, not {seat!r}")
        self._game = as_game(virus.Board.random() if game is None else game).copy()
        opponent = entrant(virus.Engine() if bot is None else bot)
        self._seat = int(seat)
        self._name = opponent.name
        self._first_ply = self._game.ply
        self._is_program = isinstance(opponent.bot, virus.Program)
        self._referee = _core.Referee(
            opponent, self._game, seat, _core.seed_for_journal(None, None)
        )
        self._thinker: threading.Thread | None = None
        self._is_closed = False
        # A color that takes nothing, and was chosen once.
        self._offered_pass: int | None = None
        self._go_on()
        super().__init__()

    @property
    def game(self) -> virus.Game:
        """A copy of the game as it stands."""
        return self._game.copy()

    def wait(self) -> None:
        """Returns when the bot, or the hint, has finished thinking."""
        if self._thinker is not None:
            self._thinker.join()
        self._show()

    def close(self) -> None:
        """Ends the bot's program, and leaves the last picture."""
        self._is_closed = True
        self._referee.close()
        super().close()

    def _is_busy(self) -> bool:
        return self._is_closed or (self._thinker is not None and self._thinker.is_alive())

    def _last_own_ply(self) -> int | None:
        ply = self._game.ply - (2 if self._game.to_move == self._seat else 1)
        return ply if ply >= self._first_ply and not self._is_program else None

    def _my_turn(self) -> bool:
        return not self._game.is_over and self._game.to_move == self._seat

    def _act(self, action: str, value: Any) -> None:
        if self._is_busy():
            return
        offered_pass, self._offered_pass = self._offered_pass, None
        if action == "play" and self._my_turn():
            if value in self._game.gains() or value == offered_pass:
                self._referee.play(value)
                self._go_on()
            else:
                self._offered_pass = value
                name = virus.Color(value).name.capitalize()
                self._status = f"{name} takes nothing. Choose another color, or this again to pass."
        elif action == "undo" and (ply := self._last_own_ply()) is not None:
            self._referee.take_back(ply)
            self._go_on()
        elif action == "hint" and self._my_turn():
            self._think("Looking for a hint...", self._hint)

    def _go_on(self) -> None:
        self._game = self._referee.game()
        if self._game.is_over or self._my_turn():
            self._status = self._prompt()
        else:
            self._think(f"{self._name} is thinking...", self._reply)

    def _think(self, status: str, work: Callable[[], str]) -> None:
        """Works on another thread, so that the kernel and the page stay free."""

        def run() -> None:
            try:
                self._status = work()
            except (Exception, SystemExit) as error:  # a thread's traceback would be unseen
                self._status = f"The game stops: {type(error).__name__}: {error}"

        self._status = status
        self._thinker = threading.Thread(target=run, daemon=True)
        self._thinker.start()
        self._thinker.join(_BLINK_SECONDS)

    def _reply(self) -> str:
        move = self._referee.step()
        gain = self._game.gains().get(move, "nothing")
        self._game = self._referee.game()
        return f"{self._name} played {move.name.lower()} and took {gain}. {self._prompt()}"

    def _hint(self) -> str:
        analysis = virus.Engine(0.5).analyze(self._game)
        kind = "proved" if analysis.proved else "estimated"
        lead = round(analysis.lead_for(self._seat))
        return f"Hint: {analysis.move.name.lower()} (your {kind} final lead: {lead:+})."

    def _prompt(self) -> str:
        if (outcome := self._game.outcome) is None:
            return "Your move: click a color or a cell, or press 1 to 5."
        return {None: "A draw.", self._seat: "You win."}.get(outcome.winner, "You lose.")

    def _describe(self) -> tuple[Picture, View]:
        # This is read first: if the thread ends after it, the page asks again.
        is_busy = self._is_busy()
        game = self._game
        is_ready = self._my_turn() and not is_busy
        gains = game.gains() if is_ready else {}
        buttons = [
            button("play", f"{color} {color.name.lower()} +{gains.get(color, 0)}", is_ready)
            | {"value": int(color), "key": str(color), "once": True, **swatch}
            for color, swatch in zip(virus.Color, _core.swatches(), strict=True)
        ]
        can_undo = not is_busy and self._last_own_ply() is not None
        buttons += [button("undo", "Undo", can_undo, once=True), button("hint", "Hint", is_ready)]
        names = ("you", self._name) if self._seat == 0 else (self._name, "you")
        return of_game(game, names=names), {
            "status": "The game is closed." if self._is_closed else message(self._status),
            "buttons": buttons,
            "targets": _core.targets(game) if is_ready else [],
            "busy": is_busy and not self._is_closed,
        }
