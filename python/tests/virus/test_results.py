"""The terminal, JSON, Python and the page show one model's figures."""

import html
import math
import pickle
import random
import re
import time

import numpy as np
import pytest
from entries import SMALL_CONTEST, make_contest, picky
from helpers import SMALL, VIRANTS, needs_unix, run, run_json, undated

from virants import ants, plots, virus

pytestmark = pytest.mark.filterwarnings("ignore::virants.errors.ForfeitWarning")


def fickle(share):
    """It forfeits about this share of its games."""

    class Fickle:
        def new_game(self, seat, seed, time_limit):
            self.quits = random.Random(seed).random() < share

        def __call__(self, game):
            return None if self.quits else max(game.gains(), key=game.gains().get)

    return Fickle()


def page_of(result, folder):
    result.save_html(folder / "page.html")
    return html.unescape(undated(folder / "page.html"))


def signed(value, decimals):
    return "-" if math.isnan(value) else f"{value:+.{decimals}f}"


def in_json(value):
    return value if math.isfinite(value) else None


def pairs_of(result, name):
    """The model again, from the records: a bot's leads in each pair, and whether it is whole."""
    games = [one for one in result.records if name in one.bots]
    leads = [one.outcome.lead_for(one.bots.index(name)) for one in games]
    is_whole = [one.fault is None for one in games]
    return [(leads[at : at + 2], all(is_whole[at : at + 2])) for at in range(0, len(games), 2)]


def score_and_lead(result, name):
    pairs = pairs_of(result, name)
    points = [(np.sign(lead) + 1) / 2 for leads, _ in pairs for lead in leads]
    whole = [lead for leads, is_whole in pairs if is_whole for lead in leads]
    return sum(points) / len(points), sum(whole) / len(whole) if whole else math.nan


def some_bots(dice, count):
    makers = ["greedy", "greedy", "random", "territory", 0.3, 0.3, 1]
    return [fickle(one) if one in (0.3, 1) else one for one in dice.choices(makers, k=count)]


def some_options(dice, folder):
    boards = dice.choice([None, None, [virus.Board.random(seed, 4, 5) for seed in range(2)]])
    size = {} if boards else {"rows": 4, "cols": 5}
    return {"pairs": dice.randint(1, 6), "seed": 1, "boards": boards, "out": folder / "g", **size}


@pytest.mark.parametrize("seed", range(20))
def test_the_four_displays_of_a_match_agree(seed, tmp_path):
    dice = random.Random(seed)
    sprt = dice.choice([None, (0, 200)])
    result = virus.match(*some_bots(dice, 2), sprt=sprt, **some_options(dice, tmp_path))
    score, lead = score_and_lead(result, result.bots[0])
    assert result.score == score
    assert result.lead == pytest.approx(lead, nan_ok=True)
    assert math.isfinite(result.elo)
    assert np.sign(result.elo) == np.sign(score - 0.5)
    assert result.elo_interval[0] <= result.elo <= result.elo_interval[1]
    assert pickle.loads(pickle.dumps(result)) == result

    stored = run_json("report", tmp_path / "g", "--html", tmp_path / "report.html")
    assert stored["score"] == score
    assert stored["llr"] == result.llr
    for name, interval in ("lead", result.lead_interval), ("elo", result.elo_interval):
        assert list(stored[name].values()) == list(map(in_json, [getattr(result, name), *interval]))

    page = page_of(result, tmp_path)
    assert page == html.unescape(undated(tmp_path / "report.html"))
    terminal = run(VIRANTS, "report", tmp_path / "g").stdout
    low, high = result.elo_interval
    figures = ["seed 1", f"{score:.1%}", f"Elo {result.elo:+.0f} (95%: {low:+.0f} to {high:+.0f})"]
    low, high = result.lead_interval
    figures += ["no lead" if math.isnan(lead) else f"{lead:+.1f} cells (95%: {low:+.1f} to"]
    figures += [f"ratio {result.llr:.2f}"] if sprt else []
    for display in terminal, repr(result), result._repr_html_(), page:
        assert [figure for figure in figures if figure not in display] == []


@pytest.mark.parametrize("seed", range(20))
def test_the_four_displays_of_a_tournament_agree(seed, tmp_path):
    dice = random.Random(seed)
    bots = dict(zip("edcba", some_bots(dice, dice.randint(2, 5)), strict=False))
    result = virus.tournament(bots, **some_options(dice, tmp_path))
    merits = {}
    for row in result.standings:
        score, lead = score_and_lead(result, row.bot)
        assert row.score == score
        assert row.lead == pytest.approx(lead, nan_ok=True)
        merits[row.bot] = score, -row.forfeits, -math.inf if math.isnan(lead) else lead
    places = [1 + sum(other > merit for other in merits.values()) for merit in merits.values()]
    assert result.standings["place"].tolist() == places == sorted(places)

    stored = run_json("report", tmp_path / "g")["standings"]
    terminal = run(VIRANTS, "report", tmp_path / "g").stdout
    tables = [terminal, repr(result), result._repr_html_(), page_of(result, tmp_path)]
    texts = [" ".join(re.sub("<[^>]*>", " ", table).split()) for table in tables]
    for row, its in zip(result.standings, stored, strict=True):
        assert its["place"] == row.place
        assert its["lead"] == in_json(row.lead)
        assert list(its["elo"].values()) == list(map(in_json, [row.elo, row.low, row.high]))
        counts = f"{row.score:.1%} {row.wins} {row.draws} {row.losses}"
        elo = f"{row.elo:+.0f} {row.low:+.0f} to {row.high:+.0f}"
        line = f"{row.place} {row.bot} {counts} {signed(row.lead, 1)} {row.forfeits} {elo}"
        assert [text for text in texts if line not in text] == []


