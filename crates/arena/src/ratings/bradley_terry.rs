use super::{ELO_PER_LOGIT, Estimate, Pairs, score_of};

type Matrix = Vec<Vec<f64>>;

/// Elo ratings from the results of each pairing of a round robin. The anchor's is 0, or else the mean.
///
/// Each bot also gets one imaginary pair, half won and half lost, spread over all the others, which
/// keeps a clean sweep finite. The intervals come from the spread over boards (a sandwich estimate),
/// and one is open on the side where a bot won or lost every game.
pub fn bradley_terry(
    bots: usize,
    results: &[([usize; 2], &Pairs)],
    anchor: Option<usize>,
) -> Vec<Estimate> {
    if bots < 2 && anchor.is_some() {
        return vec![Estimate::ZERO; bots];
    } else if bots < 2 {
        return vec![Estimate { value: 0.0, low: f64::NEG_INFINITY, high: f64::INFINITY }; bots];
    }
    let prior = 0.5 / (bots - 1) as f64;
    let mut ratings = vec![0.0; bots];
    let mut covariance = (Matrix::new(), Matrix::new());
    for _ in 0..200 {
        let mut slopes = vec![0.0; bots];
        // A constant in every entry fixes the mean, which the results leave free.
        let (mut curvature, mut spread) =
            (vec![vec![1.0; bots]; bots], vec![vec![0.0; bots]; bots]);
        for &([one, other], pairs) in results {
            let expected = score_of(ratings[one] - ratings[other]);
            for (score, times) in pairs.outcomes().chain([(0.0, prior), (1.0, prior)]) {
                slopes[one] += times * (score - expected);
                slopes[other] -= times * (score - expected);
                link(&mut curvature, one, other, times * expected * (1.0 - expected));
            }
            let imaginary = prior * (expected.powi(2) + (1.0 - expected).powi(2));
            link(&mut spread, one, other, pairs.scores.squares_about(expected) + imaginary);
        }
        covariance = (inverse(curvature), spread);
        let steps: Vec<f64> = covariance.0.iter().map(|row| dot(row, &slopes)).collect();
        let largest = steps.iter().fold(0.0, |most, step| step.abs().max(most));
        // Newton's method, with steps short enough not to overshoot.
        let scale = ELO_PER_LOGIT / largest.max(1.0);
        ratings.iter_mut().zip(steps).for_each(|(rating, step)| *rating += scale * step);
        if largest < 1e-9 {
            break;
        }
    }
    let (inverse, spread) = covariance;
    let always = |bot: usize, score: f64| {
        let mut own =
            results.iter().filter(|(pairing, pairs)| pairing.contains(&bot) && pairs.count() > 0);
        own.all(|([one, _], pairs)| pairs.score() == if *one == bot { score } else { 1.0 - score })
    };
    // A rating is a distance from the anchor, so the anchor's own sweep leaves it open too.
    let [anchor_lost_all, anchor_won_all] =
        [0.0, 1.0].map(|score| anchor.is_some_and(|anchor| always(anchor, score)));
    let estimate = |bot: usize| {
        if anchor == Some(bot) {
            return Estimate::ZERO;
        }
        let mut value = ratings[bot];
        let mut influence = inverse[bot].clone();
        if let Some(anchor) = anchor {
            value -= ratings[anchor];
            influence.iter_mut().zip(&inverse[anchor]).for_each(|(own, its)| *own -= its);
        }
        let weighted: Vec<f64> = spread.iter().map(|row| dot(row, &influence)).collect();
        let half = 1.96 * ELO_PER_LOGIT * dot(&weighted, &influence).sqrt();
        let low = if always(bot, 0.0) || anchor_won_all { f64::NEG_INFINITY } else { value - half };
        let high = if always(bot, 1.0) || anchor_lost_all { f64::INFINITY } else { value + half };
        Estimate { value, low, high }
    };
    (0..bots).map(estimate).collect()
}

fn link(matrix: &mut Matrix, one: usize, other: usize, weight: f64) {
    for (a, b) in [(one, other), (other, one)] {
        matrix[a][a] += weight;
        matrix[a][b] -= weight;
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

/// Gauss-Jordan in place. The matrix is positive definite, so it needs no pivoting.
fn inverse(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let mut row = std::mem::take(&mut matrix[pivot]);
        let scale = 1.0 / std::mem::replace(&mut row[pivot], 1.0);
        row.iter_mut().for_each(|value| *value *= scale);
        for other in matrix.iter_mut().filter(|other| !other.is_empty()) {
            let factor = std::mem::take(&mut other[pivot]);
            other.iter_mut().zip(&row).for_each(|(value, by)| *value -= factor * by);
        }
        matrix[pivot] = row;
    }
    matrix
}
