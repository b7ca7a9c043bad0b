//! Which questions to ask: those that would prove what is believed.

use arrayvec::ArrayVec;
use virants_virus::{Color, Game, Player};

use crate::Aim;
use crate::clock::{Clock, Stopped};
use crate::solver::{Caution, Known, Line, Question, Solver, opposing_goal};

/// A belief that has fallen back this often in one direction falls back a cell further each time.
const RETREATS_PER_CELL: i32 = 4;
/// A floor that is nearer than this to the guess costs about as much as the exact one.
const NEAR_LEAD: i32 = 4;

/// What a look ahead thinks of a position.
#[derive(Clone, Copy)]
pub(crate) struct Hint {
    /// The first player's final lead.
    pub lead: f64,
    /// The mover's proofs begin with this color, unless another is far cheaper.
    pub favorite: Option<Color>,
    /// The moves that were played from here.
    pub line: Line,
}

impl Hint {
    pub fn lead(lead: f64) -> Self {
        Self { lead, favorite: None, line: Line::default() }
    }
}

/// The first player's final lead, as far as sketches can tell. They fail long before a proof
/// would end, so a wrong belief is cheap, and only the right one gets proved.
pub(crate) struct Belief {
    lead: i32,
    hint: Hint,
    /// The player that it last fell back from, and how often in a row before that.
    retreats: Option<(Player, i32)>,
    reversals: u32,
}

impl Belief {
    pub fn new(game: &Game, hint: Hint) -> Self {
        let area = game.board().area() as i32;
        // Once every cell is taken, a lead has the parity of the area.
        let cells = f64::midpoint(area.into(), hint.lead).round() as i32;
        Self { lead: 2 * cells - area, hint, retreats: None, reversals: 0 }
    }

    /// What a player must be proved to force, if this is to meet the aim.
    fn goal(&self, player: Player, aim: Aim) -> Option<i32> {
        let own_lead = player.view(self.lead);
        let goal = match aim {
            Aim::Margin => own_lead,
            Aim::Winner => own_lead.clamp(0, 1),
            Aim::AtLeast(lead) if player == Player::First => lead,
            Aim::AtLeast(lead) => opposing_goal(lead),
        };
        (goal <= own_lead).then_some(goal)
    }

    /// Falls back from a goal that seems out of reach.
    fn retreat(&mut self, question: Question) {
        let player = question.player;
        let run = match self.retreats {
            Some((last, run)) if last == player => run + 1,
            _ => 0,
        };
        self.reversals += u32::from(run == 0 && self.retreats.is_some());
        self.retreats = Some((player, run));
        let cells = question.cells_of(player) - 1 - run / RETREATS_PER_CELL;
        let area = question.game.board().area() as i32;
        self.lead = player.view(2 * cells - area);
    }
}

impl Solver {
    /// Asks questions until the aim is met. It has little to show if it is stopped.
    pub(crate) fn narrow(
        &mut self,
        game: &Game,
        aim: Aim,
        hint: Hint,
        known: &mut Known,
        clock: &mut Clock,
    ) -> Result<(), Stopped> {
        self.pursue(game, aim, &mut Belief::new(game, hint), known, clock)
    }

    /// The same from a belief, which may be where an earlier search left it.
    pub(crate) fn pursue(
        &mut self,
        game: &Game,
        aim: Aim,
        belief: &mut Belief,
        known: &mut Known,
        clock: &mut Clock,
    ) -> Result<(), Stopped> {
        let hint = belief.hint;
        let mover = game.to_move();
        loop {
            let (low, high) = known.bounds(Player::First);
            belief.lead = belief.lead.clamp(low, high);
            let question = |player| {
                let goal = belief.goal(player, aim).filter(|&goal| goal > known.floors[player])?;
                Some(Question { game, player, goal, favorite: hint.favorite, line: hint.line })
            };
            let open: ArrayVec<_, 2> = [mover, !mover].into_iter().filter_map(question).collect();
            if open.is_empty() {
                return Ok(());
            }
            match self.ask(&open, Caution::after(belief.reversals), known, clock)? {
                Some(denied) => {
                    clock.statistics.failed_questions += 1;
                    belief.retreat(denied);
                }
                None => clock.statistics.proved_questions += 1,
            }
        }
    }

    /// Finds the exact lead by a longer way, on which the mover's floor is high whenever time runs
    /// out: a safe result comes first, and then cells.
    pub(crate) fn climb(
        &mut self,
        game: &Game,
        hint: Hint,
        known: &mut Known,
        clock: &mut Clock,
    ) -> Result<(), Stopped> {
        let mover = game.to_move();
        if mover.view(hint.lead.round() as i32) <= 0 {
            self.narrow(game, Aim::floor(mover, 0), hint, known, clock)?;
        }
        self.narrow(game, Aim::Winner, hint, known, clock)?;
        self.creep(game, mover, hint, known, clock)?;
        self.narrow(game, Aim::Margin, hint, known, clock)
    }

    /// Raises a player's floor toward the guess, by goals that are ever harder to prove.
    pub(crate) fn creep(
        &mut self,
        game: &Game,
        player: Player,
        hint: Hint,
        known: &mut Known,
        clock: &mut Clock,
    ) -> Result<(), Stopped> {
        loop {
            let (low, high) = known.bounds(player);
            let gap = player.view(hint.lead.round() as i32).min(high) - low;
            if gap < NEAR_LEAD {
                return Ok(());
            }
            self.narrow(game, Aim::floor(player, low + gap / 2), hint, known, clock)?;
        }
    }
}
