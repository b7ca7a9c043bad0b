"""Each release's names, flags, columns and seeded results, which are never made again."""

import json

import promises
import pytest
from helpers import ROOT

SEEDED_RESULTS = {"0.1": promises.seeded_results_of_0_1, "0.2": promises.seeded_results_of_0_2}
# The changelog has each of these.
BREAKS = {
    # Only its default for `species` is written otherwise: with the shorthand it is still 3.
    "virants.ants.Ecosystem": [
        ["rows", "POSITIONAL_OR_KEYWORD", None],
        ["cols", "POSITIONAL_OR_KEYWORD", None],
        *(
            [name, "KEYWORD_ONLY", "None"]
            for name in ("kill", "convert", "breed", "swap", "mobility", "species", "beats", "seed")
        ),
        ["neighbors", "KEYWORD_ONLY", "4"],
        ["torus", "KEYWORD_ONLY", "True"],
    ],
    "virants.virus.Game.playouts": [
        ["n", "POSITIONAL_OR_KEYWORD", None],
        ["seed", "POSITIONAL_OR_KEYWORD", "None"],
    ],
    "virants.virus.review": [
        ["game", "POSITIONAL_OR_KEYWORD", None],
        ["seconds", "POSITIONAL_OR_KEYWORD", "None"],
        ["threads", "POSITIONAL_OR_KEYWORD", "1"],
        *(
            [name, "KEYWORD_ONLY", "None"]
            for name in ("nodes", "workers", "out", "executor", "progress")
        ),
        ["memory_mb", "KEYWORD_ONLY", "256"],
    ],
    "virants.widgets.Replay": [
        ["record", "POSITIONAL_OR_KEYWORD", None],
        ["nodes", "POSITIONAL_OR_KEYWORD", "None"],
    ],
}
pytestmark = pytest.mark.parametrize("release", SEEDED_RESULTS)


def stored(release, name):
    path = ROOT / "testdata" / f"release-{release}" / f"{name}.json"
    return json.loads(path.read_text("utf-8"))


def test_every_name_keeps_its_parameters_and_new_ones_are_optional(release):
    now = promises.public_names()
    for name, before in stored(release, "names").items():
        assert name in now
        before = BREAKS.get(name, before)
        if before is not None:
            by_name = [one for one in before if one[1] in ("KEYWORD_ONLY", "VAR_KEYWORD")]
            in_order = before[: len(before) - len(by_name)]
            assert now[name][: len(in_order)] == in_order, name
            assert all(one in now[name] for one in by_name), name
            assert all(one in before or one[2] is not None for one in now[name]), name


def test_every_command_keeps_its_flags(release):
    now = promises.flags()
    assert all(
        set(flags) <= set(now[command]) for command, flags in stored(release, "flags").items()
    )


def test_every_table_keeps_its_columns_first(release):
    now, before = promises.columns(), stored(release, "columns")
    assert {name: now[name][: len(columns)] for name, columns in before.items()} == before


def test_seeds_give_the_same_boards_games_and_hills(release):
    assert json.loads(json.dumps(SEEDED_RESULTS[release]())) == stored(release, "seeds")
