"""The analysis board, in a page that is opened from its file."""

import json
import re

import pytest
from boards import button, color, expect_position, expect_values, look
from helpers import VIRANTS, run
from playwright.sync_api import expect

from virants import virus

SMALL = virus.Board.random(5, 8, 10)
RECORD = virus.play("greedy", "territory", SMALL)


def show(tab, subject, folder):
    subject.save_html(path := folder / "page.html")
    tab.goto(path.as_uri())
    expect(tab.locator(".vb-cells")).to_be_visible()
    return path


def paste(tab, text):
    button(tab, "Paste a position").click()
    tab.locator("textarea").fill(text)
    button(tab, "Open").click()


def idle_color(game, ply):
    """One that was not played there."""
    return next(color for color in game.at(ply).gains() if color != game.moves[ply])


@pytest.mark.parametrize("rules", [virus.Rules(), virus.Rules("connected", "even-r")], ids=str)
def test_the_values_are_the_solvers_in_the_game_and_in_a_variation(tab, tmp_path, rules):
    game = virus.play("greedy", "territory", virus.Game(virus.Board.random(2), rules)).game
    assert show(tab, game, tmp_path).stat().st_size < 600_000
    expect_position(tab, game)
    for ply in (game.ply - 1, game.ply // 2, game.ply // 3):
        tab.get_by_label("Moves played").fill(str(ply))
        expect_values(tab, game.at(ply))
    color(tab, idle_color(game, ply)).click()
    expect_values(tab, game.at(ply).after(idle_color(game, ply)))


BENCH = """async (game) => {
    const text = (id) => document.getElementById(id).textContent;
    const packed = new Blob([Uint8Array.from(atob(text("engine")), (c) => c.charCodeAt(0))]);
    const bytes = new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
    const worker = new Worker(URL.createObjectURL(new Blob([text("worker")])));
    worker.postMessage(await WebAssembly.compile(await bytes.arrayBuffer()));
    worker.postMessage(JSON.stringify({ bench: { game } }));
    return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data.answer)));
}"""


def test_the_pages_engine_visits_the_nodes_of_the_native_one(tab, tmp_path):
    show(tab, SMALL, tmp_path)
    for game in (
        virus.Game(virus.Board.random(1, 12, 14)),
        virus.Game(virus.Board.random(2), virus.Rules("connected", "even-r")),
        virus.Game(virus.Board.random(3, 6, 7), virus.Rules(move_limit=6)),
    ):
        game.save(tmp_path / "game.json")
        found = tab.evaluate(BENCH, json.loads((tmp_path / "game.json").read_text("utf-8")))
        native = virus.solve(game, margin=True, memory_mb=found["memoryMb"])
        assert found["nodes"] == native.nodes
        assert found["lead"] == native.lead


def test_a_game_reviews_itself_and_says_why(tab, tmp_path):
    show(tab, RECORD, tmp_path)
    review = virus.review(RECORD)
    losing = [row for row in review if row.change and row.player != RECORD.outcome.winner][-1]
    expect(tab.locator(".vb-progress")).not_to_contain_text("Proving")
    marked = tab.locator(".vb-graph circle").evaluate_all("all => all.map((it) => +it.dataset.ply)")
    assert marked == [row.ply for row in review if row.change or row.lost >= 4]

    tab.get_by_role("button", name=f"The move that lost: at ply {losing.ply},").click()
    position = RECORD.game.at(losing.ply)
    expect_values(tab, position)
    expect(tab.get_by_role("status")).to_contain_text(f"lost {losing.lost:.0f} cells of lead")
    best = tab.locator(".vb-best").evaluate_all("all => all.map((it) => +it.dataset.color)")
    assert tab.locator(".vb-ringed").count() in [position.gains()[one] for one in best]

    tab.keyboard.press("w")
    expect(tab.locator(".vb-progress")).to_contain_text("in place of")
    own, other = (tab.locator(f".vb-bequeathed .vb-paint-{mark}").count() for mark in "XO")
    assert 2 * (other - own) * (-1) ** losing.player == losing.lost
    tab.keyboard.press("Escape")
    expect(tab.locator(".vb-bequeathed")).to_have_count(0)


def test_play_to_the_end_branch_reload_save_and_open(tab, tmp_path):
    show(tab, SMALL, tmp_path)
    tab.keyboard.press("n")
    tab.get_by_label("Against").select_option("engine:100")
    tab.get_by_label("You play").select_option("1")
    tab.get_by_label(re.compile("^On")).select_option("this")
    button(tab, "Play").click()
    game = virus.Game(SMALL)
    rival = virus.Engine(nodes=100)
    while not game.is_over:
        if game.to_move == 0:
            game.play(rival(game))
            continue
        expect_position(tab, game)
        if game.ply == 3:
            color(tab, min(game.gains())).click()
            expect_position(tab, (mistake := game.after(min(game.gains()))).after(rival(mistake)))
            tab.keyboard.press("u")
            expect_position(tab, game)
            assert color(tab, 1).get_attribute("data-low") is None
            tab.keyboard.press("h")
            expect_values(tab, game)
            button(tab, "Stop and analyze").click()
            button(tab, "Play on").click()
            expect(tab.get_by_role("status")).to_contain_text("Your move")
        game.play(virus.bots.greedy(game))
        color(tab, game.moves[-1]).click()
    expect_position(tab, game)
    expect(tab.locator(".vb-result")).to_contain_text(f"{max(game.outcome.scores)} : ")

    tab.get_by_label("Moves played").fill("4")
    expect_position(tab, game.at(4))
    branch = game.at(4).after(idle_color(game, 4))
    tab.locator(f"[data-playable='{int(branch.moves[-1])}']").first.click()
    expect_position(tab, branch)
    tab.keyboard.press("Escape")
    expect_position(tab, game.at(4))
    tab.go_back()
    expect_position(tab, branch)
    tab.reload()
    expect_values(tab, branch)

    with tab.expect_download() as download:
        button(tab, "Save as a page").click()
    download.value.save_as(saved := tmp_path / "saved.html")
    tab.goto(saved.as_uri())
    expect_values(tab, branch)
    button(tab, "Back to the game").click()
    tab.keyboard.press("End")
    expect_position(tab, game)
    tab.get_by_role("button", name="From ply 4:").click()
    expect_position(tab, branch)


def test_text_is_copied_and_pasted(tab, tmp_path):
    show(tab, RECORD, tmp_path)
    tab.get_by_label("Moves played").fill("5")
    expect_position(tab, position := RECORD.game.at(5))
    button(tab, "Copy the position").click()
    expect(tab.get_by_text("is copied")).to_be_visible()
    assert tab.evaluate("navigator.clipboard.readText()").strip() == str(position).strip()

    other = virus.Game(virus.Board.random(9, 5, 6), virus.Rules("connected"), moves="123")
    paste(tab, str(other))
    button(tab, "Previous game").click()
    expect_position(tab, position)
    paste(tab, str(other))
    expect_values(tab, other)
    tab.reload()
    expect_values(tab, other)

    paste(tab, "3150\n2<b>1\n0453")
    with pytest.raises(ValueError, match="line 2") as refusal:
        virus.Game.parse("3150\n2<b>1\n0453")
    expect(tab.locator("form:visible")).to_contain_text(str(refusal.value))
    expect_position(tab, other)


def test_a_programs_input_becomes_its_rival(tab, tmp_path):
    show(tab, RECORD, tmp_path)
    game = RECORD.game
    paste(tab, f"{SMALL}\n1\n{game.moves[0]:d}\n{game.moves[2]:d}\n")
    expect_position(tab, game.at(1))
    color(tab, game.moves[1]).click()
    expect_position(tab, game.at(3))
    color(tab, game.moves[3]).click()
    expect(tab.get_by_text("The input has no more moves.")).to_be_visible()
    expect_values(tab, game.at(4))


@pytest.mark.filterwarnings("ignore::virants.errors.ForfeitWarning")
def test_standard_error_shows_beside_its_move(tab, tmp_path, script):
    body = """
    def answer(move):
        print(f"<b>after {move}</b>", file=sys.stderr, flush=True)
        print(move, flush=True)
    play(answer)
    """
    record = virus.play(virus.Program(script(body)), "greedy", SMALL, time_limit=30)
    show(tab, record, tmp_path)
    tab.get_by_label("Moves played").fill("2")
    expect(tab.locator(".vb-stderr pre")).to_have_text(record.stderr[2])
    assert "<b>" in record.stderr[2]
    tab.keyboard.press("ArrowRight")
    expect(tab.locator(".vb-stderr")).to_be_hidden()


def test_the_last_position_tells_who_was_blocked(tab, tmp_path):
    games = (virus.play("greedy", "random", SMALL, seed=seed).game for seed in range(99))
    game = next(game for game in games if game.outcome.reason == "blocked")
    show(tab, game, tmp_path)
    expect(tab.locator(".vb-players b")).to_have_text(list(map(str, game.outcome.scores)))
    expect(tab.locator(".vb-result")).to_contain_text("player blocked")
    expect(tab.locator(".vb-bequeathed")).to_have_count(int((game.owners < 0).sum()))


def test_the_projector_plays_from_the_start_and_hides_the_result(tab, tmp_path):
    show(tab, RECORD, tmp_path)
    tab.keyboard.press("p")
    expect(tab.get_by_role("status")).to_contain_text(re.compile("^(greedy|territory) played"))
    tab.keyboard.press(" ")
    assert not re.search("win|lost|best", tab.locator("body").inner_text())
    look(tab, "projector")
    tab.keyboard.press("End")
    expect(tab.get_by_role("status")).to_contain_text("A win for")


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        (lambda url: url[:-40], "rules are missing"),
        (lambda url: url.replace("&board=", "&board=9"), "line 1"),
        (lambda url: url.replace("&moves=", "&moves=<img>"), "<"),
        (lambda url: url.replace("&moves=", "&moves=%20"), 'not " "'),
        (lambda url: url.replace("&ply=", "&ply=9"), "ply must be"),
        (lambda url: url + "&variations=" + "12345" * 50, "the game is over"),
    ],
    ids=["cut", "board", "markup", "space", "ply", "variation"],
)
def test_a_damaged_address_is_refused(tab, tmp_path, damage, problem):
    show(tab, RECORD, tmp_path)
    tab.goto(damage(tab.evaluate("location.href")))
    expect(tab.get_by_text("This address is damaged")).to_contain_text(problem)
    expect(tab.locator(".vb-cells")).to_be_hidden()
    tab.get_by_role("link", name="own game").click()
    expect_position(tab, RECORD.game)
    expect(tab.locator(".vb-cells")).to_be_visible()


