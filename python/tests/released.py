"""What a release promises to keep, as plain data that `test_release.py` holds against the stored.

The stored samples name the classes and functions of this file and hold digests of their code, so
none of them may be edited or renamed.
"""

import dataclasses
import hashlib
import importlib
import inspect
import re
import subprocess

from helpers import VIRANTS, VIRUS_BOT

from virants import ants, virus

MODULES = ["", ".ants", ".errors", ".plots", ".rl", ".virus", ".virus.bots", ".widgets"]
COMMANDS = ["board", "play", "solve", "match", "tournament", "check", "replay", "ants"]
SHELL_BOT = (
    'while read a && [ ${#a} -gt 1 ]; do :; done; [ "$a" = 0 ] || read a; '
    "while echo $((n % 5 + 1)) && read a; do n=$((n + 1)); done"
)
FILE_BOT = "def move(game):\n    return min(game.gains())\n"
SMALL = {"seed": 1, "rows": 4, "cols": 5}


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


def scripted_hill():
    hill = ants.Anthill(12, 12, 10, seed=5)
    for _ in range(10):
        Vengeful(hill)
        Homing(hill).friend = ants.Ant(hill)
    hill.run(3)
    return hill


def objects():
    """One of each kind of object that users pickle."""
    board = virus.Board.random(1, 4, 5)
    game = virus.Game(board, virus.Rules("connected", "even-r", 9), "12")
    batch = virus.Batch(3, 1, opponent="random", rows=4, cols=5)
    batch.step([0, 1, 2])
    random = virus.NativeBot("random")
    random.new_game(0, 1)
    hill = scripted_hill()
    return {
        "board": board,
        "game": game,
        "game from arrays": virus.Game.from_arrays(game.colors, game.owners).after(3),
        "record": virus.play("greedy", "random", board, seed=1),
        "match": virus.match("greedy", "random", 2, **SMALL),
        "tournament": virus.tournament(["greedy", "random", "counter"], 1, **SMALL),
        "sweep": ants.sweep({"rows": 4, "cols": [4, 5], "population": 3}, 2, seed=1),
        "program": virus.Program(["sh", "-c", SHELL_BOT], cwd="/", env={"A": "1"}),
        "hill": hill,
        "duels": hill.duels,
        "recording": hill.copy().record(2),
        "engine": virus.Engine(nodes=99, memory_mb=8),
        "batch": batch,
        "random": random,
    }


def _parameters(function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        [one.name, one.kind.name, None if one.default is one.empty else repr(one.default)]
        for one in parameters
        if one.name != "self" and not one.name.startswith("_")
    ]


def _members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("virants")]
    names = {name for base in ours for name in vars(base)}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    return sorted(name for name in names if not name.startswith("_"))


def public_names():
    """Every public name, with its parameters if it can be called."""
    table = ants.sweep({"rows": 2, "cols": 2, "population": 2})
    board = virus.Board.random(1)
    found = {"Table": type(table), "Picture": type(board.picture())}
    for suffix in MODULES:
        module = importlib.import_module(f"virants{suffix}")
        found |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    for name, kind in list(found.items()):
        if isinstance(kind, type):
            found |= {f"{name}.{part}": getattr(kind, part, None) for part in _members(kind)}
    return {name: _parameters(value) for name, value in sorted(found.items())}


def flags():
    commands = {name: [VIRANTS, name] for name in COMMANDS} | {"virus-bot": [VIRUS_BOT]}
    helps = {
        name: subprocess.check_output([*command, "--help"], text=True)
        for name, command in commands.items()
    }
    pattern = re.compile(r"^ +(?:-\w, )?(--[\w-]+)", re.MULTILINE)
    return {name: sorted(pattern.findall(text)) for name, text in helps.items()}


def columns():
    """Each table's columns, with the kind of their values."""
    board = virus.Board.random(1, 4, 5)
    result = virus.tournament(["greedy", "random"], 1, **SMALL)
    hill = ants.Anthill(4, 4, 5, seed=1)
    grid = {"max_ticks": None, "torus": True, "fights": "pair", "neighbors": 4, "max_id": 9}
    tables = {
        "records": result.records.table(),
        "standings": result.standings,
        "review": virus.review(result.records[0].game, nodes=99),
        "solve_many": virus.solve_many([board]),
        "sweep": ants.sweep({**grid, "rows": 3, "cols": 3, "population": 2}),
        "tracks": hill.record(1).tracks,
        "lives": hill.lives,
        "history": hill.history,
    }
    return {
        name: [[column, table[column].dtype.kind] for column in table.columns]
        for name, table in tables.items()
    }


def _digest(*values):
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def _run(hill, ticks=None):
    hill.run(ticks)
    duels, lives = hill.duels, hill.lives
    arrays = [hill.map, duels.tick, duels.ants, duels.throws, lives["died"], lives["killer"]]
    return [hill.tick, hill.population, _digest(*(array.tolist() for array in arrays))]


def _games(result):
    games = [(one.bots, one.seed, str(one.game.board), one.game.moves) for one in result.records]
    return [len(games), _digest(games)]


def _steps(batch):
    for step in range(80):
        batch.step([(step + at) % 5 for at in range(len(batch))])
    return _digest([(str(game.board), game.moves) for game in batch])


def seeded_results():
    simple = ["random", "greedy", "counter", "territory"]
    connected = virus.Rules("connected", "even-r", 20)
    given = [virus.Board.random(seed, 5, 6) for seed in range(3)]
    grid = {"rows": [5, 9], "cols": [6, 7], "population": [4, 12], "neighbors": [4, 8]}
    grid |= {"torus": [False, True], "fights": ["pair", "group"], "max_id": [20, 999]}
    sweep = ants.sweep({**grid, "max_ticks": [3, None]}, 2, seed=1)
    return {
        "boards": [_digest(str(virus.Board.random(seed))) for seed in (0, 1, 2**53, 2**64 - 1)],
        "small board": str(virus.Board.random(7, 3, 4)),
        "playouts": virus.Game(virus.Board.random(1)).playouts(8, seed=3).tolist(),
        "play": virus.play("random", "random", seed=4).game.moves,
        "match": _games(virus.match("random", "greedy", seed=1)),
        "match on given boards": _games(virus.match("random", "random", 5, 2, boards=given)),
        "match of a function": _games(virus.match(highest, "random", 3, 3, rules=connected)),
        "sequential test": _games(virus.match("counter", "greedy", seed=1, sprt=(0, 20))),
        "tournament": _games(virus.tournament(simple, seed=5)),
        "batch": _steps(virus.Batch(6, 1)),
        "batch with an opponent": _steps(virus.Batch(6, 1, opponent="random", seat=1)),
        "hill": _run(ants.Anthill(20, 30, 40, 1)),
        "dense hill": _run(ants.Anthill(30, 30, 800, 2, neighbors=8, torus=True)),
        "group fights": _run(ants.Anthill(30, 30, 300, 3, neighbors=8, fights="group")),
        "sparse hill": _run(ants.Anthill(100, 100, 999, 4)),
        "colony": _run(ants.Anthill(1500, 1500, 100_000, 5, max_id=10**6), 30),
        "scripted hill": _run(scripted_hill(), 200),
        "sweep": _digest([sweep[column].tolist() for column in sweep.columns]),
    }
