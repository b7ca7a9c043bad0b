//! A pupil's likeliest mistakes, told from what a program did.

use virants_virus::{Capture, Color, Game, Layout, Overtime, Player, Rules};

/// The rules that a program may have been written for in error, the likeliest first.
pub(crate) fn other_rules(rules: Rules) -> [Rules; 3] {
    let layout = if rules.layout == Layout::OddR { Layout::EvenR } else { Layout::OddR };
    let capture =
        if rules.capture == Capture::Adjacent { Capture::Connected } else { Capture::Adjacent };
    [(rules.capture, layout), (capture, rules.layout), (capture, layout)].map(
        |(capture, layout)| {
            let mut other = rules;
            other.capture = capture;
            other.layout = layout;
            other
        },
    )
}

/// Says that a program seems to follow other rules than the true ones.
pub(crate) fn fits(other: Rules, rules: Rules) -> String {
    let shifted = if other.layout == Layout::OddR { "odd" } else { "even" };
    let taken = if other.capture == Capture::Connected { "whole patches" } else { "one layer" };
    let differences = [
        (other.layout != rules.layout)
            .then(|| format!("--layout {} (the {shifted} rows are shifted)", other.layout)),
        (other.capture != rules.capture)
            .then(|| format!("--capture {} (a move takes {taken})", other.capture)),
    ];
    format!("this fits {}", differences.into_iter().flatten().collect::<Vec<_>>().join(" and "))
}

/// Why the mover may have thought that the game was over.
pub(super) fn early_exit(game: &Game) -> Option<String> {
    let plies = game.moves().len();
    let has_just_ended = |&other: &Rules| {
        let mut replay = Overtime::new(Game::new(game.board().clone(), other));
        let mut ends = [None; 2];
        for (ply, &color) in (1..).zip(game.moves()) {
            replay.play(color);
            for player in Player::BOTH.into_iter().filter(|&player| !replay.is_playing(player)) {
                ends[player.index()].get_or_insert(ply);
            }
        }
        // Some programs stop when they are blocked, and others when either player is.
        let own_end = ends[game.to_move().index()];
        let any_end = ends.into_iter().flatten().min();
        own_end.into_iter().chain(any_end).any(|end| end + 1 >= plies)
    };
    match other_rules(game.rules()).into_iter().find(has_just_ended) {
        Some(other) => Some(fits(other, game.rules())),
        None if plies < 2 => {
            Some("it must read the board and play, as `virus.serve` does in Python".into())
        }
        None => (plies < 4).then(|| "it must go on playing, in a loop".into()),
    }
}

/// Why a line that is not a move may have been printed.
pub(super) fn bad_line(line: &str) -> Option<&'static str> {
    match line.trim() {
        "0" => Some("the colors count from 1, and there is no pass"),
        name if name.parse::<Color>().is_ok() => Some("print the color's digit"),
        text if text.len() > 2 => Some("prompts and debug prints belong on standard error"),
        _ => None,
    }
}
