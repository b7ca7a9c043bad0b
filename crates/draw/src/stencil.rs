//! The pixels that one shape covers. A picture has few shapes, each many times over.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};

use crate::scene::HEX;

/// The cover of a whole pixel. So few steps keep a picture's colors within a GIF's palette.
pub(crate) const FULL: u8 = 6;

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans_mono::regular()).expect("the font is built in")
});

/// Each pixel that is covered at all: how far right and down of the shape's point, and its cover.
#[derive(Default)]
pub(crate) struct Stencil(pub Vec<(i32, i32, u8)>);

impl Stencil {
    fn add(&mut self, right: i32, down: i32, share: f32) {
        let cover = (share.clamp(0.0, 1.0) * f32::from(FULL)).round() as u8;
        self.0.extend((cover > 0).then_some((right, down, cover)));
    }

    /// `depth` tells how far a point is inside the shape, which lies within `reach` of its center.
    fn from_depth(reach: i32, depth: impl Fn(f32, f32) -> f32) -> Self {
        let mut stencil = Self::default();
        for down in -reach..reach {
            for right in -reach..reach {
                stencil.add(right, down, depth(right as f32 + 0.5, down as f32 + 0.5) + 0.5);
            }
        }
        stencil
    }

    pub fn disc(radius: i32) -> Self {
        Self::from_depth(radius + 1, |x, y| radius as f32 - x.hypot(y))
    }

    /// It is half a point short on each side, which leaves a line between cells.
    pub fn hexagon(zoom: i32) -> Self {
        let [half, side, cap] = [HEX.0, HEX.1, HEX.2].map(|length| (zoom * length) as f32);
        Self::from_depth(zoom * (HEX.1 + HEX.2), |x, y| {
            let below_cap = (half * (side + cap - y.abs()) - cap * x.abs()) / half.hypot(cap);
            below_cap.min(half - x.abs()) - zoom as f32 / 2.0
        })
    }

    /// A character of a font of `size` pixels, from the left end of its baseline.
    pub fn glyph(character: char, size: i32) -> Self {
        let known = Some(FONT.glyph_id(character)).filter(|id| id.0 != 0);
        let glyph = known.unwrap_or_else(|| FONT.glyph_id('?')).with_scale(scale(size));
        let mut stencil = Self::default();
        if let Some(outline) = FONT.outline_glyph(glyph) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, share| {
                stencil.add(corner.x as i32 + x as i32, corner.y as i32 + y as i32, share);
            });
        }
        stencil
    }
}

/// A font's size is that of its em, as in SVG, and the library's scale is its whole height.
fn scale(size: i32) -> f32 {
    size as f32 * FONT.height_unscaled() / FONT.units_per_em().expect("the font is valid")
}

/// The width of every character.
pub(crate) fn advance(size: i32) -> f32 {
    FONT.as_scaled(scale(size)).h_advance(FONT.glyph_id('0'))
}
