use std::fmt::Write;

use base64::Engine;

use crate::Scene;
use crate::palette::PAPER;
use crate::scene::{BASELINE, CAPTION_SIZE, HEX, Layer, Shape};

impl Scene {
    /// A whole SVG document. It brings its own background, so it suits any theme.
    pub fn svg(&self) -> String {
        let (width, height) = (self.width, self.height);
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace">"#
        );
        let written = if self.raster {
            let data = base64::engine::general_purpose::STANDARD.encode(self.png());
            write!(
                svg,
                r#"<image width="{width}" height="{height}" href="data:image/png;base64,{data}"/>"#
            )
        } else {
            write!(svg, r#"<rect width="{width}" height="{height}" rx="6" fill="{PAPER}"/>"#)
                .and_then(|()| {
                    self.layers.iter().try_for_each(|layer| write_layer(&mut svg, layer))
                })
        };
        written.expect("writing to a string cannot fail");
        svg + "</svg>"
    }
}

fn write_layer(svg: &mut String, Layer { shape, color, items }: &Layer) -> std::fmt::Result {
    let (half, side, cap) = HEX;
    // All the shapes of a layer are one path: where each begins, and the outline that they share.
    let ((right, down), outline) = match *shape {
        Shape::Rectangle(width, height) => ((0, 0), format!("h{width}v{height}h-{width}z")),
        Shape::Hexagon => (
            (0, -side - cap),
            format!("l{half} {cap}v{0}l-{half} {cap}-{half}-{cap}v-{0}z", 2 * side),
        ),
        Shape::Disc(r) => ((r, 0), format!("a{0} {0} 0 1 0 0-.1z", -r)),
        Shape::Label(_) | Shape::Caption => {
            let style = match shape {
                Shape::Label(size) => format!(r#"font-size="{size}" text-anchor="middle""#),
                _ => format!(r#"font-size="{CAPTION_SIZE}""#),
            };
            write!(svg, r#"<g fill="{color}" {style}>"#)?;
            for ((x, y), text) in items {
                let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
                write!(svg, r#"<text x="{x}" y="{}">{text}</text>"#, y + BASELINE)?;
            }
            return write!(svg, "</g>");
        }
    };
    let grout =
        if *shape == Shape::Hexagon { format!(r#" stroke="{PAPER}""#) } else { String::new() };
    write!(svg, r#"<path fill="{color}"{grout} d=""#)?;
    items.iter().try_for_each(|((x, y), _)| write!(svg, "M{} {}{outline}", x + right, y + down))?;
    write!(svg, r#""/>"#)
}
