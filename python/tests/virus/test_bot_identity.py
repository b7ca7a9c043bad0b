"""What a journal takes for the same Python bot."""

import glob
import importlib
import multiprocessing
import os
import shutil
import sys
import textwrap
from concurrent.futures import ProcessPoolExecutor

import pytest
from helpers import ROOT, SMALL, needs_unix, run

from virants import virus
from virants.errors import ArgumentError, FileError, JournalWarning

PREAMBLE = """
import dataclasses, enum, functools, logging, pathlib, random, re, threading
import numpy as np
from virants import virus
def nth(game, n):
    colors = sorted(game.gains())
    return colors[int(n) % len(colors)]
"""

# `@@` is 1 in the journal, and 2 after the edit.
EDITS = {
    "the source of bot": "def bot(game): return nth(game, @@)",
    "the source of <lambda>": "other, bot = lambda game: 1, lambda game: nth(game, @@)",
    "the source of deep": "def deep(): return @@\nbot = lambda game: nth(game, (lambda: deep())())",
    "the value of n in bot": """
        def make(n):
            def bot(game): return nth(game, n)
            return bot
        bot = make(@@)""",
    "the default of n in bot": "def bot(game, *, n=K): return nth(game, n)",
    "the default of ns in bot": "def bot(game, ns=[K]): return nth(game, ns[0])",
    "the value of K": "def bot(game): return nth(game, K)",
    "the value of TABLE.a": "TABLE = {'a': {K, 'b'}}\ndef bot(game): return nth(game, len(TABLE))",
    "the value of W": "W = np.full(5000, K)\ndef bot(game): return nth(game, W[0])",
    "the value of E": "E = virus.Engine(nodes=K)\ndef bot(game): return E(game)",
    "the source of PLANS.0": "PLANS = [lambda: @@]\ndef bot(game): return nth(game, PLANS[0]())",
    "the value of argument n in self": "bot = functools.partial(nth, n=K)",
    "the value of bot.n": "def bot(game): return nth(game, bot.n)\nbot.n = K",
    "the source of cached": """
        @functools.cache
        def cached(): return @@
        def bot(game): return nth(game, cached())""",
    "the source of inner": """
        def logged(function):
            return functools.wraps(function)(lambda game: function(game))
        @logged
        def inner(game): return nth(game, @@)
        bot = inner""",
    "the value of self.config.n": """
        @dataclasses.dataclass(slots=True)
        class Config:
            n: int
        class Player:
            def __init__(self, n): self.config, self.calls = Config(n), 0
            def move(self, game):
                self.calls += 1
                return nth(game, self.config.n)
        bot = Player(K).move""",
    "the value of self.search.n": """
        class Search:
            pass
        class Player:
            def __init__(self, n):
                self.current, self.search = None, Search()
                self.search.n = n
            def __call__(self, game):
                self.current = self.search
                return nth(game, self.current.n)
        bot = Player(K)""",
    "the source of Player._search": """
        def timed(function): return lambda *arguments: function(*arguments)
        class Player:
            @timed
            def _search(self, game): return nth(game, @@)
            def __call__(self, game): return self._search(game)
        bot = Player()""",
    "the value of self.layers.0.w": """
        class Layer:
            def __init__(self, w): self.w, self.x = w, 0
        class Player:
            def __init__(self, w): self.layers = [Layer(w)]
            def __call__(self, game):
                self.layers[0].x += 1
                return nth(game, self.layers[0].w)
        bot = Player(K)""",
    "the value of SETTINGS.n": """
        SETTINGS = {"n": K, "calls": 0, "book": __file__ + ".book"}
        def bot(game):
            SETTINGS["calls"] += 1
            return nth(game, SETTINGS["n"])""",
    "the default of Config.n": """
        @dataclasses.dataclass(slots=True)
        class Config:
            n: int = K
        def bot(game): return nth(game, Config().n)""",
    "the source of Mood.n": """
        class Mood(enum.Enum):
            CALM = 1
            def n(self): return @@
        def bot(game, mood=Mood.CALM): return nth(game, mood.n())""",
    "the value of Player.n": """
        class Player:
            n = K
            def __call__(self, game): return nth(game, self.n)
        bot = Player()""",
    "the value of self.n is gone": """
        class Player:
            def __call__(self, game): return nth(game, getattr(self, "n", 0))
        bot = Player()
        if K == 1: bot.n = 1""",
    "the source of Base.depth": """
        class Base:
            @property
            def depth(self): return @@
        class Player(Base):
            def __call__(self, game): return nth(game, self.depth)
        bot = Player()""",
}

