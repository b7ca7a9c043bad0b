//! Playing by a proof, with no search.

use virants_proof::{self as checker, Method, Node, Step, Strategy};
use virants_virus::{Color, Game, Player};

use crate::{Proof, ProofError};

/// One player's side of a proof.
#[derive(Debug)]
pub struct ProofPlayer {
    start: Game,
    player: Player,
    strategy: Strategy,
}

/// Why a proof has no move for a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Strayed {
    #[error("this game does not go on from the proof's position")]
    Elsewhere,
    #[error("this game left the proof at ply {ply}, with {played} in place of {required}")]
    Left { ply: usize, played: Color, required: Color },
    #[error("the game is over, so there is no move to choose")]
    Over,
    #[error("this is the {} player's proof, and the other is to move", .0.name())]
    NotItsTurn(Player),
}

/// Where play stands in the strategy.
#[derive(Clone, Copy)]
enum Place {
    At(Step),
    /// It is past the end, by this many moves of its own.
    Past(usize),
}

impl ProofPlayer {
    /// Checks the proof, and takes one player's strategy from it.
    pub fn new(proof: &Proof, player: Player) -> Result<Self, ProofError> {
        let [first, second] = checker::verify(proof.bytes())?.strategies;
        let strategy = if player == Player::First { first } else { second };
        Ok(Self { start: proof.game().clone(), player, strategy })
    }

    /// The move in a game that has followed the proof, from its position on.
    pub fn choose(&self, game: &Game) -> Result<Color, Strayed> {
        // The game may have come to that position in another way, or have begun there.
        let key = self.start.key();
        let plies_since = self.start.plies_left().checked_sub(game.plies_left());
        let first = plies_since.and_then(|since| game.moves().len().checked_sub(since.into()));
        let position = first.and_then(|first| game.at(first as i64).ok());
        let mut position = position.filter(|start| start.key() == key).ok_or(Strayed::Elsewhere)?;

        let mut place = Place::At(self.strategy.opening);
        for (ply, &played) in game.moves().iter().enumerate().skip(position.moves().len()) {
            if position.to_move() == self.player {
                let required;
                (required, place) = self.own_move(&position, place);
                if played != required {
                    return Err(Strayed::Left { ply, played, required });
                }
            } else {
                place = self.after_reply(place, played);
            }
            position.play(played).expect("the game has this move");
        }
        match (game.is_over(), game.to_move() == self.player) {
            (true, _) => Err(Strayed::Over),
            (_, false) => Err(Strayed::NotItsTurn(self.player)),
            _ => Ok(self.own_move(game, place).0),
        }
    }

    fn node(&self, place: Place) -> Option<&Node> {
        let Place::At(Step { next: Some(number), .. }) = place else { return None };
        Some(&self.strategy.nodes[number].1)
    }

    fn after_reply(&self, place: Place, color: Color) -> Place {
        let Some(Node::Replies(replies)) = self.node(place) else { return place };
        let reply = replies.iter().find(|reply| reply.colors >> color.index() & 1 == 1);
        Place::At(reply.expect("every color has a reply").step)
    }

    fn own_move(&self, game: &Game, mut place: Place) -> (Color, Place) {
        // A join changes only the position that the checker imagines.
        while let (Place::At(Step { color: None, .. }), Some(Node::Join { step, .. })) =
            (place, self.node(place))
        {
            place = Place::At(*step);
        }
        // Past the end, naming the colors in turn fills the pockets.
        let (index, next) = match place {
            Place::At(Step { color: Some(digit), next }) => {
                let color = Color::ALL[usize::from(digit) - 1];
                if self.strategy.method == Method::Literal {
                    return (color, Place::At(Step { color: None, next }));
                }
                (color.index(), Place::At(Step { color: None, next }))
            }
            Place::At(_) => (0, Place::Past(1)),
            Place::Past(moves) => (moves % 5, Place::Past(moves + 1)),
        };
        // The checker counts on every such move to take something.
        let gains = game.gains();
        let largest = (0..5).rev().max_by_key(|&index| gains[index]).expect("there are five");
        (Color::ALL[if gains[index] > 0 { index } else { largest }], next)
    }
}
