//! Pictures of both worlds.

pub mod palette;
pub mod terminal;
