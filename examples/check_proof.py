"""A second checker, written from docs/proofs.md. Usage: python check_proof.py FILE..."""

import sys
import zlib
from pathlib import Path

Position = tuple[int, int, int]  # The healthy cells, the mover's front, and the other front.
Claim = tuple[Position, int, int, int]  # With the plies left, the need and the fill.
Step = tuple[int, int, int | None]  # The opponent's colors, the prover's color, the next node.
Node = tuple[int, list[Step], dict[int, int] | None]  # A place, steps, and a join's changes.
STATES = (1, 2, 3, 4), (2, 4), (3, 4)  # Those that put a cell in each set of a join's position.
COVER = (
    "has the prover touch a cell that it does not",
    "gives the prover a way to a cell that it does not touch",
    "overlooks a cell that the opponent touches",
    "overlooks a way that the opponent has to a cell",
)


def require(holds: object, place: int, reason: str) -> None:
    if not holds:
        raise ValueError(f"at byte {place}: {reason}")


class Proof:
    def __init__(self, body: bytes) -> None:
        self.body, self.at = body, 15
        rows, cols, self.connected, even_r = map(self.number, (2, 2, 0, 0), (16, 32, 1, 1))
        limit, self.area, self.width = self.number(1, 10_000), rows * cols, cols + 1
        # A set of cells is an int, with a spare bit after each row.
        self.bits = [1 << (cell + cell // cols) for cell in range(self.area)]
        cells = [(bit, self.number(1, 17)) for bit in self.bits]
        self.colored = [sum(bit for bit, n in cells if n % 6 == color) for color in range(6)]
        self.healthy, *self.owned = (sum(bit for bit, n in cells if n // 6 == k) for k in range(3))
        self.rows = [[n for _, n in cells[at : at + cols]] for at in range(0, self.area, cols)]
        self.rules = f"{('adjacent', 'connected')[self.connected]}, {('odd', 'even')[even_r]}-r"
        self.shifted = sum(bit for n, bit in enumerate(self.bits) if n // cols % 2 != even_r)
        self.plies = 2 * limit - self.number(0, 1)
        self.moves = [(self.at, self.number(1, 5)) for _ in range(self.number(0, 20_000))]
        self.strategies = [self.strategy(), self.strategy()]
        require(self.at == len(body), self.at, "more bytes follow the two strategies")

    def byte(self) -> int:
        require(self.at < len(self.body), self.at, "the proof ends too soon")
        self.at += 1
        return self.body[self.at - 1]

    def number(self, least: int, most: int) -> int:
        place, number, byte = self.at, 0, 128
        while byte >= 128 and self.at < place + 4:
            number |= (byte := self.byte()) % 128 << 7 * (self.at - 1 - place)
        require(byte < 128 and least <= number <= most, place, "this number is out of range")
        return number

    def strategy(self) -> tuple[int, int, list[Node]]:
        """The lead, the method and the nodes. The opening counts as node 0, with one step."""
        place, lead, settled = self.at, self.number(0, 2 * self.area) - self.area, self.number(0, 1)
        count, color = self.number(0, 64 << 20), self.number(0, 5)
        opening: Node = (place, [(0, color, self.number(0, count) or None)], None)
        return lead, settled, [opening, *(self.node(n + 1, count) for n in range(count))]

    def node(self, number: int, count: int) -> Node:
        place, steps, left = self.at, list[Step](), 31
        while left:
            color, colors = divmod(self.byte(), 32)
            require(color <= 5, self.at - 1, "there is no such color")
            skip = self.number(0, count - number)
            steps.append((colors, color, number + skip if skip else None))
            if not colors and left == 31:
                changes, cell = {}, -1
                for _ in range(self.number(0, self.area)):
                    skip, state = divmod(self.number(0, 5 * self.area), 5)
                    cell += skip + 1
                    require(cell < self.area, self.at - 1, "this cell is outside the board")
                    changes[self.bits[cell]] = state
                return place, steps, changes
            is_new = colors and not colors & ~left
            require(is_new, self.at - 1, "a reply must have colors that no other has")
            left -= colors
        return place, steps, None

    def around(self, cells: int) -> int:
        leaning = cells | (cells & self.shifted) << 1 | (cells & ~self.shifted) >> 1
        return cells << 1 | cells >> 1 | leaning << self.width | leaning >> self.width

    def spread(self, cells: int, through: int) -> int:
        while edge := self.around(cells) & through & ~cells:
            cells |= edge
        return cells

    def play(self, position: Position, colors: list[int]) -> tuple[Position, int]:
        """The position after the mover names some colors at once, and how many cells it took."""
        (healthy, front, other), taken = position, 0
        for cells in (self.colored[color] & healthy for color in colors):
            taken |= self.spread(cells & front, cells) if self.connected else cells & front
        left = healthy & ~taken
        return (left, other & left, (front | self.around(taken)) & left), taken.bit_count()

    def settle(self, claim: Claim, prover: int) -> Claim:
        (healthy, *fronts), plies, need, fill = claim
        mine, theirs = fronts if plies % 2 == prover else fronts[::-1]
        both = (reach := self.spread(mine, healthy)) & self.spread(theirs, healthy)
        pockets, moves = reach & ~both, 0
        while pockets:
            (pockets, _, mine), taken = self.play((pockets, mine, 0), [1 + moves % 5])
            need, moves = need - taken, moves + 1
        return (both, fronts[0] & both, fronts[1] & both), plies, need, max(fill, moves)

    def check(self, prover: int, start: Position, plies: int, counts: list[int]) -> None:
        lead, settled, nodes = self.strategies[prover]
        goal = (self.area + lead + 1) // 2 if settled else lead + counts[1 - prover]
        has_time = goal - counts[prover] <= (plies + prover) // 2
        claims: dict[int, Claim] = {0: (start, plies, goal - counts[prover], 0)}

        def move(claim: Claim, colors: list[int], place: int) -> Claim:
            position, plies, need, fill = claim
            after, taken = self.play(position, colors)
            is_one_move = len(colors) == 1 or not taken
            require(settled or is_one_move, place, "a literal strategy merges captures")
            is_on = plies > 0 and all(position)
            require(settled or is_on, place, "the game is over before this move")
            need += -taken if plies % 2 == prover else 0 if settled else taken
            claim = after, plies - 1, need, fill
            return self.settle(claim, prover) if settled else claim

        for number, (place, steps, _) in enumerate(nodes):
            require(number in claims, place, "no step leads to this node")
            here = claims.pop(number)
            for mask, color, target in steps:
                claim = self.settle(here, prover) if settled and not mask else here
                if mask:
                    claim = move(claim, [c for c in range(1, 6) if mask >> (c - 1) & 1], place)
                if color:
                    require(claim[1] % 2 == prover, place, "the prover moves out of turn")
                    claim = move(claim, [color], place)
                position, plies, need, fill = claim
                turn = 1 if plies % 2 == prover else -1  # Slices the fronts to the prover's first.
                healthy, (mine, theirs) = position[0], position[1:][::turn]
                if target is None and settled:
                    require(need <= 0, place, "a line ends with too few cells")
                    is_in_time = has_time or fill <= (plies + prover) // 2
                    require(is_in_time, place, "a line outlasts the move limit")
                elif target is None:
                    sign = 1 if not theirs else 0 if mine and plies == 0 else -1
                    growth = sign * healthy.bit_count()
                    require(growth >= need, place, "a line ends short of the lead")
                else:
                    changes = nodes[target][2]
                    is_its_turn = (changes is not None) == (turn == 1)
                    require(is_its_turn, place, "the next node is for the other side to move")
                    held, its_plies, its_need, its_fill = claims.get(target, claim)
                    if changes and target not in claims:
                        kept = ~sum(changes)
                        cells = [sum(b for b in changes if changes[b] in s) for s in STATES]
                        a, b, c = (old & kept | new for old, new in zip(held, cells, strict=True))
                        require(not a & self.colored[0], place, "a join makes a start healthy")
                        held = a, b, c
                    is_same = settled or (position, plies) == (held, its_plies)
                    require(is_same, place, "a literal strategy leads two positions to one node")
                    phantoms, left_out = held[0] & ~healthy, healthy & ~held[0]
                    its_mine, its_theirs = held[1:][::turn]
                    faults = [its_mine & ~mine, self.around(phantoms) & ~mine]
                    faults += [theirs & ~its_theirs, self.around(left_out) & ~its_theirs]
                    for fault, reason in zip(faults, COVER, strict=True):
                        require(not fault & healthy & held[0], place, f"the next node {reason}")
                    need = max(need + phantoms.bit_count(), its_need)
                    claims[target] = held, min(plies, its_plies), need, max(fill, its_fill)


def verify(data: bytes) -> tuple[int, int]:
    """Returns the proved bounds on the first player's final lead, or raises ValueError."""
    require(data.startswith(b"virants proof\n"), 0, "this is not a virants proof")
    require(len(data) <= 64 << 20, 64 << 20, "a proof has at most 64 MiB")
    require(len(body := data[:-4]) > 14, 14, "the proof ends too soon")
    require(body[14] == 1, 14, "this release reads only version 1")
    is_intact = zlib.crc32(body) == int.from_bytes(data[-4:], "little")
    require(is_intact, len(body), "the checksum is wrong, so the file is cut or damaged")
    proof = Proof(body)
    plies, counts = proof.plies, [cells.bit_count() for cells in proof.owned]
    fronts = [proof.around(cells) & proof.healthy for cells in proof.owned]
    position = proof.healthy, fronts[plies % 2], fronts[1 - plies % 2]
    for place, color in proof.moves:
        require(plies > 0 and all(position), place, "this move comes after the end of the game")
        position, taken = proof.play(position, [color])
        counts[plies % 2] += taken
        plies -= 1
    for prover in 0, 1:
        proof.check(prover, position, plies, counts)
    is_playable = proof.colored[0].bit_count() == 2 and all(proof.owned)
    require(is_playable, 15, "its board needs two starts, and a cell for each player")
    return proof.strategies[0][0], -proof.strategies[1][0]


def describe(data: bytes) -> str:
    """The game that a sound proof is about."""
    proof = Proof(data[:-4])
    marks = ["".join("XO"[n // 6 - 1] if n > 5 else str(n) for n in row) for row in proof.rows]
    moves = "".join(str(color) for _, color in proof.moves) or "none"
    mover = "XO"[proof.plies % 2]
    start = (
        f"X is the first player. {mover} is to move, with {proof.plies} plies left ({proof.rules})."
    )
    return "\n".join(
        [*marks, start, f"Moves played from there, {len(proof.moves)} in all: {moves}"]
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or sys.exit(__doc__):
        try:
            low, high = verify(data := Path(name).read_bytes())
        except (OSError, ValueError) as error:
            sys.exit(f"{name}: {error}")
        print(f"{name}:\n{describe(data)}")
        print(f"The first player's final lead is at least {low} and at most {high}.")
