//! A solver that remembers what it has proved of one board.
//!
//! It keeps the bounds of each position that it was asked about, and both sides' strategies for
//! them. A strategy answers every move of the opponent's, so down a line only a side that leaves its
//! own strategy needs a new proof.

use rustc_hash::FxHashMap;
use virants_virus::{Cells, Color, Game, Player};

use crate::belief::{Belief, Hint};
use crate::clock::{Clock, Stopped};
use crate::solver::{Keep, Known, Solver};
use crate::{Aim, Bounds, EngineError, Proof, Resources};

/// How far back along a game it looks for a position that it knows.
const MOST_PLIES_BACK: usize = 32;
/// Past this many positions, it begins again.
const MOST_POSITIONS: usize = 2048;

/// All that tells apart the positions of one board under one set of rules.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    owned: [Cells; 2],
    mover: Player,
    plies_left: u16,
}

impl Place {
    fn of(game: &Game) -> Self {
        let owned = Player::BOTH.map(|player| game.owned(player));
        Self { owned, mover: game.to_move(), plies_left: game.plies_left() }
    }
}

/// It serves one board at a time: another board, or other rules, and it forgets the last.
pub struct Analyst {
    resources: Resources,
    keep: Keep,
    /// Whether a watcher that ends the work gets the bounds so far, and not an error.
    answers_when_interrupted: bool,
    solver: Option<Solver>,
    proved: FxHashMap<Place, Known>,
    /// Those of searches that were stopped, so that many short calls get as far as one long one.
    beliefs: FxHashMap<(Place, Aim), Belief>,
    /// The position of the latest search, if that was stopped.
    unfinished: Option<Place>,
}

impl Analyst {
    /// A quarter of the memory is for its strategies. It takes memory only as it needs it.
    pub fn new(resources: Resources) -> Self {
        Self::keeping(resources, Keep::Moves(resources.bytes() / 4))
    }

    /// One that will not be asked again. A proof gets a third of the memory.
    pub fn for_one_call(resources: Resources, proof: bool) -> Self {
        Self::keeping(
            resources,
            if proof { Keep::Proofs(resources.bytes() / 3) } else { Keep::Nothing },
        )
    }

    fn keeping(resources: Resources, keep: Keep) -> Self {
        Self {
            resources,
            keep,
            answers_when_interrupted: false,
            solver: None,
            proved: FxHashMap::default(),
            beliefs: FxHashMap::default(),
            unfinished: None,
        }
    }

    /// The same, but a search that is interrupted ends as one does at its limit.
    pub fn answering_when_interrupted(self) -> Self {
        Self { answers_when_interrupted: true, ..self }
    }

    /// Its threads and memory cap.
    pub fn resources(&self) -> Resources {
        self.resources
    }

    /// What it has proved of a position. It takes no search.
    pub fn bounds(&self, game: &Game) -> Bounds {
        Bounds::of(&self.recall(game))
    }

    /// Lets go of its memory for a game's board, and keeps only the bounds.
    pub fn rest(&mut self, game: &Game) -> Result<(), EngineError> {
        if self.serves(game) { self.renew(game, self.keep) } else { Ok(()) }
    }

    fn serves(&self, game: &Game) -> bool {
        self.solver.as_ref().is_some_and(|solver| solver.serves(game))
    }

    /// Readies it for a call about this game.
    pub(crate) fn turn_to(&mut self, game: &Game) -> Result<(), EngineError> {
        let is_same_board = self.serves(game);
        if !is_same_board || self.proved.len() > MOST_POSITIONS {
            self.proved.clear();
            self.beliefs.clear();
        }
        if is_same_board { Ok(()) } else { self.renew(game, self.keep) }
    }

    /// Begins a new search, with an empty store. The bounds stay.
    fn renew(&mut self, game: &Game, keep: Keep) -> Result<(), EngineError> {
        self.solver = None;
        self.proved.iter_mut().for_each(|(place, known)| known.drop_plans(place.mover));
        let resources = self.resources.with_bytes(self.resources.bytes() - keep.bytes());
        self.solver = Some(Solver::new(game, resources, keep)?);
        Ok(())
    }

    fn solver(&self) -> &Solver {
        self.solver.as_ref().expect("it has turned to a game")
    }

