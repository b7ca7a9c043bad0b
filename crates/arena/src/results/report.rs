//! Results, as data and as text.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use virants_base::text::{printable, shown_name};

use crate::ratings::{Estimate, Hypothesis, bradley_terry};
use crate::{Standings, pairings};

/// The games that one bot forfeited.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Forfeits {
    pub bot: Arc<str>,
    pub games: u64,
    /// What it did in the first of them.
    first: String,
    /// The number of that game.
    game: u64,
    /// The last line of its standard error in that game.
    stderr: Option<String>,
    #[serde(skip)]
    account: String,
}

/// A match, from its first bot's side.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct MatchReport {
    pub bots: [Arc<str>; 2],
    pub seed: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub pair_counts: [u64; 5],
    pub score: f64,
    pub lead: Estimate,
    pub lead_error: f64,
    pub elo: Estimate,
    pub los: f64,
    pub llr: Option<f64>,
    pub accepted: Option<Hypothesis>,
    pub forfeits: Vec<Forfeits>,
    /// The games of this run, if there was one. The others came from a journal.
    pub played: Option<u64>,
}

/// One bot's line of a tournament.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Placing {
    pub bot: Arc<str>,
    pub elo: Estimate,
    pub score: f64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub lead: f64,
    pub forfeits: u64,
    /// Its points against each bot, in the order of the placings; none against itself.
    pub points: Vec<Option<f64>>,
}

/// A round robin, best bot first.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct TournamentReport {
    pub seed: u64,
    pub games: u64,
    pub standings: Vec<Placing>,
    /// In a contest, the entries that play nothing, each with the reason.
    pub unqualified: BTreeMap<String, String>,
    pub forfeits: Vec<Forfeits>,
    /// The games of this run, if there was one. The others came from a journal.
    pub played: Option<u64>,
}

impl Standings {
    fn forfeits(&self) -> Vec<Forfeits> {
        let all = self.names.iter().zip(&self.forfeits);
        all.filter_map(|(bot, (games, first))| {
            let (game, forfeit) = first.as_ref()?;
            Some(Forfeits {
                bot: bot.clone(),
                games: *games,
                first: forfeit.fault.detail.clone(),
                game: *game,
                stderr: forfeit.last_words(),
                account: forfeit.account(Some(*game)),
            })
        })
        .collect()
    }

    /// The results of the first two entrants against each other.
    pub fn match_report(&self, played: Option<u64>) -> MatchReport {
        let pairs = &self.pairs[0];
        let [wins, draws, losses] = pairs.games;
        MatchReport {
            bots: [0, 1].map(|at| self.names[at].clone()),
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
            forfeits: self.forfeits(),
            played,
        }
    }

    /// The ratings and the cross table.
    pub fn tournament_report(&self, played: Option<u64>) -> TournamentReport {
        let count = self.names.len();
        let results: Vec<_> = pairings(count).zip(&self.pairs).collect();
        let ratings = bradley_terry(count, &results);
        // For each two bots: wins, draws and losses, and the mean lead.
        let mut cross = vec![vec![None; count]; count];
        for &([one, other], pairs) in results.iter().filter(|(_, pairs)| pairs.count() > 0) {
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
                bot: self.names[bot].clone(),
                elo: ratings[bot],
                score: points(games) / (wins + draws + losses) as f64,
                wins,
                draws,
                losses,
                lead: match &self.played_out {
                    Some(played_out) => played_out[bot].0 as f64 / played_out[bot].1 as f64,
                    None => met().map(|(_, lead)| lead).sum::<f64>() / met().count() as f64,
                },
                forfeits: self.forfeits[bot].0,
                points: order
                    .iter()
                    .map(|&other| cross[bot][other].map(|(games, _)| points(games)))
                    .collect(),
            }
        };
        TournamentReport {
            seed: self.seed,
            games: self.games(),
            standings: order.iter().map(placing).collect(),
            unqualified: BTreeMap::new(),
            forfeits: self.forfeits(),
            played,
        }
    }
}

impl fmt::Display for Forfeits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bot, games, account, .. } = self;
        write!(out, "{} forfeited {games} of its games; in the first it {account}", shown_name(bot))
    }
}

/// The lines below a report: the forfeits, and where the games came from if not all are new.
fn footnotes(
    out: &mut fmt::Formatter<'_>,
    forfeits: &[Forfeits],
    games: u64,
    played: Option<u64>,
) -> fmt::Result {
    forfeits.iter().try_for_each(|forfeits| writeln!(out, "{forfeits}"))?;
    let played = played.unwrap_or(games);
    match (played, games - played) {
        (_, 0) => Ok(()),
        (0, _) => writeln!(out, "No game was played: all {games} came from the journal."),
        (_, old) => writeln!(out, "Played {played} now; {old} came from the journal."),
    }
}

impl fmt::Display for MatchReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bots: [one, other], seed, wins, draws, losses, lead, elo, .. } = self;
        let games = wins + draws + losses;
        writeln!(
            out,
            "{} against {}: {games} games, seed {seed}",
            shown_name(one),
            shown_name(other)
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
                .map_or("undecided".into(), |accepted| format!("{} accepted", accepted.name()));
            writeln!(out, "  SPRT {verdict}, log-likelihood ratio {llr:.2}")?;
        }
        footnotes(out, &self.forfeits, games, self.played)
    }
}

impl fmt::Display for TournamentReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> =
            self.standings.iter().map(|placing| shown_name(&placing.bot)).collect();
        let wide = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).max(3);
        let all_points = self.standings.iter().flat_map(|placing| placing.points.iter().flatten());
        let cell = all_points.map(|points| points.to_string().len()).max().unwrap_or(0).max(3) + 1;
        writeln!(out, "{} games, seed {}", self.games, self.seed)?;
        write!(out, "    {:wide$}    Elo     95% range  score    lead |", "bot")?;
        (1..=names.len()).try_for_each(|place| write!(out, "{place:cell$}"))?;
        for (place, (row, name)) in (1..).zip(self.standings.iter().zip(&names)) {
            let Estimate { value, low, high } = row.elo;
            // With no game to make it from, a mean is not a number.
            let score =
                if row.score.is_nan() { "-".into() } else { format!("{:.1}%", 100.0 * row.score) };
            let lead = if row.lead.is_nan() { "-".into() } else { format!("{:+.1}", row.lead) };
            write!(
                out,
                "\n{place:3} {name:wide$} {value:+6.0} {low:+6.0} {high:+6.0} {score:>6} {lead:>7} |"
            )?;
            for points in &row.points {
                write!(out, "{:>cell$}", points.map_or("-".into(), |points| points.to_string()))?;
            }
        }
        writeln!(out)?;
        for (name, reason) in &self.unqualified {
            let lines: Vec<String> = reason.lines().map(printable).collect();
            writeln!(out, "{} did not qualify: {}", shown_name(name), lines.join("\n    "))?;
        }
        footnotes(out, &self.forfeits, self.games, self.played)
    }
}
