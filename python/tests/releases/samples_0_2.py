"""The calls that wrote the files of release 0.2, and what each file holds, as plain data.

They count paths from a copy of `testdata/release-0.2/files`.
"""

import json
import sys

import stored_bots
from helpers import SMALL, VIRANTS, run
from promises import POPULATION, WALLS, digest

from virants import ants, virus
from virants.errors import FileError

BOARDS = [virus.Board.random(seed, 4, 5) for seed in range(3)]
OTHER_RULES = virus.Rules("connected", "even-r", 9)
PATIENT = {"time_limit": 30, **SMALL}
FLAGS = ["--seed", 1, "--rows", 4, "--cols", 5, "--time-limit", 30]


def _match(bot, **options):
    return lambda out, pairs, **word: virus.match(
        bot(), "random", pairs, out=out, **options, **word
    )


def _command(*words):
    def call(out, pairs, resume=False):
        done = run(VIRANTS, *words, *FLAGS, "--pairs", pairs, "--out", out, *["--resume"] * resume)
        if done.returncode:
            raise FileError(done.stderr)
        return virus.TournamentResult.load(out)

    return call


def _program():
    return virus.Program(["./bot.sh", "--weights=weights.txt"], env={"LEVEL": "2"})


def _measured():
    return virus.Program([sys.executable, "served.py"], memory_limit_mb=500)


def _positions(out, pairs):
    return virus.match("greedy", "random", pairs, 1, boards="positions.txt", out=out)


def _gauntlet(out, pairs):
    bots = {"Маша": "counter", "greedy": "greedy", "random": "random"}
    return virus.tournament(bots, pairs, gauntlet="Маша", out=out, **SMALL)


# Each takes a journal and a number of pairs. The samples have two.
GAMES = {
    "native": _match(lambda: "greedy", rules=OTHER_RULES, **SMALL),
    "sequential": _match(lambda: "greedy", sprt=(0, 5), **SMALL),
    "fair": _match(lambda: "greedy", boards="fair", seed=1),
    "engine": _match(lambda: virus.Engine(nodes=500, memory_mb=8), **SMALL),
    "function": _match(lambda: stored_bots.plain, **SMALL),
    "object": _match(lambda: stored_bots.Seeded(3), **SMALL),
    "journal-id": _match(lambda: stored_bots.labeled, **SMALL),
    "forfeits": _match(lambda: stored_bots.fickle, **SMALL),
    "program": _match(_program, **PATIENT),
    "measured": _match(_measured, **PATIENT),
    "function-in-file": _command("match", "bot.py:move", "random"),
    "source": _command("match", "served.py", "random"),
    "roster": _command("tournament", "--roster", "roster.txt"),
    "positions": _positions,
    "gauntlet": _gauntlet,
}

_SWEEP = {"rows": 6, "cols": 7, "population": [POPULATION, 9], "walls": [None, WALLS]}
# Each takes a journal, whose length the call decides.
TABLES = {
    "solve": lambda out: virus.solve_many(BOARDS, margin=True, out=out),
    "solve-checked": lambda out: virus.solve_many(
        BOARDS, margin=True, each_move=True, check=True, out=out
    ),
    "review": lambda out, **word: virus.review(
        virus.Records.load("gauntlet.jsonl"), nodes=10**6, out=out, **word
    ),
    "sweep": lambda out: ants.sweep({"rows": 4, "cols": [4, 5], "population": 3}, 2, 1, out=out),
    "sweep-of-kinds": lambda out, **word: ants.sweep(
        _SWEEP | {"max_ticks": 200}, 1, 1, out=out, **word
    ),
    "experiment": lambda out, **word: ants.experiment(
        stored_bots.model, {"size": [4, 6]}, 2, 1, out=out, **word
    ),
}
# Where two moves are as good, another engine may name the other.
_ENGINES_CHOICE = {"move", "best", "nodes", "seconds"}


def of_table(table, columns=None):
    names = columns or [name for name in table.columns if name not in _ENGINES_CHOICE]
    return {name: table[name].tolist() for name in names}


def of_game(game):
    start = game.at(0)
    cells = digest(start.colors.tolist(), start.owners.tolist())
    return [cells, repr(game.rules), start.to_move, "".join(map(str, game.moves))]


def of_record(record):
    outcome = record.outcome
    fault = record.fault
    return [
        *of_game(record.game),
        record.start.ply,
        record.bots,
        record.seed,
        digest(record.times.tolist(), record.peak_memory_mb),
        [outcome.winner, outcome.scores, outcome.reason],
        fault and [fault.player, fault.kind, fault.detail, fault.stderr],
    ]


def of_hill(hill):
    """As it is, and as it goes on."""

    def state():
        duels = hill.duels
        arrays = [hill.map, hill.kind_map, hill.walls, duels.ants, duels.throws]
        return [hill.tick, hill.counts, digest(*(array.tolist() for array in arrays))]

    energies = [getattr(ant, "energy", None) for ant in hill.ants.values()]
    classes = [type(ant).__name__ for ant in hill.ants.values()]
    stored = state()
    hill.run(30)
    return [hill.seed, energies, classes, stored, state()]


def of_ecosystem(ecosystem):
    """As it is, and as it goes on."""

    def state():
        return [ecosystem.time, digest(ecosystem.map.tolist()), len(ecosystem.history)]

    stored = state()
    ecosystem.run(5)
    return [ecosystem.seed, stored, state()]


def of_proof(proof):
    return [*of_game(proof.game), proof.low, proof.high]


READERS = {
    "board.txt": lambda path: str(virus.Board.load(path)),
    "boards.txt": lambda path: list(map(str, virus.Board.load_all(path))),
    "diagram.txt": lambda path: of_game(virus.Game.load(path)),
    "diagram-finished.txt": lambda path: of_game(virus.Game.load(path)),
    "game.json": lambda path: of_game(virus.Game.load(path)),
    "game-set-up.json": lambda path: of_game(virus.Game.load(path)),
    "record.json": lambda path: of_record(virus.Record.load(path)),
    "record-set-up.json": lambda path: of_record(virus.Record.load(path)),
    "record-forfeit.json": lambda path: of_record(virus.Record.load(path)),
    "winner.proof": lambda path: of_proof(virus.Proof.load(path)),
    "limit.proof": lambda path: of_proof(virus.Proof.load(path)),
    "plain.hill": lambda path: of_hill(ants.Anthill.load(path)),
    "mid-tick.hill": lambda path: of_hill(ants.Anthill.load(path)),
    "kinds.hill": lambda path: of_hill(ants.Anthill.load(path)),
    "scripted.hill": lambda path: of_hill(ants.Anthill.load(path, allow_pickle=True)),
    "torus.ecosystem": lambda path: of_ecosystem(ants.Ecosystem.load(path)),
    "mixed.ecosystem": lambda path: of_ecosystem(ants.Ecosystem.load(path)),
}


def of_contest(result):
    points = {name: dict(sorted(row.items())) for name, row in result.cross_table.items()}
    return [result.seed, points, result.unqualified, list(map(of_record, result.records))]


def as_json(value):
    return json.loads(json.dumps(value))
