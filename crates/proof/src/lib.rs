//! Checks a proof of who wins a game of Virus Attack, and by how much.
//!
//! This crate shares nothing with the solver. To trust a result, read its three files in this
//! order: `rules.rs` is the game, `read.rs` the format, and `check.rs` the argument.
//! `docs/proofs.md` has the same in prose, with an example.

mod check;
mod error;
mod read;
mod rules;

pub use error::ProofError;
pub use read::{MAGIC, MAX_BYTES, Method, Node, ProofFile, Reply, Step, Strategy, VERSION, crc32};

/// Reads a proof, and returns it if each of its two strategies forces the lead that it claims.
pub fn verify(bytes: &[u8]) -> Result<ProofFile, ProofError> {
    let proof = read::read(bytes)?;
    check::check(&proof)?;
    Ok(proof)
}
