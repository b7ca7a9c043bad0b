//! Running a hill in pieces, so that a caller can answer for scripted ants, or stop, between them.

use virants_base::memory;

use super::accelerators::{Accelerators, MOST_TURNS};
use super::ending::{self, Goal};
use super::plain::{Stage, Turn, take_move};
use super::{Ant, Anthill, Duty, Endless, HillError, Pause, Throw, Until};
use crate::Place;

/// Turns between two breaths: about a millisecond of free walking, or 30 ms of fighting.
const TURNS_PER_BREATH: u64 = MOST_TURNS;
/// More rounds than are fought between two pauses. A log shorter than this is too small to matter.
const LOG_ROOM: usize = 1 << 20;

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
    turn: Turn,
    /// How many ants had been born at the last pause.
    births: usize,
}

impl Work {
    fn new(task: Task) -> Self {
        Self { task, turn: Turn::default(), births: usize::MAX }
    }

    /// One tick, however few ants there are.
    pub fn step(hill: &Anthill) -> Self {
        Self::new(Task::Ticks(Goal::new(hill, Some(1), None)))
    }

    /// Ticks until the run is [over](Anthill::is_over), or `max_ticks` more have passed.
    pub fn run(hill: &Anthill, max_ticks: Option<u64>, until: Until) -> Self {
        Self::new(Task::Ticks(Goal::new(hill, max_ticks, Some(until))))
    }

    /// The next `ticks` of a run with no limit. Unlike a limited run, it may stop in a stalemate,
    /// or be cut short.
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
    pub fn run(&mut self, max_ticks: Option<u64>) -> Result<(), HillError> {
        self.run_until(max_ticks, Until::OneAnt)
    }

    /// Does all of [`Work::run`] for a hill of native ants.
    pub fn run_until(&mut self, max_ticks: Option<u64>, until: Until) -> Result<(), HillError> {
        self.finish(Work::run(self, max_ticks, until))
    }

    /// Does all of some work.
    ///
    /// # Panics
    /// If a scripted ant must choose: such a hill needs [`proceed`](Self::proceed).
    pub fn finish(&mut self, mut work: Work) -> Result<(), HillError> {
        loop {
            match self.proceed(&mut work)? {
                Pause::Done => return Ok(()),
                Pause::Breath => {}
                question => panic!("nobody is here to answer {question:?}"),
            }
        }
    }

    /// Whether what a run waits for has come, or for one with no limit, never can.
    pub fn is_over(&mut self, until: Until, is_unlimited: bool) -> bool {
        ending::is_over(self, until, is_unlimited)
    }

    /// The ant whose turn is next, unless `last_tick` has ended. A tick is begun if none is under
    /// way, and ants that were born since there were `births` in all have no turn in it.
    pub fn next_up(&mut self, last_tick: u64, births: usize) -> Option<Ant> {
        let Self { colony, tick, accelerators, .. } = self;
        tick.excuse_newborn(births);
        if tick.cursor.is_none() && colony.tick < last_tick {
            colony.forget_vacancies();
            accelerators.begin_tick_for_plain_turns(colony, tick);
        }
        tick.skip_the_dead(colony);
        let cursor = tick.cursor.filter(|_| colony.tick <= last_tick)?;
        Some(tick.order[cursor.next])
    }

    /// Does some of the work.
    #[inline]
    pub fn proceed(&mut self, work: &mut Work) -> Result<Pause, HillError> {
        // Most pauses are for the next throw of the same fight.
        if let Some(fight) = &mut work.turn.fight
            && let Some(question) = fight.go_on(&mut self.colony)
        {
            self.colony.ants.record_defeats();
            return Ok(question);
        }
        self.proceed_to_new_pause(work)
    }

    fn proceed_to_new_pause(&mut self, work: &mut Work) -> Result<Pause, HillError> {
        if self.log().len() >= LOG_ROOM {
            memory::reserve(&mut self.colony.log.rounds, LOG_ROOM, "so long a log of rounds")?;
        }
        if self.lives().len() > work.births {
            self.tick.excuse_newborn(work.births);
        }
        work.births = self.lives().len();
        let pause = match self.tell_a_loser(work) {
            None => self.do_task(work),
            duty => Ok(duty),
        };
        self.accelerators.loners.report(&mut self.colony);
        self.colony.ants.record_defeats();
        Ok(pause?.or_else(|| self.tell_a_loser(work)).unwrap_or(Pause::Done))
    }

    #[inline]
    fn do_task(&mut self, work: &mut Work) -> Result<Option<Pause>, Endless> {
        let pause = match work.task {
            Task::Ticks(goal) => return self.run_ticks(goal, work),
            Task::Turn => {
                let pause = self.tick.take_turn(&mut self.colony, &mut work.turn);
                if pause.is_none() {
                    self.tick.skip_the_dead(&self.colony);
                }
                pause
            }
            Task::Move(ant) => {
                self.accelerators.calm.disturb();
                take_move(&mut self.colony, ant, None)
            }
            Task::Play(ant) => work.turn.take_fights(&mut self.colony, ant),
            Task::Nothing => None,
        };
        if pause.is_none() {
            work.task = Task::Nothing;
        }
        Ok(pause)
    }

    fn run_ticks(&mut self, mut goal: Goal, work: &mut Work) -> Result<Option<Pause>, Endless> {
        self.colony.forget_vacancies();
        let mut breath = self.effort() + TURNS_PER_BREATH;
        while self.finished_ticks() < goal.last_tick {
            if self.effort() >= breath {
                return Ok(Some(Pause::Breath));
            }
            if self.tick.cursor.is_none() {
                let ticks = goal.ticks_left(self)?;
                if ticks == 0 {
                    break;
                }
                let loners = self.accelerators.begin_tick(&mut self.colony, &mut self.tick, ticks);
                // Loners' turns are quick, and each breath has to record where they all are.
                breath += loners * 31 / 32;
                // Even a tick with no turn in it takes time.
                breath -= 1;
            }
            let pause = Accelerators::take_turns(&mut self.colony, &mut self.tick, &mut work.turn);
            if let Some(pause) = pause.or_else(|| self.tell_a_loser(work)) {
                return Ok(Some(pause));
            }
        }
        Ok(None)
    }

    /// The time spent so far, in turns. Long fights and far sights count too.
    #[inline(always)]
    fn effort(&self) -> u64 {
        self.colony.turns + self.log().len() as u64 + self.colony.looks
    }

    /// Losers are told between fights, when the hill may be changed.
    #[inline(always)]
    fn tell_a_loser(&mut self, work: &Work) -> Option<Pause> {
        let untold = &mut self.colony.ants.untold;
        let is_due = !untold.is_empty() && work.turn.fight.is_none();
        is_due.then(|| Pause::Duty(untold.remove(0), Duty::Destroy))
    }

    /// Answers [`Pause::Move`].
    #[inline]
    pub fn answer_move(&mut self, work: &mut Work, ant: Ant, to: Place) -> Result<(), HillError> {
        self.move_to(ant, to)?;
        match (work.task, &mut self.tick.cursor) {
            (Task::Ticks(_) | Task::Turn, Some(cursor)) => cursor.stage = Stage::Fight,
            _ => work.task = Task::Nothing,
        }
        Ok(())
    }

    /// Answers [`Pause::Throw`].
    #[inline]
    pub fn answer_throw(&mut self, work: &mut Work, throw: Throw) {
        if let Some(fight) = &mut work.turn.fight {
            fight.answer(throw);
        }
    }
}
