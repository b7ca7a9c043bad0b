//! Proofs from outside, read and checked within the memory that there is.

use std::io::Read;
use std::path::Path;

use virants_engine::Proof;
use virants_jobs::{Input, JobError, memory};

/// Checks a proof's bytes.
pub fn verify_proof(bytes: &[u8]) -> Result<Proof, JobError> {
    // The checker refuses a larger one before it allocates.
    if bytes.len() <= Proof::MAX_BYTES {
        memory::claim(bytes.len() * Proof::EXPANSION, "checking this proof")?;
    }
    Proof::verify(bytes).map_err(|error| JobError::Unproved(error.to_string()))
}

/// Reads the proof that was opened at `path`, and checks it.
pub fn read_proof(input: Input, path: &Path) -> Result<Proof, JobError> {
    let mut bytes = Vec::new();
    input.take(Proof::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(JobError::io(path))?;
    verify_proof(&bytes).map_err(|error| match error {
        JobError::Unproved(reason) => JobError::Unproved(format!("{}: {reason}", path.display())),
        other => other,
    })
}
