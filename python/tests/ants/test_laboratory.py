"""What a scripted ant can do, and what a student sees."""

import copy
import gc
import pickle

import numpy as np
import pytest
from PIL import Image

from virants import plots, widgets
from virants.ants import Ant, Anthill, Kind, Throw
from virants.errors import HillError

ROCK, SCISSORS = Kind("rock", throws="rock"), Kind("scissors", throws="scissors")


class Diarist(Ant):
    def note(self, duty):
        vars(self.hill).setdefault("diary", []).append((self.hill.tick, self.id, duty))

    def move(self, to=None):
        self.note("move")
        super().move(to)

    def play(self):
        self.note("play")
        return super().play()

    def destroy(self):
        self.note("destroy")


class Mourned(Ant):
    def destroy(self):
        self.was_told = True


class Gambler(Ant):
    def choose_move(self, free):
        return self.rng.choice([self.position, *free])


def test_a_run_calls_a_subclasss_own_duties():
    hill = Anthill(8, 8, {Diarist: 12, Ant: 6}, seed=1)
    hill.run()
    for life in hill.lives[hill.lives["kind"] == "Diarist"]:
        duties = [(tick, duty) for tick, number, duty in hill.diary if number == life.id]
        last_tick = life.died if life.died >= 0 else hill.tick
        whole = [(tick, duty) for tick in range(1, last_tick) for duty in ("move", "play")]
        assert duties[: len(whole)] == whole
        assert duties.count((life.died, "destroy")) == (life.died >= 0)


def test_being_told_of_a_loss_does_not_change_the_run():
    told, plain = Anthill(20, 20, {Mourned: 30}, seed=2), Anthill(20, 20, 30, seed=2)
    everyone = list(told.ants.values())
    assert told.run().id == plain.run().id
    for column in "tick", "ants", "throws":
        assert np.array_equal(getattr(told.duels, column), getattr(plain.duels, column))
    assert [hasattr(ant, "was_told") for ant in everyone] == [not ant.alive for ant in everyone]


def test_a_duty_may_breed_but_not_tick_and_the_newborn_wait():
    class Queen(Ant):
        def move(self, to=None):
            Queen(self.hill)

        def play(self):
            with pytest.raises(HillError, match="running already"):
                self.hill.step()

    hill = Anthill(9, 9, {Queen: 2}, seed=1)
    hill.run(3)
    assert hill.history["population"].tolist() == [2, 4, 8, 16]


def test_an_error_in_a_duty_says_whose_and_the_hill_goes_on():
    kind = type("Clumsy", (Ant,), {"play": lambda self: 1 / 0})
    hill = Anthill(5, 5, {kind: 4}, seed=1)
    with pytest.raises(ZeroDivisionError) as caught:
        hill.run()
    assert caught.value.__notes__[0].startswith("in play of <Clumsy")
    del kind.play
    assert hill.run() is not None


def test_an_ants_generator_is_seeded_and_saved_and_it_may_stay(tmp_path):
    hill, twin = (Anthill(9, 9, {Gambler: 9}, seed=1) for _ in range(2))
    turns = list(hill.turns())
    assert {turn.origin == turn.destination for turn in turns} == {True, False}
    hill.save(tmp_path / "hill")
    loaded = Anthill.load(tmp_path / "hill", allow_pickle=True)
    assert hill.run().id == twin.run().id == loaded.run().id
    assert hill == twin == loaded
    assert len({ant.rng.random() for ant in Anthill(9, 9, 9, seed=1).ants.values()}) == 9


@pytest.mark.parametrize(("neighbors", "torus"), [(4, False), (4, True), (8, False), (8, True)])
@pytest.mark.parametrize(("side", "count"), [(9, 40), (9, 3), (520, 900)])
def test_near_lists_those_within_reach_nearest_first(neighbors, torus, side, count):
    everyone = Anthill(side, side, count, 1, neighbors=neighbors, torus=torus).ants.values()
    for ant, radius in zip(everyone, [0, 1, 2, 4, 5, 20, 10**12], strict=False):
        gaps = np.abs(np.array([other.position for other in everyone]) - ant.position)
        gaps = np.minimum(gaps, side - gaps) if torus else gaps
        steps = dict(zip(everyone, gaps.sum(1) if neighbors == 4 else gaps.max(1), strict=True))
        near = ant.near(radius)
        assert set(near) == {other for other in everyone if 0 < steps[other] <= radius}
        assert [steps[other] for other in near] == sorted(steps[other] for other in near)


