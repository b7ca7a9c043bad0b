//! The board with one game on it.

use virants_arena::Record;
use virants_base::Error;
use virants_virus::Game;

use crate::frame::Page;
use crate::games::Games;

/// One game, for a page or a widget.
pub struct Single(Games);

impl Single {
    /// With its players, its forfeit and what its programs wrote.
    pub fn of_record(record: &Record) -> Result<Self, Error> {
        Games::of_record(record).map(Self)
    }

    /// It may be unfinished, or have no move.
    pub fn of_game(game: &Game) -> Self {
        Self(Games::of_game(game))
    }

    /// It opens after this many moves, and not after the last.
    pub fn opening_at(self, ply: usize) -> Self {
        Self(Games { opens: format!("ply={ply}"), ..self.0 })
    }

    /// The whole file.
    pub fn page(self) -> String {
        Page::of(self.0).to_string()
    }

    /// What the script reads, as JSON.
    pub fn data(&self) -> String {
        serde_json::to_string(&self.0).expect("it is plain data")
    }
}
