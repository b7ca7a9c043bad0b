//! The outlines of a solver: it works on the latest in turn, and keeps those that are unfinished.

use virants_virus::Board;
use virants_virus::vector::Simd;

use super::appraisal::Appraisal;
use super::layout::Outline;
use super::rival::{DecideLemma, Rival};
use super::schedule::Means;
use super::task::{Report, Task};
use crate::clock::Stopped;
use crate::solver::search::{Attempt, Caution, Searcher};
use crate::solver::strategy::{Strategy, StrategyWriter};
use crate::solver::tuning::KEPT_OUTLINES;
use crate::solver::workers::{Agenda, SearchJob, Workers};

/// What a lemma takes, with its share of the lists that it passes through.
const BYTES_PER_LEMMA: usize = 704;

/// The unfinished outlines, latest first, so that work on one can go on later.
#[derive(Debug)]
pub(in crate::solver) struct OutlineCache {
    /// In lemmas, for all together.
    capacity: usize,
    outlines: Vec<Outline>,
    rival: Option<Rival>,
}

impl OutlineCache {
    pub fn new(board: &Board, bytes: usize) -> Self {
        Self { capacity: bytes / BYTES_PER_LEMMA, outlines: Vec::new(), rival: Rival::on(board) }
    }

    pub fn has_rival(&self) -> bool {
        self.rival.is_some()
    }

    pub fn clear(&mut self) {
        self.outlines.clear();
    }

    /// Works on some roots in turn, until one is proved or fails, and tells which. So little work is
    /// lost if they were only needed together.
    pub fn attempt(
        &mut self,
        roots: &[Appraisal],
        caution: Caution,
        workers: &mut Workers,
    ) -> Result<(usize, Option<Strategy>), Stopped> {
        for root in roots.iter().rev() {
            let outline = match self.outlines.iter().position(|kept| kept.is_for(root, caution)) {
                Some(at) => self.outlines.remove(at),
                None => Outline::new(*root, caution),
            };
            self.outlines.insert(0, outline);
        }
        self.outlines.truncate(KEPT_OUTLINES);
        let means = Means {
            tuning: workers.tuning,
            threads: workers.clock.threads,
            room: 0,
            keeps_joins: workers.shared.keeps_joins(),
        };
        let mut turns = Turns { cache: self, roots, means, decision: None };
        workers.share(&mut turns)?;
        if let Some(decision) = turns.decision {
            self.outlines.remove(0);
            return Ok((0, decision.found()));
        }
        let at = turns.ended().expect("the work ends with an outline");
        let outline = self.outlines.remove(at);
        if outline.has_failed() {
            return Ok((at, None));
        }
        let (_, mut writer) = workers.shared.open();
        let strategy = outline.assemble(&mut writer).ok_or_else(|| workers.clock.halt())?;
        Ok((at, Some(strategy)))
    }

    /// For how many more lemmas there is memory. All but the latest few outlines give way first.
    fn room(&mut self, latest: usize) -> usize {
        while self.outlines.len() > latest && 2 * self.lemmas() > self.capacity {
            self.outlines.pop();
        }
        self.capacity.saturating_sub(self.lemmas())
    }

    fn lemmas(&self) -> usize {
        self.outlines.iter().map(Outline::lemmas).sum()
    }
}

/// The work on the latest outlines. The one that is behind has the next turn.
struct Turns<'a> {
    cache: &'a mut OutlineCache,
    roots: &'a [Appraisal],
    means: Means<'a>,
    /// How the rival has decided the first root.
    decision: Option<Attempt<Strategy>>,
}

enum Turn {
    /// The place of an outline, and a task of it.
    Outline(usize, Task),
    Rival(Box<DecideLemma>),
}

impl Turns<'_> {
    fn ended(&self) -> Option<usize> {
        self.cache.outlines[..self.roots.len()].iter().position(Outline::has_ended)
    }
}

impl Agenda for Turns<'_> {
    type Task = Turn;

    fn take(&mut self) -> Option<Turn> {
        if self.is_done() {
            return None;
        }
        if let Some(job) = self.cache.rival.as_mut().and_then(|rival| rival.take(&self.roots[0])) {
            return Some(Turn::Rival(Box::new(job)));
        }
        let count = self.roots.len();
        let means = Means { room: self.cache.room(count), ..self.means };
        let outlines = &mut self.cache.outlines;
        let behind = (0..count).min_by_key(|&at| outlines[at].progress())?;
        let mut order = (behind..count).chain(0..behind);
        order.find_map(|at| Some(Turn::Outline(at, outlines[at].take(means)?)))
    }

    fn is_done(&self) -> bool {
        self.decision.is_some() || self.ended().is_some()
    }

    fn hand_in(
        &mut self,
        turn: Turn,
        report: Option<Report>,
        nodes: u64,
        writer: &mut StrategyWriter,
    ) -> Option<()> {
        let rival = self.cache.rival.as_mut();
        let Turn::Outline(at, task) = turn else {
            rival.expect("it had a turn").hand_in(nodes);
            if let Some(Report::Proved(attempts)) = report {
                self.decision = Some(attempts[0]);
            }
            return Some(());
        };
        if let Some(rival) = rival {
            rival.note_outline_work(nodes);
        }
        self.cache.outlines[at].hand_in(task, report, nodes, writer)
    }
}

impl SearchJob for Turn {
    type Output = Report;

    #[inline(always)]
    fn run<S: Simd>(&self, searcher: &mut Searcher<S>) -> Result<Report, Stopped> {
        match self {
            Self::Outline(_, task) => task.run(searcher),
            Self::Rival(job) => Ok(Report::Proved(vec![job.run(searcher)?])),
        }
    }
}
