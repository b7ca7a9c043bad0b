//! The fields of `MatchResult` and `TournamentResult`, and their page.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};
use virants_arena::ratings::Hypothesis;
use virants_arena::results::{self, Results};
use virants_arena::{Forfeits, MatchReport, Placing, Record, TournamentReport};
use virants_jobs::{JobError, write_atomically};
use virants_report::contest_page;

use crate::arrays::{Snapshot, column};
use crate::errors::{FileError, OrRaise};
use crate::records::RecordList;
use crate::signals::interruptible;

/// What a result's page needs beside its games.
#[pyclass(module = "virants._core", frozen)]
pub struct Particulars(results::Particulars);

#[pymethods]
impl Particulars {
    #[new]
    fn new(stored: &str) -> PyResult<Self> {
        serde_json::from_str(stored)
            .map(Self)
            .map_err(|error| FileError::new_err(error.to_string()))
    }

    /// For a result that was pickled without any.
    #[staticmethod]
    fn of_names(names: Vec<String>) -> Self {
        Self(results::Particulars {
            names: names.into_iter().map(Into::into).collect(),
            ..Default::default()
        })
    }

    fn save_html(&self, py: Python, records: &RecordList, path: PathBuf) -> PyResult<()> {
        let save = || write_atomically(&path, contest_page(&self.0, &records.records)?.as_bytes());
        py.detach(save).or_raise()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> impl IntoPyObject<'py> + use<'py> {
        (py.get_type::<Self>(), (serde_json::to_string(&self.0).expect("they are plain data"),))
    }
}

#[derive(IntoPyObject)]
pub struct Report<'py> {
    /// Those of the result's class that are particular to it.
    fields: Bound<'py, PyAny>,
    text: String,
    played: u64,
    games: u64,
    /// The number for each bot that had any.
    forfeits: Bound<'py, PyDict>,
    /// A sentence for each of those.
    warnings: Vec<String>,
    particulars: Particulars,
    /// The games, unless they went to a file.
    records: Option<RecordList>,
    /// Of the games that went to a file.
    pub fingerprint: Option<u64>,
}

impl<'py> Report<'py> {
    pub fn of_match(
        py: Python<'py>,
        report: &MatchReport,
        particulars: results::Particulars,
        records: Option<Vec<Record>>,
    ) -> PyResult<Self> {
        let common = Self::new(match_fields(py, report)?, &report.forfeits, particulars, records)?;
        let games = report.wins + report.draws + report.losses;
        Ok(Self { text: report.to_string(), played: report.played.unwrap_or(0), games, ..common })
    }

    pub fn of_tournament(
        py: Python<'py>,
        report: &TournamentReport,
        particulars: results::Particulars,
        records: Option<Vec<Record>>,
    ) -> PyResult<Self> {
        let common =
            Self::new(tournament_fields(py, report)?, &report.forfeits, particulars, records)?;
        Ok(Self {
            text: report.to_string(),
            played: report.played.unwrap_or(0),
            games: report.games,
            ..common
        })
    }

    fn new(
        fields: Bound<'py, PyAny>,
        forfeits: &[Forfeits],
        particulars: results::Particulars,
        records: Option<Vec<Record>>,
    ) -> PyResult<Self> {
        Ok(Self {
            forfeits: forfeits
                .iter()
                .map(|one| (&*one.bot, one.games))
                .into_py_dict(fields.py())?,
            fields,
            text: String::new(),
            played: 0,
            games: 0,
            warnings: forfeits.iter().map(Forfeits::to_string).collect(),
            particulars: Particulars(particulars),
            records: records.map(RecordList::from),
            fingerprint: None,
        })
    }
}

