//! The page for a class: the rules, a board to play, and the protocol. Its figure and its exchange
//! are worked out by the rules themselves.

use askama::Template;
use virants_arena::Builtin;
use virants_arena::protocol::{TIME_LIMIT, input};
use virants_virus::{Capture, Cell, Game, Player, Random, Rules};

use crate::frame::Page;
use crate::games::Games;

const EXAMPLE: &str = "3150\n2241\n0453";

#[derive(Template)]
#[template(path = "handout.html")]
struct Handout<'a> {
    game: &'a Game,
    is_connected: bool,
    seconds: f64,
    neighborhoods: [Neighborhood; 2],
    exchange: Vec<Message>,
}

/// A cell, and then the six that it touches.
struct Neighborhood {
    parity: &'static str,
    is_shifted: bool,
    hexagons: Vec<Hexagon>,
}

/// It is so many rows and half cells from the center.
struct Hexagon {
    down: i32,
    across: i32,
    label: String,
}

/// What the program reads, or what it prints.
#[derive(Default)]
struct Message {
    read: String,
    printed: String,
    meaning: String,
}

/// The handout, with this game to play against the greedy bot.
pub fn handout_page(game: &Game) -> String {
    let rules = game.rules();
    let handout = Handout {
        game,
        is_connected: rules.capture == Capture::Connected,
        seconds: TIME_LIMIT.as_secs_f64(),
        neighborhoods: [2, 1].map(|row| neighborhood((row, 1), rules)),
        exchange: exchange(rules),
    };
    let opens = "first=you&second=greedy&rival=greedy".into();
    let page = Page {
        title: "Virus Attack".into(),
        subtitle: "Infect more cells than your rival. The rules are below the board.".into(),
        handout: handout.to_string(),
        ..Page::of(Games { opens, ..Games::of_game(game) })
    };
    page.to_string()
}

fn neighborhood(center: Cell, rules: Rules) -> Neighborhood {
    let owner = |cell| match cell {
        _ if cell == center => Some(Player::First),
        (0, 3) => Some(Player::Second),
        _ => None,
    };
    let game = Game::from_digits((4, 4), rules, |_| 1, owner, Player::First).expect("it is valid");
    let halves = |(row, col): Cell| 2 * col as i32 + i32::from(rules.layout.shifts(row));
    let offset = |name: &str, by: i32| format!("{name}{}", ["−1", "", "+1"][(by + 1) as usize]);
    let hexagon = |cell: Cell| {
        let down = cell.0 as i32 - center.0 as i32;
        let label =
            format!("{}, {}", offset("r", down), offset("c", cell.1 as i32 - center.1 as i32));
        Hexagon { down, across: halves(cell) - halves(center), label }
    };
    Neighborhood {
        parity: ["even", "odd"][center.0 % 2],
        is_shifted: rules.layout.shifts(center.0),
        hexagons: [center]
            .into_iter()
            .chain(game.frontier(Player::First).iter())
            .map(hexagon)
            .collect(),
    }
}

/// A whole game of two greedy bots, as the first one sees it.
fn exchange(rules: Rules) -> Vec<Message> {
    let mut game = Game::new(EXAMPLE.parse().expect("it is a board"), rules);
    let meaning = "The board, and then the seat: this program moves first.".into();
    let mut messages =
        vec![Message { read: input(&game, Player::First), meaning, ..Message::default() }];
    while !game.is_over() {
        let color = Builtin::Greedy.choose(&game, &mut Random::new(0));
        let digit = color.digit().to_string();
        let takes = format!("{color}, and takes {}.", game.gains()[color.index()]);
        messages.push(match game.to_move() {
            Player::First => Message {
                printed: digit,
                meaning: format!("It plays {takes}"),
                ..Message::default()
            },
            Player::Second => Message {
                read: digit,
                meaning: format!("Its rival plays {takes}"),
                ..Message::default()
            },
        });
        game = game.after(color);
    }
    let [own, rival] = game.outcome().expect("it is over").scores.0;
    let meaning = format!(
        "One side is blocked, so the other gets any healthy cells that are left. \
        The game is over, {own} : {rival}. The input ends, and the program exits."
    );
    messages.push(Message { meaning, ..Message::default() });
    messages
}
