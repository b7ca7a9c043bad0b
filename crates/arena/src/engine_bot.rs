use std::time::Duration;

use virants_engine::{Engine, EngineError, Limit};
use virants_jobs::Cancel;
use virants_virus::{Color, Game};

use crate::{Bot, Briefing, Failure, Farewell, Fault, FaultKind};

/// The engine as a player that fits itself inside a time limit.
#[derive(Debug)]
pub struct EngineBot {
    engine: Engine,
    wanted: Limit,
    start_up: Duration,
}

impl EngineBot {
    /// `start_up` is time already spent, which comes out of the first move.
    pub fn new(engine: Engine, start_up: Duration) -> Self {
        Self { wanted: engine.limit, engine, start_up }
    }
}

/// The thinking time that is safe under a limit. A busy machine can hold a process back for tens
/// of milliseconds, so a short limit keeps a larger share in reserve.
fn safe_share(limit: Duration) -> Duration {
    limit - (limit / 10).max(Duration::from_millis(50)).min(limit * 3 / 4)
}

impl Bot for EngineBot {
    fn new_game(&mut self, _: &Game, briefing: Briefing, _: &Cancel) -> Result<(), Failure> {
        self.engine.limit = match (self.wanted, briefing.time_limit) {
            (Limit::Time(time), Some(limit)) => Limit::Time(time.min(safe_share(limit))),
            (wanted, _) => wanted,
        };
        Ok(())
    }

    fn choose(&mut self, game: &Game, cancel: &Cancel) -> Result<Color, Failure> {
        let usual = self.engine.limit;
        if let Limit::Time(time) = &mut self.engine.limit {
            *time -= std::mem::take(&mut self.start_up).min(*time / 2);
        }
        let analysis = self.engine.analyze(game, &mut |_| cancel.flow());
        self.engine.limit = usual;
        analysis.map(|analysis| analysis.best).map_err(|error| match error {
            EngineError::Interrupted => Failure::Cancelled,
            other => Fault::new(FaultKind::Crash, format!("failed: {other}")).into(),
        })
    }

    fn end_game(&mut self, _: &Game) -> Farewell {
        self.engine.forget();
        Farewell::default()
    }
}
