"""The results of matches and tournaments."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from virants._table import Table, html_table
from virants.virus._records import Records

if TYPE_CHECKING:
    import pandas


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
        return html_table(header, rows, note + _footnote(self))
