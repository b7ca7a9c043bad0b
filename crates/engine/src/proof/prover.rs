//! One yes-or-no question about a game, from the threads to the certified answer.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use virants_virus::vector::Simd;
use virants_virus::{Board, ByPlayer, Game, Player, Rules, dispatch};

use super::plan::Plan;
use super::search::{Attempt, Claims, Search};
use super::strategy::{Library, Proof, Writer};
use super::table::{Entries, Table};
use super::tuning::Tuning;
use crate::clock::{Clock, Stopped};
use crate::estimate::Estimator;
use crate::{EngineError, unwatched};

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
    tables: [Table; 2],
    library: Option<Library>,
    /// Nodes since the table was made, and the count at which it next grows.
    nodes: u64,
    room: u64,
}

/// What fits in a core's own cache.
const SMALL_TABLE_BYTES: usize = 1 << 20;
/// How much table to grow for each millisecond that is left: a fraction of what a busy machine,
/// slow to hand out fresh pages, can do in that time.
const ENTRIES_PER_MS: u64 = 3000;
/// Questions that take less than this are not worth starting a thread for.
const SOLO_NODES: u64 = 1000;

#[derive(Clone, Copy)]
struct Question<'a> {
    game: &'a Game,
    player: Player,
    goal: i32,
    real: bool,
}

impl Prover {
    /// With `library_bytes` it keeps its proofs as strategies, and stops when they fill that.
    pub fn new(
        game: &Game,
        table_bytes: usize,
        library_bytes: Option<usize>,
    ) -> Result<Self, EngineError> {
        let small = (table_bytes / 8).min(SMALL_TABLE_BYTES);
        Ok(Self {
            setting: (game.board().clone(), game.rules()),
            tables: [Table::new(small)?, Table::new(table_bytes - small)?],
            library: library_bytes.map(Library::new).transpose()?,
            nodes: 0,
            room: 0,
        })
    }

    pub fn serves(&self, game: &Game) -> bool {
        (&self.setting.0, self.setting.1) == (game.board(), game.rules())
    }

    pub fn is_half_full(&self) -> bool {
        self.library.as_ref().is_some_and(Library::is_half_full)
    }

    /// Lets the table go, when only plans that were made here are still needed.
    pub fn retire(&mut self) -> Result<(), EngineError> {
        Table::new(0).map(|table| self.tables[1] = table)
    }

    /// Carries a plan that was made here to a later position.
    pub fn advance(&self, plan: Plan, game: &Game) -> Option<Plan> {
        plan.advanced(game, self.library.as_ref()?)
    }

