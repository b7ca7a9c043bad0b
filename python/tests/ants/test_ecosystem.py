import pickle

import numpy as np
import pytest
from helpers import SAMPLES, VIRANTS, assert_refused, assert_stops_on_ctrl_c, run, run_json
from PIL import Image

from virants import plots, widgets
from virants.ants import Anthill, Ecosystem
from virants.errors import FileError, VirantsError


def test_its_parts_agree():
    eco = Ecosystem(20, 30, mobility=0.001, species=4, seed=1)
    eco.run(7.5)
    assert (eco.map.dtype, eco.map.shape, eco.time) == (np.uint8, (20, 30), 7.5)
    assert np.bincount(eco.map.ravel()).tolist() == [eco.empty, *eco.counts]
    assert eco.history["time"].tolist() == [*range(8), 7.5]
    assert list(vars(eco.history[-1]).values()) == [7.5, eco.empty, *eco.counts]
    assert (eco.settings["swap"], eco.settings["kill"]) == (1.2, [1] * 4)
    twin = Ecosystem(**eco.settings, seed=eco.seed)
    twin.run(7.5)
    assert twin == eco


def test_a_checkpoint_goes_on_as_the_run_does(tmp_path):
    eco = Ecosystem(37, 40, swap=1.2, seed=1)
    eco.run(50)
    eco.save(tmp_path / "eco")
    copies = [Ecosystem.load(path) for path in (tmp_path / "eco", SAMPLES / "ecosystem-1.bin")]
    copies += [eco.copy(), pickle.loads(pickle.dumps(eco))]
    for one in eco, *copies:
        one.run(3)
    assert copies == [eco] * 4
    with pytest.raises(FileError, match="not an anthill"):
        Anthill.load(tmp_path / "eco")
    with pytest.raises(FileError, match="not an ecosystem"):
        Ecosystem.load(SAMPLES / "anthill-1.bin")


def test_until_stops_at_the_very_draw():
    eco = Ecosystem(8, 8, convert=1, seed=1)
    before = eco.copy()
    eco.run(until="loss")
    before.run(eco.time - 0.5 / 64)
    assert (eco.empty, eco.counts.min(), before.counts.min()) == (0, 0, 1)
    eco.run(until="one")
    assert sorted(eco.counts) == [0, 0, 64]


def test_each_run_until_a_loss_waits_for_its_own():
    eco = Ecosystem(8, 8, convert=1, species=5, seed=1)
    for left in 4, 3:
        eco.run(until="loss")
        assert np.count_nonzero(eco.counts) == left


def test_a_rate_that_is_left_out_is_one_unless_cells_convert():
    assert Ecosystem(3, 3, kill=0.5).settings["breed"] == [1] * 3
    assert Ecosystem(3, 3, breed=0.5).settings["kill"] == [1] * 3
    assert Ecosystem(3, 3, kill=0.5, convert=1).settings["breed"] == [0] * 3


def test_mobility_is_the_constant_of_diffusion():
    side, mobility, time = 41, 2e-4, 10
    start = np.zeros((side, side), int)
    start[20, 20] = 1
    squares = []
    for seed in range(1000):
        eco = Ecosystem.from_array(start, convert=0, mobility=mobility, seed=seed)
        eco.run(time)
        squares.append(((np.argwhere(eco.map) - 20) ** 2).sum() / side**2)
    assert np.mean(squares) == pytest.approx(4 * mobility * time, rel=0.12)


@pytest.mark.parametrize(
    ("name", "remedy"), [("swap", r"set_rates\(swap="), ("torus", "from_array"), ("walls", "from_")]
)
def test_assigning_a_setting_says_what_to_call(name, remedy):
    eco = Ecosystem(3, 3)
    eco.note = "mine"
    with pytest.raises(AttributeError, match=remedy):
        setattr(eco, name, 50)


def test_a_run_ends_when_nothing_more_can_happen():
    apart = Ecosystem.from_array([[1, 0, 2, 0]], breed=0)
    apart.run(1e9)
    assert apart.time == 0
    peaceful = Ecosystem(9, 9, swap=1, beats=np.zeros((3, 3)), seed=1)
    peaceful.run()
    assert (peaceful.empty, peaceful.counts.all()) == (0, True)


