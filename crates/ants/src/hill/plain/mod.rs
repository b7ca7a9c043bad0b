//! The rules. In a [`tick`] each ant has a turn, in which it [`moves`] and then may [`fight`].
//!
//! This is the definition, and the tests hold the accelerators to it.

mod fight;
mod moves;
mod pause;
mod round;
mod sight;
mod tick;
mod turn;

pub(crate) use self::fight::rivals_around;
pub(crate) use self::moves::detour;
pub use self::pause::{Duty, Pause};
pub(crate) use self::round::duel;
pub(crate) use self::sight::near;
pub(crate) use self::tick::{BLOCK, Cursor, Tick, shuffle};
pub(crate) use self::turn::{Stage, Turn, take_move};
