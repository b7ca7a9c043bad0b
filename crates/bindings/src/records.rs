use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use virants_arena::{Record, read_records};

use crate::errors::{FileError, OrRaise};
use crate::signals::interruptible;

/// Records, kept compact. `virus.Records` makes Python objects of them one at a time.
#[pyclass(module = "virants._core", frozen)]
pub struct RecordList(pub Vec<Record>);

#[pymethods]
impl RecordList {
    #[new]
    fn new(lines: Vec<String>) -> PyResult<Self> {
        let records = lines.iter().map(|line| serde_json::from_str(line)).collect::<Result<_, _>>();
        records.map(Self).map_err(|error| FileError::new_err(error.to_string()))
    }

    /// Reads `count` records, or all, after skipping some.
    #[staticmethod]
    fn load(py: Python, path: PathBuf, skip: usize, count: Option<usize>) -> PyResult<Self> {
        let (mut records, mut seen) = (Vec::new(), 0);
        let read = interruptible(py, |cancel| {
            read_records(&path, |record| {
                seen += 1;
                records.extend((seen > skip).then_some(record));
                Some(records.len()) != count && !cancel.is_set()
            })
        });
        read?.or_raise().map(|()| Self(records))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    /// A record's JSON line, and its summary in a sentence.
    fn get(&self, index: usize) -> Option<(String, String)> {
        self.0.get(index).map(|record| (record.to_line(), record.to_string()))
    }

    /// A row for each game, in the order of the columns of `Records.table`.
    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let rows = PyList::empty(py);
        for Record { index, bots, outcome, moves, fault, .. } in &self.0 {
            let (winner, [first, second]) =
                (outcome.winner.map_or(-1, |seat| seat as i8), outcome.scores);
            let fault = fault.as_ref().map_or("", |forfeit| forfeit.fault.kind.name());
            rows.append((
                index,
                &*bots[0],
                &*bots[1],
                winner,
                first,
                second,
                outcome.lead(),
                &outcome.reason,
                moves.len(),
                fault,
            ))?;
            py.check_signals()?;
        }
        Ok(rows)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (self.0.iter().map(Record::to_line).collect::<Vec<_>>(),).into_pyobject(py)
    }
}
