//! Two plies of an outline: a move for the prover, and the lemmas that the replies leave. A sketch
//! suggests them.

use virants_virus::Color;
use virants_virus::vector::Simd;

use super::appraisal::{Appraisal, appraise};
use super::lemma::Lemma;
use crate::clock::Stopped;
use crate::key::Key;
use crate::solver::search::{AndOr, Attempt, Caution, Searcher, Sketch, Suggestion, Target};
use crate::solver::workers::SearchJob;

pub(super) struct Expansion {
    /// `None` if the opponent is to move.
    pub color: Option<Color>,
    /// Enough moves to fill the pockets that the prover's move makes.
    pub fill: u16,
    pub replies: Vec<MergedReply>,
}

/// Some of the opponent's colors as one move, and what that leaves.
pub(super) struct MergedReply {
    pub colors: u8,
    pub key: Key,
    pub appraisal: Appraisal,
}

/// An earlier expansion that did not hold.
pub(super) struct Retraction {
    pub color: Option<Color>,
    /// Those of its lemmas that failed, and what they seemed to cost.
    pub failures: Vec<(Lemma, f32)>,
}

/// Finds an expansion of a lemma, or else says what it seems to cost.
pub(super) struct ExpandLemma {
    pub appraisal: Appraisal,
    pub budget: f32,
    pub caution: Caution,
    pub retraction: Option<Retraction>,
}

impl ExpandLemma {
    /// Corrects the sketches by what was retracted, and asks one.
    #[inline(always)]
    fn ask<S: Simd>(
        &self,
        searcher: &mut Searcher<S>,
        sketch: &mut Sketch,
    ) -> Result<Attempt<Suggestion>, Stopped> {
        let Appraisal { lemma, advice, .. } = &self.appraisal;
        if let Some(Retraction { color, failures }) = &self.retraction {
            overrule(searcher, sketch, lemma, None);
            let (waiting, _) = play(searcher, lemma, *color);
            overrule(searcher, sketch, &waiting, None);
            for (failure, cost) in failures {
                overrule(searcher, sketch, failure, Some(*cost));
            }
        }
        let position = lemma.draft(searcher.estimator.simd).position;
        let search = AndOr { searcher, mode: sketch };
        search.start(&position, lemma.proving, lemma.goal(), self.budget, *advice)
    }
}

impl SearchJob for ExpandLemma {
    type Output = Attempt<Expansion>;

    #[inline(always)]
    fn run<S: Simd>(&self, searcher: &mut Searcher<S>) -> Result<Self::Output, Stopped> {
        let simd = searcher.estimator.simd;
        let grid = searcher.estimator.grid;
        let lemma = &self.appraisal.lemma;
        let mut sketch = Sketch::new(self.caution);
        let suggestion = match self.ask(searcher, &mut sketch)? {
            Attempt::Found(suggestion) => suggestion,
            Attempt::Costs(cost) => return Ok(Attempt::Costs(cost)),
        };

        let (waiting, fill) = play(searcher, lemma, suggestion.color);
        let line = self.appraisal.advice.line;
        let line = suggestion.color.map_or(line, |color| line.after(1 << color.index()));
        let mut replies = Vec::new();
        if waiting.need > 0 {
            // The proof rests on these checks, and on nothing else that the sketch says.
            let draft = waiting.draft(simd);
            let mut unanswered = grid.colors_in(draft.position.mine);
            assert!(!waiting.proving && unanswered != 0, "a sketch moves while the need is open");
            for colors in suggestion.groups.masks() {
                unanswered &= !colors;
                let next = draft.after(&grid, draft.position.merged_gain(&grid, colors));
                let mut appraisal = appraise(searcher, &next, self.caution, Some(&sketch))?;
                appraisal.advice.line = line.after(colors);
                replies.push(MergedReply { colors, key: appraisal.lemma.key(simd), appraisal });
            }
            assert!(unanswered == 0, "a sketch answers every color");
        }
        Ok(Attempt::Found(Expansion { color: suggestion.color, fill, replies }))
    }
}

/// The lemma after the prover's move, if it makes one, and the moves to fill its new pockets.
#[inline(always)]
fn play<S: Simd>(searcher: &mut Searcher<S>, lemma: &Lemma, color: Option<Color>) -> (Lemma, u16) {
    let Some(color) = color else { return (*lemma, 0) };
    let grid = &searcher.estimator.grid;
    let before = lemma.draft(searcher.estimator.simd);
    let draft = before.after(grid, before.position.gain(grid, color));
    draft.lemma(&searcher.estimator.settle(&draft.position))
}

#[inline(always)]
fn overrule<S: Simd>(searcher: &Searcher<S>, sketch: &Sketch, lemma: &Lemma, cost: Option<f32>) {
    let position = lemma.draft(searcher.estimator.simd).position;
    let colors = searcher.estimator.grid.colors_in(position.mine);
    let target = Target { proving: lemma.proving, colors, cells: lemma.cells, need: lemma.need };
    sketch.overrule(searcher.tables, &position, target, cost);
}
