//! Ratings in a league whose entries play only the house.

use super::{ELO_PER_LOGIT, Estimate, Pairs, bradley_terry, score_of};

/// The house is rated by its own games, and then each entry against those ratings. So no entry
/// moves another's rating, except by way of the mean if there is no anchor.
pub fn against_the_house(
    is_house: &[bool],
    results: &[([usize; 2], &Pairs)],
    anchor: Option<usize>,
) -> Vec<Estimate> {
    let house: Vec<usize> = (0..is_house.len()).filter(|&bot| is_house[bot]).collect();
    let number = |bot: usize| house.binary_search(&bot).ok();
    let among_them: Vec<_> = results
        .iter()
        .filter_map(|&([one, other], pairs)| Some(([number(one)?, number(other)?], pairs)))
        .collect();
    let house_anchor = anchor.and_then(number);
    let only_one = (house.len() == 1).then_some(0);
    let fixed = bradley_terry(house.len(), &among_them, house_anchor.or(only_one));

    let mut meetings = vec![Vec::new(); is_house.len()];
    for &([one, other], pairs) in results.iter().filter(|(_, pairs)| pairs.count() > 0) {
        for (entry, rival, is_first) in [(one, other, true), (other, one, false)] {
            let meeting =
                number(rival).map(|at| Meeting { rival: fixed[at].value, pairs, is_first });
            meetings[entry].extend(meeting);
        }
    }
    let rate = |bot: usize| number(bot).map_or_else(|| fit(&meetings[bot]), |at| fixed[at]);
    let ratings: Vec<Estimate> = (0..is_house.len()).map(rate).collect();
    let mean = ratings.iter().map(|rating| rating.value).sum::<f64>() / ratings.len() as f64;
    let origin = anchor.map_or(Estimate { value: mean, low: mean, high: mean }, |at| ratings[at]);
    let moved = |(bot, rating): (usize, &Estimate)| match anchor == Some(bot) {
        true => Estimate::ZERO,
        false => distance(*rating, origin),
    };
    ratings.iter().enumerate().map(moved).collect()
}

/// An entry's games against one house bot.
#[derive(Clone)]
struct Meeting<'a> {
    /// Its rating, which is taken as given.
    rival: f64,
    pairs: &'a Pairs,
    /// Whether the pairs are counted from the entry's side.
    is_first: bool,
}

impl Meeting<'_> {
    /// Turns the entry's score into the one that is counted, and back.
    fn side(&self, score: f64) -> f64 {
        if self.is_first { score } else { 1.0 - score }
    }
}

/// The rating at which an entry would be expected to score what it did. As in a round robin, it
/// also gets one imaginary pair, half won and half lost.
fn fit(meetings: &[Meeting]) -> Estimate {
    if meetings.is_empty() {
        return Estimate { value: 0.0, low: f64::NEG_INFINITY, high: f64::INFINITY };
    }
    let prior = 0.5 / meetings.len() as f64;
    let count = |meeting: &Meeting| meeting.pairs.outcomes().map(|(_, times)| times).sum::<f64>();
    let surplus = |rating: f64| -> f64 {
        let of = |meeting: &Meeting| {
            let expected = score_of(rating - meeting.rival);
            let score = meeting.side(meeting.pairs.score());
            count(meeting) * (score - expected) + prior * (1.0 - 2.0 * expected)
        };
        meetings.iter().map(of).sum()
    };
    let mut range = [-20_000.0, 20_000.0];
    for _ in 0..60 {
        let middle = (range[0] + range[1]) / 2.0;
        range[usize::from(surplus(middle) < 0.0)] = middle;
    }
    let value = range[0];

    let mut curvature = 0.0;
    let mut spread = 0.0;
    for meeting in meetings {
        let expected = score_of(value - meeting.rival);
        let weight = (count(meeting) + 2.0 * prior) * expected * (1.0 - expected);
        curvature += weight;
        spread += meeting.pairs.scores.squares_about(meeting.side(expected));
        spread += prior * (expected.powi(2) + (1.0 - expected).powi(2));
    }
    let half = 1.96 * ELO_PER_LOGIT * spread.sqrt() / curvature;
    let always = |score: f64| meetings.iter().all(|it| it.side(it.pairs.score()) == score);
    let low = if always(0.0) { f64::NEG_INFINITY } else { value - half };
    let high = if always(1.0) { f64::INFINITY } else { value + half };
    Estimate { value, low, high }
}

fn distance(rating: Estimate, origin: Estimate) -> Estimate {
    let value = rating.value - origin.value;
    Estimate {
        value,
        low: value - (rating.value - rating.low).hypot(origin.high - origin.value),
        high: value + (rating.high - rating.value).hypot(origin.value - origin.low),
    }
}
