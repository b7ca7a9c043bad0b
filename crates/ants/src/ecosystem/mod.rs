//! Species on a map, which react with their neighbors and mix.
//!
//! A run is a row of draws. [`draw`] picks two cells, and [`events`] says what the [`laws`] make of
//! them. Those are the definition, and [`batch`] is a quicker way to the same end.

mod batch;
mod cells;
mod checkpoint;
mod clock;
mod draw;
mod error;
mod events;
mod fate;
mod history;
mod laws;
mod rates;
mod reaction;
mod run;
mod species;
mod terrain;
#[cfg(test)]
mod tests;
mod world;

pub use self::cells::EMPTY;
pub use self::error::EcosystemError;
pub use self::laws::{Laws, Reactions, Shorthand};
pub use self::rates::{GivenRates, Rate};
pub use self::reaction::Reaction;
pub use self::run::{Extinction, Finish, Horizon};
pub use self::species::{GivenSpecies, Species};
pub use self::terrain::{Habitat, Partners, Terrain};
pub use self::world::Ecosystem;
