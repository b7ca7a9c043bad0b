//! A program in the middle of a game: waiting for its move, and telling why none came.

use std::time::{Duration, Instant};

use virants_base::text::quoted;
use virants_base::{Error, POLL_EVERY};
use virants_process::{Effort, Excess, OUTPUT_LIMIT, Process, REQUESTS, Status};
use virants_virus::text::parse_move;
use virants_virus::{Color, Game, Overtime, Player};

use super::{java, mistakes};
use crate::records::time_allowed;
use crate::{Failure, Fault, FaultKind, Turn};

/// How long a program has to exit by itself after a game.
pub(super) const GRACE: Duration = Duration::from_millis(100);
/// How long an inquisitive referee waits to see what a program does next.
pub(super) const INQUIRY: Duration = Duration::from_secs(1);

pub(super) struct Running {
    pub process: Process,
    pub memory_limit_mb: Option<u64>,
    pub seat: Player,
    pub limit: Duration,
    pub has_moved: bool,
    /// What it had spent when its last turn began.
    pub effort_before: Effort,
    pub stderr_by_move: Vec<String>,
    pub processor_times: Vec<f32>,
    pub was_held_up: bool,
}

impl From<Excess> for Fault {
    fn from(excess: Excess) -> Self {
        let kind = match excess {
            Excess::Threads => FaultKind::Crash,
            Excess::Restless => FaultKind::OutOfTurn,
            Excess::Memory { .. } => FaultKind::Memory,
        };
        Self::new(kind, excess.to_string())
    }
}

fn fault<T>(kind: FaultKind, detail: impl Into<String>) -> Result<T, Failure> {
    Err(Fault::new(kind, detail).into())
}

fn shown(bytes: &[u8]) -> String {
    quoted(&String::from_utf8_lossy(bytes.trim_ascii()))
}

fn hinted(detail: String, hint: Option<impl std::fmt::Display>) -> String {
    hint.map_or(detail.clone(), |hint| format!("{detail}: {hint}"))
}

pub(super) fn move_in(line: &[u8]) -> Result<Color, Failure> {
    let Ok(text) = std::str::from_utf8(line) else {
        return fault(
            FaultKind::BadMove,
            format!("printed bytes that are not UTF-8: {}", shown(line)),
        );
    };
    parse_move(text).ok_or_else(|| {
        let detail = format!("printed {}, which is not a move: one digit from 1 to 5", shown(line));
        let hint = mistakes::bad_line(text).map(|hint| format!(" ({hint})")).unwrap_or_default();
        Fault::new(FaultKind::BadMove, detail + &hint).into()
    })
}

impl Running {
    pub fn send(&mut self, color: Color) {
        self.process.send(&[b'0' + color.digit(), b'\n']);
    }

    /// In this turn, if it is measured.
    pub fn effort(&self) -> Option<Effort> {
        Some(self.process.effort()?.since(self.effort_before))
    }

    pub fn check_limits(&self) -> Result<(), Failure> {
        self.process.excess().map_or(Ok(()), |excess| Err(Fault::from(excess).into()))
    }

    pub fn check_silence(&mut self) -> Result<(), Failure> {
        self.process.listen(Duration::ZERO);
        let output = &self.process.output;
        if output.trim_ascii().is_empty() {
            return Ok(());
        }
        let early = shown(output);
        let detail =
            format!("moved out of turn: it printed {early} before reading the opponent's move");
        fault(FaultKind::OutOfTurn, detail)
    }

    /// The end of the first line that is not blank.
    fn line_end(&self) -> Option<usize> {
        let output = &self.process.output;
        let start = output.len() - output.trim_ascii_start().len();
        output[start..].iter().position(|&byte| byte == b'\n').map(|length| start + length)
    }

    pub fn take_line(&mut self) -> Option<Vec<u8>> {
        let end = self.line_end()?;
        Some(self.process.output.drain(..=end).collect())
    }

    fn may_yet_answer(&self) -> bool {
        let process = &self.process;
        self.line_end().is_none()
            && process.output.len() < OUTPUT_LIMIT
            && !process.is_output_closed()
    }

