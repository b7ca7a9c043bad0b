//! When a run is over.

use rustc_hash::FxHashMap;

use super::{Ant, Anthill, KindNumber, Moves, Throw, Throws};

/// What a run waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// At most one ant is left.
    OneAnt,
    /// Those that are left are of one kind.
    OneKind,
}

/// Where some ticks are to stop.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub last_tick: u64,
    until: Option<Until>,
    is_unlimited: bool,
    /// The rounds in the log when it was last found to be unmet. Only a fight can meet it.
    rounds_seen: Option<usize>,
}

impl Goal {
    pub fn new(hill: &Anthill, max_ticks: Option<u64>, until: Option<Until>) -> Self {
        let last_tick = hill.finished_ticks().saturating_add(max_ticks.unwrap_or(u64::MAX));
        Self { last_tick, until, is_unlimited: max_ticks.is_none(), rounds_seen: None }
    }

    /// The same, for a run that goes on past it with no limit.
    pub fn unlimited(self) -> Self {
        Self { is_unlimited: true, ..self }
    }

    /// Between two ticks.
    #[inline(always)]
    pub fn is_met(&mut self, hill: &mut Anthill) -> bool {
        let Some(until) = self.until else { return false };
        let rounds = Some(hill.log().len());
        let has_news = std::mem::replace(&mut self.rounds_seen, rounds) != rounds;
        has_news && (hill.has_reached(until) || self.is_unlimited && hill.is_stalemate(until))
    }
}

/// The reasons for which no fight among some ants can bring a run nearer to its end.
#[derive(Clone, Copy)]
struct Truce {
    /// They all throw this sign, and always will.
    sign: Option<Throw>,
    /// They are all of this kind, whose own fights do not happen or do not matter.
    kind: Option<KindNumber>,
    /// None moves, or has a neighbor to fight.
    are_idle: bool,
}

impl Truce {
    fn join(&mut self, other: Self) {
        self.sign.take_if(|sign| Some(*sign) != other.sign);
        self.kind.take_if(|kind| Some(*kind) != other.kind);
        self.are_idle &= other.are_idle;
    }

    fn holds(&self) -> bool {
        self.sign.is_some() || self.kind.is_some() || self.are_idle
    }
}

impl Anthill {
    /// Whether what a run waits for has come.
    #[inline]
    pub fn has_reached(&self, until: Until) -> bool {
        self.population <= 1 || until == Until::OneKind && self.last_kind().is_some()
    }

    /// Whether a run with no limit ends here: what it waits for has come, or never can.
    pub fn is_over(&mut self, until: Until) -> bool {
        self.has_reached(until) || self.is_stalemate(until)
    }

    /// Whether every room that the walls make holds one ant at most, or a truce.
    fn is_stalemate(&mut self, until: Until) -> bool {
        let census = self.census;
        let can_stall = census.tactical > 0 || census.steered > 0 || self.state.walls.is_some();
        // A loser's `destroy` could place an ant anywhere.
        if !can_stall || census.scripted > 0 || census.told > 0 {
            return false;
        }
        if self.state.walls.is_some() && self.rooms.is_empty() {
            self.rooms = self.field.rooms();
        }
        let mut truces: FxHashMap<u32, Truce> = FxHashMap::default();
        for at in 0..self.state.everyone().len() {
            let ant = self.state.everyone()[at];
            if !self.is_alive(ant) {
                continue;
            }
            let own = self.truce_of(ant, until);
            let room = self.rooms.get(self.state.spots[ant.index()] as usize).copied().unwrap_or(0);
            if let Some(truce) = truces.get_mut(&room) {
                truce.join(own);
                if !truce.holds() {
                    return false;
                }
            } else {
                truces.insert(room, own);
            }
        }
        true
    }

    fn truce_of(&mut self, ant: Ant, until: Until) -> Truce {
        let sign = match self.kind(ant).throws {
            Throws::Always(sign) => Some(sign),
            Throws::Copy => self.last_sign(ant),
            _ => None,
        };
        let kind = self.kind(ant);
        let is_harmless = until == Until::OneKind || !kind.fights_own;
        Truce {
            sign,
            kind: is_harmless.then_some(self.kind_number(ant)),
            are_idle: kind.moves == Moves::Stay && self.begin_fight(ant).is_none(),
        }
    }
}
