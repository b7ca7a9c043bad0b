"""What a journal takes for the same Python bot."""

import builtins
import glob
import importlib
import math
import multiprocessing
import os
import random
import re
import shutil
import sys
import textwrap
from collections import defaultdict, namedtuple
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from helpers import ROOT, SMALL, kill_midway, needs_unix, run, run_python

from virants import ants, virus
from virants.errors import ArgumentError, FileError

PREAMBLE = """
import dataclasses, enum, functools, logging, math, os, pathlib, random, re, threading
import numpy as np
from virants import virus
def nth(game, n):
    colors = sorted(game.gains())
    return colors[int(n) % len(colors)]
"""

# `@@` is 1 in the journal, and 2 after the edit.
SELF_CONTAINED = {
    "the source of bot": "def bot(game): return nth(game, @@)",
    "the source of <lambda>": "other, bot = lambda game: 1, lambda game: nth(game, @@)",
    "the source of deep": "def deep(): return @@\nbot = lambda game: nth(game, (lambda: deep())())",
    "the value of n in bot": """
        def make(n):
            def bot(game): return nth(game, n)
            return bot
        bot = make(@@)""",
    "the value of m in bot": "def bot(game, *, m=K): return nth(game, m)",
    "the value of K": "def bot(game): return nth(game, math.sqrt(K) + virus.estimate(game) * 0)",
    "the value of SET": "SET = frozenset({'a', 'b', (K,)})\nbot = lambda game: nth(game, len(SET))",
    "the source of PLANS[0]": "PLANS = (lambda: @@,)\ndef bot(game): return nth(game, PLANS[0]())",
    "the value of nth[n]": "bot = functools.partial(nth, n=K)",
    "the value of bot.n": "def bot(game): return nth(game, bot.n)\nbot.n = K",
    "the value of PICK": "PICK = [min, max][K - 1]\ndef bot(game): return PICK(game.gains())",
    "the value of B": "B = [virus.bots.greedy, virus.bots.counter][K - 1]\nbot = lambda g: B(g)",
    "the value of c": """
        def make(n): return lambda: n
        a, b = make(1), make(2)
        c = [a, b][K - 1]
        def bot(game): return nth(game, a() + b() + c())""",
    "the value of len": """
        if K == 2:
            def len(colors): return 1
        def bot(game): return nth(game, 1)""",
}

# These may depend on more than is seen. But their edits are plain, and refuse a journal outright.
PLAIN_EDITS = {
    "the value of E": "E = virus.Engine(nodes=K)\ndef bot(game): return E(game)",
    "the source of cached": """
        @functools.cache
        def cached(): return @@
        def bot(game): return nth(game, cached())""",
    "the value of self.n": """
        class Player:
            __slots__ = "n", "calls"
            def __init__(self, n): self.n, self.calls = n, 0
            def move(self, game):
                self.calls += 1
                return nth(game, self.n)
        bot = Player(K).move""",
    "the value of self.depth": """
        class Player:
            def __init__(self, n): self.set_up(n)
            def set_up(self, n): self.depth = n
            def __call__(self, game): return nth(game, self.depth)
        bot = Player(K)""",
    "the source of function in Player._search": """
        def timed(function): return lambda *arguments: function(*arguments)
        class Player:
            @timed
            def _search(self, game): return nth(game, @@)
            def __call__(self, game): return self._search(game)
        bot = Player()""",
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
    "the source of Base.depth": """
        class Base:
            @property
            def depth(self): return @@
        class Player(Base):
            def __call__(self, game): return nth(game, self.depth)
        bot = Player()""",
    "the source of Player.book": """
        class Player:
            @functools.cached_property
            def book(self): return [@@]
            def __call__(self, game): return nth(game, self.book[0])
        bot = Player()""",
    "the value of self.width": """
        @dataclasses.dataclass
        class Player:
            width: int = 0
            def __call__(self, game): return nth(game, self.width)
        bot = Player(K)""",
}

