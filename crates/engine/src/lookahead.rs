//! Iterative-deepening alpha-beta on an estimate. Nothing here is a proof.

use virants_virus::vector::{Bits, Simd};
use virants_virus::{Capture, Color, Game, Position, dispatch};

use crate::Activity;
use crate::clock::{Clock, Stopped};
use crate::estimate::{CELL, Estimator, INFINITY, Settled, is_limit_near, lead_near_limit};
use crate::key::{Key, Topic};

const MAX_DEPTH: u16 = 100;

/// What looking ahead suggests. Leads are the first player's.
pub(crate) struct Guess {
    pub best: Color,
    pub lead: f64,
    /// For each color, the lead after it and the play expected to follow.
    pub values: [f64; 5],
    pub lines: [Vec<Color>; 5],
    pub depth: u16,
}

/// What is known of a position, with the lead so far taken out.
#[derive(Clone, Copy, Debug, Default)]
struct ScoreEntry {
    check: u64,
    low: i16,
    high: i16,
    depth: u8,
    color: u8,
    /// Whether some line below ended in an estimate, so that more depth could change the score.
    open_ended: bool,
}

/// The scores that looking ahead has found. Keys leave out the board and rules, so it must never
/// see others.
#[derive(Debug, Default)]
pub(crate) struct ScoreTable {
    entries: Vec<ScoreEntry>,
    /// The work that has gone into it.
    nodes: u64,
}

/// Looks ahead for a share of what is left on the clock, and at most some nodes.
pub(crate) fn guess(game: &Game, share: f64, nodes: u64, clock: &mut Clock) -> Guess {
    ScoreTable::default().guess(game, share, nodes, clock)
}

impl ScoreTable {
    /// The same as [`guess`], but it goes on from what earlier ones found.
    pub fn guess(&mut self, game: &Game, share: f64, nodes: u64, clock: &mut Clock) -> Guess {
        let mark = clock.mark();
        let look_ahead = |clock: &mut Clock| self.look_ahead(game, clock);
        let guess = clock.within_share(share, |clock| clock.within(nodes, look_ahead));
        clock.charge(Activity::Guess, mark);
        guess
    }

    /// Looks ahead until the clock stops. With no node at all, the move is the estimate's own.
    fn look_ahead(&mut self, game: &Game, clock: &mut Clock) -> Guess {
        dispatch!(simd => {
            let mut estimator = Estimator::new(simd, game.grid(simd));
            let position = game.position(simd);
            let limited = is_limit_near(&position, game.plies_left());
            let root = if limited { position } else { estimator.settle(&position).position };
            let plies = limited.then_some(game.plies_left());
            Lookahead { estimator, table: self, clock, open_ended: false }.run(game, &root, plies)
        })
    }

    /// Keeps its size in step with the work, so that a short search pays for a small one.
    fn fit(&mut self) {
        let wanted = (2 * self.nodes as usize).clamp(1 << 8, 1 << 16).next_power_of_two();
        if wanted > self.entries.len() {
            // The index is the low bits of the check, so every entry is in its place in each copy.
            let old =
                if self.entries.is_empty() { &[ScoreEntry::default()] } else { &self.entries[..] };
            self.entries = old.repeat(wanted / old.len());
        }
    }
}

struct Lookahead<'a, 'w, S: Simd> {
    estimator: Estimator<'static, S>,
    table: &'a mut ScoreTable,
    clock: &'a mut Clock<'w>,
    open_ended: bool,
}

/// How many plies less a move is searched, if it seems to be this far behind the best.
#[inline(always)]
fn reduction(behind: i32, capture: Capture) -> u16 {
    let per_ply = if capture == Capture::Adjacent { CELL } else { 4 * CELL };
    (behind.max(0) / per_ply) as u16
}

/// A position's place in a table, and the word that its entry must have.
#[inline(always)]
fn slot<S: Simd>(table: &[ScoreEntry], position: &Position<S>, plies: Plies) -> (usize, u64) {
    let check = Key::new(position, Topic::Guess(plies)).check;
    (check as usize & (table.len() - 1), check)
}

/// Moves as (promise, color, cells), best first, and their number.
type Ordered<S> = ([(i32, u8, Bits<S>); 5], usize);

/// The capturing moves by the estimate, but with the table's favorite first.
#[inline(always)]
fn ordered_by_estimate<S: Simd>(settled: &Settled<S>, favorite: Option<u8>) -> Ordered<S> {
    let mut moves = [(0, 0, settled.position.mine); 5];
    let (ranked, count) = settled.ranked();
    for (slot, (lead, color)) in moves.iter_mut().zip(ranked) {
        *slot = (lead, color as u8, settled.position.gain(settled.grid, color));
    }
    let first = moves[..count].iter().position(|&(_, color, _)| Some(color) == favorite);
    moves[..=first.unwrap_or(0)].rotate_right(1);
    (moves, count)
}

