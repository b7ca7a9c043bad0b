//! Whom a person can play.

use serde_json::json;
use virants_base::text::quoted;
use virants_engine::{Builtin, Engine, EngineError, Limit, Resources, unwatched};
use virants_virus::{Color, Game, Random};

use crate::Answer;

/// The ladder of `docs/bots.md`, from the weakest up.
pub(crate) const RUNGS: [&str; 10] = [
    "random",
    "greedy",
    "counter",
    "territory",
    "engine:1",
    "engine:10",
    "engine:100",
    "engine:1000",
    "engine:10000",
    "engine",
];

/// Before the moves of a rival that only repeats a program's input.
pub(crate) const INPUT: &str = "input:";

/// Enough for one move.
const MEMORY_MB: u64 = 48;

/// The rival's move, as a digit. It is null if an input has no more.
pub(crate) fn reply(game: &Game, rival: &str, seed: u64) -> Answer {
    if game.is_over() {
        return Err(EngineError::GameOver.into());
    }
    let color = if let Some(moves) = rival.strip_prefix(INPUT) {
        Color::parse_moves(moves)?.get(game.moves().len() / 2).copied()
    } else if !RUNGS.contains(&rival) {
        return Err(format!("there is no bot {} here", quoted(rival)).into());
    } else if let Some(bot) = Builtin::named(rival) {
        Some(bot.choose(game, &mut Random::new(seed)))
    } else {
        let limit = match rival.split_once(':') {
            Some((_, nodes)) => Limit::Nodes(nodes.parse()?),
            None => Limit::DEFAULT,
        };
        let mut engine = Engine::new(limit, Resources::new(1, MEMORY_MB)?);
        Some(engine.analyze(game, &mut unwatched)?.best)
    };
    Ok(json!(color.map(Color::digit)))
}
