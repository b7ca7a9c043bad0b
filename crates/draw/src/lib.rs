//! Pictures of both worlds: a [`Scene`] of simple shapes, written as SVG, PNG or GIF, and plain text.

mod animation;
mod board;
mod captions;
mod chart;
mod ecosystem;
mod hill;
pub mod palette;
mod pixels;
mod scene;
mod shading;
mod stencil;
mod svg;
pub mod terminal;

pub use animation::Animation;
pub use board::{Overlay, game_scene};
pub use ecosystem::ecosystem_scene;
pub use hill::hill_scene;
pub use pixels::Pixels;
pub use scene::Scene;
