//! Matches and round robins, as one job: every two entrants play every board from both seats.

use std::ops::ControlFlow;
use std::time::Duration;

use serde_json::json;
use virants_jobs::{Cancel, Job, JobError, Stream, cores, digest};
use virants_virus::{Board, Game, Rules};

use crate::ratings::{Pairs, Sprt};
use crate::referee::Table;
use crate::{Bot, Entrant, Kind, Record};

/// Where the boards come from.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Boards {
    /// A fresh one for each round, from the contest's seed.
    Random { rows: usize, cols: usize },
    /// These, in turn.
    Given(Vec<Board>),
}

/// A match, or with more than two entrants, a round robin.
pub struct Contest {
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) pairings: Vec<[usize; 2]>,
    boards: Boards,
    rounds: u64,
    /// The rules of every game.
    pub rules: Rules,
    /// The seed of all boards and games.
    pub seed: u64,
    /// The time for a move. With `None`, only programs have a limit, of 1 s.
    pub time_limit: Option<Duration>,
    /// Stops a match early once this test is decided.
    pub sprt: Option<Sprt>,
    /// Whether games that go to no file are kept in memory.
    pub keeps_records: bool,
}

/// The results so far.
#[derive(Debug)]
pub struct Standings {
    /// For each pairing, from the side of its first entrant.
    pub(crate) pairs: Vec<Pairs>,
    /// For each entrant, its number of forfeits and the first of them.
    pub(crate) forfeits: Vec<(u64, Option<String>)>,
    first_lead: i32,
    /// Every game, unless they went to a file.
    pub records: Option<Vec<Record>>,
}

impl Contest {
    /// The most entrants.
    pub const MAX_ENTRANTS: usize = 500;
    /// The most pairs of games for two entrants.
    pub const MAX_ROUNDS: u64 = 1_000_000_000;

    /// A contest under the default rules. Entrants that share a name are numbered.
    pub fn new(mut entrants: Vec<Entrant>, boards: Boards, rounds: u64) -> Result<Self, JobError> {
        let count = entrants.len();
        if !(2..=Self::MAX_ENTRANTS).contains(&count) {
            return Err(JobError::invalid(format!(
                "there must be 2 to {} bots, not {count}",
                Self::MAX_ENTRANTS
            )));
        } else if matches!(&boards, Boards::Given(boards) if boards.is_empty()) {
            return Err(JobError::invalid("there are no boards"));
        } else if !(1..=Self::MAX_ROUNDS).contains(&rounds) {
            return Err(JobError::invalid(format!(
                "pairs must be from 1 to {}, not {rounds}",
                Self::MAX_ROUNDS
            )));
        } else if let Boards::Random { rows, cols } = boards {
            Board::size(rows as i64, cols as i64).map_err(JobError::invalid)?;
        }
        for at in 1..count {
            let (name, mut copy) = (entrants[at].name.clone(), 1);
            while entrants[..at].iter().any(|other| other.name == entrants[at].name) {
                copy += 1;
                entrants[at].name = format!("{name} ({copy})").into();
            }
        }
        let pairings =
            (0..count).flat_map(|one| (one + 1..count).map(move |other| [one, other])).collect();
        Ok(Self {
            entrants,
            pairings,
            boards,
            rounds,
            rules: Rules::default(),
            seed: 0,
            time_limit: None,
            sprt: None,
            keeps_records: true,
        })
    }

    /// A game's round, pairing, and entrants by seat.
    fn schedule(&self, index: u64) -> (u64, usize, [usize; 2]) {
        let (pair, count) = (index / 2, self.pairings.len() as u64);
        let pairing = (pair % count) as usize;
        let [one, other] = self.pairings[pairing];
        (pair / count, pairing, if index.is_multiple_of(2) { [one, other] } else { [other, one] })
    }

