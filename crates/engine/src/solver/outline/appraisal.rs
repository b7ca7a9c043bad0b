//! How hard a lemma looks, and its proof by the depth-first search.

use virants_virus::vector::Simd;

use super::lemma::{Draft, Lemma};
use crate::clock::Stopped;
use crate::solver::search::{
    Advice, AndOr, Attempt, Caution, Exact, MoveCosts, Searcher, Sketch, Target, singles,
};
use crate::solver::strategy::Strategy;
use crate::solver::workers::SearchJob;

#[derive(Clone, Copy, Debug)]
pub(in crate::solver) struct Appraisal {
    pub lemma: Lemma,
    /// Enough moves to fill the pockets that were dropped on the way to it.
    pub fill: u16,
    pub cost: f32,
    /// Whether a sketch would take it for granted.
    pub is_safe: bool,
    pub advice: Advice,
}

/// Settles and estimates a draft with the prover to move. A sketch may have its estimate already.
#[inline(always)]
pub(super) fn appraise<S: Simd>(
    searcher: &mut Searcher<S>,
    draft: &Draft<S>,
    caution: Caution,
    sketch: Option<&Sketch>,
) -> Result<Appraisal, Stopped> {
    debug_assert!(draft.proving);
    searcher.estimator.simd.vectorize(
        #[inline(always)]
        || {
            let settled = searcher.estimator.settle(&draft.position);
            let (lemma, fill) = draft.lemma(&settled);
            let Lemma { need, cells, .. } = lemma;
            if need <= 0 || need > cells {
                let is_safe = need <= 0;
                let cost = if is_safe { 0.0 } else { f32::INFINITY };
                return Ok(Appraisal { lemma, fill, cost, is_safe, advice: Advice::default() });
            }
            let target = Target { proving: true, colors: settled.colors(), cells, need };
            let cached = match sketch {
                Some(sketch) => sketch.leads_of(&settled.position),
                None => None,
            };
            let leads = match cached {
                Some(leads) => singles(leads),
                None => {
                    searcher.clock.count_node()?;
                    settled.leads(target.sets())
                }
            };
            let costs = MoveCosts::new(&leads, target, searcher.tuning);
            let advice = Advice { leads: Some(costs.leads), ..Advice::default() };
            let is_safe = caution.allows(&costs, searcher.tuning);
            Ok(Appraisal { lemma, fill, cost: costs.main_line, is_safe, advice })
        },
    )
}

/// The exact depth-first search of one lemma.
pub(in crate::solver) struct ProveLemma {
    pub appraisal: Appraisal,
    pub budget: f32,
}

impl SearchJob for ProveLemma {
    type Output = Attempt<Strategy>;

    #[inline(always)]
    fn run<S: Simd>(&self, searcher: &mut Searcher<S>) -> Result<Self::Output, Stopped> {
        let Appraisal { lemma, advice, .. } = &self.appraisal;
        let position = lemma.draft(searcher.estimator.simd).position;
        let search = AndOr { searcher, mode: &mut Exact };
        search.start(&position, lemma.proving, lemma.goal(), self.budget, *advice)
    }
}
