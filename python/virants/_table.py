"""A small table of numpy columns, so that results need no pandas."""

from collections.abc import Iterator, Mapping
from html import escape
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from virants._arrays import read_only
from virants._core import printable
from virants._extras import needs_extra

if TYPE_CHECKING:
    import pandas

Columns = Mapping[str, NDArray[Any] | list[str]]
"""As the native module gives them."""

_ROWS_SHOWN = 60
_ROWS_AT_EACH_END = 5
_VALUES_SHOWN = 4


class Row(SimpleNamespace):
    """One row of a table: `row.ticks` or `row["ticks"]`."""

    def __getitem__(self, column: str) -> Any:
        return vars(self)[column]


class Table:
    """Named columns of one length.

    `table["name"]` is a read-only array, `table[i]` is a row, and iterating gives the rows.
    `seed` is the seed that the results came from, if they had one.
    """

    def __init__(self, columns: Mapping[str, ArrayLike], seed: int | None = None) -> None:
        self._columns = {name: read_only(values) for name, values in columns.items()}
        self.seed = seed

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return list(self._columns)

    def to_pandas(self) -> "pandas.DataFrame":
        """The table as a DataFrame."""
        with needs_extra("notebook"):
            import pandas
        columns = {
            name: pandas.Series(list(values), dtype=object) if _holds_objects(values) else values
            for name, values in self._columns.items()
        }
        return pandas.DataFrame(columns, copy=True)

    @overload
    def __getitem__(self, key: str) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, key: int) -> Row: ...
    @overload
    def __getitem__(self, key: slice | NDArray[Any]) -> "Table": ...
    def __getitem__(self, key: str | int | slice | NDArray[Any]) -> "NDArray[Any] | Row | Table":
        if isinstance(key, str):
            if key not in self._columns:
                raise KeyError(f"no column {key!r}: the columns are {', '.join(self._columns)}")
            return self._columns[key]
        if isinstance(key, int | np.integer):
            return Row(**{name: _cell(values, key) for name, values in self._columns.items()})
        return Table({name: values[key] for name, values in self._columns.items()}, self.seed)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values()), ()))

    def __iter__(self) -> Iterator[Row]:
        return (self[index] for index in range(len(self)))

    def __contains__(self, column: object) -> bool:
        return column in self._columns

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return NotImplemented
        return self.columns == other.columns and all(
            _are_equal(values, other[name]) for name, values in self._columns.items()
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._columns, self.seed)

    def _cells(self) -> list[list[str]]:
        def text(value: object) -> str:
            if isinstance(value, np.ndarray) and value.ndim == 1:
                more = f", ... {len(value)} in all" if len(value) > _VALUES_SHOWN else ""
                return f"[{', '.join(map(text, value[:_VALUES_SHOWN].tolist()))}{more}]"
            return f"{value:.4g}" if isinstance(value, float) else printable(str(value))

        def rows(indices: range) -> list[list[str]]:
            return [[text(value) for value in vars(self[index]).values()] for index in indices]

        count, ends = len(self), _ROWS_AT_EACH_END
        if count <= _ROWS_SHOWN:
            return rows(range(count))
        return [*rows(range(ends)), ["..."] * len(self._columns), *rows(range(count - ends, count))]

    def __repr__(self) -> str:
        lines = [[*map(printable, self.columns)], *self._cells()]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        text = "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)
        return text + (f"\n[{len(self)} rows]" if len(self) > _ROWS_SHOWN else "")

    def _repr_html_(self) -> str:
        return html_table(self.columns, self._cells(), f"{len(self)} rows")


def _holds_objects(column: NDArray[Any]) -> bool:
    """Whether it has an array in each row, or labels, which as plain text would not replay."""
    kinds = set(map(type, column)) if column.dtype == object else set()
    return column.ndim > 1 or any(kind is not str and issubclass(kind, str) for kind in kinds)


def _cell(column: NDArray[Any], index: int) -> Any:
    return column.item(index) if column.ndim == 1 else column[index]


def _are_equal(one: Any, other: Any) -> bool:
    """Of two columns, or of two of their values. NaN equals NaN."""
    if isinstance(one, np.ndarray) != isinstance(other, np.ndarray):
        return False
    if not isinstance(one, np.ndarray):
        return bool(one == other or (one != one and other != other))
    if one.dtype == object and one.shape == other.shape:
        return all(map(_are_equal, one, other))
    return np.array_equal(one, other, equal_nan=one.dtype.kind == other.dtype.kind == "f")


def unused_name(name: str, columns: Mapping[str, object]) -> str:
    """A user's name for a column gets `_` while it is taken."""
    while name in columns:
        name += "_"
    return name


def arrays_of(columns: Columns, text: type = object) -> dict[str, NDArray[Any]]:
    """Native columns are arrays, or lists of strings, which become arrays of `text`."""
    return {
        name: np.array(values, text) if isinstance(values, list) else values
        for name, values in columns.items()
    }


def table_of(columns: Columns, text: type = object) -> Table:
    return Table(arrays_of(columns, text))


def html_text(text: str) -> str:
    """Lines that stay text, for the browser and for MathJax."""
    return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(text)}</pre>'


def html_table(header: list[str], rows: list[list[str]], note: str) -> str:
    """A table in which all text stays text, for the browser and for MathJax."""

    def line(tag: str, cells: list[str]) -> str:
        return (
            "<tr>"
            + "".join(f"<{tag}>{escape(printable(cell))}</{tag}>" for cell in cells)
            + "</tr>"
        )

    body = "".join(line("td", row) for row in rows)
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
        f"<p>{escape(printable(note))}</p></div>"
    )