    fn board(&self, round: u64) -> Board {
        match &self.boards {
            Boards::Given(boards) => boards[(round % boards.len() as u64) as usize].clone(),
            &Boards::Random { rows, cols } => {
                Board::random(Stream::new(self.seed).seed_for(2 * round), rows, cols)
                    .expect("the size was checked")
            }
        }
    }
}

impl Job for Contest {
    const KIND: &'static str = "contest";
    type Output = Record;
    /// Each entrant's player, made when first needed.
    type Worker = Vec<Option<Box<dyn Bot>>>;
    type Tally = Standings;

    fn tasks(&self) -> u64 {
        2 * self.rounds * self.pairings.len() as u64
    }

    /// The number of rounds is left out, so that a finished contest can be made longer.
    fn settings(&self) -> serde_json::Value {
        let boards = match &self.boards {
            Boards::Random { rows, cols } => format!("random, {rows} x {cols}"),
            Boards::Given(boards) => {
                digest(boards.iter().map(|board| format!("{board}\n").into_bytes()))
            }
        };
        let bots: Vec<_> =
            self.entrants.iter().map(|bot| json!([bot.name, bot.description()])).collect();
        let time_limit = self.time_limit.map(|limit| limit.as_secs_f64());
        json!({"bots": bots, "boards": boards, "rules": self.rules, "seed": self.seed, "time_limit": time_limit, "sprt": self.sprt})
    }

    /// No more games than there are cores for. A foreign bot plays one game at a time anyway, and
    /// on the caller's thread Ctrl-C can reach it.
    fn default_workers(&self) -> usize {
        let cores_needed = |entrant: &Entrant| match &entrant.kind {
            Kind::Engine(_, resources) => resources.threads(),
            Kind::Foreign(_) => usize::MAX,
            _ => 1,
        };
        (cores() / self.entrants.iter().map(cores_needed).max().unwrap_or(1)).max(1)
    }

    fn run(
        &self,
        bots: &mut Self::Worker,
        index: u64,
        cancel: &Cancel,
    ) -> Result<Record, JobError> {
        let (round, _, seats) = self.schedule(index);
        let entrants = seats.map(|at| &self.entrants[at]);
        bots.resize_with(self.entrants.len(), || None);
        let [first, second] = bots.get_disjoint_mut(seats).expect("a pairing has two entrants");
        let (first, second) = (
            first.get_or_insert_with(|| entrants[0].bot()),
            second.get_or_insert_with(|| entrants[1].bot()),
        );
        let seed = Stream::new(self.seed).seed_for(2 * index + 1);
        let table = Table {
            entrants,
            bots: [&mut **first, &mut **second],
            seed,
            time_limit: self.time_limit,
        };
        let (record, _) = table.play(Game::new(self.board(round), self.rules), cancel)?;
        Ok(Record { index, ..record })
    }

    fn is_output_of(&self, index: u64, record: &Record) -> bool {
        record.index == index && record.game().is_ok()
    }

    fn empty_tally(&self, journaled: bool) -> Standings {
        Standings {
            pairs: vec![Pairs::default(); self.pairings.len()],
            forfeits: vec![(0, None); self.entrants.len()],
            first_lead: 0,
            records: (self.keeps_records && !journaled).then(Vec::new),
        }
    }

    fn count(&self, standings: &mut Standings, record: Record) -> ControlFlow<()> {
        let (_, pairing, seats) = self.schedule(record.index);
        if let Some(forfeit) = &record.fault {
            let (count, first) = &mut standings.forfeits[seats[forfeit.player]];
            *count += 1;
            first.get_or_insert_with(|| forfeit.fault.detail.clone());
        }
        let (lead, ends_pair) = (record.outcome.lead(), record.index % 2 == 1);
        if let Some(records) = &mut standings.records {
            records.push(record);
        }
        if !ends_pair {
            standings.first_lead = lead;
            return ControlFlow::Continue(());
        }
        standings.pairs[pairing].add([standings.first_lead, -lead]);
        let decided = self.sprt.is_some_and(|sprt| sprt.verdict(&standings.pairs[0]).is_some());
        if decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
