//! The line below a diagram, such as `X 12 : 9 O, second player to move`.

use virants_base::text::quoted;

use super::{Line, TextError};
use crate::{Ending, Game, Player};

const EXAMPLE: &str = "X 12 : 9 O, second player to move";
const ENDINGS: [Ending; 3] = [Ending::Filled, Ending::Blocked, Ending::MoveLimit];

/// Either of its two parts may be left out, or stand on a line of its own, also above the rows.
#[derive(Clone, Debug, Default)]
pub(super) struct Score {
    line: usize,
    cells: Option<[u16; 2]>,
    status: Option<Status>,
}

#[derive(Clone, Copy, Debug)]
enum Status {
    ToMove(Player),
    /// The winner, and why it ended.
    Ended(Option<Player>, Option<Ending>),
}

/// Small letters, digits and colons. Cyrillic has letters that look just like the marks.
pub(super) fn squeezed(text: &str) -> String {
    let latin = |c| match c {
        'х' => 'x',
        'о' => 'o',
        other => other,
    };
    text.to_lowercase().chars().filter(|&c| c.is_alphanumeric() || c == ':').map(latin).collect()
}

/// The two numbers at the start of squeezed text, and what follows them.
fn cells(text: &str) -> Option<([u16; 2], &str)> {
    let (first, rest) = text.strip_prefix('x')?.split_once(':')?;
    let (second, rest) = rest.split_once('o')?;
    Some(([first.parse().ok()?, second.parse().ok()?], rest))
}

fn status(text: &str) -> Option<Status> {
    let ending = |rest: &str| match rest {
        "" => Some(None),
        _ => ENDINGS.into_iter().find(|ending| squeezed(ending.name()) == rest).map(Some),
    };
    if let Some(rest) = text.strip_prefix("adraw") {
        return Some(Status::Ended(None, ending(rest)?));
    }
    let named = |player: Player| {
        let mark = player.mark().to_ascii_lowercase();
        let rest = text.strip_prefix(player.name()).or(text.strip_prefix(mark))?;
        Some((player, rest.strip_prefix("player").unwrap_or(rest)))
    };
    match Player::BOTH.into_iter().find_map(named)? {
        (player, "tomove") => Some(Status::ToMove(player)),
        (player, rest) => Some(Status::Ended(Some(player), ending(rest.strip_prefix("wins")?)?)),
    }
}

impl Score {
    pub fn read(line: &Line) -> Result<Self, TextError> {
        let text = squeezed(&line.text);
        let (cells, rest) = cells(&text).map_or((None, &*text), |(both, rest)| (Some(both), rest));
        let score = Self { line: line.number, cells, status: status(rest) };
        if score.status.is_none() && (cells.is_none() || !rest.is_empty()) {
            let found = quoted(line.text.trim());
            return Err(
                score.error(format!("expected a row or a score, as in {EXAMPLE:?}, not {found}"))
            );
        }
        Ok(score)
    }

    /// Takes the parts that another line has.
    pub fn add(&mut self, other: Self) -> Result<(), TextError> {
        if self.cells.and(other.cells).is_some() || self.status.and(other.status).is_some() {
            return Err(other.error("a second score line: two positions?".into()));
        }
        self.line = other.line;
        self.cells = self.cells.or(other.cells);
        self.status = self.status.or(other.status);
        Ok(())
    }

    /// Takes a line above the rows, which may say anything.
    pub fn add_title(&mut self, line: &Line) -> Result<(), TextError> {
        match Self::read(line) {
            Ok(score) => self.add(score),
            Err(_) if squeezed(&line.text).contains("tomove") => {
                let problem = "say who is to move on a line of its own, as in \"O to move\"".into();
                Err(TextError::At { line: line.number, column: 1, problem })
            }
            Err(_) => Ok(()),
        }
    }

    fn error(&self, problem: String) -> TextError {
        TextError::At { line: self.line, column: 1, problem }
    }

    pub fn to_move(&self) -> Player {
        if let Some(Status::ToMove(player)) = self.status { player } else { Player::First }
    }

    /// Refuses a position of which this line is not true.
    pub fn check(&self, game: &Game) -> Result<(), TextError> {
        let counts @ [first, second] = game.counts().0;
        let scores = game.outcome().map_or(counts, |outcome| outcome.scores.0);
        if let Some([x, o]) = self.cells.filter(|&cells| cells != counts && cells != scores) {
            let problem = format!("the score is {x} : {o}, but the rows have {first} : {second}");
            return Err(self.error(problem));
        }
        let Some(Status::Ended(winner, ending)) = self.status else { return Ok(()) };
        let leader = Player::BOTH.into_iter().find(|p| scores[p.index()] > scores[1 - p.index()]);
        let true_ending = game.outcome().map_or(Ending::MoveLimit, |outcome| outcome.ending);
        if winner != leader || ending.is_some_and(|ending| ending != true_ending) {
            return Err(self.error("the result on the score line is not that of the rows".into()));
        } else if !game.is_over() {
            let problem = "a diagram cannot hold the move limit that ended this game: \
                           leave out the result to play on, or save the game";
            return Err(self.error(problem.into()));
        }
        Ok(())
    }
}