# No journal could see all of these, so none is resumed without the user's word.
UNSEEN_EDITS = {
    "a file": """
        pathlib.Path("depth").write_text("@@")
        def bot(game):
            with open("depth") as file: return nth(game, file.read())""",
    "a variable": "os.environ['DEEP'] = '@@'\nbot = lambda game: nth(game, os.environ['DEEP'])",
    "globals()": "def bot(game): return nth(game, globals()['K'])",
    "an overload": """
        @functools.singledispatch
        def depth(value): return 0
        depth.register(int, lambda value: @@)
        def bot(game): return nth(game, depth(0))""",
    "a generator's seed": "R = random.Random(K)\ndef bot(game): return nth(game, R.randrange(5))",
    "the shared generator": "random.seed(K)\ndef bot(game): return nth(game, random.randrange(5))",
    "a list": "def bot(game, ns=[K]): return nth(game, ns[0])",
    "a list in a tuple": "TABLE = (0, [K])\ndef bot(game): return nth(game, TABLE[1][0])",
    "an array": "W = np.full(5000, K)\ndef bot(game): return nth(game, W[0])",
    "a board's file": """
        virus.Board.random(1, K + 1, 5).save("board")
        def bot(game): return nth(game, virus.Board.load("board").rows)""",
    "a file, by way of a game": """
        virus.Board.random(1, K + 1, 5).save("board")
        def bot(game): return nth(game, game.load("board").board.rows)""",
    "a function's globals": "def bot(game): return nth(game, nth.__globals__['K'])",
    "getattr": "def bot(game): return nth(game, getattr(math, 'depth'))\nmath.depth = K",
    "an import": "def bot(game):\n    import math as m\n    return nth(game, m.e)",
    "eval": "def bot(game): return nth(game, eval('K'))",
    "a counter": """
        def bot(game):
            global K
            K += 1
            return nth(game, K)""",
    "a counter in a closure": """
        def make(n):
            def bot(game):
                nonlocal n
                n += 1
                return nth(game, n)
            return bot
        bot = make(K)""",
    "a counter on the function": """
        def bot(game):
            bot.n += 1
            return nth(game, bot.n)
        bot.n = K""",
    "a class's attribute": "class C: pass\nC.ns = [K]\ndef bot(game): return nth(game, C.ns[0])",
    "a game of its own": """
        def bot(game): return nth(game, virus.play("greedy", "greedy", game).outcome.lead)""",
    "code with no source": "exec('def deep(): return @@')\ndef bot(game): return nth(game, deep())",
    "a builtin of its own": """
        import builtins
        builtins.DEEP = [K]
        def bot(game): return nth(game, DEEP[0])""",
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


def commented(code):
    return "# A comment.\n\n" + textwrap.dedent(code)


@pytest.fixture(autouse=True)
def in_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DEEP", "0")
    yield
    vars(math).pop("depth", None)
    vars(builtins).pop("DEEP", None)


@pytest.mark.parametrize("part", SELF_CONTAINED)
def test_a_self_contained_function_resumes_by_itself_until_it_is_edited(tmp_path, part):
    code = SELF_CONTAINED[part]
    assert play(load(tmp_path / "a" / "bot.py", code), tmp_path) == 2
    assert play(load(tmp_path / "b" / "bot.py", commented(code)), tmp_path, 2) == 2
    for resume in False, True:
        with pytest.raises(FileError, match=re.escape(f"changed since these games: {part} diff")):
            play(load(tmp_path / "c" / "bot.py", code, 2), tmp_path, 2, resume=resume)


@pytest.mark.parametrize("part", PLAIN_EDITS)
def test_a_plain_edit_is_refused_even_on_the_users_word(tmp_path, part):
    code = PLAIN_EDITS[part]
    bot = load(tmp_path / "a" / "bot.py", code)
    assert play(bot, tmp_path) == 2
    with pytest.raises(FileError, match="may have changed unseen"):
        play(bot, tmp_path)
    assert play(bot, tmp_path, 2, resume=True) == 2
    assert play(load(tmp_path / "b" / "bot.py", commented(code)), tmp_path, 3, resume=True) == 2
    with pytest.raises(FileError, match=re.escape(f"changed since these games: {part} differs")):
        play(load(tmp_path / "c" / "bot.py", code, 2), tmp_path, 3, resume=True)


@pytest.mark.parametrize("edit", UNSEEN_EDITS)
def test_any_other_bot_resumes_only_on_the_users_word(tmp_path, edit):
    code = UNSEEN_EDITS[edit]
    bot = load(tmp_path / "a" / "bot.py", code)
    assert play(bot, tmp_path) == 2
    stored = (tmp_path / "g.jsonl").read_bytes()
    with pytest.raises(FileError, match=r"may have changed unseen, since it .*resume=True"):
        play(load(tmp_path / "b" / "bot.py", code, 2), tmp_path, 2)
    assert (tmp_path / "g.jsonl").read_bytes() == stored
    assert play(bot, tmp_path, 2, resume=True) == 2


def test_what_playing_changes_is_no_edit(tmp_path):
    bot = load(tmp_path / "a" / "bot.py", UNEDITED)
    virus.play(bot, "greedy")
    assert [play(bot, tmp_path, pairs, resume=True) for pairs in (1, 2)] == [2, 2]
    assert play(load(tmp_path / "b" / "bot.py", UNEDITED), tmp_path, 3, resume=True) == 2
    bot.words = frozenset("abc")
    with pytest.raises(FileError, match=r"the value of self\.words differs"):
        play(bot, tmp_path, 3, resume=True)


@needs_unix
def test_a_killed_run_of_a_self_contained_bot_resumes(tmp_path):
    script = """
import sys
from virants import virus
def bot(game): return min(game.gains())
print(virus.match(bot, "random", int(sys.argv[1]), rows=4, cols=5, out="g.jsonl").played)
"""
    (tmp_path / "main.py").write_text(script)
    kill_midway([sys.executable, "main.py", 10**9], tmp_path / "g.jsonl")
    assert run_python(script, tmp_path, 10) == "16\n"


@pytest.fixture
def importable(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    for name in "my_bot", "my_helper", "mine", "mine.settings", "mine.models":
        sys.modules.pop(name, None)


def test_the_code_that_runs_counts_and_not_a_file_edited_since(tmp_path, importable):
    helper = tmp_path / "my_helper.py"
    helper.write_text("def pick(game): return min(game.gains())")
    bot = load(tmp_path / "bot.py", "import my_helper\ndef bot(game): return my_helper.pick(game)")
    assert [play(bot, tmp_path) for _ in range(2)] == [2, 0]
    helper.write_text("def pick(game):  return max(game.gains())")
    with pytest.raises(FileError, match=r"no source to be read for my_helper\.pick"):
        play(bot, tmp_path)
    importlib.reload(sys.modules["my_helper"])
    with pytest.raises(FileError, match=r"the source of my_helper\.pick differs"):
        play(bot, tmp_path, resume=True)


class OwnError(Exception):
    pass


def raising(seed):
    raise OwnError("mine")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", [pytest.param("fork", marks=needs_unix), "spawn"])
def test_a_running_pool_plays_the_bot_as_it_is_now(tmp_path, importable, method):
    helper = tmp_path / "my_helper.py"
    helper.write_text("def deep(): return 0")
    code = """
        import my_helper
        @functools.cache
        def cached(): return K
        def bot(game):
            from my_helper import deep
            return nth(game, cached() + deep() + 2 * my_helper.deep())
        def model(seed): return {"k": K + my_helper.deep()}"""
    load(tmp_path / "my_bot.py", code)
    module = importlib.import_module("my_bot")
    leads = set()
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        for module.K, deep in (0, 0), (1, 0), (1, 11):
            helper.write_text(f"def deep(): return {deep}")
            importlib.reload(module.my_helper)
            module.cached.cache_clear()
            result = virus.match(module.bot, "greedy", 2, 1, executor=pool)
            assert result == virus.match(module.bot, "greedy", 2, 1)
            assert ants.experiment(module.model, executor=pool)[0].k == module.K + deep
            leads.add(result.lead)
        with pytest.raises(OwnError, match="mine"):
            ants.experiment(raising, executor=pool)
        module.K = (n for n in [1])
        with pytest.raises(
            ArgumentError, match=r"bot cannot be sent to another process .*generator"
        ):
            virus.match(module.bot, "greedy", 1, executor=pool)
    assert len(leads) == 3


COPIED = """
    import mine.settings
    from virants import ants
    class Step(enum.Enum):
        UP = 0, 7
        def __init__(self, row, col): self.col = col
    class Stub(ants.Ant):
        @functools.cached_property
        def size(self): return 3
    @functools.singledispatch
    def double(value): return 0
    double.register(int, lambda value: 2 * value)
    @functools.cache
    def fibonacci(n): return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
    def model(seed, folder):
        from .settings import Mood
        mine.settings.set_depth(4)
        ants.Anthill(4, 5, {Stub: 2}, seed).save(f"{folder}/hill")
        hill = ants.Anthill.load(f"{folder}/hill", allow_pickle=True)
        return {
            "sizes": sum(ant.size for ant in hill.ants.values() if isinstance(ant, Stub)),
            "is_calm": mine.settings.MOOD is Mood.CALM,
            "sum": Step.UP.col + double(5) + fibonacci(40) + mine.settings.DEPTH,
        }
    def failing(seed): return 1 / 0
    def set_up(): mine.settings.set_depth(5)
"""
SETTINGS = """
import enum
class Mood(enum.Enum):
    CALM = 1
MOOD, DEPTH = Mood.CALM, 1
def set_depth(depth):
    global DEPTH
    DEPTH = depth
"""


def test_a_copy_in_a_pool_acts_as_its_original(tmp_path, importable):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "__init__.py").write_text("")
    (tmp_path / "mine" / "settings.py").write_text(SETTINGS)
    (tmp_path / "mine" / "models.py").write_text(PREAMBLE + textwrap.dedent(COPIED))
    models = importlib.import_module("mine.models")
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as pool:
        table = ants.experiment(models.model, {"folder": str(tmp_path)}, 2, 1, executor=pool)
        with pytest.raises(ZeroDivisionError) as caught:
            ants.experiment(models.failing, executor=pool)
    assert "return 1 / 0" in str(caught.value.__cause__)
    assert table == ants.experiment(models.model, {"folder": str(tmp_path)}, 2, 1)
    assert table[0].sizes == 6
    with ProcessPoolExecutor(1, spawn, models.set_up) as pool:
        with pytest.raises(ArgumentError, match="would not see the DEPTH of the pool's init"):
            ants.experiment(models.failing, executor=pool)
        assert len(virus.match("greedy", "random", 1, executor=pool).records) == 2


def test_a_notebooks_bot_resumes_and_plays_in_a_pool_that_spawns(tmp_path):
    code = """
        from IPython.core.interactiveshell import InteractiveShell
        if __name__ == "__main__":
            cell = lambda text: InteractiveShell.instance().run_cell(text, True).raise_error()
            cell("import math, multiprocessing as mp, concurrent.futures as cf")
            for _ in range(2):
                cell("from virants import virus\\nN = 2\\n"
                     "def bot(game): return max(game.gains(), key=lambda c: math.sin(N * c))")
                cell("with cf.ProcessPoolExecutor(1, mp.get_context('spawn')) as pool:\\n"
                     "    result = virus.match(bot, 'greedy', 2, 1, executor=pool, out='g')\\n"
                     "print(result.played, result == virus.match(bot, 'greedy', 2, 1))")
    """
    assert run_python(code, tmp_path).split() == ["4", "True", "0", "True"]


def test_parameters_count_by_value_or_are_refused(tmp_path):
    def model(seed, config):
        return {"text": str(config)}

    model.journal_id = "v1"
    unlike = [
        ({"a": 1}, {"a": 2}),
        ([{"a": [1]}], [{"a": [1.0]}]),
        (np.zeros((2, 2)), np.eye(2)),
        ([{1, 2}], [{1, 3}]),
        (lambda: 1, lambda: 2),
        ([namedtuple("P", "a b")(1, 2)], [namedtuple("P", "b a")(1, 2)]),
        (np.zeros((1, 1), [("a", int)]), np.zeros((1, 1), [("b", int)])),
    ]
    for at, (one, other) in enumerate(unlike):
        out = tmp_path / f"{at}.jsonl"
        for resume in False, True:
            ants.experiment(model, {"config": one}, out=out, resume=resume)
        with pytest.raises(FileError, match="a parameter has changed since these runs"):
            ants.experiment(model, {"config": other}, out=out, resume=True)
    for value in random.Random(), defaultdict(int):
        with pytest.raises(ArgumentError, match=r"config: a journal cannot tell one \w+ from"):
            ants.experiment(model, {"config": value}, out=tmp_path / "new.jsonl")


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
