"""What the tests of the analysis board share, in a page and in a notebook."""

import os

from playwright.sync_api import expect

from virants import virus

OWNERS = {-1: ".", 0: "X", 1: "O"}
ALL_OWNERS = "cells => cells.map((cell) => cell.dataset.owner).join('')"


def look(page, name):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}-{page.viewport_size['width']}.png", full_page=True)


def button(board, name):
    return board.get_by_role("button", name=name, exact=True)


def color(board, digit):
    return board.locator(f"[data-color='{int(digit)}']")


def expect_position(board, game):
    for seat, count in enumerate(game.owned):
        expect(board.locator(f"[data-owner='{OWNERS[seat]}']")).to_have_count(count)
    drawn = board.locator("[data-owner]").evaluate_all(ALL_OWNERS)
    assert drawn == "".join(OWNERS[owner] for owner in game.owners.ravel())


def expect_values(board, game):
    expect_position(board, game)
    for row in virus.solve_moves(game, margin=True):
        expect(color(board, row.color)).to_have_attribute("data-low", str(row.low))
        expect(color(board, row.color)).to_have_attribute("data-high", str(row.high))
