//! Whose task a thread takes next: that of one of the outlines in hand, or of their rival.

use virants_virus::Color;
use virants_virus::vector::Simd;

use super::appraisal::Appraisal;
use super::expand::Assist;
use super::layout::Outline;
use super::rival::{Rival, RivalTurn, Standing};
use super::schedule::Means;
use super::task::{Report, Task, Work};
use crate::Activity;
use crate::clock::Stopped;
use crate::solver::search::Searcher;
use crate::solver::strategy::StrategyWriter;
use crate::solver::workers::{Agenda, SearchJob};

pub(super) struct Turns<'a> {
    roots: &'a [Appraisal],
    /// One for each root, and then older ones.
    outlines: &'a mut Vec<Outline>,
    rival: Option<&'a mut Rival>,
    /// The rival's, with the first root.
    pub standing: Standing,
    /// What there is while the outlines are empty.
    means: Means<'a>,
}

pub(super) enum Turn {
    /// The place of an outline, and a task of it.
    Outline(usize, Task),
    Rival(Box<RivalTurn>),
    Assist(Box<Assist>),
}

pub(super) enum TurnReport {
    Outline(Report),
    Rival(Standing),
    Assisted,
}

impl<'a> Turns<'a> {
    pub fn new(
        roots: &'a [Appraisal],
        outlines: &'a mut Vec<Outline>,
        rival: Option<&'a mut Rival>,
        means: Means<'a>,
    ) -> Self {
        Self { roots, outlines, rival, standing: Standing::Trying(None), means }
    }

    /// The place of a root that is proved or has failed.
    pub fn ended(&self) -> Option<usize> {
        match self.standing {
            Standing::Trying(_) => {
                self.outlines[..self.roots.len()].iter().position(Outline::has_ended)
            }
            _ => Some(0),
        }
    }

    /// The move with which the mover may yet get its way at the first root. The rival's word is the
    /// surer, and it has one whichever side is the prover.
    pub fn prospect(&self) -> Option<Color> {
        match self.standing {
            Standing::Trying(Some(color)) => Some(color),
            _ => self.outlines[0].first_move(),
        }
    }

    /// For how many more lemmas there is memory. The older outlines give way first.
    fn room(&mut self) -> usize {
        let lemmas = |outlines: &[Outline]| outlines.iter().map(Outline::lemmas).sum::<usize>();
        while self.outlines.len() > self.roots.len() && 2 * lemmas(self.outlines) > self.means.room
        {
            self.outlines.pop();
        }
        self.means.room.saturating_sub(lemmas(self.outlines))
    }
}

impl Agenda for Turns<'_> {
    type Task = Turn;

    /// The outline that is behind goes first.
    fn take(&mut self) -> Option<Turn> {
        if self.is_done() {
            return None;
        }
        if let Some(turn) = self.rival.as_mut().and_then(|rival| rival.take(&self.roots[0])) {
            return Some(Turn::Rival(Box::new(turn)));
        }
        let means = Means { room: self.room(), ..self.means };
        let count = self.roots.len();
        let behind = (0..count).min_by_key(|&at| self.outlines[at].progress())?;
        let mut order = (behind..count).chain(0..behind);
        let task = order.find_map(|at| Some(Turn::Outline(at, self.outlines[at].take(means)?)));
        task.or_else(|| {
            let assist = self.outlines[..count].iter_mut().find_map(Outline::assist)?;
            Some(Turn::Assist(Box::new(assist)))
        })
    }

    fn is_done(&self) -> bool {
        self.ended().is_some()
    }

    fn activity(turn: &Turn) -> Activity {
        match turn {
            Turn::Outline(_, Task { work: Work::Join(_), .. }) => Activity::Join,
            Turn::Outline(_, Task { work: Work::Prove(_), .. }) => Activity::Leaves,
            Turn::Rival(_) => Activity::Rival,
            _ => Activity::Expand,
        }
    }

    fn hand_in(
        &mut self,
        turn: Turn,
        report: Option<TurnReport>,
        nodes: u64,
        writer: &mut StrategyWriter,
    ) -> Option<()> {
        match turn {
            Turn::Outline(at, task) => {
                if let Some(rival) = &mut self.rival {
                    rival.note_outline_work(nodes);
                }
                let report = match report {
                    Some(TurnReport::Outline(report)) => Some(report),
                    _ => None,
                };
                self.outlines[at].hand_in(task, report, nodes, writer)
            }
            Turn::Rival(_) => {
                if let Some(rival) = &mut self.rival {
                    rival.hand_in(nodes);
                }
                // A turn that the clock cut short at once tells less than the one before.
                if let Some(TurnReport::Rival(standing)) = report
                    && !matches!(standing, Standing::Trying(None))
                {
                    self.standing = standing;
                }
                Some(())
            }
            Turn::Assist(_) => Some(()),
        }
    }
}

impl SearchJob for Turn {
    type Output = TurnReport;

    #[inline(always)]
    fn run<S: Simd>(&self, searcher: &mut Searcher<S>) -> Result<TurnReport, Stopped> {
        Ok(match self {
            Self::Outline(_, task) => TurnReport::Outline(task.run(searcher)?),
            Self::Rival(turn) => TurnReport::Rival(turn.run(searcher)),
            Self::Assist(assist) => {
                assist.run(searcher);
                TurnReport::Assisted
            }
        })
    }
}
