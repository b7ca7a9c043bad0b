"""Ecosystems with reactions, walls and habitats, and what a study needs of them."""

import pickle
import random

import numpy as np
import plain_ecosystem
import pytest
from helpers import SAMPLES, VIRANTS, assert_refused, run, run_json
from PIL import Image

from virants import plots, widgets
from virants.ants import Ecosystem
from virants.errors import HillError, VirantsError

HUNT = {"hare + empty -> hare + hare": 1, "lynx + hare -> lynx + lynx": 2, "lynx -> empty": 0.5}
COLICIN = {f"empty + {it} -> {it} + {it}": 1 for it in "CSR"} | {
    "C -> empty": 1 / 3,
    "S -> empty": 1 / 4,
    "R -> empty": 10 / 32,
    "S + C -> empty + C": 3 / 4,
}


def refuge(**options):
    rows, cols = np.indices((12, 20))
    reactions = HUNT | {"lynx -> empty": [0.5, 3]}
    land = {"walls": (cols == 9) & (rows > 2), "habitat": cols > 9}
    return Ecosystem(12, 20, **{"reactions": reactions, "swap": 0.5, "seed": 1} | land | options)


def random_settings(rng, reactions):
    rows, cols = rng.choice([(2, 2), (1, 4), (1, 5)])
    names = ["empty", "a", "b"]

    def rates():
        return [rng.choice([0, 0.3, 1, 1.7]) for _ in range(2)]

    def side(cells):
        return " + ".join(rng.choices(names, k=cells))

    sizes = rng.choices([1, 2, 2, 2], k=reactions)
    return {
        "rows": rows,
        "cols": cols,
        "species": names[1:],
        "reactions": {f"{side(cells)} -> {side(cells)}": rates() for cells in sizes},
        "swap": rng.choice([[0, 0], rates()]),
        "neighbors": rng.choice([4, 8, "all"]),
        "torus": rng.random() < 0.5,
        "walls": np.arange(rows * cols).reshape(rows, cols) == rng.randrange(2 * rows * cols),
        "habitat": np.reshape([0, 1, *rng.choices([0, 1], k=rows * cols - 2)], (rows, cols)),
    }


@pytest.mark.parametrize("seed", range(12))
def test_random_reactions_have_the_means_of_their_markov_chain(seed):
    settings = random_settings(random.Random(seed), 8)
    settings["reactions"] |= {text: [0.2, 0.3] for text in ("empty -> a", "a -> b", "b -> empty")}
    history = Ecosystem(**settings, seed=seed).record(100_000, every=25).history[1:]
    for name, expected in zip("ab", plain_ecosystem.mean_counts(settings), strict=True):
        error = history[name].std() / np.sqrt(len(history))
        assert history[name].mean() == pytest.approx(expected, abs=4 * error)


def test_a_run_with_no_limit_ends_just_when_the_counts_cannot_change():
    rng = random.Random(1)
    settled = 0
    for seed in range(300):
        settings = random_settings(rng, 0)
        settings["reactions"] = {
            "a + b -> a + a": [rng.choice([0, 1]), 1],
            "a + a -> a + empty": [rng.choice([0, 1]), 0],
        }
        eco = Ecosystem(**settings, seed=seed)
        can_change = plain_ecosystem.can_counts_change(settings, tuple(eco.map.flat))
        settled += not can_change
        before = eco.counts.tolist()
        eco.run()
        assert (eco.counts.tolist() != before) == can_change
        assert not plain_ecosystem.can_counts_change(settings, tuple(eco.map.flat))
    assert 50 < settled < 250


def test_the_shorthand_is_a_way_to_write_reactions():
    reactions = {}
    for own, prey, kill in zip("abc", "bca", [1, 0.5, 2], strict=True):
        reactions[f"{own} + {prey} -> {own} + empty"] = kill
        reactions[f"{own} + empty -> {own} + {own}"] = 1
    written = Ecosystem(30, 30, reactions=reactions, swap=1.2, seed=1)
    short = Ecosystem(30, 30, kill=[1, 0.5, 2], species=list("abc"), swap=1.2, seed=1)
    assert written.record(20) == short.record(20)


def test_colicin_keeps_three_strains_only_where_they_stay_local():
    runs = [Ecosystem(150, 150, reactions=COLICIN, neighbors=8, seed=seed) for seed in range(8)]
    for local in runs:
        local.run(1000)
    # The shares are those of one run of a plain simulation, and runs differ by about 0.05.
    shares = np.array([local.counts for local in runs]) / 150**2
    assert shares.min() > 0
    assert shares.mean(axis=0) == pytest.approx([0.25, 0.13, 0.29], abs=0.05)
    mixed = Ecosystem(50, 50, reactions=COLICIN, neighbors="all", seed=1)
    mixed.run(1000, until="one")
    assert np.count_nonzero(mixed.counts) == 1


