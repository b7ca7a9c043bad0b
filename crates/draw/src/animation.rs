//! A GIF, written a frame at a time.

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rustc_hash::FxHashMap;

use crate::{Pixels, Scene};

/// A line drawing up to this wide or tall gets twice the pixels.
const SMALL: i32 = 640;
/// The place in a frame's palette that lets the frame before show through.
const UNCHANGED: u8 = 0;

/// A GIF under way. It keeps only the file and the last frame.
pub struct Animation {
    encoder: Encoder<Vec<u8>>,
    size: (i32, i32),
    zoom: i32,
    shown: Option<Pixels>,
}

impl Animation {
    /// An empty one of a size in points. What a scene has beyond that is cut off.
    pub fn new(size: (i32, i32), is_raster: bool) -> Self {
        let zoom = if !is_raster && size.0.max(size.1) <= SMALL { 2 } else { 1 };
        let [width, height] = [size.0, size.1].map(|points| (zoom * points) as u16);
        let mut encoder = Encoder::new(Vec::new(), width, height, &[]).expect("it is in memory");
        encoder.set_repeat(Repeat::Infinite).expect("it is in memory");
        Self { encoder, size, zoom, shown: None }
    }

    /// Adds a frame, of which only the pixels that change are stored.
    pub fn add(&mut self, scene: &Scene, centiseconds: u16) {
        let mut pixels = Pixels::blank(self.size, self.zoom);
        pixels.draw(scene);
        let before = self.shown.as_ref().map_or(&[][..], |shown| &shown.colors);
        let mut palette = Palette::default();
        let place = |(at, &color): (usize, &[u8; 3])| match before.get(at) == Some(&color) {
            true => UNCHANGED,
            false => palette.place(color),
        };
        let places: Vec<u8> = pixels.colors.iter().enumerate().map(place).collect();
        let frame = Frame {
            delay: centiseconds,
            dispose: DisposalMethod::Keep,
            transparent: self.shown.is_some().then_some(UNCHANGED),
            palette: Some([&[[0; 3]], &palette.colors[..]].concat().into_flattened()),
            ..changed_part(&places, pixels.width)
        };
        self.encoder.write_frame(&frame).expect("it is in memory");
        self.shown = Some(pixels);
    }

    /// The file.
    pub fn finish(self) -> Vec<u8> {
        self.encoder.into_inner().expect("it is in memory")
    }
}

/// A frame of the rows from the first that changed to the last.
fn changed_part(places: &[u8], width: usize) -> Frame<'_> {
    let has_changed = |row: &[u8]| row.iter().any(|&place| place != UNCHANGED);
    let top = places.chunks(width).position(has_changed).unwrap_or(0);
    let bottom = places.chunks(width).rposition(has_changed).unwrap_or(0) + 1;
    Frame {
        top: top as u16,
        width: width as u16,
        height: (bottom - top) as u16,
        buffer: places[top * width..bottom * width].into(),
        ..Frame::default()
    }
}

/// The colors of one frame, at places from 1. Once it is full, the nearest stands for a new one.
#[derive(Default)]
struct Palette {
    colors: Vec<[u8; 3]>,
    places: FxHashMap<[u8; 3], u8>,
}

impl Palette {
    fn place(&mut self, color: [u8; 3]) -> u8 {
        *self.places.entry(color).or_insert_with(|| {
            if self.colors.len() < usize::from(u8::MAX) {
                self.colors.push(color);
            }
            let distance = |&at: &usize| -> u32 {
                (0..3).map(|part| u32::from(self.colors[at][part].abs_diff(color[part]))).sum()
            };
            1 + (0..self.colors.len()).min_by_key(distance).expect("it has a color") as u8
        })
    }
}
