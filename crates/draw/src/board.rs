use virants_virus::{Cell, Game, Layout, Player};

use crate::Scene;
use crate::palette::{self, INK, Rgb, SHARED, VIRUSES};
use crate::scene::{HEX, LINE, MARGIN, Shape};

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
pub fn center((row, col): Cell, layout: Layout) -> (i32, i32) {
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
    let (discs, shades) = (discs(game, overlay), shades(overlay));
    for (index, cell) in board.cells().enumerate() {
        let (at, owner, color) = (center(cell, layout), game.owner(cell), board.color(cell));
        let own =
            owner.map(|player| VIRUSES[player]).or(color.map(palette::healthy)).unwrap_or(INK);
        if let Some(Some((shade, label))) = shades.get(index) {
            scene.add(Shape::Hexagon, *shade, at, "");
            scene.add(Shape::Label, shade.contrast(), at, label);
            continue;
        }
        scene.add(Shape::Hexagon, own, at, "");
        if let Some(color) = color.filter(|_| last.contains(cell)) {
            scene.add(Shape::Disc(-6), own.contrast(), at, "");
            scene.add(Shape::Disc(-5), palette::healthy(color), at, "");
        } else if owner.is_none() {
            let disc = discs.get(index).copied().flatten();
            disc.into_iter().for_each(|disc| scene.add(Shape::Disc(-9), disc, at, ""));
            scene.add(
                Shape::Label,
                disc.unwrap_or(own).contrast(),
                at,
                board.digit(cell).to_string(),
            );
        }
    }
    let (outcome, seats) = (game.outcome(), Player::BOTH.into_iter());
    for (player, name) in seats.zip(names.into_iter().flatten()) {
        let state = match outcome.map(|outcome| outcome.winner()) {
            None if game.to_move() == player => ", to move",
            Some(None) => ", draws",
            Some(winner) if winner == Some(player) => ", wins",
            _ => "",
        };
        let at = (MARGIN + 8, scene.height + LINE / 2 - 4);
        scene.add(Shape::Disc(-8), INK, at, "");
        scene.add(Shape::Disc(-7), VIRUSES[player], at, "");
        let cells = outcome.map_or(game.counts(), |outcome| outcome.scores)[player];
        scene.caption(22, &format!("{cells} {name}{state}"));
    }
    notes.iter().for_each(|note| scene.caption(0, note));
    scene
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

fn shades(overlay: &Overlay) -> Vec<Option<(Rgb, String)>> {
    let Overlay::Values(values) = overlay else { return Vec::new() };
    let finite = values.iter().copied().filter(|value| value.is_finite());
    let (low, high) =
        finite.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let label = |value: f64| {
        // The most digits that fit in a cell, or none.
        let forms = [
            format!("{value}"),
            format!("{value:.2}").replace("0.", "."),
            format!("{value:.1}"),
            format!("{value:.0}"),
        ];
        let exact = |form: &String| {
            form.len() <= 3 && form.parse().is_ok_and(|shown: f64| (shown - value).abs() <= 0.5)
        };
        forms.into_iter().find(exact).unwrap_or_default()
    };
    let shade = |&value: &f64| {
        value.is_finite().then(|| (palette::ramp((value - low) / (high - low)), label(value)))
    };
    values.iter().map(shade).collect()
}
