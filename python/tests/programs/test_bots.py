"""A BOT means the same as an argument, in a roster, and as a Python string."""

import copy
import gc
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest
from entries import picky, python_bot
from helpers import SMALL, VIRANTS, assert_refused, needs_unix, run, run_json, write_program

from virants import rl, virus
from virants.errors import ArgumentError, FileError

pytestmark = needs_unix
FLAGS = ["--pairs", 1, "--seed", 1, "--rows", 4, "--cols", 5, "--time-limit", 30]


@pytest.fixture(autouse=True)
def in_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "bot", ["bot.c", "bot.c --deep", "test", "true --deep", "./true style=greedy"]
)
def test_a_bot_plays_the_same_wherever_it_is_named(tmp_path, bot):
    (tmp_path / "bot.c").write_text(picky(1))
    run(VIRANTS, "new", "test", "--language", "c")
    write_program(tmp_path / "true")
    (tmp_path / "roster.txt").write_text(f"{bot}\nthe other = random")
    run_json("tournament", bot, "random", *FLAGS, "--out", "argument.jsonl")
    run_json("tournament", "--roster", "roster.txt", *FLAGS, "--out", "roster.jsonl")
    results = [
        virus.match(bot, "random", 1, time_limit=30, **SMALL),
        virus.tournament("roster.txt", 1, time_limit=30, **SMALL),
        *map(virus.TournamentResult.load, ["argument.jsonl", "roster.jsonl"]),
    ]
    for result in results:
        assert result.forfeits == {}
        assert result.records[0].bots[0] == bot.removeprefix("./")
        assert result.records[0].game == results[0].records[0].game


def test_a_source_gets_its_settings_as_they_are_and_can_open_its_files(tmp_path):
    (tmp_path / "fast").mkdir()
    (tmp_path / "book").write_text("")
    checks = "import sys; assert sys.argv[1] == 'fast'; open(sys.argv[2]); open(sys.argv[3][4:])"
    (tmp_path / "bot.py").write_text(python_bot(checks))
    assert virus.play("bot.py fast book --b=book", "random", time_limit=30).fault is None


def test_a_word_that_is_a_built_in_and_a_bot_here_is_refused(tmp_path):
    (tmp_path / "greedy").mkdir()
    (tmp_path / "greedy" / "notes.txt").write_text("no bot")
    assert virus.play("greedy", "random").fault is None
    (tmp_path / "greedy" / "main.c").write_text(picky(1))
    (tmp_path / "roster.txt").write_text("greedy\nrandom")
    cause = "greedy is both a built-in bot and one in this folder: write ./greedy"
    assert_refused(run(VIRANTS, "match", "greedy", "random"), cause)
    with pytest.raises(ArgumentError, match=cause):
        virus.play("greedy", "random")
    with pytest.raises(FileError, match=f"line 1: {cause}"):
        virus.tournament("roster.txt")
    assert virus.play("./greedy", virus.bots.greedy, time_limit=30).fault is None


def test_a_folder_called_as_an_interpreter_is_does_not_hide_it(tmp_path):
    (tmp_path / "sh").mkdir()
    (tmp_path / "sh" / "main.c").write_text("broken")
    write_program(tmp_path / "go")
    assert virus.play("sh go", "random", time_limit=30).fault is None


def test_a_source_that_does_not_build_shows_the_compilers_words(tmp_path):
    (tmp_path / "bot.c").write_text("int main() { return missing; }")
    (tmp_path / "roster.txt").write_text("bot.c\nrandom")
    for call in lambda: virus.play("bot.c", "random"), lambda: virus.tournament("roster.txt"):
        with pytest.raises(ArgumentError, match=r"(?s)bot\.c: it does not build.*missing"):
            call()


def test_a_build_serves_pools_and_copies_and_is_then_removed(tmp_path, monkeypatch):
    (tmp_path / "bot.c").write_text(picky(1))
    (builds := tmp_path / "builds").mkdir()
    monkeypatch.setenv("TMPDIR", str(builds))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert virus.match("bot.c", "random", 2, 1, 30, executor=pool).forfeits == {}
    env = copy.deepcopy(rl.gym_env("bot.c", seat=1))
    gc.collect()
    env.reset(seed=1)
    assert env.game.ply == 1
    env.close()
    del env
    gc.collect()
    assert list(builds.glob("virants-*")) == []


def test_a_batch_says_which_bots_it_takes():
    with pytest.raises(ArgumentError, match=r"not 'engine:100': rl\.vector_env takes any bot"):
        virus.Batch(4, opponent="engine:100")
