//! What is proved about a game, and the certificate that a proof fits the move limit.

use virants_virus::{Board, ByPlayer, Game, Player, Rules};

use super::crew::{Crew, Store};
use super::outline::Outline;
use super::plan::Plan;
use super::race::{Desk, Question};
use super::strategy::{Library, Proof};
use super::tuning::Tuning;
use crate::clock::{Clock, Stopped};
use crate::{EngineError, Resources};

/// What is proved about a position.
#[derive(Clone, Debug)]
pub(crate) struct Known {
    /// The final lead that each player can force, from its own side.
    pub floors: ByPlayer<i32>,
    /// How the mover forces its floor. Without one, any move does.
    pub plan: Option<Plan>,
    /// Whether a proof has failed to fit the move limit, so that only the real game can tell more.
    limit_binds: bool,
}

impl Known {
    /// What holds however the game is played.
    pub fn new(game: &Game) -> Self {
        let area = game.board().area() as i32;
        let floor = |player: Player| match game.outcome() {
            Some(outcome) => player.view(outcome.lead()),
            None => 2 * i32::from(game.counts()[player]) - area,
        };
        // A move takes about 7 cells, so with fewer moves than this no proof would fit.
        let limit_binds = usize::from(game.plies_left()) < game.healthy().len() / 5;
        Self { floors: ByPlayer(Player::BOTH.map(floor)), plan: None, limit_binds }
    }

    /// Bounds on a player's final lead.
    pub fn bounds(&self, player: Player) -> (i32, i32) {
        (self.floors[player], -self.floors[!player])
    }

    pub fn is_exact(&self) -> bool {
        self.floors[Player::First] + self.floors[Player::Second] == 0
    }

    /// Whether the winner, or a draw, is known.
    pub fn is_decided(&self) -> bool {
        self.is_exact() || self.floors.0.iter().any(|&floor| floor > 0)
    }
}

/// The table and library for one board under one set of rules. Keys leave both out, so a prover
/// must never see another.
#[derive(Debug)]
pub(crate) struct Prover {
    setting: (Board, Rules),
    tuning: Tuning,
    store: Store,
    desk: Desk,
}

impl Prover {
    /// Half of the memory is for an outline, and half for the table. With `library_bytes` beside
    /// that, it keeps its proofs as strategies, and stops when they fill those.
    pub fn new(
        game: &Game,
        resources: Resources,
        library_bytes: Option<usize>,
    ) -> Result<Self, EngineError> {
        let (mut tuning, half) = (Tuning::of(game.rules().capture), resources.bytes() / 2);
        if resources.outlines_everything {
            tuning = tuning.outlining_everything();
        }
        Ok(Self {
            setting: (game.board().clone(), game.rules()),
            tuning,
            store: Store::new(half, library_bytes)?,
            desk: Desk { lemmas: half / Outline::BYTES_PER_LEMMA, unfinished: None },
        })
    }

    pub fn serves(&self, game: &Game) -> bool {
        (&self.setting.0, self.setting.1) == (game.board(), game.rules())
    }

    pub fn is_half_full(&self) -> bool {
        self.store.library.as_ref().is_some_and(Library::is_half_full)
    }

    /// Lets the table go, when only plans that were made here are still needed.
    pub fn retire(&mut self) -> Result<(), EngineError> {
        self.desk.unfinished = None;
        self.store.drop_table()
    }

    /// Carries a plan that was made here to a later position.
    pub fn advance(&self, plan: Plan, game: &Game) -> Option<Plan> {
        plan.advanced(game, self.store.library.as_ref()?)
    }

    /// Answers a question, and adds the answer to `known`.
    pub fn ask(
        &mut self,
        question @ Question { game, .. }: Question,
        known: &mut Known,
        clock: &mut Clock,
    ) -> Result<(), Stopped> {
        assert!(self.serves(game), "a table serves one board and one set of rules");
        loop {
            let real = known.limit_binds;
            let crew = &mut Crew::new(game, &self.tuning, &mut self.store, clock, real);
            let (winner, proof) = if real {
                crew.run(&[question])?[0]
            } else {
                question.race(&mut self.desk, crew)?
            };
            let plan = match real {
                true => Some(Plan::literal(game, question.goal_of(winner), proof)),
                false => certify(game, winner, question.cells_of(winner), proof),
            };
            let Some(plan) = plan else {
                known.limit_binds = true;
                continue;
            };
            if plan.lead > known.floors[winner] {
                known.floors[winner] = plan.lead;
                if winner == game.to_move() {
                    known.plan = Some(plan);
                }
            }
            return Ok(());
        }
    }
}

/// Turns a proof for the game without a limit into a plan for the real one, if it fits.
///
/// The proof gives the prover so many cells for good, and so the lead that it asked for,
/// whoever gets the others. An early end by blocking takes none of them away. So it holds if the
/// prover has the moves to infect them: for its longest line and then its pockets, or one a cell.
fn certify(game: &Game, prover: Player, cells: i32, proof: Proof) -> Option<Plan> {
    let area = game.board().area() as i32;
    let moves_left = (game.plies_left() + u16::from(prover == game.to_move())) / 2;
    let spare = match cells - i32::from(game.counts()[prover]) <= moves_left.into() {
        true => u16::MAX,
        false => moves_left.checked_sub(proof.moves + proof.fill)?,
    };
    Some(Plan::certified(game, 2 * cells - area, proof, spare))
}
