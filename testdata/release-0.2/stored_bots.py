"""The bots, ants and models that the samples of release 0.2 were made with.

The samples name this module, and hold digests of its code, so nothing here may be edited.
"""

import math

from virants import ants

DEPTH = 2
CALLS = []
RELAY = "import os, sys; os.execvp('sh', ['sh', *sys.argv[1:]])"
LOGGING_BOT = """echo game >>"$1"
while read row && [ ${#row} -gt 1 ]; do :; done
[ "$row" = 0 ] || read move
while echo $((n % 5 + 1)) && read move; do n=$((n + 1)); done
"""
ODD = {"value": [(0.1,), (math.inf,), (math.nan,), (None,)]}


def nth(game, n):
    colors = sorted(game.gains())
    return colors[n % len(colors)]


def plain(game):
    return nth(game, DEPTH)


def counting(game, pick=min):
    CALLS.append(game.ply)
    return pick(game.gains())


def labeled(game):
    return max(game.gains())


labeled.journal_id = "v3"


def fickle(game):
    return None if game.ply == 3 else min(game.gains())


class Seeded:
    def __init__(self, step):
        self.step = step

    def new_game(self, seat, seed, time_limit):
        self.seed = seed

    def __call__(self, game):
        return nth(game, self.seed + self.step * game.ply)


class Grudging(ants.Ant):
    def __init__(self, hill):
        super().__init__(hill)
        self.met = set()
        self.book = hill.game
        self.last = ants.Throw.ROCK

    def choose_throw(self, opponents):
        self.met |= set(opponents)
        self.last = ants.Throw(1 + (len(self.met) + self.rng.randrange(3)) % 3)
        return self.last


class Fighter(ants.Ant):
    __slots__ = ("rounds",)

    def play(self):
        self.rounds = super().play()
        return self.rounds


def colony():
    population = {Grudging: 8, Fighter: 8, ants.Kind("rock", "rock"): 4, ants.Ant: 4}
    hill = ants.Anthill(12, 12, population, seed=7)
    for ant in hill.ants.values():
        if ant.kind == "ant":
            ant.energy = ant.id
    hill.run(3)
    return hill


def model(seed, size):
    hill = ants.Anthill(size, size, 5, seed)
    hill.run()
    return {"ticks": hill.tick, "parity": "odd" if hill.tick % 2 else "even"}


def odd(seed, value):
    return {"odd": value[0]} | ({"name": "x", "flag": True} if value[0] == 0.1 else {})


odd.journal_id = "odd"
