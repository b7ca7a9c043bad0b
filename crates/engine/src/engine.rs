use virants_virus::{Color, Game};

use crate::clock::Clock;
use crate::lookahead::{Guess, look_ahead};
use crate::proof::{Known, Plan, Prover};
use crate::solve::Aim;
use crate::{Analysis, Bounds, EngineError, Limit, Resources, Watcher};

/// The most of each move's effort that goes to the estimate; the proof gets the rest.
const ESTIMATE_SHARE: f64 = 0.6;
/// Past this, a deeper estimate gains less than the proof would with the time.
const ESTIMATE_NODES: u64 = 200_000;

/// A player that proves as it plays, and keeps what it has proved.
#[derive(Debug)]
pub struct Engine {
    /// May be changed between moves. Under a node limit, nothing is kept between them.
    pub limit: Limit,
    resources: Resources,
    prover: Option<Prover>,
    /// The prover before this one, kept while a plan points into its library.
    retired: Option<Prover>,
    /// The plan of each seat, so that one engine can play both.
    plans: [Option<HeldPlan>; 2],
}

#[derive(Clone, Debug)]
struct HeldPlan {
    plan: Plan,
    in_retired: bool,
}

impl Engine {
    /// An engine that thinks within a limit. It takes memory only as it needs it.
    pub fn new(limit: Limit, resources: Resources) -> Self {
        Self { limit, resources, prover: None, retired: None, plans: [None, None] }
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
        if by_nodes || !self.prover.as_ref().is_some_and(|prover| prover.serves(game)) {
            self.forget();
        }
        let (mover, mut known) = (game.to_move(), Known::new(game));
        if let Some(plan) = self.held_plan(game).filter(|plan| plan.lead > known.floors[mover]) {
            (known.floors[mover], known.plan) = (plan.lead, Some(plan));
        }
        let held_lead = known.floors[mover];

        let guess = clock.within_share(ESTIMATE_SHARE, |clock| {
            clock.within(ESTIMATE_NODES, |clock| look_ahead(game, clock))
        });
        // Running out of time is the usual end, and leaves what was proved in `known`.
        let _ = self.prover(game)?.narrow(game, Aim::Margin, guess.lead, &mut known, &mut clock);
        if let Some(plan) = known.plan.clone().filter(|plan| plan.lead > held_lead) {
            self.plans[mover.index()] = Some(HeldPlan { plan, in_retired: false });
        }
        let analysis = conclude(game, guess, &known, clock.nodes);
        clock.finish(analysis)
    }

    fn held_plan(&self, game: &Game) -> Option<Plan> {
        let held = self.plans[game.to_move().index()].clone()?;
        let source = if held.in_retired { &self.retired } else { &self.prover };
        source.as_ref()?.advance(held.plan, game)
    }

    /// Half the memory is the table's. The rest is for two libraries: when one is half full a new
    /// one is begun, unless a plan still needs the one before.
    fn prover(&mut self, game: &Game) -> Result<&mut Prover, EngineError> {
        let needs_retired = self.plans.iter().flatten().any(|held| held.in_retired);
        if let Some(mut old) = self.prover.take_if(|prover| prover.is_half_full() && !needs_retired)
        {
            old.retire()?;
            self.retired = Some(old);
            self.plans.iter_mut().flatten().for_each(|held| held.in_retired = true);
        }
        let bytes = self.resources.bytes();
        let prover =
            self.prover.take().map_or_else(|| Prover::new(game, bytes / 2, Some(bytes / 4)), Ok)?;
        Ok(self.prover.insert(prover))
    }
}

/// The Python call that makes this engine.
impl std::fmt::Display for Engine {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.limit {
            Limit::Time(time) => write!(out, "Engine(seconds={:?}", time.as_secs_f64())?,
            Limit::Nodes(nodes) => write!(out, "Engine(nodes={nodes}")?,
        }
        if self.resources.threads > 1 {
            write!(out, ", threads={}", self.resources.threads)?;
        }
        if self.resources.bytes() != Resources::default().bytes() {
            write!(out, ", memory_mb={}", self.resources.memory_mb())?;
        }
        write!(out, ")")
    }
}

/// Joins the estimate and the proof.
fn conclude(game: &Game, guess: Guess, known: &Known, nodes: u64) -> Analysis {
    let (mover, bounds) = (game.to_move(), Bounds::of(known));
    // A plan that only limits a loss is likely to concede more than the estimate's move does.
    let binding = known.floors[mover] >= 0 || known.is_exact();
    let plan = known.plan.as_ref().filter(|_| binding);
    let best = plan.map_or(guess.best, |plan| plan.choose(guess.best));
    let lead = bounds.clamp(guess.lead);
    let sign = f64::from(mover.view(1));
    let value = |color: Color| match color == best {
        true => lead,
        false => sign * (sign * guess.values[color.index()]).min(sign * lead),
    };
    let line = guess.lines[best.index()].clone();
    Analysis { best, lead, bounds, values: Color::ALL.map(value), line, depth: guess.depth, nodes }
}
