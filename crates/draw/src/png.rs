use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use tiny_skia::{
    FillRule, FilterQuality, Paint, PathBuilder, Pixmap, PixmapPaint, Rect, Stroke, Transform,
};

use crate::Scene;
use crate::palette::{PAPER, Rgb};
use crate::scene::{CHARACTER, HEX, Layer, Shape};

fn paint(Rgb(red, green, blue): Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

impl Scene {
    /// A PNG file. Its built-in font has only Latin letters, and shows others as `?`.
    pub fn png(&self) -> Vec<u8> {
        // Line drawings get twice the pixels, to stay sharp on dense screens.
        let zoom = if self.raster { 1 } else { 2 };
        let mut image = Pixmap::new((zoom * self.width) as u32, (zoom * self.height) as u32)
            .expect("it has a size");
        image.fill(tiny_skia::Color::from_rgba8(PAPER.0, PAPER.1, PAPER.2, 255));
        let zoom = Transform::from_scale(zoom as f32, zoom as f32);
        for layer in &self.layers {
            match layer.shape {
                Shape::Label | Shape::Caption => draw_text(&mut image, layer, zoom),
                _ => draw_shapes(&mut image, layer, zoom),
            }
        }
        image.encode_png().expect("writing to memory cannot fail")
    }
}

fn draw_shapes(image: &mut Pixmap, layer: &Layer, zoom: Transform) {
    let (half, side, cap) = (HEX.0 as f32, HEX.1 as f32, HEX.2 as f32);
    let mut path = PathBuilder::new();
    for (x, y) in layer.items.iter().map(|&((x, y), _)| (x as f32, y as f32)) {
        match layer.shape {
            Shape::Rectangle(width, height) => {
                Rect::from_xywh(x, y, width as f32, height as f32)
                    .into_iter()
                    .for_each(|rect| path.push_rect(rect));
            }
            Shape::Disc(radius) => path.push_circle(x, y, -radius as f32),
            _ => {
                path.move_to(x, y - side - cap);
                for (right, down) in
                    [(half, -side), (half, side), (0.0, side + cap), (-half, side), (-half, -side)]
                {
                    path.line_to(x + right, y + down);
                }
                path.close();
            }
        }
    }
    let Some(path) = path.finish() else { return };
    image.fill_path(&path, &paint(layer.color), FillRule::Winding, zoom, None);
    if layer.shape == Shape::Hexagon {
        image.stroke_path(&path, &paint(PAPER), &Stroke::default(), zoom, None);
    }
}

fn draw_text(image: &mut Pixmap, layer: &Layer, zoom: Transform) {
    let (weight, size, Rgb(red, green, blue)) =
        (FontWeight::Regular, RasterHeight::Size32, layer.color);
    let (wide, tall) = (get_raster_width(weight, size), size.val());
    let advance = if layer.shape == Shape::Label { 7.0 } else { CHARACTER as f32 };
    let (shrink, smooth) = (
        advance / wide as f32,
        PixmapPaint { quality: FilterQuality::Bilinear, ..Default::default() },
    );
    let mut glyph = Pixmap::new(wide as u32, tall as u32).expect("a glyph has a size");
    for ((x, y), text) in &layer.items {
        let left = *x as f32
            - if layer.shape == Shape::Label { advance * text.len() as f32 / 2.0 } else { 0.0 };
        for (at, c) in text.chars().enumerate() {
            let Some(raster) = get_raster(c, weight, size).or(get_raster('?', weight, size)) else {
                continue;
            };
            for (pixel, &alpha) in
                glyph.pixels_mut().iter_mut().zip(raster.raster().iter().copied().flatten())
            {
                *pixel = tiny_skia::ColorU8::from_rgba(red, green, blue, alpha).premultiply();
            }
            let place = zoom
                .pre_translate(left + advance * at as f32, *y as f32 - shrink * tall as f32 / 2.0);
            image.draw_pixmap(0, 0, glyph.as_ref(), &smooth, place.pre_scale(shrink, shrink), None);
        }
    }
}
