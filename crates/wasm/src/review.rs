//! A game's review, in words.

use serde::Deserialize;
use serde_json::{Value, json};
use virants_engine::{Analyst, BLUNDER_CELLS, Defeat, ReviewedMove, Reviewer, estimate};
use virants_virus::Game;

use crate::position::{Names, cell_count, ending};

/// A slice of thought looks at every move, so a longer game is reviewed only from this far before its end.
const MOST_PLIES: usize = 400;

/// A game to review.
#[derive(Clone, PartialEq, Deserialize)]
pub(crate) struct Transcript {
    pub game: Game,
    /// How many of its moves were given, and so are not judged.
    opening: usize,
    pub names: Names,
}

impl Transcript {
    fn first_ply(&self) -> usize {
        let plies = self.game.moves().len();
        self.opening.clamp(plies.saturating_sub(MOST_PLIES), plies)
    }
}

/// Keeps the latest game's reviewer, while the user steps through that game.
#[derive(Default)]
pub(crate) struct Reviews(Option<Reviewer>);

impl Reviews {
    pub fn of(&mut self, transcript: &Transcript) -> &mut Reviewer {
        let first_ply = transcript.first_ply();
        self.0.take_if(|reviewer| !reviewer.is_of(&transcript.game, first_ply));
        self.0.get_or_insert_with(|| Reviewer::new(&transcript.game, first_ply))
    }

    pub fn report(&mut self, transcript: &Transcript, analyst: &Analyst) -> Value {
        let Transcript { game, names, .. } = transcript;
        let moves = self.of(transcript).rows(analyst);
        let last = analyst.bounds(game);
        let judged = |one: &ReviewedMove| {
            json!({
                "ply": one.ply,
                "lead": one.lead,
                "isProved": one.proved,
                "mark": mark(one),
                "better": (one.lost > 0.0).then_some(one.best.digit()),
                "text": verdict(one, names),
            })
        };
        json!({
            "moves": Vec::from_iter(moves.iter().map(judged)),
            "last": {"lead": last.clamp(estimate(game.view())), "isProved": last.is_exact()},
            "ending": ending(game, names),
            "finding": finding(transcript, &moves),
        })
    }
}

fn mark(one: &ReviewedMove) -> Option<&'static str> {
    let is_blunder = one.lost >= BLUNDER_CELLS.into();
    one.change().map(|_| "turn").or(is_blunder.then_some("blunder"))
}

fn verdict(one: &ReviewedMove, names: &Names) -> String {
    let played = format!("Here {} played {}", names.of(one.player), one.played);
    if one.lost == 0.0 {
        return played + if one.proved { ", a best move." } else { "." };
    }
    let cells = cell_count(one.lost as usize);
    let change = one.change().map(|change| format!(" and turned {change}")).unwrap_or_default();
    match one.proved {
        true => format!("{played}, which lost {cells} of lead{change}; {} was best.", one.best),
        false => format!(
            "{played}, which lost at least {cells} of lead{change}; {} was better.",
            one.best
        ),
    }
}

/// The move that decided the game, or that none did. `None` while too little is proved to tell.
fn finding(transcript: &Transcript, moves: &[ReviewedMove]) -> Option<Value> {
    let names = &transcript.names;
    let first = moves.first()?;
    let found = |title: &str, one: &ReviewedMove| {
        let ReviewedMove { ply, played, best, .. } = one;
        let name = names.of(one.player);
        let text = format!("{title}: at ply {ply}, {name} played {played}, and {best} was better.");
        json!({"ply": ply, "text": text})
    };
    let without_a_move = |text: String| json!({"ply": null, "text": text});
    let start = if first.ply == 0 { "the start".into() } else { format!("ply {}", first.ply) };
    if let Some(winner) = transcript.game.outcome().and_then(|outcome| outcome.winner()) {
        return Defeat::of(moves, !winner).map(|defeat| match defeat {
            Defeat::By(losing) => found("The move that lost", &losing),
            Defeat::Hopeless => without_a_move(format!(
                "No move lost it: from {start} on, {} never had a chance against best play.",
                names.of(!winner)
            )),
        });
    }
    match moves.iter().rfind(|one| one.change().is_some() || one.is_open()) {
        Some(last) => last.change().map(|_| found("The last move that changed the result", last)),
        None => Some(without_a_move(format!("From {start} on, no move changed the result."))),
    }
}
