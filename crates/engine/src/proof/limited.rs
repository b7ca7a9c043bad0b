//! The exact search of the real game, for when the move limit may bind.
//!
//! Here a pocket may go unfilled and owning more can hurt, so nothing is settled or merged, passes
//! are tried, and the plies left are part of the key.

use virants_virus::vector::Simd;
use virants_virus::{Color, Position};

use super::search::Search;
use super::strategy::{Answers, Proof, Step};
use super::table::Entry;
use crate::clock::Stopped;
use crate::key::{Key, Topic};

impl<S: Simd> Search<'_, '_, S> {
    /// A strategy by which the prover's final lead is at least `goal`, if there is one.
    #[inline(always)]
    pub fn decide(
        &mut self,
        position: &Position<S>,
        proving: bool,
        goal: i32,
        plies: u16,
    ) -> Result<Option<Proof>, Stopped> {
        self.estimator.simd.vectorize(
            #[inline(always)]
            || self.visit_real(position, proving, goal, plies),
        )
    }

    #[inline(always)]
    fn visit_real(
        &mut self,
        position: &Position<S>,
        proving: bool,
        goal: i32,
        plies: u16,
    ) -> Result<Option<Proof>, Stopped> {
        self.clock.count_node()?;
        let sign = if proving { 1 } else { -1 };
        let verdict = |lead: i32| Ok((sign * lead >= goal).then(Proof::default));
        if position.is_blocked() {
            return verdict(position.blocked_lead());
        } else if plies == 0 {
            return verdict(position.lead);
        }
        // The lead can still move by the number of healthy cells, either way.
        let cells = position.healthy.count();
        let need = goal - sign * position.lead + cells;
        if need <= 0 || need > 2 * cells {
            return Ok((need <= 0).then(Proof::default));
        }

        let key = Key::new(position, Topic::RealGame(proving, plies));
        let (seen, need) = (self.tables[1].get::<Entry>(key), need as u16);
        if seen.proved >= need || (1..=need).contains(&seen.refuted) {
            return Ok((seen.proved >= need).then_some(seen.proof));
        }
        let first_node = self.clock.nodes;
        let proof = self.try_real_moves(position, proving, goal, plies)?;
        self.tables[1].update(
            key,
            self.clock.nodes - first_node,
            |entry: &mut Entry| match proof {
                Some(proof) => (entry.proved, entry.proof) = (need, proof),
                None => entry.refuted = need,
            },
        );
        Ok(proof)
    }

    #[inline(always)]
    fn try_real_moves(
        &mut self,
        position: &Position<S>,
        proving: bool,
        goal: i32,
        plies: u16,
    ) -> Result<Option<Proof>, Stopped> {
        // All colors that take nothing are one move, the pass, which is tried last.
        let passes = 31 & !self.estimator.grid.colors_in(position.mine);
        let mut order = [(0, Color::Red); 5];
        for color in Color::ALL {
            let next =
                position.after(&self.estimator.grid, position.gain(&self.estimator.grid, color));
            let reply = next.territory_lead(&self.estimator.grid, u32::from(plies) / 4);
            order[color.index()] =
                (if passes >> color.index() & 1 == 1 { i32::MAX } else { reply }, color);
        }
        order.sort_unstable();

        let mut answers = Answers::default();
        for (reply, color) in order {
            let next =
                position.after(&self.estimator.grid, position.gain(&self.estimator.grid, color));
            let is_pass = reply == i32::MAX;
            match (self.decide(&next, !proving, goal, plies - 1)?, proving) {
                (Some(proof), true) => {
                    return Ok(Some(Proof { step: Step::play(color, proof.step), ..proof }));
                }
                (Some(proof), false) => {
                    answers.add(if is_pass { passes } else { 1 << color.index() }, proof)
                }
                (None, true) => {}
                (None, false) => return Ok(None),
            }
            if is_pass {
                break;
            }
        }
        match proving {
            true => Ok(None),
            false => self.writer.record(&answers).map(Some).ok_or_else(|| self.clock.halt()),
        }
    }
}
