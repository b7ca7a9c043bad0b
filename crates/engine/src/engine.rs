use virants_virus::{Color, Game};

use crate::belief::Hint;
use crate::clock::Clock;
use crate::lookahead::{Guess, ScoreTable};
use crate::solver::{Keep, Known, Plan, Solver, expected_nodes};
use crate::{Analysis, Bounds, EngineError, Limit, Resources, Watcher};

/// The share of a move's effort for a first guess, which tells whether a proof is within reach.
const FIRST_SHARE: f64 = 1.0 / 32.0;
/// If it is, the most that goes to the estimate. The proof gets the rest.
const ESTIMATE_SHARE: f64 = 0.4;
/// A proof is within reach if it is expected to take at most this many times the move's effort.
const REACH: f64 = 4.0;
/// Past this, a deeper estimate gains less than the proof would with the time.
const ESTIMATE_NODES: u64 = 50_000;

/// A player that proves as it plays, and keeps what it has proved.
#[derive(Debug)]
pub struct Engine {
    /// May be changed between moves. Under a node limit, nothing is kept between them.
    pub limit: Limit,
    resources: Resources,
    /// Most of a look ahead goes to the line that is then played, so the next can use it.
    scores: ScoreTable,
    solver: Option<Solver>,
    /// The solver before this one, kept while a plan points into its strategy store.
    retired: Option<Solver>,
    /// The plan of each seat, so that one engine can play both, and then the one from pondering.
    plans: [Option<HeldPlan>; 3],
}

const PONDERED: usize = 2;

#[derive(Clone, Debug)]
struct HeldPlan {
    plan: Plan,
    in_retired: bool,
}

impl Engine {
    /// An engine that thinks within a limit. It takes memory only as it needs it.
    pub fn new(limit: Limit, resources: Resources) -> Self {
        Self {
            limit,
            resources,
            scores: ScoreTable::default(),
            solver: None,
            retired: None,
            plans: [None, None, None],
        }
    }

    /// Its threads and memory cap.
    pub fn resources(&self) -> Resources {
        self.resources
    }

    /// Drops all that it remembers, and the memory that held it.
    pub fn forget(&mut self) {
        *self = Self::new(self.limit, self.resources);
    }

    /// Chooses a move.
    pub fn analyze(&mut self, game: &Game, watcher: Watcher) -> Result<Analysis, EngineError> {
        if game.is_over() {
            return Err(EngineError::GameOver);
        }
        let by_nodes = matches!(self.limit, Limit::Nodes(_));
        let threads = if by_nodes { 1 } else { self.resources.threads };
        let mut clock = Clock::limited(Some(self.limit), threads, watcher);
        if by_nodes || !self.serves(game) {
            self.forget();
        }
        // A plan that the game has left must not keep its strategy store from being replaced.
        let seat = game.to_move().index();
        let in_retired = self.plans[seat].as_ref().is_some_and(|held| held.in_retired);
        if in_retired && self.held_plan(seat, game).is_none() {
            self.plans[seat] = None;
        }
        let analysis = self.think(game, seat, &mut clock)?;
        self.plans[PONDERED] = None;
        clock.finish(analysis)
    }

    /// Thinks on the opponent's time, for at most the engine's own time for a move. `game` has the
    /// opponent to move; if it then plays as expected, the next move goes on from this work.
    pub fn ponder(&mut self, game: &Game, watcher: Watcher) -> Result<(), EngineError> {
        let mut clock = Clock::limited(Some(self.limit), self.resources.threads, watcher);
        if matches!(self.limit, Limit::Time(_)) && self.serves(game) && !game.is_over() {
            let reply =
                self.scores.guess(game, 4.0 * FIRST_SHARE, ESTIMATE_NODES / 8, &mut clock).best;
            if let Some(next) =
                game.clone().with_moves(&[reply]).ok().filter(|next| !next.is_over())
            {
                self.think(&next, PONDERED, &mut clock)?;
            }
        }
        clock.finish(())
    }

    /// Begins a new solver, and keeps the old one's store for its plans. A half-full store causes
    /// this. It is public so that tests need not fill one.
    #[doc(hidden)]
    pub fn retire_store(&mut self, game: &Game) -> Result<(), EngineError> {
        let bytes = self.resources.bytes();
        // What can fail comes first, so that a failure loses no plan.
        let fresh =
            Solver::new(game, self.resources.with_bytes(bytes / 2), Keep::Moves(bytes / 4))?;
        self.solver.as_mut().map(Solver::retire).transpose()?;
        self.retired = self.solver.replace(fresh);
        self.plans.iter_mut().flatten().for_each(|held| held.in_retired = true);
        Ok(())
    }

    /// Whether a plan points into the retired strategy store, which must then be kept.
    #[doc(hidden)]
    pub fn needs_retired_store(&self) -> bool {
        self.plans.iter().flatten().any(|held| held.in_retired)
    }

