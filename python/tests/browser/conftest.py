"""Set SCREENSHOTS to a folder to keep pictures of what these tests see."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def launch():
    found = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    path = next(filter(None, found), None)
    assert path, "these tests need Chromium or Chrome on PATH"
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=path, args=[*QUIET, *flags])


@pytest.fixture(scope="session")
def chromium(launch):
    return launch()


@pytest.fixture
def tab(chromium):
    """It has no network, and must end with no request and no error."""
    context = chromium.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
    tab = context.new_page()
    requests = []
    errors = []
    context.on("request", lambda request: requests.append(request.url))
    tab.on("pageerror", errors.append)
    tab.on("console", lambda line: line.type == "error" and errors.append(line.text))
    yield tab
    context.close()
    assert errors == []
    assert [url for url in requests if not url.startswith(("file:", "blob:"))] == []