    /// All that follows for a position from those that it knows. It takes no search.
    pub(crate) fn recall(&self, game: &Game) -> Known {
        if self.proved.is_empty() || game.is_over() || !self.serves(game) {
            return Known::new(game);
        }
        let stored = |position: &Game| self.proved.get(&Place::of(position));
        if self.keeps_proofs() {
            // A proof needs its own strategy for each bound, so none may come from another position.
            return stored(game).cloned().unwrap_or_else(|| Known::new(game));
        }
        let first_ply = game.moves().len().saturating_sub(MOST_PLIES_BACK);
        let mut position = game.at(first_ply as i64).expect("the ply is within the game");
        let mut known = stored(&position).cloned();
        for &color in &game.moves()[first_ply..] {
            position.play(color).expect("this move was played");
            let before = std::mem::replace(&mut known, stored(&position).cloned());
            if let Some(before) = before {
                self.solver().carry(
                    &before,
                    color,
                    known.get_or_insert_with(|| Known::new(&position)),
                );
            }
        }
        let mut known = known.unwrap_or_else(|| Known::new(game));
        let next = Color::ALL.map(|color| game.after(color));
        let ended = next.each_ref().map(|next| next.is_over().then(|| Known::new(next)));
        let replies = std::array::from_fn(|at| ended[at].as_ref().or(stored(&next[at])));
        known.learn_from_replies(game.to_move(), replies);
        known
    }

    /// Searches until the aim is met or the clock stops. It asks for the hint only if it needs one.
    pub(crate) fn narrow(
        &mut self,
        game: &Game,
        aim: Aim,
        clock: &mut Clock,
        hint: impl FnOnce(&Self, &mut Clock) -> Hint,
    ) -> Result<Known, EngineError> {
        let place = Place::of(game);
        let recalled = self.recall(game);
        if aim.is_met_by(Bounds::of(&recalled)) {
            // It may have come by a plan, which a new store would lose.
            self.proved.insert(place, recalled.clone());
            return Ok(recalled);
        }
        let earlier = self.beliefs.remove(&(place, aim));
        let mut belief = earlier.unwrap_or_else(|| Belief::new(game, hint(self, clock)));
        let known = self.study(game, clock, |solver, known, clock| {
            solver.pursue(game, aim, &mut belief, known, clock)
        });
        if self.unfinished.is_some() {
            self.beliefs.insert((place, aim), belief);
        }
        known
    }

    /// Lets `search` add to what is known of a position, and gives all that then is.
    pub(crate) fn study(
        &mut self,
        game: &Game,
        clock: &mut Clock,
        mut search: impl FnMut(&mut Solver, &mut Known, &mut Clock) -> Result<(), Stopped>,
    ) -> Result<Known, EngineError> {
        let remembers = matches!(self.keep, Keep::Moves(_));
        let place = Place::of(game);
        let lacks_room = self.solver().is_half_full() || !self.solver().keeps_plans();
        // A new store would undo the work of a search that is only going on.
        if remembers && lacks_room && self.unfinished != Some(place) {
            self.renew(game, self.keep)?;
        }
        let mut known = self.recall(game);
        loop {
            // Being stopped by the limit is a usual end, and leaves what was proved in `known`.
            let solver = self.solver.as_mut().expect("it has turned to a game");
            self.unfinished = search(solver, &mut known, clock).is_err().then_some(place);
            if !(remembers && clock.is_halted()) {
                break;
            }
            // This strategy is too large to keep, but that it exists can still be proved.
            known.drop_plans(game.to_move());
            self.renew(game, Keep::Nothing)?;
            clock.resume();
        }
        self.proved.insert(place, known.clone());
        match clock.is_halted() {
            true => Err(EngineError::ProofOutgrewMemory(self.resources.memory_mb())),
            false => self.unless_interrupted(known, clock),
        }
    }

    pub(crate) fn unless_interrupted<T>(&self, result: T, clock: &Clock) -> Result<T, EngineError> {
        if self.answers_when_interrupted { Ok(result) } else { clock.finish(result) }
    }

    fn keeps_proofs(&self) -> bool {
        matches!(self.keep, Keep::Proofs(_))
    }

    /// A proof of what is known, if it keeps proofs. It has not been checked.
    pub(crate) fn proof(&self, game: &Game, known: &Known) -> Result<Option<Proof>, EngineError> {
        let export =
            || Proof::unchecked(self.solver().export(game, known), game.clone(), Bounds::of(known));
        self.keeps_proofs().then(export).transpose()
    }
}
