//! When it is certain that a run of native ants can never reach its end.
//!
//! Ants meet only within a *room*: a part of the map that walls shut in. So it is enough that each
//! room has one ant at most, or a *truce*. Each kind of truce is argued at [`Truce::holds`]. A hill
//! may be stuck in other ways too, and then its run is [cut short](super::ending).

use rustc_hash::FxHashMap;

use super::colony::Colony;
use super::plain::rivals_around;
use super::{Ant, KindNumber, Moves, Throw, Throws};

/// What a run waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// At most one ant is left.
    OneAnt,
    /// Those that are left are of one kind.
    OneKind,
}

/// What is true of all of some ants.
#[derive(Clone, Copy)]
struct Truce {
    ants: usize,
    /// Each always throws this sign, or copies and threw it last.
    sign: Option<Throw>,
    /// Each beats its opponent's last sign, and threw this one last.
    sign_of_beaters: Option<Throw>,
    /// Each is of this kind, whose own fights do not happen or do not matter.
    harmless_kind: Option<KindNumber>,
    none_copies: bool,
    all_have_thrown: bool,
    /// Each stays, and has no rival beside it but of its own fixed sign.
    all_are_idle: bool,
}

impl Truce {
    fn of(colony: &mut Colony, ant: Ant, until: Until) -> Self {
        let last_sign = colony.log.last_sign(ant);
        let kind = colony.ants.kind(ant);
        let fixed_sign = kind.throws.fixed_sign();
        let must_tie = |&rival: &Ant| {
            fixed_sign.is_some() && colony.ants.kind(rival).throws.fixed_sign() == fixed_sign
        };
        let is_harmless = until == Until::OneKind || !kind.fights_own;
        Self {
            ants: 1,
            sign: if kind.throws == Throws::Copy { last_sign } else { fixed_sign },
            sign_of_beaters: last_sign.filter(|_| kind.throws == Throws::Beat),
            harmless_kind: is_harmless.then_some(colony.ants.kind_number(ant)),
            none_copies: kind.throws != Throws::Copy,
            all_have_thrown: last_sign.is_some(),
            all_are_idle: kind.moves == Moves::Stay
                && rivals_around(colony, ant).iter().all(must_tie),
        }
    }

    fn join(&mut self, other: Self) {
        self.ants += other.ants;
        self.sign.take_if(|sign| Some(*sign) != other.sign);
        self.sign_of_beaters.take_if(|sign| Some(*sign) != other.sign_of_beaters);
        self.harmless_kind.take_if(|kind| Some(*kind) != other.harmless_kind);
        self.none_copies &= other.none_copies;
        self.all_have_thrown &= other.all_have_thrown;
        self.all_are_idle &= other.all_are_idle;
    }

    /// Once it is false, it is false with more ants too.
    fn holds(&self) -> bool {
        // A copier throws at random against an ant that has never thrown. If all have, then every
        // last sign is this one, so every throw is, and the last signs stay as they are.
        let all_throw_alike = self.sign.is_some() && (self.none_copies || self.all_have_thrown);
        // Two that threw alike next throw alike again. A third would fall out of step with them.
        let are_in_step = self.sign_of_beaters.is_some() && self.ants == 2;
        // A kind's own fights leave one of its ants, so they never end a kind.
        let is_one_kind = self.harmless_kind.is_some();
        // If nobody moves, the only fights are those between today's neighbors, and they all tie.
        all_throw_alike || are_in_step || is_one_kind || self.all_are_idle
    }
}

/// `everyone` lists at least the living. `rooms` is filled in if it is empty and needed.
pub(super) fn is_stalemate(
    colony: &mut Colony,
    everyone: &[Ant],
    rooms: &mut Vec<u32>,
    until: Until,
) -> bool {
    let census = colony.ants.census;
    // Even a loser's `destroy` could place an ant anywhere.
    if census.has_scripts() || census.all_are_plain() && colony.walls.is_none() {
        return false;
    }
    if colony.walls.is_some() && rooms.is_empty() {
        *rooms = colony.field.rooms();
    }
    let mut truces: FxHashMap<u32, Truce> = FxHashMap::default();
    for &ant in everyone {
        if !colony.ants.is_alive(ant) {
            continue;
        }
        let own = Truce::of(colony, ant, until);
        let room = rooms.get(colony.ants.spots[ant.index()] as usize).copied().unwrap_or(0);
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
