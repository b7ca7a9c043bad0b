//! What every page has: its heading, its games, the board's script and the engine.

use std::time::SystemTime;

use askama::Template;

use crate::games::Games;
use crate::web;

#[derive(Template)]
#[template(path = "page.html")]
pub(crate) struct Page {
    pub title: String,
    pub heading: String,
    pub subtitle: String,
    /// As in `2026-01-31 09:05`, in UTC.
    pub written: String,
    /// HTML, for a result.
    pub tables: String,
    /// HTML, for below the board.
    pub handout: String,
    pub games: Games,
}

impl Page {
    /// With nothing but the board.
    pub fn of(games: Games) -> Self {
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        Self {
            title: games.names.join(" against "),
            heading: "Virus Attack".into(),
            subtitle: String::new(),
            written: now[.."2026-01-31T09:05".len()].replace('T', " "),
            tables: String::new(),
            handout: String::new(),
            games,
        }
    }
}