UNEDITED = """
    class Mood(enum.Enum):
        CALM = 1
    class Node:
        def __init__(self, parent): self.parent = parent
    @dataclasses.dataclass
    class Player:
        words: frozenset = frozenset("abcdefgh")
        def __post_init__(self):
            self.rng, self.lock, self.tree = random.Random(), threading.Lock(), None
        def new_game(self, seat, seed, time_limit):
            self.time_limit = time_limit
        def __call__(self, game):
            global CALLS
            CALLS += 1
            CACHE[game.key] = [f"{game.ply:>{CALLS % 3}} {PATTERN.pattern!r}" for _ in self.words]
            for _ in range(300):
                self.tree = Node(self.tree)
            LOG.debug("%s %s", HERE, Mood.CALM)
            return nth(game, self.rng.random() + GENERATOR.random() + (lambda: 1)())
    CALLS, CACHE, GENERATOR, LOG = 0, {}, np.random.default_rng(), logging.getLogger("bot")
    HERE, PATTERN = pathlib.Path(__file__).with_name("book"), re.compile("a")
    bot = Player()
"""


def load(path, code, number=1):
    text = PREAMBLE + f"K = {number}\n" + textwrap.dedent(code).replace("@@", str(number))
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    namespace = {"__name__": "mine", "__file__": str(path)}
    exec(compile(text, path, "exec"), namespace)
    return namespace["bot"]


def play(bot, folder, pairs=1, **options):
    return virus.match(bot, "greedy", pairs, out=folder / "g.jsonl", **SMALL, **options).played


@pytest.mark.parametrize("part", EDITS)
def test_an_edit_is_seen_and_named_but_a_move_and_a_comment_are_not(tmp_path, part):
    assert play(load(tmp_path / "a" / "bot.py", EDITS[part]), tmp_path) == 2
    commented = "# A comment.\n\n" + textwrap.dedent(EDITS[part])
    assert play(load(tmp_path / "b" / "bot.py", commented), tmp_path) == 0
    with pytest.raises(FileError, match=f"has changed since these games: {part}"):
        play(load(tmp_path / "c" / "bot.py", EDITS[part], 2), tmp_path)


def test_what_playing_changes_blocks_no_resume(tmp_path):
    bot = load(tmp_path / "a" / "bot.py", UNEDITED)
    assert [play(bot, tmp_path), play(bot, tmp_path, 2)] == [2, 2]
    assert play(load(tmp_path / "b" / "bot.py", UNEDITED), tmp_path, 3) == 2
    edited = load(tmp_path / "c" / "bot.py", UNEDITED)
    edited.words = frozenset("abc")
    with pytest.raises(FileError, match=r"the value of self\.words differs"):
        play(edited, tmp_path, 3)


def test_a_part_that_both_playing_and_the_user_may_have_changed_is_a_warning(tmp_path):
    table = """
        import collections
        Q = collections.defaultdict(int, {b"start": K})
        def bot(game): return nth(game, Q[game.key] + Q[b"start"])"""
    play(load(tmp_path / "a" / "bot.py", table), tmp_path)
    with pytest.warns(JournalWarning, match="bot changes the value of Q by playing: if you"):
        play(load(tmp_path / "b" / "bot.py", table, 2), tmp_path)