def test_walls_hold_nothing_and_zones_have_their_own_rates():
    eco = refuge(reactions={"hare -> empty": [0, 5]}, swap=0)
    before = eco.map
    eco.run()
    assert not before[eco.walls].any()
    assert (eco.map[:, :10] == before[:, :10]).all()
    assert not eco.map[:, 10:].any()
    assert eco.empty + eco.counts.sum() + eco.walls.sum() == 12 * 20


def test_a_species_that_can_come_back_is_not_lost():
    eco = Ecosystem.from_array([[0, 0]], reactions={"empty -> a": 1, "a -> empty": 5}, seed=1)
    with pytest.raises(HillError, match=r'bring "a" back.*max_time'):
        eco.run(until="loss")
    eco.run(50, until="loss")
    assert eco.time == 50
    assert set(eco.history["a"]) >= {0, 1}
    epidemic = Ecosystem(9, 9, reactions={"S + I -> I + I": 1, "I -> R": 1}, swap=1, seed=1)
    epidemic.run()
    assert epidemic.history["I"][-1] == 0


def test_settings_copies_and_checkpoints_go_on_alike(tmp_path):
    eco = refuge()
    assert Ecosystem.from_array(eco.map, **eco.settings, seed=1) == eco
    eco.run(2.5)
    eco.set_rates(reactions={"hare->lynx": 0.01})
    eco.save(tmp_path / "eco")
    copies = [Ecosystem.load(path) for path in (tmp_path / "eco", SAMPLES / "ecosystem-2.bin")]
    copies.append(pickle.loads(pickle.dumps(eco)))
    for one in eco, *copies:
        one.run(3)
    assert copies == [eco] * 3
    with pytest.raises(HillError, match="rows is 12, but the map has 1"):
        Ecosystem.from_array([[1] * 20], **eco.settings)


def test_set_rates_changes_only_what_it_names():
    eco = refuge()
    eco.set_rates(mobility=0.01, reactions={"lynx+hare -> lynx+lynx": 0})
    assert eco.settings["swap"] == 4.8
    assert list(eco.settings["reactions"].values()) == [1, 0, [0.5, 3]]
    before = eco.copy()
    for bad in {"kill": 1}, {"swap": 1, "reactions": {"fox -> empty": 1}}:
        with pytest.raises(HillError):
            eco.set_rates(**bad)
    assert eco == before
    eco.run(100)
    assert eco.history["lynx"][-1] == 0


def test_watching_a_run_leaves_it_the_same():
    whole, watched, recorded, stopped = (refuge() for _ in range(4))
    whole.run(5.5)
    times = []
    watched.run(5.5, each=lambda eco: times.append(eco.time))
    recording = recorded.record(5.5, every=2)
    stopped.run(until=lambda eco: eco.time >= 3)
    assert times == [1, 2, 3, 4, 5, 5.5]
    assert watched == recorded == whole
    assert recording.times.tolist() == [0, 2, 4, 5.5]
    assert (recording.frames[-1] == whole.map).all()
    assert recording.picture().svg == whole.picture().svg
    assert stopped.time == 3
    with pytest.raises(HillError, match="larger every="):
        whole.record(1e9)


def test_a_schedule_of_rates_goes_on_while_the_map_is_frozen():
    eco = Ecosystem.from_array([[1, 1]], reactions={"a + empty -> a + a": 1}, seed=1)
    eco.run(30, each=lambda eco: eco.time == 10 and eco.set_rates(reactions={"a -> empty": 9}))
    assert eco.history["a"][[10, 30]].tolist() == [2, 0]


@pytest.mark.parametrize("torus", [True, False])
def test_the_correlation_is_that_of_pairs_in_rows_and_columns(torus):
    eco = refuge(torus=torus)
    eco.run(3)
    is_open = ~eco.walls
    parts = np.array([(eco.map == it) - (eco.map[is_open] == it).mean() for it in (1, 2)])

    def covariance(distance):
        products = []
        for row, col in np.argwhere(is_open):
            for down, right in (distance, 0), (0, distance):
                other = (row + down) % 12, (col + right) % 20
                is_pair = down <= 6 if torus else other == (row + down, col + right)
                if is_pair and is_open[other]:
                    products.append(parts[:, row, col] @ parts[:, *other])
        return np.mean(products)

    expected = [covariance(distance) / covariance(0) for distance in range(11)]
    assert eco.correlation()["correlation"] == pytest.approx(expected)
    assert np.isnan(Ecosystem.from_array([[1, 1]]).correlation()["correlation"]).all()


