"""The widgets in a real JupyterLab. Set SCREENSHOTS to a folder to keep pictures of them."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from jupyter_client import BlockingKernelClient
from playwright.sync_api import expect, sync_playwright

CELL = """
import threading
from virants import ants, virus, widgets
gate = threading.Event()
def bot(game):
    gate.wait()
    return virus.bots.greedy(game)
play = widgets.Play(bot, virus.Board.random(1))
replay = widgets.Replay(virus.play("territory", "greedy", seed=1), nodes=3000)
anthill = widgets.Hill(ants.Anthill(10, 24, 30, seed=1))
display(play, replay, anthill)
"""
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=60_000)


def eventually(find):
    deadline = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


@pytest.fixture
def lab(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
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


@pytest.fixture
def page(lab):
    url, token = lab
    found = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    browser = next(filter(None, found), None)
    assert browser, "these tests need Chromium or Chrome on PATH"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser, args=QUIET).new_page()
        page.set_viewport_size({"width": 1300, "height": 1900})
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"{url}lab/tree/test.ipynb?token={token}")
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(page.locator(".virants")).to_have_count(3)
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


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_playing_scrubbing_and_running(page, holds):
    play, replay, anthill = page.locator(".virants").all()

    def press(widget, name):
        widget.get_by_role("button", name=name).click()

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
    press(play, "Hint")
    expect(play.get_by_role("status")).to_contain_text("Hint:")

    expect(replay.locator(".virants-chart")).to_be_visible()
    replay.get_by_role("slider").fill("20")
    holds("replay.ply == 20")
    press(replay, "Next")
    holds("replay.game.ply == 21")

    press(anthill, "Play")
    holds("anthill.playing and anthill.hill.tick > 3")
    press(anthill, "Pause")
    holds("not anthill.playing")

    for theme in ("Light", "Dark") if (folder := os.environ.get("SCREENSHOTS")) else ():
        change = "theme => window.jupyterapp.commands.execute('apputils:change-theme', {theme})"
        page.evaluate(change, f"JupyterLab {theme}")
        page.wait_for_timeout(2500)
        play.get_by_role("button", name="red").hover()
        page.screenshot(path=f"{folder}/{theme}.png")

    for _ in range(3):
        press(anthill, "Faster")
    press(anthill, "Play")
    holds("anthill.hill.population == 1")
