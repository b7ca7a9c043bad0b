"""The results of matches and tournaments."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from virants._table import Table, html_table, table_of_rows
from virants.virus._records import Records

if TYPE_CHECKING:
    import pandas


def _interval(estimate: dict[str, float | None]) -> tuple[float, float]:
    low, high = estimate["low"], estimate["high"]
    return -math.inf if low is None else low, math.inf if high is None else high


def _forfeit_note(forfeits: dict[str, int]) -> str:
    return "".join(f" {name} forfeited {games}." for name, games in forfeits.items())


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

    @classmethod
    def _from_report(cls, report: dict[str, Any], text: str, records: Records) -> Self:
        error = report["lead_error"]
        converted = {
            "bots": tuple(report["bots"]),
            "pair_counts": tuple(report["pair_counts"]),
            "lead": report["lead"]["value"],
            "lead_error": math.inf if error is None else error,
            "lead_interval": _interval(report["lead"]),
            "elo": report["elo"]["value"],
            "elo_interval": _interval(report["elo"]),
            "forfeits": {row["bot"]: row["games"] for row in report["forfeits"]},
        }
        return cls(**{**report, **converted}, records=records, _text=text)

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
        return html_table(header, [row], note + _forfeit_note(self.forfeits))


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

    @classmethod
    def _from_report(cls, report: dict[str, Any], text: str, records: Records) -> Self:
        rows = report["standings"]
        ratings = {"bot": object, "elo": float, "low": float, "high": float}
        plain = {"score": float, "wins": int, "draws": int, "losses": int, "lead": float}
        plain["forfeits"] = int
        values = [
            (row["bot"], row["elo"]["value"], *_interval(row["elo"]), *map(row.get, plain))
            for row in rows
        ]
        cross = {
            row["bot"]: {
                other["bot"]: points
                for other, points in zip(rows, row["points"], strict=True)
                if points is not None
            }
            for row in rows
        }
        forfeits = {row["bot"]: row["games"] for row in report["forfeits"]}
        standings = table_of_rows({**ratings, **plain}, values)
        return cls(report["seed"], standings, cross, forfeits, records, text)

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
        rows = [
            [
                *(str(place), row.bot, f"{row.elo:+.0f}", f"{row.low:+.0f} to {row.high:+.0f}"),
                *(f"{row.score:.1%}", f"{row.lead:+.1f}"),
                *(f"{self.cross_table[row.bot][n]:g}" if n != row.bot else "" for n in names),
            ]
            for place, row in enumerate(self.standings, 1)
        ]
        header = ["", "bot", "Elo", "95% range", "score", "lead", *(f"vs {row[0]}" for row in rows)]
        note = f"{len(self.records)} games, seed {self.seed}."
        return html_table(header, rows, note + _forfeit_note(self.forfeits))
