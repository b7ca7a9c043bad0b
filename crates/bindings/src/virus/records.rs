//! Records, kept native. `virus.Record` and `virus.Records` wrap these.

use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use pyo3::prelude::*;
use virants_arena::{Fingerprint, Record};
use virants_base::text::shown_name;
use virants_base::{Error, write_atomically};
use virants_contest::GameFile;
use virants_page::Single;

use crate::arrays::{Array, column, words};
use crate::errors::{FileError, OrRaise};
use crate::fields::{Fields, build, fields, fields_of};
use crate::signals::interruptible;
use crate::values::outcome;
use crate::virus::game::PyGame;

#[pyclass(module = "virants._core", frozen, eq, hash)]
pub struct RecordData(pub Box<Record>);

impl From<Record> for RecordData {
    fn from(record: Record) -> Self {
        Self(Box::new(record))
    }
}

impl PartialEq for RecordData {
    fn eq(&self, other: &Self) -> bool {
        self.0.essence() == other.0.essence()
    }
}

impl Hash for RecordData {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.essence().hash(state);
    }
}

/// A time is whole microseconds, which a plain widening would blur.
fn widened(seconds: f32) -> f64 {
    (f64::from(seconds) * 1e6).round() / 1e6
}

fn parse(line: &str) -> PyResult<Record> {
    let record: Record =
        serde_json::from_str(line).map_err(|e| FileError::new_err(e.to_string()))?;
    record.game().map_err(FileError::new_err)?;
    Ok(record)
}

#[pymethods]
impl RecordData {
    #[new]
    fn new(line: &str) -> PyResult<Self> {
        parse(line).map(Self::from)
    }

    /// As it is stored.
    fn line(&self) -> String {
        self.0.to_line()
    }

    fn save_html(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| write_atomically(&path, Single::of_record(&self.0)?.page().as_bytes()))
            .or_raise()
    }

    fn peak_memory_mb(&self) -> (Option<f64>, Option<f64>) {
        let peaks = self.0.peak_kb.as_deref().copied().unwrap_or_default();
        peaks.map(|peak| Some(peak? as f64 / 1024.0)).into()
    }

    /// Who played and what happened, in a sentence.
    fn summary(&self) -> String {
        self.0.to_string()
    }

    /// What to say of a forfeit.
    fn warning(&self) -> Option<String> {
        let forfeit = self.0.fault.as_ref()?;
        let name = shown_name(&self.0.bots[forfeit.player]);
        Some(format!("{name} forfeited: it {}", forfeit.account(None)))
    }

    fn game(&self) -> PyResult<PyGame> {
        self.0.game().map(PyGame::from).map_err(FileError::new_err)
    }

    fn opening(&self) -> usize {
        self.0.opening
    }

    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        outcome(py, &self.0.outcome)
    }

    fn bots(&self) -> (&str, &str) {
        (&self.0.bots[0], &self.0.bots[1])
    }

    fn seed(&self) -> u64 {
        self.0.seed
    }

    fn times<'py>(&self, py: Python<'py>) -> Array<'py, f64> {
        column(py, self.0.times.iter().copied().map(widened))
    }

    fn processor_times<'py>(&self, py: Python<'py>) -> Array<'py, f64> {
        let of_move = |ply: usize| self.0.processor_times.as_ref()?[ply].map(widened);
        column(py, (0..self.0.times.len()).map(|ply| of_move(ply).unwrap_or(f64::NAN)))
    }

    fn stderr(&self) -> Vec<&str> {
        let of_move = |ply: usize| self.0.stderr.as_ref().map_or("", |texts| &texts[ply]);
        (0..self.0.times.len()).map(of_move).collect()
    }

    /// `make` gets the fields of a `Fault`.
    fn fault<'py>(&self, make: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.fault.as_ref().map(|forfeit| build(make, fields_of(make.py(), forfeit)?)).transpose()
    }
}

#[pyclass(module = "virants._core", frozen)]
pub struct RecordList {
    pub records: Vec<Record>,
    /// What to say of the file that they were read from.
    #[pyo3(get)]
    warning: Option<String>,
}

impl From<Vec<Record>> for RecordList {
    fn from(records: Vec<Record>) -> Self {
        Self { records, warning: None }
    }
}

#[pymethods]
impl RecordList {
    #[new]
    fn new(lines: &Bound<PyAny>) -> PyResult<Self> {
        let mut records = Vec::new();
        for line in lines.try_iter()? {
            records.push(parse(line?.extract()?)?);
        }
        Ok(records.into())
    }

    /// Reads `count` records, or all, after skipping some.
    #[staticmethod]
    fn load(
        py: Python,
        path: PathBuf,
        skip: usize,
        count: Option<usize>,
        superseded: bool,
    ) -> PyResult<Self> {
        let mut records = Vec::new();
        let mut seen = 0;
        let warning = interruptible(py, |cancel| {
            let mut file = GameFile::open(&path, cancel)?;
            file.gives_superseded = superseded;
            file.each_record(&mut |record| {
                seen += 1;
                if seen > skip {
                    record.keep_in(&mut records, "so many records")?;
                }
                Ok(Some(records.len()) != count)
            })?;
            Ok::<_, Error>(file.warning)
        });
        Ok(Self { warning: warning?.or_raise()?, records })
    }

    fn __len__(&self) -> usize {
        self.records.len()
    }

    fn get(&self, index: usize) -> Option<RecordData> {
        self.records.get(index).cloned().map(RecordData::from)
    }

    fn fingerprint(&self) -> u64 {
        let mut fingerprint = Fingerprint::default();
        self.records.iter().for_each(|record| fingerprint.add(record));
        fingerprint.value()
    }

    /// Those of `Records.table`.
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Fields<'py>> {
        let numbers = |field: fn(&Record) -> i64| column(py, self.records.iter().map(field));
        let words = |field: fn(&Record) -> &str| words(py, self.records.iter().map(field));
        Ok(fields!(
            py,
            index: numbers(|record| record.index as i64),
            first: words(|record| &record.bots[0])?,
            second: words(|record| &record.bots[1])?,
            winner: numbers(|record| record.outcome.winner.map_or(-1, |seat| seat as i64)),
            first_cells: numbers(|record| record.outcome.scores[0].into()),
            second_cells: numbers(|record| record.outcome.scores[1].into()),
            lead: numbers(|record| record.outcome.lead().into()),
            reason: words(|record| record.outcome.reason.name())?,
            plies: numbers(|record| record.moves.len() as i64),
            fault: words(|record| record.fault.as_ref().map_or("", |one| one.fault.kind.name()))?,
        ))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        let lines = pyo3::types::PyList::empty(py);
        for record in &self.records {
            lines.append(record.to_line())?;
        }
        Ok((py.get_type::<Self>(), (lines,)))
    }
}
