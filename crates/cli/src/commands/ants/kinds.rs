//! The text of `--kind`.

use std::error::Error;

use virants_ants::{Kind, Throws};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// Reads `NAME:COUNT[,KEY=VALUE...]`.
pub fn parse(text: &str) -> Result<(Kind, u64)> {
    let (name, rest) =
        text.rsplit_once(':').ok_or("write it as NAME:COUNT, as in rock:10,throws=rock")?;
    let mut kind = Kind::from_name(name)?;
    let mut parts = rest.split(',').map(str::trim);
    let count = parts.next().and_then(|count| count.parse().ok());
    let count = count.ok_or("a number of ants must follow the colon")?;
    for part in parts {
        match part.split_once('=') {
            Some(("throws", value)) => kind.throws = throws(value)?,
            Some(("moves", value)) => kind.moves = value.parse()?,
            Some(("sight", value)) => {
                kind.sight =
                    Kind::sight_from(value.parse().or(Err("sight is a number of steps"))?)?;
            }
            Some(("fights_own", value)) => {
                kind.fights_own = value.parse().or(Err("fights_own is true or false"))?;
            }
            _ => {
                return Err(
                    format!("{part:?} is not throws=, moves=, sight= or fights_own=").into()
                );
            }
        }
    }
    Ok((kind, count))
}

fn throws(text: &str) -> Result<Throws> {
    let weights: Option<Vec<f64>> = text.split('/').map(|weight| weight.parse().ok()).collect();
    Ok(weights.map_or_else(|| text.parse(), |weights| Throws::weighted(&weights))?)
}
