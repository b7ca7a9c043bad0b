//! The protocol, from the referee's side.

use std::sync::Arc;
use std::time::Duration;

use virants_base::text::{shortened, shown_name};
use virants_process::{Effort, Process, StartError, Status, Watchdog};
use virants_virus::{Color, Game, Player};

use super::running::{GRACE, INQUIRY, Running, move_in};
use super::{Program, java};
use crate::protocol::{TIME_LIMIT, opening};
use crate::{Bot, Briefing, Failure, Farewell, Fault, FaultKind, Turn, variables};

/// The most characters of standard error that are kept for a move.
const STDERR_FOR_A_MOVE: usize = 1000;
/// A move that takes less processor time cannot have filled much memory.
const BRIEF: Duration = Duration::from_millis(2);

pub(crate) struct ProgramBot {
    program: Program,
    name: String,
    inquisitive: bool,
    watchdog: Arc<Watchdog>,
    /// Of a game in which it has not been started yet.
    briefing: Option<Briefing>,
    running: Option<Running>,
}

impl ProgramBot {
    /// If it is `inquisitive`, it spends extra time to find out why a move is missing.
    pub fn new(program: Program, name: &str, inquisitive: bool, watchdog: Arc<Watchdog>) -> Self {
        Self {
            program,
            name: shown_name(name),
            inquisitive,
            watchdog,
            briefing: None,
            running: None,
        }
    }

    fn start(&mut self, game: &Game, briefing: Briefing) -> Result<&mut Running, Failure> {
        let limit = briefing.time_limit.unwrap_or(TIME_LIMIT);
        let command = java::with_room(&self.program.command);
        let mut variables = Vec::from(variables::announce(game.rules(), limit, briefing.seed));
        variables.extend(java::heap_option(&command));
        let mut process = Process::start(&command, &variables, self.watchdog.clone())?;
        if self.program.shows_stderr {
            process.echo_as(&self.name);
        }
        process.send(opening(game, briefing.seat).as_bytes());
        Ok(self.running.insert(Running {
            process,
            memory_limit_mb: self.program.command.memory_limit_mb,
            seat: briefing.seat,
            limit,
            has_moved: false,
            effort_before: Effort::default(),
            stderr_by_move: Vec::new(),
            processor_times: Vec::new(),
            was_held_up: false,
        }))
    }

    /// What it wrote to standard error, as its author would have seen it.
    fn as_its_own(&self, stderr: &str) -> String {
        self.program.file_names.restore(java::without_notice(stderr))
    }
}

impl From<StartError> for Failure {
    fn from(error: StartError) -> Self {
        match error {
            StartError::Unfit(detail) => Fault::new(FaultKind::Start, detail).into(),
            StartError::System(error) => error.into(),
        }
    }
}

impl Bot for ProgramBot {
    fn new_game(&mut self, game: &Game, briefing: Briefing, turn: &Turn) -> Result<(), Failure> {
        if briefing.seat == Player::First {
            self.start(game, briefing)?;
        } else if self.inquisitive {
            // Gives it the time to move out of turn, if it is going to.
            self.start(game, briefing)?.wait(turn.now() + INQUIRY, turn)?;
        } else if self.program.takes_turns {
            self.briefing = Some(briefing);
        } else {
            self.start(game, briefing)?;
        }
        Ok(())
    }

    fn allowance(&self) -> Duration {
        let has_moved = self.running.as_ref().is_some_and(|running| running.has_moved);
        if has_moved { Duration::ZERO } else { self.program.start_time_limit }
    }

    fn choose(&mut self, game: &Game, turn: &mut Turn) -> Result<Color, Failure> {
        if let Some(briefing) = self.briefing.take() {
            self.start(game, briefing)?;
            turn.restart();
        }
        let allowance = self.allowance();
        let running = self.running.as_mut().expect("a game has begun");
        let is_first_move = !std::mem::replace(&mut running.has_moved, true);
        if !is_first_move {
            running.effort_before = running.process.effort().unwrap_or_default();
        }
        if let Some(&last) = game.moves().last() {
            running.check_silence()?;
            running.send(last);
        }
        running.process.resume();
        let allowed = running.limit.saturating_add(allowance);
        running.wait(turn.began.saturating_add(allowed), turn)?;
        let spent = turn.now() - turn.began;
        if spent >= allowed {
            running.process.measure();
            running.was_held_up = running.effort().is_some_and(|effort| effort.was_held_up(spent));
        }
        if let Some(line) = running.take_line() {
            return move_in(&line);
        }
        running.explain_silence(game, self.inquisitive, allowance, turn)
    }

    fn rest(&mut self) -> Result<(), Failure> {
        let running = self.running.as_mut().expect("it has moved");
        if self.program.takes_turns {
            running.process.pause();
        }
        let is_first_move = running.stderr_by_move.is_empty();
        running.stderr_by_move.push(running.process.take_recent_errors());
        if is_first_move || running.effort().is_some_and(|effort| effort.processor > BRIEF) {
            running.process.measure();
        }
        let time = running.effort().map(|effort| effort.processor.as_micros() as f32 / 1e6);
        running.processor_times.extend(time);
        running.check_limits()
    }

    fn misconduct(&self) -> Option<Fault> {
        self.running.as_ref()?.process.excess().map(Fault::from)
    }

    fn end_game(&mut self, game: &Game) -> Farewell {
        self.briefing = None;
        let Some(mut running) = self.running.take() else { return Farewell::default() };
        let mut remark = None;
        if game.is_over() {
            running.process.measure();
            running.process.resume();
            if let Some(&last) = game.moves().last().filter(|_| game.to_move() == running.seat) {
                running.send(last);
            }
            let overtime = self.inquisitive.then(|| running.play_overtime(game)).flatten();
            let process = &mut running.process;
            process.close_input();
            remark = match process.await_exit(if self.inquisitive { INQUIRY } else { GRACE }) {
                Some(Status::Exited(0)) => overtime.map(Into::into),
                Some(Status::Stopped) | None => Some("did not exit at the end of its input".into()),
                Some(status) => Some(format!("{status} after the game")),
            };
        }
        let stderr = self.as_its_own(&running.process.finish());
        let for_a_move = |stderr: &String| match stderr.is_empty() {
            true => String::new(),
            // The mark of a cut takes three characters.
            false => shortened(&self.as_its_own(stderr), STDERR_FOR_A_MOVE - 3),
        };
        Farewell {
            stderr,
            remark,
            peak_kb: running.process.peak_kb(),
            stderr_by_move: running.stderr_by_move.iter().map(for_a_move).collect(),
            processor_times: running.processor_times,
            was_held_up: running.was_held_up,
        }
    }
}
