//! The `VIRANTS_*` variables, by which a referee tells a program what the protocol does not.

use std::ffi::{OsStr, OsString};
use std::str::FromStr;
use std::time::Duration;

use virants_base::text::quoted;
use virants_virus::{Rules, RulesError};

/// What a move takes.
pub const CAPTURE: &str = "VIRANTS_CAPTURE";
/// Which rows are shifted.
pub const LAYOUT: &str = "VIRANTS_LAYOUT";
/// Each player's number of moves.
pub const MOVE_LIMIT: &str = "VIRANTS_MOVE_LIMIT";
/// The seconds allowed for a move.
pub const TIME_LIMIT: &str = "VIRANTS_TIME_LIMIT";
/// The bot's seed for this game.
pub const SEED: &str = "VIRANTS_SEED";
/// The interpreter for `file.py:function`. The user sets this one.
pub const PYTHON: &str = "VIRANTS_PYTHON";

/// A variable with a wrong value.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum VariableError {
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error("{name} must be {wanted}, not {}", quoted(value))]
    Number { name: &'static str, wanted: &'static str, value: String },
}

/// What a program is told, by name.
pub fn announce(rules: Rules, limit: Duration, seed: u64) -> [(&'static str, String); 5] {
    [
        (CAPTURE, rules.capture.to_string()),
        (LAYOUT, rules.layout.to_string()),
        (MOVE_LIMIT, rules.move_limit().to_string()),
        (TIME_LIMIT, limit.as_secs_f64().to_string()),
        (SEED, seed.to_string()),
    ]
}

/// One that is empty counts as not set.
fn read(name: &str) -> Option<String> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}

fn read_number<N: FromStr, T>(
    name: &'static str,
    wanted: &'static str,
    check: impl Fn(N) -> Option<T>,
) -> Result<Option<T>, VariableError> {
    let Some(value) = read(name) else { return Ok(None) };
    let number = value.trim().parse().ok().and_then(check);
    number.map(Some).ok_or(VariableError::Number { name, wanted, value })
}

/// The rules that were announced, or else the default ones.
pub fn rules() -> Result<Rules, VariableError> {
    let usual = Rules::default();
    let capture = read(CAPTURE).map_or(Ok(usual.capture), |text| text.parse())?;
    let layout = read(LAYOUT).map_or(Ok(usual.layout), |text| text.parse())?;
    let move_limit = read_number(MOVE_LIMIT, "a number of moves", Some)?;
    Ok(Rules::new(capture, layout, move_limit.unwrap_or(usual.move_limit().into()))?)
}

/// The time for a move, if it was announced.
pub fn time_limit() -> Result<Option<Duration>, VariableError> {
    let duration = |seconds| virants_engine::duration(seconds).ok();
    read_number(TIME_LIMIT, "a number of seconds above 0", duration)
}

/// The seed, if it was announced.
pub fn seed() -> Result<Option<u64>, VariableError> {
    read_number(SEED, "a number from 0 to 2**64 - 1", Some)
}

/// The interpreter that the user has named, or else the usual one.
pub fn python(usual: &OsStr) -> OsString {
    std::env::var_os(PYTHON).filter(|name| !name.is_empty()).unwrap_or_else(|| usual.into())
}
