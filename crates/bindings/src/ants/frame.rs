//! A recorded frame, on its way to a picture.

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use virants_ants::{Figure, KindNumber, Settings, Snapshot, Throw, Victory};

use super::hill::walls_of;
use crate::errors::{HillError, OrRaise};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Frame<'py> {
    shape: (i64, i64),
    walls: Option<PyReadonlyArray2<'py, bool>>,
    kinds: Vec<String>,
    tick: u64,
    /// For each: its number, row, column and kind.
    ants: PyReadonlyArray2<'py, i64>,
    /// As `HillTables.victories` gives them.
    victories: Vec<[u32; 5]>,
}

impl Frame<'_> {
    pub fn snapshot(self) -> PyResult<Snapshot> {
        let map = Settings::sized(self.shape.0, self.shape.1).or_raise()?;
        let walls = self.walls.map(walls_of).transpose()?;
        map.check_with(walls.as_ref(), 0).or_raise()?;
        let mut ants = Vec::new();
        for ant in self.ants.as_array().rows() {
            let is_known = (0..self.kinds.len().max(1) as i64).contains(&ant[3]);
            let kind = is_known.then_some(KindNumber(ant[3] as u16));
            ants.push(Figure {
                id: ant[0] as u32,
                place: map.place(ant[1], ant[2]).or_raise()?,
                kind: kind
                    .ok_or_else(|| HillError::new_err("a recorded ant is of no known kind"))?,
            });
        }
        let victory = |[winner, loser, sign, row, col]: [u32; 5]| {
            let sign = Throw::from_number(sign.into())?;
            map.place(row.into(), col.into()).map(|place| Victory { winner, loser, sign, place })
        };
        let victories =
            self.victories.into_iter().map(victory).collect::<Result<_, _>>().or_raise()?;
        Ok(Snapshot {
            shape: (map.rows, map.cols),
            walls,
            kinds: self.kinds,
            tick: self.tick,
            ants,
            victories,
        })
    }
}