def test_a_subclass_may_use_the_new_names_for_its_own_ends():
    class Own(Ant):
        def __init__(self, hill):
            self.kind, self.rng, self.near = "soldier", 5, []
            super().__init__(hill)

    hill = Anthill(5, 5, {Own: 4}, seed=1)
    hill.counts = hill.kinds = hill.turns = None
    assert (hill.run().kind, hill.history.columns[2:], hill.copy().kinds) == (
        "soldier",
        ["Own"],
        None,
    )


def test_an_attribute_on_a_native_ant_is_kept(tmp_path):
    hill = Anthill(5, 5, 3, seed=1)
    number = min(hill.ants)
    earlier = hill.ants[number]
    hill.ants[number].energy = 5
    assert earlier.energy == 5
    del earlier
    gc.collect()
    hill.save(path := tmp_path / "hill")
    copies = (
        copy.copy(hill),
        pickle.loads(pickle.dumps(hill)),
        Anthill.load(path, allow_pickle=True),
    )
    assert [one.ants[number].energy for one in (hill, *copies)] == [5] * 4


def test_serials_tell_apart_two_ants_of_one_number():
    hill = Anthill(1, 2, max_id=2, seed=1)
    Ant(hill, kind=ROCK)
    for _ in range(2):
        Ant(hill, kind=SCISSORS).play()
    assert hill.lives["id"][1] == hill.lives["id"][2]
    assert hill.lives["killer_serial"].tolist() == [-1, 0, 0]


def test_turns_are_the_same_tick_as_step_however_they_are_broken_off():
    hill, stepped = (Anthill(12, 12, {ROCK: 9, Gambler: 9, Diarist: 9}, seed=3) for _ in range(2))
    for _ in range(10):
        turns = list(hill.turns())
        stepped.step()
        assert hill == stepped
        assert sum(len(turn.duels) for turn in turns) == (hill.duels.tick == hill.tick).sum()
    next(hill.turns())
    hill.step()
    stepped.step()
    assert hill == stepped


def test_a_fight_is_told_and_drawn():
    hill = Anthill(1, 3, seed=1, max_id=5000)
    rock = Ant(hill, (0, 0), kind=Kind("rock", throws=Throw.ROCK, moves="stay"))
    scissors = Ant(hill, (0, 2), kind=SCISSORS)
    assert "nobody has thrown" in str(hill.game)
    turn = next(turn for turn in hill.turns() if turn.ant == scissors)
    sentence = f"Tick 1: ant {scissors.id}'s scissors loses to ant {rock.id}'s rock."
    assert str(turn) == f"Ant {scissors.id} moves from (0, 2) to (0, 1).\n  {sentence}"
    assert str(hill.duels[0]) == str(hill.duels[-1:][0]) == sentence
    svg = hill.picture().svg
    for text in f"{rock.id}'s rock beat {scissors.id}'s scissors", "rock: 1", f">{rock.id}<", "×":
        assert text in svg
    array = np.array(hill.game)
    assert (array[rock.id, scissors.id], array[scissors.id, rock.id], array.sum()) == (1, 2, 3)
    rows = [line.split() for line in str(hill.game).splitlines()[2:]]
    numbers = sorted([rock.id, scissors.id])
    assert rows == [[str(who), *map(str, array[who, numbers])] for who in numbers]
    with pytest.raises(IndexError, match="1 rounds"):
        hill.duels[1]


def test_a_kinds_name_stays_text():
    hill = Anthill(4, 4, {Kind("<b>$\\x$\x1b[2J"): 2, Kind("_"): 2}, seed=1)
    assert "&lt;b&gt;" in hill.picture().svg
    assert "\x1b" not in hill.picture().svg + str(hill) + repr(hill.history) + repr(hill.lives)
    assert "<b>" not in hill.history._repr_html_()
    ax = plots.population(hill)
    ax.figure.canvas.draw()
    assert len(ax.get_legend().get_texts()) == 2


def test_a_recording_plays_back(tmp_path):
    hill = Anthill(6, 6, {ROCK: 4, SCISSORS: 6}, seed=1, walls=np.eye(6)[::-1] * np.eye(6)[0])
    first = hill.picture()
    recording = pickle.loads(pickle.dumps(hill.record(9, every=3)))
    widget = widgets.Hill(recording)
    assert widget._view["svg"] == first.svg
    widget._receive("seek", 1)
    assert "tick 3" in widget._view["status"]
    assert " beat " in widget._view["svg"]
    widget._receive("seek", 99)
    assert widget._view["status"].startswith("Finished")
    plots.animate(recording, tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as gif:
        assert gif.n_frames == len(recording)
