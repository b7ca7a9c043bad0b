import copy
import pickle

import pytest
from helpers import assert_stops_on_ctrl_c

from virants.ants import Ant, Anthill, Throw
from virants.errors import FileError, HillError


class Stubborn(Ant):
    def choose_move(self, free):
        return free[0]

    def choose_throw(self, opponents):
        return Throw.ROCK


class Grudging(Ant):
    def __init__(self, hill):
        super().__init__(hill)
        self.met = set()

    def choose_throw(self, opponents):
        self.met |= set(opponents)
        return 1 + len(self.met) % 3


def thrower(hill, at, sign):
    return type("Thrower", (Ant,), {"choose_throw": lambda self, opponents: sign})(hill, at)


def test_hooks_decide_and_may_read_the_hill():
    seen = []

    class Watcher(Stubborn):
        def choose_move(self, free):
            seen.append((self.hill.tick, self.hill.map[self.position] == self.id, free))
            return super().choose_move(free)

    ant = Watcher(hill := Anthill(3, 3, seed=1), at=(2, 0))
    hill.step()
    assert (seen, ant.position) == ([(1, True, [(1, 0), (2, 1)])], (1, 0))


def test_a_fight_tied_100_times_is_abandoned_and_ctrl_c_ends_the_run():
    hill = Anthill(1, 2, seed=1)
    one, _ = Stubborn(hill), Stubborn(hill)
    assert (len(one.play()), hill.population) == (100, 2)
    assert (hill.run(max_ticks=2), len(hill.duels)) == (None, 500)
    assert_stops_on_ctrl_c(hill.run)
    hill.step()
    assert hill.population == 2


def test_a_group_round_puts_out_the_beaten_and_the_rest_go_on():
    hill = Anthill(3, 3, seed=1, fights="group")
    signs = {(1, 1): 2, (0, 1): 1, (1, 0): 1, (2, 1): 2}
    actor, *others = (thrower(hill, at, sign) for at, sign in signs.items())
    assert len(actor.play()) == 6 + 100
    assert [ant.alive for ant in (actor, *others)] == [False, True, True, False]
    assert hill.lives["wins"].tolist() == [0, 2, 2, 0]


@pytest.mark.parametrize("hook", ["choose_move", "choose_throw"])
@pytest.mark.parametrize(
    ("misdeed", "error", "cause"),
    [
        (lambda ant: 1 / 0, ZeroDivisionError, "division"),
        (lambda ant: None, HillError, "returned None"),
        (lambda ant: (99, 99), HillError, r"returned \(99, 99\)"),
        (lambda ant: (ant.position[0] ^ 1, ant.position[1] ^ 1), HillError, "returned"),
        (lambda ant: 4, HillError, "returned 4"),
        (lambda ant: ant.destroy(), HillError, "cannot be changed"),
        (lambda ant: ant.move(), HillError, "cannot be changed"),
        (lambda ant: ant.hill.step(), HillError, "cannot be changed"),
        (lambda ant: Ant(ant.hill), HillError, "cannot be changed"),
    ],
)
def test_a_bad_hook_leaves_the_hill_whole_and_able_to_go_on(hook, misdeed, error, cause):
    hill = Anthill(12, 12, seed=2)
    kind = type("Bad", (Ant,), {hook: lambda self, options: misdeed(self)})
    bad = [kind(hill) for _ in range(10)]
    natives = [Ant(hill) for _ in range(10)]
    with pytest.raises(error, match=cause):
        hill.run()
    assert sorted(hill.map[hill.map > 0]) == list(hill.ants)
    bad[0].destroy()
    setattr(kind, hook, getattr(Ant, hook))
    assert hill.run() in [*bad, *natives]


def test_scripted_ants_are_copied_pickled_and_saved_with_their_state(tmp_path):
    hill = Anthill(15, 15, 10, seed=3)
    for _ in range(20):
        Grudging(hill)
    hill.run(4)
    hill.save(path := tmp_path / "hill")
    with pytest.raises(FileError, match="allow_pickle"):
        Anthill.load(path)
    clones = hill.copy(), pickle.loads(pickle.dumps(hill)), Anthill.load(path, allow_pickle=True)
    for one in hill, *clones:
        one.run(300)
    assert all(clone == hill and type(clone.winner) is type(hill.winner) for clone in clones)


class Follower(Ant):
    __slots__ = ("rank",)


def test_a_long_chain_of_ants_is_copied_pickled_and_saved(tmp_path):
    hill = Anthill(60, 60, seed=1, max_id=9999)
    chain = [Follower(hill) for _ in range(3000)]
    for rank, ant in enumerate(chain):
        ant.rank, ant.leader = rank, chain[(rank + 1) % len(chain)]
    hill.save(path := tmp_path / "hill")
    hills = hill.copy(), pickle.loads(pickle.dumps(hill)), Anthill.load(path, allow_pickle=True)
    heads = [one.ants[chain[0].id] for one in hills]
    for ant in *heads, copy.deepcopy(chain[0]), pickle.loads(pickle.dumps(chain[0])):
        assert ant.hill is not hill
        own = ant.hill.ants
        for original in chain:
            assert (ant is own[original.id], ant.rank) == (True, original.rank)
            ant = ant.leader
    assert copy.copy(chain[0]).leader is chain[1]


class Wary(Ant):
    def __setattr__(self, name, value):
        super().__setattr__(name, value if not hasattr(self, name) else -value)


class OwnReduce(Ant):
    def __reduce__(self):
        maker, arguments, state = super().__reduce__()
        return maker, arguments, state


class OwnSetState(Ant):
    def __setstate__(self, state):
        vars(self).update(state)
        assert self.friend.energy == 7


@pytest.mark.parametrize("kind", [Ant, Wary, OwnReduce, OwnSetState])
def test_a_class_may_decide_how_it_is_copied(tmp_path, kind):
    hill = Anthill(4, 4, seed=1)
    ant, friend = kind(hill), Ant(hill)
    ant.friend, ant.energy, friend.energy = friend, 7, 7
    hill.save(path := tmp_path / "hill")
    hills = hill.copy(), pickle.loads(pickle.dumps(hill)), Anthill.load(path, allow_pickle=True)
    twins = [one.ants[ant.id] for one in hills] + [copy.deepcopy(ant, {id(hill): hill})]
    assert [(twin.energy, twin.friend.energy) for twin in twins] == [(7, 7)] * 4


def test_a_forgotten_super_init_is_named():
    class Hasty(Ant):
        def __init__(self, hill):
            self.energy = 5

    with pytest.raises(HillError, match=r"Hasty.__init__ must first call super\(\)"):
        Hasty(Anthill(3, 3)).move()
