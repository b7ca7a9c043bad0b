"""What crosses from the native module has the types that the stub and the dataclasses declare."""

import ast
import dataclasses
import sys
import types
import typing

import numpy as np
import pytest
from helpers import ROOT, SMALL

from virants import _core, ants, virus
from virants._text import message
from virants.errors import ArgumentError, ForfeitWarning

GAME = virus.Game(virus.Board.random(1, 4, 5))
# Python makes these, and Rust reads them.
INCOMING = {"_Frame", "_Rates"}


def typed_dicts():
    """Those of the stub, which is never imported."""
    tree = ast.parse((ROOT / "python" / "virants" / "_core.pyi").read_text("utf-8"))
    names = {**vars(typing), **vars(_core), "np": np, "NDArray": np.typing.NDArray}
    for node in tree.body:
        if isinstance(node, ast.AnnAssign) and node.target.id == "_Columns":
            names["_Columns"] = eval(ast.unparse(node.value), names)
    return {
        node.name: {
            field.target.id: eval(ast.unparse(field.annotation), names)
            for field in node.body
            if isinstance(field, ast.AnnAssign)
        }
        for node in tree.body
        if isinstance(node, ast.ClassDef) and "TypedDict" in map(ast.unparse, node.bases)
        if node.name not in INCOMING
    }


def conforms(value, kind):
    origin = typing.get_origin(kind)
    parts = typing.get_args(kind)
    if origin in (typing.Union, types.UnionType):
        return any(conforms(value, part) for part in parts)
    if origin is np.ndarray or origin is np.typing.NDArray:
        element = parts[0] if len(parts) == 1 else typing.get_args(parts[1])[0]
        return isinstance(value, np.ndarray) and element in (typing.Any, value.dtype.type)
    if type(value) is not (origin or kind):
        return False
    if origin is dict:
        return all(conforms(item, tuple[parts]) for item in value.items())
    if origin is tuple and parts[-1] is not ...:
        return len(value) == len(parts) and all(map(conforms, value, parts))
    return origin is None or all(conforms(item, parts[0]) for item in value)


def misfits(values, kinds):
    names = values.keys() | kinds.keys()
    both = values.keys() & kinds.keys()
    return {name for name in names if name not in both or not conforms(values[name], kinds[name])}


def test_a_wrong_name_or_type_is_a_misfit():
    kinds = {"a": tuple[int, int], "b": np.typing.NDArray[np.int8] | None, "c": dict[str, float]}
    assert misfits({"a": (1, 2), "b": np.zeros(1, np.int8), "c": {"x": 1.0}}, kinds) == set()
    assert misfits({"a": [1, 2], "b": np.zeros(1), "c": {"x": 1}, "d": 0}, kinds) == set("abcd")


def test_each_typed_dict_has_its_fields(tmp_path):
    batch = virus.Batch(2, 1, opponent="random")._core
    hill = ants.Anthill(2, 2, {ants.Kind("rock", "rock"): 2, ants.Ant: 2}, 1)
    hill.step()
    hill.save(tmp_path / "hill")
    habitat = ants.Ecosystem(2, 2)._core
    sweep = _core.open_sweep(1, 1, None, rows=[2], cols=[2], population=[{ants.Kind("a"): 2}])
    sweep.run(1, print)
    values = {
        "_Perft": _core.perft(GAME, 1),
        "_Ending": _core.ending_for(virus.perfect_game(GAME), 0),
        "_Review": _core.review(GAME.after(1), True, _core.Budget(None, 9, 1, 8), print, None),
        "_Sweep": sweep.report(),
        "_BatchView": batch.step(np.zeros(2, np.int64)),
        "_BatchState": batch.state(),
        "_Checkpoint": _core.Hill.load(tmp_path / "hill"),
        "_HillSettings": hill._core.settings(),
        "_Rounds": _core.HillTables(hill._core).rounds(0),
        "_Shorthand": habitat.shorthand(),
        "_Species": habitat.species(),
        "_History": habitat.history(),
    }
    for name, kinds in typed_dicts().items():
        assert misfits(values[name], kinds) == set(), name


def test_each_dataclass_has_its_types():
    with pytest.warns(ForfeitWarning):
        match = virus.match(lambda game: None, "greedy", sprt=(0, 50), **SMALL)
    results = [
        match,
        match.records[0].fault,
        match.records[0].outcome,
        virus.tournament(["greedy", "random"], 1, **SMALL),
        virus.solve(GAME, proof=True),
        virus.Engine(nodes=99).analyze(GAME),
    ]
    for result in results:
        kinds = {field.name: field.type for field in dataclasses.fields(result)}
        assert misfits(vars(result), kinds) == set(), type(result)


def test_python_spells_out_the_characters_that_rust_does():
    characters = (chr(code) for code in range(sys.maxunicode + 1) if not 0xD800 <= code < 0xE000)
    text = "".join(characters)
    pieces = [text[start : start + 500] for start in range(0, len(text), 500)]
    assert list(map(message, pieces)) == list(map(_core.printable, pieces))


def test_an_engine_is_no_base_class_and_takes_no_attribute():
    with pytest.raises(TypeError):
        type("Mine", (virus.Engine,), {})
    with pytest.raises(AttributeError):
        virus.Engine().second = 5
    with pytest.raises(ArgumentError):
        virus.Engine().seconds = 0
