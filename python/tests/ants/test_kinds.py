import pickle

import numpy as np
import pytest
from helpers import SAMPLES, VIRANTS, assert_refused, run, run_json
from plain_hill import PlainHill

from virants import ants
from virants.ants import Ant, Anthill, Kind
from virants.errors import ArgumentError, HillError

ROCK, SCISSORS, PAPER = (Kind(sign, throws=sign) for sign in ("rock", "scissors", "paper"))
COPY, BEAT = Kind("copy", throws="copy"), Kind("beat", throws="beat")
HUNTER = Kind("hunter", throws=(3, 1, 0), moves="hunt", sight=3, fights_own=False)
PREY = Kind("prey", throws="scissors", moves="flee", sight=2)
POST = Kind("post", throws=(0, 1, 1), moves="stay", fights_own=False)

WALLS = np.zeros((6, 7), bool)
WALLS[2, 1:5] = WALLS[4:, 4] = True


def laboratory(seed=1):
    return Anthill(6, 7, {HUNTER: 4, PREY: 6, COPY: 3, POST: 2}, seed, walls=WALLS, max_ties=3)


@pytest.mark.parametrize(
    ("population", "neighbors", "torus", "fights", "max_ties"),
    [
        ({ROCK: 5, PAPER: 2, COPY: 4, BEAT: 4}, 4, False, "pair", 100),
        ({HUNTER: 3, PREY: 6}, 4, False, "pair", 1),
        ({HUNTER: 2, PREY: 4, POST: 3}, 8, True, "pair", 2),
        ({HUNTER: 3, PREY: 5, Kind("ant"): 2}, 4, True, "group", 3),
        ({ROCK: 4, SCISSORS: 4, PAPER: 4, COPY: 5, BEAT: 5, POST: 4}, 8, False, "group", 20),
    ],
)
def test_kinds_and_walls_agree_with_a_plain_model(population, neighbors, torus, fights, max_ties):
    rules = {"neighbors": neighbors, "torus": torus, "fights": fights, "max_ties": max_ties}
    plain = PlainHill(6, 7, population, 1, walls=WALLS, **rules)
    ours, theirs = [], []
    for seed in range(1200):
        hill = Anthill(6, 7, population, seed, walls=WALLS, **rules)
        hill.run(3)
        assert not hill.map[WALLS].any()
        ours.append([len(hill.duels), *hill.counts.values()])
        plain.reset(population)
        for _ in range(3):
            plain.step()
        kinds = [ant.kind for ant in plain.at.values()]
        theirs.append([plain.rounds, *map(kinds.count, population)])
    errors = np.sqrt((np.var(ours, axis=0) + np.var(theirs, axis=0)) / len(ours))
    assert (np.abs(np.mean(ours, axis=0) - np.mean(theirs, axis=0)) <= 4 * errors).all()


def test_a_hunter_closes_in_and_its_prey_backs_off():
    hill = Anthill(1, 9, seed=1)
    hunter, prey = Ant(hill, (0, 2), kind=HUNTER), Ant(hill, (0, 5), kind=PREY)
    hunter.move()
    prey.move()
    assert (hunter.position, prey.position) == ((0, 3), (0, 6))


def test_kinds_show_in_every_table():
    hill = laboratory()
    recording = hill.record(5)
    assert hill.kinds == ["hunter", "prey", "copy", "post"]
    assert {name: hill.history[name][-1] for name in hill.kinds} == hill.counts
    assert np.bincount(hill.kind_map.ravel(), minlength=5)[1:].tolist() == [*hill.counts.values()]
    kinds = dict(zip(hill.lives["id"], hill.lives["kind"], strict=True))
    assert all(kinds[number] == ant.kind for number, ant in hill.ants.items())
    assert all((kinds[it.who], kinds[it.whom]) == (it.who_kind, it.whom_kind) for it in hill.duels)
    assert all(kinds[row.id] == row.kind for row in recording.tracks)
    assert (hill.walls == WALLS).all()
    assert Anthill(**hill.settings, population={}).settings.keys() == hill.settings.keys()
    assert recording.picture() == hill.picture()


def test_a_kind_may_have_the_name_of_a_column():
    history = Anthill(3, 3, {Kind("tick"): 1, Kind("tick_"): 2}).history
    assert vars(history[0]) == {"tick": 0, "population": 3, "tick_": 1, "tick__": 2}


