//! The line of a diagram that states its rules, such as `connected capture, 7 moves left`.

use std::fmt;

use super::score::squeezed;
use super::{Line, TextError};
use crate::{Capture, Game, Layout, Player, Rules};

/// The rules that a diagram states. It takes the others from its reader.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StatedRules {
    capture: Option<Capture>,
    layout: Option<Layout>,
    /// For both players together.
    moves_left: Option<u16>,
}

impl StatedRules {
    /// What a reader of a game's diagram could not take for granted.
    pub fn of(game: &Game) -> Self {
        let rules = game.rules();
        let usual = Rules::default();
        let left = game.plies_left();
        let is_limit_near = rules.move_limit() != usual.move_limit() || left <= usual.move_limit();
        Self {
            capture: Some(rules.capture).filter(|&capture| capture != usual.capture),
            layout: Some(rules.layout).filter(|&layout| layout != usual.layout),
            moves_left: Some(left).filter(|_| is_limit_near && !game.is_over()),
        }
    }

    /// Takes a line that states rules, and tells whether it is one.
    pub(super) fn add(&mut self, line: &Line) -> Result<bool, TextError> {
        let mut stated = *self;
        let mut is_repeated = false;
        let clauses: Vec<String> = line.text.split([',', ';']).map(squeezed).collect();
        for clause in clauses.iter().filter(|clause| !clause.is_empty()) {
            let moves = clause.strip_suffix("movesleft").or(clause.strip_suffix("moveleft"));
            is_repeated |= match (&**clause, moves.and_then(|count| count.parse().ok())) {
                ("adjacentcapture", _) => stated.capture.replace(Capture::Adjacent).is_some(),
                ("connectedcapture", _) => stated.capture.replace(Capture::Connected).is_some(),
                ("oddrlayout", _) => stated.layout.replace(Layout::OddR).is_some(),
                ("evenrlayout", _) => stated.layout.replace(Layout::EvenR).is_some(),
                (_, Some(count)) => stated.moves_left.replace(count).is_some(),
                _ => return Ok(false),
            };
        }
        if is_repeated {
            let problem = "a rule is stated twice: two positions?".into();
            return Err(TextError::At { line: line.number, column: 1, problem });
        }
        Ok(std::mem::replace(self, stated) != stated)
    }

    /// The default rules, but for these. `None` if nothing is stated.
    pub(super) fn rules(self) -> Option<Rules> {
        let usual = Rules::default();
        let needed = self.moves_left.unwrap_or(0).div_ceil(2);
        let limit = needed.clamp(usual.move_limit(), Rules::MAX_MOVE_LIMIT).into();
        let rules =
            Rules::new(self.capture.unwrap_or_default(), self.layout.unwrap_or_default(), limit);
        rules.ok().filter(|_| self != Self::default())
    }

    /// The rules of the position, which must agree with those given. A limit counts from where a
    /// game begins, so the moves that are left become its limit.
    pub(super) fn within(self, given: Rules, to_move: Player) -> Result<Rules, TextError> {
        let disagrees = self.capture.is_some_and(|capture| capture != given.capture)
            || self.layout.is_some_and(|layout| layout != given.layout)
            || self.moves_left.is_some_and(|left| left > 2 * given.move_limit());
        if disagrees {
            let problem = format!("this diagram has its own rules ({self}), not these ({given})");
            return Err(TextError::Other(problem));
        }
        let Some(left) = self.moves_left else { return Ok(given) };
        if usize::from(left % 2) != to_move.index() {
            let problem = "the moves left are both players' together, and the second has the last: \
                           so they are even if the first is to move, and otherwise odd";
            return Err(TextError::Other(problem.into()));
        }
        Rules::new(given.capture, given.layout, left.div_ceil(2).into())
            .map_err(|_| TextError::Other("a diagram must have a move left".into()))
    }
}

impl fmt::Display for StatedRules {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moves = |left| format!("{left} {} left", if left == 1 { "move" } else { "moves" });
        let clauses = [
            self.capture.map(|capture| format!("{capture} capture")),
            self.layout.map(|layout| format!("{layout} layout")),
            self.moves_left.map(moves),
        ];
        out.write_str(&clauses.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
