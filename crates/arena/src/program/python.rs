//! `file.py:function`: a Python function that runs as a program.

use std::ffi::{OsStr, OsString};
use std::time::Duration;

use virants_jobs::{Cancel, JobError};
use virants_virus::{Board, Game, Rules};

use super::Program;
use crate::{Entrant, FaultKind, Kind, Referee, Seat, Venue};

/// The words between the interpreter and the file.
const LOADER: [&str; 3] = ["-P", "-m", "virants.virus._serve_file"];
/// With this last word, the loader loads the function and plays without calling it.
const LOAD_ONLY: &str = "--load-only";

impl Program {
    pub(crate) fn python_command(python: &OsStr, file: &str, function: &str) -> Vec<OsString> {
        let words = LOADER.into_iter().chain([file, function]).map(OsString::from);
        [python.to_owned()].into_iter().chain(words).collect()
    }

    /// The file and the function, if it is such a program.
    pub(crate) fn python_function(&self) -> Option<[&OsString; 2]> {
        match &self.command[1..] {
            [loader @ .., file, function] if *loader == LOADER => Some([file, function]),
            _ => None,
        }
    }
}

impl Entrant {
    /// Refuses a `file.py:function` that cannot be loaded. Any other bot passes.
    pub(crate) fn check_that_it_loads(
        &self,
        rules: Rules,
        time_limit: Option<Duration>,
        cancel: &Cancel,
    ) -> Result<(), JobError> {
        let Kind::Program(program) = &self.kind else { return Ok(()) };
        if program.python_function().is_none() {
            return Ok(());
        }
        let mut trial = program.clone();
        trial.command.push(LOAD_ONLY.into());
        let venue = &mut Venue::default();
        let seats = [Self::new(Kind::Program(trial)).seat(time_limit, venue)?, Seat::person()];
        let game = Game::new(Board::random(0, 16, 20).expect("it is the usual size"), rules);
        let mut referee = Referee::begin(seats, game, 0, false, venue, cancel)?;
        referee.step(cancel)?;
        // The first start may be slow for a cold cache, so lateness is for the games to judge.
        let Some(forfeit) = referee.forfeit().filter(|one| one.fault.kind != FaultKind::Time)
        else {
            return Ok(());
        };
        let cause = forfeit.last_words().unwrap_or_else(|| format!("it {}", forfeit.fault.detail));
        Err(JobError::invalid(format!("{} cannot be loaded: {cause}", self.name)))
    }
}
