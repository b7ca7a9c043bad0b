//! The contest protocol, from the referee's side.

use std::io;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::Signal;
use virants_jobs::{JobError, POLL_EVERY};
use virants_virus::text::quoted;
use virants_virus::{Color, Game, Player};

use super::echo::Echo;
use super::process::{OUTPUT_LIMIT, Process, Status};
use super::{Program, Watchdog};
use crate::protocol::{TIME_LIMIT, parse_move};
use crate::{Bot, Briefing, Failure, Farewell, Fault, FaultKind, Turn, shown_name, variables};

/// How long a program has to exit by itself after a game.
const GRACE: Duration = Duration::from_millis(100);
/// How long an inquisitive referee waits to see what a program does next.
const INQUIRY: Duration = Duration::from_secs(1);

pub(super) struct ProgramBot {
    program: Program,
    name: String,
    inquisitive: bool,
    watchdog: Arc<Watchdog>,
    running: Option<Running>,
}

struct Running {
    process: Process,
    seat: Player,
    limit: Duration,
    /// When the time for starting runs out; `None` after the first move.
    started_by: Option<Duration>,
}

impl ProgramBot {
    pub fn new(program: Program, name: &str, inquisitive: bool, watchdog: Arc<Watchdog>) -> Self {
        Self { program, name: shown_name(name), inquisitive, watchdog, running: None }
    }

    /// Only a file that is there and cannot be run is the bot's fault. All else, such as running
    /// out of descriptors or processes, is the referee's trouble.
    fn explain_start(&self, error: io::Error) -> Failure {
        let unfit = [Errno::NOENT, Errno::NOEXEC, Errno::ACCESS, Errno::NOTDIR, Errno::LOOP];
        let is_unfit = Errno::from_io_error(&error).is_some_and(|code| unfit.contains(&code));
        if is_unfit && self.program.executable.is_file() && self.program.folder.is_dir() {
            let detail = format!("could not be started (a script needs a valid #! line): {error}");
            return Fault::new(FaultKind::Start, detail).into();
        }
        let advice = if is_unfit { "" } else { " (try fewer workers)" };
        let trouble = format!("the referee could not start {}{advice}", self.program.name());
        JobError::System { trouble, error }.into()
    }
}

fn fault<T>(kind: FaultKind, detail: impl Into<String>) -> Result<T, Failure> {
    Err(Fault::new(kind, detail).into())
}

fn shown(bytes: &[u8]) -> String {
    quoted(&String::from_utf8_lossy(bytes.trim_ascii()))
}

impl Bot for ProgramBot {
    fn new_game(&mut self, game: &Game, briefing: Briefing, turn: &Turn) -> Result<(), Failure> {
        let limit = briefing.time_limit.unwrap_or(TIME_LIMIT);
        let mut command = Command::new(&self.program.executable);
        command.args(&self.program.command[1..]).current_dir(&self.program.folder);
        command.envs(self.program.environment.iter().cloned());
        command.envs(variables::announce(game.rules(), limit, briefing.seed));
        let spawned = Process::spawn(command, self.watchdog.clone());
        let mut process = spawned.map_err(|error| self.explain_start(error))?;
        process.echo = self.program.shows_stderr.then(|| Echo::new(&self.name));
        process.send(format!("{}{}\n", game.board(), briefing.seat.index()).as_bytes());
        let started_by = Some(turn.now() + Program::START_ALLOWANCE);
        let running =
            self.running.insert(Running { process, seat: briefing.seat, limit, started_by });
        if self.inquisitive && briefing.seat == Player::Second {
            // Gives it the time to move out of turn, if it is going to.
            running.wait(turn.now() + INQUIRY, turn)?;
        }
        Ok(())
    }

    fn allowance(&self, turn: &Turn) -> Duration {
        let started_by = self.running.as_ref().and_then(|running| running.started_by);
        started_by.map_or(Duration::ZERO, |end| end.saturating_sub(turn.began))
    }

    fn choose(&mut self, game: &Game, turn: &mut Turn) -> Result<Color, Failure> {
        let start = turn.began + self.allowance(turn);
        let running = self.running.as_mut().expect("a game has begun");
        running.started_by = None;
        if let Some(last) = game.moves().last() {
            running.process.listen(Duration::ZERO);
            if !running.process.output.trim_ascii().is_empty() {
                let early = shown(&running.process.output);
                return fault(
                    FaultKind::OutOfTurn,
                    format!(
                        "moved out of turn: it printed {early} before reading the opponent's move"
                    ),
                );
            }
            running.process.send(&[b'0' + last.digit(), b'\n']);
        }
        running.wait(start + running.limit, turn)?;
        let Some(end) = running.line_end() else {
            return running.explain_silence(self.inquisitive, start, turn);
        };
        let line: Vec<u8> = running.process.output.drain(..=end).collect();
        match std::str::from_utf8(&line).map(parse_move) {
            Ok(Some(color)) => Ok(color),
            Ok(None) => fault(
                FaultKind::BadMove,
                format!("printed {}, which is not a move: one digit from 1 to 5", shown(&line)),
            ),
            Err(_) => fault(
                FaultKind::BadMove,
                format!("printed bytes that are not UTF-8: {}", shown(&line)),
            ),
        }
    }

