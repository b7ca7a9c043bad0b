//! Choosing which lemmas to join. No choice here can make a proof wrong.

use arrayvec::ArrayVec;
use virants_virus::dispatch;
use virants_virus::vector::Simd;

use super::cost::exp2;
use super::crew::Job;
use super::search::Search;
use super::sketch::{Appraisal, Caution};
use crate::clock::Stopped;

/// The most lemmas that are compared with each other.
const LONGEST_RUN: usize = 768;
/// A shorter run would lose too many joins for the sake of a thread.
const SHORTEST_RUN: usize = 48;
/// How many joins are estimated for each lemma.
const CANDIDATES: usize = 3;
/// A rough guess at the doublings of a cost for each cell that a lemma concedes: for the dearer of
/// the two, and for the cheaper.
const DOUBLINGS: [f32; 2] = [0.08, 0.035];

pub(super) type Numbered<'a> = (u32, &'a Appraisal);

/// Sorts lemmas into runs of similar ones, and returns the runs' length.
pub(super) fn gather(lemmas: &mut [Numbered], threads: usize) -> usize {
    let runs = lemmas.len().div_ceil(LONGEST_RUN).max(threads.min(lemmas.len() / SHORTEST_RUN));
    let run = lemmas.len().div_ceil(runs.next_power_of_two()).max(1);
    halve(lemmas, run);
    run
}

/// Splits across the line between two lemmas that are far apart.
fn halve(lemmas: &mut [Numbered], run: usize) {
    if lemmas.len() <= run {
        return;
    }
    let distances = |from: usize| {
        let (from, mut all) = (&lemmas[from].1.lemma, Vec::with_capacity(lemmas.len()));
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
pub(super) struct Join<'a> {
    pub lemmas: &'a [Numbered<'a>],
    pub caution: Caution,
}

/// A lemma that covers others.
pub(super) struct Family {
    pub cover: Appraisal,
    pub members: Vec<u32>,
}

impl Job for Join<'_> {
    type Output = Vec<Family>;
    const SHARED: bool = false;

    /// From the dearest down, each lemma joins the family to whose cost it adds least.
    #[inline(always)]
    fn run<S: Simd>(&self, search: &mut Search<S>) -> Result<Vec<Family>, Stopped> {
        let simd = search.estimator.simd;
        let mut lemmas = self.lemmas.to_vec();
        lemmas.sort_by(|a, b| b.1.cost.total_cmp(&a.1.cost));
        let (mut families, mut silhouettes) = (Vec::<Family>::new(), Vec::new());
        for (number, one) in lemmas {
            search.clock.check()?;
            let (mut least, mut best) = (search.tuning.join_share * one.cost, None);
            for (_, at) in candidates(simd, &families, &silhouettes, one, 2.0 * least) {
                let cover = &families[at].cover;
                let mut joined =
                    search.appraise(&search.join(&cover.lemma, &one.lemma), self.caution);
                (joined.cost, joined.fill) =
                    (joined.cost.max(cover.cost), joined.fill.max(cover.fill));
                let acceptable = joined.safe || joined.lemma.key(simd) == cover.lemma.key(simd);
                if acceptable && joined.cost - cover.cost < least {
                    (least, best) = (joined.cost - cover.cost, Some((at, joined)));
                }
                if least <= 0.15 * one.cost {
                    break;
                }
            }
            match best {
                Some((at, joined)) => {
                    (families[at].cover, silhouettes[at]) = (joined, joined.lemma.silhouette());
                    families[at].members.push(number);
                }
                None => {
                    families.push(Family { cover: *one, members: vec![number] });
                    silhouettes.push(one.lemma.silhouette());
                }
            }
        }
        families.retain(|family| family.members.len() > 1);
        families.shrink_to_fit();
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
) -> ArrayVec<(f32, usize), CANDIDATES> {
    let (mut best, far) = (ArrayVec::<(f32, usize), CANDIDATES>::new(), 8 + one.lemma.cells / 8);
    // Listing those that are near first takes no branch, and reads little memory.
    let (own, mut near, mut count) = (one.lemma.silhouette(), [0u16; LONGEST_RUN], 0);
    for (at, other) in (0..).zip(silhouettes) {
        near[count] = at;
        count += usize::from((own ^ other).count_ones() as i32 <= far);
    }
    for at in near[..count].iter().map(|&at| usize::from(at)) {
        let cover = &families[at].cover;
        let conceded = cover.lemma.concedes(simd, &one.lemma) as f32;
        let mut added = cover.cost * (exp2(DOUBLINGS[0] * conceded) - 1.0);
        if added >= most || (!cover.safe && conceded > 0.0) {
            continue;
        }
        // The much cheaper of two has cells to spare, so what it concedes matters less.
        let weight = one.cost * (one.cost / cover.cost).sqrt().sqrt();
        added +=
            weight * (exp2(DOUBLINGS[1] * one.lemma.concedes(simd, &cover.lemma) as f32) - 1.0);
        if added < most {
            best.truncate(CANDIDATES - 1);
            best.insert(best.partition_point(|other| other.0 <= added), (added, at));
            most = best.get(CANDIDATES - 1).map_or(most, |last| last.0);
        }
    }
    best
}