    /// Finds out whether `player` can force a lead of `goal`, and adds the answer to `known`.
    pub fn ask(
        &mut self,
        game: &Game,
        (player, goal): (Player, i32),
        known: &mut Known,
        clock: &mut Clock,
    ) -> Result<(), Stopped> {
        assert!(self.serves(game), "a table serves one board and one set of rules");
        loop {
            let question = Question { game, player, goal, real: known.limit_binds };
            let (winner, proof) = self.answer(question, clock)?;
            let lead = question.goal_of(winner);
            let plan = match question.real {
                true => Some(Plan::literal(game, lead, proof)),
                false => certify(game, winner, lead, proof),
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

    /// Searches in rounds. Between two, the table grows; what was found is still in it.
    fn answer(
        &mut self,
        question: Question,
        clock: &mut Clock,
    ) -> Result<(Player, Proof), Stopped> {
        let mut threads = 1;
        loop {
            clock.check()?;
            if self.nodes >= self.room {
                self.room = 4 * self.nodes.max(256);
            }
            // Growing cannot be interrupted, so it goes only as far as the clock safely allows.
            let affordable =
                clock.time_left().map_or(u64::MAX, |left| left.as_millis() as u64 * ENTRIES_PER_MS);
            self.tables[0].grow(self.room.min(affordable));
            self.tables[1]
                .grow(if question.real { self.room } else { self.room / 2 }.min(affordable));
            let mut share = (self.room - self.nodes).div_ceil(threads as u64);
            if threads < clock.threads {
                share = share.min(SOLO_NODES);
            }
            let first_node = clock.nodes;
            let answer = clock.within(share, |clock| self.round(question, threads, clock));
            self.nodes += clock.nodes - first_node;
            if answer.is_ok() {
                return answer;
            }
            threads = clock.threads;
        }
    }

    fn round(
        &mut self,
        question: Question,
        threads: usize,
        clock: &mut Clock,
    ) -> Result<(Player, Proof), Stopped> {
        let table = self.tables.each_mut().map(Table::entries);
        let writer = self.library.as_mut().map(Library::writer).unwrap_or_default();
        if threads == 1 || question.real {
            return question.search(table, None, writer, clock);
        }
        let (claims, over) = (&Claims::new(), std::sync::Arc::new(AtomicBool::new(false)));
        std::thread::scope(|scope| {
            let start = |_| {
                let (writer, over) = (writer.for_another_thread(), over.clone());
                let help = move || {
                    let watcher = &mut unwatched;
                    let mut clock = Clock::limited(None, 1, watcher);
                    clock.over = Some(over.clone());
                    let answer = question.search(table, Some(claims), writer, &mut clock);
                    over.store(true, Relaxed);
                    (answer, clock.nodes)
                };
                // If the system refuses a thread, the others do its share.
                std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, help).ok()
            };
            let helpers: Vec<_> = (1..threads).filter_map(start).collect();
            clock.over = Some(over.clone());
            let mut answer = question.search(table, Some(claims), writer, clock);
            clock.over = None;
            over.store(true, Relaxed);
            for helper in helpers {
                let (found, nodes) = helper.join().expect("a search does not panic");
                (answer, clock.nodes) = (answer.or(found), clock.nodes + nodes);
            }
            answer
        })
    }
}

impl Question<'_> {
    /// The opponent's goal is that the player's is missed.
    fn goal_of(&self, side: Player) -> i32 {
        if side == self.player { self.goal } else { 1 - self.goal }
    }

    fn search<'a>(
        &self,
        tables: [Entries<'a>; 2],
        claims: Option<&'a Claims>,
        writer: Writer<'a>,
        clock: &'a mut Clock,
    ) -> Result<(Player, Proof), Stopped> {
        dispatch!(simd => {
            let estimator = Estimator::new(simd, self.game.grid(simd));
            let tuning = Tuning::of(self.game.rules().capture);
            self.race(&mut Search { turned: false, estimator, tuning, tables, claims, writer, clock })
        })
    }

    /// Just one of the two sides has a proof. Works on whichever seems cheaper until one is found.
    #[inline(always)]
    fn race<S: Simd>(&self, search: &mut Search<S>) -> Result<(Player, Proof), Stopped> {
        let (position, mover) = (self.game.position(search.estimator.simd), self.game.to_move());
        let mut costs = ByPlayer([0.0f32; 2]);
        loop {
            let side =
                if costs[!self.player] < costs[self.player] { !self.player } else { self.player };
            let (proving, goal) = (side == mover, self.goal_of(side));
            assert!(costs[side] < f32::INFINITY, "one side or the other reaches its goal");
            let attempt = match self.real {
                true => search
                    .decide(&position, proving, goal, self.game.plies_left())?
                    .map_or(Attempt::Costs(f32::INFINITY), Attempt::Proved),
                false => search.attempt(
                    &position,
                    proving,
                    goal,
                    search.tuning.side_patience * costs[!side],
                )?,
            };
            match attempt {
                Attempt::Proved(proof) => return Ok((side, proof)),
                Attempt::Costs(cost) => costs[side] = cost,
            }
        }
    }
}

/// Turns a proof for the game without a limit into a plan for the real one, if it fits.
///
/// The proof gives the prover some number of cells for good, and so a lead of at least `goal`
/// whoever gets the others. An early end by blocking takes none of them away. So it holds if the
/// prover has the moves to infect them: for its longest line and then its pockets, or one a cell.
fn certify(game: &Game, prover: Player, goal: i32, proof: Proof) -> Option<Plan> {
    let area = game.board().area() as i32;
    let cells = (area + goal + 1).div_euclid(2);
    let moves_left = (game.plies_left() + u16::from(prover == game.to_move())) / 2;
    let spare = match cells - i32::from(game.counts()[prover]) <= moves_left.into() {
        true => u16::MAX,
        false => moves_left.checked_sub(proof.moves + proof.fill)?,
    };
    Some(Plan::certified(game, 2 * cells - area, proof, spare))
}
