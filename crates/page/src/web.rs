//! The scripts, the styles and the engine, as text for a page or a widget.

use base64::Engine;
use virants_draw::palette::{PAPER, Rgb, VIRUSES, healthy};
use virants_virus::{Color, Player};

macro_rules! files {
    ($($path:literal),* $(,)?) => { &[$(include_str!(concat!("../web/", $path))),*] };
}

const BOARD: &[&str] = files![
    "board/dom.js",
    "board/errands.js",
    "board/state.js",
    "board/address.js",
    "board/save.js",
    "board/session.js",
    "board/commands.js",
    "board/cells.js",
    "board/colors.js",
    "board/graph.js",
    "board/lines.js",
    "board/forms.js",
    "board/story.js",
    "board/board.js",
];
const PAGE: &[&str] = files!["page/engine.js", "page/list.js", "page/main.js"];
const NOTEBOOK: &[&str] = files![
    "notebook/kernel.js",
    "notebook/adoption.js",
    "notebook/hill.js",
    "notebook/game.js",
    "notebook/main.js",
];

pub(crate) const WORKER: &str = include_str!("../web/page/worker.js");

/// A file on disk can import nothing, and neither can a widget. So the modules become one, each
/// after those that it uses, and no two may define the same name.
fn joined(modules: &[&[&str]]) -> String {
    let mut script = String::new();
    let mut is_importing = false;
    for line in modules.concat().into_iter().flat_map(str::lines) {
        is_importing |= line.starts_with("import ");
        if !is_importing {
            script.extend([line, "\n"]);
        }
        is_importing &= !line.ends_with(';');
    }
    script
}

pub(crate) fn page_script() -> String {
    joined(&[BOARD, PAGE])
}

/// The module of every widget.
pub fn notebook_script() -> String {
    joined(&[BOARD, NOTEBOOK])
}

fn board_style() -> String {
    let paint = |(mark, fill): (String, Rgb)| {
        let ink = fill.contrast();
        format!(".vb-paint-{mark} {{ --fill: {fill}; --on-fill: {ink}; }}\n")
    };
    let colors = Color::ALL.map(|color| (color.digit().to_string(), healthy(color)));
    let viruses = Player::BOTH.map(|player| (player.mark().to_string(), VIRUSES[player]));
    let paints: String = colors.into_iter().chain(viruses).map(paint).collect();
    format!(".vb {{ --backdrop: {PAPER}; }}\n{paints}{}", include_str!("../web/board/board.css"))
}

pub(crate) fn page_style() -> String {
    board_style() + include_str!("../web/page/page.css")
}

/// The style of every widget.
pub fn notebook_style() -> String {
    board_style() + include_str!("../web/notebook/notebook.css")
}

/// What `make page` built: the crate `wasm`, with gzip.
pub(crate) fn engine() -> String {
    base64::engine::general_purpose::STANDARD.encode(include_bytes!("../engine/engine.wasm.gz"))
}
