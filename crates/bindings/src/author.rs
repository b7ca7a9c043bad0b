//! What Python can see of a bot or a model.

use pyo3::prelude::*;
use virants_jobs::{Author, Parts};

/// An instance of `virants._identity.Identity`.
#[derive(FromPyObject)]
pub struct Identity {
    journal_id: Option<String>,
    parts: Parts,
    doubt: Option<String>,
}

impl Identity {
    pub fn into_author(self, name: &str) -> Author {
        let Self { journal_id, parts, doubt } = self;
        let kind = "python".into();
        Author {
            name: name.into(),
            kind,
            journal_id,
            parts,
            doubt,
            is_users: true,
            keeps_its_parts: false,
        }
    }
}
