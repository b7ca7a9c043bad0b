//! The rules of Virus Attack.
//!
//! ```
//! use virants_virus::{Board, Color, Game, Player, Rules};
//!
//! let mut game = Game::new("1230\n0145".parse::<Board>()?, Rules::default());
//! game.play(Color::Red)?;
//! assert_eq!(game.owned(Player::First).len(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod board;
mod cells;
mod color;
mod fair;
mod game;
mod observation;
mod overtime;
mod player;
mod position;
mod random;
mod rules;
mod state;
mod stored;
mod survey;
pub mod text;
pub mod vector;
mod view;

pub use batch::{Batch, Openings, Opponent, Transition, Undo};
pub use board::{Board, BoardError};
pub use cells::{Cell, Cells};
pub use color::{Color, ColorError};
pub use fair::FAIR_SEEDS;
pub use game::{Game, GameError};
pub use observation::PLANES;
pub use overtime::Overtime;
pub use player::{ByPlayer, Player};
pub use position::{Grid, Position};
pub use random::Random;
pub use rules::{Capture, Layout, Rules, RulesError};
pub use state::{Ending, Outcome};
pub use stored::Start;
pub use survey::{Perft, UNREACHABLE};
pub use view::View;
pub use virants_simd::dispatch;
