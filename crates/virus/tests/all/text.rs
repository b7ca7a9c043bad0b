//! Boards as people save them, and as they damage them.

use std::io::{BufReader, repeat};

use virants_virus::Board;
use virants_virus::text::read_board;

fn board() -> Board {
    Board::random(7, 16, 20).unwrap()
}

fn each_row(change: impl Fn(usize, &str) -> String) -> String {
    board().lines().iter().enumerate().map(|(row, line)| change(row, line) + "\n").collect()
}

fn separated(by: &str) -> String {
    each_row(|_, line| line.chars().map(String::from).collect::<Vec<_>>().join(by))
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn untidy_boards_read_like_clean_ones() {
    let clean = board().to_string();
    let mut files: Vec<Vec<u8>> = [
        clean.trim_end().to_owned(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\r\r\n"),
        format!("\u{feff}{clean}"),
        format!("\n \n{clean}\n\n"),
        format!("{clean}1\n"),
        each_row(|row, line| format!("{}{line}", " ".repeat(2 + row % 2))),
        separated(",").replace('\n', ",,,\n") + ",,,,,\n,,,,,\n",
        separated("\",\"").replace('\n', "\"\n\""),
    ]
    .map(String::into_bytes)
    .into();
    for by in [" ", "\t", ";", ", ", "\u{a0}", "\u{2009}", "\u{3000}"] {
        files.push(separated(by).into_bytes());
    }
    for title in ["Board 1", "Поле №2", "# 3", "2026-12-25", "Saved 2026-12-25 08:01:00", "a,b,c"]
    {
        files.push(format!("{title}\n{clean}").into_bytes());
    }
    files.push([b"\xcf\xee\xeb\xe5 1\r\n", clean.as_bytes()].concat());
    for start in ["\u{feff}", "", "Поле 1\r\n", "\u{feff}Поле 1\r\n"] {
        files.push(utf16(&format!("{start}{clean}"), u16::to_le_bytes));
        files.push(utf16(&format!("{start}{clean}"), u16::to_be_bytes));
    }
    for file in files {
        let read = read_board(&file[..]).map_err(|error| error.to_string());
        assert_eq!(read, Ok(board()), "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn damage_is_named_and_located() {
    let damaged = |at: usize, change: fn(&str) -> String| {
        each_row(|row, line| if row == at { change(line) } else { line.to_owned() })
    };
    for (text, expected) in [
        (damaged(4, |l| l[1..].into()), "line 5, column 20: this row has 19 cells"),
        (damaged(4, |l| format!("{l}1")), "line 5, column 21: this row has 21 cells"),
        (damaged(0, |l| l[1..].into()), "but line 1 has 19"),
        (damaged(0, |l| format!("x{}", &l[1..])), "line 1, column 1: 'x' is not a digit"),
        (damaged(0, |l| format!("{}O", &l[..19])), "line 1, column 20: 'O' is not a digit"),
        (damaged(0, |l| format!("abc{}", &l[5..])), "line 1, column 1: 'a'"),
        (damaged(0, |l| format!("7{}", &l[1..])), "line 1, column 1: 7 is above 5"),
        (damaged(2, |l| format!("0{}", &l[1..])), "line 16, column 1: a third zero"),
        (damaged(15, |l| l.replace('0', "1")), "this one has 1"),
        (board().to_string().repeat(2), "line 17, column 1: after 16 rows"),
        ("10\n01\n\n10\n01".into(), "line 4, column 2: a third zero"),
        ("10\n01\n0\n10\n01".into(), "line 4, column 1: more text"),
        ("x2\n10\n01".into(), "line 1, column 1: 'x'"),
        ("1,23,,0\n0,1,2,3".into(), "line 1, column 6: this cell is empty"),
        ("1.0,0.0\n0.0,2.0".into(), "line 1, column 2: '.'"),
        ("10\n01\n2".into(), "line 3, column 1: the seat must be 0 or 1"),
        ("0120".into(), "not 1 x 4"),
        (" \n\n".into(), "no board here"),
        (String::new(), "no board here"),
    ] {
        let error = text.parse::<Board>().unwrap_err().to_string();
        assert!(error.contains(expected), "{error:?} lacks {expected:?}");
    }
}

#[test]
fn bytes_that_stand_for_no_known_character_are_refused() {
    // In one code page this is a no-break space, and in another a letter.
    let unknown = b"1\xa00\n0\xa01\n".to_vec();
    let mut wiped = board().to_string().into_bytes();
    wiped[21..42].fill(0);
    for (file, expected) in [(unknown, "line 1, column 2"), (wiped, "line 2, column 1")] {
        let error = read_board(&file[..]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error:?} lacks {expected:?}");
    }
}

#[test]
fn endless_input_is_refused() {
    for byte in *b"1 \n" {
        let error = read_board(BufReader::new(repeat(byte))).unwrap_err();
        assert!(error.to_string().contains("over 1 MiB"));
    }
}
