//! Work on every item of a list, with no journal.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use virants_base::{Cancel, Error};

use crate::{Job, Session, Task};

type Work<'a, W, T> = &'a (dyn Fn(usize, &mut W, &Cancel) -> Result<T, Error> + Sync);
type Take<'a, T> = &'a mut (dyn FnMut(T) -> Result<(), Error> + Send);

/// Does `work` for each number below `count`, and passes the results to `take` in order. Each
/// worker keeps a `W` from one to the next.
pub fn for_each<W: Default, T: Serialize + DeserializeOwned + Send + 'static>(
    count: usize,
    workers: Option<usize>,
    cancel: &Cancel,
    progress: &(dyn Fn(u64) + Sync),
    work: impl Fn(usize, &mut W, &Cancel) -> Result<T, Error> + Sync,
    mut take: impl FnMut(T) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let job = Each { count, work: &work, take: Mutex::new(&mut take) };
    Session::open(job, None, cancel)?.run(workers, cancel, progress)
}

struct Each<'a, W, T> {
    count: usize,
    work: Work<'a, W, T>,
    take: Mutex<Take<'a, T>>,
}

struct One<'a, W, T>(usize, Work<'a, W, T>);

impl<W: Default, T: Serialize + DeserializeOwned + Send> Task for One<'_, W, T> {
    type Output = T;
    type Worker = W;

    fn run(self, worker: &mut W, cancel: &Cancel) -> Result<T, Error> {
        self.1(self.0, worker, cancel)
    }
}

impl<W: Default, T: Serialize + DeserializeOwned + Send + 'static> Job for Each<'_, W, T> {
    const KIND: &'static str = "list";
    type Task<'a>
        = One<'a, W, T>
    where
        Self: 'a;
    type Output = T;
    type Tally = ();

    fn tasks(&self) -> u64 {
        self.count as u64
    }

    fn task(&self, index: u64) -> One<'_, W, T> {
        One(index as usize, self.work)
    }

    fn settings(&self) -> serde_json::Value {
        serde_json::Value::Null
    }

    fn is_output_of(&self, _: u64, _: &T) -> bool {
        true
    }

    fn empty_tally(&self, _: bool) {}

    fn count(&self, (): &mut (), output: T) -> Result<ControlFlow<()>, Error> {
        self.take.lock().unwrap_or_else(PoisonError::into_inner)(output).map(ControlFlow::Continue)
    }
}
