//! What a review opens with.

use std::collections::BTreeMap;

use virants_engine::ReviewedMove;
use virants_virus::Player;
use virants_virus::text::name_by_seat;

use super::{Phase, Reviewed, Subject};

/// Of the moves that changed a result, no more than this are listed.
const MOST_LISTED: usize = 20;

/// Cells that were given up.
#[derive(Clone, Copy, Default)]
struct Lost {
    cells: f64,
    may_be_more: bool,
}

/// What one bot did in all its games.
#[derive(Default)]
struct Tally {
    games: usize,
    turning_points: usize,
    /// In each phase, and then in all.
    lost: [Lost; 4],
}

/// The moves that changed the result, and the cells that each bot lost in each phase.
///
/// `reviews` are of `subjects`, in order.
pub fn summary(subjects: &[Subject], reviews: &[Reviewed]) -> String {
    let is_series = subjects.len() != 1;
    let mut tallies = BTreeMap::<String, Tally>::new();
    let mut turning_points = Vec::new();
    for (number, (subject, review)) in subjects.iter().zip(reviews).enumerate() {
        let names = names(subject);
        names.iter().for_each(|name| tallies.entry(name.clone()).or_default().games += 1);
        for reviewed in &review.moves {
            let name = &names[reviewed.player.index()];
            let tally = tallies.get_mut(name).expect("it was entered above");
            for column in [subject.phase(reviewed) as usize, Phase::ALL.len()] {
                tally.lost[column].cells += reviewed.lost;
                tally.lost[column].may_be_more |= !reviewed.proved;
            }
            if let Some(change) = reviewed.change() {
                let game = if is_series { format!("game {number}, ") } else { String::new() };
                let ReviewedMove { ply, played, best, proved, .. } = reviewed;
                let verdict = if *proved { "was right" } else { "was better" };
                turning_points.push(format!(
                    "  {game}ply {ply}: {name} played {played} and turned {change}; {best} {verdict}"
                ));
                tally.turning_points += 1;
            }
        }
    }

    let mut lines = Vec::from_iter(heading(subjects, is_series));
    lines.push(match turning_points.len() {
        0 => "No move is proved to have changed the result.".into(),
        _ => "Moves that changed the result:".into(),
    });
    let unlisted = turning_points.len().saturating_sub(MOST_LISTED);
    lines.extend(turning_points.into_iter().take(MOST_LISTED));
    lines.extend((unlisted > 0).then(|| format!("  and {unlisted} more")));
    lines.extend(losses(&tallies, is_series));
    lines.extend(caveat(reviews));
    lines.join("\n") + "\n"
}

/// A bot that plays itself is told apart by its seat.
fn names(subject: &Subject) -> [String; 2] {
    Player::BOTH.map(|player| name_by_seat(&subject.bots, player))
}

fn heading(subjects: &[Subject], is_series: bool) -> Option<String> {
    let forfeited = subjects.iter().filter(|subject| subject.is_forfeited).count();
    match (is_series, forfeited) {
        (false, _) => subjects[0].story.clone(),
        (true, 0) => Some(format!("{} games", subjects.len())),
        (true, _) => Some(format!("{} games, of which {forfeited} were forfeited", subjects.len())),
    }
}

fn losses(tallies: &BTreeMap<String, Tally>, is_series: bool) -> Vec<String> {
    let title = if is_series { "Cells lost a game:" } else { "Cells lost:" };
    let longest = tallies.keys().map(|name| name.chars().count() + 2).max().unwrap_or(0);
    let wide = longest.max(title.len());
    let [opening, middle, end] = Phase::ALL.map(Phase::name);
    let header =
        format!("{title:wide$} {opening:>8} {middle:>8} {end:>8}    total  changed the result");
    let row = |(name, tally): (&String, &Tally)| {
        let cell = |lost: Lost| {
            let mark = if lost.may_be_more { "≥" } else { "" };
            let decimals = usize::from(is_series);
            format!(" {:>8}", format!("{mark}{:.decimals$}", lost.cells / tally.games as f64))
        };
        let cells = tally.lost.map(cell).concat();
        format!("{:wide$}{cells}{:20}", format!("  {name}"), tally.turning_points)
    };
    [header].into_iter().chain(tallies.iter().map(row)).collect()
}

fn caveat(reviews: &[Reviewed]) -> Option<String> {
    let moves = || reviews.iter().flat_map(|review| &review.moves);
    let unproved = moves().filter(|reviewed| !reviewed.proved).count();
    let hidden = match moves().filter(|one| one.is_open()).count() {
        0 => String::new(),
        open => format!(", and {open} of those may have changed the result unseen"),
    };
    let all = moves().count();
    (unproved > 0)
        .then(|| format!("≥ {unproved} of {all} moves may have cost more than is proved{hidden}."))
}
