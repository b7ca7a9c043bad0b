//! One HTML file that needs nothing else: the tables are written here, and a script in the page
//! lists the games and replays them.

mod conduct;
mod games;
mod twins;

use std::collections::HashMap;

use askama::Template;
use virants_analysis::review::{Judgements, Subject};
use virants_arena::{Figures, Particulars, Placing, Record};
use virants_base::Error;
use virants_base::text::{printable, shown_name};
use virants_virus::Rules;

use conduct::Conduct;
use games::Games;

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    title: String,
    subtitle: String,
    /// A match's own figures, in place of the standings.
    match_lines: Vec<String>,
    caveats: Vec<String>,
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
    /// In a match, it has none.
    placing: Option<Placing>,
    conduct: Conduct,
    twins: Vec<String>,
    cells: Vec<CrossCell>,
}

impl Row {
    fn place(&self) -> u64 {
        self.placing.as_ref().map_or(0, |placing| placing.place)
    }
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
    let row = |id: usize| Row {
        id,
        name: names[id].clone(),
        placing: None,
        conduct: conducts[id].clone(),
        twins: twins[id].iter().map(|&twin| names[twin].clone()).collect(),
        cells: Vec::new(),
    };
    let figures = Figures::of(particulars, records, None)?;
    let (rows, match_lines) = match &figures {
        Figures::Match(report) => (vec![row(0), row(1)], report.lines()),
        Figures::Tournament(report) => {
            (placed_rows(particulars, &report.standings, row), Vec::new())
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
    // Whoever knows a contest's seed can work out its boards.
    let seed = Some(format!(", seed {}", particulars.seed)).filter(|_| particulars.title.is_none());
    let page = Page {
        title,
        subtitle: format!("{} games{}{rules}.", records.len(), seed.unwrap_or_default()),
        match_lines,
        caveats: figures.caveats(),
        rows,
        unqualified: particulars.unqualified.iter().map(refusal).collect(),
        is_reviewed: conducts.iter().any(|conduct| conduct.reviewed > 0),
        games,
    };
    Ok(page.to_string())
}

/// Best first, with their figures and their lines of the cross table.
fn placed_rows(
    particulars: &Particulars,
    placings: &[Placing],
    row: impl Fn(usize) -> Row,
) -> Vec<Row> {
    let ids: HashMap<_, _> = particulars.names.iter().zip(0..).collect();
    let placed = |(at, placing): (usize, &Placing)| {
        let cell = |(other, points): (&Placing, &Option<f64>)| CrossCell {
            opponent: ids[&other.bot],
            points: points
                .zip(other.points[at])
                .map(|(won, lost)| (won, (4.0 * won / (won + lost)).round() as u8)),
        };
        let cells = placings.iter().zip(&placing.points).map(cell).collect();
        Row { placing: Some(placing.clone()), cells, ..row(ids[&placing.bot]) }
    };
    placings.iter().enumerate().map(placed).collect()
}

/// The page of one game that was refereed.
pub fn record_page(record: &Record) -> Result<String, Error> {
    let names = record.bots.iter().map(|name| shown_name(name)).collect();
    let games = Games::new(names, std::slice::from_ref(record), &[[0, 1]], &HashMap::new())?;
    Ok(single_page(games, record.rules))
}

/// The page of any other game, which may be unfinished.
pub fn game_page(subject: &Subject) -> String {
    single_page(Games::of_game(subject), subject.game.rules())
}

fn single_page(games: Games, rules: Rules) -> String {
    let page = Page {
        title: games.names.join(" against "),
        subtitle: format!("{rules}."),
        match_lines: Vec::new(),
        caveats: Vec::new(),
        rows: Vec::new(),
        unqualified: Vec::new(),
        is_reviewed: false,
        games,
    };
    page.to_string()
}
