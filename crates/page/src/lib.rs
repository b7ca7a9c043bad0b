//! One HTML file that needs nothing else: the tables are written here, and a script in the page
//! lists the games and replays them.

mod conduct;
mod games;
mod twins;

use std::collections::HashMap;

use askama::Template;
use virants_analysis::review::Judgements;
use virants_arena::{Particulars, Placing, Record};
use virants_base::Error;
use virants_base::text::{printable, shown_name};

use conduct::Conduct;
use games::Games;

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    title: String,
    subtitle: String,
    /// Best first. A single game's page has none.
    rows: Vec<Row>,
    /// Each name, with the reason's first line and the rest.
    unqualified: Vec<(String, String, String)>,
    is_reviewed: bool,
    games: Games,
}

/// One entrant's line in each table.
struct Row {
    /// Its place among the names, by which the script knows it.
    id: usize,
    name: String,
    placing: Placing,
    conduct: Conduct,
    twins: Vec<String>,
    cells: Vec<CrossCell>,
}

struct CrossCell {
    opponent: usize,
    /// With the share of all that there were, from 0 to 4.
    points: Option<(f64, u8)>,
}

/// The page of a match, a tournament or a contest.
pub fn results_page(
    particulars: &Particulars,
    records: &[Record],
    judgements: &Judgements,
) -> Result<String, Error> {
    let seats = particulars.seats(records)?;
    let names: Vec<String> = particulars.names.iter().map(|name| shown_name(name)).collect();
    let games = Games::new(names.clone(), records, &seats, judgements)?;
    let conducts = Conduct::of_all(names.len(), records, &games);
    let twins = twins::find(names.len(), &games.games);
    let placings = particulars.standings(records, false)?.tournament_report(None).standings;
    let ids: HashMap<_, _> = particulars.names.iter().zip(0..).collect();
    let row = |(place, placing): (usize, &Placing)| {
        let id: usize = ids[&placing.bot];
        let cell = |(other, points): (&Placing, &Option<f64>)| CrossCell {
            opponent: ids[&other.bot],
            points: points
                .zip(other.points[place])
                .map(|(won, lost)| (won, (4.0 * won / (won + lost)).round() as u8)),
        };
        Row {
            id,
            name: names[id].clone(),
            placing: placing.clone(),
            conduct: conducts[id].clone(),
            twins: twins[id].iter().map(|&twin| names[twin].clone()).collect(),
            cells: placings.iter().zip(&placing.points).map(cell).collect(),
        }
    };
    let refusal = |(name, reason): (&String, &String)| {
        let mut lines = reason.lines().map(printable);
        (shown_name(name), lines.next().unwrap_or_default(), lines.collect::<Vec<_>>().join("\n"))
    };
    let title = match (particulars.title.as_deref(), &names[..]) {
        (Some(title), _) if !title.is_empty() => shown_name(title),
        (None, [one, other]) => format!("{one} against {other}"),
        _ => "Virus Attack".into(),
    };
    let rules = records.first().map(|record| format!(": {}", record.rules)).unwrap_or_default();
    let page = Page {
        title,
        subtitle: format!("{} games{rules}.", records.len()),
        rows: placings.iter().enumerate().map(row).collect(),
        unqualified: particulars.unqualified.iter().map(refusal).collect(),
        is_reviewed: conducts.iter().any(|conduct| conduct.reviewed > 0),
        games,
    };
    Ok(page.to_string())
}

/// The page of one game.
pub fn game_page(record: &Record) -> Result<String, Error> {
    let names = record.bots.each_ref().map(|name| shown_name(name));
    let page = Page {
        title: names.join(" against "),
        subtitle: format!("{}.", record.rules),
        rows: Vec::new(),
        unqualified: Vec::new(),
        is_reviewed: false,
        games: Games::new(names.into(), std::slice::from_ref(record), &[[0, 1]], &HashMap::new())?,
    };
    Ok(page.to_string())
}

/// A figure with its sign, or a dash if there were no games to make it from.
fn signed(value: &f64, decimals: usize) -> String {
    if value.is_finite() {
        format!("{value:+.decimals$}").replace('-', "−")
    } else {
        "–".into()
    }
}