def test_with_too_little_memory_it_says_so_and_still_steps(launch, tmp_path):
    browser = launch("--js-flags=--wasm-max-mem-pages=320")
    show(tab := browser.new_page(), RECORD, tmp_path)
    expect(tab.get_by_text("The analysis has stopped")).to_contain_text("memory")
    tab.keyboard.press("Home")
    expect_position(tab, RECORD.start)
    browser.close()


def test_the_handouts_exchange_can_be_followed_on_its_board(tab, tmp_path):
    run(VIRANTS, "page", "--html", path := tmp_path / "handout.html", "--seed", 4)
    tab.set_viewport_size({"width": 375, "height": 700})
    tab.goto(path.as_uri())
    game = virus.Game(virus.Board.random(4))
    expect_position(tab, game)
    game.play(min(game.gains()))
    tab.keyboard.press(str(int(game.moves[0])))
    expect_position(tab, game.after(virus.bots.greedy(game)))
    look(tab, "handout")
    labels = tab.locator(".figures figure").last.locator("text").all_text_contents()
    odd_row = {"r, c", "r, c−1", "r, c+1", "r−1, c", "r+1, c", "r−1, c+1", "r+1, c+1"}
    assert set(labels) == odd_row

    opening, *messages = tab.locator("#exchange pre:not(:empty)").all_text_contents()
    example = virus.Game(virus.Board.parse(opening), moves="".join(messages))
    paste(tab, opening)
    expect_position(tab, example.at(0))
    expect(tab.locator(".vb-cells")).to_be_in_viewport(ratio=0.9)
    for move in messages:
        tab.keyboard.press(move)
    expect_position(tab, example)
    expect(tab.locator("#exchange")).to_contain_text("{} : {}".format(*example.outcome.scores))
