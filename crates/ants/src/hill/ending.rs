//! When a run is over: it has what it waited for, it is in a stalemate, or it is cut short.

use super::colony::Colony;
use super::stalemate::is_stalemate;
use super::{Anthill, Endless, Until};

/// Two wanderers meet in a few ticks for each cell of the square on the map's longer side. A run
/// waits this many, so it seldom gives up on them.
const TICKS_PER_CELL: u64 = 100;
/// On top of that it waits for about this many turns, since one that flees may be caught only rarely.
const SPARE_TURNS: u64 = 10_000_000;
/// The most tied rounds that it waits through, which bounds the log.
const MOST_TIES: usize = 10_000_000;

/// Where some ticks are to stop.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub last_tick: u64,
    until: Option<Until>,
    is_unlimited: bool,
    /// The rounds in the log when it was last found to be unmet. Only a fight can meet it.
    rounds_seen: Option<usize>,
    /// The tick at which the run is cut short, as of those rounds.
    deadline: u64,
}

impl Goal {
    pub fn new(hill: &Anthill, max_ticks: Option<u64>, until: Option<Until>) -> Self {
        Self {
            last_tick: hill.finished_ticks().saturating_add(max_ticks.unwrap_or(u64::MAX)),
            until,
            is_unlimited: max_ticks.is_none(),
            rounds_seen: None,
            deadline: u64::MAX,
        }
    }

    /// The same, for a run that goes on past it with no limit.
    pub fn unlimited(self) -> Self {
        Self { is_unlimited: true, ..self }
    }

    /// Between two ticks: how many more may be taken before it must be asked again. With 0 it is met.
    #[inline(always)]
    pub fn ticks_left(&mut self, hill: &mut Anthill) -> Result<u64, Endless> {
        let rounds = Some(hill.log().len());
        if let Some(until) = self.until
            && std::mem::replace(&mut self.rounds_seen, rounds) != rounds
        {
            if is_over(hill, until, self.is_unlimited) {
                return Ok(0);
            }
            if self.is_unlimited {
                self.deadline = deadline(&hill.colony);
            }
        }
        if hill.tick() >= self.deadline {
            return Err(Endless { ticks: hill.tick() - hill.colony.ants.last_change });
        }
        Ok(self.last_tick.min(self.deadline) - hill.tick())
    }
}

/// Whether what a run waits for has come, or for one with no limit, never can.
pub(super) fn is_over(hill: &mut Anthill, until: Until, is_unlimited: bool) -> bool {
    let has_come = hill.population() <= 1 || until == Until::OneKind && hill.last_kind().is_some();
    let everyone = hill.accelerators.everyone(&hill.tick);
    has_come || is_unlimited && is_stalemate(&mut hill.colony, everyone, &mut hill.rooms, until)
}

/// The tick at which a run gives up waiting for a loss.
fn deadline(Colony { settings, ants, log, .. }: &Colony) -> u64 {
    // Plain ants that share a room are sure to meet, and a script may have its own plans.
    if ants.census.all_are_plain() || ants.census.has_scripts() {
        return u64::MAX;
    }
    if log.rounds.len() >= MOST_TIES && log.rounds_after(ants.last_change) >= MOST_TIES {
        return 0;
    }
    let side = u64::from(settings.rows.max(settings.cols));
    let patience = TICKS_PER_CELL * side * side + SPARE_TURNS / ants.population as u64;
    ants.last_change.saturating_add(patience)
}
