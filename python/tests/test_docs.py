"""Every Python example in the docs runs, and prints what the page says."""

import doctest
import re

import pytest
from helpers import ROOT

PAGES = [
    page for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if ">>>" in page.read_text()
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text()
    # A block that begins with a file's name in a comment is that file.
    for content, name in re.findall(r"```\w+\n(# (\S+\.\w+)\n.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(content)
    test = doctest.DocTestParser().get_doctest(text.replace("```", "\n"), {}, page.name, None, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    result = doctest.DocTestRunner(optionflags=flags).run(test)
    assert (result.failed, result.attempted > 0) == (0, True)
