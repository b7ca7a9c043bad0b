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
from boards import button, color, expect_position, expect_values
from jupyter_client import BlockingKernelClient
from playwright.sync_api import expect

from virants import virus

RECORD = virus.play("greedy", "territory", virus.Board.random(5, 8, 10))

CELL = """
import os, threading, time
from virants import ants, virus, widgets
gate = threading.Event()
def bot(game):
    gate.wait()
    return virus.bots.greedy(game)
play = widgets.Play(bot, virus.Board.random(1))
replay = widgets.Replay(virus.play("greedy", "territory", virus.Board.random(5, 8, 10)))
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
    page.set_viewport_size({"width": 1300, "height": 2400})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{url}lab/tree/test.ipynb?token={token}")
    expect(page.get_by_text("| Idle")).to_be_visible()
    command(page, "notebook:run-all-cells")
    yield page
    page.close()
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
    button(widget, name).click()


def play_a_game(page, play, anthill, holds):
    color(play, 2).click()
    # The kernel answers, and so does another widget, while the bot is held in mid-thought.
    expect(play.get_by_role("status")).to_contain_text("Waiting for bot")
    press(anthill, "Step")
    holds("play.game.moves == [2] and anthill.hill.tick == 1")
    holds("gate.set() is None")
    expect(play.get_by_role("status")).to_contain_text("Your move")
    cell = play.locator("[data-playable='3']").first
    cell.hover()
    expect(play.locator(".vb-ringed").first).to_be_visible()
    cell.click()
    holds("play.game.ply == 4 and play.game.moves[2] == 3")
    expect(play.get_by_role("status")).to_contain_text("Your move")
    press(play, "Undo")
    holds("play.game.ply == 2")

    # The bot answers between the two clicks.
    color(play, 3).dblclick(delay=100)
    holds("play.game.ply == 4")
    expect(play.get_by_role("status")).to_contain_text("Your move")
    # The pointer is enough to give it the keys.
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("1")
    holds("play.game.ply == 6 and play.game.moves[4] == 1")


def analyze_a_game(page, replay, holds):
    expect(replay.locator(".vb-graph")).to_contain_text("for territory")
    replay.get_by_role("slider").fill("6")
    holds("replay.ply == 6")
    press(replay, "Next")
    holds("replay.game.ply == 7")
    expect_values(replay, RECORD.game.at(7))
    branch = RECORD.game.at(7).after(RECORD.game.moves[7] % 5 + 1)
    page.keyboard.press(str(int(branch.moves[-1])))
    expect_values(replay, branch)
    holds(f"replay.game.moves == {list(map(int, branch.moves))}")
    holds("setattr(replay, 'ply', 2) is None")
    expect_position(replay, RECORD.game.at(2))
    with page.expect_download() as download:
        press(replay, "Save as a page")
    assert "variations=" in download.value.path().read_text("utf-8").split('"opens"')[1][:500]
    replay.get_by_role("button", name="The move that lost").click()
    expect(replay.get_by_role("status")).to_contain_text("was best")


def run_a_hill(anthill, holds):
    press(anthill, "Play")
    holds("anthill.playing and anthill.hill.tick > 3")
    press(anthill, "Pause")
    holds("not anthill.playing")
    holds("setattr(anthill, 'ticks', 64) or setattr(anthill, 'playing', True) is None")
    expect(anthill.get_by_role("status")).to_contain_text("Finished")


def kernel_call(page, name):
    page.evaluate(f"jupyterapp.shell.currentWidget.sessionContext.{name}")


def saved_outputs(page, path, is_current):
    def read():
        command(page, "docmanager:save")
        page.wait_for_timeout(300)
        outputs = [output.data for output in nbformat.read(path, 4).cells[0].outputs]
        return outputs if outputs and is_current(outputs) else None

    return eventually(read)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("cell", [CELL], ids=["games"])
def test_the_widgets_work_and_outlast_their_tab_and_their_kernel(page, holds, tmp_path):
    path = tmp_path / "test.ipynb"
    widgets = page.locator(".virants")
    expect(page.locator(".jp-OutputArea")).to_contain_text("/360")
    (tmp_path / "hurry").touch()
    expect(page.locator(".virants-host")).to_have_count(3)
    play, replay, anthill = widgets.all()
    play_a_game(page, play, anthill, holds)
    analyze_a_game(page, replay, holds)
    run_a_hill(anthill, holds)
    screenshots(page, "live")

    bar, *stills = saved_outputs(page, path, lambda data: "Finished" in data[-1]["text/plain"])
    assert bar == {}
    assert [sorted(still) for still in stills] == [["image/png", "text/plain"]] * 3
    assert re.search(r"Ply \d+ of \d+.*was best", stills[1]["text/plain"])

    command(page, "application:close")
    expect(widgets).to_have_count(0)
    command(page, "docmanager:open", path="test.ipynb")
    press(replay, "Start")
    holds("replay.ply == 0")
    assert widgets.count() == 3

    saved_outputs(page, path, lambda data: "Ply 0 " in data[2]["text/plain"])
    page.reload()
    expect(play.get_by_role("status")).to_contain_text("Your move")
    color(play, 4).press("Enter")
    holds("play.game.ply == 8")
    saved_outputs(page, path, lambda data: "Ply 8. Your move" in data[1]["text/plain"])

    kernel_call(page, "shutdown()")
    expect(widgets).to_have_count(0)
    page.set_viewport_size({"width": 500, "height": 2400})
    pictures = page.locator(".jp-OutputArea-output img:visible")
    expect(pictures).to_have_count(3)
    assert pictures.evaluate_all(
        "all => all.every((it) => it.width <= it.parentElement.clientWidth)"
    )
    assert page.locator(".jp-OutputArea").inner_text().strip() == ""
    screenshots(page, "reopened")


LABORATORY = """
import time
from ipywidgets import VBox
from virants import ants, widgets
kinds = {ants.Kind(sign, throws=sign, moves="hunt"): 12 for sign in ("rock", "scissors", "paper")}
walls = [[col == 11 and row > 2 for col in range(24)] for row in range(10)]
hill = ants.Anthill(10, 24, kinds, seed=1, walls=walls)
recording = hill.copy().record(20)
eco = ants.Ecosystem(200, 200, swap=1.2, seed=1)
eco.run(300)
class Sleeper(ants.Ant):
    def choose_move(self, *arguments):
        open("asleep", "w").close()
        time.sleep(600)