    /// The move of the look ahead alone, for the tests.
    #[doc(hidden)]
    pub fn guessed_move(&self, game: &Game, watcher: Watcher) -> Color {
        estimate(
            &mut ScoreTable::default(),
            game,
            &mut Clock::limited(Some(self.limit), 1, watcher),
        )
        .best
    }

    fn serves(&self, game: &Game) -> bool {
        self.solver.as_ref().is_some_and(|solver| solver.serves(game))
    }

    /// Estimates and proves, and keeps the best plan in a slot.
    fn think(
        &mut self,
        game: &Game,
        slot: usize,
        clock: &mut Clock,
    ) -> Result<Analysis, EngineError> {
        let (mover, mut known) = (game.to_move(), Known::new(game));
        for source in [mover.index(), PONDERED] {
            if let Some(held) =
                self.held_plan(source, game).filter(|held| held.plan.lead > known.floors[mover])
            {
                known.floors[mover] = held.plan.lead;
                known.plans[mover] = Some(held.plan.clone());
                if source == PONDERED {
                    self.plans[slot] = Some(held);
                }
            }
        }
        let held_lead = known.floors[mover];

        let mut guess = estimate(&mut self.scores, game, clock);
        let hint = Hint { favorite: Some(guess.best), ..Hint::lead(guess.lead) };
        // Running out of time is the usual end, and leaves what was proved in `known`.
        let solver = self.solver(game)?;
        let is_stopped = solver.climb(game, hint, &mut known, clock).is_err();
        let is_lost = known.floors[!mover] > 0;
        // An unfinished proof has looked deeper than the estimate along the lines that matter. But
        // in a lost position it is of some loose floor, and its move may give cells away.
        if is_stopped && !is_lost {
            guess.best = solver.prospect().unwrap_or(guess.best);
        }
        if let Some(plan) = known.plans[mover].clone().filter(|plan| plan.lead > held_lead) {
            self.plans[slot] = Some(HeldPlan { plan, in_retired: false });
        }
        Ok(conclude(game, guess, &known, clock.nodes))
    }

    /// A slot's plan, carried to this position.
    fn held_plan(&self, slot: usize, game: &Game) -> Option<HeldPlan> {
        let HeldPlan { plan, in_retired } = self.plans[slot].clone()?;
        let source = if in_retired { &self.retired } else { &self.solver };
        Some(HeldPlan { plan: source.as_ref()?.advance(plan, game)?, in_retired })
    }

    /// Half the memory is the search's. The rest is for two strategy stores: when one is half full a new
    /// one is begun, unless a plan still needs the one before.
    fn solver(&mut self, game: &Game) -> Result<&mut Solver, EngineError> {
        let needs_retired = self.needs_retired_store();
        if self.solver.as_ref().is_none_or(|solver| solver.is_half_full() && !needs_retired) {
            self.retire_store(game)?;
        }
        Ok(self.solver.as_mut().expect("there is one by now"))
    }
}

/// Looks ahead for a share of the move, or for all of it if no proof is within reach.
fn estimate(scores: &mut ScoreTable, game: &Game, clock: &mut Clock) -> Guess {
    let (start, most) = (clock.nodes, (FIRST_SHARE * ESTIMATE_NODES as f64) as u64);
    let first = scores.guess(game, FIRST_SHARE, most, clock);
    let (spent, expected) = (clock.nodes - start, f64::from(expected_nodes(game, first.lead)));
    let hopeless = spent < most && expected > REACH * spent as f64 / FIRST_SHARE;
    scores.guess(game, if hopeless { 1.0 } else { ESTIMATE_SHARE }, ESTIMATE_NODES, clock)
}

/// Makes one analysis of the guess and of what is proved.
fn conclude(game: &Game, guess: Guess, known: &Known, nodes: u64) -> Analysis {
    let (mover, bounds) = (game.to_move(), Bounds::of(known));
    // A plan that only limits a loss is likely to concede more than the estimate's move does.
    let binding = known.floors[mover] >= 0 || known.is_exact();
    let plan = known.plans[mover].as_ref().filter(|_| binding);
    let best = plan.map_or(guess.best, |plan| plan.choose(guess.best));
    let lead = bounds.clamp(guess.lead);
    let sign = f64::from(mover.view(1));
    let value_bounds = Color::ALL.map(|color| Bounds::of(&known.after(game, color)));
    let value = |color: Color| {
        let trailing = sign * (sign * guess.values[color.index()]).min(sign * lead);
        value_bounds[color.index()].clamp(if color == best { lead } else { trailing })
    };
    let values = Color::ALL.map(value);
    let line = guess.lines[best.index()].clone();
    Analysis { best, lead, bounds, values, value_bounds, line, depth: guess.depth, nodes }
}