    fn end_game(&mut self, game: &Game) -> Farewell {
        let Some(Running { mut process, seat, .. }) = self.running.take() else {
            return Farewell::default();
        };
        let mut remark = None;
        if game.is_over() {
            if let Some(last) = game.moves().last().filter(|_| game.to_move() == seat) {
                process.send(&[b'0' + last.digit(), b'\n']);
            }
            process.close_input();
            remark = match await_exit(&mut process, if self.inquisitive { INQUIRY } else { GRACE })
            {
                Some(Status::Exited(0)) => None,
                Some(Status::Stopped) | None => Some("did not exit at the end of its input".into()),
                Some(status) => Some(describe(status) + " after the game"),
            };
        }
        Farewell { stderr: process.finish(), remark }
    }
}

fn await_exit(process: &mut Process, patience: Duration) -> Option<Status> {
    let (deadline, mut nap) = (Instant::now() + patience, Duration::from_micros(200));
    while process.status().is_none() && Instant::now() < deadline {
        // The pipes close a moment before the exit can be seen.
        if !process.listen(if process.is_output_closed() { nap } else { POLL_EVERY }) {
            nap = POLL_EVERY.min(2 * nap);
        }
    }
    process.status()
}

fn describe(status: Status) -> String {
    match status {
        Status::Exited(code) => format!("exited with status {code}"),
        Status::Killed(signal) => format!("was killed by signal {signal}"),
        Status::Stopped => "stopped itself".into(),
    }
}

impl Running {
    /// The end of the first line that is not blank.
    fn line_end(&self) -> Option<usize> {
        let output = &self.process.output;
        let start = output.len() - output.trim_ascii_start().len();
        output[start..].iter().position(|&byte| byte == b'\n').map(|length| start + length)
    }

    /// Waits until there is a line, or there can be none, or it is too late. A program that is
    /// stopped gets its time, since it may have been paused along with the referee.
    fn wait(&mut self, deadline: Duration, turn: &Turn) -> Result<(), JobError> {
        let has_ended = |process: &Process| process.status().is_some_and(|s| s != Status::Stopped);
        let mut next_look = turn.now() + POLL_EVERY;
        while self.line_end().is_none()
            && self.process.output.len() < OUTPUT_LIMIT
            && !self.process.is_output_closed()
        {
            let now = turn.now();
            if now >= deadline || (now >= next_look && has_ended(&self.process)) {
                self.process.listen(Duration::ZERO);
                break;
            } else if now >= next_look {
                if turn.cancel.is_set() {
                    return Err(JobError::Cancelled);
                }
                next_look = now + POLL_EVERY;
            }
            self.process.listen(deadline.min(next_look) - now);
        }
        let trouble = self.process.trouble.take().map_or(Ok(()), Err);
        trouble.map_err(JobError::system("the referee could not listen to a program"))
    }

    fn explain_silence(
        &mut self,
        inquisitive: bool,
        start: Duration,
        turn: &Turn,
    ) -> Result<Color, Failure> {
        if self.process.output.len() >= OUTPUT_LIMIT {
            return fault(FaultKind::BadMove, "flooded standard output without printing a move");
        }
        let patience = if self.process.is_output_closed() { GRACE } else { Duration::ZERO };
        let status = await_exit(&mut self.process, patience);
        let requests = [Signal::HUP, Signal::INT, Signal::TERM];
        if requests.iter().any(|signal| status == Some(Status::Killed(signal.as_raw()))) {
            // A scheduler ends a job by signaling all its processes, in any order.
            std::thread::sleep(GRACE);
            if turn.cancel.is_set() {
                return Err(JobError::Cancelled.into());
            }
        }
        let (partial, limit) = (self.process.output.trim_ascii(), self.limit.as_secs_f64());
        if !partial.is_empty() {
            return fault(
                FaultKind::BadMove,
                format!("printed no newline after {}", shown(partial)),
            );
        } else if let Some(status) = status {
            return fault(FaultKind::Crash, describe(status) + " when its move was due");
        } else if self.process.is_output_closed() {
            return fault(FaultKind::Crash, "closed its standard output when its move was due");
        }
        if inquisitive {
            self.wait(turn.now() + 2 * INQUIRY, turn)?;
            if self.line_end().is_some() {
                return Err(Fault::late(turn.now().saturating_sub(start), self.limit).into());
            }
            self.process.close_input();
            self.wait(turn.now() + INQUIRY, turn)?;
            if !self.process.output.trim_ascii().is_empty() {
                let detail = "did not flush its move, or read to the end of its input before moving: \
                              the move came only when the input was closed";
                return fault(FaultKind::Time, detail);
            }
        }
        fault(FaultKind::Time, format!("did not answer within {limit} s"))
    }
}
