"""Every command reads every kind of game's file, and none overwrites an input or a journal."""

import random

import pytest
from entries import picky
from helpers import SMALL, VIRANTS, assert_refused, needs_unix, run, run_json

from virants import virus
from virants.errors import BoardError, FileError

CONNECTED = virus.Rules("connected", "even-r", 9)
ROWS = ["31520", "24415", "15233", "04152"]


@pytest.fixture(autouse=True)
def records(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records = virus.match("random", "random", 2, rules=CONNECTED, out="g.jsonl", **SMALL).records
    records[3].save("record.json")
    records[3].game.save("game.json")
    return records


@pytest.mark.parametrize(
    "file", [["g.jsonl", "--game", 3], ["record.json"], ["game.json"]], ids=str
)
def test_each_command_takes_a_game_however_it_is_stored(records, tmp_path, file):
    game = records[3].game
    lead = virus.solve(game.at(3), margin=True).lead
    assert run_json("solve", *file, "--ply", 3, "--margin")["low"] == lead
    printed = run(VIRANTS, "replay", *file, "--ply", 3).stdout
    assert run_json("solve", "-", "--margin", input=printed)["low"] == lead
    assert [row["played"] for row in run_json("review", *file)["moves"]] == game.moves
    assert run_json("report", *file, "--html", "page.html")["outcome"]["scores"] == [
        *game.outcome.scores
    ]
    assert "".join(map(str, game.moves)) in (tmp_path / "page.html").read_text("utf-8")
    run(VIRANTS, "page", *file, "--ply", 3, "--html", "board.html")
    page = (tmp_path / "board.html").read_text("utf-8")
    assert "".join(map(str, game.moves)) in page
    assert '"opens":"ply=3"' in page
    played = run(
        VIRANTS, "play", "greedy", "--watch", "--json", "--board", *file, "--ply", 3
    ).stdout
    assert virus.Game.parse(played).at(3) == game.at(3)
    assert virus.Game.load(file[0], game=3 if file[1:] else None, ply=3) == game.at(3)


def test_each_command_reads_what_the_others_print(records, tmp_path):
    run(VIRANTS, "solve", "record.json", "--ply", 2, "--proof", "p")
    printers = [
        ["board", "--rows", 4, "--cols", 5],
        ["board", "--rows", 4, "--cols", 5, "--json"],
        ["replay", "record.json"],
        ["replay", "record.json", "--json"],
        ["replay", "game.json", "--json"],
        ["verify", "p"],
    ]
    readers = [
        ["solve"],
        ["replay"],
        ["review"],
        ["report"],
        ["play", "random", "--watch", "--board"],
    ]
    for printer in printers:
        printed = run(VIRANTS, *printer).stdout
        for reader in readers:
            done = run(VIRANTS, *reader, "-", input=printed)
            assert done.returncode == 0, (printer, reader, done.stderr)


def test_of_several_games_none_is_guessed():
    assert_refused(run(VIRANTS, "solve", "g.jsonl"), "choose one with --game N")
    assert_refused(run(VIRANTS, "solve", "g.jsonl", "--game", 4), "there is no game 4: it holds 4")
    with pytest.raises(BoardError, match="game= in Python"):
        virus.Game.load("g.jsonl")


def test_verify_says_how_the_position_came_about(records):
    game = records[0].game.at(2)
    for position, words in (
        (game, "began at the board's starts, and 2 moves were played"),
        (virus.Game.parse(str(game)).after(1), "was set up, and 1 move was played"),
    ):
        virus.solve(position, proof=True).proof.save("p")
        assert words in run(VIRANTS, "verify", "p").stdout


def test_a_diagram_has_the_future_of_its_game():
    dice = random.Random(1)
    for seed in range(150):
        limit = dice.choice([1, 2, 3, 100, 150])
        capture = dice.choice(["adjacent", "connected"])
        rules = virus.Rules(capture, dice.choice(["odd-r", "even-r"]), limit)
        game = virus.Game(virus.Board.random(seed, dice.randint(2, 5), 5), rules)
        for _ in range(dice.randrange(min(2 * limit, 6))):
            game = game if game.is_over else game.after(dice.randint(1, 5))
        for read in virus.Game.parse(str(game)), virus.Game.parse(str(game), rules):
            assert virus.solve(read, margin=True).lead == virus.solve(game, margin=True).lead


def test_a_diagram_states_the_moves_left_once_half_are_used():
    game = virus.Game(virus.Board.parse("2340\n1122\n0134"))
    idle = [5] * 197
    assert "left" not in str(virus.Game(game.board, moves=idle[:99]))
    assert str(virus.Game(game.board, moves=idle[:100])).endswith("to move\n100 moves left\n")
    late = virus.Game(game.board, moves=idle)
    assert virus.solve(virus.Game.parse(str(late)), True).lead == virus.solve(late, True).lead


@pytest.mark.parametrize(
    ("line", "rules", "cause"),
    [
        ("connected capture", virus.Rules(), "its own rules"),
        ("8 moves left", virus.Rules(move_limit=3), "its own rules"),
        ("7 moves left", None, "even if the first is to move"),
        ("conected capture", None, "line 4"),
        ("connected capture, adjacent capture", None, "stated twice"),
    ],
)
def test_a_diagrams_rules_must_make_sense(line, rules, cause):
    with pytest.raises(BoardError, match=cause):
        virus.Game.parse(f"1 2 O\n X 3 4\nX to move\n{line}", rules)


def test_labels_are_not_taken_for_colors():
    board = virus.Board.parse("\n".join(ROWS))
    assert virus.Board.parse("\n".join(f"{n} {row}" for n, row in enumerate(ROWS, 1))) == board
    for gap in ",", " ", "\t":
        rows = [gap.join(f"{n}{row}") for n, row in enumerate(ROWS, 1)]
        diagram = "\n".join(rows).replace("0", "O", 1).replace("0", "X")
        for text in "\n".join(rows), diagram, "\n".join(map(gap.join, ["12345", *ROWS])):
            with pytest.raises(BoardError, match="may be labels or colors"):
                virus.Game.parse(text)
    assert virus.Board.parse("\n".join(f"{n}{row}" for n, row in enumerate(ROWS, 1))).cols == 6


def test_the_engine_analyzes_a_board_as_the_solver_does():
    board = virus.Board.parse("\n".join(ROWS))
    assert virus.Engine(nodes=10**5).analyze(board).result == virus.solve(board).result


@needs_unix
def test_no_command_overwrites_an_input_or_a_journal(records, tmp_path):
    (tmp_path / "x.c").write_text(picky(1))
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot" / "x.c").write_text(picky(1))
    (tmp_path / "link").symlink_to("record.json")
    records[0].game.board.save("board.txt")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    before = [path.read_bytes() for path in files]
    for command in (
        "play --save game.json",
        "play --save g.jsonl",
        "play --board game.json --ply 2 --save game.json",
        "play --board board.txt --save board.txt",
        "check x.c --save-input x.c",
        "check bot --save-input bot/x.c",
        "check greedy --board board.txt --save-input board.txt",
        "check x.c --save-input g.jsonl",
        "solve record.json --proof link",
        "solve board.txt --proof g.jsonl",
        "report record.json --html record.json",
        "page record.json --html record.json",
        "report record.json --html g.jsonl",
        "review g.jsonl --out g.jsonl",
        "match greedy random --boards board.txt --out board.txt",
    ):
        done = run(VIRANTS, *command.split())
        assert done.returncode == 1, command
        assert "choose another file" in done.stderr, command
    with pytest.raises(FileError, match="it is a journal"):
        records[0].save("g.jsonl")
    assert [path.read_bytes() for path in files] == before


def test_a_saved_game_goes_on_in_its_own_file(records):
    (start := records[0].game.at(2)).save("mine.json")
    run_json("play", "greedy", "--watch", "--board", "mine.json", "--save", "mine.json")
    assert virus.Game.load("mine.json").is_over
    assert virus.Game.load("mine.json", ply=2) == start
