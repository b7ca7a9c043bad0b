//! A Virus Attack bot that takes the most cells that it can. Make `choose` smarter.
//! Print debugging text with `eprintln!`: standard output is for moves.

use std::env::var;

// A cell holds a color from 1 to 5, or its owner.
const ME: i8 = -1;
const OPPONENT: i8 = -2;

#[derive(Clone)]
struct Board {
    cells: Vec<Vec<i8>>,
    shifted_rows: usize,
    whole_patches: bool,
}

fn choose(board: &Board) -> i8 {
    (1..=5).max_by_key(|&color| (board.gain(color), -color)).unwrap()
}

impl Board {
    fn touches(&self, row: usize, col: usize, player: i8) -> bool {
        let slant = if row % 2 == self.shifted_rows { 1 } else { -1 };
        [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, slant), (1, slant)].iter().any(|&(down, right)| {
            let cells = self.cells.get(row.wrapping_add_signed(down));
            cells.and_then(|cells| cells.get(col.wrapping_add_signed(right))) == Some(&player)
        })
    }

    /// Makes a move, and returns the number of cells that it took.
    fn play(&mut self, player: i8, color: i8) -> usize {
        let mut layer = Vec::new();
        for (row, cells) in self.cells.iter().enumerate() {
            for (col, &cell) in cells.iter().enumerate() {
                if cell == color && self.touches(row, col, player) {
                    layer.push((row, col));
                }
            }
        }
        for &(row, col) in &layer {
            self.cells[row][col] = player;
        }
        let spreads_on = self.whole_patches && !layer.is_empty();
        layer.len() + if spreads_on { self.play(player, color) } else { 0 }
    }

    /// The number of cells that a move of mine would take.
    fn gain(&self, color: i8) -> usize {
        self.clone().play(ME, color)
    }
}

fn main() {
    // The referee says which rules it plays by.
    let mut board = Board {
        cells: Vec::new(),
        shifted_rows: if var("VIRANTS_LAYOUT").as_deref() == Ok("even-r") { 0 } else { 1 },
        whole_patches: var("VIRANTS_CAPTURE").as_deref() == Ok("connected"),
    };
    let mut moves_left: u32 = var("VIRANTS_MOVE_LIMIT").map_or(100, |limit| limit.parse().unwrap());

    // The rows come first, and then the seat: 0 moves first.
    let mut lines = std::io::stdin().lines().map_while(Result::ok);
    let mut my_turn = loop {
        let line = lines.next().unwrap();
        if line.len() == 1 {
            break line == "0";
        }
        board.cells.push(line.bytes().map(|digit| (digit - b'0') as i8).collect());
    };
    // The first player has the left start, or the lower one if they share a column.
    let mut owner = if my_turn { ME } else { OPPONENT };
    for col in 0..board.cells[0].len() {
        for cells in board.cells.iter_mut().rev().filter(|cells| cells[col] == 0) {
            cells[col] = owner;
            owner = if owner == ME { OPPONENT } else { ME };
        }
    }

    while moves_left > 0 && (1..=5).any(|color| board.gain(color) > 0) {
        if my_turn {
            let color = choose(&board);
            println!("{color}");
            board.play(ME, color);
            moves_left -= 1;
        } else {
            let Some(line) = lines.next() else { break };
            board.play(OPPONENT, line.parse().unwrap());
        }
        my_turn = !my_turn;
    }
}
