//! What `MatchResult` and `TournamentResult` are made of, and their page.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use serde::{Deserialize, Serialize};
use virants_analysis::review::Judgements;
use virants_arena::{Forfeits, MatchReport, Particulars, Placing, Record, TournamentReport};
use virants_base::{Error, write_atomically};
use virants_contest::JudgedResults;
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

    fn save_html(&self, py: Python, records: &RecordList, path: PathBuf) -> PyResult<()> {
        let save = || {
            let page = results_page(&self.particulars, &records.records, &self.judgements)?;
            write_atomically(&path, page.as_bytes())
        };
        py.detach(save).or_raise()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> impl IntoPyObject<'py> + use<'py> {
        (py.get_type::<Self>(), (serde_json::to_string(self).expect("they are plain data"),))
    }
}

/// The figures of a match or of a tournament.
pub enum Figures {
    Match(Box<MatchReport>),
    Tournament(TournamentReport),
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

    fn forfeits(&self) -> &[Forfeits] {
        match &self.figures {
            Figures::Match(report) => &report.forfeits,
            Figures::Tournament(report) => &report.forfeits,
        }
    }
}

#[pymethods]
impl Report {
    #[getter]
    fn games(&self) -> u64 {
        match &self.figures {
            Figures::Match(report) => report.wins + report.draws + report.losses,
            Figures::Tournament(report) => report.games,
        }
    }

    /// A sentence for each bot that forfeited.
    #[getter]
    fn forfeit_warnings(&self) -> Vec<String> {
        self.forfeits().iter().map(Forfeits::to_string).collect()
    }

    /// `make` gets all the fields of a result but its records.
    fn build<'py>(&self, make: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = make.py();
        let (all, text, played) = match &self.figures {
            Figures::Match(report) => {
                (match_fields(py, report)?, report.to_string(), report.played)
            }
            Figures::Tournament(report) => {
                (tournament_fields(py, report)?, report.to_string(), report.played)
            }
        };
        let shared = fields!(
            py,
            forfeits: self.forfeits().iter().map(|one| (&*one.bot, one.games)).into_py_dict(py)?,
            played: played.unwrap_or(0),
            _text: text,
            _particulars: &self.particulars,
        );
        all.update(shared.as_mapping())?;
        build(make, all)
    }
}

#[pyfunction]
pub fn load_results(py: Python, path: PathBuf, as_match: bool) -> PyResult<Report> {
    let (judged, file_warning) =
        interruptible(py, |cancel| virants_contest::load_results(&path, cancel))?.or_raise()?;
    let results = &judged.results;
    let figures = match (as_match, results.is_match()) {
        (true, true) => Figures::Match(results.standings().match_report(None).into()),
        (true, false) => {
            let problem = "it is of a tournament: use TournamentResult.load";
            return Err(Error::file(&path, problem)).or_raise();
        }
        (false, _) => Figures::Tournament(results.tournament_report(None)),
    };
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

fn tournament_fields<'py>(py: Python<'py>, report: &TournamentReport) -> PyResult<Fields<'py>> {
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
    );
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
    ))
}
