//! Checks a proof of who wins a game of Virus Attack, and by how much.
//!
//! This crate shares nothing with the solver. To trust a result, read its three files in this
//! order: `rules.rs` is the game, `read.rs` the format, and `check.rs` the argument.
//! `docs/proofs.md` has the same in prose, with an example.

mod check;
mod read;
mod rules;

pub use read::{MAGIC, MAX_BYTES, Method, Node, Proof, Reply, Step, Strategy, VERSION, crc32};

/// Why some bytes prove nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The offset of the byte, or of the node, that is at fault.
    pub place: usize,
    /// What is wrong there.
    pub reason: &'static str,
}

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "at byte {}: {}", self.place, self.reason)
    }
}

impl std::error::Error for Error {}

/// Every test that a proof must pass is one call of this.
fn require(holds: bool, place: usize, reason: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error { place, reason }) }
}

/// Reads a proof, and returns it if each of its two strategies forces the lead that it claims.
pub fn verify(bytes: &[u8]) -> Result<Proof, Error> {
    let proof = read::read(bytes)?;
    check::check(&proof)?;
    Ok(proof)
}
