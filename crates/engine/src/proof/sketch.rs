//! One step of an outline: a move for the prover, and the lemmas that the replies leave.
//!
//! The step comes from a sketch, which is the proof search with one change: it takes for granted
//! any position that looks safe. So it spends its nodes on the lines that could fail, and what it
//! finds is only a suggestion.

use arrayvec::ArrayVec;
use virants_virus::Color;
use virants_virus::vector::Simd;

use super::cost::{Leads, Outlook, Task, singles};
use super::crew::Job;
use super::lemma::{Draft, Lemma};
use super::search::{Advice, Attempt, Search};
use super::split::Groups;
use super::table::Entry;
use crate::clock::Stopped;
use crate::key::Key;

/// How bold a sketch is. Each level asks for more cells to spare, and has its own table entries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Caution(pub u8);

/// The state of a search that is only a sketch.
pub(super) struct Sketch {
    pub caution: Caution,
    /// The first positions that it took for granted, which are mostly those that a step leaves.
    granted: ArrayVec<(Key, Leads), 8>,
}

/// A lemma, and how hard it looks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Appraisal {
    pub lemma: Lemma,
    /// Enough moves to fill the pockets that were dropped on the way to it.
    pub fill: u16,
    pub cost: f32,
    pub safe: bool,
    pub advice: Advice,
}

pub(super) struct Expansion {
    /// `None` if the opponent is to move.
    pub color: Option<Color>,
    /// Enough moves to fill the pockets that the prover's move makes.
    pub fill: u16,
    /// Each merged move of the opponent's, and what it leaves.
    pub replies: Vec<(u8, Key, Appraisal)>,
}

/// An earlier step that did not hold.
pub(super) struct Retraction<'a> {
    pub color: Option<Color>,
    /// Those of its lemmas that failed, and what they seemed to cost.
    pub failures: Vec<(&'a Lemma, f32)>,
}

/// Finds a step for a lemma, or else says what it seems to cost.
pub(super) struct Expand<'a> {
    pub appraisal: &'a Appraisal,
    pub budget: f32,
    pub caution: Caution,
    pub retraction: Option<Retraction<'a>>,
}

impl Job for Expand<'_> {
    type Output = Result<Expansion, f32>;
    const SHARED: bool = true;

    #[inline(always)]
    fn run<S: Simd>(&self, search: &mut Search<S>) -> Result<Self::Output, Stopped> {
        let (simd, grid, lemma) =
            (search.estimator.simd, search.estimator.grid, &self.appraisal.lemma);
        search.sketch = Some(Sketch { caution: self.caution, granted: ArrayVec::new() });
        if let Some(Retraction { color, failures }) = &self.retraction {
            search.overrule(lemma, None);
            let waiting = search.play(lemma, *color).0;
            search.overrule(&waiting, None);
            for &(failure, cost) in failures {
                search.overrule(failure, Some(cost));
            }
        }
        let step = match search.start(self.appraisal, self.budget)? {
            Attempt::Proved(proof) => proof.step,
            Attempt::Costs(cost) => return Ok(Err(cost)),
        };
        let (color, groups) =
            step.as_play().map_or((None, step), |(color, then)| (Some(color), then));
        let (waiting, fill) = search.play(lemma, color);
        let mut replies = Vec::new();
        if waiting.need > 0 {
            // The proof rests on these checks, and on nothing else that the sketch says.
            let draft = waiting.draft(simd);
            let mut left = grid.colors_in(draft.position.mine);
            assert!(!waiting.proving && left != 0, "a sketch has a move while the need is open");
            for number in 1..=5 {
                let group = Groups(groups.0 as u16).colors(number);
                if group != 0 {
                    left &= !group;
                    let next = draft.after(&grid, draft.position.merged_gain(&grid, group));
                    let appraisal = search.appraise(&next, self.caution);
                    replies.push((group, appraisal.lemma.key(simd), appraisal));
                }
            }
            assert!(left == 0, "a sketch answers every color");
        }
        Ok(Ok(Expansion { color, fill, replies }))
    }
}

impl<S: Simd> Search<'_, '_, S> {
    /// The lemma after the prover's move, if it makes one, and the moves to fill its new pockets.
    #[inline(always)]
    fn play(&mut self, lemma: &Lemma, color: Option<Color>) -> (Lemma, u16) {
        let Some(color) = color else { return (*lemma, 0) };
        let (draft, grid) = (lemma.draft(self.estimator.simd), &self.estimator.grid);
        self.settle_draft(&draft.after(grid, draft.position.gain(grid, color)))
    }

    /// Makes the sketch forget a position, but for a cost at which it has failed.
    #[inline(always)]
    fn overrule(&mut self, lemma: &Lemma, cost: Option<f32>) {
        let key = self.key(&lemma.draft(self.estimator.simd).position, lemma.proving);
        self.table(lemma.cells).update(key, 1 << 10, |entry: &mut Entry| {
            *entry = Entry::default();
            if let Some(cost) = cost {
                entry.learn(lemma.need as u16, Attempt::Costs(cost), Groups::default());
            }
        });
    }

    #[inline(always)]
    fn is_safe(&self, outlook: &Outlook, Caution(level): Caution) -> bool {
        outlook.spare >= (self.tuning.safe_doubts + 1.5 * f32::from(level)) * outlook.doubt
    }

    /// Whether this is a sketch and takes a position for granted, with the prover to move: it
    /// looks safe and within the budget, and has not turned out much dearer than it looks.
    #[inline(always)]
    pub fn grants(&mut self, key: Key, outlook: &Outlook, seen: &Entry, budget: f32) -> bool {
        let safe = self.sketch.as_ref().is_some_and(|sketch| self.is_safe(outlook, sketch.caution));
        let granted = safe && outlook.main_line <= budget && seen.cost <= 2.0 * outlook.main_line;
        if let Some(sketch) = self.sketch.as_mut().filter(|_| granted) {
            let _ = sketch.granted.try_push((key, outlook.leads));
        }
        granted
    }

    /// Settles and estimates a draft with the prover to move.
    #[inline(always)]
    pub fn appraise(&mut self, draft: &Draft<S>, caution: Caution) -> Appraisal {
        self.estimator.simd.vectorize(
            #[inline(always)]
            || {
                let (lemma, fill) = self.settle_draft(draft);
                let Lemma { need, cells, .. } = lemma;
                if need <= 0 || need > cells {
                    let cost = if need <= 0 { 0.0 } else { f32::INFINITY };
                    return Appraisal {
                        lemma,
                        fill,
                        cost,
                        safe: need <= 0,
                        advice: Advice::default(),
                    };
                }
                let open = lemma.draft(self.estimator.simd).position;
                let colors = self.estimator.grid.colors_in(open.mine);
                let task = Task { proving: true, colors, cells, need };
                let granted = self.sketch.as_ref().and_then(|sketch| {
                    let key = self.key(&open, true);
                    sketch.granted.iter().find(|granted| granted.0 == key)
                });
                let leads = match granted {
                    Some(&(_, leads)) => singles(leads),
                    None => {
                        self.clock.nodes += 1;
                        self.estimator.leads(task.sets())
                    }
                };
                let outlook = Outlook::new(&leads, task, self.tuning);
                let advice = Advice { leads: Some(outlook.leads), favorite: None };
                let safe = self.is_safe(&outlook, caution);
                Appraisal { lemma, fill, cost: outlook.main_line, safe, advice }
            },
        )
    }
}