/// Its warnings are of the file, and not of the forfeits.
#[pyfunction]
pub fn load_results(py: Python<'_>, path: PathBuf, as_match: bool) -> PyResult<Report<'_>> {
    let (results, warning) =
        interruptible(py, |cancel| Results::load(&path, cancel))?.or_raise()?;
    let report = match (as_match, results.is_match()) {
        (true, false) => {
            return Err(JobError::file(&path, "it is of a tournament: use TournamentResult.load"))
                .or_raise();
        }
        (true, true) => Report::of_match(
            py,
            &results.standings().match_report(None),
            results.particulars,
            Some(results.records),
        ),
        (false, _) => Report::of_tournament(
            py,
            &results.tournament_report(None),
            results.particulars,
            Some(results.records),
        ),
    };
    Ok(Report { warnings: Vec::from_iter(warning), ..report? })
}

#[derive(IntoPyObject)]
struct MatchFields<'a, 'py> {
    bots: (&'a str, &'a str),
    seed: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    pair_counts: Bound<'py, PyTuple>,
    score: f64,
    lead: f64,
    lead_error: f64,
    lead_interval: (f64, f64),
    elo: f64,
    elo_interval: (f64, f64),
    los: f64,
    llr: Option<f64>,
    accepted: Option<&'static str>,
}

fn match_fields<'py>(py: Python<'py>, report: &MatchReport) -> PyResult<Bound<'py, PyAny>> {
    let fields = MatchFields {
        bots: (&report.bots[0], &report.bots[1]),
        seed: report.seed,
        wins: report.wins,
        draws: report.draws,
        losses: report.losses,
        pair_counts: PyTuple::new(py, report.pair_counts)?,
        score: report.score,
        lead: report.lead.value,
        lead_error: report.lead_error,
        lead_interval: (report.lead.low, report.lead.high),
        elo: report.elo.value,
        elo_interval: (report.elo.low, report.elo.high),
        los: report.los,
        llr: report.llr,
        accepted: report.accepted.map(Hypothesis::name),
    };
    fields.into_bound_py_any(py)
}

#[derive(IntoPyObject)]
struct TournamentFields<'a, 'py> {
    seed: u64,
    standings: StandingColumns<'a, 'py>,
    cross_table: Bound<'py, PyDict>,
    unqualified: &'a BTreeMap<String, String>,
}

#[derive(IntoPyObject)]
struct StandingColumns<'a, 'py> {
    bot: Vec<&'a str>,
    elo: Snapshot<'py, f64>,
    low: Snapshot<'py, f64>,
    high: Snapshot<'py, f64>,
    score: Snapshot<'py, f64>,
    wins: Snapshot<'py, i64>,
    draws: Snapshot<'py, i64>,
    losses: Snapshot<'py, i64>,
    lead: Snapshot<'py, f64>,
    forfeits: Snapshot<'py, i64>,
}

fn tournament_fields<'py>(
    py: Python<'py>,
    report: &TournamentReport,
) -> PyResult<Bound<'py, PyAny>> {
    let rows = &report.standings;
    let floats = |field: fn(&Placing) -> f64| column(py, rows.iter().map(field));
    let counts = |field: fn(&Placing) -> u64| column(py, rows.iter().map(|row| field(row) as i64));
    let standings = StandingColumns {
        bot: rows.iter().map(|row| &*row.bot).collect(),
        elo: floats(|row| row.elo.value),
        low: floats(|row| row.elo.low),
        high: floats(|row| row.elo.high),
        score: floats(|row| row.score),
        wins: counts(|row| row.wins),
        draws: counts(|row| row.draws),
        losses: counts(|row| row.losses),
        lead: floats(|row| row.lead),
        forfeits: counts(|row| row.forfeits),
    };
    let cross_table = PyDict::new(py);
    for row in rows {
        let against = rows.iter().zip(&row.points);
        let points = against.filter_map(|(other, points)| Some((&*other.bot, (*points)?)));
        cross_table.set_item(&*row.bot, points.into_py_dict(py)?)?;
    }
    TournamentFields { seed: report.seed, standings, cross_table, unqualified: &report.unqualified }
        .into_bound_py_any(py)
}