/// The plies before the move limit, when it is near enough to matter.
type Plies = Option<u16>;

impl<S: Simd> Lookahead<'_, '_, S> {
    #[inline(always)]
    fn run(mut self, game: &Game, root: &Position<S>, plies: Plies) -> Guess {
        let mut scores = [root.lead * CELL; 5];
        if plies.is_none() && !root.is_blocked() {
            let (ranked, count) = self.estimator.settle(root).ranked();
            scores = [ranked[count - 1].0; 5];
            ranked[..count].iter().for_each(|&(lead, color)| scores[color.index()] = lead);
        }
        let mut depth = 0;
        while depth < MAX_DEPTH && !root.is_blocked() {
            self.table.fit();
            self.open_ended = false;
            let nodes_before = self.clock.nodes;
            let deepened = self.deepen(root, plies, depth, &mut scores);
            self.table.nodes += self.clock.nodes - nodes_before;
            if deepened.is_err() {
                break;
            }
            depth += 1;
            if !self.open_ended {
                break;
            }
        }
        // Far from the limit, a color that takes no contested cell is never the better one.
        let (gains, contested) = (game.gains(), root.gains(&self.estimator.grid));
        let rank = |color: &Color| {
            let at = color.index();
            (plies.is_some() || contested[at] > 0, scores[at], gains[at], std::cmp::Reverse(at))
        };
        let best = Color::ALL.into_iter().max_by_key(rank).expect("there are five colors");
        let values = scores.map(|score| f64::from(game.to_move().view(score)) / f64::from(CELL));
        let mut lines = Color::ALL.map(|color| vec![color]);
        for line in &mut lines {
            self.extend(line, root, plies, depth);
        }
        Guess { best, lead: values[best.index()], values, lines, depth }
    }

    /// Scores the colors again, the best first. One that trails is searched less deeply, unless
    /// that finds it ahead. If the clock stops this, the scores still compare fairly.
    #[inline(always)]
    fn deepen(
        &mut self,
        root: &Position<S>,
        plies: Plies,
        depth: u16,
        scores: &mut [i32; 5],
    ) -> Result<(), Stopped> {
        let (mut colors, before) = (Color::ALL, *scores);
        colors.sort_by_key(|color| -before[color.index()]);
        let mut best = -INFINITY;
        for (tried, color) in colors.into_iter().enumerate() {
            let next = root.after(&self.estimator.grid, root.gain(&self.estimator.grid, color));
            let (at, plies) = (color.index(), plies.map(|plies| plies - 1));
            let behind = before[colors[0].index()] - before[at];
            let mut reach = if plies.is_none() {
                depth.saturating_sub(reduction(behind, self.estimator.grid.capture))
            } else {
                depth
            };
            let mut score;
            loop {
                score = -self.score(&next, plies, reach, -INFINITY, INFINITY)?;
                if reach == depth || score <= best {
                    break;
                }
                reach = depth;
            }
            if tried == 0 {
                scores.iter_mut().for_each(|other| *other += score - before[at]);
            }
            (scores[at], best) = (score, best.max(score));
        }
        Ok(())
    }

    #[inline(always)]
    fn extend(&mut self, line: &mut Vec<Color>, root: &Position<S>, mut plies: Plies, depth: u16) {
        let mut position = *root;
        while line.len() < depth.into() {
            position = position.after(
                &self.estimator.grid,
                position.gain(&self.estimator.grid, line[line.len() - 1]),
            );
            position = self.simplified(&position, plies);
            plies = plies.map(|plies| plies - 1);
            let (slot, check) = slot(&self.table.entries, &position, plies);
            if position.is_blocked() || plies == Some(0) || self.table.entries[slot].check != check
            {
                break;
            }
            line.push(Color::ALL[usize::from(self.table.entries[slot].color)]);
        }
    }

    /// Pockets are as good as owned only while the limit is far off.
    #[inline(always)]
    fn simplified(&mut self, position: &Position<S>, plies: Plies) -> Position<S> {
        if plies.is_none() { self.estimator.settle(position).position } else { *position }
    }

    /// The mover's score, with the usual meaning of a result outside the window.
    #[inline(always)]
    fn score(
        &mut self,
        position: &Position<S>,
        plies: Plies,
        depth: u16,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        if plies.is_none() && depth <= 1 && !position.is_blocked() {
            self.open_ended = true;
            self.estimator.most_visited = self.clock.nodes_left();
            let score = self.estimator.alpha_beta(position, u32::from(depth) + 1, alpha, beta);
            self.clock.count_nodes(std::mem::take(&mut self.estimator.visited))?;
            Ok(score)
        } else if position.is_blocked() {
            Ok(position.blocked_lead() * CELL)
        } else if plies == Some(0) {
            Ok(position.lead * CELL)
        } else if depth == 0 {
            self.open_ended = true;
            Ok(lead_near_limit(&self.estimator.grid, position, plies.unwrap_or(0)))
        } else {
            self.estimator.simd.vectorize(
                #[inline(always)]
                || self.search(position, plies, depth, alpha, beta),
            )
        }
    }

