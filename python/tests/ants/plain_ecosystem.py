"""An ecosystem as a Markov chain over all its maps, straight from the rules."""

import itertools

import numpy as np

STEPS = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)]


def partners(settings, cell):
    """One for each direction, or None where it leads nowhere."""
    rows, cols = settings["rows"], settings["cols"]
    if settings["neighbors"] == "all":
        return [other for other in range(rows * cols) if other != cell]
    found = []
    for down, right in STEPS[: settings["neighbors"]]:
        row, col = cell // cols + down, cell % cols + right
        is_on_map = settings["torus"] or (0 <= row < rows and 0 <= col < cols)
        other = row % rows * cols + col % cols
        found.append(other if is_on_map and other != cell else None)
    return found


def transitions(settings, state):
    """Each map that one event can make of this one, with its rate."""
    names = ["empty", *settings["species"]]
    walls, zones = settings["walls"].ravel(), settings["habitat"].ravel()
    swaps = {f"{a} + {b} -> {b} + {a}": settings["swap"] for a in names for b in names}
    for text, rates in [*settings["reactions"].items(), *swaps.items()]:
        before, after = ([*map(names.index, side.split(" + "))] for side in text.split(" -> "))
        for cell in np.flatnonzero(~walls & (np.array(state) == before[0])):
            others = partners(settings, cell)
            groups = [[cell]] if len(before) == 1 else [[cell, other] for other in others]
            for cells in groups:
                if None in cells or walls[cells].any() or [state[at] for at in cells] != before:
                    continue
                changed = dict(enumerate(state)) | dict(zip(cells, after, strict=True))
                if rate := rates[zones[cell]] / len(groups):
                    yield tuple(changed.values()), rate


def mean_counts(settings):
    """In the long run, if every map can be reached."""
    values = range(len(settings["species"]) + 1)
    states = list(itertools.product(*([0] if wall else values for wall in settings["walls"].flat)))
    places = {state: place for place, state in enumerate(states)}
    flow = np.zeros((len(states), len(states)))
    for state, place in places.items():
        for changed, rate in transitions(settings, state):
            flow[places[changed], place] += rate
            flow[place, place] -= rate
    flow[0] = 1
    chances = np.linalg.solve(flow, np.eye(len(states))[0])
    return [chances @ [state.count(value) for state in states] for value in values[1:]]


def can_counts_change(settings, start):
    seen, waiting = {start}, [start]
    while waiting:
        for changed, _ in transitions(settings, waiting.pop()):
            if sorted(changed) != sorted(start):
                return True
            if changed not in seen:
                seen.add(changed)
                waiting.append(changed)
    return False
