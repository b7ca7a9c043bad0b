//! What some games add up to. The terminal, JSON, Python and the page all show these figures.

mod particulars;
mod report;
mod standings;

pub use particulars::{Particulars, Results};
pub use report::{Forfeits, MatchReport, Placing, TournamentReport};
pub(crate) use standings::pairing_number;
pub use standings::{Standings, pairings};
