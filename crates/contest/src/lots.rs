//! The board and the seed of each game. Neither depends on who else has entered.

use hmac_sha256::HMAC;
use serde_json::{Value, json};
use virants_arena::Boards;
use virants_jobs::digest;
use virants_virus::{Game, Rules};

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub struct Lots {
    pub seed: u64,
    pub boards: Boards,
    /// Whether every two entrants have random boards of their own.
    pub is_fresh: bool,
    pub rules: Rules,
}

impl Lots {
    /// A board that depends on both entries' contents is one that neither can have been written for.
    pub fn start(&self, mut contents: [&str; 2], round: u32) -> Game {
        if !self.is_fresh {
            return self.boards.start(round.into(), self.seed, self.rules);
        }
        contents.sort();
        self.boards.start(0, self.keyed(json!(["board", contents, round])), self.rules)
    }

    /// It has 53 bits, as all seeds do. Where all play the same boards, those are no secret, and
    /// the games keep the seeds that release 0.2 gave them.
    pub fn game_seed(&self, names: [&str; 2], contents: [&str; 2], round: u32) -> u64 {
        if self.is_fresh {
            return self.keyed(json!(["game", names, contents, round]));
        }
        let game = json!([self.seed, names[0], names[1], round]).to_string();
        u64::from_str_radix(&digest([game.into_bytes()]), 16).expect("a digest is in hex") >> 11
    }

    /// A seed that tells nothing of the contest's.
    fn keyed(&self, subject: Value) -> u64 {
        let code = HMAC::mac(subject.to_string(), self.seed.to_le_bytes());
        u64::from_le_bytes(*code.first_chunk().expect("it has 32 bytes")) >> 11
    }

    /// What a journal knows the boards by.
    pub fn description(&self) -> String {
        self.boards.description() + if self.is_fresh { ", fresh" } else { "" }
    }
}
