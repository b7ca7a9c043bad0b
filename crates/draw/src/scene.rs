use virants_base::text::is_obeyed;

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

/// The most entries in a legend.
const MAX_LEGEND: usize = crate::palette::KINDS.len();

/// A picture that has not been written out yet.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(crate) width: i32,
    pub(crate) height: i32,
    /// Later layers cover earlier ones.
    pub(crate) layers: Vec<Layer>,
    /// Set where there are so many shapes that pixels are smaller.
    pub(crate) raster: bool,
    /// It lies under the layers. Only a raster has one.
    pub(crate) bitmap: Option<Bitmap>,
}

/// Squares of one size in rows, from the top left margin.
#[derive(Clone, Debug)]
pub(crate) struct Bitmap {
    pub across: usize,
    pub size: i32,
    pub colors: Vec<Rgb>,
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
    /// An empty one, with margins around this much room.
    pub(crate) fn around((width, height): (i32, i32)) -> Self {
        Self { width: width + 2 * MARGIN, height: height + 2 * MARGIN, ..Self::default() }
    }

    pub(crate) fn of_bitmap(bitmap: Bitmap) -> Self {
        let down = bitmap.colors.len() / bitmap.across;
        let room = (bitmap.size * bitmap.across as i32, bitmap.size * down as i32);
        Self { raster: true, bitmap: Some(bitmap), ..Self::around(room) }
    }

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
        self.write(indent, text);
        self.height += LINE;
    }

    /// Adds colors below the picture, each with a name and a count. Its height does not depend on
    /// the counts.
    pub(crate) fn legend(&mut self, entries: &[(Rgb, String, u64)]) {
        const SWATCH: i32 = 12;
        const COUNT_CHARACTERS: i32 = 9;
        let (shown, others) = entries.split_at(entries.len().min(MAX_LEGEND));
        let longest = shown.iter().map(|(_, name, _)| name.chars().count()).max().unwrap_or(0);
        let pitch = SWATCH + CHARACTER * (longest as i32 + COUNT_CHARACTERS);
        let columns = (self.width / pitch).max(1) as usize;
        for line in shown.chunks(columns) {
            for (indent, (color, name, count)) in (0..).step_by(pitch as usize).zip(line) {
                let corner = (MARGIN + indent, self.next_line() - SWATCH / 2);
                self.add(Shape::Rectangle(SWATCH, SWATCH), *color, corner, "");
                self.write(indent + SWATCH + CHARACTER / 2, &format!("{name} {count}"));
            }
            self.height += LINE;
        }
        if !others.is_empty() {
            self.caption(0, &format!("and {} more, whose colors repeat these", others.len()));
        }
    }

    fn write(&mut self, indent: i32, text: &str) {
        let visible =
            |c: char| if is_obeyed(c) || c > '\u{fffc}' && c < '\u{10000}' { '?' } else { c };
        let mut text: String = text.chars().take(101).map(visible).collect();
        if let Some((cut, _)) = text.char_indices().nth(100) {
            text.replace_range(cut.., "...");
        }
        self.width = self.width.max(2 * MARGIN + indent + CHARACTER * text.chars().count() as i32);
        if !text.is_empty() {
            self.add(
                Shape::Caption,
                crate::palette::INK,
                (MARGIN + indent, self.next_line()),
                text,
            );
        }
    }
}
