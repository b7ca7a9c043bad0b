//! The words under a picture of a hill or an ecosystem.

use virants_ants::{Ecosystem, Snapshot};
use virants_base::text::shortened;

/// The most characters of a kind's name.
const NAME: usize = 24;

/// The tick, and who is left.
pub fn hill_status(Snapshot { tick, ants, .. }: &Snapshot) -> String {
    match &ants[..] {
        [last] => format!("tick {tick}, ant {} is the last one left", last.id),
        _ => format!("tick {tick}, {} ants", ants.len()),
    }
}

/// The latest fight, if there is one.
pub fn victories(Snapshot { victories, .. }: &Snapshot) -> String {
    let Some((last, earlier)) = victories.split_last() else { return String::new() };
    let more = match earlier.len() {
        0 => String::new(),
        _ if victories.len() >= Snapshot::MAX_VICTORIES => "; many more fell".into(),
        count => format!("; {count} more fell"),
    };
    format!("{}'s {} beat {}'s {}{more}", last.winner, last.sign, last.loser, last.sign.prey())
}

pub fn kind_names(snapshot: &Snapshot) -> Vec<String> {
    snapshot.kinds.iter().map(|name| shortened(name, NAME) + ":").collect()
}

/// Each kind's name and count.
pub fn kinds(snapshot: &Snapshot) -> Vec<String> {
    let entry = |(name, count)| format!("{name} {count}");
    kind_names(snapshot).into_iter().zip(snapshot.counts()).map(entry).collect()
}

pub fn species_labels(ecosystem: &Ecosystem) -> Vec<String> {
    ecosystem.laws().species.labels().iter().map(|label| shortened(label, NAME) + ":").collect()
}

pub fn time(time: f64) -> String {
    format!("time {}", (time * 1000.0).round() / 1000.0)
}