    /// Waits until there is a line, or there can be none, or it is too late. A program that is
    /// stopped gets its time, since it may have been paused along with the referee.
    pub fn wait(&mut self, deadline: Duration, turn: &Turn) -> Result<(), Failure> {
        let has_ended =
            |process: &mut Process| process.status().is_some_and(|s| s != Status::Stopped);
        let mut next_look = turn.now() + POLL_EVERY;
        while self.may_yet_answer() {
            let now = turn.now();
            if now >= deadline || (now >= next_look && has_ended(&mut self.process)) {
                self.process.listen(Duration::ZERO);
                break;
            } else if now >= next_look {
                if turn.cancel.is_set() {
                    return Err(Error::Cancelled.into());
                }
                self.check_limits()?;
                next_look = now + POLL_EVERY;
            }
            self.process.listen(deadline.min(next_look) - now);
        }
        let trouble = self.process.trouble.take().map_or(Ok(()), Err);
        trouble.map_err(Error::system("the referee could not listen to a program"))?;
        self.check_limits()
    }

    pub fn explain_silence(
        &mut self,
        game: &Game,
        inquisitive: bool,
        allowance: Duration,
        turn: &Turn,
    ) -> Result<Color, Failure> {
        let process = &mut self.process;
        if process.output.len() >= OUTPUT_LIMIT {
            return fault(FaultKind::BadMove, "flooded standard output without printing a move");
        }
        let patience = if process.is_output_closed() { GRACE } else { Duration::ZERO };
        let status = process.await_exit(patience);
        process.listen(Duration::ZERO);
        process.check_that_it_began()?;
        if REQUESTS.iter().any(|&request| status == Some(Status::Killed(request))) {
            // A scheduler ends a job by signaling all its processes, in any order.
            std::thread::sleep(GRACE);
            if turn.cancel.is_set() {
                return Err(Error::Cancelled.into());
            }
        }
        java::full_heap(&self.process.errors, self.memory_limit_mb).map_or(Ok(()), Err)?;
        let partial = self.process.output.trim_ascii();
        if !partial.is_empty() {
            return fault(
                FaultKind::BadMove,
                format!("printed no newline after {}", shown(partial)),
            );
        } else if let Some(status) = status {
            let hint = (status == Status::Exited(0)).then(|| mistakes::early_exit(game)).flatten();
            return fault(
                FaultKind::Crash,
                hinted(format!("{status} when its move was due"), hint),
            );
        } else if self.process.is_output_closed() {
            return fault(FaultKind::Crash, "closed its standard output when its move was due");
        }
        if inquisitive {
            self.wait(turn.now() + 2 * INQUIRY, turn)?;
            if self.line_end().is_some() {
                return Err(Fault::late(turn.now() - turn.began, self.limit, allowance).into());
            }
            self.process.close_input();
            self.wait(turn.now() + INQUIRY, turn)?;
            if !self.process.output.trim_ascii().is_empty() {
                let detail = "did not flush its move, or read to the end of its input before moving: \
                              the move came only when the input was closed";
                return fault(FaultKind::Time, detail);
            }
        }
        let detail = format!("did not answer within {}", time_allowed(self.limit, allowance));
        let hint = "it may be slow to start, may not flush its move, or may wait for more input than there is";
        fault(FaultKind::Time, hinted(detail, self.stderr_by_move.is_empty().then_some(hint)))
    }

    /// Plays on as a jury that is slow to see a block would, to learn whether the program stops
    /// by itself when it should. Closing its input would hide that.
    pub fn play_overtime(&mut self, game: &Game) -> Option<&'static str> {
        let mut play = Overtime::new(game.clone());
        let mut is_owed = game.to_move() == self.seat;
        while play.is_playing(self.seat) {
            if play.game().to_move() != self.seat {
                play.play(Color::Red);
                self.send(Color::Red);
                continue;
            }
            let deadline = Instant::now() + self.limit.min(10 * INQUIRY);
            while self.may_yet_answer() && Instant::now() < deadline {
                self.process.listen(POLL_EVERY);
            }
            let Some(Ok(color)) = self.take_line().map(|line| move_in(&line)) else {
                return is_owed.then_some(
                    "stopped when the opponent was blocked, though it could still capture",
                );
            };
            play.play(color);
            is_owed = false;
        }
        let lingers = self.process.await_exit(INQUIRY).is_none();
        lingers.then_some("did not stop by itself when it was blocked or had made its last move")
    }
}
