//! Where the games of a round robin start.

use serde_json::Value;
use virants_base::Error;
use virants_jobs::{Stream, digest};
use virants_virus::{Board, FAIR_SEEDS, Game, Rules};

/// Where the boards come from.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Boards {
    /// A fresh one for each round, from the round robin's seed.
    Random { rows: usize, cols: usize },
    /// The proved draws, in an order that the seed gives, and none twice.
    Fair,
    /// These boards or positions, in turn.
    Given(Vec<Game>),
}

impl Boards {
    /// The fair boards, if they have this size.
    pub fn fair(rows: usize, cols: usize) -> Result<Self, Error> {
        let (fair_rows, fair_cols) = Board::STANDARD_SIZE;
        if (rows, cols) != Board::STANDARD_SIZE {
            let problem =
                format!("the fair boards are {fair_rows} x {fair_cols}, not {rows} x {cols}");
            return Err(Error::Invalid(problem));
        }
        Ok(Self::Fair)
    }

    /// The number of rounds: those that were asked for, or else one for each given board, or else
    /// the usual number.
    pub fn rounds(&self, asked: Option<u64>, usual: u64) -> Result<u64, Error> {
        let fair = FAIR_SEEDS.len() as u64;
        match (self, asked) {
            (Self::Fair, Some(asked)) if asked > fair => Err(Error::invalid(format!(
                "there are {fair} fair boards, so pairs is at most that, not {asked}"
            ))),
            (_, Some(asked)) => Ok(asked),
            (Self::Fair, None) => Ok(usual.min(fair)),
            (Self::Given(games), None) => Ok(games.len() as u64),
            (Self::Random { .. }, None) => Ok(usual),
        }
    }

    /// Refuses boards that cannot be played under these rules.
    pub fn check(&self, rules: Rules) -> Result<(), Error> {
        let problem = match self {
            &Self::Random { rows, cols } => {
                Board::size(rows as i64, cols as i64).err().map(|error| error.to_string())
            }
            Self::Fair => (rules != Rules::default()).then(|| {
                format!("the fair boards are draws under the default rules, not ({rules})")
            }),
            Self::Given(games) if games.is_empty() => Some("there are no boards".into()),
            Self::Given(games) => games.iter().position(|game| game.rules() != rules).map(|at| {
                format!("position {at} has the rules ({}), not ({rules})", games[at].rules())
            }),
        };
        problem.map_or(Ok(()), |problem| Err(Error::Invalid(problem)))
    }

    /// Where the games of a round start.
    pub fn start(&self, round: u64, seed: u64, rules: Rules) -> Game {
        let board = match self {
            Self::Given(games) => return games[(round % games.len() as u64) as usize].clone(),
            Self::Fair => Board::fair(shuffled(round as usize, seed)),
            &Self::Random { rows, cols } => {
                Board::random(Stream::new(seed).seed_for(2 * round), rows, cols)
            }
        };
        Game::new(board.expect("the boards were checked"), rules)
    }

    /// Whether a [description](Self::description) is that of given boards.
    pub fn describes_given(description: &Value) -> bool {
        description.as_str().is_some_and(|text| text != "fair" && !text.starts_with("random"))
    }

    /// What a journal knows them by.
    pub fn description(&self) -> String {
        let text = |game: &Game| match game.is_unplayed() {
            true => format!("{}\n", game.board()).into_bytes(),
            false => serde_json::to_vec(game).expect("a game is plain data"),
        };
        match self {
            Self::Random { rows, cols } => format!("random, {rows} x {cols}"),
            Self::Fair => "fair".into(),
            Self::Given(games) => digest(games.iter().map(text)),
        }
    }
}

/// The number of the fair board at a place in a seed's shuffle.
fn shuffled(place: usize, seed: u64) -> i64 {
    let mut numbers: [u8; FAIR_SEEDS.len()] = std::array::from_fn(|number| number as u8);
    // Games take the seeds at odd places of the stream, and boards those at even ones.
    let stream = Stream::new(seed);
    for at in 0..=place {
        let ahead = Stream::scale(stream.word_at(2 * at as u64), numbers.len() - at);
        numbers.swap(at, at + ahead);
    }
    numbers[place].into()
}
