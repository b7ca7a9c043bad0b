//! Exact search. `docs/solver.md` explains the method and its terms.
//!
//! `crate::belief` chooses the questions. Here, each of these uses only those below it:
//!
//! - this file and `known`: ask questions, and hold the answers against the move limit;
//! - `question`: one yes-or-no question, and its answer without an outline;
//! - `outline`: lays a large strategy out breadth first, and joins similar lines;
//! - `workers` and `shared`: stints of search, and the memory that threads share;
//! - `search`: the depth-first AND/OR search, exact or as a sketch;
//! - `strategy`: how a strategy is stored, played, and written as a proof;
//! - `tuning` and `memory`.

mod known;
mod memory;
mod outline;
mod question;
mod search;
mod shared;
mod strategy;
mod tuning;
mod workers;

use arrayvec::ArrayVec;
use virants_virus::{Board, Color, Game, Player, Rules};

pub(crate) use known::Known;
use outline::{Rival, Scheduler};
pub(crate) use question::Question;
pub(crate) use search::{Caution, Line, expected_nodes, opposing_goal};
use shared::SharedMemory;
pub(crate) use strategy::Plan;
use strategy::{Strategy, StrategyStore};
use tuning::Tuning;
use workers::Workers;

use crate::clock::{Clock, Stopped};
use crate::limits::Forced;
use crate::{EngineError, Resources};

/// What a solver keeps of its strategies, and in how many bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Keep {
    /// Only that they exist.
    Nothing,
    /// Enough to play by them.
    Moves(usize),
    /// Their joins too, which a checker needs.
    Proofs(usize),
}

impl Keep {
    pub fn bytes(self) -> usize {
        match self {
            Self::Nothing => 0,
            Self::Moves(bytes) | Self::Proofs(bytes) => bytes,
        }
    }
}

/// The search of one board under one set of rules. Keys leave both out, so it must never see
/// another.
#[derive(Debug)]
pub(crate) struct Solver {
    board: Board,
    rules: Rules,
    tuning: Tuning,
    shared: SharedMemory,
    scheduler: Scheduler,
}

impl Solver {
    /// The resources' memory is for the outlines and the tables. What it keeps
    /// comes on top of that, and it stops when that is full.
    pub fn new(game: &Game, resources: Resources, keep: Keep) -> Result<Self, EngineError> {
        let mut tuning = Tuning::of(game.rules().capture);
        if resources.forced.is_some() {
            tuning = tuning.outlining_everything();
        }
        let may_outline = game.healthy().len() as i32 >= tuning.outline_cells;
        let rival = match resources.forced {
            Some(Forced::TwoSided) => Some(Rival::ahead()),
            _ if !may_outline => None,
            _ => Rival::on(game.board()),
        };
        // The rival and the literal search have only the tables, which an outline hardly needs.
        let needs_tables = !may_outline || rival.is_some() || Known::new(game).limit_binds;
        let table_bytes = resources.bytes() / if needs_tables { 2 } else { 4 };
        let store = match keep {
            Keep::Nothing => None,
            Keep::Moves(bytes) => Some(StrategyStore::new(bytes, false)?),
            Keep::Proofs(bytes) => Some(StrategyStore::new(bytes, true)?),
        };
        Ok(Self {
            board: game.board().clone(),
            rules: game.rules(),
            tuning,
            shared: SharedMemory::new(table_bytes, store)?,
            scheduler: Scheduler::new(resources.bytes() - table_bytes, resources.threads, rival),
        })
    }

    pub fn serves(&self, game: &Game) -> bool {
        (&self.board, self.rules) == (game.board(), game.rules())
    }

    pub fn is_half_full(&self) -> bool {
        self.shared.store.as_ref().is_some_and(StrategyStore::is_half_full)
    }

    /// Lets the large table and the outlines go, when only plans that were made here are still needed.
    pub fn retire(&mut self) -> Result<(), EngineError> {
        self.scheduler.clear();
        self.shared.drop_table()
    }

    /// The move with which the mover's proof would have begun, if the latest question was stopped.
    pub fn prospect(&self) -> Option<Color> {
        self.scheduler.prospect()
    }