dozing = widgets.Hill(ants.Anthill(4, 4, {Sleeper: 2}, seed=1))
display(widgets.Hill(hill), widgets.Hill(recording), widgets.Hill(eco), VBox([dozing]))
"""


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("cell", [LABORATORY], ids=["laboratory"])
def test_a_fight_is_seen_sliders_move_and_an_interrupt_pauses(page, holds, tmp_path):
    expect(page.locator(".virants-host")).to_have_count(3)
    expect(page.locator(".virants")).to_have_count(4)
    hill, recording, eco, dozing = page.locator(".virants").all()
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
    for _ in range(3):
        eco.get_by_label("kill").press("ArrowRight")
    expect(eco).to_contain_text("kill 1.53")
    screenshots(page, "laboratory")

    press(dozing, "Play")
    eventually((tmp_path / "asleep").exists)
    # Clicks that the kernel is too busy for are dropped.
    for _ in range(3):
        press(hill, "Step")
    expect(hill).to_have_class(re.compile("virants-stalled"))
    page.wait_for_timeout(3100)
    kernel_call(page, "session.kernel.interrupt()")
    expect(dozing.get_by_role("status")).to_contain_text("Paused")
    expect(hill).not_to_have_class(re.compile("virants-stalled"))
    press(hill, "Faster")
    expect(hill.get_by_role("status")).to_contain_text("a frame: 4")
    holds("hill.tick == 1")

    # One inside another widget has no picture to give way to.
    kernel_call(page, "session.kernel.restart()")
    expect(page.locator(".virants")).to_have_count(1)
    expect(page.locator(".virants")).to_have_class(re.compile("virants-gone"))
