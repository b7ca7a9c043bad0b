use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use virants_base::{Cancel, Error, Input, decoded};
use virants_engine::{Aim, Bounds, GameResult, Limit, Proof, SolveOptions, solve, solve_moves};
use virants_jobs::{Entry, Job, Task, cores, digest, read_journal};
use virants_virus::{Color, Game};

use crate::Unproved;
use crate::listed::with_stored_list;

/// Solves many positions, one to a task.
#[derive(Clone, Debug)]
pub struct SolveMany {
    /// The positions.
    pub games: Vec<Game>,
    /// What to solve each for. The memory cap is each worker's. A proof is checked and dropped.
    pub options: SolveOptions,
    /// Whether to solve the position after each color.
    pub each_move: bool,
}

/// A line of the journal: what was proved of one position.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Solved {
    pub index: u64,
    pub result: GameResult,
    /// The digit of the move, or 0 in a finished game.
    #[serde(rename = "move")]
    pub best: u8,
    pub low: i32,
    pub high: i32,
    pub nodes: u64,
    pub seconds: f64,
    /// For each color, if that was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<[Bounds; 5]>,
    /// A digest of the position, since release 0.3.
    #[serde(default)]
    input: Option<String>,
}

impl Solved {
    fn is_sound(&self) -> bool {
        let Self { result, best, low, high, .. } = *self;
        best <= 5 && low <= high && result == Bounds { low, high }.result()
    }
}

/// The results that a journal has so far, and whether they are of each move.
pub fn load_solved(path: &Path, cancel: &Cancel) -> Result<(Vec<Solved>, bool), Error> {
    let mut each_move = None;
    let mut rows = Vec::new();
    let mut input = decoded(Input::open(path, cancel)?);
    let stranger = || Error::file(path, "it is not the journal of solve_many");
    read_journal(&mut input, path, cancel, &mut |entry, line| {
        match (entry, each_move) {
            (Entry::Header(header, _), None) if header.kind == SolveMany::KIND => {
                each_move = Some(header.settings["each_move"] == true);
            }
            (Entry::Note(_), Some(_)) => {}
            (Entry::Result, Some(each_move)) => {
                let row: Solved = line.parse()?;
                let is_next = row.index == rows.len() as u64;
                if !is_next || !row.is_sound() || row.after.is_some() != each_move {
                    return Err(
                        line.error(format!("this is not the result of task {}", rows.len()))
                    );
                }
                rows.push(row);
            }
            _ => return Err(stranger()),
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok((rows, each_move.ok_or_else(stranger)?))
}

/// One position to solve.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SolveOne {
    index: u64,
    game: Game,
    options: SolveOptions,
    each_move: bool,
}

impl SolveOne {
    fn check(&self, proof: &Proof) -> Result<(), Error> {
        let unproved = |error| Error::other(Unproved(format!("position {}: {error}", self.index)));
        proof.check().map_err(unproved)
    }
}

impl Task for SolveOne {
    type Output = Solved;
    type Worker = ();

    fn run(self, (): &mut (), cancel: &Cancel) -> Result<Solved, Error> {
        let watcher = &mut |_| cancel.flow();
        let row = |bounds: Bounds, best: Option<Color>, nodes, time: Duration, after| Solved {
            index: self.index,
            result: bounds.result(),
            best: best.map_or(0, Color::digit),
            low: bounds.low,
            high: bounds.high,
            nodes,
            seconds: time.as_secs_f64(),
            after,
            input: Some(digest([self.game.key()])),
        };
        if self.each_move && !self.game.is_over() {
            let found = solve_moves(&self.game, self.options, watcher)?;
            found.proofs.iter().try_for_each(|proof| self.check(proof))?;
            return Ok(row(
                found.bounds,
                Some(found.best),
                found.nodes,
                found.time,
                Some(found.after),
            ));
        }
        let found = solve(&self.game, self.options, watcher)?;
        found.proof.iter().try_for_each(|proof| self.check(proof))?;
        // No color changes a finished game.
        let after = self.each_move.then_some([found.bounds; 5]);
        Ok(row(found.bounds, found.best, found.nodes, found.time, after))
    }
}

impl Job for SolveMany {
    const KIND: &'static str = "solve";
    type Task<'a> = SolveOne;
    type Output = Solved;
    type Tally = Vec<Solved>;

    fn tasks(&self) -> u64 {
        self.games.len() as u64
    }

    fn settings(&self) -> Value {
        let (seconds, nodes) = self.options.limit.map_or((None, None), Limit::parts);
        let margin = self.options.aim == Aim::Margin;
        let mut settings = json!({"margin": margin, "seconds": seconds, "nodes": nodes});
        // Rows that were not checked must not pass for rows that were.
        if self.options.proof {
            settings["check"] = true.into();
        }
        if self.each_move {
            settings["each_move"] = true.into();
        }
        settings
    }

    fn settings_beside(&self, stored: &Value) -> Value {
        with_stored_list(self.settings(), stored, "boards", self.games.iter().map(Game::key))
    }

    fn default_workers(&self) -> usize {
        (cores() / self.options.resources.threads()).max(1)
    }

    fn task(&self, index: u64) -> SolveOne {
        let game = self.games[index as usize].clone();
        SolveOne { index, game, options: self.options, each_move: self.each_move }
    }

    fn is_output_of(&self, index: u64, output: &Solved) -> bool {
        let is_its = |input: &String| *input == digest([self.games[index as usize].key()]);
        let is_whole = output.is_sound() && output.after.is_some() == self.each_move;
        output.index == index && is_whole && output.input.as_ref().is_none_or(is_its)
    }

    fn empty_tally(&self, _: bool) -> Vec<Solved> {
        Vec::new()
    }

    fn count(&self, tally: &mut Vec<Solved>, output: Solved) -> Result<ControlFlow<()>, Error> {
        tally.push(output);
        Ok(ControlFlow::Continue(()))
    }
}
