from statistics import median

from benchmarks.baselines import script
from benchmarks.common import Options, in_a_fresh_process, ratio, run_json, say, timed
from virants import ants

_SMALL = {"rows": 100, "cols": 100, "population": 999}
_LARGE = {"rows": 2000, "cols": 2000, "population": 400_000, "max_id": 400_000, "max_ticks": 1000}


def _rate(parameters: dict[str, int], runs: int, seed: int, workers: int = 1) -> float:
    table, seconds = timed(ants.sweep, parameters, runs, seed, workers=workers)
    return float(table["moves"].sum() / seconds)


def _baseline_rate(command: list[str], parameters: dict[str, int], runs: int, seed: int) -> float:
    flags = ["--rows", parameters["rows"], "--cols", parameters["cols"], "--runs", runs]
    flags += ["--ants", parameters["population"], "--seed", seed]
    flags += ["--max-ticks", parameters.get("max_ticks", 10**9)]
    return float(run_json([*command, *flags])["ant_moves_per_second"])


def beside_baselines(options: Options) -> None:
    """millions of moves a second on one thread, placement included"""
    for parameters, runs in [(_SMALL, 400), (_LARGE, 1)]:
        ours, theirs = [], []
        for seed in range(options.seed, options.seed + 5):
            ours.append(_rate(parameters, runs, seed))
            theirs.append(_baseline_rate(script("anthill_numba"), parameters, runs, seed))
        name = "{population:,} ants on {rows} x {cols}".format(**parameters)
        beside = f", against {median(theirs) / 1e6:.0f}: {ratio(ours, theirs)}"
        say(f"{name}: {median(ours) / 1e6:.0f}{beside}")
        if parameters is _SMALL:
            mesa = _baseline_rate(script("anthill_mesa"), parameters, 4, options.seed)
            say(f"{name} in Mesa: {mesa / 1e6:.2f}, so {median(ours) / mesa:.0f}x")


def scaling(options: Options) -> None:
    """a second core, ten times the colony, and many hills"""
    pairs = [[_rate(_SMALL, 1000, options.seed, workers) for workers in (2, 1)] for _ in range(5)]
    say(f"a second core gives a sweep {ratio(*zip(*pairs, strict=True))}")
    for side in (2000, 6325):
        colony = side * side // 10
        grid = {**_LARGE, "rows": side, "cols": side, "population": colony, "max_id": colony}
        moves, seconds, growth = in_a_fresh_process("", f"ants.sweep({grid}, 1, 0)[0].moves")
        per_move, per_cell = 1e9 * seconds / moves, growth * 2**20 / side**2
        say(f"{colony:,} ants on {side} x {side}: {per_move:.1f} ns/move, {per_cell:.1f} B/cell")
    setup = "def hills(n): return sum(ants.Anthill(9, 9, 9, s).run().alive for s in range(n))"
    _, _, growth = in_a_fresh_process(f"{setup}\nhills(1000)", "hills(100_000)")
    say(f"100,000 hills, one after another, add {growth:.2f} MiB")
