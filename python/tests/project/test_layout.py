"""Arrows point one way, between files too, and a public Rust type's name is its own."""

import ast
import graphlib
import gzip
import re
from collections import defaultdict

import pytest
from helpers import ROOT

CRATES = sorted(path.parent for path in ROOT.glob("crates/*/src/lib.rs"))


def code_of(file):
    """Without comments, visibilities, what an inner module takes from its file, or its tests."""
    code = re.sub(r"//.*|  use super::.*|(?<=pub\(in )[^)]*", "", file.read_text("utf-8"))
    return re.split(r"#\[cfg\((?:all\()?test.*\s+mod \w+ \{", code)[0]


def paths_in(tree):
    """`a::{b, c::d}` has the paths (a, b) and (a, c, d)."""
    tree = re.sub(r"\s+as\s+\w+|\s+", "", tree)
    paths = []
    prefixes = [()]
    for word, mark in re.findall(r"([\w:*]*)([{},]|$)", tree):
        path = (*prefixes[-1], *filter(None, word.split("::")))
        if mark == "{":
            prefixes.append(path)
        elif word:
            paths.append(path)
        if mark == "}":
            prefixes.pop()
    return paths


class Crate:
    def __init__(self, source):
        self.files = {}
        for file in source.rglob("*.rs"):
            parts = file.relative_to(source).with_suffix("").parts
            self.files[parts[:-1] if parts[-1] in ("lib", "mod") else parts] = file

    def imports(self, module, is_passed_on):
        code = code_of(self.files[module])
        statements = re.findall(r"(?:(pub\S*) |^ *)use ([^;]+);", code, re.MULTILINE)
        trees = [tree for is_public, tree in statements if bool(is_public) == is_passed_on]
        return [path for tree in trees for path in paths_in(tree)]

    def home(self, module, path):
        """The module that defines what a path names, or None if that is in another crate."""
        first = path[0]
        if first not in ("crate", "super", "self") and (*module, first) not in self.files:
            return None
        for step in path:
            if step in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[step]
            elif (*module, step) in self.files:
                module = (*module, step)
            else:
                origins = [one for one in self.imports(module, True) if one[-1] == step]
                return self.home(module, origins[0]) if origins else module
        return module

    def arrows(self):
        arrows = defaultdict(set)
        for module, file in self.files.items():
            rest = re.sub(r"\buse [^;]+;", "", code_of(file))
            spelled_out = [tuple(one.split("::")) for one in re.findall(r"\w+(?:::\w+)+", rest)]
            homes = {self.home(module, path) for path in self.imports(module, False) + spelled_out}
            arrows[file] = {self.files[home] for home in homes - {None, module}}
        return arrows


def circle_in(arrows):
    try:
        graphlib.TopologicalSorter(arrows).prepare()
    except graphlib.CycleError as error:
        return [str(step) for step in error.args[1]]
    return None


def test_a_circle_is_found_through_a_name_that_is_passed_on(tmp_path):
    (tmp_path / "lib.rs").write_text("mod a; mod b; pub use a::{A, Other};")
    (tmp_path / "a.rs").write_text("use crate::b::{self, B}; pub struct A;")
    (tmp_path / "b.rs").write_text("pub struct B;")
    assert circle_in(Crate(tmp_path).arrows()) is None
    (tmp_path / "b.rs").write_text("pub struct B(crate::A);")
    assert len(circle_in(Crate(tmp_path).arrows())) == 3


@pytest.mark.parametrize("source", CRATES, ids=lambda source: source.parent.name)
def test_no_circle_runs_between_a_crates_files(source):
    assert circle_in(Crate(source).arrows()) is None


def test_no_circle_runs_between_the_packages_modules():
    package = ROOT / "python" / "virants"
    files = {
        ".".join(file.relative_to(package.parent).with_suffix("").parts): file
        for file in package.rglob("*.py*")
        if file.suffix in (".py", ".pyi")
    }
    files = {name.removesuffix(".__init__"): file for name, file in files.items()}
    arrows = defaultdict(set)
    for name, file in files.items():
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                members = [f"{node.module}.{alias.name}" for alias in node.names]
                arrows[name] |= {one if one in files else node.module for one in members}
    # An ant and its hill name each other in their signatures.
    arrows["virants.ants._ant"].remove("virants.ants._hill")
    assert circle_in(arrows) is None


def test_no_two_public_rust_types_share_a_name():
    homes = defaultdict(set)
    for file in ROOT.glob("crates/*/src/**/*.rs"):
        # Only one system's side is ever compiled.
        home = re.sub(r"/(unix|windows)/.*", "", file.relative_to(ROOT).as_posix())
        for name in re.findall(r"\bpub (?:struct|enum|trait|type) (\w+)", code_of(file)):
            homes[name].add(home)
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def test_the_kept_webassembly_names_no_folder_of_the_machine_that_built_it():
    module = gzip.decompress((ROOT / "crates/page/engine/engine.wasm.gz").read_bytes())
    roots = set(re.findall(rb"\0(/?\w+)/[\w./-]+\.rs", module))
    assert b"crates" in roots
    assert roots <= {b"crates", b"/rust", b"/rustc"}
