//! Running a hill in pieces, so that a caller can answer for scripted ants, or stop, between them.

use virants_jobs::memory::{self, OutOfMemory};

use crate::calm::Calm;
use crate::fight::Fight;
use crate::tick::Stage;
use crate::{Ant, Anthill, HillError, Place, Throw};

/// More rounds than are fought between two pauses. A log shorter than this is too small to matter.
const LOG_ROOM: usize = 1 << 20;

/// Why [`Anthill::proceed`] returned. The hill is whole at each of these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The work is finished.
    Done,
    /// A few milliseconds have been spent; call again to go on.
    Breath,
    /// Call [`Anthill::answer_move`] with one of these free cells.
    Move(Ant, Vec<Place>),
    /// Call [`Anthill::answer_throw`] with the ant's throw against these opponents.
    Throw(Ant, Vec<Ant>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Task {
    Ticks { until: u64, survivors: Option<usize> },
    Move(Ant),
    Play(Ant),
    Nothing,
}

/// Something that a hill has been asked to do. The hill must not be changed otherwise while its
/// work is kept. Dropping the work leaves any unfinished tick to the next, and a fight that was
/// waiting for a throw then starts over.
#[derive(Clone, Debug)]
pub struct Work {
    pub(crate) task: Task,
    pub(crate) fight: Option<Fight>,
}

impl Work {
    fn new(task: Task) -> Self {
        Self { task, fight: None }
    }

    /// One tick, however few ants there are.
    pub fn step(hill: &Anthill) -> Self {
        Self::new(Task::Ticks { until: hill.finished_ticks() + 1, survivors: None })
    }

    /// Ticks until at most one ant is left, or `max_ticks` more have passed.
    pub fn run(hill: &Anthill, max_ticks: Option<u64>) -> Self {
        let until = hill.finished_ticks().saturating_add(max_ticks.unwrap_or(u64::MAX));
        Self::new(Task::Ticks { until, survivors: Some(1) })
    }

    /// One ant's move, outside any tick.
    pub fn wander(ant: Ant) -> Self {
        Self::new(Task::Move(ant))
    }

    /// One ant's fights, outside any tick.
    pub fn play(ant: Ant) -> Self {
        Self::new(Task::Play(ant))
    }
}

impl Anthill {
    /// Runs a hill of native ants until at most one is left, or for `max_ticks` more ticks.
    ///
    /// # Panics
    /// If a scripted ant must choose: such a hill needs [`proceed`](Self::proceed).
    pub fn run(&mut self, max_ticks: Option<u64>) -> Result<(), OutOfMemory> {
        let mut work = Work::run(self, max_ticks);
        loop {
            match self.proceed(&mut work)? {
                Pause::Done => return Ok(()),
                Pause::Breath => {}
                question => panic!("nobody is here to answer {question:?}"),
            }
        }
    }

    /// Does some of the work.
    pub fn proceed(&mut self, work: &mut Work) -> Result<Pause, OutOfMemory> {
        if self.state.log.len() >= LOG_ROOM {
            memory::reserve(&mut self.state.log, LOG_ROOM, "so long a log of rounds")?;
        }
        let pause = match work.task {
            Task::Ticks { until, survivors } => Some(self.run_ticks(until, survivors, work)),
            Task::Move(ant) => {
                self.state.calm = Calm::default();
                self.take_move(ant)
            }
            Task::Play(ant) => self.take_fights(ant, work),
            Task::Nothing => None,
        };
        self.record_loners();
        self.record_defeats();
        Ok(pause.unwrap_or(Pause::Done))
    }

    /// Answers [`Pause::Move`].
    pub fn answer_move(&mut self, work: &mut Work, ant: Ant, to: Place) -> Result<(), HillError> {
        self.move_to(ant, to)?;
        match (work.task, &mut self.state.cursor) {
            (Task::Ticks { .. }, Some(cursor)) => cursor.stage = Stage::Fight,
            _ => work.task = Task::Nothing,
        }
        Ok(())
    }

    /// Answers [`Pause::Throw`].
    pub fn answer_throw(&mut self, work: &mut Work, throw: Throw) {
        if let Some(fight) = work.fight.as_mut().filter(|f| f.throws.len() < f.ring.len()) {
            fight.throws.push(throw);
        }
    }

    pub(crate) fn take_move(&mut self, ant: Ant) -> Option<Pause> {
        let free = self.field.free_around(self.position(ant)?);
        if free.is_empty() {
            return None;
        }
        if self.state.lives[ant.index()].hooks.moves {
            return Some(Pause::Move(ant, free.to_vec()));
        }
        let to = free[self.state.stream.below(free.len())];
        self.relocate(ant, self.field.shape.spot(to));
        None
    }

    pub(crate) fn take_fights(&mut self, ant: Ant, work: &mut Work) -> Option<Pause> {
        let mut fight = work.fight.take().unwrap_or_else(|| self.begin_fight(ant));
        let thrower = self.fight(&mut fight)?;
        let opponents = fight.ring.iter().copied().filter(|&other| other != thrower).collect();
        work.fight = Some(fight);
        Some(Pause::Throw(thrower, opponents))
    }
}
