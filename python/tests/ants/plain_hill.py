"""Kinds, walls and ties, written plainly from docs/rules.md. It shares no code with the package."""

import itertools
import random
from dataclasses import dataclass

SIGNS = ["rock", "scissors", "paper"]


@dataclass(eq=False)
class PlainAnt:
    kind: object
    cell: tuple | None
    last_sign: int | None = None


class PlainHill:
    def __init__(self, rows, cols, population, seed, *, walls, neighbors, torus, fights, max_ties):
        self.shape, self.neighbors, self.torus = (rows, cols), neighbors, torus
        self.fights, self.max_ties = fights, max_ties
        self.random = random.Random(seed)
        cells = [cell for cell in itertools.product(range(rows), range(cols)) if not walls[cell]]
        self.around = {one: [it for it in cells if self.distance(one, it) == 1] for one in cells}
        self.cells = cells
        self.reset(population)

    def reset(self, population):
        kinds = [kind for kind, count in population.items() for _ in range(count)]
        places = self.random.sample(self.cells, len(kinds))
        self.at = {cell: PlainAnt(kind, cell) for kind, cell in zip(kinds, places, strict=True)}
        self.rounds = 0

    def distance(self, one, other):
        gaps = [abs(a - b) for a, b in zip(one, other, strict=True)]
        if self.torus:
            gaps = [min(gap, size - gap) for gap, size in zip(gaps, self.shape, strict=True)]
        return sum(gaps) if self.neighbors == 4 else max(gaps)

    def step(self):
        for ant in self.random.sample(list(self.at.values()), len(self.at)):
            if ant.cell is not None and len(self.at) > 1:
                target = self.random.choice(self.moves_of(ant))
                del self.at[ant.cell]
                ant.cell, self.at[target] = target, ant
                self.play(ant)

    def moves_of(self, ant):
        free = [cell for cell in self.around[ant.cell] if cell not in self.at]
        if ant.kind.moves == "stay" or not free:
            return [ant.cell]
        strangers = [cell for cell, other in self.at.items() if other.kind != ant.kind]
        seen = [cell for cell in strangers if self.distance(ant.cell, cell) <= ant.kind.sight]
        if ant.kind.moves == "wander" or not seen:
            return free
        stranger = self.random.choice(best(seen, lambda cell: self.distance(ant.cell, cell)))
        sense = 1 if ant.kind.moves == "hunt" else -1
        return best(free, lambda cell: sense * self.distance(cell, stranger))

    def play(self, ant):
        others = [self.at[cell] for cell in self.around[ant.cell] if cell in self.at]
        others = [other for other in others if are_rivals(ant, other)]
        self.random.shuffle(others)
        for group in [others] if self.fights == "group" else [[other] for other in others]:
            if ant.cell is not None:
                self.fight([ant, *group])

    def fight(self, ring):
        ties = 0
        while pairs := [pair for pair in itertools.combinations(ring, 2) if are_rivals(*pair)]:
            signs = {ant: self.throw(ant, ring) for ant in ring}
            self.rounds += len(pairs)
            for ant in ring:
                ant.last_sign = signs[ant]
            if len(set(signs.values())) != 2:
                ties += 1
                if ties == self.max_ties or self.must_tie(ring):
                    return
                continue
            ties = 0
            for ant in ring:
                if any(are_rivals(ant, it) and (signs[it] + 1) % 3 == signs[ant] for it in ring):
                    del self.at[ant.cell]
                    ant.cell = None
            ring = [ant for ant in ring if ant.cell is not None]

    def throw(self, ant, ring):
        opponent = self.random.choice([it for it in ring if are_rivals(ant, it)])
        return self.random.choices(range(3), weights(ant.kind.throws, opponent.last_sign))[0]

    def must_tie(self, ring):
        """Follows every way in which the next rounds could go."""
        waiting = [tuple(ant.last_sign for ant in ring)]
        seen = set(waiting)
        while waiting:
            last = dict(zip(ring, waiting.pop(), strict=True))
            for signs in itertools.product(*(possible_signs(ant, last) for ant in ring)):
                if len(set(signs)) == 2:
                    return False
                if signs not in seen:
                    seen.add(signs)
                    waiting.append(signs)
        return True


def possible_signs(ant, last):
    tables = [weights(ant.kind.throws, last[it]) for it in last if are_rivals(ant, it)]
    return {sign for table in tables for sign in range(3) if table[sign]}


def weights(throws, opponents_sign):
    if isinstance(throws, tuple):
        return throws
    if throws in SIGNS:
        return [name == throws for name in SIGNS]
    if throws == "random" or opponents_sign is None:
        return [1, 1, 1]
    wanted = opponents_sign if throws == "copy" else (opponents_sign - 1) % 3
    return [sign == wanted for sign in range(3)]


def are_rivals(one, other):
    return one is not other and (one.kind != other.kind or one.kind.fights_own)


def best(choices, cost):
    least = min(map(cost, choices))
    return [choice for choice in choices if cost(choice) == least]