def test_a_bot_that_had_played_before_the_journal_resumes_fresh(tmp_path):
    virus.play(bot := load(tmp_path / "a" / "bot.py", UNEDITED), "greedy")
    play(bot, tmp_path)
    with pytest.warns(JournalWarning):
        assert play(load(tmp_path / "b" / "bot.py", UNEDITED), tmp_path, 2) == 2


def test_nor_does_it_after_an_interruption(tmp_path):
    calls = []

    def bot(game):
        calls.append(game.ply)
        if len(calls) == 30:
            raise KeyboardInterrupt
        return min(game.gains())

    with pytest.raises(KeyboardInterrupt):
        play(bot, tmp_path, 9)
    assert 0 < play(bot, tmp_path, 9) < 18


@pytest.fixture
def importable(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    for name in "my_bot", "my_helper":
        sys.modules.pop(name, None)


@needs_unix
def test_nor_does_a_generator_that_moves_only_in_a_pools_process(tmp_path, importable):
    load(tmp_path / "my_bot.py", UNEDITED.replace("threading.Lock()", "None").replace("300", "1"))
    for pairs in 1, 2:
        bot = importlib.reload(importlib.import_module("my_bot")).bot
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            assert play(bot, tmp_path, pairs, executor=pool) == 2


@pytest.mark.parametrize(
    "code",
    [
        "import my_helper\ndef bot(game): return my_helper.pick(game)",
        "import my_helper\ndef bot(game): return getattr(my_helper, 'pi' + 'ck')(game)",
        "def bot(game):\n    from my_helper import pick\n    return pick(game)",
    ],
)
def test_the_code_that_runs_counts_and_not_a_file_edited_since(tmp_path, importable, code):
    helper = tmp_path / "my_helper.py"
    helper.write_text("def pick(game): return min(game.gains())")
    importlib.import_module("my_helper")
    helper.write_text("def pick(game):  return max(game.gains())")
    bot = load(tmp_path / "bot.py", code)
    assert play(bot, tmp_path) == 2
    importlib.reload(sys.modules["my_helper"])
    with pytest.raises(FileError, match="the source of pick differs"):
        play(bot, tmp_path)


@needs_unix
def test_a_pool_that_still_has_the_old_code_is_refused(tmp_path, importable):
    load(
        path := tmp_path / "my_bot.py",
        EDITS["the source of deep"].replace("bot = lambda game:", "def bot(game): return"),
    )
    module = importlib.import_module("my_bot")
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        virus.match(module.bot, "greedy", 1, executor=pool)
        path.write_text(path.read_text("utf-8").replace("return 1", "return 22"))
        with pytest.raises(ArgumentError, match="another version of deep: start a new one"):
            virus.match(importlib.reload(module).bot, "greedy", 1, executor=pool)


def other_pythons():
    pyenv = glob.glob(os.path.expanduser("~/.pyenv/versions/3.1[1-9]*/bin/python"))
    found = filter(None, [*pyenv, *(shutil.which(f"python3.{minor}") for minor in range(11, 20))])
    return [
        one for one in found if run(one, "-V").stdout[:11] not in ("", f"Python {sys.version[:4]}")
    ]


def test_source_has_one_digest_in_every_version_of_python(tmp_path):
    """The digest is pinned, and any other interpreter that is at hand must agree with it."""
    (tmp_path / "bot.py").write_text(textwrap.dedent(UNEDITED))
    code = """
import runpy, sys
source = runpy.run_path(sys.argv[1])
module = compile(open(sys.argv[2]).read(), sys.argv[2], "exec")
codes = [one for one in source["with_nested"](module) if one.co_name in ("__call__", "<lambda>")]
print(*map(source["source_digest"], codes))
"""
    module = ROOT / "python" / "virants" / "_identity" / "source.py"
    for python in sys.executable, *other_pythons():
        done = run(python, "-I", "-c", code, module, tmp_path / "bot.py")
        assert done.stdout == "f1e09dc0b56a3556 109234fe51140e6e\n", (python, done.stderr)