def test_plain_ants_are_the_kind_ant():
    hills = [Anthill(9, 9, population, 1) for population in (20, {Ant: 20}, {Kind("ant"): 20})]
    hills.append(Anthill(9, 9, 20, 1, walls=np.zeros((9, 9))))
    for hill in hills:
        hill.run()
    assert all(hill == hills[0] and hill.counts == {"ant": 1} for hill in hills)


def test_a_fight_that_must_tie_is_abandoned_at_once_and_a_run_of_such_ends():
    hill = Anthill(1, 2, {ROCK: 2}, seed=1)
    assert (hill.run(5), len(hill.duels), hill.tick) == (None, 10, 5)
    assert (hill.run(), len(hill.record()), hill.tick) == (None, 1, 5)
    walled = Anthill.from_array([[1, 0, 2]], walls=[[0, 1, 0]])
    assert (walled.run(), walled.tick) == (None, 0)


def test_a_run_ends_when_one_kind_is_left_or_a_function_says():
    def make():
        return Anthill(12, 12, {PAPER: 10, ROCK: 10}, seed=1)

    seen = []
    whole, watched, told = make(), make(), make()
    whole.run(until="one")
    watched.run(until="one", each=lambda hill: seen.append(hill.population))
    told.run(until=lambda hill: hill.counts["rock"] == 0)
    assert whole.counts == {"paper": 10, "rock": 0}
    assert whole == watched == told
    assert seen == whole.history["population"][1:].tolist()


def test_a_checkpoint_keeps_kinds_and_walls(tmp_path):
    hill = laboratory()
    hill.run(2)
    hill.save(tmp_path / "hill")
    copies = [Anthill.load(path) for path in (tmp_path / "hill", SAMPLES / "anthill-2.bin")]
    copies.append(pickle.loads(pickle.dumps(hill)))
    for one in hill, *copies:
        one.run(30)
    assert copies == [hill] * 3


def test_a_kind_is_a_value():
    for kind in HUNTER, PREY, Kind("a'b"):
        assert eval(repr(kind)) == pickle.loads(pickle.dumps(kind)) == kind
    assert {Kind("rock", ants.Throw.ROCK), Kind("rock", np.array([2, 0, 0]))} == {ROCK}


