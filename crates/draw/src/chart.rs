//! A game's leads, below its picture.

use virants_virus::{Color, Player};

use crate::Scene;
use crate::palette::{SHARED, VIRUSES, healthy};
use crate::scene::{MARGIN, Shape};

/// The length of the longest bar.
const REACH: i32 = 32;
/// So that a close game does not look like a rout.
const LEAST_SCALE: f64 = 4.0;

impl Scene {
    /// Adds a bar for each of the first player's leads, which is gray unless it is proved. A dot marks one.
    pub fn chart(&mut self, leads: &[(f64, bool)], marked: Option<usize>) {
        let scale = leads.iter().map(|(lead, _)| lead.abs()).fold(LEAST_SCALE, f64::max).ceil();
        self.caption(
            0,
            &format!("The final lead with best play, ply by ply, up to {scale} cells:"),
        );
        let width = self.width - 2 * MARGIN;
        let axis = self.height + REACH;
        let left = |at: usize| MARGIN + width * at as i32 / leads.len() as i32;
        self.add(Shape::Rectangle(width, 1), SHARED, (MARGIN, axis), "");
        for (at, &(lead, is_proved)) in leads.iter().enumerate() {
            let length = (lead.abs() / scale * f64::from(REACH)).round() as i32;
            let leader = if lead > 0.0 { Player::First } else { Player::Second };
            let top = if lead > 0.0 { axis - length } else { axis + 1 };
            let bar = Shape::Rectangle((left(at + 1) - left(at) - 1).max(1), length);
            if length > 0 {
                self.add(
                    bar,
                    if is_proved { VIRUSES[leader] } else { SHARED },
                    (left(at), top),
                    "",
                );
            }
        }
        if let Some(at) = marked {
            let center = (left(at).midpoint(left(at + 1)), axis);
            self.add(Shape::Disc(-4), healthy(Color::Red), center, "");
        }
        self.height += 2 * REACH + MARGIN;
    }
}