    /// Carries a plan that was made here to a later position.
    pub fn advance(&self, plan: Plan, game: &Game) -> Option<Plan> {
        plan.advanced(game, self.shared.store.as_ref()?)
    }

    /// Adds to what is known of a position the plans of the one before, where a color was played.
    pub fn carry(&self, before: &Known, color: Color, known: &mut Known) {
        if let Some(store) = self.shared.store.as_ref().filter(|store| !store.keeps_joins) {
            known.learn_from_before(before, color, store);
        }
    }

    pub fn keeps_plans(&self) -> bool {
        self.shared.store.is_some()
    }

    /// The bytes of a proof of what is known, from a solver that keeps proofs.
    pub fn export(&self, game: &Game, known: &Known) -> Vec<u8> {
        let store = self.shared.store.as_ref().expect("it keeps proofs");
        let claim = |player| (known.floors[player], known.strategies[player]);
        strategy::export(game, Player::BOTH.map(claim), store)
    }

    /// Works on a question of one side's, or of each, and expects the answer yes. It adds the first
    /// answer that it proves to `known`. It returns a question whose answer is no, or seems so.
    pub fn ask<'a>(
        &mut self,
        questions: &[Question<'a>],
        caution: Caution,
        known: &mut Known,
        clock: &mut Clock,
    ) -> Result<Option<Question<'a>>, Stopped> {
        let first = questions[0];
        let game = first.game;
        assert!(self.serves(game), "a table serves one board and one set of rules");
        self.shared.fills_large_table = known.limit_binds || self.scheduler.rival.is_some();
        self.scheduler.set_aside();
        let workers = &mut Workers { game, tuning: &self.tuning, shared: &mut self.shared, clock };
        if known.limit_binds {
            let (winner, strategy) = first.decide_literally(workers)?;
            known.learn(winner, Plan::literal(game, winner, first.goal_of(winner), strategy));
            return Ok((winner != first.player).then_some(first));
        }
        let (question, proof) =
            ask_without_limit(questions, caution, &mut self.scheduler, workers)?;
        let Some((winner, strategy)) = proof else { return Ok(Some(question)) };
        match within_limit(game, winner, question.cells_of(winner), strategy) {
            Some(plan) => known.learn(winner, plan),
            None => known.limit_binds = true,
        }
        Ok((winner != question.player).then_some(question))
    }
}

/// The question whose work ends first, and the side that reaches its goal there, if that is proved.
fn ask_without_limit<'a>(
    questions: &[Question<'a>],
    caution: Caution,
    scheduler: &mut Scheduler,
    workers: &mut Workers,
) -> Result<(Question<'a>, Option<(Player, Strategy)>), Stopped> {
    let first = questions[0];
    let sides = first.roots(workers)?;
    if sides[first.player].lemma.cells < workers.tuning.outline_cells {
        return Ok((first, Some(first.race(&sides, workers)?)));
    }
    let mut roots = ArrayVec::<_, 2>::from_iter([sides[first.player]]);
    for other in &questions[1..] {
        roots.push(other.roots(workers)?[other.player]);
    }
    let (at, strategy) = outline::attempt(scheduler, &roots, caution, workers)?;
    let question = questions[at];
    Ok((question, strategy.map(|strategy| (question.player, strategy.filling(roots[at].fill)))))
}

/// Turns a strategy for the game without a limit into a plan for the real one, if it fits.
///
/// The strategy gives the prover so many cells for good, and so the lead that it asked for,
/// whoever gets the others. An early end by blocking takes none of them away. So it holds if the
/// prover has the moves to infect them: for its longest line and then its pockets, or one a cell.
fn within_limit(game: &Game, prover: Player, cells: i32, strategy: Strategy) -> Option<Plan> {
    let area = game.board().area() as i32;
    let moves_left = (game.plies_left() + u16::from(prover == game.to_move())) / 2;
    let spare_moves = match cells - i32::from(game.counts()[prover]) <= moves_left.into() {
        true => u16::MAX,
        false => moves_left.checked_sub(strategy.moves + strategy.fill)?,
    };
    Some(Plan::settled(game, prover, 2 * cells - area, strategy, spare_moves))
}
