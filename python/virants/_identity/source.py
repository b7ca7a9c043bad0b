"""A function's source as a digest that comments, layout and Python's version do not change."""

import __future__

import ast
import functools
import hashlib
import linecache
import warnings
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType

_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def with_nested(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_nested(constant)


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _syntax(node: object) -> object:
    """The tree, less the empty fields and pieces that differ between versions of Python."""
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if isinstance(node, ast.JoinedStr):
        return [piece for piece in map(_syntax, node.values) if piece != "''"]
    if isinstance(node, ast.AST):
        fields = [(name, _syntax(value)) for name, value in ast.iter_fields(node)]
        return type(node).__name__, [field for field in fields if field[1] not in (None, [])]
    if isinstance(node, list):
        return [_syntax(item) for item in node if not _is_docstring(item)]
    return node


@functools.lru_cache(16)
def _compiled(text: str, by_statement: bool, future: int) -> tuple[ast.Module, list[CodeType]]:
    """A notebook compiles each statement alone, which gives other bytecode."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
        units = [ast.Module([part], []) for part in tree.body] if by_statement else [tree]
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | future
        codes = [compile(unit, "", "exec", flags, dont_inherit=True) for unit in units]
    return tree, [code for unit in codes for code in with_nested(unit)]


def _definition(tree: ast.Module, code: CodeType) -> _Function | None:
    """The node that this code was compiled from."""
    # Some instructions, such as a function's first, stand for no text.
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and end_column and column is not None
    ]

    def fits(node: _Function) -> bool:
        if not isinstance(node, ast.Lambda):
            first_line = min(part.lineno for part in [node, *node.decorator_list])
            return (node.name, first_line) == (code.co_name, code.co_firstlineno)
        start = node.lineno, node.col_offset
        end = node.end_lineno or 0, node.end_col_offset or 0
        is_inside = all(start <= span[0] and span[1] <= end for span in spans)
        return is_inside and ("<lambda>", node.lineno) == (code.co_name, code.co_firstlineno)

    nodes = [node for node in ast.walk(tree) if isinstance(node, _Function) and fits(node)]
    # Of lambdas inside each other, the innermost comes last.
    return nodes[-1] if nodes and (spans or len(nodes) == 1) else None


def source_digest(code: CodeType) -> str | None:
    """None if there is no text that still compiles to this code, as after an edit of its file."""
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename))
    future = code.co_flags & __future__.annotations.compiler_flag
    for by_statement in (False, True):
        with suppress(SyntaxError, ValueError):
            tree, codes = _compiled(text, by_statement, future)
            if code in codes and (node := _definition(tree, code)):
                return digest(_syntax(node))
    return None
