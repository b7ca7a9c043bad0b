//! Choosing which lemmas to join. No choice here can make a proof wrong.

use arrayvec::ArrayVec;
use virants_virus::vector::Simd;
use virants_virus::{Cells, dispatch};

use super::appraisal::{Appraisal, appraise};
use super::graph::Id;
use crate::clock::Stopped;
use crate::solver::search::{Caution, Searcher, exp2};
use crate::solver::tuning::{
    CONCESSION_DOUBLINGS, GOOD_JOIN_SHARE, JOIN_CANDIDATES, JOIN_DOUBT, LONGEST_RUN, NEAR_CELLS,
};
use crate::solver::workers::SearchJob;

pub(super) type Numbered<'a> = (Id, &'a Appraisal);

/// Sorts lemmas into runs of similar ones, and returns the runs' length.
pub(super) fn gather(lemmas: &mut [Numbered]) -> usize {
    let runs = lemmas.len().div_ceil(LONGEST_RUN);
    let run = lemmas.len().div_ceil(runs.next_power_of_two()).max(1);
    halve(lemmas, run);
    run
}

/// The same for runs of a given length. It splits across the line between two lemmas that are far apart.
pub(super) fn halve(lemmas: &mut [Numbered], run: usize) {
    if lemmas.len() <= run {
        return;
    }
    let distances = |from: usize| {
        let from = &lemmas[from].1.lemma;
        let mut all = Vec::with_capacity(lemmas.len());
        dispatch!(simd => for (_, to) in lemmas.iter() {
            all.push(from.distance(simd, &to.lemma));
        });
        all
    };
    let near = distances(0);
    let far = distances((0..near.len()).max_by_key(|&at| near[at]).unwrap_or(0));
    let mut sides: Vec<_> = (0..lemmas.len()).map(|at| (near[at] - far[at], lemmas[at])).collect();
    sides.sort_by_key(|side| side.0);
    lemmas.iter_mut().zip(sides).for_each(|(lemma, side)| *lemma = side.1);
    let (one, other) = lemmas.split_at_mut(lemmas.len().div_ceil(run) / 2 * run);
    halve(one, run);
    halve(other, run);
}

/// Joins those of some lemmas that look cheaper to prove together.
pub(super) struct JoinLemmas {
    pub lemmas: Vec<(Id, Appraisal)>,
    pub caution: Caution,
    /// Whether to report the position of each join.
    pub keeps_joins: bool,
}

/// Some lemmas, and their *cover*: one that dominates them all.
pub(super) struct Family {
    pub cover: Appraisal,
    pub members: Vec<Id>,
    /// The join of the first two members, that of the third with it, and so on. Joins are not
    /// associative, so a checker needs each.
    pub joins: Vec<[Cells; 3]>,
}

impl SearchJob for JoinLemmas {
    type Output = Vec<Family>;

    /// From the dearest down, each lemma joins the family to whose cost it adds least.
    #[inline(always)]
    fn run<S: Simd>(&self, searcher: &mut Searcher<S>) -> Result<Vec<Family>, Stopped> {
        let simd = searcher.estimator.simd;
        let grid = searcher.estimator.grid;
        let mut lemmas = Vec::from_iter(&self.lemmas);
        lemmas.sort_by(|a, b| b.1.cost.total_cmp(&a.1.cost));
        let mut families: Vec<Family> = Vec::new();
        let mut silhouettes = Vec::new();
        for &(id, ref one) in lemmas {
            searcher.clock.check()?;
            let mut least = searcher.tuning.join_share * one.cost;
            let mut best = None;
            for (_, at) in candidates(simd, &families, &silhouettes, one, JOIN_DOUBT * least) {
                let cover = &families[at].cover;
                let draft = cover.lemma.join(simd, &grid, &one.lemma);
                let mut joined = appraise(searcher, &draft, self.caution, None)?;
                joined.cost = joined.cost.max(cover.cost);
                let on_the_line = if one.advice.line.first().is_some() { one } else { cover };
                joined.advice.line = on_the_line.advice.line;
                joined.fill = joined.fill.max(cover.fill);
                let acceptable = joined.is_safe || joined.lemma.key(simd) == cover.lemma.key(simd);
                if acceptable && joined.cost - cover.cost < least {
                    least = joined.cost - cover.cost;
                    best = Some((at, joined));
                }
                if least <= GOOD_JOIN_SHARE * one.cost {
                    break;
                }
            }
            let Some((at, joined)) = best else {
                families.push(Family { cover: *one, members: vec![id], joins: Vec::new() });
                silhouettes.push(one.lemma.silhouette());
                continue;
            };
            let family = &mut families[at];
            if self.keeps_joins {
                let join = family.cover.lemma.join(simd, &grid, &one.lemma).position;
                family.joins.push([join.healthy.cells(), join.mine.cells(), join.theirs.cells()]);
            }
            family.cover = joined;
            family.members.push(id);
            silhouettes[at] = joined.lemma.silhouette();
        }
        families.retain(|family| family.members.len() > 1);
        Ok(families)
    }
}

/// The families to whose cost a lemma seems to add least, and less than `most`, best first.
#[inline(always)]
fn candidates<S: Simd>(
    simd: S,
    families: &[Family],
    silhouettes: &[u128],
    one: &Appraisal,
    mut most: f32,
) -> ArrayVec<(f32, usize), JOIN_CANDIDATES> {
    let mut best = ArrayVec::<(f32, usize), JOIN_CANDIDATES>::new();
    let far = NEAR_CELLS + one.lemma.cells / NEAR_CELLS;
    let own = one.lemma.silhouette();
    // Listing those that are near first takes no branch, and reads little memory.
    let mut near = [0u16; LONGEST_RUN];
    let mut count = 0;
    for (at, other) in (0..).zip(silhouettes) {
        near[count] = at;
        count += usize::from((own ^ other).count_ones() as i32 <= far);
    }
    for at in near[..count].iter().map(|&at| usize::from(at)) {
        let cover = &families[at].cover;
        let conceded = cover.lemma.concedes(simd, &one.lemma) as f32;
        let mut added = cover.cost * (exp2(CONCESSION_DOUBLINGS[0] * conceded) - 1.0);
        if added >= most || (!cover.is_safe && conceded > 0.0) {
            continue;
        }
        // The much cheaper of two has cells to spare, so what it concedes matters less.
        let weight = one.cost * (one.cost / cover.cost).sqrt().sqrt();
        added += weight
            * (exp2(CONCESSION_DOUBLINGS[1] * one.lemma.concedes(simd, &cover.lemma) as f32) - 1.0);
        if added < most {
            best.truncate(JOIN_CANDIDATES - 1);
            best.insert(best.partition_point(|other| other.0 <= added), (added, at));
            most = best.get(JOIN_CANDIDATES - 1).map_or(most, |last| last.0);
        }
    }
    best
}
