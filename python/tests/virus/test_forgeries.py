"""Each test of a proof refuses a forgery, and the two checkers agree to the byte."""

import ast
import random
import re
import runpy
import sys

import pytest
from forge import ALL, LITERAL, MAGIC, SETTLED, join, proof, reply, seal, strategy
from helpers import ROOT, assert_refused, run

from virants import virus
from virants.errors import ProofError

SCRIPT = ROOT / "examples" / "check_proof.py"
verify = runpy.run_path(str(SCRIPT))["verify"]

#  1 2 3 B    The cells are numbered 0 to 7. The first player touches 0, 1 and 5,
#   A 2 3 4   and the second 2, 6 and 7.
BOARD = "123B A234"
EMPTY = proof(BOARD)
BODY = EMPTY[:-4]
CELLS = len(MAGIC) + 6
FIRST = CELLS + 8 + 2
NODE = FIRST + 5


def patched(place, new):
    return seal(BODY[:place] + bytes(new) + BODY[place + 1 :])


def first(*arguments, **options):
    return proof(BOARD, strategy(*arguments), **options)


def passing(*nodes, method=SETTLED):
    """The first player claims nothing, passes, and goes to these nodes."""
    return first(method, None, 5, 1, nodes)


def joining(changes, method=SETTLED):
    """The first player claims nothing, and begins by imagining these changes."""
    return first(method, None, 0, 1, [join(changes)])


NOT_A_PROOF = "this is not a virants proof"
TOO_LARGE = "a proof has at most 64 MiB"
RANGE = "this number is out of range"
OVERLAP = "a reply must have colors that no other has"
LATE = "this move comes after the end of the game"
OVER = "the game is over before this move"
SIDE = "the next node is for the other side to move"
TWO = "a literal strategy leads two positions to one node"
SHORT = "a line ends short of the lead"
FEW = "a line ends with too few cells"
SLOW = "a line outlasts the move limit"
STARTS = "its board needs two starts, and a cell for each player"


def pocket(limit, color=1):
    """The first player's second move walls off two cells of a color. It needs five cells in all."""
    board = f"{color}{color}21B1 A42111"
    return proof(board, strategy(SETTLED, 0, 4, 1, [reply(ALL, 2)]), limit=limit)


def two_arrivals(lead):
    """The join gains three cells, but has three phantoms for the second line to reach it."""
    nodes = [reply("1", 0, 1) + reply("2345", 0, 1), join({1: 4, 5: 4}, 2)]
    return first(SETTLED, lead, 5, 1, nodes)


