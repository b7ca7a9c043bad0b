"""A class's contest at scale, and what its sandbox costs."""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.common import VIRANTS, Options, ratio, say, timed
from benchmarks.page import chromium
from virants import virus

ENTRANTS = 30


def write_class(folder: Path, entrants: int) -> None:
    """Starters in C, each of which leaves the greedy move on its own turns."""
    subprocess.run([VIRANTS, "new", folder, "--language", "c"], check=True, capture_output=True)
    starter = (folder / "bot.c").read_text()
    opening = "static int choose(Board board) {"
    (folder / "entries").mkdir()
    for number in range(entrants):
        color = number % 5 + 1
        habit = f"static int turn; if (++turn % {number // 5 + 2} == 0) return {color};"
        (folder / "entries" / f"pupil{number}.c").write_text(
            starter.replace(opening, opening + habit)
        )


def describe_page(path: Path) -> str:
    with chromium() as page:
        _, seconds = timed(page.goto, path.as_uri())
    return f"{path.stat().st_size / 1e6:.1f} MB, and opens in {seconds:.2f} s"


def contest(options: Options) -> None:
    """30 entrants in C; the pages are opened in Chromium"""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_class(folder, ENTRANTS)
        result, seconds = timed(virus.contest, folder, pairs=10, seed=options.seed, progress=False)
        say(f"{result.played:,} games in {seconds:.1f} s, with the builds")
        say(f"the report has {describe_page(folder / 'report.html')}")
        _, seconds = timed(subprocess.check_output, [VIRANTS, "contest", folder])
        say(f"a run with nothing to play takes {seconds:.2f} s")

        bots = {f"bot{number}": "random" for number in range(ENTRANTS)}
        result = virus.tournament(bots, 100, options.seed, progress=False)
        result.save_html(folder / "big.html")
        say(f"a page of {result.played:,} games has {describe_page(folder / 'big.html')}")


def sandbox(options: Options) -> None:
    """200 games of two entries in C, on one core, five times with the sandbox and without"""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_class(folder, 2)
        times: dict[bool, list[float]] = {True: [], False: []}
        for is_on in [True, False] * 5:
            (folder / "games.jsonl").unlink(missing_ok=True)
            virus.contest(folder, pairs=1, seed=options.seed, sandbox=is_on)
            _, seconds = timed(
                virus.contest, folder, pairs=101, sandbox=is_on, workers=1, progress=False
            )
            times[is_on].append(1000 * seconds / 200)
        inside, outside = times[True], times[False]
        say(f"{min(inside):.1f} ms a game, beside {min(outside):.1f}: {ratio(inside, outside)}")
