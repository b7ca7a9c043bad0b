"""The widgets in a real JupyterLab."""

import json
import os
import re
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from jupyter_client import BlockingKernelClient
from playwright.sync_api import expect

CELL = """
import os, threading, time
from virants import ants, virus, widgets
gate = threading.Event()
def bot(game):
    gate.wait()
    return virus.bots.greedy(game)
play = widgets.Play(bot, virus.Board.random(1))
replay = widgets.Replay(virus.play("territory", "greedy", seed=1), nodes=3000)
anthill = widgets.Hill(ants.Anthill(10, 24, 30, seed=1))
def dawdler(game):
    time.sleep(0 if os.path.exists("hurry") else 0.02)
    return 1
virus.match(dawdler, "greedy", 180, rows=4, cols=5)
display(play, replay, anthill)
"""


def eventually(find):
    deadline = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def command(page, name, **arguments):
    run = "([name, arguments_]) => { window.jupyterapp.commands.execute(name, arguments_) }"
    page.evaluate(run, [name, arguments])


def screenshots(page, name):
    for theme in ("Dark", "Light") if (folder := os.environ.get("SCREENSHOTS")) else ():
        command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
        page.wait_for_timeout(2500)
        page.screenshot(path=f"{folder}/{name}-{theme}.png")


@pytest.fixture
def lab(tmp_path, cell):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "test.ipynb")
    folders = {
        f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("RUNTIME", "CONFIG", "DATA")
    }
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--ip=127.0.0.1",
        "--expose-app-in-browser",
    ]
    command += ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--allow-root"] * (os.geteuid() == 0)
    env = {**os.environ, **folders, "JUPYTER_TOKEN": secrets.token_hex()}
    with subprocess.Popen(command, cwd=tmp_path, env=env) as server:
        try:
            files = (tmp_path / "RUNTIME").glob
            about = json.loads(
                eventually(lambda: "".join(f.read_text() for f in files("jpserver-*.json")))
            )
            yield about["url"], about["token"]
        finally:
            server.terminate()
            # JupyterLab can deadlock as it shuts down.
            try:
                server.wait(20)
            except subprocess.TimeoutExpired:
                server.kill()


@pytest.fixture
def page(lab, chromium):
    url, token = lab
    page = chromium.new_page()
    page.set_viewport_size({"width": 1300, "height": 1900})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{url}lab/tree/test.ipynb?token={token}")
    expect(page.get_by_text("| Idle")).to_be_visible()
    command(page, "notebook:run-all-cells")
    yield page
    assert all(request.startswith((url, "blob:", "data:")) for request in requests)


@pytest.fixture
def holds(page, tmp_path):
    """Waits until an expression is true in the notebook's kernel."""
    client = BlockingKernelClient()
    client.load_connection_file(str(next((tmp_path / "RUNTIME").glob("kernel-*.json"))))
    client.start_channels()

    def is_true(code):
        reply = client.execute("", user_expressions={"it": code}, reply=True, timeout=60)
        return reply["content"]["user_expressions"]["it"]["data"]["text/plain"] == "True"

    yield lambda code: eventually(lambda: is_true(code))
    client.stop_channels()


def press(widget, name):
    widget.get_by_role("button", name=name, exact=name.istitle()).click()


def play_a_game(play, anthill, holds):
    press(play, "green")
    # The kernel answers, and so does another widget, while the bot is held in mid-thought.
    expect(play.get_by_role("status")).to_contain_text("thinking")
    press(anthill, "Step")
    holds("play.game.moves == [2] and anthill.hill.tick == 1")
    holds("gate.set() is None")
    expect(play.get_by_role("status")).to_contain_text("Your move")
    # Cell (15, 2), which the first player now touches, is blue.
    holds("bool(play.game.colors[15, 2] == 3 and play.game.owners[15, 2] == -1)")
    board, cell = play.locator(".virants-picture"), {"x": 94, "y": 386}
    board.hover(position=cell)
    expect(play.locator(".virants-preview circle").first).to_be_visible()
    board.click(position=cell)
    holds("play.game.ply == 4 and play.game.moves[2] == 3")
    press(play, "Undo")
    holds("play.game.ply == 2")

    # The bot answers between the two clicks.
    play.get_by_role("button", name="blue").dblclick(delay=100)
    press(play, "Hint")
    expect(play.get_by_role("status")).to_contain_text("Hint:")
    assert "takes nothing" not in play.inner_text()
    holds("play.game.ply == 4")
    play.press("1")
    holds("play.game.ply == 6 and play.game.moves[4] == 1")


