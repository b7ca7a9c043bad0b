//! Running a hill in pieces, so that a caller can answer for scripted ants, or stop, between them.

use arrayvec::ArrayVec;
use virants_base::memory::{self, OutOfMemory};

use super::accelerators::Calm;
use super::ending::Goal;
use super::fight::Fight;
use super::tick::Stage;
use super::{Ant, Anthill, HillError, Place, Throw, Until};

/// Turns between two breaths: about a millisecond of free walking, or 30 ms of fighting.
pub(super) const TURNS_PER_BREATH: u64 = 1 << 18;
/// More rounds than are fought between two pauses. A log shorter than this is too small to matter.
const LOG_ROOM: usize = 1 << 20;

/// Why [`Anthill::proceed`] returned. The hill is whole at each of these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The work is finished.
    Done,
    /// A few milliseconds have been spent; call again to go on.
    Breath,
    /// Call [`Anthill::answer_move`] with one of these free cells, or the ant's own.
    Move(Ant, ArrayVec<Place, 8>),
    /// Call [`Anthill::answer_throw`] with the ant's throw against these opponents.
    Throw(Ant, ArrayVec<Ant, 8>),
    /// Have a scripted ant do this itself, and go on. It may change the hill, but not tick it.
    Duty(Ant, Duty),
}

/// One of the exercise's functions of an ant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Duty {
    Move,
    Play,
    Destroy,
}

#[derive(Clone, Copy, Debug)]
enum Task {
    Ticks(Goal),
    Turn,
    Move(Ant),
    Play(Ant),
    Nothing,
}

/// Something that a hill has been asked to do. While its work is kept, the hill may be changed
/// only at a [`Pause::Duty`]. Dropping the work leaves any unfinished tick to the next, and a fight
/// that was waiting for a throw then starts over.
#[derive(Clone, Debug)]
pub struct Work {
    task: Task,
    pub(super) fight: Option<Fight>,
    /// The most ants that there have been in this turn.
    pub(super) crowd: usize,
    /// How many ants had been born at the last pause.
    births: usize,
}

impl Work {
    fn new(task: Task) -> Self {
        Self { task, fight: None, crowd: 0, births: usize::MAX }
    }

    /// One tick, however few ants there are.
    pub fn step(hill: &Anthill) -> Self {
        Self::new(Task::Ticks(Goal::new(hill, Some(1), None)))
    }

    /// Ticks until the run is [over](Anthill::is_over), or `max_ticks` more have passed.
    pub fn run(hill: &Anthill, max_ticks: Option<u64>, until: Until) -> Self {
        Self::new(Task::Ticks(Goal::new(hill, max_ticks, Some(until))))
    }

    /// The next `ticks` of a run with no limit. Unlike a limited run, it ends in a stalemate.
    pub fn part_of_run(hill: &Anthill, ticks: u64, until: Until) -> Self {
        Self::new(Task::Ticks(Goal::new(hill, Some(ticks), Some(until)).unlimited()))
    }

    /// The turn of the ant that [`Anthill::next_up`] named.
    pub fn turn() -> Self {
        Self::new(Task::Turn)
    }

    /// One ant's move, outside its turn or within it.
    pub fn wander(ant: Ant) -> Self {
        Self::new(Task::Move(ant))
    }

    /// One ant's fights, likewise.
    pub fn play(ant: Ant) -> Self {
        Self::new(Task::Play(ant))
    }
}

impl Anthill {
    /// Runs a hill of native ants until at most one is left, or for `max_ticks` more ticks.
    pub fn run(&mut self, max_ticks: Option<u64>) -> Result<(), OutOfMemory> {
        self.run_until(max_ticks, Until::OneAnt)
    }

    /// Does all of [`Work::run`] for a hill of native ants.
    pub fn run_until(&mut self, max_ticks: Option<u64>, until: Until) -> Result<(), OutOfMemory> {
        self.finish(Work::run(self, max_ticks, until))
    }

    /// Does all of some work.
    ///
    /// # Panics
    /// If a scripted ant must choose: such a hill needs [`proceed`](Self::proceed).
    pub fn finish(&mut self, mut work: Work) -> Result<(), OutOfMemory> {
        loop {
            match self.proceed(&mut work)? {
                Pause::Done => return Ok(()),
                Pause::Breath => {}
                question => panic!("nobody is here to answer {question:?}"),
            }
        }
    }

    /// How many ticks have ended.
    pub fn finished_ticks(&self) -> u64 {
        self.state.tick - u64::from(self.state.cursor.is_some())
    }

    /// The ant whose turn is next, unless `last_tick` has ended. A tick is begun if none is under
    /// way, and ants that were born since there were `births` in all have no turn in it.
    pub fn next_up(&mut self, last_tick: u64, births: usize) -> Option<Ant> {
        self.excuse_newborn(births);
        if self.state.cursor.is_none() && self.state.tick < last_tick {
            self.begin_tick_slowly();
        }
        self.skip_the_dead();
        let cursor = self.state.cursor.filter(|_| self.state.tick <= last_tick)?;
        Some(self.state.order[cursor.next])
    }

