//! The kinds of bot, and how each takes its seat.

mod bot;
mod builtin;
mod engine;
mod entrant;
mod exclusive;
mod pondering;
mod seat;
mod turn;

pub use bot::{Bot, Briefing, Failure, Farewell};
pub use engine::EngineBot;
pub use entrant::{BotKind, Entrant, Foreign, MAX_ENTRANTS};
pub(crate) use exclusive::Reservation;
pub use exclusive::{is_in_a_game, is_playing};
pub use seat::Seat;
pub use turn::Turn;
pub use virants_engine::Builtin;
