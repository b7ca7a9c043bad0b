use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use virants_analysis::read_proof;
use virants_base::{Cancel, Input};
use virants_draw::terminal;
use virants_engine::Bounds;
use virants_virus::{Color, Game, Player};

use crate::outcome::Result;
use crate::screen::{paint, show, show_json};

#[derive(Args)]
pub struct VerifyFlags {
    /// The proof; - is standard input
    proof: PathBuf,
    /// Print the position and the claim as JSON
    #[arg(long)]
    json: bool,
}

impl VerifyFlags {
    pub fn run(self) -> Result {
        let cancel = Cancel::default();
        let proof = read_proof(Input::open_or_stdin(&self.proof, &cancel)?, &self.proof)?;
        let (game, bounds @ Bounds { low, high }) = (proof.game(), proof.bounds());
        if self.json {
            return show_json(&json!({
                "board": game.board(), "rules": game.rules(), "moves": Color::moves_text(game.moves()),
                "owners": owners(game), "to_move": game.to_move().index(),
                "result": bounds.result(), "low": low, "high": high,
                "ply": game.moves().len(), "set_up": !game.began_at_starts(),
            }));
        }
        let rules = game.rules();
        let origin = match game.began_at_starts() {
            true => "The game began at the board's starts",
            false => "The position was set up",
        };
        let played = match game.moves().len() {
            1 => "1 move was".into(),
            count => format!("{count} moves were"),
        };
        let (position, verdict) = (terminal::game(game, paint()), bounds.verdict());
        show(format!(
            "{position}# {origin}, and {played} played since.\n# Rules: {rules}.\n\
             # The proof is correct. {verdict}\n"
        ))
    }
}

/// Row by row, the player who has each cell now, if one does.
fn owners(game: &Game) -> Vec<Vec<Option<usize>>> {
    let owner = |row, col| game.owner((row, col)).map(Player::index);
    let row = |row| (0..game.board().cols()).map(|col| owner(row, col)).collect();
    (0..game.board().rows()).map(row).collect()
}
