//! The anthill. Read it in this order:
//!
//! | | |
//! |---|---|
//! | [`colony`] | The map, the ants on it, and the log of their fights |
//! | [`plain`] | The rules: one tick of a colony. It knows nothing of what follows. |
//! | [`accelerators`] | Quicker ways to the same end |
//! | [`anthill`] | A colony with its tick and accelerators, as users see it |
//! | [`work`] | The loop of a run, and in [`ending`] when it stops |

mod accelerators;
mod ant;
mod anthill;
mod checkpoint;
mod colony;
mod ending;
mod error;
mod field;
mod kind;
mod plain;
mod population;
mod settings;
mod snapshot;
mod stalemate;
mod sweep;
mod throws;
mod work;

pub use self::ant::{Ant, Death, Hooks, Life};
pub use self::anthill::Anthill;
pub use self::colony::Round;
pub use self::error::{Endless, HillError};
pub use self::kind::{Kind, KindNumber, Moves};
pub use self::plain::{Duty, Pause};
pub use self::population::Population;
pub use self::settings::{Fights, Neighbors, Settings};
pub use self::snapshot::{Figure, Snapshot, Victory};
pub use self::stalemate::Until;
pub use self::sweep::{Axes, Choice, Run, RunResult, Sweep};
pub use self::throws::{Throw, Throws};
pub use self::work::Work;
