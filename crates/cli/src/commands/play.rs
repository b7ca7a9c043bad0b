use std::io::{self, BufRead, Write};
use std::time::Duration;

use clap::Args;
use serde_json::json;
use virants_arena::{Briefing, Entrant, Kind, Verdict};
use virants_draw::terminal::{self, MARKS};
use virants_engine::Limit;
use virants_jobs::{Cancel, Stream, fresh_seed};
use virants_virus::text::Lines;
use virants_virus::{Color, Game, Player};

use crate::flags::{BoardChoice, RuleFlags, seconds};
use crate::screen::{Film, paint, show, show_json};
use crate::{Host, Result};

#[derive(Args)]
pub struct Flags {
    /// Your opponent
    #[arg(default_value = "engine")]
    bot: String,
    /// Your seat: 0 moves first, 1 second
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..2))]
    seat: u8,
    /// Watch the bot play both sides
    #[arg(long, conflicts_with = "seat")]
    watch: bool,
    /// The engine's thinking time for a move
    #[arg(long, value_name = "S", default_value = "0.9", value_parser = seconds)]
    seconds: Duration,
    /// The wall time that a program is allowed for a move
    #[arg(long, value_name = "S", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Print the result as JSON; the game itself goes to standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardChoice,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Flags {
    pub fn run(self, host: &Host) -> Result {
        if self.board.is_stdin() && !self.watch {
            return Err("your moves come from standard input, so the board must be a file".into());
        }
        let (mut entrant, (board, seed)) = (host.entrant(&self.bot)?, self.board.get()?);
        if let Kind::Engine(limit, _) = &mut entrant.kind {
            *limit = Limit::Time(self.seconds);
        }
        let mut game = Game::new(board, self.rules.rules()?);
        let human = (!self.watch).then_some(Player::BOTH[usize::from(self.seat)]);
        let level = virants_virus::vector::level_name()?;
        let origin = seed.map_or(String::new(), |seed| format!("Board {seed}. "));
        let role = human.map_or(String::new(), |seat| format!("You are {}. ", MARKS[seat]));
        self.say(&format!("{origin}{role}Vector level: {level}.\n"))?;
        self.play(&mut game, human, &entrant, seed.unwrap_or_else(fresh_seed))?;
        if self.json {
            let outcome = game.outcome().map(Verdict::from);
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

    fn play(&self, game: &mut Game, human: Option<Player>, entrant: &Entrant, seed: u64) -> Result {
        let (cancel, time_limit) = (Cancel::default(), entrant.time_limit(self.time_limit));
        let mut bots = Player::BOTH.map(|seat| (Some(seat) != human).then(|| entrant.bot()));
        for (seat, bot) in Player::BOTH.into_iter().zip(&mut bots) {
            let briefing = Briefing {
                seat,
                seed: Stream::new(seed).seed_for(seat.index() as u64),
                time_limit,
            };
            bot.iter_mut().try_for_each(|bot| bot.new_game(game, briefing, &cancel))?;
        }
        let (mut input, mut film) = (Lines::new(io::stdin().lock()), Film::default());
        let animated = self.watch && !self.json && Film::is_live();
        while !game.is_over() {
            let mover = game.to_move();
            if animated {
                film.frame(&terminal::game(game, paint()))?;
            }
            let Some(bot) = &mut bots[mover.index()] else {
                if self.take_turn(game, &mut input)? {
                    continue;
                }
                return self.say("\nThe game is left unfinished.\n");
            };
            let color = bot.choose(game, &cancel)?;
            if human.is_some() {
                let (name, gain) = (paint().color(color), game.gains()[color.index()]);
                self.say(&format!("{} plays {name} and takes {gain}.\n", MARKS[mover]))?;
            }
            game.play(color)?;
        }
        for bot in bots.iter_mut().flatten() {
            bot.end_game(game);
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
