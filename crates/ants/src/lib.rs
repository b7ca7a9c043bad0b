//! Two worlds of rock, scissors and paper. On an [`Anthill`], numbered ants wander a grid and duel
//! until one is left. In an [`Ecosystem`], species that beat each other in a circle breed and mix.
//!
//! ```
//! use virants_ants::{Anthill, Settings};
//!
//! let mut hill = Anthill::new(Settings::new(20, 30), 1)?;
//! hill.populate(40)?;
//! hill.run(None)?;
//! assert_eq!(hill.population(), 1);
//! # Ok::<(), virants_ants::HillError>(())
//! ```

mod checkpoint;
pub mod ecosystem;
mod hill;
mod map;
mod memory;
mod walls;

pub use checkpoint::CheckpointError;
pub use ecosystem::Ecosystem;
pub use hill::*;
pub use map::{MapError, Place};
pub use walls::Walls;
