"""The widgets, driven by the messages that their page sends."""

import re
import threading

import pytest
from helpers import is_running, set_moves, wait_until

from virants import ants, virus, widgets

BOARD = virus.Board.random(3, 6, 7)


def ask(widget, call, given=None):
    return widget._receive(call, given)


def test_play_takes_a_program_and_ends_it_when_closed(script, tmp_path):
    body = f"""
    open({str(tmp_path / "pid")!r}, "w").write(str(os.getpid()))
    play(lambda move: print(move, flush=True))
    time.sleep(60)
    """
    play = widgets.Play(virus.Program(script(body)), BOARD, seat=1)
    play.wait()
    assert play.game.moves == [1]
    assert play._repr_mimebundle_()[0]["image/png"].startswith("iVBOR")
    play.close()
    wait_until(lambda: not is_running((tmp_path / "pid").read_text("utf-8")))


def test_play_survives_a_bad_bot():
    broken = widgets.Play(lambda game: 1 / 0, seat=1)
    broken.wait()
    assert "ZeroDivisionError" in repr(broken)


def test_play_takes_only_the_users_own_move_and_an_undo():
    play = widgets.Play("greedy", BOARD)
    set_moves(play, "12")
    assert play.game.ply == 0
    assert play._view["origin"] != "page"
    set_moves(play, "1")
    play.wait()
    assert play.game.moves == [1, virus.bots.greedy(play.game.at(1))]
    assert play._view["state"]["ply"] == 2
    set_moves(play, "")
    assert play.game.ply == 0


def test_nothing_is_sent_from_a_thread():
    gate, senders = threading.Event(), set()
    play = widgets.Play(lambda game: gate.wait() and 1, BOARD, seat=1)
    play.observe(lambda _: senders.add(threading.current_thread()), "_view")
    asked = {"game": play._view["state"]["game"]}
    assert ask(play, "reply", asked) == {"answer": "thinking"}
    gate.set()
    wait_until(lambda: ask(play, "reply", asked) == {"answer": 1})
    assert "Your move" in repr(play)
    assert senders == {threading.current_thread()}


def test_replay_has_the_review_and_its_picture_has_the_verdict():
    record = virus.play("random", "territory", BOARD, seed=2)
    replay = widgets.Replay(record)
    assert list(replay.review["lost"]) == list(virus.review(record)["lost"])
    row = max(replay.review, key=lambda row: row.lost)
    replay.ply = row.ply
    assert replay.game == record.game.at(row.ply)
    assert f"lost {row.lost:.0f} cells" in repr(replay)
    picture = replay._describe()[1].svg
    assert re.search(f"Ply {row.ply} of.*The move that lost.*ply by ply", picture)


def test_slices_of_thought_reach_what_one_long_solve_does():
    game = virus.Game(virus.Board.random(3, 13, 15))
    replay = widgets.Replay(game)
    transcript = {"game": replay._view["state"]["game"], "opening": 0, "names": ["a", "b"]}
    inquiry = {"transcript": transcript, "ply": 0, "isReviewed": True, "why": None}
    truth = list(virus.solve_moves(game, margin=True)["low"])
    thoughts = []
    while not thoughts or not thoughts[-1]["isFinished"]:
        thoughts.append(ask(replay, "think", {"inquiry": inquiry, "milliseconds": 1})["answer"])
    for thought in thoughts:
        for value, lead in zip(thought["values"], truth, strict=True):
            assert value["low"] <= lead <= value["high"]
            assert not value["isBest"] or lead == max(truth)
    assert [value["low"] for value in thoughts[-1]["values"]] == truth
    assert [value["high"] for value in thoughts[-1]["values"]] == truth


@pytest.mark.filterwarnings("ignore::virants.errors.ForfeitWarning")
def test_replay_tells_of_a_forfeit():
    replay = widgets.Replay(virus.play("greedy", lambda game: 1 / 0, BOARD), nodes=10)
    assert "<lambda> forfeits: it raised ZeroDivisionError" in repr(replay)


def test_a_hill_follows_its_properties():
    widget = widgets.Hill(ants.Anthill(20, 20, 30, seed=1))
    widget.hill.run(5)
    assert "Paused at tick 5" in repr(widget)
    widget.playing, widget.ticks = True, 3
    assert widget._view["playing"]
    ask(widget, "frame")
    assert "Playing at tick 8" in widget._view["status"]
