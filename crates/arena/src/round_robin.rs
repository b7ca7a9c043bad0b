//! Matches and tournaments, as one job: every two entrants play every board from both seats.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value, json};
use virants_base::text::{quoted, shortened};
use virants_base::{Cancel, Error};
use virants_jobs::{Author, Header, Job, Out, Session, Stream, cores};
use virants_virus::Rules;

use crate::fixture::check_start;
use crate::identity::{CodeStamp, stored_entrants};
use crate::ratings::Sprt;
use crate::results::{Particulars, pairing_number, pairings};
use crate::{
    Boards, BotKind, Entrant, Fingerprint, Fixture, Forfeited, MAX_ENTRANTS, ROUND_ROBIN_JOURNAL,
    Record, Standings, Terms,
};

/// The kinds of round robin.
#[derive(Clone, Debug)]
pub enum Format {
    /// Two bots, who stop early once a sequential test is decided, if there is one.
    Match(Option<Sprt>),
    /// Any number of bots.
    Tournament {
        /// Only this entrant's games are played, each as it would have been among all.
        gauntlet: Option<Arc<str>>,
    },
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

/// A match, or a tournament.
pub struct RoundRobin {
    entrants: Vec<Entrant>,
    /// For each entrant, the files of its code.
    code: Vec<Vec<CodeStamp>>,
    /// Those that are played.
    pairings: Vec<[usize; 2]>,
    format: Format,
    schedule: Schedule,
    rounds: u64,
    /// Whether games that go to no file are kept in memory.
    pub keeps_records: bool,
}

/// The results so far.
#[derive(Debug)]
pub struct Tally {
    /// Their count.
    pub standings: Standings,
    /// Every game, unless they went to a file.
    pub records: Option<Vec<Record>>,
    /// Of the games, if they went to a file, to know them when they are read back.
    pub fingerprint: Option<Fingerprint>,
}

impl RoundRobin {
    /// The most pairs of games for two entrants.
    pub const MAX_ROUNDS: u64 = 1_000_000_000;