def test_a_pair_with_a_forfeit_is_left_out_of_the_lead():
    games = []

    def bot(game):
        games.extend([game] * (game.ply < 2))
        return None if len(games) in (1, 2, 4) else min(game.gains())

    result = virus.match(bot, "greedy", 3, 1)
    assert result.forfeits == {"bot": 3}
    assert result.lead == (result.records[4].outcome.lead - result.records[5].outcome.lead) / 2
    assert "without 2 pairs with a forfeit" in repr(result)


def test_the_slowest_move_may_be_a_late_one(tmp_path):
    def late(game):
        time.sleep(0.25)
        return 1

    result = virus.match(late, "greedy", 1, time_limit=0.01, **SMALL)
    slowest = max(record.fault.seconds for record in result.records)
    assert slowest >= 0.25
    assert f"<td>{1000 * slowest:.1f} ms" in page_of(result, tmp_path)


def test_a_sweep_has_a_positive_elo():
    result = virus.match("territory", "random", 3, seed=1)
    assert result.wins == 6
    assert result.elo == pytest.approx(400 * math.log10(23))
    assert virus.match("random", "territory", 3, seed=1).elo == pytest.approx(-result.elo)


def test_equals_share_a_place():
    result = virus.tournament({"b": "greedy", "a": "greedy", "c": lambda game: 1}, 3, 1)
    assert result.standings["place"].tolist() == [1, 1, 3]


def test_playing_a_board_again_narrows_no_interval():
    board = virus.Board.random(1)
    once, tenfold = (virus.tournament(["greedy", "counter"], n, boards=board) for n in (1, 10))
    for column in "elo", "low", "high":
        assert tenfold.standings[column] == pytest.approx(once.standings[column])
    for boards in [board], [board] * 10:
        match = virus.match("greedy", "counter", 10, boards=boards, sprt=(0, 100))
        assert match.lead_interval == (-math.inf, math.inf)
        assert match.accepted is None


def test_an_unfinished_result_says_so(tmp_path):
    journal = tmp_path / "g.jsonl"
    for pairs in 2, 5:
        assert virus.match("greedy", "random", pairs, out=journal, **SMALL).unplayed == 0
    assert "Unfinished" not in repr(virus.MatchResult.load(journal))
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:-3]))
    result = virus.MatchResult.load(journal)
    assert result.unplayed == run_json("report", journal)["unplayed"] == 4
    for display in repr(result), result._repr_html_(), page_of(result, tmp_path):
        assert "Unfinished: 6 of 10 games" in display


@needs_unix
def test_a_contests_journal_gives_the_games_that_count_now(tmp_path):
    folder = make_contest(tmp_path, {"ann.c": picky(1), "bob.c": picky(2)})
    old = virus.contest(folder)
    new = virus.contest(make_contest(folder, {"ann.c": picky(3)}))
    journal = folder / "games.jsonl"
    assert virus.Records.load(journal) == new.records != old.records
    assert list(virus.Records.load(journal, superseded=True)) == [*old.records, *new.records]
    assert virus.Record.load(journal, 1) == new.records[1]
    assert virus.Game.load(journal, game=1) == new.records[1].game
    reviewed = run_json("review", journal, "--nodes", 100)["moves"]
    assert [row["played"] for row in reviewed] == [
        it for one in new.records for it in one.game.moves
    ]
    story = run(VIRANTS, "report", journal, "--game", 3).stdout
    assert f"Game 3, {story}" in run(VIRANTS, "report", journal, "--games").stdout

    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:-1]))
    assert virus.TournamentResult.load(journal).unplayed == 2


@needs_unix
def test_a_contest_plays_all_boards_of_its_file_or_says_so(tmp_path):
    folder = make_contest(tmp_path, {"ann.c": picky(1), "bob.c": picky(2)}, None)
    (folder / "entries" / "bob.c").rename(folder / "bob.c")
    virus.contest(folder, time_limit=5)
    (folder / "bob.c").rename(folder / "entries" / "bob.c")
    virus.Board.save_all([virus.Board.random(seed, 4, 5) for seed in range(12)], folder / "b.txt")
    settings = folder / "contest.toml"
    settings.write_text(settings.read_text().replace('boards = "fresh"', 'boards = "b.txt"'))
    assert len(virus.contest(folder).records) == 24
    settings.write_text(f'{SMALL_CONTEST}boards = "b.txt"')
    assert "leaves out 10 boards of its file" in repr(virus.contest(folder))
    assert "leaves out 10 boards of its file" in (folder / "report.html").read_text("utf-8")


def test_a_plot_of_a_sweep_has_the_true_errors_of_the_runs_that_have_a_value():
    def model(seed, size):
        return {"y": seed % 97} if seed % 3 else {}

    table = ants.experiment(model, {"size": [1, 2]}, 9, seed=1)
    groups = table.to_pandas().groupby("size")["y"]
    assert groups.count().max() < 9
    for given in table, table.to_pandas():
        ax = plots.sweep(given, "size", "y")
        line, _, (bars,) = ax.containers[0]
        assert line.get_ydata().tolist() == pytest.approx(groups.mean().tolist())
        halves = [(high - low) / 2 for (_, low), (_, high) in bars.get_segments()]
        assert halves == pytest.approx((2 * groups.sem()).tolist())
        plots.pyplot.close(ax.figure)
