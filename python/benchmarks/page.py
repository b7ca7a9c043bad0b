"""The analysis board in Chromium, opened from a file."""

import shutil
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.common import Options, ratio, say, timed
from virants import virus

if TYPE_CHECKING:
    from playwright.sync_api import Page

# Each answer of a worker also tells how much memory it has.
_SPY = """
const memory = `const instantiate = WebAssembly.instantiate, post = self.postMessage; let made;
  WebAssembly.instantiate = async (...all) => (made = await instantiate(...all));
  self.postMessage = (data) => post({ ...data, bytes: made.exports.memory.buffer.byteLength });`;
window.memories = [];
window.Blob = class extends Blob {
  constructor(parts, how) {
    super(how?.type === "text/javascript" ? [memory, ...parts] : parts, how);
  }
};
window.Worker = class extends Worker {
  constructor(url) {
    super(url);
    const at = memories.push(0) - 1;
    this.addEventListener("message", ({ data }) => (memories[at] = data.bytes));
  }
};
"""
_ARE_EXACT = """() => [...document.querySelectorAll("[data-color]")]
    .every(({ dataset }) => dataset.low && dataset.low === dataset.high)"""
_CLICK = """async (selector) => {
    const status = document.querySelector("[role=status]");
    const before = status.textContent;
    const start = performance.now();
    document.querySelector(selector).click();
    do await new Promise(requestAnimationFrame); while (status.textContent === before);
    return performance.now() - start;
}"""


@contextmanager
def chromium() -> Iterator["Page"]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(600_000)
        yield page


def _open(page: "Page", subject: virus.Board | virus.Record, path: Path) -> None:
    subject.save_html(path)
    page.goto(path.as_uri())
    page.wait_for_function("() => document.querySelector('[data-owner]')", polling=5)


def values(options: Options) -> None:
    """the five exact values of a new board, beside a native Solver, winners first in both"""
    times: dict[str, list[float]] = {"page": [], "native": [], "open": []}
    memories = []
    with tempfile.TemporaryDirectory() as folder, chromium() as page:
        page.add_init_script(_SPY)
        for seed in range(options.seed, options.seed + options.boards):
            board = virus.Board.random(seed)
            solver = virus.Solver()
            stages = (timed(solver.solve_moves, board, margin=margin) for margin in (False, True))
            times["native"].append(sum(seconds for _, seconds in stages))
            times["open"].append(timed(_open, page, board, Path(folder, f"{seed}.html"))[1])
            times["page"].append(timed(page.wait_for_function, _ARE_EXACT, polling=50)[1])
            memories.append(sum(page.evaluate("memories")))
    mean = statistics.geometric_mean(times["page"])
    say(f"{mean:.1f} s, which is {ratio(times['page'], times['native'])} the native time")
    say(f"its workers had at most {max(memories) / 1e6:.0f} MB")
    usual = statistics.median(times["open"])
    say(f"the board showed after {usual:.2f} s, at worst {max(times['open']):.2f}")


def clicks(options: Options) -> None:
    """a game's page: its size, its review, and clicks while it thinks"""
    record = virus.play("engine:1000", "territory", virus.Board.random(options.seed))
    with tempfile.TemporaryDirectory() as folder, chromium() as page:
        _open(page, record, path := Path(folder, "game.html"))
        say(f"{path.stat().st_size / 1000:.0f} kB")
        is_reviewed = "() => !document.querySelector('.vb-progress').textContent"
        _, seconds = timed(page.wait_for_function, "() => /lost/.test(document.body.innerText)")
        _, more = timed(page.wait_for_function, is_reviewed, polling=50)
        say(f"the move that lost after {seconds:.1f} s, and all the review {more:.1f} s later")
        waits = [page.evaluate(_CLICK, "[aria-label=Start]")]
        for turn in range(40):
            page.wait_for_timeout(100)
            button = "[aria-label=Back]" if turn % 2 else f"[data-color='{turn % 5 + 1}']"
            waits.append(page.evaluate(_CLICK, button))
    say(f"a click is drawn after {statistics.median(waits):.0f} ms, at worst {max(waits):.0f}")
