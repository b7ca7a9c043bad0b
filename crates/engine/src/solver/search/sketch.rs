//! A sketch is the AND/OR search with one change: it takes for granted any position that looks
//! safe. So it spends its nodes on the lines that could fail, and what it finds is only a guess.

use arrayvec::ArrayVec;
use virants_virus::vector::Simd;
use virants_virus::{Color, Position};

use super::cost::{Leads, MoveCosts, Target};
use super::entry::{Attempt, Finding, TableEntry};
use super::mode::Mode;
use super::searcher::Tables;
use super::table::TableView;
use crate::key::{Key, Topic};
use crate::solver::strategy::{Groups, StrategyWriter};
use crate::solver::tuning::{
    CAUTION_SIGMAS, GRANT_SURPRISE, OVERRULE_NODES, REVERSALS_PER_CAUTION, Tuning,
};

/// How careful a sketch is. Each level asks for more cells to spare, and has its own table entries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Caution(u8);

impl Caution {
    /// After the sketches of the two sides have overturned each other this often. In the end they
    /// grant nothing, and then they cannot be wrong.
    pub fn after(reversals: u32) -> Self {
        Self((reversals / REVERSALS_PER_CAUTION).try_into().unwrap_or(u8::MAX))
    }

    /// Whether a position looks safe enough.
    #[inline(always)]
    pub(in crate::solver) fn allows(self, costs: &MoveCosts, tuning: &Tuning) -> bool {
        costs.spare >= (tuning.safe_sigmas + CAUTION_SIGMAS * f32::from(self.0)) * costs.sigma
    }
}

/// How a proof might begin. It proves nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct Suggestion {
    /// The prover's move, if it is to move.
    pub color: Option<Color>,
    /// How to merge the opponent's colors then.
    pub groups: Groups,
}

impl Finding for Suggestion {
    #[inline(always)]
    fn after(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    #[inline(always)]
    fn filling(self, _: u16) -> Self {
        self
    }

    #[inline(always)]
    fn to_word(self) -> u64 {
        u64::from(self.color.map_or(0, Color::digit)) << 16 | u64::from(self.groups.0)
    }

    #[inline(always)]
    fn from_word(word: u64) -> Self {
        let color = Color::ALL.get(((word >> 16) as usize).wrapping_sub(1)).copied();
        Self { color, groups: Groups(word as u16) }
    }
}

pub(in crate::solver) struct Sketch {
    caution: Caution,
    /// The first positions that it took for granted, which are mostly those that its first two
    /// plies lead to.
    granted: ArrayVec<(Key, Leads), 8>,
}

impl Sketch {
    pub fn new(caution: Caution) -> Self {
        Self { caution, granted: ArrayVec::new() }
    }

    /// The estimate of a position with the prover to move, if this sketch has kept it.
    #[inline(always)]
    pub fn leads_of<S: Simd>(&self, position: &Position<S>) -> Option<Leads> {
        let key = Key::new(position, self.topic(true));
        self.granted.iter().find(|granted| granted.0 == key).map(|granted| granted.1)
    }

    /// Makes sketches forget a position, but for a cost at which its target has failed. A position
    /// with a cost has the prover to move.
    #[inline(always)]
    pub fn overrule<S: Simd>(
        &self,
        tables: Tables,
        position: &Position<S>,
        target: Target,
        cost: Option<f32>,
    ) {
        let key = Key::new(position, self.topic(target.proving));
        let forget = |entry: &mut TableEntry<Suggestion>| {
            *entry = TableEntry::default();
            if let Some(cost) = cost {
                entry.learn(target.need as u16, Attempt::Costs(cost), Groups::default());
            }
        };
        let table = tables.for_cells(target.cells);
        table.update(key, OVERRULE_NODES, forget);
        if cost == Some(f32::INFINITY) && target.opposing_need() > 0 {
            // The exact search may have found this, so the other side's sketch must not dispute it.
            let granted = Suggestion { color: None, groups: Groups::apart(target.colors) };
            let grant = |entry: &mut TableEntry<Suggestion>| {
                let need = target.opposing_need() as u16;
                entry.forget_doubts(need);
                entry.learn(need, Attempt::Found(granted), Groups::default());
            };
            table.update(Key::new(position, self.topic(false)), OVERRULE_NODES, grant);
        }
    }
}

impl Mode for Sketch {
    type Finding = Suggestion;
    const COUNTS_MOVES: bool = false;
    const SWEEPS: bool = false;

    #[inline(always)]
    fn topic(&self, proving: bool) -> Topic {
        Topic::Sketch(proving, self.caution.0)
    }

    #[inline(always)]
    fn weigh_merges(&self, costs: &mut MoveCosts, target: Target, tuning: &Tuning) {
        if target.cells >= tuning.outline_cells {
            costs.charge_for_merges(tuning.merge_toll);
        }
    }

    /// Both sides cannot fail in one position. The newer failure is the better informed, so the
    /// other side's sketch will look again.
    #[inline(always)]
    fn concede<S: Simd>(&self, table: TableView, position: &Position<S>, target: Target) {
        let key = Key::new(position, self.topic(!target.proving));
        let need = target.opposing_need() as u16;
        if table.get::<TableEntry<Suggestion>>(key).doubts(need) {
            table.update(key, 0, |entry: &mut TableEntry<Suggestion>| entry.forget_doubts(need));
        }
    }

    /// It must look safe and within the budget, and not have turned out much dearer than it looks.
    #[inline(always)]
    fn grant(
        &mut self,
        key: Key,
        costs: &MoveCosts,
        cost_seen: f32,
        budget: f32,
        tuning: &Tuning,
    ) -> Option<Suggestion> {
        let is_cheap = costs.main_line <= budget && cost_seen <= GRANT_SURPRISE * costs.main_line;
        if !(is_cheap && self.caution.allows(costs, tuning)) {
            return None;
        }
        let _ = self.granted.try_push((key, costs.leads));
        Some(Suggestion::default())
    }

    #[inline(always)]
    fn combine(groups: Groups, _: &[Suggestion], _: &mut StrategyWriter) -> Option<Suggestion> {
        Some(Suggestion { color: None, groups })
    }
}
