"""Writes the generated part of reference.md: `make reference`.

Signatures come from the source, so that they read the same under every Python.
"""

import ast
import copy
import functools
import importlib
import inspect
import itertools
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import virants

PAGE = Path(__file__).with_name("reference.md")
MARK = "<!-- What follows is generated: change the docstrings, and run `make reference`. -->"
MODULES = ["virus", "virus.bots", "ants", "plots", "widgets", "rl", "errors"]
# Calls return these, but no module exports them.
RETURNED = [
    "_table.Table",
    "_table.Row",
    "_core.Picture",
    "virus._review.Review",
    "ants._duels.Throws",
]
SHOWN_OPERATORS = {"__call__", "__getitem__"}

Definition = ast.FunctionDef | ast.ClassDef


@functools.cache
def statements(module: str) -> list[ast.stmt]:
    file = Path(str(sys.modules[module].__file__))
    source = file.with_name("_core.pyi") if module == "virants._core" else file
    return ast.parse(source.read_text("utf-8")).body


def definition(thing: Any) -> Definition | None:
    is_native = getattr(virants._core, thing.__name__, None) is thing
    module = "virants._core" if is_native else thing.__module__
    body = statements(module) if module.startswith("virants") else []
    found = (it for it in body if isinstance(it, Definition) and it.name == thing.__name__)
    return next(found, None)


def signature(name: str, function: ast.FunctionDef, is_constructor: bool = False) -> str:
    arguments = copy.deepcopy(function.args)
    for group in arguments.posonlyargs, arguments.args:
        group[:] = [argument for argument in group if argument.arg not in ("self", "cls")]
    result = "" if is_constructor or not function.returns else f" -> {type_text(function.returns)}"
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg) and argument.annotation:
            argument.annotation = ast.Name(type_text(argument.annotation))
    return f"{name}({ast.unparse(arguments).replace('=', ' = ')}){result}"


def type_text(annotation: ast.expr) -> str:
    """Without the quotes of a forward reference, or the underscore of a private alias."""
    is_quoted = isinstance(annotation, ast.Constant) and isinstance(annotation.value, str)
    text = ast.unparse(annotation).strip("'" * is_quoted)
    return re.sub(r"\b_(?=[A-Z])", "", text)


def prose(doc: str | None) -> str:
    """Each paragraph on one line, with no `<` or `*` that Markdown would obey."""
    pieces = re.split(r"(`[^`]*`)", inspect.cleandoc(doc or ""))
    pieces[::2] = [re.sub(r"([<*])", r"\\\1", piece) for piece in pieces[::2]]
    return "\n\n".join(" ".join(part.split()) for part in "".join(pieces).split("\n\n"))


def attributes(
    body: list[ast.stmt], in_init: bool = False
) -> Iterator[tuple[str, str, str | None]]:
    """The name, heading and docstring of each that is declared among these statements."""
    for node, following in itertools.zip_longest(body, body[1:]):
        doc = getattr(getattr(following, "value", None), "value", None)
        doc = doc if isinstance(following, ast.Expr) and isinstance(doc, str) else None
        match node:
            case ast.AnnAssign(target=ast.Name()) | ast.Assign() if in_init:
                pass
            case ast.AnnAssign(target=ast.Name(id=name) | ast.Attribute(attr=name)):
                yield name, f"{name}: {type_text(node.annotation)}", doc
            case ast.Assign(targets=[ast.Name(id=name)]):
                yield name, ast.unparse(node), doc
            case ast.FunctionDef(name="__init__"):
                yield from attributes(node.body, in_init=True)


def members(kind: type) -> tuple[ast.FunctionDef | None, dict[str, tuple[str, str | None]]]:
    """Its constructor, and the heading and docstring of each public member, inherited or not."""
    constructor = None
    found: dict[str, tuple[str, str | None]] = {}
    for base in reversed(kind.__mro__):
        body = getattr(definition(base), "body", [])
        found |= {name: (heading, doc) for name, heading, doc in attributes(body)}
        for node in body:
            if not isinstance(node, ast.FunctionDef):
                continue
            decorators = " ".join(map(ast.unparse, node.decorator_list))
            is_special = node.name.startswith("__")
            doc = (
                ast.get_docstring(node) if is_special else inspect.getdoc(getattr(kind, node.name))
            )
            if node.name in ("__init__", "__new__"):
                constructor = node
            elif re.search("property|replaceable", decorators) and node.returns:
                found[node.name] = f"{node.name}: {type_text(node.returns)}", doc
            elif "setter" not in decorators:
                owner = f"{kind.__name__}." * ("method" in decorators)
                found[node.name] = signature(owner + node.name, node), doc
    is_public = {name: not name.startswith("_") or name in SHOWN_OPERATORS for name in found}
    return constructor, {name: member for name, member in found.items() if is_public[name]}


def entry(name: str, thing: Any, is_exported: bool = True) -> Iterator[str]:
    yield f"### `{name}`"
    if isinstance(thing, type):
        constructor, found = members(thing)
        is_private = constructor and any(it.arg.startswith("_") for it in constructor.args.args)
        if constructor and is_exported and not is_private and not issubclass(thing, Exception):
            yield f"`{signature(name, constructor, is_constructor=True)}`"
        yield prose(thing.__doc__)
        items = [f"- `{heading}`\n{prose(doc)}".strip() for heading, doc in found.values()]
        yield "\n".join(re.sub(r"\n(?=.)", "\n  ", item) for item in items)
    else:
        function = definition(thing)
        assert isinstance(function, ast.FunctionDef)
        yield f"`{signature(name, function)}`"
        yield prose(thing.__doc__)


def help_text(program: str, *words: str) -> str:
    command = [str(Path(sysconfig.get_path("scripts"), program)), *words, "--help"]
    lines = subprocess.check_output(command, encoding="utf-8").splitlines()
    return "\n".join(map(str.rstrip, lines))


def sections() -> Iterator[str]:
    yield "## `virants`"
    yield from entry("vector_level", virants.vector_level)
    for name in MODULES:
        module = importlib.import_module(f"virants.{name}")
        yield f"## `{module.__name__}`"
        yield prose(module.__doc__)
        docs = {member: doc for member, _, doc in attributes(statements(module.__name__))}
        for member in module.__all__:
            thing = getattr(module, member)
            if isinstance(thing, type) or inspect.isroutine(thing):
                yield from entry(member, thing)
            elif not inspect.ismodule(thing):
                yield from [f"### `{member}`", prose(docs.get(member)) or f"`{thing!r}`"]
    yield "## What calls return"
    for path in RETURNED:
        home, _, name = f"virants.{path}".rpartition(".")
        yield from entry(name, getattr(sys.modules[home], name), is_exported=False)
    yield "## The programs"
    commands = re.findall(r"^  ([a-z]+)  ", help_text("virants"), re.MULTILINE)
    for words in [["virus-bot"], *(["virants", it] for it in commands if it != "help")]:
        yield f"### `{' '.join(words)}`"
        yield f"```text\n{help_text(*words)}\n```"


def page() -> str:
    introduction = PAGE.read_text("utf-8").partition(MARK)[0]
    return introduction + "\n\n".join([MARK, *filter(None, sections())]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
