//! A position as it is printed: rows of digits and of the marks X and O, and a score line.

use super::marks::{LABELS_OR_COLORS, Marks, counts_from_one};
use super::score::Score;
use super::{Line, StatedRules, TextError};
use crate::{Board, Game, Layout, Player, Rules};

/// A diagram need not state its rules, so it is not yet a game.
#[derive(Clone, Debug)]
pub struct Diagram {
    rows: Vec<Vec<char>>,
    /// The layout that the rows' indents show, if they show one.
    stagger: Option<Layout>,
    score: Score,
    pub(super) stated: StatedRules,
}

/// Cyrillic has letters that look just like the marks.
fn owner(mark: char) -> Option<Player> {
    match mark {
        'X' | 'x' | 'Х' | 'х' => Some(Player::First),
        'O' | 'o' | 'О' | 'о' => Some(Player::Second),
        _ => None,
    }
}

/// How many of a line's characters could be cells.
fn cells(line: &Marks) -> usize {
    line.digits() + line.marks.iter().filter(|&&(_, mark)| owner(mark).is_some()).count()
}

fn is_clean_row(line: &Marks) -> bool {
    !line.marks.is_empty() && cells(line) == line.marks.len()
}

/// Whether it is more likely a row with a slip in it than a title or a score.
fn resembles_a_row(line: &Marks, width: usize) -> bool {
    let (cells, all) = (cells(line), line.marks.len());
    2 * cells >= width && (3 * cells >= 2 * all || all == width && 2 * cells >= all)
}

/// Whether some lines were meant as a diagram, and not as a board with its two zeros.
pub(super) fn is_diagram(lines: &[Line]) -> bool {
    let rows = lines.iter().map(Marks::new).filter(is_clean_row);
    let marks: Vec<char> = rows.flat_map(|row| row.marks).map(|(_, mark)| mark).collect();
    let zeros = marks.iter().filter(|&&mark| mark == '0').count();
    let infected = marks.iter().filter(|&&mark| owner(mark).is_some()).count();
    infected > zeros
}

fn row(line: &Marks) -> Result<Vec<char>, TextError> {
    let cell = |&(column, mark): &(usize, char)| match mark {
        '1'..='5' => Ok(mark),
        '0' => Err(line.error(column, "a diagram has no zeros: the second player is the letter O")),
        _ if owner(mark).is_some() => Ok(mark),
        _ => Err(line.error(column, format!("{mark:?} is not a color from 1 to 5, X or O"))),
    };
    let row = line.marks.iter().map(cell).collect::<Result<_, _>>()?;
    line.check_no_gap().map(|()| row)
}

/// With only two rows, an indent is too often an accident.
fn stagger(indents: &[usize]) -> Option<Layout> {
    let alternates = indents.len() > 2 && indents.windows(3).all(|three| three[0] == three[2]);
    let layout = if indents.get(1) > indents.first() { Layout::OddR } else { Layout::EvenR };
    (alternates && indents[0] != indents[1]).then_some(layout)
}

/// The line after an unusual gap that has both players on each side of it.
fn second_position(rows: &[Vec<char>], lines: &[usize]) -> Option<usize> {
    let gap = |row: usize| lines[row] - lines[row - 1];
    let usual_gap = (1..rows.len()).map(gap).min()?;
    let has_both = |rows: &[Vec<char>]| {
        Player::BOTH
            .iter()
            .all(|&player| rows.iter().flatten().any(|&mark| owner(mark) == Some(player)))
    };
    let parts_two =
        |&row: &usize| gap(row) > usual_gap && has_both(&rows[..row]) && has_both(&rows[row..]);
    (1..rows.len()).find(parts_two).map(|row| lines[row])
}

impl Diagram {
    /// Reads lines for which [`is_diagram`] holds.
    pub(super) fn read(lines: &[Line]) -> Result<Self, TextError> {
        let mut stated = StatedRules::default();
        let mut marked: Vec<(&Line, Marks)> = Vec::new();
        let mut has_rows = false;
        for line in lines {
            let marks = Marks::new(line);
            let is_remark = has_rows && marks.marks.first().is_some_and(|mark| mark.1 == '#');
            has_rows |= is_clean_row(&marks);
            if !marks.marks.is_empty() && !is_remark && !stated.add(line)? {
                marked.push((line, marks));
            }
        }
        let (_, model) =
            marked.iter().find(|(_, marks)| is_clean_row(marks)).expect("it has a row");
        let width = model.marks.len();
        let is_title = |marks: &Marks| marks.line < model.line && !resembles_a_row(marks, width);
        let (titles, body) =
            marked.split_at(marked.iter().take_while(|(_, marks)| is_title(marks)).count());
        let mut score = Score::default();
        titles.iter().try_for_each(|(line, _)| score.add_title(line))?;
        let mut body = body.iter();
        let mut rows = Vec::new();
        let mut indents = Vec::new();
        let mut numbers = Vec::new();
        for (line, marks) in body.by_ref() {
            match Score::read(line) {
                Ok(found) => {
                    score.add(found)?;
                    break;
                }
                Err(error) if line.text.contains(':') => return Err(error),
                Err(error) if !is_clean_row(marks) && !resembles_a_row(marks, width) => {
                    return Err(error);
                }
                Err(_) if rows.len() == Board::MAX_ROWS => {
                    return Err(marks.error(1, "a diagram has at most 16 rows"));
                }
                Err(_) => rows.push(row(marks)?),
            }
            marks.check_width(width, model.line)?;
            indents.push(marks.marks[0].0);
            numbers.push(line.number);
        }
        for (line, marks) in body {
            let stray = |_| marks.error(1, "more text after the score line: two positions?");
            score.add(Score::read(line).map_err(stray)?)?;
        }
        if let Some(line) = second_position(&rows, &numbers) {
            let problem = "a second position seems to begin here: put --- between two".into();
            return Err(TextError::At { line, column: 1, problem });
        }
        Board::size(rows.len() as i64, width as i64)?;
        // Labels stand in a straight column, and cells as they are printed do not.
        let is_straight = indents.iter().all(|&indent| indent == indents[0]);
        let is_apart =
            marked.iter().any(|(_, marks)| is_clean_row(marks) && marks.is_first_apart());
        let has_row_labels =
            is_straight && is_apart && counts_from_one(rows.iter().map(|row| row[0]));
        if has_row_labels && width > 2 {
            return Err(TextError::At {
                line: numbers[0],
                column: indents[0],
                problem: LABELS_OR_COLORS.into(),
            });
        }
        Ok(Self { rows, stagger: stagger(&indents), score, stated })
    }

    /// The position under some rules, which must agree with it.
    pub(super) fn game(&self, rules: Rules) -> Result<Game, TextError> {
        if let Some(stagger) = self.stagger.filter(|&stagger| stagger != rules.layout) {
            return Err(TextError::Other(format!(
                "the rows are indented as in the {stagger} layout, but the rules have {}",
                rules.layout
            )));
        }
        let mark = |(row, col): (usize, usize)| self.rows[row][col];
        let digit = |cell| mark(cell).to_digit(10).unwrap_or(0).into();
        let size = (self.rows.len(), self.rows[0].len());
        let to_move = self.score.to_move();
        let rules = self.stated.within(rules, to_move)?;
        let game = Game::from_digits(size, rules, digit, |cell| owner(mark(cell)), to_move)?;
        self.score.check(&game).map(|()| game)
    }
}
