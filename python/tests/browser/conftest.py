"""Set SCREENSHOTS to a folder to keep pictures of what these tests see."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=60_000)


@pytest.fixture
def chromium():
    found = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    path = next(filter(None, found), None)
    assert path, "these tests need Chromium or Chrome on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)