    fn skip_the_dead(&mut self) {
        if let Some(cursor) = self.state.cursor {
            let waiting = self.state.order[cursor.next..].iter();
            match waiting.take_while(|&&ant| !self.is_alive(ant)).count() {
                0 => self.keep(cursor),
                dead => self.keep(cursor.at(cursor.next + dead, Stage::Begin)),
            }
        }
    }

    /// Does some of the work.
    #[inline]
    pub fn proceed(&mut self, work: &mut Work) -> Result<Pause, OutOfMemory> {
        // Most pauses are for the next throw of the same fight.
        if let Some(fight) = &mut work.fight
            && let Some(thrower) = self.fight(fight)
        {
            self.record_defeats();
            return Ok(Pause::Throw(thrower, self.opponents(thrower, &fight.ring)));
        }
        self.proceed_to_new_pause(work)
    }

    fn proceed_to_new_pause(&mut self, work: &mut Work) -> Result<Pause, OutOfMemory> {
        if self.state.log.len() >= LOG_ROOM {
            memory::reserve(&mut self.state.log, LOG_ROOM, "so long a log of rounds")?;
        }
        if self.state.lives.len() > work.births {
            self.excuse_newborn(work.births);
        }
        work.births = self.state.lives.len();
        let pause = self.tell_a_loser(work).or_else(|| self.do_task(work));
        let pause = pause.or_else(|| self.tell_a_loser(work));
        self.record_loners();
        self.record_defeats();
        Ok(pause.unwrap_or(Pause::Done))
    }

    #[inline]
    fn do_task(&mut self, work: &mut Work) -> Option<Pause> {
        let pause = match work.task {
            Task::Ticks(goal) => return self.run_ticks(goal, work),
            Task::Turn => {
                let mut cursor = self.state.cursor?;
                let pause = self.take_turn(&mut cursor, work);
                self.keep(cursor);
                pause.or_else(|| {
                    self.skip_the_dead();
                    None
                })
            }
            Task::Move(ant) => {
                self.state.calm = Calm::default();
                self.take_move(ant, None)
            }
            Task::Play(ant) => self.take_fights(ant, work),
            Task::Nothing => None,
        };
        if pause.is_none() {
            work.task = Task::Nothing;
        }
        pause
    }

    fn run_ticks(&mut self, mut goal: Goal, work: &mut Work) -> Option<Pause> {
        // The inner loop does not keep these up to date.
        (self.free_spots, self.free_ids) = (None, None);
        let mut breath = self.effort() + TURNS_PER_BREATH;
        while self.finished_ticks() < goal.last_tick {
            if self.effort() >= breath {
                return Some(Pause::Breath);
            }
            if self.state.cursor.is_none() {
                if goal.is_met(self) {
                    break;
                }
                // Loners' turns are quick, and each breath has to record where they all are.
                breath += self.begin_tick_quickly(goal.last_tick - self.state.tick) * 31 / 32;
                // Even a tick with no turn in it takes time.
                breath -= 1;
            }
            let Some(mut cursor) = self.state.cursor else { continue };
            if self.may_walk_freely(&cursor) {
                cursor = self.walk_freely(cursor);
                if cursor.stage == Stage::Begin {
                    self.keep(cursor);
                    continue;
                }
            }
            let has_turn = cursor.next < self.state.order.len();
            let pause = if has_turn { self.take_turn(&mut cursor, work) } else { None };
            self.keep(cursor);
            if let Some(pause) = pause.or_else(|| self.tell_a_loser(work)) {
                return Some(pause);
            }
        }
        None
    }

    /// The time spent so far, in turns. Long fights and far sights count too.
    #[inline(always)]
    fn effort(&self) -> u64 {
        self.state.turns + self.state.log.len() as u64 + self.looks
    }

    /// Losers are told between fights, when the hill may be changed.
    #[inline(always)]
    fn tell_a_loser(&mut self, work: &Work) -> Option<Pause> {
        let is_due = !self.state.untold.is_empty() && work.fight.is_none();
        is_due.then(|| Pause::Duty(self.state.untold.remove(0), Duty::Destroy))
    }

    /// Answers [`Pause::Move`].
    #[inline]
    pub fn answer_move(&mut self, work: &mut Work, ant: Ant, to: Place) -> Result<(), HillError> {
        self.move_to(ant, to)?;
        match (work.task, &mut self.state.cursor) {
            (Task::Ticks(_) | Task::Turn, Some(cursor)) => cursor.stage = Stage::Fight,
            _ => work.task = Task::Nothing,
        }
        Ok(())
    }

    /// Answers [`Pause::Throw`].
    #[inline]
    pub fn answer_throw(&mut self, work: &mut Work, throw: Throw) {
        if let Some(fight) = work.fight.as_mut().filter(|f| f.throws.len() < f.ring.len()) {
            fight.throws.push(throw);
        }
    }
}
