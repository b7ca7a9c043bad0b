"""What release 0.1 stored. Its samples in `testdata` are never made again."""

import dataclasses
import json
import pickle
import shutil

import promises
import pytest
import released
from helpers import ROOT, SAMPLES, SMALL, needs_unix, run_json

from virants import ants, virus
from virants.errors import FileError

RELEASE = ROOT / "testdata" / "release-0.1"


def test_results_stay_plain_dataclasses():
    board = virus.Board.random(1, 4, 5)
    fault = virus.Record.load(SAMPLES / "record-1.json").fault
    outcome = virus.play("greedy", "random", board, seed=1).outcome
    for value, word in (virus.solve(board), "result"), (outcome, "reason"), (fault, "kind"):
        assert type(getattr(value, word)) is str
        assert word in json.loads(json.dumps(dataclasses.asdict(value)))
        assert pickle.loads(pickle.dumps(value)) == value
    analysis = dataclasses.asdict(virus.Engine(nodes=99).analyze(virus.Game(board)))
    assert [type(analysis[name]) for name in ("result", "move", "line")] == [
        str,
        virus.Color,
        tuple,
    ]


@needs_unix
def test_pickles_open():
    before, now = pickle.loads((RELEASE / "objects.pickle").read_bytes()), promises.objects()
    assert repr(before.pop("engine")) == repr(now.pop("engine"))
    for objects in before, now:
        objects["batch"].step([0, 1, 2])
        objects["batch"] = list(objects["batch"])
        objects["random"] = [objects["random"](virus.Game(now["board"])) for _ in range(20)]
        objects["hill"].run(50)
        objects["text"] = repr(objects["record"]), objects["match"].records.table()
        # Since then these have gained kinds, fights and places, and a sweep's Elo is no bound.
        objects["match"] = dataclasses.replace(objects["match"], elo=0)
        duels, recording, tournament = map(objects.pop, ["duels", "recording", "tournament"])
        objects["duels"] = duels.tick.tolist(), duels.ants.tolist(), duels.throws.tolist()
        objects["recording"] = recording.ticks.tolist(), recording.frames.tolist()
        objects["tournament"] = tournament.records, tournament.cross_table, tournament.ratings
    assert before == now


def test_a_board_opens():
    assert virus.Board.load(SAMPLES / "board.txt") == virus.Board.random(1)


def test_a_checkpoint_of_scripted_ants_opens_and_goes_on():
    hill = ants.Anthill.load(SAMPLES / "anthill-1-scripted.bin", allow_pickle=True)
    again = promises.scripted_hill()
    assert list(map(repr, hill.ants.values())) == list(map(repr, again.ants.values()))
    hill.run(200)
    again.run(200)
    assert hill == again


@pytest.mark.parametrize(
    ("sample", "bot"),
    [
        ("match-1-function.jsonl", released.highest),
        pytest.param("match-1-program.jsonl", ["sh", "-c", released.SHELL_BOT], marks=needs_unix),
    ],
    ids=["function", "program"],
)
def test_a_journal_of_a_match_resumes_and_extends(tmp_path, sample, bot):
    bot = bot if callable(bot) else virus.Program(bot, cwd="/")
    journal = tmp_path / sample
    shutil.copy(SAMPLES / sample, journal)
    with pytest.raises(FileError, match="resume=True"):
        virus.match(bot, "random", 3, out=journal, **SMALL)
    result = virus.match(bot, "random", 3, out=journal, resume=True, **SMALL)
    assert result.played == 2
    assert b"crc" not in journal.read_bytes()
    assert result == virus.match(bot, "random", 3, **SMALL)
    assert journal.read_bytes().startswith((SAMPLES / sample).read_bytes())


@needs_unix
def test_a_journal_of_a_function_in_a_file_resumes_and_extends(tmp_path):
    text = (SAMPLES / "match-1-file.jsonl").read_text("utf-8")
    (tmp_path / "games.jsonl").write_text(text)
    (tmp_path / "bot.py").write_text(released.FILE_BOT)
    command = "match bot.py:move random --pairs 3 --rows 4 --cols 5 --out games.jsonl --resume"
    result = run_json(*command.split(), cwd=tmp_path)
    whole = virus.match(lambda game: min(game.gains()), "random", 3, **SMALL)
    assert (result["wins"], result["lead"]["value"]) == (whole.wins, whole.lead)
    assert (tmp_path / "games.jsonl").read_text("utf-8").startswith(text)


def test_a_journal_of_engines_resumes_and_extends(tmp_path):
    sample = SAMPLES / "tournament-1-engine.jsonl"
    bots = [virus.Engine(nodes=1000, memory_mb=8), "engine", "random"]
    journal = shutil.copy(sample, tmp_path)
    with pytest.raises(FileError, match="its memory was 8 MiB, and is now 256 MiB"):
        virus.tournament([virus.Engine(nodes=1000), *bots[1:]], 2, out=journal, **SMALL)
    with pytest.raises(FileError, match="from another release"):
        virus.tournament(bots, 2, out=journal, **SMALL)
    result = virus.tournament(bots, 2, out=journal, resume=True, **SMALL)
    assert (len(result.records), result.records[:6]) == (12, list(virus.Records.load(sample)))
