"""Finds the seeds of contest boards that are proved draws: `python -m benchmarks.fair`."""

import argparse
import itertools

from virants import virus

# Ever longer searches, each with the largest lead at which a draw is still likely.
_SCREENS = [(2_000, 6.0), (50_000, 2.0)]


def looks_even(board: virus.Board) -> bool:
    game = virus.Game(board)
    return all(
        abs(virus.Engine(nodes=nodes).analyze(game).lead) <= most for nodes, most in _SCREENS
    )


def is_proved_draw(board: virus.Board, nodes: int) -> bool:
    """Only a draw pays for a proof, which is then checked."""
    if virus.solve(board, nodes=nodes, progress=False).result != "draw":
        return False
    checked = virus.solve_many([board], check=True, nodes=2 * nodes, progress=False)
    return bool(checked[0].result == "draw")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fair", description=__doc__)
    parser.add_argument("--seed", type=int, default=7_000_000, help="the first board's seed")
    parser.add_argument("--boards", type=int, default=200, help="how many to find")
    parser.add_argument("--nodes", type=int, default=3_000_000, help="the most for one board")
    options = parser.parse_args()
    boards = filter(looks_even, map(virus.Board.random, itertools.count(options.seed)))
    draws = (board for board in boards if is_proved_draw(board, options.nodes))
    for board in itertools.islice(draws, options.boards):
        print(board.seed, flush=True)


if __name__ == "__main__":
    main()