def test_names_stay_text_wherever_they_are_shown(tmp_path):
    names = ["<b>_x", "time"]
    eco = refuge(species=names, reactions={"<b>_x + time -> time + time": 1})
    assert eco.history.columns == ["time", "empty", "<b>_x", "time_"]
    assert "<b>" not in eco.picture().svg
    for subject in eco, eco.record(0):
        assert [text.get_text() for text in plots.population(subject).get_legend().texts] == names
    assert str(eco).count("#") == eco.walls.sum()
    plots.animate(eco.record(2), tmp_path / "eco.gif")
    with Image.open(tmp_path / "eco.gif") as gif:
        assert gif.n_frames == 3


def test_each_rate_has_a_slider():
    eco = refuge()
    widget = widgets.Hill(eco)
    sliders = [slider["name"] for slider in widget._view["rates"]]
    assert len(sliders) == 5
    for value, name in enumerate(sliders):
        widget._receive("rate", {"name": name, "value": value})
    assert list(eco.settings["reactions"].values()) == [0, 1, [2, 3]]
    assert eco.settings["swap"] == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hare => lynx", "one arrow"),
        ("hare -> lynx -> empty", "one arrow"),
        ("lynx ->", "lacks a name"),
        ("hare -> hare + hare", "different lengths"),
        ("a + a + a -> b + b + b", "more than two"),
        ("hare -> 2 hare", "one word"),
        ("hare <-> lynx", "one word"),
        ("lynx -> Empty", "small letters"),
        ("hare + wall -> hare + hare", "holds nothing"),
        ("lynx->empty", "given twice"),
    ],
)
def test_a_bad_reaction_is_refused_with_its_text(text, cause):
    with pytest.raises(HillError, match=cause) as refusal:
        refuge(reactions=HUNT | {text: 1})
    assert text in str(refusal.value)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"species": ["hare", "fox"]}, '"lynx", which is neither empty nor a species: hare, fox'),
        ({"species": ["hare", "hare"]}, "given twice"),
        ({"species": "hare"}, "a number or a list of names"),
        ({"species": 3}, "the reactions name 2"),
        ({"reactions": {"a -> b": -1}}, 'rate of "a -> b" must be from 0'),
        ({"reactions": {"a -> b": "1"}}, 'as the rate of "a -> b"'),
        ({"reactions": {"a -> b": [1, 2, 3]}}, '"a -> b" .* each of the 2 zones, but has 3'),
        ({"reactions": ["a -> b"]}, "reactions must be of type Mapping"),
        ({"habitat": None}, "there is no habitat"),
        ({"habitat": [[0, 1]]}, "the habitat is 1 x 2, but the map is 12 x 20"),
        ({"habitat": np.full((12, 20), -1)}, r"\(0, 0\) has -1"),
        ({"walls": [[0, 1]]}, "the walls are 1 x 2, but the map is 12 x 20"),
        ({"kill": 1}, "give kill or reactions, not both"),
        ({"beats": np.eye(2)}, "give beats or reactions, not both"),
        ({"reactions": None, "species": 2, "kill": [1, 0]}, "each species or for each zone"),
    ],
)
def test_other_bad_input_is_refused_by_name(options, cause):
    with pytest.raises(VirantsError, match=cause):
        refuge(**options)


def test_the_command_takes_reactions_and_walls(tmp_path):
    eco = refuge(reactions=HUNT, habitat=None)
    lines = ["".join(".#"[is_wall] for is_wall in row) for row in eco.walls.tolist()]
    (tmp_path / "walls").write_text("\n".join(lines))
    flags = ["--walls", tmp_path / "walls", "--swap", 0.5, "--seed", 1, "--max-time", 4]
    flags += [f"--reaction={text}: {rate}" for text, rate in HUNT.items()]
    eco.run(4)
    report = run_json("ecosystem", *flags)
    assert report["counts"] == eco.counts.tolist()
    assert report["reactions"] == HUNT
    assert run(VIRANTS, "ecosystem", *flags).stdout.endswith(str(eco))
    assert "a colon and its rate" in run(VIRANTS, "ecosystem", "--reaction", "a -> b").stderr
    assert_refused(run(VIRANTS, "ecosystem", "--reaction", "a -> b + b: 1"), "different lengths")
