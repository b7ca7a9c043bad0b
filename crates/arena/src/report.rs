//! A contest's results, as data and as text.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::ratings::{Estimate, Hypothesis, bradley_terry};
use crate::{Contest, Standings, printable};

/// The games that one bot forfeited.
#[derive(Clone, Debug, Serialize)]
pub struct Forfeits {
    bot: Arc<str>,
    games: u64,
    first: String,
}

/// A match, from its first bot's side.
#[derive(Clone, Debug, Serialize)]
pub struct MatchReport {
    bots: [Arc<str>; 2],
    seed: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    pair_counts: [u64; 5],
    score: f64,
    lead: Estimate,
    lead_error: f64,
    elo: Estimate,
    los: f64,
    llr: Option<f64>,
    accepted: Option<Hypothesis>,
    forfeits: Vec<Forfeits>,
}

/// One bot's line of a tournament.
#[derive(Clone, Debug, Serialize)]
struct Placing {
    bot: Arc<str>,
    elo: Estimate,
    score: f64,
    wins: u64,
    draws: u64,
    losses: u64,
    lead: f64,
    forfeits: u64,
    /// Its points against each bot, in the order of the placings; none against itself.
    points: Vec<Option<f64>>,
}

/// A round robin, best bot first.
#[derive(Clone, Debug, Serialize)]
pub struct TournamentReport {
    seed: u64,
    games: u64,
    standings: Vec<Placing>,
    forfeits: Vec<Forfeits>,
}

impl Contest {
    fn forfeits(&self, standings: &Standings) -> Vec<Forfeits> {
        let all = self.entrants.iter().zip(standings.forfeits.iter().cloned());
        all.filter_map(|(bot, (games, first))| {
            Some(Forfeits { bot: bot.name.clone(), games, first: first? })
        })
        .collect()
    }

    /// The results of the first two entrants against each other.
    pub fn match_report(&self, standings: &Standings) -> MatchReport {
        let pairs = &standings.pairs[0];
        let [wins, draws, losses] = pairs.games;
        MatchReport {
            bots: [0, 1].map(|at| self.entrants[at].name.clone()),
            seed: self.seed,
            wins,
            draws,
            losses,
            pair_counts: pairs.counts,
            score: pairs.score(),
            lead: pairs.lead(),
            lead_error: pairs.lead_error(),
            elo: pairs.elo(),
            los: pairs.superiority(),
            llr: self.sprt.map(|sprt| sprt.llr(pairs)),
            accepted: self.sprt.and_then(|sprt| sprt.verdict(pairs)),
            forfeits: self.forfeits(standings),
        }
    }

    /// The ratings and the cross table.
    pub fn tournament_report(&self, standings: &Standings) -> TournamentReport {
        let count = self.entrants.len();
        let results: Vec<_> = self.pairings.iter().copied().zip(&standings.pairs).collect();
        let ratings = bradley_terry(count, &results);
        // For each two bots: wins, draws and losses, and the mean lead.
        let mut cross = vec![vec![None; count]; count];
        for &([one, other], pairs) in &results {
            let ([wins, draws, losses], lead) = (pairs.games, pairs.lead().value);
            cross[one][other] = Some(([wins, draws, losses], lead));
            cross[other][one] = Some(([losses, draws, wins], -lead));
        }
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&bot| -(ratings[bot].value * 1000.0).round() as i64);
        let points = |[wins, draws, _]: [u64; 3]| wins as f64 + draws as f64 / 2.0;
        let placing = |&bot: &usize| {
            let met = || cross[bot].iter().flatten();
            let games @ [wins, draws, losses] =
                [0, 1, 2].map(|at| met().map(|(games, _)| games[at]).sum());
            Placing {
                bot: self.entrants[bot].name.clone(),
                elo: ratings[bot],
                score: points(games) / (wins + draws + losses) as f64,
                wins,
                draws,
                losses,
                lead: met().map(|(_, lead)| lead).sum::<f64>() / (count - 1) as f64,
                forfeits: standings.forfeits[bot].0,
                points: order
                    .iter()
                    .map(|&other| cross[bot][other].map(|(games, _)| points(games)))
                    .collect(),
            }
        };
        let games = standings.pairs.iter().map(|pairs| 2 * pairs.count()).sum();
        TournamentReport {
            seed: self.seed,
            games,
            standings: order.iter().map(placing).collect(),
            forfeits: self.forfeits(standings),
        }
    }
}

impl fmt::Display for Forfeits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bot, games, first } = self;
        writeln!(
            out,
            "{} forfeited {games} of its games; in the first it {}",
            printable(bot),
            printable(first)
        )
    }
}

impl fmt::Display for MatchReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bots: [one, other], seed, wins, draws, losses, lead, elo, .. } = self;
        let games = wins + draws + losses;
        writeln!(
            out,
            "{} against {}: {games} games, seed {seed}",
            printable(one),
            printable(other)
        )?;
        writeln!(
            out,
            "  won {wins}, drew {draws}, lost {losses}: {:.1}% of the points",
            100.0 * self.score
        )?;
        writeln!(
            out,
            "  lead {:+.1} cells (95%: {:+.1} to {:+.1})",
            lead.value, lead.low, lead.high
        )?;
        match self.score {
            1.0 => writeln!(out, "  Elo at least {:+.0}", elo.low)?,
            0.0 => writeln!(out, "  Elo at most {:+.0}", elo.high)?,
            _ => {
                writeln!(out, "  Elo {:+.0} (95%: {:+.0} to {:+.0})", elo.value, elo.low, elo.high)?
            }
        }
        if let Some(llr) = self.llr {
            let verdict = self
                .accepted
                .map_or("undecided".into(), |accepted| format!("{accepted:?} accepted"));
            writeln!(out, "  SPRT {verdict}, log-likelihood ratio {llr:.2}")?;
        }
        self.forfeits.iter().try_for_each(|forfeits| write!(out, "{forfeits}"))
    }
}

impl fmt::Display for TournamentReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> =
            self.standings.iter().map(|placing| printable(&placing.bot)).collect();
        let wide = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).max(3);
        let all_points = self.standings.iter().flat_map(|placing| placing.points.iter().flatten());
        let cell = all_points.map(|points| points.to_string().len()).max().unwrap_or(0).max(3) + 1;
        writeln!(out, "{} games, seed {}", self.games, self.seed)?;
        write!(out, "    {:wide$}    Elo     95% range  score    lead |", "bot")?;
        (1..=names.len()).try_for_each(|place| write!(out, "{place:cell$}"))?;
        for (place, (row, name)) in (1..).zip(self.standings.iter().zip(&names)) {
            let (Estimate { value, low, high }, score, lead) =
                (row.elo, 100.0 * row.score, row.lead);
            write!(
                out,
                "\n{place:3} {name:wide$} {value:+6.0} {low:+6.0} {high:+6.0} {score:5.1}% {lead:+7.1} |"
            )?;
            for points in &row.points {
                write!(out, "{:>cell$}", points.map_or("-".into(), |points| points.to_string()))?;
            }
        }
        writeln!(out)?;
        self.forfeits.iter().try_for_each(|forfeits| write!(out, "{forfeits}"))
    }
}
