//! What a tick works on: a map, the ants on it, and their past.

mod ants;
mod census;
mod holders;
mod log;
mod placement;
mod quadtree;
mod state;
mod vacancies;

pub(crate) use self::ants::{Ants, Defeat, keep_the_living};
pub(crate) use self::census::FAR_SIGHT;
pub use self::log::Round;
pub(crate) use self::state::Colony;
