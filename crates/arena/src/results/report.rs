//! The figures of a result. They are computed here, and only displayed elsewhere.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use crate::ratings::{Estimate, Hypothesis, Pairs, against_the_house, bradley_terry};
use crate::{HouseScore, Particulars, Standings, pairings};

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
    pub(super) account: String,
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
    /// The games that are still to be played.
    pub unplayed: u64,
    /// The pairs that the lead leaves out.
    #[serde(skip)]
    pub(super) forfeited_pairs: u64,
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
    /// By score, then by fewer forfeits, then by lead. Equals share one, and a house bot has none.
    pub place: Option<u64>,
    /// What stands for it in a table: its place, or H and its number among the house bots.
    #[serde(skip)]
    pub label: String,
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
    /// The games that are still to be played.
    pub unplayed: u64,
    /// The boards of a contest's file that it does not play.
    pub unused_boards: u64,
    /// Whether a contest ran in the sandbox.
    pub sandbox: Option<bool>,
    /// What an organizer should know of some entries.
    pub remarks: BTreeMap<String, Vec<String>>,
    pub house_scores: Vec<HouseScore>,
}

/// The figures of any result.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum Figures {
    Match(Box<MatchReport>),
    Tournament(TournamentReport),
}

impl Figures {
    /// The number of games.
    pub fn games(&self) -> u64 {
        match self {
            Self::Match(report) => report.wins + report.draws + report.losses,
            Self::Tournament(report) => report.games,
        }
    }

    /// The bots that forfeited.
    pub fn forfeits(&self) -> &[Forfeits] {
        match self {
            Self::Match(report) => &report.forfeits,
            Self::Tournament(report) => &report.forfeits,
        }
    }

    /// The games of this run, if there was one.
    pub fn played(&self) -> Option<u64> {
        match self {
            Self::Match(report) => report.played,
            Self::Tournament(report) => report.played,
        }
    }

    /// The games that are still to be played.
    pub fn unplayed(&self) -> u64 {
        match self {
            Self::Match(report) => report.unplayed,
            Self::Tournament(report) => report.unplayed,
        }
    }
}

impl Standings {
    fn forfeits(&self) -> Vec<Forfeits> {
        let all = self.particulars.names.iter().zip(&self.forfeits);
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

    /// Its figures, when `played` of its games are new.
    pub fn figures(&self, played: Option<u64>) -> Figures {
        match self.particulars.is_match {
            true => Figures::Match(Box::new(self.match_report(played))),
            false => Figures::Tournament(self.tournament_report(played)),
        }
    }

    fn unplayed(&self) -> u64 {
        if self.is_decided() { 0 } else { self.particulars.planned.saturating_sub(self.games()) }
    }

    fn match_report(&self, played: Option<u64>) -> MatchReport {
        let pairs = &self.pairs[0];
        let [wins, draws, losses] = pairs.games;
        let sprt = self.particulars.sprt;
        MatchReport {
            bots: [0, 1].map(|at| self.particulars.names[at].clone()),
            seed: self.particulars.seed,
            wins,
            draws,
            losses,
            pair_counts: pairs.counts,
            score: pairs.score(),
            lead: pairs.lead(),
            lead_error: pairs.lead_error(),
            elo: pairs.elo(),
            los: pairs.superiority(),
            llr: sprt.map(|sprt| sprt.llr(pairs)),
            accepted: sprt.and_then(|sprt| sprt.verdict(pairs)),
            forfeits: self.forfeits(),
            played,
            unplayed: self.unplayed(),
            forfeited_pairs: pairs.count() - pairs.lead_total().1,
        }
    }

    fn tournament_report(&self, played: Option<u64>) -> TournamentReport {
        let count = self.particulars.names.len();
        let results: Vec<_> = pairings(count).zip(&self.pairs).collect();
        let Particulars { names, house, anchor, .. } = &self.particulars;
        let is_house: Vec<bool> = names.iter().map(|name| house.contains(name)).collect();
        let anchor = names.iter().position(|name| Some(name) == anchor.as_ref());
        let ratings = match self.particulars.is_against_house {
            true => against_the_house(&is_house, &results, anchor),
            false => bradley_terry(count, &results, anchor),
        };
        let mut totals = vec![Total::default(); count];
        let mut cross = vec![vec![None; count]; count];
        for &([one, other], pairs) in results.iter().filter(|(_, pairs)| pairs.count() > 0) {
            let own = Total::of(pairs);
            for (bot, opponent, total) in [(one, other, own), (other, one, own.reversed())] {
                cross[bot][opponent] = Some(total.points());
                totals[bot].add(total);
            }
        }
        let merit = |bot: usize| {
            // NaN goes last.
            let known = |figure: f64| if figure.is_nan() { f64::NEG_INFINITY } else { figure };
            (known(totals[bot].score()), Reverse(self.forfeits[bot].0), known(totals[bot].lead()))
        };
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by(|&a, &b| merit(b).partial_cmp(&merit(a)).expect("none is NaN"));
        let placing = |&bot: &usize| {
            let [wins, draws, losses] = totals[bot].games;
            let is_ahead = |&&other: &&usize| !is_house[other] && merit(other) > merit(bot);
            let place = (!is_house[bot]).then(|| 1 + order.iter().filter(is_ahead).count() as u64);
            let above = order.iter().take_while(|&&other| other != bot);
            let house_label = format!("H{}", 1 + above.filter(|&&other| is_house[other]).count());
            let label = place.map_or(house_label, |place| place.to_string());
            Placing {
                bot: self.particulars.names[bot].clone(),
                elo: ratings[bot],
                score: totals[bot].score(),
                wins,
                draws,
                losses,
                lead: totals[bot].lead(),
                forfeits: self.forfeits[bot].0,
                points: order.iter().map(|&other| cross[bot][other]).collect(),
                place,
                label,
            }
        };
        TournamentReport {
            seed: self.particulars.seed,
            games: self.games(),
            standings: order.iter().map(placing).collect(),
            unqualified: self.particulars.unqualified.clone(),
            forfeits: self.forfeits(),
            played,
            unplayed: self.unplayed(),
            unused_boards: self.particulars.unused_boards,
            sandbox: self.particulars.sandbox,
            remarks: self.particulars.remarks.clone(),
            house_scores: self.particulars.house_scores.clone(),
        }
    }
}

/// One bot's games against some others.
#[derive(Clone, Copy, Default)]
struct Total {
    /// Wins, draws and losses.
    games: [u64; 3],
    /// Of the pairs with no forfeit.
    lead_sum: f64,
    whole_pairs: u64,
}

impl Total {
    fn of(pairs: &Pairs) -> Self {
        let (lead_sum, whole_pairs) = pairs.lead_total();
        Self { games: pairs.games, lead_sum, whole_pairs }
    }

    /// From the opponent's side.
    fn reversed(self) -> Self {
        let [wins, draws, losses] = self.games;
        Self { games: [losses, draws, wins], lead_sum: -self.lead_sum, ..self }
    }

    fn add(&mut self, other: Self) {
        self.games.iter_mut().zip(other.games).for_each(|(games, more)| *games += more);
        self.lead_sum += other.lead_sum;
        self.whole_pairs += other.whole_pairs;
    }

    fn points(self) -> f64 {
        self.games[0] as f64 + self.games[1] as f64 / 2.0
    }

    fn score(self) -> f64 {
        self.points() / self.games.iter().sum::<u64>() as f64
    }

    fn lead(self) -> f64 {
        self.lead_sum / self.whole_pairs as f64
    }
}
