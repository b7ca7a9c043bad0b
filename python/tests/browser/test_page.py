"""A contest's report, opened from its file."""

import itertools
import os

import pytest
from playwright.sync_api import expect

from virants import virus

NAMES = {"Маша": "territory", "<b>eve</b>": "random", "team 7": "counter", "petya": "greedy"}
# Each cell's owner, as the page draws it.
OWNERS = """[...document.querySelectorAll("#board polygon")]
    .map((hexagon) => viruses.findIndex(({ fill }) => fill === hexagon.getAttribute("fill")))"""


def look(page, name):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}-{page.viewport_size['width']}.png", full_page=True)


def assert_shows(page, game):
    assert page.evaluate(OWNERS) == game.owners.ravel().tolist()


@pytest.mark.parametrize("width", [375, 1280])
def test_from_the_standings_to_a_game(chromium, tmp_path, width):
    result = virus.tournament(NAMES, 2, seed=1)
    result.save_html(path := tmp_path / "report.html")
    page = chromium.new_page(viewport={"width": width, "height": 760})
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", errors.append)
    page.goto(path.as_uri())
    expect(page.locator("#standings bdi")).to_have_text(list(result.standings["bot"]))
    look(page, "standings")

    page.locator("#standings").get_by_text("<b>eve</b>").click()
    expect(page.locator("#list tr")).to_have_count(1 + 12)
    look(page, "list")
    page.locator("#list table a").last.click()
    expect(page.locator("#board")).to_be_visible()
    record = [record for record in result.records if "<b>eve</b>" in record.bots][-1]
    positions = record.replay()
    assert_shows(page, positions[-1])
    page.keyboard.press("ArrowLeft")
    assert_shows(page, positions[-2])
    page.locator("#ply").fill("30")
    page.locator("#forward").click()
    assert_shows(page, positions[31])
    expect(page.locator("#move")).to_contain_text("Ply 30: ")
    look(page, "game")

    page.get_by_role("link", name="Standings").click()
    page.locator("#cross a").first.click()
    expect(page.locator("#list tr")).to_have_count(1 + 4)
    assert (requests, errors) == ([path.as_uri()], [])


def test_a_records_page_follows_its_rules(chromium, tmp_path):
    page = chromium.new_page()
    for capture, layout in itertools.product(["adjacent", "connected"], ["odd-r", "even-r"]):
        start = virus.Game(virus.Board.random(2), virus.Rules(capture, layout), moves="123")
        record = virus.play("greedy", "territory", virus.Game.parse(str(start), start.rules))
        record.save_html(path := tmp_path / f"{capture}-{layout}.html")
        page.goto(path.as_uri())
        page.keyboard.press("Home")
        for position in record.replay():
            assert_shows(page, position)
            page.keyboard.press("ArrowRight")
