//! Standard output, for people and for programs.

use std::io::{self, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressStyle};
use virants_base::Error;
use virants_base::text::message;
use virants_draw::terminal::Paint;
use virants_jobs::{Finished, Job, Session};

use crate::outcome::Result;

/// Colors on a terminal, unless `NO_COLOR` is set; `CLICOLOR_FORCE` turns them on anywhere.
pub fn paint() -> Paint {
    if console::colors_enabled() { Paint::Colored } else { Paint::Plain }
}

/// Prints text, and returns an error where `print!` would panic.
pub fn show(text: impl AsRef<str>) -> Result {
    let mut out = io::stdout().lock();
    out.write_all(text.as_ref().as_bytes())?;
    Ok(out.flush()?)
}

/// Prints a warning on standard error.
pub fn warn(warning: &str) {
    let _ = writeln!(io::stderr(), "warning: {}", message(warning));
}

/// Prints a line on standard error, ahead of the error that it explains.
pub fn explain(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn show_json(value: &serde_json::Value) -> Result {
    show(format!("{value}\n"))
}

pub fn report(report: &(impl serde::Serialize + std::fmt::Display), as_json: bool) -> Result {
    if as_json { show_json(&serde_json::json!(report)) } else { show(report.to_string()) }
}

/// A bar on standard error, drawn only if that is a terminal.
pub fn progress_bar(total: Option<u64>, unit: &str) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => {
            (ProgressBar::new(total), format!("{{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left"))
        }
        None => (ProgressBar::no_length(), format!("{{human_pos}} {unit}, {{elapsed}}")),
    };
    bar.with_style(ProgressStyle::with_template(&template).expect("the template is valid"))
}

/// Does the rest of a job, with a bar.
pub fn run_job<J: Job>(
    mut session: Session<J>,
    unit: &str,
    run: impl FnOnce(&mut Session<J>, &(dyn Fn(u64) + Sync)) -> std::result::Result<(), Error>,
) -> Result<Finished<J>> {
    let bar = progress_bar(Some(session.job().tasks()), unit);
    let result = run(&mut session, &|done| bar.set_position(done));
    bar.finish_and_clear();
    result?;
    Ok(session.finish()?)
}

/// The lines and columns that a picture may take.
pub fn room() -> (u32, u32) {
    let (lines, columns) = console::Term::stdout().size_checked().unwrap_or((42, 160));
    (u32::from(lines).saturating_sub(3), columns.into())
}

/// Shows frames in one place on a terminal, and one after another elsewhere.
#[derive(Default)]
pub struct Film {
    lines: usize,
}

impl Film {
    pub fn is_live() -> bool {
        // Asking for colors is what has a console of Windows obey escape codes.
        io::stdout().is_terminal() && (cfg!(unix) || console::colors_enabled())
    }

    pub fn frame(&mut self, text: &str) -> Result {
        let lines = std::mem::replace(&mut self.lines, text.lines().count());
        match (Self::is_live(), lines) {
            (_, 0) => show(text),
            (true, _) => show(format!("\x1b[{lines}F{}\x1b[J", text.replace('\n', "\x1b[K\n"))),
            (false, _) => show(format!("\n{text}")),
        }
    }
}
