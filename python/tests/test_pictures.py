import io
import pickle
import sys
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from helpers import run
from matplotlib import pyplot
from PIL import Image

from virants import ants, plots, virus
from virants.errors import ArgumentError

matplotlib.use("agg")
RECORD = virus.play("greedy", "random", virus.Board.random(1, 6, 7), seed=1)
GAME = RECORD.game.at(6)


def texts(picture):
    return [node.text for node in ElementTree.fromstring(picture.svg).iterfind(".//{*}text")]


def test_a_game_shows_each_healthy_digit_the_score_and_the_mover():
    *digits, first, second = texts(GAME.picture())
    assert sorted(map(int, digits)) == sorted(GAME.colors[GAME.owners < 0])
    assert first == f"first player: {GAME.owned[0]} cells, to move"
    assert second == f"second player: {GAME.owned[1]} cells"


@pytest.mark.parametrize("layout", ["odd-r", "even-r"])
def test_cells_that_touch_are_drawn_side_by_side(layout):
    game = virus.Game(GAME.board, virus.Rules(layout=layout))
    cells = map(tuple, np.argwhere(game.owners < 0))
    labels = ElementTree.fromstring(game.picture().svg).iterfind(".//{*}text")
    places = sorted((int(at.get("y")), int(at.get("x"))) for at in labels if at.text.isdigit())
    centers = dict(zip(cells, places, strict=True))
    for cell, (x, y) in centers.items():
        near = {other for other, (u, v) in centers.items() if 0 < np.hypot(u - x, v - y) < 30}
        assert near == set(game.neighbors(cell)) & centers.keys()


def test_everything_saves_as_svg_and_png(tmp_path):
    subjects = [GAME.board, GAME, RECORD, virus.Engine(nodes=99).analyze(GAME)]
    pictures = [subject.picture() for subject in [*subjects, ants.Anthill(5, 6, 7)]]
    overlays = ["territory", "frontier", "distances", GAME.frontier(), np.full((6, 7), 0.25)]
    pictures += [GAME.picture(overlay) for overlay in overlays]
    assert len({picture.svg for picture in pictures}) == len(pictures)
    for picture in pictures:
        picture.save(tmp_path / "a.svg")
        pickle.loads(pickle.dumps(picture)).save(tmp_path / "a.png")
        width = int(ElementTree.parse(tmp_path / "a.svg").getroot().get("width"))
        with Image.open(tmp_path / "a.png") as image:
            assert image.width == 2 * width


def test_pictures_stay_small():
    assert len(virus.Game(virus.Board.random(1, 16, 32)).picture("territory").svg) < 50_000
    assert len(virus.Game(virus.Board.random(1, 16, 32))._repr_svg_()) < 40_000
    hill = ants.Anthill(1000, 1000, 100_000, seed=1, max_id=10**6)
    assert hill._repr_svg_() is None
    assert len(hill._repr_png_()) < 150_000


def test_names_stay_text():
    name = "<script>&$x^$\0"
    result = virus.tournament({name: "greedy", "b": "random"}, 1, seed=1)
    assert any("<script>&$x^$?" in text for text in texts(result.records[0].picture()))
    result = virus.tournament({name[:-1]: "greedy", "b": "random"}, 1, seed=1)
    plots.ratings(result).figure.canvas.draw()
    pyplot.close("all")


@pytest.mark.parametrize("overlay", ["heat", np.zeros((2, 2)), np.full((6, 7), "a")])
def test_a_bad_overlay_is_named(overlay):
    with pytest.raises(ArgumentError, match="an overlay is"):
        GAME.picture(overlay)


