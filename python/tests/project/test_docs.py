"""Every Python example in the docs runs, and prints what the page says."""

import doctest
import re
import runpy
import sys

import pytest
from helpers import ROOT, needs_linux

ALL_PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
PAGES = [page for page in ALL_PAGES if ">>>" in page.read_text("utf-8")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    if page.name == "contests.md" and sys.platform != "linux":
        pytest.skip("it needs the sandbox")
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8")
    # A block that begins with a file's name in a comment is that file.
    for content, name in re.findall(r"```\w+\n(# (\S+\.\w+)\n.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(content, "utf-8")
    test = doctest.DocTestParser().get_doctest(text.replace("```", "\n"), {}, page.name, None, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    result = doctest.DocTestRunner(optionflags=flags).run(test)
    assert (result.failed, result.attempted > 0) == (0, True)


@needs_linux
def test_the_reference_is_fresh():
    script = runpy.run_path(ROOT / "docs" / "refresh_reference.py")
    assert script["page"]() == script["PAGE"].read_text("utf-8"), "run `make reference`"


@pytest.mark.parametrize("page", ALL_PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings
            ]
