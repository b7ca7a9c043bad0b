import copy
import pickle
from collections import Counter

import numpy as np
import pytest
from helpers import SAMPLES, assert_stops_on_ctrl_c

from virants import ants
from virants.ants import Ant, Anthill
from virants.errors import FileError, HillError, VirantsError


def test_the_constructor_draws_a_free_number_and_a_free_cell():
    hill = Anthill(27, 37, seed=1)
    made = [Ant(hill) for _ in range(999)]
    assert sorted(hill.map.flat) == list(range(1, 1000))
    assert all(hill.map[ant.position] == ant.id and hill.ants[ant.id] is ant for ant in made)
    with pytest.raises(HillError, match="the map is full"):
        Ant(hill)


def test_the_last_cells_and_numbers_are_drawn_uniformly():
    def last_but_two(seed):
        ant = Ant(Anthill.from_array([[1, 0, 3, 4], [0, 6, 0, 8]], seed, max_id=8))
        return ant.id, ant.position

    counts = Counter(map(last_but_two, range(4500)))
    assert len(counts) == 9
    assert all(400 < count < 600 for count in counts.values())


def test_move_writes_the_new_cell_and_clears_the_old():
    hill = Anthill(3, 3, seed=1)
    ant = Ant(hill, at=(0, 0))
    ant.move(to=(0, 1))
    assert hill.map.tolist() == [[0, ant.id, 0], [0, 0, 0], [0, 0, 0]]
    with pytest.raises(HillError, match="not a free neighboring cell"):
        ant.move(to=(2, 2))
    ant.move()
    assert ant.position in {(0, 0), (0, 2), (1, 1)}
    assert hill.tick == 0


def test_play_fills_game_and_the_p_by_2_throws():
    hill = Anthill.from_array([[7, 9]], seed=4)
    assert hill.game[7][9] == 0
    rounds = hill.ants[7].play()
    *ties, (mine, theirs) = rounds.throws.tolist()
    assert all(one == other for one, other in ties)
    assert (hill.game[7][9], hill.game[9, 7]) == (mine, theirs)
    assert hill.winner.id == (7 if mine % 3 + 1 == theirs else 9)
    assert rounds == hill.duels
    assert rounds.ants.tolist() == [[7, 9]] * len(rounds)


def test_the_destructor_clears_the_map_and_the_dead_stay_dead():
    hill = Anthill.from_array([[1, 2]], seed=1, max_id=2)
    both = hill.ants
    both[1].play()
    winner = hill.winner
    dead = both[3 - winner.id]
    assert hill.game[winner.id][dead.id] != 0
    with Ant(hill) as heir:
        assert (heir.id, dead.alive, dead.position) == (dead.id, False, None)
        assert hill.game[winner.id][heir.id] == hill.game[heir.id][winner.id] == 0
        before = hill.copy()
        dead.move(), dead.destroy()
        assert (len(dead.play()), hill) == (0, before)
    assert not heir.alive
    assert np.count_nonzero(hill.map) == 1


@pytest.mark.parametrize(
    ("shape", "neighbors", "expected"),
    [
        ((1, 1), 8, 0),
        ((1, 2), 4, 1),
        ((2, 2), 4, 2),
        ((2, 2), 8, 3),
        ((1, 5), 8, 2),
        ((2, 5), 8, 5),
    ],
)
def test_neighbors_on_a_narrow_torus_are_distinct_and_equally_likely(shape, neighbors, expected):
    full = Anthill(*shape, shape[0] * shape[1], neighbors=neighbors, torus=True)
    assert {len(set(ant.neighbors)) for ant in full.ants.values()} == {expected}

    def step(seed):
        ant = Ant(Anthill(*shape, seed=seed, neighbors=neighbors, torus=True), at=(0, 0))
        ant.hill.step()
        return ant.position

    counts = Counter(map(step, range(600 * max(expected, 1))))
    assert len(counts) == max(expected, 1)
    assert all(500 < count < 700 for count in counts.values())


def test_the_records_agree():
    hill = Anthill(12, 15, 60, seed=2)
    hill.run(3)
    late = Ant(hill)
    assert hill.run() == hill.winner
    lives, history = hill.lives, hill.history
    assert (lives[-1].id, lives[-1].born) == (late.id, 3)
    assert lives["wins"].sum() == (lives["killer"] > 0).sum() == 60
    assert (history[0].population, history[-1].population, len(history)) == (60, 1, hill.tick + 1)
    assert hill.duels.tick[-1] == lives["died"].max() == hill.tick
    assert list(hill.duels.to_pandas()) == ["tick", "who", "whom", "throw", "reply"]
    for array in hill.map, hill.duels.throws, lives["id"], pickle.loads(pickle.dumps(lives))["id"]:
        assert not array.flags.writeable


