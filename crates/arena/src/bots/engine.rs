use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use virants_base::Error;
use virants_engine::{Engine, Limit};
use virants_virus::{Color, Game};

use super::pondering::Pondering;
use crate::{Bot, Briefing, Failure, Farewell, Turn};

/// The engine as a player that fits itself inside a time limit.
#[derive(Debug)]
pub struct EngineBot {
    engine: Arc<Mutex<Engine>>,
    wanted: Limit,
    start_up: Duration,
    ponders: bool,
    pondering: Option<Pondering>,
}

impl EngineBot {
    /// `start_up` is time already spent, which comes out of the first move.
    pub fn new(engine: Engine, start_up: Duration) -> Self {
        let (wanted, engine) = (engine.limit, Arc::new(Mutex::new(engine)));
        Self { wanted, engine, start_up, ponders: false, pondering: None }
    }

    /// Whether it thinks on the opponent's time too.
    pub fn pondering(self, ponders: bool) -> Self {
        Self { ponders, ..self }
    }

    fn engine(&mut self) -> MutexGuard<'_, Engine> {
        self.pondering = None;
        self.engine.lock().expect("a search does not panic")
    }
}

/// The thinking time that is safe under a limit. A busy machine can hold a process back for tens
/// of milliseconds, so a short limit keeps a larger share in reserve.
fn safe_share(limit: Duration) -> Duration {
    limit - (limit / 10).max(Duration::from_millis(50)).min(limit * 3 / 4)
}

impl Bot for EngineBot {
    fn new_game(&mut self, _: &Game, briefing: Briefing, _: &Turn) -> Result<(), Failure> {
        self.engine().limit = match (self.wanted, briefing.time_limit) {
            (Limit::Time(time), Some(limit)) => Limit::Time(time.min(safe_share(limit))),
            (wanted, _) => wanted,
        };
        Ok(())
    }

    fn choose(&mut self, game: &Game, turn: &mut Turn) -> Result<Color, Failure> {
        let (start, start_up) = (Instant::now(), std::mem::take(&mut self.start_up));
        let mut engine = self.engine();
        let usual = engine.limit;
        if let Limit::Time(time) = &mut engine.limit {
            // Getting the engine back from pondering takes time too.
            *time = time.saturating_sub(start_up.min(*time / 2) + start.elapsed());
        }
        let analysis = engine.analyze(game, &mut |_| turn.cancel.flow());
        engine.limit = usual;
        drop(engine);
        if self.ponders
            && let Ok(analysis) = &analysis
            && let Ok(next) = game.clone().with_moves(&[analysis.best])
        {
            self.pondering = Some(Pondering::start(self.engine.clone(), next));
        }
        // Nothing that keeps the engine from answering is its own fault.
        Ok(analysis.map_err(Error::from)?.best)
    }

    fn end_game(&mut self, _: &Game) -> Farewell {
        self.engine().forget();
        Farewell::default()
    }
}
