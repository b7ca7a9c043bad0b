//! The `virants` and `virus-bot` programs, as functions that return an exit status. The native
//! binaries and the wheel's entry points both call these.

mod commands;
mod files;
mod flags;
mod host;
mod interrupt;
mod outcome;
mod screen;
mod statistics;
mod virus_bot;
mod walls;

use std::ffi::OsString;
use std::io::{self, Write};
use std::time::Duration;

use clap::Parser;
use virants_base::Error;
use virants_base::text::message;
use virants_contest::BuildFailure;

use host::Host;
use outcome::Result;

/// Runs `virants`. `python` runs bots given as `file.py:function`.
pub fn virants(args: Vec<OsString>, python: OsString) -> u8 {
    let host = Host { python };
    run(args, |command: commands::Virants| command.run(&host))
}

/// Runs `virus-bot`, which has already spent `start_up` of its first move.
pub fn virus_bot(args: Vec<OsString>, start_up: Duration) -> u8 {
    run(args, |bot: virus_bot::VirusBot| bot.run(start_up))
}

fn run<P: Parser>(args: Vec<OsString>, work: impl FnOnce(P) -> Result) -> u8 {
    let parsed = match P::try_parse_from(args) {
        Ok(parsed) => parsed,
        Err(usage) => {
            let text = usage.to_string();
            let _ = match usage.use_stderr() && text.lines().any(|line| message(line) != line) {
                true => {
                    text.lines().try_for_each(|line| writeln!(io::stderr(), "{}", message(line)))
                }
                false => usage.print(),
            };
            return usage.exit_code() as u8;
        }
    };
    let level = virants_simd::level_name().map_err(Into::into);
    let Err(error) = level.and_then(|_| work(parsed)) else { return 0 };
    if let Some(Error::Other(other)) = error.downcast_ref()
        && let Some(failure) = other.downcast_ref::<BuildFailure>()
    {
        failure.lines().for_each(screen::explain);
    }
    // A reader that has seen enough, as `head` does, is no cause for a message.
    if error.downcast_ref::<io::Error>().is_none_or(|io| io.kind() != io::ErrorKind::BrokenPipe) {
        // `eprintln!` would panic on a closed pipe.
        let _ =
            writeln!(io::stderr(), "{}: {}", P::command().get_name(), message(&error.to_string()));
    }
    if matches!(error.downcast_ref(), Some(Error::Cancelled)) { 130 } else { 1 }
}
