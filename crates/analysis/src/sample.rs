//! Positions to learn from and to test on.

use std::ops::RangeInclusive;

use virants_arena::Builtin;
use virants_base::Error;
use virants_jobs::Stream;
use virants_virus::{Board, Game, Random, Rules};

/// Each side of a game is one of these, so that there are close positions and lopsided ones.
const PLAYERS: [Builtin; 3] = [Builtin::Greedy, Builtin::Territory, Builtin::Territory];
/// One move in this many is a random capture.
const SLIP_EVERY: usize = 8;
/// The games that may end too soon, before a position is given up on.
const TRIES: u64 = 1000;

/// A numbered series of unfinished games on random boards. A seed gives the same in every release.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Sampler {
    pub seed: u64,
    /// How many moves a game has had.
    pub plies: RangeInclusive<usize>,
    pub rules: Rules,
    pub rows: usize,
    pub cols: usize,
}

impl Sampler {
    /// The game of a number, and its board's seed.
    pub fn game(&self, index: u64) -> Result<(Game, u64), Error> {
        let seeds = Stream::new(Stream::new(self.seed).seed_for(index));
        for attempt in 0..TRIES {
            let board_seed = seeds.seed_for(2 * attempt);
            let board = Board::random(board_seed, self.rows, self.cols).map_err(Error::invalid)?;
            let random = &mut Random::new(seeds.seed_for(2 * attempt + 1));
            let game = self.play(Game::new(board, self.rules), random);
            if !game.is_over() {
                return Ok((game, board_seed));
            }
        }
        Err(Error::invalid(format!(
            "games on {} x {} under these rules rarely last until ply {}: choose a lower ply",
            self.rows,
            self.cols,
            self.plies.start()
        )))
    }

    fn play(&self, mut game: Game, random: &mut Random) -> Game {
        let length = self.plies.start() + random.below(self.plies.end() - self.plies.start() + 1);
        let players = [(); 2].map(|()| PLAYERS[random.below(PLAYERS.len())]);
        while game.moves().len() < length && !game.is_over() {
            let slips = random.below(SLIP_EVERY) == 0;
            let player = if slips { Builtin::Random } else { players[game.to_move().index()] };
            let color = player.choose(&game, random);
            game.play(color).expect("the game is not over");
        }
        game
    }
}
