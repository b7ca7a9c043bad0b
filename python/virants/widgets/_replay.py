from virants import _core, virus
from virants._checks import expect
from virants._table import Table
from virants.virus._review import review_one
from virants.widgets._board import BoardPanel, state_of


class Replay(BoardPanel):
    """The analysis board, for a record or a game: its review, each move's value, and variations.

    The left and right keys step, up and down go to the blunders, and 1 to 5 play a color. The
    board proves all that it can. So does `review`, unless `nodes` limits each move's search.
    """

    def __init__(self, record: virus.Record | virus.Game, nodes: int | None = None) -> None:
        expect(record, "record", virus.Record, virus.Game)
        self._budget = _core.Budget(None, None if nodes is None else _core.natural(nodes), 1, 256)
        self._played = record if isinstance(record, virus.Record) else record.copy()
        self._review: Table | None = None
        self._own = state_of(record._data if isinstance(record, virus.Record) else record)
        super().__init__(self._own)

    @property
    def ply(self) -> int:
        """The number of moves shown. Setting it leaves any variation, or any other game."""
        return int(self._state["ply"])

    @ply.setter
    def ply(self, ply: int) -> None:
        game = self._played.game if isinstance(self._played, virus.Record) else self._played
        is_own = self._state["game"] == self._own["game"]
        variations = self._state["variations"] if is_own else []
        self._impose(self._own | {"ply": game.at(ply).ply, "variations": variations})
        self._show()

    @property
    def game(self) -> virus.Game:
        """The position that is shown, which may be in a variation."""
        return self._position()

    @property
    def review(self) -> Table:
        """The table of `virus.review`. It waits for what the board has not yet proved."""
        if self._review is None:
            self._review = review_one(self._played, True, self._budget, lambda _: None, self._desk)
            self._rest()
            self._show()
        return self._review

    def wait(self) -> None:
        """Returns when the review is ready."""
        _ = self.review
