//! Matches and round robins, as one job: every two entrants play every board from both seats.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use serde_json::json;
use virants_jobs::{Cancel, Job, JobError, Session, Stream, Witness, cores};
use virants_virus::Rules;

use crate::fixture::check_start;
use crate::identity::Cast;
use crate::ratings::{Pairs, Sprt};
use crate::{Boards, Entrant, Fingerprint, Fixture, Forfeit, Kind, Record, Terms};

/// The kinds of contest.
#[derive(Clone, Copy, Debug)]
pub enum Format {
    /// Two bots, who stop early once a sequential test is decided, if there is one.
    Match(Option<Sprt>),
    /// A round robin.
    Tournament,
}

/// What a match and a tournament are both told.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// Where the games start.
    pub boards: Boards,
    /// The boards for each two entrants, if it is not to be the usual number.
    pub pairs: Option<u64>,
    /// The rules of every game.
    pub rules: Rules,
    /// The seed of all boards and games.
    pub seed: u64,
    /// The time for a move. With `None`, only programs have a limit, of 1 s.
    pub time_limit: Option<Duration>,
    /// Whether a forfeit is an error.
    pub is_strict: bool,
}

/// A match, or with more than two entrants, a round robin.
pub struct Contest {
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) pairings: Vec<[usize; 2]>,
    format: Format,
    pub(crate) schedule: Schedule,
    rounds: u64,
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

    /// Entrants that share a name are numbered.
    pub fn new(
        format: Format,
        mut entrants: Vec<Entrant>,
        schedule: Schedule,
    ) -> Result<Self, JobError> {
        let count = entrants.len();
        let usual_rounds = match format {
            Format::Match(None) => 50,
            Format::Match(Some(_)) => 100_000,
            Format::Tournament => 10,
        };
        let rounds = schedule.boards.rounds(schedule.pairs, usual_rounds)?;
        schedule.boards.check(schedule.rules)?;
        if !(2..=Self::MAX_ENTRANTS).contains(&count) {
            return Err(JobError::invalid(format!(
                "there must be 2 to {} bots, not {count}",
                Self::MAX_ENTRANTS
            )));
        } else if !(1..=Self::MAX_ROUNDS).contains(&rounds) {
            return Err(JobError::invalid(format!(
                "pairs must be from 1 to {}, not {rounds}",
                Self::MAX_ROUNDS
            )));
        } else if let Boards::Given(starts) = &schedule.boards {
            starts.iter().try_for_each(|start| check_start(start, &entrants))?;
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
        Ok(Self { entrants, pairings, format, schedule, rounds, keeps_records: true })
    }

    /// Starts it, or with a journal that exists, resumes it. A match first sees that its bots
    /// load. A tournament goes on with one that does not, which then forfeits.
    pub fn open(self, out: Option<&Path>, cancel: &Cancel) -> Result<Session<Self>, JobError> {
        if let Format::Match(_) = self.format {
            let Schedule { rules, time_limit, .. } = self.schedule;
            let mut bots = self.entrants.iter();
            bots.try_for_each(|bot| bot.check_that_it_loads(rules, time_limit, cancel))?;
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
        self.slot(index).2
    }

    /// A game's round, pairing, and entrants by seat.
    fn slot(&self, index: u64) -> (u64, usize, [usize; 2]) {
        let (pair, count) = (index / 2, self.pairings.len() as u64);
        let pairing = (pair % count) as usize;
        let [one, other] = self.pairings[pairing];
        (pair / count, pairing, if index.is_multiple_of(2) { [one, other] } else { [other, one] })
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
        let Schedule { boards, rules, seed, time_limit, .. } = &self.schedule;
        let time_limit = time_limit.map(|limit| limit.as_secs_f64());
        json!({
            "boards": boards.description(), "rules": rules, "seed": seed, "time_limit": time_limit,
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
        let (round, _, seats) = self.slot(index);
        let Schedule { ref boards, rules, seed, time_limit, is_strict, .. } = self.schedule;
        let terms = Terms {
            index,
            start: boards.start(round, seed, rules),
            seed: Stream::new(seed).seed_for(2 * index + 1),
            time_limit,
            is_strict,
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
        let (_, pairing, seats) = self.slot(record.index);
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
