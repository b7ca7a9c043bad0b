"""Compares solvers on the same positions, one after the other: `python -m benchmarks.workbench`."""

import argparse
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import geometric_mean

from benchmarks.baselines import compiled
from benchmarks.common import VIRANTS, ratio, run_json, say, timed
from virants import virus

CUTOFF = 30.0
_WINNERS = {0: "first", 1: "second"}


@dataclass
class Solver:
    """A build of `virants`, or the baseline, and what it took for each position."""

    command: list[str]
    threads: int = 1
    is_baseline: bool = False
    walls: list[float] = field(default_factory=list)
    searches: list[float] = field(default_factory=list)
    nodes: list[int] = field(default_factory=list)

    def _flags(self, rules: virus.Rules) -> list[object]:
        if self.is_baseline:
            wanted = {
                "--connected": rules.capture == "connected",
                "--even-r": rules.layout == "even-r",
            }
            return [flag for flag, given in wanted.items() if given]
        flags: list[object] = ["-", "--json", "--threads", self.threads, "--capture", rules.capture]
        return [*flags, "--layout", rules.layout, "--move-limit", rules.move_limit]

    def solve(self, game: virus.Game, cutoff: float, margin: bool) -> str:
        moves = ["--moves", "".join(str(int(move)) for move in game.moves)] if game.ply else []
        flags = [*self._flags(game.rules), "--seconds", cutoff, *moves, *["--margin"] * margin]
        answer, wall = timed(run_json, [*self.command, "solve", *flags], str(game.board))
        result = str(answer.get("result") or _WINNERS.get(answer["winner"], answer["winner"]))
        if margin:
            result = f"{answer['low']:+}" if answer["low"] == answer["high"] else "unknown"
        late = result == "unknown"
        self.walls.append(cutoff if late else min(wall, cutoff))
        self.searches.append(cutoff if late else max(answer["seconds"], 1e-4))
        self.nodes.append(max(answer["nodes"], 1))
        return result


def agreed(results: Iterable[str], board: str) -> str:
    """The one result of the solvers that finished. Two different ones end the run."""
    known = set(results) - {"unknown"}
    if len(known) > 1:
        raise SystemExit(f"the results differ on {board}: {sorted(known)}")
    return known.pop() if known else "unknown"


def compare(
    solvers: dict[str, Solver],
    games: Iterable[tuple[int, virus.Game]],
    cutoff: float,
    margin: bool = False,
) -> None:
    """Reports each solver, and the first beside each other one. They must agree on the results."""
    for seed, game in games:
        # The order alternates, so that a drift in the machine's speed favors nobody.
        order = list(solvers.values())[:: 1 if seed % 2 else -1]
        result = agreed((solver.solve(game, cutoff, margin) for solver in order), f"board {seed}")
        shown = ", ".join(f"{name} {solver.walls[-1]:.2f} s" for name, solver in solvers.items())
        say(f"board {seed}, {result}: {shown}")
    for name, solver in solvers.items():
        quick, late = sum(wall <= 0.9 for wall in solver.walls), solver.walls.count(cutoff)
        means = f"{geometric_mean(solver.walls):.3f} s, {geometric_mean(solver.nodes):,.0f} nodes"
        slowest = f"the slowest ten took {sum(sorted(solver.walls)[-10:]):.1f} s"
        say(f"{name}: {means}; {quick} within 0.9 s, {late} cut off; {slowest}")
    (first, ours), *others = solvers.items()
    for name, other in others:
        say(f"{name} over {first}, wall time: {ratio(other.walls, ours.walls)}")
        say(f"{name} over {first}, own clock: {ratio(other.searches, ours.searches)}")
        say(f"{name} over {first}, nodes: {ratio(other.nodes, ours.nodes)}")


def opening(board: virus.Board, rules: virus.Rules, ply: int) -> virus.Game:
    """The game after some moves that do not depend on the engine, so that builds can differ."""
    game = virus.Game(board, rules)
    while game.ply < ply and not game.after(move := virus.bots.territory(game)).is_over:
        game.play(move)
    return game


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.workbench", description=__doc__)
    add = parser.add_argument
    add("--build", type=shlex.split, default=[VIRANTS], help="a virants program [this one]")
    add("--against", type=shlex.split, help="another virants program")
    add("--baseline", action="store_true", help="run the C++ baseline too")
    add("--margin", action="store_true", help="find the exact lead, not only the winner")
    add("--threads", type=int, default=1, help="also run the build on this many threads")
    add("--seed", type=int, default=0, help="the first board; tune below 1,000,000 [0]")
    add("--boards", type=int, default=20)
    add("--ply", type=int, default=0, help="start after this many moves; 8 to 14 is quick")
    add("--seconds", type=float, default=CUTOFF, help="the cut-off")
    add("--rows", type=int, default=16)
    add("--cols", type=int, default=20)
    add("--capture", default="adjacent")
    add("--layout", default="odd-r")
    add("--move-limit", type=int, default=100)
    options = parser.parse_args()
    if options.boards < 2:
        parser.error("an interval takes at least 2 boards")

    solvers = {"build": Solver(options.build)}
    if options.threads > 1:
        solvers[f"{options.threads} threads"] = Solver(options.build, options.threads)
    if options.against:
        solvers["other"] = Solver(options.against)
    if options.baseline:
        solvers["baseline"] = Solver(compiled("virus"), is_baseline=True)
    rules = virus.Rules(options.capture, options.layout, options.move_limit)
    games = (
        (seed, opening(virus.Board.random(seed, options.rows, options.cols), rules, options.ply))
        for seed in range(options.seed, options.seed + options.boards)
    )
    compare(solvers, games, options.seconds, options.margin)


if __name__ == "__main__":
    main()
