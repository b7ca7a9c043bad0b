//! A scene as pixels.

use rustc_hash::FxHashMap;

use crate::Scene;
use crate::palette::{PAPER, Rgb};
use crate::scene::{BASELINE, Bitmap, CAPTION_SIZE, Layer, MARGIN, Point, Shape};
use crate::stencil::{FULL, Stencil, advance};

/// An image.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Pixels {
    pub width: usize,
    pub height: usize,
    /// Red, green and blue, in reading order.
    pub colors: Vec<[u8; 3]>,
    zoom: i32,
}

impl Scene {
    /// Its image, with `zoom` pixels to a point.
    pub fn pixels(&self, zoom: i32) -> Pixels {
        let mut pixels = Pixels::blank(self.size(), zoom);
        pixels.draw(self);
        pixels
    }

    /// A PNG file. Line drawings get twice the pixels, to stay sharp on dense screens.
    pub fn png(&self) -> Vec<u8> {
        self.pixels(if self.raster { 1 } else { 2 }).png()
    }
}

impl Pixels {
    pub(crate) fn blank((width, height): (i32, i32), zoom: i32) -> Self {
        let [width, height] = [width, height].map(|points| (zoom * points) as usize);
        Self { width, height, colors: vec![PAPER.bytes(); width * height], zoom }
    }

    /// A PNG file.
    pub fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        // Shapes repeat exactly, which a filter would only hide from the compressor.
        encoder.set_filter(png::Filter::NoFilter);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.colors.as_flattened()).and_then(|()| writer.finish())
        });
        written.expect("writing to memory cannot fail");
        file
    }

    /// What lies outside the image is left out.
    pub(crate) fn draw(&mut self, scene: &Scene) {
        if let Some(Bitmap { across, size, colors }) = &scene.bitmap {
            for (row, line) in (0..).zip(colors.chunks(*across)) {
                for (col, &color) in (0..).zip(line) {
                    self.fill((MARGIN + size * col, MARGIN + size * row), (*size, *size), color);
                }
            }
        }
        for layer in &scene.layers {
            let mut points = layer.items.iter().map(|&(point, _)| point);
            let stencil = match layer.shape {
                Shape::Hexagon => Stencil::hexagon(self.zoom),
                Shape::Disc(negated) => Stencil::disc(-negated * self.zoom),
                Shape::Rectangle(width, height) => {
                    points
                        .by_ref()
                        .for_each(|point| self.fill(point, (width, height), layer.color));
                    continue;
                }
                Shape::Label(size) => {
                    self.write(layer, size, 0.5);
                    continue;
                }
                Shape::Caption => {
                    self.write(layer, CAPTION_SIZE, 0.0);
                    continue;
                }
            };
            points.for_each(|(x, y)| {
                self.stamp(&stencil, (self.zoom * x, self.zoom * y), layer.color)
            });
        }
    }

    fn fill(&mut self, (x, y): Point, (width, height): (i32, i32), color: Rgb) {
        let [left, right] = [x, x + width].map(|x| self.width.min((self.zoom * x) as usize));
        let [top, bottom] = [y, y + height].map(|y| self.height.min((self.zoom * y) as usize));
        for row in top..bottom {
            self.colors[row * self.width..][left..right].fill(color.bytes());
        }
    }

    fn stamp(&mut self, stencil: &Stencil, (x, y): (i32, i32), color: Rgb) {
        for &(right, down, cover) in &stencil.0 {
            let [col, row] = [x + right, y + down].map(|at| at as usize);
            if col < self.width && row < self.height {
                let pixel = &mut self.colors[row * self.width + col];
                for (old, new) in pixel.iter_mut().zip(color.bytes()) {
                    let sum = u16::from(*old) * u16::from(FULL - cover)
                        + u16::from(new) * u16::from(cover);
                    *old = (sum / u16::from(FULL)) as u8;
                }
            }
        }
    }

    /// `anchor` is the share of a text's width that lies left of its point.
    fn write(&mut self, layer: &Layer, size: i32, anchor: f32) {
        let size = self.zoom * size;
        let advance = advance(size);
        let mut glyphs = FxHashMap::default();
        for ((x, y), text) in &layer.items {
            let left = (self.zoom * x) as f32 - anchor * advance * text.chars().count() as f32;
            for (at, character) in text.chars().enumerate() {
                let glyph =
                    glyphs.entry(character).or_insert_with(|| Stencil::glyph(character, size));
                let x = (left + advance * at as f32).round() as i32;
                self.stamp(glyph, (x, self.zoom * (y + BASELINE)), layer.color);
            }
        }
    }
}
