//! Order, early stops and resuming, on a job of squares.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use serde::{Deserialize, Serialize};
use virants_base::{Cancel, Error};
use virants_jobs::{Job, Out, Session, Task};

#[derive(Clone, Copy)]
struct Squares {
    tasks: u64,
    stop_above: u64,
    fail_at: u64,
}

const SQUARES: Squares = Squares { tasks: 5000, stop_above: u64::MAX, fail_at: u64::MAX };

#[derive(Serialize, Deserialize)]
struct Square {
    index: u64,
    square: u64,
}

struct Squaring(u64, Squares);

impl Task for Squaring {
    type Output = Square;
    type Worker = ();

    fn run(self, (): &mut (), _: &Cancel) -> Result<Square, Error> {
        let Self(index, job) = self;
        let square = Square { index, square: index * index };
        if index == job.fail_at { Err(Error::invalid("broken")) } else { Ok(square) }
    }
}

impl Job for Squares {
    const KIND: &'static str = "squares";
    type Task<'a> = Squaring;
    type Output = Square;
    type Tally = Vec<u64>;

    fn tasks(&self) -> u64 {
        self.tasks
    }
    fn task(&self, index: u64) -> Squaring {
        Squaring(index, *self)
    }
    fn settings(&self) -> serde_json::Value {
        serde_json::json!({"stop_above": self.stop_above})
    }
    fn is_output_of(&self, index: u64, output: &Square) -> bool {
        output.index == index
    }
    fn empty_tally(&self, _: bool) -> Vec<u64> {
        Vec::new()
    }
    fn count(&self, tally: &mut Vec<u64>, output: Square) -> Result<ControlFlow<()>, Error> {
        tally.push(output.square);
        let is_last = output.square > self.stop_above;
        Ok(if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

fn run(job: Squares, out: Option<&Path>, workers: usize) -> Result<Vec<u64>, String> {
    let cancel = Cancel::default();
    let out = out.map(journal);
    let mut session =
        Session::open(job, out.as_ref(), &cancel).map_err(|error| error.to_string())?;
    session.run(Some(workers), &cancel, &|_| ()).map_err(|error| error.to_string())?;
    Ok(session.finish().unwrap().tally)
}

/// It is closed, since Windows lets no run have a file that another handle may write to.
fn empty_file() -> tempfile::TempPath {
    tempfile::NamedTempFile::new().unwrap().into_temp_path()
}

fn squares(count: u64) -> Result<Vec<u64>, String> {
    Ok((0..count).map(|n| n * n).collect())
}

fn journal(path: &Path) -> Out {
    Out { path: path.into(), resume: false }
}

#[test]
fn any_number_of_workers_gives_one_result_and_one_file() {
    let folder = tempfile::tempdir().unwrap();
    let stopping = Squares { stop_above: 3000 * 3000, ..SQUARES };
    for workers in [1, 2, 7] {
        let path = folder.path().join(workers.to_string());
        assert_eq!(run(SQUARES, None, workers), squares(5000));
        for _ in 0..2 {
            assert_eq!(run(stopping, Some(&path), workers), squares(3002));
            assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), 1 + 3002);
        }
        assert_eq!(run(Squares { fail_at: 77, ..SQUARES }, None, workers), Err("broken".into()));
    }
}

#[test]
fn a_journal_cut_anywhere_resumes_to_the_same_file() {
    let (file, job) = (empty_file(), Squares { tasks: 12, ..SQUARES });
    run(job, Some(&file), 1).unwrap();
    let whole = fs::read(&file).unwrap();
    for cut in 0..=whole.len() {
        fs::write(&file, &whole[..cut]).unwrap();
        assert_eq!(run(job, Some(&file), 2), squares(12));
        assert_eq!(fs::read(&file).unwrap(), whole);
    }
}

#[test]
fn a_file_that_does_not_fit_is_refused_and_left_alone() {
    let (file, job) = (empty_file(), Squares { tasks: 4, ..SQUARES });
    run(job, Some(&file), 1).unwrap();
    let whole = fs::read_to_string(&file).unwrap();
    let second = whole.lines().nth(2).unwrap();
    for (content, job, cause) in [
        (whole.clone() + "{\"index\":4,", Squares { stop_above: 99, ..job }, "stop_above was"),
        (whole.clone(), Squares { tasks: 3, ..job }, "line 5: it holds more results"),
        (whole.replace(second, ""), job, "line 4: this is not the result of task 1"),
        (whole.replace(second, &second[..15]), job, "line 3: it is damaged"),
        (whole.replace("\"version\":2", "\"version\":3"), job, "version 3"),
        (whole.replace("\"version\":2", "\"version\":1"), job, "line 1: it is damaged"),
        (whole.clone() + &whole, job, "line 6: a second journal"),
        ("my notes".into(), job, "not a virants journal"),
    ] {
        fs::write(&file, &content).unwrap();
        let error = run(job, Some(&file), 1).unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert_eq!(fs::read_to_string(&file).unwrap(), content);
    }
    fs::write(&file, format!("\u{feff}{}\r\n", whole.replace('\n', "\r\n"))).unwrap();
    assert_eq!(run(Squares { tasks: 6, ..job }, Some(&file), 1), squares(6));
}

#[test]
fn two_runs_cannot_share_a_journal() {
    let file = empty_file();
    let _first = Session::open(SQUARES, Some(&journal(&file)), &Cancel::default()).unwrap();
    assert!(run(SQUARES, Some(&file), 1).unwrap_err().contains("another run"));
}

#[test]
fn every_flipped_bit_is_refused() {
    let file = empty_file();
    let job = Squares { tasks: 4, ..SQUARES };
    run(job, Some(&file), 1).unwrap();
    let whole = fs::read(&file).unwrap();
    for bit in 0..8 * whole.len() {
        let mut damaged = whole.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        fs::write(&file, &damaged).unwrap();
        assert!(run(job, Some(&file), 1).is_err(), "bit {bit}");
        assert_eq!(fs::read(&file).unwrap(), damaged);
    }
}

#[test]
fn a_journal_with_no_result_starts_over_under_any_settings() {
    let file = empty_file();
    assert!(run(Squares { fail_at: 0, ..SQUARES }, Some(&file), 1).is_err());
    assert_eq!(run(Squares { stop_above: 3, ..SQUARES }, Some(&file), 1), squares(3));
}
