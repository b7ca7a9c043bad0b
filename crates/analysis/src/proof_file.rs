//! Proofs from outside, read and checked within the memory that there is.

use std::path::Path;

use virants_base::{Error, Input, memory, read_up_to};
use virants_engine::Proof;

/// A proof has failed its check.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unproved(pub(crate) String);

/// Checks a proof's bytes.
pub fn verify_proof(bytes: &[u8]) -> Result<Proof, Error> {
    verify(bytes, "")
}

/// Reads the proof that was opened at `path`, and checks it.
pub fn read_proof(input: Input, path: &Path) -> Result<Proof, Error> {
    verify(&read_up_to(Proof::MAX_BYTES, input, path)?, &format!("{}: ", path.display()))
}

/// `origin` begins the error's sentence.
fn verify(bytes: &[u8], origin: &str) -> Result<Proof, Error> {
    // The checker refuses a larger one before it allocates.
    if bytes.len() <= Proof::MAX_BYTES {
        memory::claim(bytes.len() * Proof::EXPANSION, "checking this proof")?;
    }
    Proof::verify(bytes).map_err(|error| Error::other(Unproved(format!("{origin}{error}"))))
}