FORGERIES = {
    "magic": (patched(0, b"V"), 0, NOT_A_PROOF),
    "no bytes": (b"", 0, NOT_A_PROOF),
    "only the magic": (MAGIC, 14, "the proof ends too soon"),
    "version": (patched(14, [2]), 14, "this release reads only version 1"),
    "checksum": (
        BODY + bytes(4),
        len(BODY),
        "the checksum is wrong, so the file is cut or damaged",
    ),
    "cut": (seal(BODY[:-1]), len(BODY) - 1, "the proof ends too soon"),
    "extended": (seal(BODY + b"\0"), len(BODY), "more bytes follow the two strategies"),
    "too low": (patched(CELLS - 1, [0]), CELLS - 1, RANGE),
    "too high": (patched(CELLS - 2, [2]), CELLS - 2, RANGE),
    "five bytes": (patched(CELLS - 1, [129, 128, 128, 128, 0]), CELLS - 1, RANGE),
    "past the last node": (passing(reply(ALL, 0, 1)), NODE + 1, RANGE),
    "sixth color": (passing(reply(ALL, 6)), NODE, "there is no such color"),
    "color twice": (passing(reply("12") + reply("2345")), NODE + 3, OVERLAP),
    "no colors": (passing(reply("12") + reply("") + reply("345")), NODE + 3, OVERLAP),
    "cell outside": (joining({8: 0}), NODE + 3, "this cell is outside the board"),
    "move after the limit": (proof(BOARD, limit=1, moves="555"), FIRST + 2, LATE),
    "move after a block": (proof("1B1 A11", connected=True, moves="11"), FIRST - 1, LATE),
    "stray node": (first(SETTLED, None, 0, 0, [reply(ALL)]), NODE, "no step leads to this node"),
    "merge": (passing(reply(ALL), method=LITERAL), NODE, "a literal strategy merges captures"),
    "play after the limit": (first(LITERAL, None, 2, limit=1, moves="55"), FIRST + 2, OVER),
    "play after a block": (
        proof("1B1 A11", second=strategy(LITERAL, None, 1), connected=True, moves="1"),
        FIRST + 4,
        OVER,
    ),
    "out of turn": (
        proof(BOARD, second=strategy(SETTLED, None, 3)),
        FIRST + 5,
        "the prover moves out of turn",
    ),
    "replies on the prover's turn": (first(SETTLED, None, 0, 1, [reply(ALL)]), FIRST, SIDE),
    "join on the opponent's turn": (passing(join({})), FIRST, SIDE),
    "two positions": (joining({0: 0}, LITERAL), FIRST, TWO),
    "two times": (
        passing(
            reply("1", 5, 1) + reply("2", 5, 2) + reply("3") + reply("4") + reply("5"),
            reply("1", 5, 1) + reply("2") + reply("3") + reply("4") + reply("5"),
            reply("1") + reply("2") + reply("3") + reply("4") + reply("5"),
            method=LITERAL,
        ),
        NODE + 10,
        TWO,
    ),
    "healthy start": (joining({4: 1}), FIRST, "a join makes a start healthy"),
    "prover's front": (
        joining({7: 4}),
        FIRST,
        "the next node has the prover touch a cell that it does not",
    ),
    "phantom": (
        first(SETTLED, None, 0, 1, [join({7: 2})], moves="54"),
        FIRST + 2,
        "the next node gives the prover a way to a cell that it does not touch",
    ),
    "opponent's front": (
        joining({7: 1}),
        FIRST,
        "the next node overlooks a cell that the opponent touches",
    ),
    "left out": (
        joining({6: 0}),
        FIRST,
        "the next node overlooks a way that the opponent has to a cell",
    ),
    "literal lead": (first(LITERAL, -5), FIRST, SHORT),
    "lead at the limit": (first(LITERAL, 1, limit=1, moves="55"), FIRST + 2, SHORT),
    "settled lead": (first(SETTLED, -5), FIRST, FEW),
    "phantoms are no gain": (
        first(SETTLED, -2, 0, 1, [join({0: 2}, 1)], moves="15"),
        NODE + 2,
        FEW,
    ),
    "the neediest arrival counts": (two_arrivals(-5), NODE + 4, FEW),
    "no move for a pocket": (pocket(2), NODE + 4, SLOW),
    "no move for each cell": (pocket(4, color=5), NODE + 4, SLOW),
    "one start": (patched(CELLS + 3, [13]), 15, STARTS),
    "three starts": (patched(CELLS, [6]), 15, STARTS),
    "no second player": (proof("123A A234"), 15, STARTS),
    "no first player": (proof("B1 B2"), 15, STARTS),
}


def both(data, folder):
    """The bounds or the refusal, which must be the same from both checkers."""
    path = folder / "some.proof"
    path.write_bytes(data)
    try:
        loaded = virus.Proof.load(path)
        answer = loaded.low, loaded.high
    except ProofError as error:
        answer = str(error)
    try:
        second = verify(data)
    except ValueError as error:
        second = f"{path}: {error}"
    assert answer == second, data[:1000].hex()
    return answer.removeprefix(f"{path}: ") if isinstance(answer, str) else answer


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_refused(name, tmp_path):
    data, place, reason = FORGERIES[name]
    assert both(data, tmp_path) == f"at byte {place}: {reason}"


def test_a_huge_file_is_refused(tmp_path):
    assert both(BODY.ljust((64 << 20) + 1), tmp_path) == f"at byte {64 << 20}: {TOO_LARGE}"
    (tmp_path / "some.proof").unlink()


def test_every_reason_has_a_forgery():
    tested = {reason for _, _, reason in FORGERIES.values()} | {TOO_LARGE}
    sources = [ROOT / "crates/proof/src" / name for name in ("read.rs", "check.rs")]
    code = re.sub(r"//.*", "", "".join(path.read_text("utf-8") for path in sources))
    assert set(re.findall(r'"([^"]*)"', code)) - {r"virants proof\n"} == tested