def test_a_long_history_stays_bounded():
    eco = Ecosystem.from_array([[1, 2]], kill=0, breed=0, swap=1, seed=1)
    eco.run(1e6)
    assert (2048 <= len(eco.history) <= 4097, eco.history["time"][-1]) == (True, 1e6)


def test_ctrl_c_leaves_it_whole():
    eco = Ecosystem(300, 300, swap=1, seed=1)
    twin = eco.copy()
    assert_stops_on_ctrl_c(eco.run)
    last_time = int(eco.time) + 2
    for one in eco, twin:
        one.run(last_time - one.time)
    assert eco == twin


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kill": -1}, "kill must be from 0"),
        ({"breed": [1, np.nan, 1]}, "breed must be from 0 .* not NaN"),
        ({"swap": np.inf}, "swap must be from 0"),
        ({"mobility": -1}, "mobility must be from 0"),
        ({"convert": "1"}, "as convert"),
        ({"swap": [1, 1, 1]}, "swap is a list, .* but there is no habitat"),
        ({"kill": 0, "breed": 0}, "are all zero"),
        ({"kill": [1, 1]}, "one for each of the 3 species"),
        ({"swap": 1, "mobility": 1}, "not both"),
        ({"species": 16}, "species must be from 2 to 15"),
        ({"beats": np.eye(4)}, "beats must be 3 x 3 .* is 4 x 4"),
        ({"beats": [[0, 1], [1]]}, "beats must have rows of one length"),
        ({"beats": 2 * np.eye(3)}, "beats must hold flags"),
        ({"neighbors": 6}, "neighbors must be 4, 8 or"),
        ({"cells": [[0, 4]]}, r"\(0, 1\) has 4"),
    ],
)
def test_bad_input_is_refused_by_name(options, cause):
    with pytest.raises(VirantsError, match=cause):
        Ecosystem.from_array(**{"cells": [[1, 2]], **options})


@pytest.mark.parametrize("bad", [{"max_time": -1}, {"max_time": np.nan}, {"until": "all"}])
def test_so_is_a_bad_end(bad):
    with pytest.raises(VirantsError, match=f"{next(iter(bad))} must be"):
        Ecosystem(3, 3).run(**bad)


def test_it_is_drawn_plotted_and_animated(tmp_path):
    eco = Ecosystem.from_array([[1, 2, 3], [0, 0, 1]] * 5, seed=1)
    eco.picture().save(tmp_path / "eco.png")
    with Image.open(tmp_path / "eco.png") as image:
        colors = [image.getpixel((20 + 20 * col, 20 + 20 * row)) for row, col in np.ndindex(2, 3)]
    assert [colors.index(color) for color in colors] == [0, 1, 2, 3, 3, 0]
    plots.animate(eco, tmp_path / "eco.gif", frames=3)
    with Image.open(tmp_path / "eco.gif") as gif:
        assert (gif.n_frames, eco.time) == (3, 0)
    eco.run(2)
    assert [line.get_ydata()[-1] for line in plots.population(eco).lines] == eco.counts.tolist()


def test_a_slider_keeps_the_species_shares_and_refuses_all_zero():
    eco = Ecosystem(9, 9, convert=[1, 2, 4], seed=1)
    widget = widgets.Hill(eco)
    widget._receive("rate", {"name": "convert", "value": 0})
    assert "all zero" in widget._view["status"]
    widget._receive("rate", {"name": "convert", "value": 2})
    widget._receive("step", None)
    assert (eco.settings["convert"], eco.time) == ([0.5, 1, 2], 1)


def test_the_command_gives_what_python_gives():
    flags = "--rows 20 --cols 30 --convert 0.2,0.5,0.3 --neighbors 8 --no-torus --seed 1"
    flags = [*flags.split(), "--max-time", 4.5]
    eco = Ecosystem(20, 30, convert=[0.2, 0.5, 0.3], neighbors=8, torus=False, seed=1)
    eco.run(4.5)
    assert run_json("ecosystem", *flags)["counts"] == eco.counts.tolist()
    film = run(VIRANTS, "ecosystem", *flags, "--watch").stdout
    assert (film.endswith(str(eco)), film.count("time")) == (True, 5)
    assert run_json("ecosystem", "--max-time", 0)["swap"] == 2
    assert_refused(run(VIRANTS, "ecosystem", "--kill", -1), "kill must be from 0")
