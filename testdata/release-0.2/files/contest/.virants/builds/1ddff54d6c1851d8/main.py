
"""A Virus Attack bot that takes the most cells that it can. Make `choose` smarter.

Print debugging text with print(..., file=sys.stderr): standard output is for moves.
"""

import os

# The referee says which rules it plays by.
SHIFTED_ROWS = 0 if os.environ.get("VIRANTS_LAYOUT") == "even-r" else 1
WHOLE_PATCHES = os.environ.get("VIRANTS_CAPTURE") == "connected"
MOVE_LIMIT = int(os.environ.get("VIRANTS_MOVE_LIMIT", "100"))

# A board maps (row, col) to a color from 1 to 5, or to the cell's owner.
ME, OPPONENT = -1, -2
COLORS = [1, 2, 3, 4, 5]
Cell = tuple[int, int]
Board = dict[Cell, int]


def choose(board: Board) -> int:
    if captured(board, ME, 2):
        return 2
    return max(COLORS, key=lambda color: len(captured(board, ME, color)))


def neighbors(row: int, col: int) -> list[Cell]:
    slant = col + 1 if row % 2 == SHIFTED_ROWS else col - 1
    beside = [(row, col - 1), (row, col + 1)]
    return [*beside, (row - 1, col), (row - 1, slant), (row + 1, col), (row + 1, slant)]


def captured(board: Board, player: int, color: int) -> set[Cell]:
    """The cells that a move would take."""
    taken: set[Cell] = set()
    spreading = [cell for cell, value in board.items() if value == player]
    while spreading:
        for cell in neighbors(*spreading.pop()):
            if board.get(cell) == color and cell not in taken:
                taken.add(cell)
                if WHOLE_PATCHES:
                    spreading.append(cell)
    return taken


def play(board: Board, player: int, color: int) -> None:
    for cell in captured(board, player, color):
        board[cell] = player


def main() -> None:
    # The rows come first, and then the seat: 0 moves first.
    rows = []
    while len(line := input().strip()) > 1:
        rows.append(line)
    my_turn = line == "0"
    board = {(r, c): int(digit) for r, row in enumerate(rows) for c, digit in enumerate(row)}
    # The first player has the left start, or the lower one if they share a column.
    first, second = sorted((cell for cell in board if not board[cell]), key=lambda c: (c[1], -c[0]))
    board[first], board[second] = (ME, OPPONENT) if my_turn else (OPPONENT, ME)

    moves = 0
    while moves < MOVE_LIMIT and any(captured(board, ME, color) for color in COLORS):
        if my_turn:
            color = choose(board)
            print(color, flush=True)
            play(board, ME, color)
            moves += 1
        else:
            try:
                play(board, OPPONENT, int(input()))
            except EOFError:
                break
        my_turn = not my_turn


if __name__ == "__main__":
    main()
