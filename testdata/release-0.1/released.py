"""The bots and ants that the samples of release 0.1 were made with.

The samples name this module, and hold digests of its code, so nothing here may be edited.
"""

from virants import ants

SHELL_BOT = (
    'while read a && [ ${#a} -gt 1 ]; do :; done; [ "$a" = 0 ] || read a; '
    "while echo $((n % 5 + 1)) && read a; do n=$((n + 1)); done"
)
FILE_BOT = "def move(game):\n    return min(game.gains())\n"


def highest(game):
    return max(game.gains())


class Vengeful(ants.Ant):
    def __init__(self, hill):
        super().__init__(hill)
        self.met, self.last, self.book = set(), ants.Throw.ROCK, hill.game

    def choose_throw(self, opponents):
        self.met |= set(opponents)
        self.last = ants.Throw(1 + (len(self.met) + self.id + self.last) % 3)
        return self.last


class Homing(ants.Ant):
    def choose_move(self, free):
        return min(free) if self.hill.tick % 3 == 0 else super().choose_move(free)
