//! The tables of a match, a tournament or a contest.

use std::collections::HashMap;

use askama::Template;
use virants_analysis::review::Judgements;
use virants_arena::{Figures, HouseScore, Particulars, Placing, Record};
use virants_base::Error;
use virants_base::text::{printable, shown_name};

use crate::conduct::Conduct;
use crate::frame::Page;
use crate::games::Games;

#[derive(Template)]
#[template(path = "tables.html")]
struct Tables {
    /// A match's own figures, in place of the standings.
    match_lines: Vec<String>,
    caveats: Vec<String>,
    /// Best first.
    rows: Vec<Row>,
    /// The house bots' names.
    house: Vec<String>,
    versions: Vec<VersionRow>,
    /// Each name, with the reason's first line. The rest quotes the source, which is not for rivals.
    unqualified: Vec<(String, String)>,
    is_reviewed: bool,
}

/// One entrant's line in each table.
struct Row {
    name: String,
    /// In a match, it has none.
    placing: Option<Placing>,
    conduct: Conduct,
    remarks: Vec<String>,
    cells: Vec<CrossCell>,
}

impl Row {
    fn place(&self) -> &str {
        self.placing.as_ref().map_or("", |placing| &placing.label)
    }
}

/// One version of an entry, against the house.
struct VersionRow {
    name: String,
    score: HouseScore,
    cells: Vec<String>,
}

struct CrossCell {
    opponent: String,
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
    let mut remarked = particulars.clone();
    // A contest's results have these remarks already.
    if particulars.title.is_none() {
        remarked.remark_on_twins(records);
    }
    let remarks_on =
        |id: usize| remarked.remarks.get(&*particulars.names[id]).into_iter().flatten();
    let row = |id: usize| Row {
        name: names[id].clone(),
        placing: None,
        conduct: conducts[id].clone(),
        remarks: remarks_on(id)
            .map(|remark| printable(&remark.replacen("it ", "It ", 1)))
            .collect(),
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
        (shown_name(name), printable(reason.lines().next().unwrap_or_default()))
    };
    let version = |score: &HouseScore| VersionRow {
        name: shown_name(&score.bot),
        score: score.clone(),
        cells: score.cells(&particulars.house),
    };
    let title = match (particulars.title.as_deref(), &names[..]) {
        (Some(title), _) if !title.is_empty() => shown_name(title),
        (None, [one, other]) => format!("{one} against {other}"),
        _ => "Virus Attack".into(),
    };
    let rules = records.first().map(|record| format!(": {}", record.rules)).unwrap_or_default();
    let heading = match &figures {
        Figures::Match(report) => format!("{} games, seed {}", records.len(), report.seed),
        Figures::Tournament(report) => report.heading(),
    };
    let tables = Tables {
        match_lines,
        caveats: figures.caveats(),
        rows,
        house: particulars.house.iter().map(|name| shown_name(name)).collect(),
        versions: particulars.house_scores.iter().map(version).collect(),
        unqualified: particulars.unqualified.iter().map(refusal).collect(),
        is_reviewed: conducts.iter().any(|conduct| conduct.reviewed > 0),
    };
    let subtitle = format!("{heading}{rules}.");
    Ok(Page {
        heading: title.clone(),
        title,
        subtitle,
        tables: tables.to_string(),
        ..Page::of(games)
    }
    .to_string())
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
            opponent: shown_name(&other.bot),
            points: points
                .zip(other.points[at])
                .map(|(won, lost)| (won, (4.0 * won / (won + lost)).round() as u8)),
        };
        let cells = placings.iter().zip(&placing.points).map(cell).collect();
        Row { placing: Some(placing.clone()), cells, ..row(ids[&placing.bot]) }
    };
    placings.iter().enumerate().map(placed).collect()
}