def test_recording_never_changes_the_run():
    plain, recorded, stepped = (Anthill(40, 40, 30, seed=5) for _ in range(3))
    plain.run()
    film = recorded.record(every=7)
    assert recorded == plain
    assert (film.ticks[-1], len(film.to_pandas())) == (plain.tick, np.count_nonzero(film.frames))
    stepped.run(14)
    assert (film.frames[2] == stepped.map).all()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, (995, 8091, 1358)),
        ({"neighbors": 8, "torus": True}, (797, 2634, 1333)),
        ({"fights": "group", "max_id": 10**9}, (218420677, 4059, 1661)),
    ],
)
def test_a_seed_gives_the_same_run_in_every_release(options, expected):
    hill = Anthill(60, 50, 900, seed=1, **options)
    assert (hill.run().id, hill.tick, len(hill.duels)) == expected


@pytest.mark.parametrize(
    ("neighbors", "expected"), [(4, (9735, 1596081, 45028)), (8, (2066, 609135, 45076))]
)
def test_so_does_one_on_a_big_map(neighbors, expected):
    hill = Anthill(500, 530, 30_000, seed=1, neighbors=neighbors, max_id=30_000)
    assert (hill.run().id, hill.tick, len(hill.duels)) == expected


@pytest.mark.parametrize("ticks", [0, 3, 1001])
def test_a_loaded_pickled_or_copied_hill_goes_on_the_same(tmp_path, ticks):
    hill = Anthill(80, 80, 600, seed=3)
    hill.run(ticks)
    hill.save(tmp_path / "hill")
    clones = Anthill.load(tmp_path / "hill"), pickle.loads(pickle.dumps(hill)), copy.copy(hill)
    for one in hill, *clones:
        Ant(one)
        one.run()
    assert all(clone == hill and clone.duels == hill.duels for clone in clones)
    assert [path.name for path in tmp_path.iterdir()] == ["hill"]


@pytest.mark.parametrize(
    ("name", "size"), [("anthill-1.bin", (30, 30, 20)), ("anthill-1-big.bin", (500, 530, 90))]
)
def test_a_checkpoint_of_version_1_opens_and_goes_on(name, size):
    hill, again = Anthill.load(SAMPLES / name), Anthill(*size, seed=1)
    assert hill.tick == 150
    assert (hill.run().id, hill.duels) == (again.run().id, again.duels)


def test_a_damaged_checkpoint_is_refused_by_name(tmp_path):
    whole, path = (SAMPLES / "anthill-1.bin").read_bytes(), tmp_path / "bad.hill"
    flips = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in range(len(whole))]
    for content in [*flips, *(whole[:at] for at in range(len(whole))), whole + b"\n"]:
        path.write_bytes(content)
        with pytest.raises(FileError, match=r"bad\.hill: this"):
            Anthill.load(path)


def test_ctrl_c_leaves_the_hill_whole():
    hill = Anthill(3000, 3000, 50_000, seed=1, max_id=10**6)
    assert_stops_on_ctrl_c(hill.run)
    hill.step()
    again = Anthill(3000, 3000, 50_000, seed=1, max_id=10**6)
    again.run(hill.tick)
    assert again == hill


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Anthill(0, 5), "0 x 5"),
        (lambda: Anthill(10**6, 10**6), "at most"),
        (lambda: Anthill(2.5, 5), "not 2.5"),
        (lambda: Anthill(2, 2, 5), "the map is full"),
        (lambda: Anthill(50, 50, 1000), "raise max_id"),
        (lambda: Anthill(5, 5, -1), "not -1"),
        (lambda: Anthill(5, 5, neighbors=6), "4 or 8"),
        (lambda: Anthill(5, 5, fights="melee"), "melee"),
        (lambda: Anthill(5, 5).run(-1), "not -1"),
        (lambda: Anthill(5, 5).record(every=0), "at least 1"),
        (lambda: Anthill(5, 5).game[1000], "not 1000"),
        (lambda: Anthill.from_array([[1, 1]]), "twice"),
        (lambda: Anthill.from_array([[-1, 1]]), "not -1"),
        (lambda: Anthill.from_array([[0.5]]), "0.5"),
        (lambda: ants.Ant(Anthill(2, 2), at=(2, 0)), "outside"),
        (lambda: ants.Ant(Anthill.from_array([[4, 0]]), at=(0, 0)), "taken by ant 4"),
    ],
)
def test_bad_values_are_named(call, cause):
    with pytest.raises(VirantsError, match=cause):
        call()
