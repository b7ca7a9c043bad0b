//! The journal of a job whose tasks are a list that the user gives. Each result has a digest of its
//! own input, so a longer list extends the journal.

use serde_json::Value;
use virants_jobs::running_digests;

/// Releases up to 0.2 had one digest of the whole list, as a setting. It stands if this list begins
/// with that one.
pub(crate) fn with_stored_list(
    mut settings: Value,
    stored: &Value,
    name: &str,
    inputs: impl Iterator<Item = Vec<u8>>,
) -> Value {
    if let Some(wanted) = stored[name].as_str() {
        let begins_alike = running_digests(inputs).any(|digest| digest == wanted);
        settings[name] = if begins_alike { wanted } else { "another list" }.into();
    }
    settings
}
