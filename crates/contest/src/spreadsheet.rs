//! `standings.csv`: a row for every entry, to be marked by.

use std::fs::File;
use std::path::Path;

use virants_arena::TournamentReport;
use virants_base::text::printable;
use virants_base::{Error, read_up_to};

pub const FILE: &str = "standings.csv";
/// Without it, Excel reads the file in its own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const COLUMNS: [&str; 14] = [
    "place", "bot", "status", "score", "wins", "draws", "losses", "lead", "forfeits", "elo", "low",
    "high", "sandbox", "remarks",
];

/// Refuses a file of that name with other columns, which may hold a teacher's marks.
pub fn check_replaceable(folder: &Path) -> Result<(), Error> {
    let path = folder.join(FILE);
    if !path.is_file() {
        return Ok(());
    }
    let start = read_up_to(1000, File::open(&path).map_err(Error::io(&path))?, &path)?;
    let start = String::from_utf8_lossy(&start);
    match start.trim_start_matches(BYTE_ORDER_MARK).lines().next() {
        Some(header) if header != COLUMNS.join(",") => Err(Error::file(
            &path,
            "it has columns of your own, and a run would replace it: rename it",
        )),
        _ => Ok(()),
    }
}

pub fn standings(report: &TournamentReport) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    let mut write = |row: &[String]| writer.write_record(row).expect("it goes to memory");
    let sandbox = report.sandbox.unwrap_or_default().to_string();
    write(&COLUMNS.map(String::from));
    for row in &report.standings {
        let remarks = report.remarks.get(&*row.bot).map(|remarks| remarks.join("; "));
        write(&[
            row.place.map(|place| place.to_string()).unwrap_or_default(),
            text(&row.bot),
            if row.place.is_some() { "qualified" } else { "house" }.into(),
            number(row.score, 4),
            row.wins.to_string(),
            row.draws.to_string(),
            row.losses.to_string(),
            number(row.lead, 2),
            row.forfeits.to_string(),
            number(row.elo.value, 1),
            number(row.elo.low, 1),
            number(row.elo.high, 1),
            sandbox.clone(),
            text(&remarks.unwrap_or_default()),
        ]);
    }
    for (name, reason) in &report.unqualified {
        write(&COLUMNS.map(|column| match column {
            "bot" => text(name),
            "status" => "unqualified".into(),
            "sandbox" => sandbox.clone(),
            "remarks" => text(reason.lines().next().unwrap_or_default()),
            _ => String::new(),
        }));
    }
    writer.into_inner().expect("it goes to memory")
}

/// It is empty if it is unknown or infinite.
fn number(value: f64, decimals: usize) -> String {
    if value.is_finite() { format!("{value:.decimals$}") } else { String::new() }
}

/// An apostrophe keeps a cell from being a formula, a number or a date. Where Excel parts cells at semicolons, what
/// follows one would be a cell too.
fn text(cell: &str) -> String {
    let guarded = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        let is_number = part.starts_with(|it: char| it.is_ascii_digit())
            && part.chars().all(|it| !it.is_alphabetic() || it.eq_ignore_ascii_case(&'e'));
        format!("{}{part}", if is_formula || is_number { "'" } else { "" })
    };
    printable(cell).split(';').map(guarded).collect::<Vec<_>>().join(";")
}