@pytest.mark.parametrize(
    ("data", "bounds"),
    [
        (EMPTY, (-8, 8)),
        (first(LITERAL, -6), (-6, 8)),
        (first(SETTLED, -6), (-6, 8)),
        (first(LITERAL, 0, limit=1, moves="55"), (0, 8)),
        (first(SETTLED, -4, 0, 1, [join({0: 2}, 1)], moves="15"), (-4, 8)),
        (passing(reply("12") + reply("345")), (-8, 8)),
        (joining({0: 4}), (-8, 8)),
        (two_arrivals(-6), (-6, 8)),
        (pocket(3), (0, 12)),
        (pocket(5, color=5), (0, 12)),
        (proof("B1 A2"), (-4, 4)),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value),
)
def test_the_honest_twins_pass(data, bounds, tmp_path):
    assert both(data, tmp_path) == bounds


def test_the_second_checker_is_short_and_stands_alone():
    text = SCRIPT.read_text("utf-8")
    assert len(text[: text.index("def describe")].splitlines()) < 200
    nodes = list(ast.walk(ast.parse(text)))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert modules <= sys.stdlib_module_names


def test_the_second_checker_is_a_command(tmp_path):
    path = tmp_path / "some.proof"
    path.write_bytes(pocket(3))
    assert "at least 0 and at most 12" in run(sys.executable, "-IS", SCRIPT, path).stdout
    game = virus.Game(virus.Board.parse("3150\n2241\n0453"), moves="5555")
    virus.solve(game, proof=True).proof.save(other := tmp_path / "other.proof")
    both = run(sys.executable, "-IS", SCRIPT, path, other).stdout
    assert "315O\n2241\nX453" in both
    assert "4 in all: 5555" in both
    path.write_bytes(pocket(2))
    assert_refused(run(sys.executable, "-IS", SCRIPT, other, path), SLOW)
    assert_refused(run(sys.executable, "-IS", SCRIPT, path), SLOW)
    assert_refused(run(sys.executable, "-IS", SCRIPT, tmp_path / "missing"), "missing")


def solved(game, margin=True):
    solution = virus.solve(game, margin=margin, proof=True, threads=1)
    return bytes(solution.proof), (solution.low, solution.high)


@pytest.mark.parametrize("capture", ["adjacent", "connected"])
@pytest.mark.parametrize("layout", ["odd-r", "even-r"])
@pytest.mark.parametrize("limit", [2, 4, 100])
def test_real_proofs_pass(capture, layout, limit, tmp_path):
    rules = virus.Rules(capture=capture, layout=layout, move_limit=limit)
    for seed, rows, cols, moves in (1, 5, 6, []), (2, 4, 5, [3]), (3, 2, 32, [1, 2]):
        data, bounds = solved(virus.Game(virus.Board.random(seed, rows, cols), rules, moves))
        assert both(data, tmp_path) == bounds


def test_a_contest_proof_passes(tmp_path):
    data, bounds = solved(virus.Game(virus.Board.random(2)), margin=False)
    assert both(data, tmp_path) == bounds


@pytest.mark.parametrize("limit", [3, 100])
def test_the_checkers_agree_on_mutations(limit, tmp_path):
    game = virus.Game(virus.Board.random(1, 4, 5), virus.Rules(move_limit=limit))
    data, _ = solved(game)
    chance, passed = random.Random(limit), 0
    for _ in range(300):
        body = bytearray(data[:-4])
        place = chance.randrange(len(MAGIC), len(body))
        near = (body[place] + chance.choice([-32, -1, 1, 32])) % 256
        options = [[near], [near], [chance.randrange(6)], [], [chance.randrange(256), body[place]]]
        body[place : place + 1] = chance.choice(options)
        bounds = both(seal(bytes(body)), tmp_path)
        if not isinstance(bounds, str):
            # It may now be about another game, but what it says must be true.
            mutant = virus.Proof.load(tmp_path / "some.proof").game
            assert bounds[0] <= virus.solve(mutant, margin=True, threads=1).lead <= bounds[1]
            passed += 1
    assert 0 < passed < 150
