//! Matches and round robins, as one job: every two entrants play every board from both seats.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use serde_json::json;
use virants_jobs::{Cancel, Job, JobError, Session, Stream, Witness, cores, digest};
use virants_virus::{Board, Rules};

use crate::identity::Cast;
use crate::ratings::{Pairs, Sprt};
use crate::{Entrant, Fingerprint, Fixture, Forfeit, Kind, Record, Terms};

/// The kinds of contest.
#[derive(Clone, Copy, Debug)]
pub enum Format {
    /// Two bots, who stop early once a sequential test is decided, if there is one.
    Match(Option<Sprt>),
    /// A round robin.
    Tournament,
}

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
    format: Format,
    boards: Boards,
    rounds: u64,
    /// The rules of every game.
    pub rules: Rules,
    /// The seed of all boards and games.
    pub seed: u64,
    /// The time for a move. With `None`, only programs have a limit, of 1 s.
    pub time_limit: Option<Duration>,
    /// Whether games that go to no file are kept in memory.
    pub keeps_records: bool,
}

/// The results so far.
#[derive(Debug)]
pub struct Standings {
    /// For each pairing, from the side of its first entrant.
    pub(crate) pairs: Vec<Pairs>,
    /// For each entrant, its number of forfeits and the first of them with its game's number.
    pub(crate) forfeits: Vec<(u64, Option<(u64, Forfeit)>)>,
    first_lead: i32,
    /// Every game, unless they went to a file.
    pub records: Option<Vec<Record>>,
    /// Of the games, if they went to a file, to know them when they are read back.
    pub fingerprint: Option<Fingerprint>,
}

impl Standings {
    /// The number of games, in whole pairs.
    pub fn games(&self) -> u64 {
        self.pairs.iter().map(|pairs| 2 * pairs.count()).sum()
    }
}

impl Contest {
    /// The most entrants.
    pub const MAX_ENTRANTS: usize = 500;
    /// The most pairs of games for two entrants.
    pub const MAX_ROUNDS: u64 = 1_000_000_000;

    /// A contest under the default rules. Entrants that share a name are numbered.
    pub fn new(
        format: Format,
        mut entrants: Vec<Entrant>,
        boards: Boards,
        pairs: Option<u64>,
    ) -> Result<Self, JobError> {
        let count = entrants.len();
        let rounds = pairs.unwrap_or(match (&boards, format) {
            (Boards::Given(boards), _) => boards.len() as u64,
            (_, Format::Match(None)) => 50,
            (_, Format::Match(Some(_))) => 100_000,
            (_, Format::Tournament) => 10,
        });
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
        let mut names = HashSet::new();
        for entrant in &mut entrants {
            let name = entrant.name.clone();
            let mut copy = 1;
            while !names.insert(entrant.name.clone()) {
                copy += 1;
                entrant.name = format!("{name} ({copy})").into();
            }
        }
        let pairings =
            (0..count).flat_map(|one| (one + 1..count).map(move |other| [one, other])).collect();
        Ok(Self {
            entrants,
            pairings,
            format,
            boards,
            rounds,
            rules: Rules::default(),
            seed: 0,
            time_limit: None,
            keeps_records: true,
        })
    }

    /// Starts it, or with a journal that exists, resumes it. A match first sees that its bots
    /// load. A tournament goes on with one that does not, which then forfeits.
    pub fn open(self, out: Option<&Path>, cancel: &Cancel) -> Result<Session<Self>, JobError> {
        if let Format::Match(_) = self.format {
            self.entrants
                .iter()
                .try_for_each(|bot| bot.check_that_it_loads(self.rules, self.time_limit, cancel))?;
        }
        Session::open(self, out, cancel)
    }

    /// Its entrants, under the names that it gave them.
    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    /// Its kind.
    pub fn format(&self) -> Format {
        self.format
    }

    pub(crate) fn sprt(&self) -> Option<Sprt> {
        if let Format::Match(sprt) = self.format { sprt } else { None }
    }

    /// The places among the entrants of a game's two players.
    pub fn seats(&self, index: u64) -> [usize; 2] {
        self.schedule(index).2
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
    type Task<'a> = Fixture<'a>;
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
        let time_limit = self.time_limit.map(|limit| limit.as_secs_f64());
        json!({
            "boards": boards, "rules": self.rules, "seed": self.seed, "time_limit": time_limit,
            "sprt": self.sprt(),
        })
    }

    fn witness(&self, cancel: &Cancel) -> Result<Option<Box<dyn Witness<Record>>>, JobError> {
        Ok(Some(Box::new(Cast::new(&self.entrants, cancel)?)))
    }

    fn calls_host(&self) -> bool {
        self.entrants.iter().any(Entrant::is_foreign)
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

    fn task(&self, index: u64) -> Fixture<'_> {
        let (round, _, seats) = self.schedule(index);
        let terms = Terms {
            index,
            board: self.board(round),
            rules: self.rules,
            seed: Stream::new(self.seed).seed_for(2 * index + 1),
            time_limit: self.time_limit,
        };
        Fixture { entrants: seats.map(|at| &self.entrants[at]), terms }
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
            fingerprint: (self.keeps_records && journaled).then(Fingerprint::default),
        }
    }

    fn count(
        &self,
        standings: &mut Standings,
        record: Record,
    ) -> Result<ControlFlow<()>, JobError> {
        let (_, pairing, seats) = self.schedule(record.index);
        if let Some(forfeit) = &record.fault {
            let (count, first) = &mut standings.forfeits[seats[forfeit.player]];
            *count += 1;
            first.get_or_insert_with(|| (record.index, Forfeit::clone(forfeit)));
        }
        let lead = record.outcome.lead();
        let ends_pair = record.index % 2 == 1;
        standings.fingerprint.iter_mut().for_each(|fingerprint| fingerprint.add(&record));
        if let Some(records) = &mut standings.records {
            record.keep_in(records, "the records of so many games: pass out= to write them")?;
        }
        if !ends_pair {
            standings.first_lead = lead;
            return Ok(ControlFlow::Continue(()));
        }
        standings.pairs[pairing].add([standings.first_lead, -lead]);
        let decided = self.sprt().is_some_and(|sprt| sprt.verdict(&standings.pairs[0]).is_some());
        Ok(if decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}
