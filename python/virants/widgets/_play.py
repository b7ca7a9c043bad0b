import threading
from collections.abc import Callable
from typing import Any

from virants import _core, virus
from virants._pictures import of_game
from virants.errors import ArgumentError, VirantsError
from virants.virus._entrants import Bot, entrant
from virants.virus._solver import as_game
from virants.widgets._panel import Panel, button


class Play(Panel):
    """Play against a bot (the engine by default) by clicking a color or a cell.

    `seat` is yours. A Program must play from the first move, and cannot take one back.
    """

    def __init__(
        self, bot: Bot | None = None, game: virus.Game | virus.Board | None = None, seat: int = 0
    ) -> None:
        if seat not in (0, 1):
            raise ArgumentError(f"expected a seat, 0 or 1, not {seat!r}")
        self._game = as_game(virus.Board.random() if game is None else game).copy()
        opponent = entrant(virus.Engine() if bot is None else bot)
        self._seat, self._name, self._first_ply = int(seat), opponent.name, self._game.ply
        self._is_program = isinstance(opponent.bot, virus.Program)
        if self._is_program and self._game != virus.Game(self._game.board, self._game.rules):
            raise ArgumentError("the protocol cannot tell a Program of moves already made")
        self._referee = _core.Referee(opponent, self._game, seat)
        self._busy = False
        self._thinker: threading.Thread | None = None
        super().__init__()
        self._go_on()

    @property
    def game(self) -> virus.Game:
        """A copy of the game as it stands."""
        return self._game.copy()

    def wait(self) -> None:
        """Returns when the bot, or the hint, has finished thinking."""
        if self._thinker is not None:
            self._thinker.join()

    def _last_own_ply(self) -> int | None:
        ply = self._game.ply - (2 if self._game.to_move == self._seat else 1)
        return ply if ply >= self._first_ply and not self._is_program else None

    def _my_turn(self) -> bool:
        return not self._game.is_over and self._game.to_move == self._seat

    def _act(self, action: str, value: Any) -> None:
        if self._busy:
            return
        if action == "play" and self._my_turn():
            self._referee.play(value)
            self._go_on()
        elif action == "undo" and (ply := self._last_own_ply()) is not None:
            self._referee.take_back(ply)
            self._go_on()
        elif action == "hint" and self._my_turn():
            self._think("Looking for a hint...", self._hint)

    def _go_on(self) -> None:
        self._game = self._referee.game()
        if self._game.is_over or self._my_turn():
            self._show(self._prompt())
        else:
            self._think(f"{self._name} is thinking...", self._reply)

    def _think(self, status: str, work: Callable[[], str]) -> None:
        """Works on another thread, so that the kernel and the page stay free."""

        def run() -> None:
            try:
                result = work()
            except (VirantsError, OSError, MemoryError) as error:
                result = f"The game stops: {error}."
            self._busy = False
            self._show(result)

        self._busy = True
        self._show(status)
        self._thinker = threading.Thread(target=run, daemon=True)
        self._thinker.start()

    def _reply(self) -> str:
        move = self._referee.step()
        self._game = self._referee.game()
        return f"{self._name} played {move.name.lower()}. {self._prompt()}"

    def _hint(self) -> str:
        analysis = virus.Engine(0.5).analyze(self._game)
        kind = "proved" if analysis.proved else "estimated"
        lead = analysis.lead_for(self._seat)
        return f"Hint: {analysis.move.name.lower()} (your {kind} final lead: {lead:+.0f})."

    def _prompt(self) -> str:
        if (outcome := self._game.outcome) is None:
            return "Your move: click a color or a cell."
        return {None: "A draw.", self._seat: "You win."}.get(outcome.winner, "You lose.")

    def _show(self, status: str) -> None:
        game, ready = self._game, self._my_turn() and not self._busy
        gains = game.gains() if ready else {}
        buttons = [
            button("play", f"{color} {color.name.lower()} +{gains.get(color, 0)}", ready)
            | {"value": int(color), **swatch}
            for color, swatch in zip(virus.Color, _core.swatches(), strict=True)
        ]
        buttons.append(button("undo", "Undo", not self._busy and self._last_own_ply() is not None))
        buttons.append(button("hint", "Hint", ready))
        names = ("you", self._name) if self._seat == 0 else (self._name, "you")
        self._view = {
            "svg": of_game(game, names=names).svg,
            "status": status,
            "buttons": buttons,
            "targets": _core.targets(game) if ready else [],
        }
