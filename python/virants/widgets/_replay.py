import threading
from typing import Any

from virants import virus
from virants._checks import expect
from virants._pictures import of_game
from virants._table import Table
from virants.widgets._panel import Panel, button


class Replay(Panel):
    """Scrub through a record or a game. Its review, of `nodes` a move, appears when ready."""

    def __init__(self, record: virus.Record | virus.Game, nodes: int = 100_000) -> None:
        expect(record, "record", virus.Record, virus.Game)
        self._game = record.game if isinstance(record, virus.Record) else record.copy()
        self._names = getattr(record, "bots", ("first player", "second player"))
        self._ply, self._lock = self._game.ply, threading.Lock()
        self.review: Table | None = None
        """The table of `virus.review`, once it is ready."""
        virus.Engine(nodes=nodes)  # refuses a bad count here, not on the other thread
        super().__init__()
        self._show()
        threading.Thread(target=self._evaluate, args=(nodes,), daemon=True).start()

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

    def _evaluate(self, nodes: int) -> None:
        self.review = virus.review(self._game, nodes=nodes, progress=False)
        self._show()

    def _act(self, action: str, value: Any) -> None:
        wanted = value if action == "seek" else self._ply + value
        self.ply = min(max(wanted, 0), self._game.ply)

    def _show(self) -> None:
        with self._lock:
            ply, last = self._ply, self._game.ply
            status = f"Ply {ply} of {last}."
            if self.review is not None and ply < last:
                row = self.review[ply]
                played, best = (virus.Color(move).name.lower() for move in (row.played, row.best))
                status += f" {'Proved' if row.proved else 'Estimated'} lead {row.lead:+.0f}."
                status += f" Next: {played}"
                status += f", {row.lost:.0f} worse than {best}." if row.lost >= 0.5 else "."
            self._view = {
                "svg": of_game(self._game.at(ply), names=self._names).svg,
                "status": status,
                "buttons": [
                    button("skip", "Back", ply > 0, value=-1),
                    button("skip", "Next", ply < last, value=1),
                ],
                "slider": {"value": ply, "max": last},
                "leads": [] if self.review is None else self.review["lead"].tolist(),
            }
