//! Many games stepped together, for learning agents.

use std::cell::OnceCell;
use std::ops::Range;

use crate::observation::{Observer, PLANES};
use crate::state::State;
use crate::vector::Simd;
use crate::{
    Board, Color, Ending, Game, Grid, Outcome, Player, Position, Random, Rules, View, dispatch,
};

/// A player that answers inside a batch's step.
pub trait Opponent: Copy {
    /// Its move in a game that is not over.
    fn reply<S: Simd>(self, grid: &Grid<S>, position: &Position<S>, random: &mut Random) -> Color;
}

/// Where each game begins, and begins again when it ends.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Openings {
    /// On a fresh random board. If there is an opponent, the agent has this seat, or with `None`,
    /// one that is drawn for each game.
    Random { rows: usize, cols: usize, rules: Rules, seat: Option<Player> },
    /// At its own one of these unfinished games, which share a size and rules.
    Given(Vec<Game>),
}

#[derive(Clone, Debug)]
struct Slot {
    board: Board,
    state: State,
    /// Those since the opening.
    moves: Vec<Color>,
    /// Its place among the batch's opponents.
    opponent: usize,
    /// Made when the game is first observed.
    observer: OnceCell<Box<Observer>>,
}

/// What a step did to one game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Transition {
    /// How it ended, if it did.
    pub ending: Option<Ending>,
    /// The final lead of the player who acted; 0 if the game goes on.
    pub lead: i16,
    /// The capturing colors in the position that now stands, as a mask.
    pub colors: u8,
    /// Who is to move there.
    pub to_move: u8,
}

impl Transition {
    /// The end of a game, as one player sees it.
    #[inline]
    pub fn ending_for(outcome: Outcome, player: Player) -> Self {
        let lead = player.view(outcome.lead()) as i16;
        Self { ending: Some(outcome.ending), lead, ..Self::default() }
    }

    /// 1 for a win and -1 for a loss; 0 for a draw, or a game that goes on.
    #[inline]
    pub fn reward(self) -> f32 {
        self.lead.signum().into()
    }

    /// Whether the game was played to its end.
    #[inline]
    pub fn is_terminated(self) -> bool {
        matches!(self.ending, Some(Ending::Filled | Ending::Blocked))
    }

    /// Whether the move limit cut it short.
    #[inline]
    pub fn is_truncated(self) -> bool {
        self.ending == Some(Ending::MoveLimit)
    }
}

/// What it takes to put a batch back as it was before a step.
#[derive(Debug)]
pub struct Undo {
    random: Random,
    own_randoms: Vec<Random>,
    /// The state and the number of moves of each game that has been stepped, from the first on.
    before: Vec<(State, usize)>,
    ended: Vec<(usize, Slot)>,
}

/// Games that advance together, each starting over as soon as it ends.
#[derive(Clone, Debug)]
pub struct Batch<O> {
    slots: Vec<Slot>,
    openings: Openings,
    /// One is drawn for each game. With none, the agent plays both sides.
    opponents: Vec<O>,
    /// The source of boards, and of the opponent's choices.
    pub random: Random,
    /// If there are any, each game has one of its own in its place.
    pub own_randoms: Vec<Random>,
    /// Whether the second player sees the board turned half round, and so starts where the first does.
    pub rotates: bool,
}

impl Openings {
    /// The rows, columns and rules of every game.
    #[inline]
    pub fn shape(&self) -> (usize, usize, Rules) {
        match self {
            &Self::Random { rows, cols, rules, .. } => (rows, cols, rules),
            Self::Given(games) => {
                (games[0].board().rows(), games[0].board().cols(), games[0].rules())
            }
        }
    }
}

impl<O: Opponent> Batch<O> {
    /// The most memory that a game takes, with its moves and its [`Undo`].
    pub const BYTES_PER_GAME: usize =
        2 * (size_of::<Slot>() + size_of::<Observer>()) + size_of::<State>();

    /// A batch with room for `count` games, and none yet. The size of the boards must be valid.
    pub fn empty(count: usize, openings: Openings, opponents: Vec<O>, random: Random) -> Self {
        let slots = Vec::with_capacity(count);
        Self { slots, openings, opponents, random, own_randoms: Vec::new(), rotates: false }
    }

