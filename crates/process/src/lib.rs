//! Starts, meters, confines and ends a program, on each system. It knows no game.
//!
//! A [`Command`] says what to run, where, and within which limits, and a [`Process`] is one run of it.

mod clock;
mod command;
mod echo;
mod launch;
mod master;
mod os;
mod overseer;
mod process;
mod sandbox;
mod to_the_end;

pub use clock::Clock;
pub use command::{Command, CommandError, Workplace};
pub use master::Master;
pub use os::{Effort, PYTHON, REQUESTS, Status, Watchdog, quote, split};
pub use overseer::Excess;
pub use process::{OUTPUT_LIMIT, Process, StartError};
pub use sandbox::Sandbox;
pub use to_the_end::{Mishap, run_to_the_end};