    #[inline(always)]
    fn search(
        &mut self,
        position: &Position<S>,
        plies: Plies,
        depth: u16,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        self.clock.count_node()?;
        let settled = if plies.is_none() { Some(self.estimator.settle(position)) } else { None };
        let position = &match &settled {
            Some(settled) => settled.position,
            None => *position,
        };
        if position.is_blocked() {
            return Ok(position.blocked_lead() * CELL);
        }
        let (slot, check) = slot(&self.table.entries, position, plies);
        let base = position.lead * CELL;
        let seen = Some(self.table.entries[slot]).filter(|entry| entry.check == check);
        if let Some(seen) = seen.filter(|seen| u16::from(seen.depth) >= depth || !seen.open_ended) {
            let (low, high) = (base + i32::from(seen.low), base + i32::from(seen.high));
            if low >= beta || high <= alpha || low == high {
                self.open_ended |= seen.open_ended;
                return Ok(if high <= alpha { high } else { low });
            }
        }

        let open_elsewhere = std::mem::take(&mut self.open_ended);
        let remembered = seen.map(|seen| seen.color);
        let (moves, count) = match settled {
            Some(settled) => ordered_by_estimate(&settled, remembered),
            None => self.ordered_near_limit(position, plies.unwrap_or(0), depth, remembered),
        };
        let (mut best, mut best_color) = (-INFINITY, 0);
        let favorite = moves[..count].iter().map(|&(promise, ..)| promise).max().unwrap_or(0);
        let (asked, mut depth, capture) = (depth, depth, self.estimator.grid.capture);
        if plies.is_none() {
            // A position that seems far outside the window gets less depth too.
            let outside = (favorite - beta).max(alpha - favorite);
            let cut = reduction(outside / 2, capture);
            if cut >= depth {
                self.open_ended = true;
                return Ok(favorite);
            }
            depth -= cut;
        }
        for (tried, &(promise, color, taken)) in moves[..count].iter().enumerate() {
            let (next, plies) =
                (position.after(&self.estimator.grid, taken), plies.map(|plies| plies - 1));
            let floor = alpha.max(best);
            let scout = tried > 0 && depth > 1 && beta > floor + 1;
            let cut = if plies.is_none() && tried > 0 {
                reduction(favorite - promise, capture)
            } else {
                0
            };
            let mut score = floor + 1;
            if cut > 0 {
                self.open_ended |= cut >= depth;
                score = match depth.checked_sub(1 + cut) {
                    Some(depth) => -self.score(&next, plies, depth, -floor - 1, -floor)?,
                    None => promise.min(floor),
                };
            }
            if scout && score > floor {
                score = -self.score(&next, plies, depth - 1, -floor - 1, -floor)?;
            }
            if floor < score && (!scout || score < beta) {
                score = -self.score(&next, plies, depth - 1, -beta, -floor)?;
            }
            if score > best {
                (best, best_color) = (score, color);
            }
            if best >= beta {
                break;
            }
        }
        self.table.entries[slot] = ScoreEntry {
            check,
            low: if best > alpha { (best - base) as i16 } else { i16::MIN },
            high: if best < beta { (best - base) as i16 } else { i16::MAX },
            depth: asked as u8,
            color: best_color,
            open_ended: self.open_ended,
        };
        self.open_ended |= open_elsewhere;
        Ok(best)
    }

    /// Here a pass can help too.
    #[inline(always)]
    fn ordered_near_limit(
        &self,
        position: &Position<S>,
        plies: u16,
        depth: u16,
        favorite: Option<u8>,
    ) -> Ordered<S> {
        let mut moves = [(0, 0, Bits::none(self.estimator.simd)); 5];
        let (mut count, mut may_pass) = (0, true);
        for color in Color::ALL {
            let taken = position.gain(&self.estimator.grid, color);
            let promise = if !taken.any() {
                if !std::mem::take(&mut may_pass) {
                    continue;
                }
                -INFINITY
            } else if favorite == Some(color as u8) {
                INFINITY
            } else if depth >= 3 {
                let grid = &self.estimator.grid;
                -lead_near_limit(grid, &position.after(grid, taken), plies)
            } else {
                taken.count()
            };
            let mut at = count;
            while at > 0 && moves[at - 1].0 < promise {
                moves[at] = moves[at - 1];
                at -= 1;
            }
            moves[at] = (promise, color as u8, taken);
            count += 1;
        }
        (moves, count)
    }
}
