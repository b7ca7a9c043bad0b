//! What `MatchResult` and `TournamentResult` are made of, and their page.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use serde::{Deserialize, Serialize};
use virants_analysis::review::Judgements;
use virants_arena::{
    Figures, Forfeits, MatchReport, Particulars, Placing, Record, TournamentReport,
};
use virants_base::{Cancel, Error, write_atomically};
use virants_contest::{GameFile, JudgedResults};
use virants_page::results_page;

use crate::arrays::column;
use crate::errors::{FileError, OrRaise};
use crate::fields::{Fields, build, fields, fields_of};
use crate::signals::interruptible;
use crate::virus::records::RecordList;

/// What a result's page needs beside its games.
#[pyclass(name = "Particulars", module = "virants._core", frozen)]
#[derive(Default, Serialize, Deserialize)]
pub struct PyParticulars {
    #[serde(flatten)]
    particulars: Particulars,
    judgements: Judgements,
}

impl From<Particulars> for PyParticulars {
    fn from(particulars: Particulars) -> Self {
        Self { particulars, judgements: Judgements::new() }
    }
}

#[pymethods]
impl PyParticulars {
    #[new]
    fn new(stored: &str) -> PyResult<Self> {
        serde_json::from_str(stored).map_err(|error| FileError::new_err(error.to_string()))
    }

    /// For a result that was pickled without any.
    #[staticmethod]
    fn of_names(names: Vec<String>) -> Self {
        Particulars { names: names.into_iter().map(Into::into).collect(), ..Default::default() }
            .into()
    }

    fn save_html(
        &self,
        py: Python,
        records: &RecordList,
        is_match: bool,
        path: PathBuf,
    ) -> PyResult<()> {
        let particulars = Particulars { is_match, ..self.particulars.clone() };
        let save = || {
            let page = results_page(&particulars, &records.records, &self.judgements)?;
            write_atomically(&path, page.as_bytes())
        };
        py.detach(save).or_raise()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> impl IntoPyObject<'py> + use<'py> {
        (py.get_type::<Self>(), (serde_json::to_string(self).expect("they are plain data"),))
    }
}

/// Some games and their figures, from which Python makes a result.
#[pyclass(module = "virants._core", frozen)]
pub struct Report {
    figures: Figures,
    particulars: Py<PyParticulars>,
    /// The games, unless they went to a file.
    #[pyo3(get)]
    records: Option<Py<RecordList>>,
    /// Of the games that went to a file.
    #[pyo3(get)]
    pub fingerprint: u64,
    /// What to say of the file that it was read from.
    #[pyo3(get)]
    file_warning: Option<String>,
}

impl Report {
    pub fn new(
        py: Python,
        figures: Figures,
        particulars: PyParticulars,
        records: Option<Vec<Record>>,
    ) -> PyResult<Self> {
        let particulars = Py::new(py, particulars)?;
        let records = records.map(|records| Py::new(py, RecordList::from(records))).transpose()?;
        Ok(Self { figures, particulars, records, fingerprint: 0, file_warning: None })
    }

    pub fn of_judged(py: Python, figures: Figures, judged: JudgedResults) -> PyResult<Self> {
        let JudgedResults { results, judgements } = judged;
        let particulars = PyParticulars { particulars: results.particulars, judgements };
        Self::new(py, figures, particulars, Some(results.records))
    }
}

#[pymethods]
impl Report {
    #[getter]
    fn games(&self) -> u64 {
        self.figures.games()
    }

    /// A sentence for each bot that forfeited.
    #[getter]
    fn forfeit_warnings(&self) -> Vec<String> {
        self.figures.forfeits().iter().map(Forfeits::to_string).collect()
    }

    /// `make` gets all the fields of a result but its records.
    fn build<'py>(&self, make: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = make.py();
        let figures = &self.figures;
        let all = match figures {
            Figures::Match(report) => match_fields(py, report)?,
            Figures::Tournament(report) => tournament_fields(py, report, figures.footnotes())?,
        };
        let shared = fields!(
            py,
            forfeits: figures.forfeits().iter().map(|one| (&*one.bot, one.games)).into_py_dict(py)?,
            played: figures.played().unwrap_or(0),
            unplayed: figures.unplayed(),
            _text: figures.to_string(),
            _particulars: &self.particulars,
        );
        all.update(shared.as_mapping())?;
        build(make, all)
    }
}

#[pyfunction]
pub fn load_results(py: Python, path: PathBuf, as_match: bool) -> PyResult<Report> {
    let read = |cancel: &Cancel| {
        let mut file = GameFile::open(&path, cancel)?;
        Ok::<_, Error>((file.results()?, file.warning))
    };
    let (mut judged, file_warning) = interruptible(py, read)?.or_raise()?;
    let particulars = &mut judged.results.particulars;
    if as_match && (particulars.title.is_some() || particulars.names.len() != 2) {
        let problem = "it is of a tournament: use TournamentResult.load";
        return Err(Error::file(&path, problem)).or_raise();
    }
    particulars.is_match = as_match;
    let figures = judged.results.figures(None);
    Ok(Report { file_warning, ..Report::of_judged(py, figures, judged)? })
}

/// Those of the report itself, but that an estimate is a value and an interval.
fn match_fields<'py>(py: Python<'py>, report: &MatchReport) -> PyResult<Fields<'py>> {
    let fields = fields_of(py, report)?;
    for (name, estimate) in [("lead", report.lead), ("elo", report.elo)] {
        fields.set_item(name, estimate.value)?;
        fields.set_item(format!("{name}_interval"), (estimate.low, estimate.high))?;
    }
    Ok(fields)
}

fn tournament_fields<'py>(
    py: Python<'py>,
    report: &TournamentReport,
    footnotes: Vec<String>,
) -> PyResult<Fields<'py>> {
    let rows = &report.standings;
    let floats = |field: fn(&Placing) -> f64| column(py, rows.iter().map(field));
    let counts = |field: fn(&Placing) -> u64| column(py, rows.iter().map(|row| field(row) as i64));
    let standings = fields!(
        py,
        bot: rows.iter().map(|row| &*row.bot).collect::<Vec<_>>(),
        elo: floats(|row| row.elo.value),
        low: floats(|row| row.elo.low),
        high: floats(|row| row.elo.high),
        score: floats(|row| row.score),
        wins: counts(|row| row.wins),
        draws: counts(|row| row.draws),
        losses: counts(|row| row.losses),
        lead: floats(|row| row.lead),
        forfeits: counts(|row| row.forfeits),
        place: counts(|row| row.place.unwrap_or(0)),
    );
    if rows.iter().any(|row| row.place.is_none()) {
        standings
            .set_item("place", floats(|row| row.place.map_or(f64::NAN, |place| place as f64)))?;
    }
    let cross_table = PyDict::new(py);
    for row in rows {
        let against = rows.iter().zip(&row.points);
        let points = against.filter_map(|(other, points)| Some((&*other.bot, (*points)?)));
        cross_table.set_item(&*row.bot, points.into_py_dict(py)?)?;
    }
    Ok(fields!(
        py,
        seed: report.seed,
        standings: standings,
        cross_table: cross_table,
        unqualified: &report.unqualified,
        sandbox: report.sandbox,
        remarks: &report.remarks,
        _heading: report.heading(),
        _cells: report.table(),
        _footnotes: footnotes,
    ))
}
