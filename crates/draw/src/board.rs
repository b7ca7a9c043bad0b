use virants_base::text::shortened;
use virants_virus::{Cell, Game, Layout, Player};

use crate::Scene;
use crate::palette::{self, INK, Rgb, SHARED, VIRUSES};
use crate::scene::{HEX, LABEL_SIZE, MARGIN, Shape};
use crate::shading::Shading;

/// Something to show on the board's cells.
#[derive(Clone, Debug, Default)]
pub enum Overlay {
    /// Only the game.
    #[default]
    Nothing,
    /// A disc for the nearer player, gray on a tie.
    Territory,
    /// A disc for the player who touches the cell, gray if both do.
    Frontier,
    /// A shade and a number for each cell, in reading order. One that is not finite is left as it is.
    Values(Vec<f64>),
}

/// The center of a cell in a picture.
fn center((row, col): Cell, layout: Layout) -> (i32, i32) {
    let (half, side, cap) = HEX;
    let halves = 2 * col as i32 + 1 + i32::from(layout.shifts(row));
    (MARGIN + half * halves, MARGIN + side + cap + (2 * side + cap) * row as i32)
}

/// A game's picture. Below the board go the score under `names`, if there are any, and `notes`.
pub fn game_scene(
    game: &Game,
    overlay: &Overlay,
    names: Option<[&str; 2]>,
    notes: &[String],
) -> Scene {
    let (board, layout, last) = (game.board(), game.rules().layout, game.last_capture());
    let (right, bottom) = center((board.rows() - 1, board.cols() - 1), Layout::OddR);
    let width = MARGIN + right + HEX.0 * (1 + board.rows() as i32 % 2);
    let mut scene = Scene { width, height: bottom + HEX.1 + HEX.2 + MARGIN, ..Scene::default() };
    let discs = discs(game, overlay);
    let shading = if let Overlay::Values(values) = overlay { Shading::of(values) } else { None };
    let heir = game.heir();
    for (index, cell) in board.cells().enumerate() {
        let at = center(cell, layout);
        if shading.as_ref().is_some_and(|shading| shading.draw_cell(&mut scene, index, at)) {
            continue;
        }
        let owner = game.owner(cell);
        let color = board.color(cell);
        let own =
            owner.map(|player| VIRUSES[player]).or(color.map(palette::healthy)).unwrap_or(INK);
        scene.add(Shape::Hexagon, own, at, "");
        if let Some(color) = color.filter(|_| last.contains(cell)) {
            scene.add(Shape::Disc(-6), own.contrast(), at, "");
            scene.add(Shape::Disc(-5), palette::healthy(color), at, "");
        } else if owner.is_none() {
            let disc = heir.map(|player| VIRUSES[player]).or(discs.get(index).copied().flatten());
            disc.into_iter().for_each(|disc| scene.add(Shape::Disc(-9), disc, at, ""));
            let ink = disc.unwrap_or(own).contrast();
            scene.add(Shape::Label(LABEL_SIZE), ink, at, board.digit(cell).to_string());
        }
    }
    shading.iter().for_each(|shading| shading.draw_scale(&mut scene));
    for (player, name) in Player::BOTH.into_iter().zip(names.into_iter().flatten()) {
        let at = (MARGIN + 8, scene.next_line());
        scene.add(Shape::Disc(-8), INK, at, "");
        scene.add(Shape::Disc(-7), VIRUSES[player], at, "");
        scene.caption(22, &format!("{}: {}", shortened(name, 50), standing(game, player)));
    }
    notes.iter().for_each(|note| scene.caption(0, note));
    scene
}

/// A player's cells, and whether it is to move or has won.
fn standing(game: &Game, player: Player) -> String {
    let infected = game.counts()[player];
    let cells = game.outcome().map_or(infected, |outcome| outcome.scores[player]);
    let noun = if cells == 1 { "cell" } else { "cells" };
    let handed = match cells - infected {
        0 => String::new(),
        handed => format!(" ({handed} handed over)"),
    };
    let state = match game.outcome().map(|outcome| outcome.winner()) {
        None if game.to_move() == player => ", to move",
        Some(None) => ", drew",
        Some(winner) if winner == Some(player) => ", won",
        _ => "",
    };
    format!("{cells} {noun}{handed}{state}")
}

fn discs(game: &Game, overlay: &Overlay) -> Vec<Option<Rgb>> {
    let touching = |cell| match Player::BOTH.map(|player| game.frontier(player).contains(cell)) {
        [false, false] => None,
        [true, true] => Some(SHARED),
        [_, second] => Some(VIRUSES.0[usize::from(second)]),
    };
    match overlay {
        Overlay::Territory => game
            .territory()
            .into_iter()
            .map(|nearer| Some(nearer.map_or(SHARED, |p| VIRUSES[p])))
            .collect(),
        Overlay::Frontier => game.board().cells().map(touching).collect(),
        _ => Vec::new(),
    }
}
