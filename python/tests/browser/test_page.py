"""A report, opened from its file."""

import pytest
from boards import button, expect_position, look
from playwright.sync_api import expect

from virants import virus

LONG = "The very long name of a team from the tenth grade, number "
NAMES = {
    "Маша & co": "territory",
    "</script><b>eve": "random",
    LONG + "1": "counter",
    LONG + "2": "greedy",
}


def save(path, names=NAMES, seed=1):
    result = virus.tournament(names, 6, seed, rows=8, cols=10)
    result.save_html(path)
    return result


@pytest.mark.parametrize("width", [375, 1280])
def test_from_the_standings_to_a_losing_move_and_back(tab, tmp_path, width):
    result = save(path := tmp_path / "report.html")
    tab.set_viewport_size({"width": width, "height": 667})
    tab.goto(path.as_uri())
    expect(tab.locator("#standings bdi")).to_have_text(list(result.standings["bot"]))
    assert tab.locator(".name").evaluate_all(
        "all => all.every((it) => it.scrollWidth <= it.clientWidth)"
    )
    look(tab, "standings")

    eve = "</script><b>eve"
    tab.locator("#standings").get_by_text(eve).click()
    records = [record for record in result.records if eve in record.bots]
    links = tab.locator("#list td:first-child a")
    expect(links).to_have_count(len(records))
    look(tab, "list")
    at = max(at for at, record in enumerate(records) if any(virus.review(record)["change"]))
    links.nth(at).scroll_into_view_if_needed()
    scrolled = tab.evaluate("scrollY")
    assert scrolled > 0
    links.nth(at).click()
    expect_position(tab, records[at].game)
    expect(tab.get_by_role("button", name="The move that lost")).to_be_in_viewport(ratio=1)
    tab.keyboard.press("ArrowLeft")
    expect_position(tab, records[at].replay()[-2])
    look(tab, "game")

    with tab.expect_download() as download:
        button(tab, "Save as a page").click()
    download.value.save_as(saved := tmp_path / "saved.html")
    absent = next(name for name in NAMES if name not in records[at].bots and name.startswith(LONG))
    assert absent not in saved.read_text("utf-8")

    tab.go_back()
    expect(links.nth(at)).to_be_in_viewport()
    assert tab.evaluate("scrollY") == scrolled
    tab.get_by_role("link", name="Results").click()
    tab.locator("#cross a").first.click()
    expect(links).to_have_count(12)
    tab.goto(saved.as_uri())
    expect(tab.locator(".vb-players")).to_contain_text(eve)
    expect_position(tab, records[at].replay()[-2])


def test_links_outlive_a_rerun(tab, tmp_path):
    result = save(path := tmp_path / "report.html")
    tab.goto(path.as_uri())
    tab.locator("#standings").get_by_text("Маша & co").click()
    to_list = tab.url
    tab.locator("#list table a").first.click()
    expect_position(tab, result.records[0].game)
    to_game = tab.url

    save(path, {"new": "random"} | NAMES, seed=2)
    tab.reload()
    assert tab.url == to_game
    expect_position(tab, result.records[0].game)
    expect(tab.get_by_text("not among this page's results")).to_be_visible()
    tab.goto(to_list)
    expect(tab.locator("#list h2")).to_have_text("Маша & co")
    tab.goto(to_list + "x")
    expect(tab.locator("#list")).to_contain_text("no entrant called Маша & cox")


def test_without_webassembly_it_says_so_and_the_tables_show(tab, tmp_path):
    save(path := tmp_path / "report.html")
    tab.add_init_script("delete globalThis.WebAssembly")
    tab.goto(path.as_uri())
    tab.locator("#standings a").first.click()
    tab.locator("#list table a").first.click()
    expect(tab.get_by_text("needs WebAssembly")).to_be_visible()
    tab.get_by_role("link", name="Results").click()
    expect(tab.locator("#standings")).to_be_visible()
