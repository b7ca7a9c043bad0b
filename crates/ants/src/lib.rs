//! The anthill: numbered ants wander a grid and duel at rock-paper-scissors until one is left.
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

mod calm;
mod checkpoint;
mod error;
mod field;
mod fight;
mod hill;
mod history;
mod holders;
mod loners;
mod marks;
mod memory;
mod placement;
mod settings;
mod strips;
mod sweep;
mod tick;
mod vacancies;
mod work;

pub use checkpoint::CheckpointError;
pub use error::HillError;
pub use fight::Throw;
pub use hill::{Ant, Anthill, Hooks};
pub use history::{Death, Life, Round};
pub use settings::{Fights, Neighbors, Place, Settings};
pub use sweep::{Axes, Run, RunResult, Sweep};
pub use work::{Pause, Work};
