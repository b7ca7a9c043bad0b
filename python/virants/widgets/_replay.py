import threading
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from virants import _core, virus
from virants._checks import expect
from virants._core import Picture
from virants._pictures import of_game
from virants._table import Row, Table
from virants._text import message
from virants.virus._review import blunders, review_one
from virants.widgets._panel import Panel, View, button


def _color(digit: int) -> str:
    return virus.Color(digit).name.lower()


class Replay(Panel):
    """Step through a record or a game. Its review appears when it is ready.

    The left and right keys step, up and down go to the blunders, and Home and End to the ends.
    Rings show what a better move would take. The review is exact, unless `nodes` limits each move's.
    """

    def __init__(self, record: virus.Record | virus.Game, nodes: int | None = None) -> None:
        expect(record, "record", virus.Record, virus.Game)
        budget = _core.Budget(None, None if nodes is None else _core.natural(nodes), 1, 256)
        self._record = record if isinstance(record, virus.Record) else None
        self._game = record.game if isinstance(record, virus.Record) else record.copy()
        self._names = self._record.bots if self._record else ("first player", "second player")
        self._ply = self._game.ply
        self._is_closed = False
        self.review: Table | None = None
        """The table of `virus.review`, once it is ready."""
        self._reviewer = threading.Thread(target=self._evaluate, args=(budget,), daemon=True)
        self._reviewer.start()
        super().__init__()

    @property
    def ply(self) -> int:
        """The number of moves shown. It may be set."""
        return self._ply

    @ply.setter
    def ply(self, ply: int) -> None:
        self._ply = self._game.at(ply).ply
        self._show()

    @property
    def game(self) -> virus.Game:
        """The position that is shown."""
        return self._game.at(self._ply)

    def wait(self) -> None:
        """Returns when the review is ready."""
        self._reviewer.join()
        self._show()

    def close(self) -> None:
        """Stops the review, and leaves the last picture."""
        self._is_closed = True
        super().close()

    def _evaluate(self, budget: _core.Budget) -> None:
        def watch(_: int) -> None:
            if self._is_closed:
                raise CancelledError

        with suppress(CancelledError):
            self.review = review_one(self._record or self._game, True, budget, watch)

    def _rows(self) -> list[Row]:
        return [] if self.review is None else list(self.review)

    def _blunders(self) -> list[Row]:
        return [] if self.review is None else list(blunders(self.review))

    def _next_blunder(self, direction: int) -> int | None:
        plies = [row.ply for row in self._blunders()][::direction]
        return next((ply for ply in plies if (ply - self._ply) * direction > 0), None)

    def _act(self, action: str, value: Any) -> None:
        if action == "blunder":
            wanted = self._next_blunder(value)
        else:
            wanted = value if action == "seek" else self._ply + value
        if wanted is not None:
            self._ply = min(max(int(wanted), 0), self._game.ply)

    def _name(self, player: int) -> str:
        name = message(self._names[player])
        is_twice = self._names[0] == self._names[1]
        return f"{name} ({('first', 'second')[player]})" if is_twice else name

    def _ending(self) -> str:
        if self._record and (fault := self._record.fault):
            return f"{self._name(fault.player)} forfeits: it {message(fault.detail)}."
        if (outcome := self._game.outcome) is None:
            return "The game is unfinished."
        if outcome.winner is None:
            return "A draw."
        return f"{self._name(outcome.winner)} wins by {abs(outcome.lead)}."

    def _comment(self, row: Row) -> str:
        """How the position stands, and what the next move does to it."""
        about = "" if row.proved else "about "
        cells = round(abs(row.lead))
        leader = self._name(int(row.lead < 0))
        stands = f"{leader} wins by {about}{cells}" if cells else f"it is {about}level"
        text = f"With best play {stands} ({'proved' if row.proved else 'estimated'})."
        text += f"\nNext: {self._name(row.player)} plays {_color(row.played)}"
        if not row.lost:
            return text + "."
        turns = f" and turns {row.change}" if row.change else ""
        at_least = "" if row.proved else "at least "
        better = f"{_color(row.best).capitalize()} is better."
        return f"{text}, which loses {at_least}{round(row.lost)}{turns}. {better}"

    def _chart(self, rows: list[Row]) -> View:
        def blunder(row: Row) -> View:
            title = f"Ply {row.ply}: {self._name(row.player)} loses {round(row.lost)}"
            is_decisive = bool(row.change)
            return {"ply": row.ply, "lead": row.lead, "title": title, "decisive": is_decisive}

        points = [{"ply": row.ply, "lead": row.lead, "proved": row.proved} for row in rows]
        if outcome := self._game.outcome:
            points.append({"ply": self._game.ply, "lead": outcome.lead, "proved": True})
        marks = list(map(blunder, self._blunders()))
        return {"whose": self._name(0), "points": points, "blunders": marks}

    def _describe(self) -> tuple[Picture, View]:
        # This is read first: if the thread ends after it, the page asks again.
        is_busy = self._reviewer.is_alive() and not self._is_closed
        rows, game, last = self._rows(), self.game, self._game.ply
        row = next((row for row in rows if row.ply == game.ply), None)
        comment = self._ending() if game.ply == last else self._comment(row) if row else ""
        better = row.best if row and row.lost else None
        has_blunder = {way: self._next_blunder(way) is not None for way in (-1, 1)}
        picture = self._record._picture_at(game) if self._record else of_game(game)
        return picture, {
            "status": f"Ply {game.ply} of {last}. {comment}{' Reviewing...' * is_busy}".strip(),
            "buttons": [
                button("seek", "Start", game.ply > 0, value=0, key="Home"),
                button("skip", "Back", game.ply > 0, value=-1, key="ArrowLeft"),
                button("skip", "Next", game.ply < last, value=1, key="ArrowRight"),
                button("seek", "End", game.ply < last, value=last, key="End"),
                button("blunder", "Earlier blunder", has_blunder[-1], value=-1, key="ArrowUp"),
                button("blunder", "Later blunder", has_blunder[1], value=1, key="ArrowDown"),
            ],
            "slider": {"value": game.ply, "max": last},
            "chart": self._chart(rows) if rows else None,
            "rings": [
                one for one in _core.targets(game) if one["taken"] and one["digit"] == better
            ],
            "busy": is_busy,
        }
