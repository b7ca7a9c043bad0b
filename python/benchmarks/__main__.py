import argparse
import platform

import virants
from benchmarks import (
    analysis,
    anthill,
    arena,
    contests,
    engine,
    laboratory,
    page,
    patterns,
    proofs,
    rules,
    solver,
)
from benchmarks.common import Options

SUITES = {
    "perft": rules.perft,
    "stepping": rules.stepping,
    "batch": rules.batch,
    "picture": rules.picture,
    "strength": engine.strength,
    "clock": engine.clock,
    "proving": engine.proving,
    "keeping": engine.keeping,
    "solver": solver.from_the_first_move,
    "margin": solver.exact_lead,
    "threads": solver.second_thread,
    "patterns": patterns.beside_the_baseline,
    "connected": solver.connected,
    "memory": solver.memory,
    "little-memory": solver.little_memory,
    "proofs": proofs.cost,
    "proof-bots": proofs.playing,
    "each-move": analysis.each_move,
    "estimate": analysis.estimate_speed,
    "estimate-error": analysis.estimate_error,
    "review": analysis.review,
    "rungs": analysis.rungs,
    "ladder": analysis.ladder,
    "gymnasium": analysis.gymnasium,
    "gif": analysis.gif,
    "page-values": page.values,
    "page-clicks": page.clicks,
    "referee": arena.referee,
    "journal": arena.journal,
    "executors": arena.executors,
    "contest": contests.contest,
    "sandbox": contests.sandbox,
    "anthill": anthill.beside_baselines,
    "colonies": anthill.scaling,
    "throws": laboratory.throws,
    "kinds": laboratory.beside_mesa,
    "far-sight": laboratory.far_sight,
    "ecosystem": laboratory.ecosystem,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of: {', '.join(SUITES)}")
    parser.add_argument("--seed", type=int, default=2_000_000, help="the first board's seed")
    parser.add_argument("--boards", type=int, default=20, help="for the suites of the solver")
    arguments = vars(parser.parse_args())
    chosen = arguments.pop("suites") or list(SUITES)
    if unknown := set(chosen) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")

    print(f"virants {virants.__version__} on {platform.machine()}, {virants.vector_level()}")
    for name in chosen:
        print(f"\n{name}: {SUITES[name].__doc__}", flush=True)
        SUITES[name](Options(**arguments))


if __name__ == "__main__":
    main()
