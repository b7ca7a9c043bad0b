"""The results of matches and tournaments."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeVar

from virants._core import Particulars, Report, load_results
from virants._files import StrPath
from virants._table import Columns, Table, html_table, html_text, table_of
from virants._text import message
from virants.errors import JournalWarning
from virants.virus._records import Records, Stored

if TYPE_CHECKING:
    import pandas

_Result = TypeVar("_Result")


def _build(kind: Callable[..., _Result], report: Report, journal: str | None) -> _Result:
    """`journal` is the whole path of the file that has the games, if the report has none."""
    games = report.records
    if games is None:
        assert journal is not None
        records = Records(Stored(journal, report.games, report.fingerprint))
    else:
        records = Records(games)
    return report.build(partial(kind, records=records))


def _load(path: StrPath, as_match: bool) -> Report:
    report = load_results(path, as_match)
    if report.file_warning:
        warnings.warn(message(report.file_warning), JournalWarning, stacklevel=3)
    return report


def _save_html(result: "MatchResult | TournamentResult", path: StrPath) -> None:
    particulars = result._particulars
    if particulars is None:
        # An earlier release pickled it. Its bots came in the order in which they first played.
        names = dict.fromkeys(name for record in result.records for name in record.bots)
        particulars = Particulars.of_names(list(names))
    particulars.save_html(result.records._list, isinstance(result, MatchResult), path)


@dataclass(frozen=True, repr=False)
class MatchResult:
    """A match, from its first bot's side. Intervals are 95%, and their unit is the board."""

    bots: tuple[str, str]
    seed: int
    wins: int
    draws: int
    losses: int
    pair_counts: tuple[int, ...]
    """How many pairs scored 0, 0.5, 1, 1.5 and 2 points."""
    score: float
    """The share of the points, from 0 to 1."""
    # These may be NaN, which equals nothing. The records decide them.
    lead: float = field(compare=False)
    """The mean lead in cells, over the pairs with no forfeit. With no such pair it is NaN."""
    lead_error: float = field(compare=False)
    """Its standard error."""
    lead_interval: tuple[float, float] = field(compare=False)
    elo: float
    """It is finite even after a clean sweep, when one end of its interval is not."""
    elo_interval: tuple[float, float]
    los: float
    """The likelihood of superiority."""
    llr: float | None
    """The sequential test's log-likelihood ratio."""
    accepted: str | None
    """"H0" or "H1", if a sequential test was decided."""
    forfeits: dict[str, int]
    """The games lost by a fault, for each bot that had any."""
    records: Records
    _text: str = field(compare=False)
    played: int = field(default=0, compare=False, kw_only=True)
    """How many of the games this call played. The others came from `out`."""
    unplayed: int = field(default=0, compare=False, kw_only=True)
    """Of a journal that was loaded unfinished, the games that are still to be played."""
    _particulars: Particulars | None = field(default=None, compare=False, kw_only=True)

    @classmethod
    def _of(cls, report: Report, journal: str | None = None) -> Self:
        return _build(cls, report, journal)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """The result so far of a match's journal. Its bots are not needed."""
        return cls._of(_load(path, as_match=True))

    def save_html(self, path: StrPath) -> None:
        """Writes one page with the standings and a replay of every game."""
        _save_html(self, path)

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each game."""
        return self.records.to_pandas()

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_html_(self) -> str:
        return html_text(repr(self))


@dataclass(frozen=True, repr=False)
class TournamentResult:
    """A round robin. The ratings are Bradley-Terry, in Elo from their mean or from an anchor."""

    seed: int
    standings: Table
    """Best first: bot, elo, low and high (95%), score, wins, draws, losses, lead, forfeits and
    place. Places go by score, then by fewer forfeits, then by lead, and equals share one. A house
    bot's place is NaN."""
    cross_table: dict[str, dict[str, float]]
    """`cross_table[a][b]` is the points that a took from b."""
    forfeits: dict[str, int]
    """The games lost by a fault, for each bot that had any."""
    records: Records
    _text: str = field(compare=False)
    played: int = field(default=0, compare=False, kw_only=True)
    """How many of the games this call played. The others came from `out`."""
    unplayed: int = field(default=0, compare=False, kw_only=True)
    """Of a journal that was loaded unfinished, the games that are still to be played."""
    unqualified: dict[str, str] = field(default_factory=dict, kw_only=True)
    """In a `contest`, the entries that played nothing, each with the reason."""
    sandbox: bool | None = field(default=None, compare=False, kw_only=True)
    """Whether a `contest` ran in the sandbox."""
    remarks: dict[str, list[str]] = field(default_factory=dict, compare=False, kw_only=True)
    """In a `contest`, the entries that have another's source or moves, or use virants."""
    _particulars: Particulars | None = field(default=None, compare=False, kw_only=True)
    _heading: str = field(default="", compare=False, kw_only=True)
    _cells: list[list[str]] | None = field(default=None, compare=False, kw_only=True)
    _footnotes: list[str] | None = field(default=None, compare=False, kw_only=True)

    @classmethod
    def _of(cls, report: Report, journal: str | None = None) -> Self:
        return _build(cls._with_table, report, journal)

    @classmethod
    def _with_table(cls, standings: Columns, **fields: Any) -> Self:
        return cls(standings=table_of(standings), **fields)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """The result so far of a tournament's or a contest's journal. Its bots are not needed."""
        return cls._of(_load(path, as_match=False))

    def save_html(self, path: StrPath) -> None:
        """Writes one page with the standings and a replay of every game."""
        _save_html(self, path)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"unqualified": {}, "remarks": {}} | state)

    @property
    def ratings(self) -> dict[str, float]:
        """Each bot's Elo, best first."""
        return {row.bot: row.elo for row in self.standings}

    def to_pandas(self) -> "pandas.DataFrame":
        """The standings. For the games, use `records.to_pandas()`."""
        return self.standings.to_pandas()

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_html_(self) -> str:
        if self._cells is None:  # an earlier release pickled it
            return self.standings._repr_html_()
        header, *rows = self._cells
        reasons = {name: reason.splitlines()[0] for name, reason in self.unqualified.items()}
        notes = [f"{name} did not qualify: {reason}." for name, reason in reasons.items()]
        notes = [f"{self._heading}.", *notes, *(self._footnotes or [])]
        return html_table(header, rows, " ".join(notes))
