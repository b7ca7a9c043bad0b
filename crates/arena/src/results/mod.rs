//! What some games add up to. The terminal, JSON, Python and the page all show these figures.

mod games;
mod particulars;
mod report;
mod standings;
mod text;
mod twins;

pub use games::Results;
pub use particulars::{HouseScore, Particulars};
pub use report::{Figures, Forfeits, MatchReport, Placing, TournamentReport};
pub(crate) use standings::pairing_number;
pub use standings::{Standings, pairings};
pub use twins::listed;