    /// An empty batch whose games will be those that come next in this one's stream.
    pub fn successor(&self) -> Self {
        let (openings, opponents) = (self.openings.clone(), self.opponents.clone());
        let next = Self::empty(self.count(), openings, opponents, self.random.clone());
        Self { rotates: self.rotates, own_randoms: self.own_randoms.clone(), ..next }
    }

    /// Starts games until there are `count`, which is at most the number of any given openings.
    pub fn fill_to(&mut self, count: usize) {
        for index in self.slots.len()..count {
            let slot = dispatch!(simd => self.opening(simd, index, Vec::new()));
            self.slots.push(slot);
        }
    }

    /// The number of games.
    pub fn count(&self) -> usize {
        self.slots.len()
    }

    /// Where the games begin.
    pub fn openings(&self) -> &Openings {
        &self.openings
    }

    /// One game as it stands.
    pub fn game(&self, index: usize) -> Game {
        let slot = &self.slots[index];
        let start = match &self.openings {
            Openings::Given(games) => games[index].clone(),
            &Openings::Random { rules, .. } => Game::new(slot.board.clone(), rules),
        };
        start.with_moves(&slot.moves).expect("these moves were played")
    }

    /// The position of one game.
    #[inline]
    pub fn view(&self, index: usize) -> View<'_> {
        let Slot { board, state, .. } = &self.slots[index];
        View { board, rules: self.openings.shape().2, state }
    }

    /// Which of the opponents plays one game.
    pub fn opponent(&self, index: usize) -> usize {
        self.slots[index].opponent
    }

    /// Puts back what [`game`](Self::game) and [`opponent`](Self::opponent) returned.
    pub fn restore(&mut self, index: usize, game: &Game, opponent: usize) {
        let before = if let Openings::Given(games) = &self.openings {
            games[index].moves().len()
        } else {
            0
        };
        let moves = game.moves().get(before..).unwrap_or_default().to_vec();
        self.slots[index] = Slot::new(game.board().clone(), game.state.clone(), moves, opponent);
    }

    /// How some games stand, with no move made.
    pub fn look(&self, games: Range<usize>, steps: &mut Vec<Transition>) {
        let rules = self.openings.shape().2;
        let standing =
            |slot: &Slot| dispatch!(simd => slot.standing(simd, rules, Transition::default()));
        steps.extend(self.slots[games].iter().map(standing));
    }

    /// Writes some games' planes, as the player to move sees them, each to its part of `planes`.
    pub fn observe(&self, games: Range<usize>, planes: &mut [u8]) {
        for (index, slot) in games.clone().zip(&self.slots[games]) {
            slot.observe(slot.state.to_move(), self.rotates, index, planes);
        }
    }

    /// An empty record, for a step that is yet to begin.
    pub fn undo_from_here(&self) -> Undo {
        let before = Vec::with_capacity(self.count());
        let own_randoms = self.own_randoms.clone();
        Undo { random: self.random.clone(), own_randoms, before, ended: Vec::new() }
    }

    /// Takes back a step, or as much of it as was made.
    pub fn undo(&mut self, undo: Undo) {
        self.random = undo.random;
        self.own_randoms = undo.own_randoms;
        undo.ended.into_iter().for_each(|(index, slot)| self.slots[index] = slot);
        for (slot, (state, moves)) in self.slots.iter_mut().zip(undo.before) {
            slot.state = state;
            slot.moves.truncate(moves);
        }
    }

    /// Goes on with a step, from game number `steps.len()`: plays each of `colors` in a game, then
    /// the opponent's reply. A game that ends has its last planes written to its part of
    /// `final_planes`, as the player who acted sees them, and starts over. One with no color waits.
    pub fn step(
        &mut self,
        colors: &[Option<Color>],
        steps: &mut Vec<Transition>,
        mut final_planes: Option<&mut [u8]>,
        mut undo: Option<&mut Undo>,
    ) {
        let rules = self.openings.shape().2;
        let first = steps.len();
        if let Some(undo) = &mut undo {
            let slots = &self.slots[first..][..colors.len()];
            undo.before.extend(slots.iter().map(|slot| (slot.state.clone(), slot.moves.len())));
        }
        dispatch!(simd => for (index, &color) in (first..).zip(colors) {
            let slot = &mut self.slots[index];
            let Some(color) = color else {
                steps.push(slot.standing(simd, rules, Transition::default()));
                continue;
            };
            let grid = Grid::new(simd, &slot.board, rules);
            let actor = slot.state.to_move();
            let mut step = Transition::default();
            slot.play(simd, &grid, color);
            if let Some(opponent) = self.opponents.get(slot.opponent).filter(|_| !slot.state.is_over()) {
                let random = self.own_randoms.get_mut(index).unwrap_or(&mut self.random);
                let reply = opponent.reply(&grid, &slot.state.position(simd), random);
                slot.play(simd, &grid, reply);
            }
            if let Some(outcome) = slot.state.outcome(slot.board.area()) {
                step = Transition::ending_for(outcome, actor);
                if let Some(planes) = &mut final_planes {
                    slot.observe(actor, self.rotates, index, planes);
                }
                if let Some(undo) = &mut undo {
                    undo.ended.push((index, slot.clone()));
                }
                let moves = std::mem::take(&mut slot.moves);
                self.slots[index] = self.opening(simd, index, moves);
            }
            steps.push(self.slots[index].standing(simd, rules, step));
        });
    }

    /// `moves` is only a buffer to use again.
    #[inline(always)]
    fn opening<S: Simd>(&mut self, simd: S, index: usize, mut moves: Vec<Color>) -> Slot {
        let random = self.own_randoms.get_mut(index).unwrap_or(&mut self.random);
        loop {
            moves.clear();
            // What leaves no choice draws nothing, so that released seeds give the same games.
            let opponent = match self.opponents.len() {
                0 | 1 => 0,
                count => random.below(count),
            };
            let (rows, cols, rules, seat) = match &self.openings {
                Openings::Given(games) => {
                    let game = &games[index];
                    return Slot::new(game.board().clone(), game.state.clone(), moves, opponent);
                }
                &Openings::Random { rows, cols, rules, seat } => (rows, cols, rules, seat),
            };
            let board = Board::random(random.word(), rows, cols).expect("the size is valid");
            let state = State::opening(simd, &board, rules);
            let mut slot = Slot::new(board, state, moves, opponent);
            let seat = seat.unwrap_or_else(|| Player::BOTH[random.below(2)]);
            if let Some(opponent) = self.opponents.get(opponent).filter(|_| seat == Player::Second)
            {
                let grid = Grid::new(simd, &slot.board, rules);
                let first_move = opponent.reply(&grid, &slot.state.position(simd), random);
                slot.play(simd, &grid, first_move);
            }
            // On a tiny board the opponent's first move can be the last.
            if !slot.state.is_over() {
                return slot;
            }
            moves = slot.moves;
        }
    }
}

