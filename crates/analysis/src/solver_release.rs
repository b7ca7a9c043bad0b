use serde_json::{Map, Value};
use virants_arena::engine_release;
use virants_jobs::{Header, Version, Witness};

/// What is proved holds in every release, but how much is proved within a limit does not.
pub(crate) struct SolverRelease {
    is_limited: bool,
    is_another: bool,
}

impl SolverRelease {
    pub fn new(is_limited: bool) -> Self {
        Self { is_limited, is_another: false }
    }
}

impl<T> Witness<T> for SolverRelease {
    fn opening(&self) -> Map<String, Value> {
        Map::from_iter([("release".into(), engine_release().into())])
    }

    fn read_header(&mut self, header: &Header, _: Version) -> Result<(), String> {
        self.is_another = header.more.get("release") != Some(&engine_release().into());
        Ok(())
    }

    fn verdict(&self) -> Result<Vec<String>, String> {
        let warning = "its results are from another release, which may prove more or less in time";
        Ok((self.is_limited && self.is_another).then(|| warning.into()).into_iter().collect())
    }
}
