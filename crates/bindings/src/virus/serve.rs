//! The native half of `serve`.

use std::io::{self, Read, Write};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use virants_arena::protocol::{self, Conditions, ProtocolError};
use virants_arena::{Failure, Venue, variables};
use virants_jobs::fresh_seed;
use virants_virus::text::TextError;

use crate::convert::Seconds;
use crate::errors::{Exception, OrRaise};
use crate::signals::interruptible;
use crate::virus::bots::PyEntrant;
use crate::virus::rules::PyRules;

/// A file descriptor, used through `os`, so that Ctrl-C ends a wait for input.
struct Descriptor(i32);

impl Descriptor {
    fn call<T>(call: impl FnOnce(Bound<PyModule>) -> PyResult<T>) -> io::Result<T> {
        Python::attach(|py| call(py.import("os")?)).map_err(io::Error::other)
    }
}

impl Read for Descriptor {
    fn read(&mut self, mut buffer: &mut [u8]) -> io::Result<usize> {
        Self::call(|os| {
            let bytes = os.call_method1("read", (self.0, buffer.len()))?;
            Ok(buffer.write(bytes.cast::<PyBytes>()?.as_bytes())?)
        })
    }
}

impl Write for Descriptor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Self::call(|os| os.call_method1("write", (self.0, bytes))?.extract())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Plays one game, from standard input to the descriptor `output`. What is not given comes from
/// the referee's variables. Returns what went wrong, if the input or the bot did.
#[pyfunction]
pub fn serve(
    py: Python,
    bot: &PyEntrant,
    rules: Option<PyRules>,
    time_limit: Option<Seconds>,
    output: i32,
) -> PyResult<Option<String>> {
    let rules = rules.map_or_else(variables::rules, |rules| Ok(rules.0)).or_raise()?;
    let time_limit = match time_limit {
        Some(given) => given.0,
        None => variables::time_limit().or_raise()?.unwrap_or(protocol::TIME_LIMIT),
    };
    let seed = variables::seed().or_raise()?.unwrap_or_else(fresh_seed);
    let conditions = Conditions { rules, time_limit: Some(time_limit), seed };
    let mut bot = bot.native.bot(&mut Venue::default()).or_raise()?;
    let served = interruptible(py, |cancel| {
        protocol::serve(&mut *bot, conditions, Descriptor(0), Descriptor(output), cancel)
    });
    match served? {
        Ok(()) => Ok(None),
        Err(ProtocolError::Bot(Failure::Referee(error), _)) => Err(error.exception()),
        Err(ProtocolError::Input(TextError::Io(error))) => Err(error.into()),
        Err(error) => Ok(Some(error.to_string())),
    }
}