impl Slot {
    #[inline(always)]
    fn new(board: Board, state: State, moves: Vec<Color>, opponent: usize) -> Self {
        Self { board, state, moves, opponent, observer: OnceCell::new() }
    }

    /// Writes to the part of `all_planes` that is for game number `index`.
    fn observe(&self, viewer: Player, rotates: bool, index: usize, all_planes: &mut [u8]) {
        let area = self.board.area();
        let planes = &mut all_planes[index * PLANES * area..][..PLANES * area];
        let observer = self.observer.get_or_init(|| Observer::new(&self.board).into());
        dispatch!(simd => {
            observer.observe(simd, &self.board, &self.state, viewer, planes);
            if rotates && viewer == Player::Second {
                // Backward, a plane is the board turned half round.
                for plane in planes.chunks_exact_mut(area) {
                    plane.reverse();
                }
            }
        });
    }

    #[inline(always)]
    fn play<S: Simd>(&mut self, simd: S, grid: &Grid<S>, color: Color) {
        self.state.play(simd, grid, color);
        self.moves.push(color);
    }

    #[inline(always)]
    fn standing<S: Simd>(&self, simd: S, rules: Rules, step: Transition) -> Transition {
        let colors = Grid::new(simd, &self.board, rules).colors_in(self.state.position(simd).mine);
        Transition { colors, to_move: self.state.to_move() as u8, ..step }
    }
}
