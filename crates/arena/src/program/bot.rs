//! The contest protocol, from the referee's side.

use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use virants_jobs::{Cancel, POLL_EVERY};
use virants_virus::text::quoted;
use virants_virus::{Color, Game, Player};

use super::Program;
use super::process::{OUTPUT_LIMIT, Process, Status};
use super::reaper::Watchdog;
use crate::protocol::parse_move;
use crate::{Bot, Briefing, Failure, Farewell, Fault, FaultKind};

/// How long a program has to exit by itself after a game.
const GRACE: Duration = Duration::from_millis(100);
/// How long an inquisitive referee waits to see what a program does next.
const INQUIRY: Duration = Duration::from_secs(1);

pub(super) struct ProgramBot {
    program: Program,
    inquisitive: bool,
    watchdog: Arc<Watchdog>,
    running: Option<Running>,
}

struct Running {
    process: Process,
    seat: Player,
    limit: Duration,
    /// When the time for starting runs out; `None` after the first move.
    started_by: Option<Instant>,
}

impl ProgramBot {
    pub fn new(program: Program, inquisitive: bool) -> Self {
        Self { program, inquisitive, watchdog: Watchdog::shared(), running: None }
    }
}

fn fault<T>(kind: FaultKind, detail: impl Into<String>) -> Result<T, Failure> {
    Err(Fault::new(kind, detail).into())
}

fn shown(bytes: &[u8]) -> String {
    quoted(&String::from_utf8_lossy(bytes.trim_ascii()))
}

impl Bot for ProgramBot {
    fn new_game(
        &mut self,
        game: &Game,
        briefing: Briefing,
        cancel: &Cancel,
    ) -> Result<(), Failure> {
        let (rules, limit) = (game.rules(), briefing.time_limit.unwrap_or(Duration::from_secs(1)));
        let mut command = Command::new(&self.program.executable);
        command.args(&self.program.command[1..]).current_dir(&self.program.folder);
        command.envs(self.program.environment.iter().cloned()).envs([
            ("VIRANTS_CAPTURE", rules.capture.to_string()),
            ("VIRANTS_LAYOUT", rules.layout.to_string()),
            ("VIRANTS_MOVE_LIMIT", rules.move_limit().to_string()),
            ("VIRANTS_TIME_LIMIT", limit.as_secs_f64().to_string()),
            ("VIRANTS_SEED", briefing.seed.to_string()),
        ]);
        let mut process = Process::spawn(command, self.watchdog.clone()).or_else(|error| {
            fault(
                FaultKind::Start,
                format!("could not be started (a script needs a valid #! line): {error}"),
            )
        })?;
        process.send(format!("{}{}\n", game.board(), briefing.seat.index()).as_bytes());
        let started_by = Some(Instant::now() + Program::START_ALLOWANCE);
        let running =
            self.running.insert(Running { process, seat: briefing.seat, limit, started_by });
        if self.inquisitive && briefing.seat == Player::Second {
            // Gives it the time to move out of turn, if it is going to.
            running.wait(Instant::now() + INQUIRY, cancel)?;
        }
        Ok(())
    }

    fn allowance(&self) -> Duration {
        let started_by = self.running.as_ref().and_then(|running| running.started_by);
        started_by.map_or(Duration::ZERO, |end| end.saturating_duration_since(Instant::now()))
    }

    fn choose(&mut self, game: &Game, cancel: &Cancel) -> Result<Color, Failure> {
        let start = Instant::now() + self.allowance();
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
        running.wait(start + running.limit, cancel)?;
        let Some(end) = running.line_end() else {
            return running.explain_silence(self.inquisitive, start, cancel);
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

    /// Waits until there is a line, or there can be none, or it is too late.
    fn wait(&mut self, deadline: Instant, cancel: &Cancel) -> Result<(), Failure> {
        let mut next_look = Instant::now() + POLL_EVERY;
        while self.line_end().is_none()
            && self.process.output.len() < OUTPUT_LIMIT
            && !self.process.is_output_closed()
        {
            let now = Instant::now();
            if now >= deadline || (now >= next_look && self.process.status().is_some()) {
                self.process.listen(Duration::ZERO);
                break;
            } else if now >= next_look {
                if cancel.is_set() {
                    return Err(Failure::Cancelled);
                }
                next_look = now + POLL_EVERY;
            }
            self.process.listen(deadline.min(next_look) - now);
        }
        Ok(())
    }

    fn explain_silence(
        &mut self,
        inquisitive: bool,
        start: Instant,
        cancel: &Cancel,
    ) -> Result<Color, Failure> {
        if self.process.output.len() >= OUTPUT_LIMIT {
            return fault(FaultKind::BadMove, "flooded standard output without printing a move");
        }
        let patience = if self.process.is_output_closed() { GRACE } else { Duration::ZERO };
        let status = await_exit(&mut self.process, patience);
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
            self.wait(Instant::now() + 2 * INQUIRY, cancel)?;
            if self.line_end().is_some() {
                let time = start.elapsed().as_secs_f64();
                return fault(
                    FaultKind::Time,
                    format!("answered after {time:.3} s, over the limit of {limit} s"),
                );
            }
            self.process.close_input();
            self.wait(Instant::now() + INQUIRY, cancel)?;
            if !self.process.output.trim_ascii().is_empty() {
                let detail = "did not flush its move, or read to the end of its input before moving: \
                              the move came only when the input was closed";
                return fault(FaultKind::Time, detail);
            }
        }
        fault(FaultKind::Time, format!("did not answer within {limit} s"))
    }
}