def test_each_row_of_a_sweep_of_kinds_replays(tmp_path):
    populations = [{ROCK: 4, PAPER: 3}, {HUNTER: 2, PREY: 5}, 6]
    grid = {"rows": 6, "cols": 7, "population": populations, "walls": [None, WALLS], "max_ties": 2}
    table = ants.sweep(grid, runs=3, seed=1, out=tmp_path / "runs.jsonl")
    assert table == ants.sweep(grid, runs=3, out=tmp_path / "runs.jsonl")
    assert list(dict.fromkeys(table["population"])) == ["rock 4, paper 3", "hunter 2, prey 5", "6"]
    assert list(table["walls"][2:4]) == ["0 walls", "6 walls"]
    for row in pickle.loads(pickle.dumps(table)):
        hill = Anthill(6, 7, row.population, row.seed, walls=row.walls, max_ties=row.max_ties)
        hill.run(until=None if row.population == "6" else "one")
        living = [name for name, count in hill.counts.items() if count and name != "ant"]
        assert (hill.tick, "".join(living)) == (row.ticks, row.winner_kind)
    one = {"rows": 6, "cols": 7, "population": {ROCK: 2}, "walls": WALLS.tolist()}
    assert len(ants.sweep(one)) == 1


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Kind(" "), HillError, "a kind's name"),
        (lambda: Kind("a", throws="stone"), HillError, 'throws must be .* not "stone"'),
        (lambda: Kind("a", throws=(1, 2)), ArgumentError, "three weights as throws"),
        (lambda: Kind("a", throws=(0, 0, 0)), HillError, "weights of throws"),
        (lambda: Kind("a", throws=(1, -1, 1)), HillError, "weights of throws"),
        (lambda: Kind("a", throws=(1, np.nan, 1)), HillError, "weights of throws"),
        (lambda: Kind("a", moves="fly"), HillError, "moves must be"),
        (lambda: Kind("a", sight=-1), HillError, "sight must be"),
        (lambda: Anthill(3, 3, {ROCK: 1, Kind("rock"): 1}), HillError, 'kinds are named "rock"'),
        (lambda: Ant(Anthill(3, 3, {ROCK: 0}), kind=Kind("rock")), HillError, 'named "rock"'),
        (lambda: Ant(Anthill(3, 3), kind="rock"), ArgumentError, "kind must be of type Kind"),
        (lambda: Anthill(3, 3, {"rock": 1}), ArgumentError, "keys are Kinds"),
        (lambda: Anthill(3, 3, "rock 1"), ArgumentError, "cannot be the text"),
        (lambda: Anthill(6, 7, {ROCK: 30, PREY: 7}, walls=WALLS), HillError, "on 36 free cells"),
        (lambda: Anthill(7, 6, walls=WALLS), HillError, "the walls are 6 x 7"),
        (lambda: Anthill(1, 2, walls=[[0, 2]]), HillError, "walls must hold flags"),
        (lambda: Ant(Anthill(6, 7, walls=WALLS), at=(2, 1)), HillError, "is a wall"),
        (lambda: Ant(Anthill(6, 7, walls=WALLS), (2, 0)).move((2, 1)), HillError, "cannot move"),
        (lambda: Anthill(3, 3, max_ties=0), HillError, "max_ties must be"),
        (lambda: Anthill(3, 3).run(until="two"), ArgumentError, "until must be"),
        (lambda: Anthill(3, 3).run(each=5), ArgumentError, "each must be"),
        (
            lambda: ants.sweep({"rows": 3, "cols": 3, "population": {type("Own", (Ant,), {}): 1}}),
            ArgumentError,
            "for Own, use ants.experiment",
        ),
    ],
)
def test_bad_input_is_refused_by_name(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_the_command_takes_kinds_and_walls(tmp_path):
    text = "\r\n".join(" ".join(".#"[int(cell)] for cell in row) for row in WALLS)
    (tmp_path / "walls.txt").write_text(text, "utf-16")
    flags = ["--walls", tmp_path / "walls.txt", "--seed", 1, "--max-ties", 3, "--until", "one"]
    flags += ["--kind", "hunter:4,throws=3/1/0,moves=hunt,sight=3,fights_own=false"]
    flags += ["--kind", "prey:6,throws=scissors,moves=flee,sight=2"]
    hill = Anthill(6, 7, {HUNTER: 4, PREY: 6}, 1, walls=WALLS, max_ties=3)
    hill.run(until="one")
    result = run_json("ants", *flags)
    assert (result["counts"], result["ticks"]) == (hill.counts, hill.tick)
    film = run(VIRANTS, "ants", *flags, "--watch").stdout
    assert film.endswith(str(hill))
    assert "'s rock beat " in film
    (tmp_path / "walls.txt").write_text("..#\n.o.\n")
    assert_refused(run(VIRANTS, "ants", *flags), "line 2: 'o' is neither")


def test_duels_and_recordings_of_other_kinds_differ():
    hills = [ants.Anthill(4, 4, {ants.Kind(name): 9}, seed=1) for name in "aab"]
    first, same, other = ((hill.record(3), hill.duels) for hill in hills)
    assert np.array_equal(first[1].throws, other[1].throws)
    assert first == same
    assert first[0] != other[0]
    assert first[1] != other[1]


def test_two_classes_of_one_name_are_two_kinds():
    first, second = (type("Mine", (ants.Ant,), {}) for _ in range(2))
    hill = ants.Anthill(9, 9, {first: 2, second: 3, ants.Kind("Mine"): 1}, 1).copy()
    second(hill)
    assert hill.counts == {"Mine #2": 2, "Mine #3": 4, "Mine": 1}
    hill.run(until="one")
    assert hill.tick > 0


def test_assigning_a_setting_says_what_to_call():
    class Mine(ants.Anthill):
        def __init__(self, rows):
            super().__init__(rows, rows)
            self.rows = rows

    hill = ants.Anthill(3, 4, 2, torus=True)
    with pytest.raises(HillError, match=r"torus is fixed .* Anthill.from_array"):
        hill.torus = False
    assert ants.Anthill.from_array(hill.map, **hill.settings).settings == hill.settings
    assert Mine(3).rows == 3
