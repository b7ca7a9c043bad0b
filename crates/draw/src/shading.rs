//! An array of numbers on a board: a shade and a label for each cell, and a scale.

use crate::scene::{CHARACTER, LABEL_SIZE, MARGIN, Point, Shape};
use crate::{Scene, palette};

/// The font in which four characters fit a cell.
const SMALL_SIZE: i32 = 9;
/// The shades of the scale, and the width of each.
const STEPS: i32 = 25;
const STEP_WIDTH: i32 = 5;

/// All labels have one number of decimals and one unit, so that they can be compared.
pub(crate) struct Shading<'a> {
    values: &'a [f64],
    low: f64,
    high: f64,
    decimals: usize,
    /// Labels are in units of this power of ten.
    exponent: i32,
}

impl<'a> Shading<'a> {
    /// `None` if no value is finite.
    pub fn of(values: &'a [f64]) -> Option<Self> {
        let finite = || values.iter().copied().filter(|value| value.is_finite());
        let low = finite().reduce(f64::min)?;
        let high = finite().reduce(f64::max)?;
        let largest = high.max(-low);
        let (decimals, exponent) = match largest {
            ..999.5 if finite().all(|value| value.fract() == 0.0) => (0, 0),
            0.1..0.995 => (2, 0),
            0.995..9.95 => (if low < 0.0 { 1 } else { 2 }, 0),
            9.95..999.5 => (0, 0),
            _ => (1, largest.log10().floor().max(-300.0) as i32),
        };
        Some(Self { values, low, high, decimals, exponent })
    }

    fn label(&self, value: f64) -> String {
        let decimals = self.decimals;
        let digits = format!("{:.decimals$}", value.abs() / 10f64.powi(self.exponent));
        match digits.trim_start_matches('0') {
            digits if digits.trim_matches(['0', '.']).is_empty() => "0".into(),
            digits if value < 0.0 => format!("-{digits}"),
            digits => digits.into(),
        }
    }

    /// Tells whether the cell has a value, and so was drawn.
    pub fn draw_cell(&self, scene: &mut Scene, index: usize, at: Point) -> bool {
        let Some(&value) = self.values.get(index).filter(|value| value.is_finite()) else {
            return false;
        };
        // Halves cannot overflow.
        let shade =
            palette::ramp((value / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0));
        let label = self.label(value);
        let size = if label.len() > 3 { SMALL_SIZE } else { LABEL_SIZE };
        scene.add(Shape::Hexagon, shade, at, "");
        scene.add(Shape::Label(size), shade.contrast(), at, label);
        true
    }

    /// Adds a line to the caption: the shades, between the lowest value and the highest.
    pub fn draw_scale(&self, scene: &mut Scene) {
        let unit = match self.exponent {
            0 => String::new(),
            exponent => format!(", in units of 1e{exponent}"),
        };
        let low = self.label(self.low);
        let left = MARGIN + CHARACTER * (low.len() as i32 + 1);
        let y = scene.next_line();
        for step in 0..STEPS {
            let shade = palette::ramp(f64::from(step) / f64::from(STEPS - 1));
            scene.add(
                Shape::Rectangle(STEP_WIDTH, 12),
                shade,
                (left + STEP_WIDTH * step, y - 6),
                "",
            );
        }
        scene.add(Shape::Caption, palette::INK, (MARGIN, y), low);
        let indent = left + STEPS * STEP_WIDTH + CHARACTER - MARGIN;
        scene.caption(indent, &format!("{}{unit}", self.label(self.high)));
    }
}
