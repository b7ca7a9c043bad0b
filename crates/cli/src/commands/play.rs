use std::io::{self, BufRead, Write};
use std::time::Duration;

use clap::Args;
use serde_json::json;
use virants_arena::{Bot, Briefing, EngineBot};
use virants_draw::terminal::{self, MARKS};
use virants_engine::{Engine, Limit};
use virants_jobs::Cancel;
use virants_virus::text::Lines;
use virants_virus::{Color, Game, Player};

use crate::Result;
use crate::flags::{BoardChoice, RuleFlags, seconds};
use crate::screen::{Film, paint, show, show_json};

#[derive(Args)]
pub struct Flags {
    /// Your seat: 0 moves first, 1 second
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..2))]
    seat: u8,
    /// Watch the bot play both sides
    #[arg(long, conflicts_with = "seat")]
    watch: bool,
    /// The engine's thinking time for a move
    #[arg(long, value_name = "S", default_value = "0.9", value_parser = seconds)]
    seconds: Duration,
    /// Print the result as JSON; the game itself goes to standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardChoice,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Flags {
    pub fn run(self) -> Result {
        if self.board.is_stdin() && !self.watch {
            return Err("your moves come from standard input, so the board must be a file".into());
        }
        let (board, seed) = self.board.get()?;
        let mut game = Game::new(board, self.rules.rules()?);
        let human = (!self.watch).then_some(Player::BOTH[usize::from(self.seat)]);
        let level = virants_virus::vector::level_name()?;
        let origin = seed.map_or(String::new(), |seed| format!("Board {seed}. "));
        let role = human.map_or(String::new(), |seat| format!("You are {}. ", MARKS[seat]));
        self.say(&format!("{origin}{role}Vector level: {level}.\n"))?;
        self.play(&mut game, human)?;
        if self.json {
            let outcome = game.outcome().map(|outcome| {
                let winner = outcome.winner().map(Player::index);
                json!({"winner": winner, "scores": outcome.scores.0, "reason": outcome.ending.name()})
            });
            let (board, rules, moves) =
                (game.board(), game.rules(), Color::moves_text(game.moves()));
            show_json(&json!({
                "board": board, "seed": seed, "rules": rules, "moves": moves, "outcome": outcome
            }))?;
        }
        Ok(())
    }

    fn say(&self, text: &str) -> Result {
        if self.json { Ok(io::stderr().write_all(text.as_bytes())?) } else { show(text) }
    }

    fn play(&self, game: &mut Game, human: Option<Player>) -> Result {
        let cancel = Cancel::default();
        let mut bots = Vec::new();
        for seat in Player::BOTH {
            let mut bot = EngineBot::new(
                Engine::new(Limit::Time(self.seconds), Default::default()),
                Duration::ZERO,
            );
            let briefing = Briefing { seat, seed: 0, time_limit: None };
            bot.new_game(game, briefing, &cancel).map_err(|failure| format!("{failure:?}"))?;
            bots.push(bot);
        }
        let (mut input, mut film) = (Lines::new(io::stdin().lock()), Film::default());
        let animated = self.watch && !self.json && Film::is_live();
        while !game.is_over() {
            let mover = game.to_move();
            if animated {
                film.frame(&terminal::game(game, paint()))?;
            }
            if Some(mover) == human {
                if !self.take_turn(game, &mut input)? {
                    return self.say("\nThe game is left unfinished.\n");
                }
                continue;
            }
            let color = bots[mover.index()]
                .choose(game, &cancel)
                .map_err(|failure| format!("{failure:?}"))?;
            if human.is_some() {
                let gain = game.gains()[color.index()];
                self.say(&format!(
                    "{} plays {} and takes {gain}.\n",
                    MARKS[mover],
                    paint().color(color)
                ))?;
            }
            game.play(color)?;
        }
        let picture = terminal::game(game, paint());
        if animated { film.frame(&picture) } else { self.say(&picture) }
    }

    /// Asks until it gets a move, and tells whether the person is still playing.
    fn take_turn(&self, game: &mut Game, input: &mut Lines<impl BufRead>) -> Result<bool> {
        let offer =
            |color: Color| format!("{} +{}", paint().color(color), game.gains()[color.index()]);
        let offers = Color::ALL.map(offer).join("   ");
        self.say(&format!("\n{}{offers}\n", terminal::game(game, paint())))?;
        loop {
            self.say("Your move (1-5, or q to quit): ")?;
            let Some(line) = input.next_line()? else { return Ok(false) };
            match line.text.parse() {
                Ok(color) => return Ok(game.play(color).map(|()| true)?),
                Err(_) if matches!(line.text.trim(), "q" | "quit") => return Ok(false),
                Err(error) => self.say(&format!("{error}\n"))?,
            }
        }
    }
}
