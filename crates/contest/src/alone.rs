//! A second try for work that may have failed only because the machine was busy.

use serde::Serialize;
use serde::de::DeserializeOwned;
use virants_base::{Cancel, Error};
use virants_jobs::for_each;

/// As [`for_each`]. But `work` is told whether it is the last try, and if not, may give `None`.
/// Those items are done again after all the others, one at a time.
pub fn each_then_alone<W: Default, T: Serialize + DeserializeOwned + Send + 'static>(
    count: usize,
    workers: Option<usize>,
    cancel: &Cancel,
    progress: &(dyn Fn(u64) + Sync),
    work: impl Fn(usize, bool, &mut W, &Cancel) -> Result<Option<T>, Error> + Sync,
    mut take: impl FnMut(T) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let mut due: Vec<usize> = (0..count).collect();
    for is_last_try in [false, true] {
        let items = std::mem::take(&mut due);
        let workers = if is_last_try { Some(1) } else { workers };
        let done_before = (count - items.len()) as u64;
        let try_one = |at: usize, worker: &mut W, cancel: &Cancel| {
            Ok((items[at], work(items[at], is_last_try, worker, cancel)?))
        };
        let sort = |(item, result): (usize, Option<T>)| {
            due.extend(result.is_none().then_some(item));
            result.map_or(Ok(()), &mut take)
        };
        for_each(
            items.len(),
            workers,
            cancel,
            &|done| progress(done_before + done),
            try_one,
            sort,
        )?;
    }
    Ok(())
}
