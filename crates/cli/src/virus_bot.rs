use std::io;
use std::time::Duration;

use clap::Parser;
use virants_arena::protocol::{self, Conditions};
use virants_arena::{EngineBot, variables};
use virants_base::Cancel;
use virants_engine::{Engine, Limit};

use crate::flags::{ResourceFlags, RuleFlags, seconds};
use crate::outcome::Result;

/// Plays one game of Virus Attack over the contest protocol, on standard input and output.
#[derive(Parser)]
#[command(name = "virus-bot", version)]
pub struct VirusBot {
    /// Thinking time for a move [default: what fits the time limit]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// What the referee allows for a move [default: 1, unless --seconds is given]
    #[arg(long, env = variables::TIME_LIMIT, value_name = "S", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Think on the opponent's time too
    #[arg(long)]
    ponder: bool,
    #[command(flatten)]
    resources: ResourceFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl VirusBot {
    pub fn run(self, start_up: Duration) -> Result {
        let usual_limit = self.seconds.is_none().then_some(protocol::TIME_LIMIT);
        let time_limit = self.time_limit.or(usual_limit);
        let engine = Engine::new(
            Limit::Time(self.seconds.unwrap_or(Duration::MAX)),
            self.resources.resources()?,
        );
        Ok(protocol::serve(
            &mut EngineBot::new(engine, start_up).pondering(self.ponder),
            Conditions { rules: self.rules.rules()?, time_limit, seed: 0 },
            io::stdin().lock(),
            io::stdout().lock(),
            &Cancel::default(),
        )?)
    }
}
