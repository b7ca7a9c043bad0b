"""Hunters and stubborn ants, written plainly in Mesa, with 4 neighbors and walled edges."""

from typing import Any

import mesa
from mesa.discrete_space import CellAgent, OrthogonalVonNeumannGrid

from virants.ants import Throw

SIGHT = 5


class Ant(CellAgent):
    def choose_move(self, free: list[Any]) -> Any:
        return self.random.choice(free)

    def choose_throw(self, opponents: list["Ant"]) -> int:
        return int(self.random.randint(1, 3))

    def step(self) -> None:
        if self.cell is None:
            return
        self.model.moves += 1
        if free := [cell for cell in self.cell.neighborhood if cell.is_empty]:
            self.cell: Any = self.choose_move(free)
        others = list(self.cell.neighborhood.agents)
        self.random.shuffle(others)
        for other in others:
            if self.cell is not None:
                self.duel(other)

    def duel(self, other: "Ant") -> None:
        for _ in range(self.model.max_ties):
            throw, reply = self.choose_throw([other]), other.choose_throw([self])
            self.model.log.append((self.unique_id, other.unique_id, throw, reply))
            if throw != reply:
                (other if throw % 3 + 1 == reply else self).remove()
                return


class Stubborn(Ant):
    def choose_move(self, free: list[Any]) -> Any:
        return free[0]

    def choose_throw(self, opponents: list[Ant]) -> int:
        return Throw.ROCK


class Hunter(Ant):
    def choose_move(self, free: list[Any]) -> Any:
        around = self.cell.get_neighborhood(radius=SIGHT).agents
        strangers = [other.cell for other in around if type(other) is not type(self)]
        if not strangers:
            return super().choose_move(free)
        return self.nearest(free, self.nearest(strangers, self.cell))

    def nearest(self, cells: list[Any], target: Any) -> Any:
        row, col = target.coordinate
        steps = [abs(cell.coordinate[0] - row) + abs(cell.coordinate[1] - col) for cell in cells]
        fewest = min(steps)
        return self.random.choice([it for it, n in zip(cells, steps, strict=True) if n == fewest])


class Rival(Hunter):
    """A second kind of hunter."""


class Anthill(mesa.Model):
    def __init__(
        self, side: int, population: dict[type[Ant], int], seed: int, max_ties: int
    ) -> None:
        super().__init__(rng=seed)
        self.max_ties = max_ties
        self.moves = 0
        self.log: list[tuple[int, int, int, int]] = []
        grid = OrthogonalVonNeumannGrid((side, side), capacity=1, random=self.random)
        kinds = [kind for kind, count in population.items() for _ in range(count)]
        for kind, cell in zip(
            kinds, self.random.sample(grid.all_cells.cells, len(kinds)), strict=True
        ):
            kind(self).cell = cell
        # Mesa remembers a neighborhood once it is asked for. That is left out of the time.
        for cell in grid.all_cells:
            _ = cell.neighborhood, Hunter in population and cell.get_neighborhood(radius=SIGHT)

    def run(self, ticks: int) -> None:
        for _ in range(ticks):
            if len(self.agents) > 1:
                self.agents.shuffle_do("step")
