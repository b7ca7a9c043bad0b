use virants_base::Error;

use crate::{Figures, Particulars, Record, Standings};

/// A match, a tournament or a contest.
#[derive(Debug, Default)]
pub struct Results {
    /// All but the games.
    pub particulars: Particulars,
    /// In whole pairs.
    pub records: Vec<Record>,
}

impl Figures {
    /// Those of some games, of which `played` are new.
    pub fn of(
        particulars: &Particulars,
        records: &[Record],
        played: Option<u64>,
    ) -> Result<Self, Error> {
        let mut standings = Standings::new(particulars.clone());
        for (record, seats) in records.iter().zip(particulars.seats(records)?) {
            standings.add(record, seats);
        }
        Ok(standings.figures(played))
    }
}

impl Results {
    /// Its figures, when `played` of its games are new.
    pub fn figures(&self, played: Option<u64>) -> Figures {
        Figures::of(&self.particulars, &self.records, played).expect("the games were checked")
    }
}
