"""What a release promises to keep, as plain data that the tests hold against what it stored."""

import dataclasses
import hashlib
import importlib
import inspect
import re
import subprocess

import numpy as np
import stored_bots
from helpers import SMALL, VIRANTS, VIRUS_BOT
from released import SHELL_BOT, Homing, Vengeful, highest

from virants import ants, rl, virus

MODULES = ["", ".ants", ".errors", ".plots", ".rl", ".virus", ".virus.bots", ".widgets"]
HUNTER = ants.Kind("hunter", throws=(3, 1, 0), moves="hunt", sight=3, fights_own=False)
PREY = ants.Kind("prey", throws="scissors", moves="flee", sight=2)
POPULATION = {HUNTER: 4, PREY: 6, ants.Kind("post", moves="stay"): 2}
WALLS = np.arange(6 * 7).reshape(6, 7) % 8 == 3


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
    found["Review"] = type(virus.review(virus.Game(board), nodes=1))
    for suffix in MODULES:
        module = importlib.import_module(f"virants{suffix}")
        found |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    for name, kind in list(found.items()):
        if isinstance(kind, type):
            found |= {f"{name}.{part}": getattr(kind, part, None) for part in _members(kind)}
    return {name: _parameters(value) for name, value in sorted(found.items())}


def flags():
    overview = subprocess.check_output([VIRANTS, "--help"], text=True)
    names = re.findall(r"^  (?!help)([a-z]+)  ", overview, re.MULTILINE)
    commands = {name: [VIRANTS, name] for name in names} | {"virus-bot": [VIRUS_BOT]}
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
    kinds = {"rows": 6, "cols": 7, "population": POPULATION, "walls": WALLS, "max_ties": 2}
    kinds["max_id"] = 99
    tables = {
        "records": result.records.table(),
        "standings": result.standings,
        "review": virus.review(result.records[0].game, nodes=99),
        "solve_many": virus.solve_many([board]),
        "sweep": ants.sweep({**grid, "rows": 3, "cols": 3, "population": 2}),
        "tracks": hill.record(1).tracks,
        "lives": hill.lives,
        "history": hill.history,
        "solve_moves": virus.solve_moves(board),
        "solve_many, each move": virus.solve_many([board], each_move=True),
        "review of many": virus.review(result, nodes=99),
        "sweep of kinds": ants.sweep(grid | kinds | {"max_ticks": 9}),
        "experiment": ants.experiment(stored_bots.model, {"size": 4}),
        "ecosystem": ants.Ecosystem(3, 3).history,
    }
    return {
        name: [[column, table[column].dtype.kind] for column in table.columns]
        for name, table in tables.items()
    }


def digest(*values):
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def _run(hill, ticks=None):
    hill.run(ticks)
    duels, lives = hill.duels, hill.lives
    arrays = [hill.map, duels.tick, duels.ants, duels.throws, lives["died"], lives["killer"]]
    return [hill.tick, hill.population, digest(*(array.tolist() for array in arrays))]


def _games(result):
    games = [(one.bots, one.seed, str(one.game.board), one.game.moves) for one in result.records]
    return [len(games), digest(games)]


def _steps(batch):
    for step in range(80):
        batch.step([(step + at) % 5 for at in range(len(batch))])
    return digest([(str(game.board), game.moves) for game in batch])


def seeded_results_of_0_1():
    simple = ["random", "greedy", "counter", "territory"]
    connected = virus.Rules("connected", "even-r", 20)
    given = [virus.Board.random(seed, 5, 6) for seed in range(3)]
    grid = {"rows": [5, 9], "cols": [6, 7], "population": [4, 12], "neighbors": [4, 8]}
    grid |= {"torus": [False, True], "fights": ["pair", "group"], "max_id": [20, 999]}
    sweep = ants.sweep({**grid, "max_ticks": [3, None]}, 2, seed=1)
    return {
        "boards": [digest(str(virus.Board.random(seed))) for seed in (0, 1, 2**53, 2**64 - 1)],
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
        "sweep": digest([sweep[column].tolist() for column in sweep.columns]),
    }


def _life(ecosystem, time=None, **until):
    ecosystem.run(time, **until)
    history = [ecosystem.history[column].tolist() for column in ecosystem.history.columns]
    return [ecosystem.time, ecosystem.counts.tolist(), digest(ecosystem.map.tolist(), history)]


def _cells(table):
    """Of the columns that 0.2 had."""
    return digest([table[column].tolist() for column in table.columns if column != "cut_short"])


def _episodes(env):
    planes, _ = env.reset(seed=1)
    seen = [planes.tolist()]
    for step in range(40):
        planes, rewards, *_ = env.step([(step + at) % 5 for at in range(env.num_envs)])
        seen += [planes.tolist(), rewards.tolist()]
    return digest(seen)


def seeded_results_of_0_2():
    """Of what that release added."""
    simple = ["random", "greedy", "counter"]
    positions = virus.sample(3, (2, 6), 1, rows=5, cols=6)
    signs = {ants.Kind(sign, sign): 60 for sign in ("rock", "paper", "copy", "beat")}
    hunt = {HUNTER: 30, PREY: 90}
    grid = {"rows": 6, "cols": 7, "population": [POPULATION, 9], "walls": [None, WALLS]}
    table = [[0, 1, 1, 0], [0, 0, 1, 0], [0, 0, 0, 1], [1, 1, 0, 0]]
    mixed = ants.Ecosystem(12, 12, convert=[0.2, 0.5, 0.3], neighbors="all", seed=3)
    bounded = ants.Ecosystem(30, 31, swap=0.5, species=4, beats=table, torus=False, seed=4)
    return {
        "sample": digest([(str(game.board), game.moves) for game in virus.sample(20, seed=1)]),
        "fair boards": _games(virus.match("random", "greedy", 20, 1, boards="fair")),
        "match from positions": _games(virus.match("random", "greedy", seed=2, boards=positions)),
        "gauntlet": _games(virus.tournament(simple, 3, 3, gauntlet="greedy")),
        "batch from games": _steps(virus.Batch.from_games(positions, 1, "random")),
        "vector_env": _episodes(rl.vector_env(3, simple, None, True, rows=4, cols=5)),
        "vector_env of a function": _episodes(rl.vector_env(2, highest, None, rows=4, cols=5)),
        "kinds and walls": _run(ants.Anthill(6, 7, POPULATION, 1, walls=WALLS, max_ties=3), 50),
        "signs": _run(ants.Anthill(25, 25, signs, 2, fights="group", neighbors=8), 300),
        "hunt": _run(ants.Anthill(40, 40, hunt, 3, torus=True), 300),
        "ants with duties": _run(stored_bots.colony(), 40),
        "sweep of kinds": _cells(ants.sweep(grid | {"max_ticks": 200}, 3, seed=1)),
        "experiment": _cells(ants.experiment(stored_bots.model, {"size": [4, 6]}, 3, seed=1)),
        "ecosystem": _life(ants.Ecosystem(37, 40, swap=1.2, seed=1), 30),
        "large ecosystem": _life(ants.Ecosystem(1100, 1000, swap=3, neighbors=8, seed=2), 2),
        "well-mixed ecosystem": _life(mixed, until="one"),
        "bounded ecosystem": _life(bounded, 20.5),
    }
