use virants_virus::text::is_obeyed;

use crate::palette::Rgb;

/// A place, in points from the top left.
pub(crate) type Point = (i32, i32);

/// Half a hexagon's width, half its upright side, and the height of its cap.
pub(crate) const HEX: (i32, i32, i32) = (14, 8, 8);
/// The height of a line of text.
pub(crate) const LINE: i32 = 22;
pub(crate) const MARGIN: i32 = 10;
/// The width of a character of the caption.
pub(crate) const CHARACTER: i32 = 8;
/// The sizes of the font.
pub(crate) const CAPTION_SIZE: i32 = 13;
pub(crate) const LABEL_SIZE: i32 = 11;
/// How far below its point a text stands, to look centered on it.
pub(crate) const BASELINE: i32 = 4;

/// A picture that has not been written out yet.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(crate) width: i32,
    pub(crate) height: i32,
    /// Later layers cover earlier ones.
    pub(crate) layers: Vec<Layer>,
    /// Set where there are so many shapes that pixels are smaller.
    pub(crate) raster: bool,
}

/// Shapes of one kind and color.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub shape: Shape,
    pub color: Rgb,
    pub items: Vec<(Point, String)>,
}

/// What is drawn at each point of a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    /// Width and height, from the top left.
    Rectangle(i32, i32),
    Hexagon,
    /// The radius, negated so that smaller discs sort above larger ones.
    Disc(i32),
    /// Small text of a font size, centered.
    Label(i32),
    /// A line of the caption, from its left end.
    Caption,
}

impl Scene {
    /// Whether it is meant to be shown as PNG.
    pub fn is_raster(&self) -> bool {
        self.raster
    }

    /// Its width and height, in points.
    pub fn size(&self) -> (i32, i32) {
        (self.width, self.height)
    }

    pub(crate) fn add(&mut self, shape: Shape, color: Rgb, at: Point, text: impl Into<String>) {
        let found =
            self.layers.iter().position(|layer| (layer.shape, layer.color) == (shape, color));
        let layer = found.unwrap_or_else(|| {
            let place = self.layers.partition_point(|layer| layer.shape <= shape);
            self.layers.insert(place, Layer { shape, color, items: Vec::new() });
            place
        });
        self.layers[layer].items.push((at, text.into()));
    }

    /// The height at which the next line of the caption will be centered.
    pub(crate) fn next_line(&self) -> i32 {
        self.height + LINE / 2 - BASELINE
    }

    /// Adds a line below the picture, and widens the picture to fit it.
    pub(crate) fn caption(&mut self, indent: i32, text: &str) {
        let visible =
            |c: char| if is_obeyed(c) || c > '\u{fffc}' && c < '\u{10000}' { '?' } else { c };
        let mut text: String = text.chars().take(101).map(visible).collect();
        if let Some((cut, _)) = text.char_indices().nth(100) {
            text.replace_range(cut.., "...");
        }
        self.width = self.width.max(2 * MARGIN + indent + CHARACTER * text.chars().count() as i32);
        self.add(Shape::Caption, crate::palette::INK, (MARGIN + indent, self.next_line()), text);
        self.height += LINE;
    }
}
