/// Why some bytes prove nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProofError {
    /// The offset of the byte, or of the node, that is at fault.
    pub place: usize,
    /// What is wrong there.
    pub reason: &'static str,
}

impl std::fmt::Display for ProofError {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "at byte {}: {}", self.place, self.reason)
    }
}

impl std::error::Error for ProofError {}

/// Every test that a proof must pass is one call of this.
pub(crate) fn require(holds: bool, place: usize, reason: &'static str) -> Result<(), ProofError> {
    if holds { Ok(()) } else { Err(ProofError { place, reason }) }
}