def step_through_a_game(page, replay, holds):
    expect(replay.locator(".virants-chart")).to_contain_text("Lead of territory")
    replay.get_by_role("slider").fill("20")
    holds("replay.ply == 20")
    press(replay, "Next")
    holds("replay.game.ply == 21")
    replay.get_by_role("slider").focus()
    for key, ply in ("ArrowLeft", 20), ("Home", 0), ("ArrowRight", 1):
        page.keyboard.press(key)
        holds(f"replay.ply == {ply}")
    page.keyboard.press("ArrowDown")
    expect(replay.get_by_role("status")).to_contain_text("is better")
    expect(replay.locator(".virants-better circle").first).to_be_visible()


def run_a_hill(anthill, holds):
    press(anthill, "Play")
    holds("anthill.playing and anthill.hill.tick > 3")
    press(anthill, "Pause")
    holds("not anthill.playing")
    holds("setattr(anthill, 'ticks', 64) or setattr(anthill, 'playing', True) is None")
    expect(anthill.get_by_role("status")).to_contain_text("Finished")


def saved_outputs(page, path, last_text):
    def read():
        command(page, "docmanager:save")
        page.wait_for_timeout(300)
        outputs = [output.data for output in nbformat.read(path, 4).cells[0].outputs]
        return outputs if outputs and last_text in outputs[-1]["text/plain"] else None

    return eventually(read)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("cell", [CELL], ids=["games"])
def test_the_widgets_work_and_outlast_their_kernel(page, holds, tmp_path):
    expect(page.locator(".jp-OutputArea")).to_contain_text("/360")
    (tmp_path / "hurry").touch()
    expect(page.locator(".virants")).to_have_count(3)
    play, replay, anthill = page.locator(".virants").all()
    play_a_game(play, anthill, holds)
    step_through_a_game(page, replay, holds)
    run_a_hill(anthill, holds)
    screenshots(page, "live")

    bar, *stills = saved_outputs(page, tmp_path / "test.ipynb", "Finished")
    assert bar == {}
    assert [sorted(still) for still in stills] == [["image/png", "image/svg+xml", "text/plain"]] * 3
    assert "is better" in stills[1]["text/plain"]
    holds(f"'you: %d cells' % play.game.owned[0] in {stills[0]['image/svg+xml']!r}")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.session.kernel.restart()")
    expect(page.locator(".virants")).to_have_count(0)
    page.reload()
    expect(page.locator(".jp-OutputArea-output img:visible")).to_have_count(3)
    assert page.locator(".jp-OutputArea").inner_text().strip() == ""
    screenshots(page, "reopened")


LABORATORY = """
from virants import ants, widgets
kinds = {ants.Kind(sign, throws=sign, moves="hunt"): 12 for sign in ("rock", "scissors", "paper")}
walls = [[col == 11 and row > 2 for col in range(24)] for row in range(10)]
hill = ants.Anthill(10, 24, kinds, seed=1, walls=walls)
recording = hill.copy().record(20)
eco = ants.Ecosystem(200, 200, swap=1.2, seed=1)
eco.run(300)
display(widgets.Hill(hill), widgets.Hill(recording), widgets.Hill(eco))
"""


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("cell", [LABORATORY], ids=["laboratory"])
def test_a_fight_is_seen_and_sliders_move(page, holds):
    expect(page.locator(".virants")).to_have_count(3)
    hill, recording, eco = page.locator(".virants").all()
    press(hill, "One ant")
    expect(hill.get_by_role("status")).to_contain_text("moves from")
    press(hill, "Step")
    expect(hill.locator(".virants-picture")).to_contain_text(re.compile(r"\d+'s \w+ beat \d+'s"))
    expect(hill.get_by_text("\N{MULTIPLICATION SIGN}").first).to_be_visible()

    recording.get_by_label("frame").fill("4")
    expect(recording.get_by_role("status")).to_contain_text("tick 4")

    press(eco, "Play")
    eco.get_by_label("swap").click()
    holds("9 < eco.settings['swap'] < 11 and eco.time > 302")
    press(eco, "Pause")
    eco.get_by_label("kill").fill("1.5")
    expect(eco).to_contain_text("kill 1.5")
    screenshots(page, "laboratory")
