"""The results of matches and tournaments."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeVar

from virants._core import Particulars, Report, load_results
from virants._files import StrPath
from virants._table import Columns, Table, html_table, table_of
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
    particulars.save_html(result.records._list, path)


def _mean(value: float, style: str) -> str:
    return "-" if math.isnan(value) else format(value, style)


def _footnote(result: "MatchResult | TournamentResult") -> str:
    note = "".join(f" {name} forfeited {games}." for name, games in result.forfeits.items())
    resumed = len(result.records) - result.played
    return note + (f" Played {result.played} now; {resumed} came from the journal." * (resumed > 0))


@dataclass(frozen=True, repr=False)
class MatchResult:
    """A match, from its first bot's side. Intervals are 95%, and computed over pairs."""

    bots: tuple[str, str]
    seed: int
    wins: int
    draws: int
    losses: int
    pair_counts: tuple[int, ...]
    """How many pairs scored 0, 0.5, 1, 1.5 and 2 points."""
    score: float
    """The share of the points, from 0 to 1."""
    lead: float
    """The mean lead in cells."""
    lead_error: float
    """Its standard error."""
    lead_interval: tuple[float, float]
    elo: float
    """After a clean sweep, this is the finite end of the interval: a bound."""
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
        header = ["bot", "opponent", "wins", "draws", "losses", "score", "lead in cells", "Elo"]
        row = [*self.bots, *map(str, (self.wins, self.draws, self.losses)), f"{self.score:.1%}"]
        row.append("{:+.1f} ({:+.1f} to {:+.1f})".format(self.lead, *self.lead_interval))
        ranged = "{:+.0f} ({:+.0f} to {:+.0f})".format(self.elo, *self.elo_interval)
        bounds = {0.0: f"at most {self.elo:+.0f}", 1.0: f"at least {self.elo:+.0f}"}
        row.append(bounds.get(self.score, ranged))
        note = f"Seed {self.seed}; 95% intervals over pairs of games."
        if self.llr is not None:
            note += f" SPRT: {self.accepted or 'nothing'} accepted (LLR {self.llr:.2f})."
        return html_table(header, [row], note + _footnote(self))


@dataclass(frozen=True, repr=False)
class TournamentResult:
    """A round robin. The ratings are Bradley-Terry, in Elo with a mean of 0."""

    seed: int
    standings: Table
    """Best first: bot, elo, low and high (95%), score, wins, draws, losses, lead and forfeits."""
    cross_table: dict[str, dict[str, float]]
    """`cross_table[a][b]` is the points that a took from b."""
    forfeits: dict[str, int]
    """The games lost by a fault, for each bot that had any."""
    records: Records
    _text: str = field(compare=False)
    played: int = field(default=0, compare=False, kw_only=True)
    """How many of the games this call played. The others came from `out`."""
    unqualified: dict[str, str] = field(default_factory=dict, kw_only=True)
    """In a `contest`, the entries that played nothing, each with the reason."""
    _particulars: Particulars | None = field(default=None, compare=False, kw_only=True)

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
        vars(self).update({"unqualified": {}} | state)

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
        names = list(self.cross_table)
        against = self.cross_table.values()
        rows = [
            [
                *(str(place), row.bot, f"{row.elo:+.0f}", f"{row.low:+.0f} to {row.high:+.0f}"),
                *(_mean(row.score, ".1%"), _mean(row.lead, "+.1f")),
                *(f"{points[n]:g}" if n in points else "" for n in names),
            ]
            for place, (row, points) in enumerate(zip(self.standings, against, strict=True), 1)
        ]
        header = ["", "bot", "Elo", "95% range", "score", "lead", *(f"vs {row[0]}" for row in rows)]
        note = f"{len(self.records)} games, seed {self.seed}."
        for name, reason in self.unqualified.items():
            note += f" {name} did not qualify: {reason.splitlines()[0]}."
        return html_table(header, rows, note + _footnote(self))