def test_plots_draw_the_data_on_the_given_axes():
    _, (a, b, c, d) = pyplot.subplots(4)
    hill, review = ants.Anthill(9, 9, 20, seed=1), virus.review(RECORD.game, nodes=10**6)
    hill.run()
    table = ants.sweep({"rows": [4, 8], "cols": [4, 8], "population": 5}, 20, seed=1)
    assert plots.board(GAME, ax=a).images
    assert plots.lead(review, 1, b) is b
    assert sum(len(line.get_xdata()) for line in b.lines[3:]) == (review["lost"] >= 1).sum() > 0
    assert plots.population(hill, c).lines[0].get_xydata()[-1].tolist() == [hill.tick, 1]
    assert (
        plots.sweep(table, "rows", by="cols", ax=d).lines[0].get_ydata()[0]
        == table["ticks"][:20].mean()
    )
    pyplot.close("all")


def test_animations(tmp_path):
    hill = ants.Anthill(20, 20, 20, seed=1)
    for subject, frames in (GAME, 7), (hill, 5):
        plots.animate(subject, tmp_path / "film.gif", frames=5)
        with Image.open(tmp_path / "film.gif") as image:
            assert image.n_frames == frames
    assert hill.tick == 0


def test_a_gif_names_the_bots_and_stays_on_the_result(tmp_path):
    frames = []
    for name in "Маша", "Петя":
        record = virus.tournament({name: "greedy", "b": "random"}, 1, 1, rows=4, cols=5).records[0]
        plots.animate(record, tmp_path / "film.gif")
        with Image.open(tmp_path / "film.gif") as image:
            assert image.info["duration"] == 120
            image.seek(image.n_frames - 1)
            assert image.info["duration"] == 3000
            frames.append(np.asarray(image.convert("RGB")))
    assert not np.array_equal(*frames)


def test_a_gif_shows_what_the_pictures_show(tmp_path):
    game = virus.Game(virus.Board.random(1), moves="2134513")
    plots.animate(game, tmp_path / "film.gif")
    with Image.open(tmp_path / "film.gif") as film:
        for ply in range(game.ply + 1):
            film.seek(ply)
            still = Image.open(io.BytesIO(game.at(ply).picture().png)).convert("RGB")
            difference = np.asarray(film.convert("RGB"), int) - np.asarray(still, int)
            assert np.abs(difference).max() < 64


def test_an_overlay_of_fractions_has_its_values_and_a_scale():
    values = np.linspace(-0.5, 0.5, 42).reshape(6, 7)
    shown = texts(GAME.picture(values))
    assert "-0" not in shown
    assert len(set(shown)) > 20
    assert shown[-4:-2] == ["-.50", ".50"]


def test_a_caption_shows_the_cells_that_were_handed_over():
    game = virus.Game.parse("X X O\n1 X X\n")
    assert texts(game.picture())[-2:] == [
        "first player: 5 cells (1 handed over), won",
        "second player: 1 cell",
    ]


def test_an_untrusted_notebook_has_a_png_to_show():
    analysis = virus.Engine(nodes=99).analyze(GAME)
    for subject in GAME.board, GAME, RECORD, analysis, GAME.picture(), ants.Anthill(5, 6, 7):
        assert subject._repr_png_().startswith(b"\x89PNG")


def test_extras_are_optional_and_named():
    code = """
import sys
for name in "matplotlib pandas anywidget pettingzoo gymnasium PIL".split():
    sys.modules[name] = None
import virants
from virants import ants, virus
result = virus.match("greedy", "random", 2)
assert result._repr_html_() and result.records[0].picture().png and virus.Batch(2).reset()
for use in "virants.plots", "virants.widgets", "virants.rl", "result.to_pandas()":
    try:
        eval(use)
    except ImportError as error:
        print(str(error).split()[-1])
"""
    notebook, rl = '"virants[notebook]"', '"virants[rl]"'
    assert run(sys.executable, "-c", code).stdout.split() == [notebook, notebook, rl, notebook]
    code = "import sys, virants.virus; print({'matplotlib', 'pandas'} & set(sys.modules))"
    assert run(sys.executable, "-c", code).stdout == "set()\n"
