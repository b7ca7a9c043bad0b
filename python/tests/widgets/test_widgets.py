"""The widgets, driven by the messages that their page sends."""

import threading

import pytest
from helpers import is_running, wait_until

from virants import ants, virus, widgets

BOARD = virus.Board.random(3, 6, 7)


def press(widget, action, value=None):
    widget._receive(action, value)
    return widget._view


def test_play_takes_a_program_and_ends_it_when_closed(script, tmp_path):
    body = f"""
    open({str(tmp_path / "pid")!r}, "w").write(str(os.getpid()))
    play(lambda move: print(move, flush=True))
    time.sleep(60)
    """
    play = widgets.Play(virus.Program(script(body)), BOARD, seat=1)
    play.wait()
    assert play.game.moves == [1]
    assert play._repr_mimebundle_()[0]["image/svg+xml"].startswith("<svg")
    play.close()
    wait_until(lambda: not is_running((tmp_path / "pid").read_text("utf-8")))


def test_play_survives_a_bad_bot():
    broken = widgets.Play(lambda game: 1 / 0, seat=1)
    broken.wait()
    assert "ZeroDivisionError" in repr(broken)


def test_play_asks_before_a_pass():
    play = widgets.Play("greedy", BOARD)
    idle = next(color for color in virus.Color if color not in play.game.gains())
    assert "takes nothing" in press(play, "play", idle)["status"]
    assert play.game.ply == 0
    press(play, "play", idle)
    play.wait()
    assert play.game.moves[0] == idle


def test_nothing_is_sent_from_a_thread():
    gate, senders = threading.Event(), set()
    play = widgets.Play(lambda game: gate.wait() and 1, BOARD, seat=1)
    play.observe(lambda _: senders.add(threading.current_thread()), "_view")
    assert press(play, "poll")["busy"]
    gate.set()
    wait_until(lambda: not press(play, "poll")["busy"])
    assert "Your move" in play._view["status"]
    assert senders == {threading.current_thread()}


def test_replay_goes_to_a_blunder_and_shows_the_better_move():
    record = virus.play("random", "territory", BOARD, seed=2)
    replay = widgets.Replay(record, nodes=10**6)
    replay.wait()
    worst = [row for row in replay.review if row.lost >= 4 or row.before != row.after]
    assert [one["ply"] for one in replay._view["chart"]["blunders"]] == [row.ply for row in worst]
    assert replay._view["chart"]["whose"] == "random"
    view, row = press(replay, "blunder", -1), worst[-1]
    assert replay.ply == row.ply
    assert f"{virus.Color(row.best).name.capitalize()} is better" in view["status"]
    assert len(view["rings"]) == replay.game.gains()[row.best]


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
    assert "Playing at tick 8" in press(widget, "frame")["status"]