    /// Entrants that share a name are numbered.
    pub fn new(
        format: Format,
        mut entrants: Vec<Entrant>,
        schedule: Schedule,
    ) -> Result<Self, Error> {
        let count = entrants.len();
        let usual_rounds = match format {
            Format::Match(None) => 50,
            Format::Match(Some(_)) => 100_000,
            Format::Tournament { .. } => 10,
        };
        let rounds = schedule.boards.rounds(schedule.pairs, usual_rounds)?;
        schedule.boards.check(schedule.rules)?;
        if !(2..=MAX_ENTRANTS).contains(&count) {
            return Err(Error::invalid(format!(
                "there must be 2 to {} bots, not {count}",
                MAX_ENTRANTS
            )));
        } else if !(1..=Self::MAX_ROUNDS).contains(&rounds) {
            return Err(Error::invalid(format!(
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
        let mut pairings: Vec<_> = pairings(count).collect();
        if let Format::Tournament { gauntlet: Some(name) } = &format {
            let place = entrants.iter().position(|entrant| entrant.name == *name);
            let stranger =
                || Error::invalid(format!("gauntlet: no bot is called {}", quoted(name)));
            let place = place.ok_or_else(stranger)?;
            pairings.retain(|pairing| pairing.contains(&place));
        }
        let code_of = |entrant: &Entrant| match &entrant.kind {
            BotKind::Program(program) if program.journal_id.is_none() => CodeStamp::all_of(program),
            _ => Vec::new(),
        };
        let code = entrants.iter().map(code_of).collect();
        Ok(Self { entrants, code, pairings, format, schedule, rounds, keeps_records: true })
    }

    /// Starts it, or with a journal that exists, resumes it. A match first sees that its bots
    /// load. A tournament goes on with one that does not, which then forfeits.
    pub fn open(self, out: Option<&Out>, cancel: &Cancel) -> Result<Session<Self>, Error> {
        if let Format::Match(_) = self.format {
            let Schedule { rules, time_limit, .. } = self.schedule;
            let mut bots = self.entrants.iter();
            bots.try_for_each(|bot| bot.check_that_it_loads(rules, time_limit, cancel))?;
        }
        Session::open(self, out, cancel)
    }

    /// [`Session::run`], compiled in this crate. One that is built with less optimization calls
    /// this, or its own slower copy of the workers' code would be linked in for every caller.
    #[inline(never)]
    pub fn play(
        session: &mut Session<Self>,
        workers: Option<usize>,
        cancel: &Cancel,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<(), Error> {
        session.run(workers, cancel, progress)
    }

    /// Its entrants, under the names that it gave them.
    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    /// All that a report needs beside the games.
    pub fn particulars(&self) -> Particulars {
        let names = self.entrants.iter().map(|entrant| entrant.name.clone()).collect();
        Particulars {
            is_match: matches!(self.format, Format::Match(_)),
            seed: self.schedule.seed,
            names,
            sprt: self.sprt(),
            has_given_boards: matches!(self.schedule.boards, Boards::Given(_)),
            ..Particulars::default()
        }
    }

    fn sprt(&self) -> Option<Sprt> {
        if let Format::Match(sprt) = self.format { sprt } else { None }
    }

    /// The places among the entrants of a game's two players.
    pub fn seats(&self, index: u64) -> [usize; 2] {
        let [one, other] = self.slot(index).1;
        if index.is_multiple_of(2) { [one, other] } else { [other, one] }
    }

    /// A game's round and pairing.
    fn slot(&self, index: u64) -> (u64, [usize; 2]) {
        let count = self.pairings.len() as u64;
        (index / 2 / count, self.pairings[(index / 2 % count) as usize])
    }

    /// The number that a game would have if all pairings were played.
    fn number_among_all(&self, index: u64) -> u64 {
        let (round, pairing) = self.slot(index);
        let count = self.entrants.len();
        let pair = round * (count * (count - 1) / 2) as u64 + pairing_number(pairing, count) as u64;
        2 * pair + index % 2
    }
}

impl Job for RoundRobin {
    const KIND: &'static str = ROUND_ROBIN_JOURNAL;
    const RESULTS: &'static str = "games";
    type Output = Record;
    type Task<'a> = Fixture<'a>;
    type Tally = Tally;

    fn tasks(&self) -> u64 {
        2 * self.rounds * self.pairings.len() as u64
    }

    /// The number of rounds is left out, so that a finished one can be made longer.
    fn settings(&self) -> Value {
        let Schedule { boards, rules, seed, time_limit, .. } = &self.schedule;
        let time_limit = time_limit.map(|limit| limit.as_secs_f64());
        let mut settings = json!({
            "boards": boards.description(), "rules": rules, "seed": seed, "time_limit": time_limit,
            "sprt": self.sprt(),
        });
        if let Format::Tournament { gauntlet: Some(name) } = &self.format {
            settings["gauntlet"] = json!(name);
        }
        settings
    }

    fn remarks(&self) -> Map<String, Value> {
        let is_match = matches!(self.format, Format::Match(_));
        Map::from_iter([("match".into(), is_match.into())])
    }

    fn authors(&self, cancel: &Cancel) -> Result<Vec<Author>, Error> {
        self.entrants.iter().map(|entrant| entrant.author(cancel)).collect()
    }

    /// A game's seed depends on the whole list of entrants, so that list cannot change.
    fn stored_authors(&self, header: &Header) -> Result<Vec<Author>, String> {
        let stored = stored_entrants(header)?;
        let count = self.entrants.len();
        if stored.len() != count {
            return Err(format!(
                "its games are of {} bots, and now there are {count}",
                stored.len()
            ));
        }
        for (place, (was, is)) in (1..).zip(stored.iter().zip(&self.entrants)) {
            if was.name != is.name {
                let [was, is] = [&was.name, &is.name].map(|name| shortened(name, 80));
                return Err(format!(
                    "its games are of other bots: bot {place} was {was}, not {is}"
                ));
            }
        }
        Ok(stored)
    }

    fn depends_on_release(&self) -> bool {
        self.entrants.iter().any(|entrant| !matches!(entrant.kind, BotKind::Builtin(_)))
    }

    fn check_authors_of(&self, record: &Record) -> Result<(), Error> {
        for place in self.seats(record.index) {
            if let Some(file) = self.code[place].iter().find(|file| file.is_edited()) {
                let name = shortened(&self.entrants[place].name, 80);
                let file = file.path.file_name().unwrap_or_default().display();
                let problem = format!("{name} has changed during the games: {file} was written");
                return Err(Error::Invalid(problem));
            }
        }
        Ok(())
    }

    fn calls_host(&self) -> bool {
        self.entrants.iter().any(Entrant::is_foreign)
    }

    /// No more games than there are cores for. A foreign bot plays one game at a time anyway, and
    /// on the caller's thread Ctrl-C can reach it.
    fn default_workers(&self) -> usize {
        let cores_needed = |entrant: &Entrant| match &entrant.kind {
            BotKind::Engine(_, resources) => resources.threads(),
            BotKind::Foreign(_) => usize::MAX,
            _ => 1,
        };
        (cores() / self.entrants.iter().map(cores_needed).max().unwrap_or(1)).max(1)
    }

    fn task(&self, index: u64) -> Fixture<'_> {
        let (round, _) = self.slot(index);
        let Schedule { ref boards, rules, seed, time_limit, is_strict, .. } = self.schedule;
        let terms = Terms {
            index,
            start: boards.start(round, seed, rules),
            seed: Stream::new(seed).seed_for(2 * self.number_among_all(index) + 1),
            time_limit,
            is_strict,
        };
        Fixture { entrants: self.seats(index).map(|at| &self.entrants[at]), terms }
    }

    fn is_output_of(&self, index: u64, record: &Record) -> bool {
        record.index == index && record.game().is_ok()
    }

    fn empty_tally(&self, journaled: bool) -> Tally {
        Tally {
            standings: Standings::new(self.particulars()),
            records: (self.keeps_records && !journaled).then(Vec::new),
            fingerprint: (self.keeps_records && journaled).then(Fingerprint::default),
        }
    }

    fn count(&self, tally: &mut Tally, record: Record) -> Result<ControlFlow<()>, Error> {
        if self.schedule.is_strict && record.fault.is_some() {
            // Only a journal can bring one: in play, the referee would have stopped.
            let account = format!("in the journal's game {}, {record}", record.index);
            return Err(Error::other(Forfeited(account)));
        }
        tally.standings.add(&record, self.seats(record.index));
        tally.fingerprint.iter_mut().for_each(|fingerprint| fingerprint.add(&record));
        if let Some(records) = &mut tally.records {
            record.keep_in(records, "the records of so many games: pass out= to write them")?;
        }
        Ok(if tally.standings.is_decided() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }
}
