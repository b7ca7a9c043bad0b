"""Exact answers: who wins, by how much, and what each move is worth."""

from collections.abc import Iterable
from concurrent.futures import Executor
from functools import partial
from numbers import Integral
from typing import Any

from virants import _core
from virants._bulk import journal, run_job
from virants._core import Board, Budget, Game, ProofData, Rules, SolverMemory
from virants._files import StrPath
from virants._progress import Progress
from virants._table import Table, table_of
from virants.errors import ArgumentError
from virants.virus._proof import Proof
from virants.virus._values import Solution


def as_game(position: Board | Game, rules: Rules | None = None) -> Game:
    if isinstance(position, Board):
        return Game(position, rules)
    if not isinstance(position, Game):
        hint = ": its `game.at(ply)` is one" * hasattr(position, "game")
        raise ArgumentError(f"expected a Game or a Board, not {type(position).__name__}{hint}")
    if rules is not None and rules != position.rules:
        raise ArgumentError(f"this game has {position.rules}, not {rules}")
    return position


def _solution(proof: ProofData | None, **fields: Any) -> Solution:
    return Solution(proof=None if proof is None else Proof(proof), **fields)


def solve(
    game: Game | Board,
    margin: bool = False,
    seconds: float | None = None,
    threads: int = 1,
    *,
    at_least: int | None = None,
    proof: bool = False,
    nodes: int | None = None,
    memory_mb: int = 256,
    progress: bool | None = None,
) -> Solution:
    """Proves who wins under perfect play, and with `margin`, the exact final lead.

    `at_least` asks only whether the first player's lead is that or more: `low` then reaches it, or
    `high` is below it. After `seconds` (or `nodes`) it gives up and returns the bounds that it has
    proved. With `proof`, the solution has a Proof of its bounds, which anyone can check.
    """
    budget = Budget(seconds, nodes, threads, memory_mb)
    return _solve(None, game, margin, at_least, proof, budget, progress)


def _solve(
    memory: SolverMemory | None,
    game: Game | Board,
    margin: bool,
    at_least: int | None,
    proof: bool,
    budget: Budget,
    progress: bool | None,
) -> Solution:
    if at_least is not None:
        if margin:
            raise ArgumentError("ask for the margin or for at_least, not both")
        is_lead = isinstance(at_least, Integral) and not isinstance(at_least, bool)
        if not is_lead or abs(at_least) > 1_000_000:
            raise ArgumentError(f"at_least is a lead, as a whole number of cells, not {at_least!r}")
    with Progress("node", shown=progress) as bar:
        return _core.solve(_solution, memory, as_game(game), margin, at_least, proof, budget, bar)


def solve_moves(
    game: Game | Board,
    margin: bool = False,
    seconds: float | None = None,
    threads: int = 1,
    *,
    nodes: int | None = None,
    memory_mb: int = 256,
    progress: bool | None = None,
) -> Table:
    """Solves the position after each color, sharing the work. The limits are for all together.

    There is a row for each color, in order: color, gain (the cells that it takes), result, low and
    high. As in a Solution, the bounds are on the first player's final lead, whoever is to move.
    """
    return _solve_moves(None, game, margin, Budget(seconds, nodes, threads, memory_mb), progress)


def _solve_moves(
    memory: SolverMemory | None,
    game: Game | Board,
    margin: bool,
    budget: Budget,
    progress: bool | None,
) -> Table:
    with Progress("node", shown=progress) as bar:
        return table_of(_core.solve_moves(memory, as_game(game), margin, budget, bar), text=str)


class Solver:
    """Solves the positions of one board, and remembers what it has proved.

    So the next position in a line, or a return to an earlier one, costs only what is new. Given
    another board or other rules it begins again, and so does a copy of it.
    """

    def __init__(self, threads: int = 1, memory_mb: int = 256) -> None:
        self._resources = threads, memory_mb
        self._memory = SolverMemory(Budget(None, None, threads, memory_mb))

    def solve(
        self,
        game: Game | Board,
        margin: bool = False,
        seconds: float | None = None,
        *,
        at_least: int | None = None,
        proof: bool = False,
        nodes: int | None = None,
        progress: bool | None = None,
    ) -> Solution:
        """As `virus.solve`. A `proof` must stand alone, so it is made afresh."""
        budget = Budget(seconds, nodes, *self._resources)
        return _solve(self._memory, game, margin, at_least, proof, budget, progress)

    def solve_moves(
        self,
        game: Game | Board,
        margin: bool = False,
        seconds: float | None = None,
        *,
        nodes: int | None = None,
        progress: bool | None = None,
    ) -> Table:
        """As `virus.solve_moves`."""
        budget = Budget(seconds, nodes, *self._resources)
        return _solve_moves(self._memory, game, margin, budget, progress)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._resources

    def __repr__(self) -> str:
        threads, memory_mb = self._resources
        return f"Solver({threads=}, {memory_mb=})"


def perfect_game(
    game: Game | Board,
    seconds: float | None = None,
    threads: int = 1,
    *,
    nodes: int | None = None,
    memory_mb: int = 256,
    progress: bool | None = None,
) -> Game:
    """A copy that is played to its end, with no cell of final lead lost by either side.

    The limits are for the whole game, and ArgumentError is raised if they run out.
    """
    budget = Budget(seconds, nodes, threads, memory_mb)
    with Progress("node", shown=progress) as bar:
        return _core.perfect_game(as_game(game), budget, bar)


def solve_many(
    boards: Iterable[Board | Game],
    rules: Rules | None = None,
    *,
    margin: bool = False,
    each_move: bool = False,
    check: bool = False,
    seconds: float | None = None,
    nodes: int | None = None,
    threads: int = 1,
    memory_mb: int = 256,
    workers: int | None = None,
    out: StrPath | None = None,
    resume: bool = False,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Table:
    """Solves each board or game. The limits are for each; `out` is a journal to go on from.

    The columns are those of a Solution: result, move (0 for none), low, high, nodes and seconds.
    `each_move` adds the bounds after each color, as `solve_moves` gives them: low_1, high_1 and so
    on. With `check`, each proof is checked and then dropped; a bad one raises ProofError.
    """
    games = [as_game(board, rules) for board in boards]
    budget = Budget(seconds, nodes, threads, memory_mb)
    open_job = partial(
        _core.open_solve_many, games, margin, each_move, check, budget, journal(out, resume)
    )
    columns = run_job(open_job, unit="board", workers=workers, executor=executor, progress=progress)
    return table_of(columns, text=str)


def load_solutions(path: StrPath) -> Table:
    """The rows that the journal of a `solve_many` has so far. Its boards are not needed."""
    return table_of(_core.load_solutions(path), text=str)
