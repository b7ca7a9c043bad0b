//! Pictures of both worlds: a [`Scene`] of simple shapes, written as SVG or PNG, and plain text.

mod board;
mod hill;
pub mod palette;
mod png;
mod scene;
mod svg;
pub mod terminal;

pub use board::{Overlay, center, game_scene};
pub use hill::hill_scene;
pub use scene::Scene;
