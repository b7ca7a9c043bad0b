use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};
use virants_arena::{BotKind, Entrant, Referee, Seat, Venue, Verdict, protocol};
use virants_base::{Cancel, Error, Input, write_atomically};
use virants_draw::terminal;
use virants_engine::{Limit, Resources};
use virants_jobs::fresh_seed;
use virants_virus::text::{Lines, Opening, game_file, read_one_opening};
use virants_virus::{Color, Game, Player};

use crate::flags::{BoardChoice, ProgramFlags, RuleFlags, seconds};
use crate::host::Host;
use crate::outcome::Result;
use crate::screen::{Film, paint, show, show_json};

#[derive(Args)]
pub struct PlayFlags {
    /// Your opponent [default: engine]
    bot: Option<String>,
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
    /// Keep the game in this file as it goes. It must be new, or the saved game that goes on
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print the result as JSON; the game itself goes to standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardChoice,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl PlayFlags {
    pub fn run(self, host: &Host) -> Result {
        if self.board.is_stdin() && !self.watch {
            return Err("your moves come from standard input, so the board must be a file".into());
        }
        let engine = BotKind::Engine(Limit::Time(self.seconds), Resources::default());
        let mut entrant = match &self.bot {
            Some(bot) => self.programs.apply(host.entrant(bot)?),
            None => Entrant::new(engine.clone()),
        };
        if self.bot.as_deref() == Some("engine") {
            entrant.kind = engine;
        }
        let (start, seed) = self.board.get(&self.rules)?;
        if !start.is_unplayed() {
            entrant.check_that_it_joins_midway()?;
        }
        self.check_save(&start)?;
        let human = (!self.watch).then_some(Player::BOTH[usize::from(self.seat)]);
        let level = virants_simd::level_name()?;
        let origin = seed.map_or(String::new(), |seed| format!("Board {seed}. "));
        let role = human.map_or(String::new(), |seat| format!("You are {}. ", seat.mark()));
        self.say(&format!("{origin}{role}Vector level: {level}.\n"))?;
        let game = self.play(start, human, &entrant, seed.unwrap_or_else(fresh_seed))?;
        if self.json {
            // With these added, it is still a saved game.
            let mut all: Value = serde_json::from_str(&game_file(&game))?;
            all["seed"] = json!(seed);
            all["outcome"] = json!(game.outcome().map(Verdict::from));
            show_json(&all)?;
        }
        Ok(())
    }

    fn say(&self, text: &str) -> Result {
        if self.json { Ok(io::stderr().write_all(text.as_bytes())?) } else { show(text) }
    }

    /// A file that is there may only grow by more moves.
    fn check_save(&self, start: &Game) -> Result {
        let has_content =
            |path: &&PathBuf| path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        let Some(path) = self.save.as_ref().filter(has_content) else { return Ok(()) };
        let saved = read_one_opening(Input::open(path, &Cancel::default())?);
        if !matches!(saved, Ok(Opening::Game(game)) if game == *start) {
            let problem = "it exists, and would be lost: choose another file, or to go on with a \
                           saved game, give it to --board too";
            return Err(Error::file(path, problem).into());
        }
        Ok(())
    }

    fn save(&self, game: &Game) -> Result {
        let Some(path) = &self.save else { return Ok(()) };
        Ok(write_atomically(path, game_file(game).as_bytes())?)
    }

    fn play(&self, start: Game, human: Option<Player>, bot: &Entrant, seed: u64) -> Result<Game> {
        let cancel = &Cancel::default();
        let venue = &mut Venue::default();
        let mut seat = |player| match Some(player) == human {
            true => Ok(Seat::person()),
            false => bot.seat(self.time_limit, venue),
        };
        let seats = [seat(Player::First)?, seat(Player::Second)?];
        let mut referee = Referee::begin(seats, start, seed, false, venue, cancel)?;

        // It is not `decoded`, which would wait for a third byte to look for a mark.
        let mut input = Lines::new(io::stdin().lock());
        let mut film = Film::default();
        let animated = self.watch && !self.json && Film::is_live();
        while !referee.is_over() {
            let game = referee.game().clone();
            self.save(&game)?;
            if animated {
                film.frame(&terminal::game(&game, paint()))?;
            }
            if referee.awaits_person() {
                let Some(color) = self.ask_person(&game, &mut input)? else {
                    return self.say("\nThe game is left unfinished.\n").map(|()| game);
                };
                referee.play(color)?;
                if game.gains()[color.index()] == 0 {
                    self.say(&format!("{} takes nothing, so you pass.\n", paint().color(color)))?;
                }
            } else if let Some(color) = referee.step(cancel)?.filter(|_| human.is_some()) {
                let name = paint().color(color);
                let gain = game.gains()[color.index()];
                self.say(&format!("{} plays {name} and takes {gain}.\n", game.to_move().mark()))?;
            }
        }
        self.save(referee.game())?;
        if let Some(forfeit) = referee.forfeit() {
            return Err(format!("the bot {}", forfeit.account(None)).into());
        }
        let picture = terminal::game(referee.game(), paint());
        if animated { film.frame(&picture) } else { self.say(&picture) }?;
        Ok(referee.game().clone())
    }

    /// Asks until it gets a move, or the person quits.
    fn ask_person(&self, game: &Game, input: &mut Lines<impl BufRead>) -> Result<Option<Color>> {
        let offer =
            |color: Color| format!("{} +{}", paint().color(color), game.gains()[color.index()]);
        let offers = Color::ALL.map(offer).join("   ");
        self.say(&format!("\n{}{offers}\n", terminal::game(game, paint())))?;
        input.renew_limit();
        loop {
            self.say("Your move (1-5, or q to quit): ")?;
            let Some(line) = protocol::next_line(input)? else { return Ok(None) };
            match line.text.parse() {
                Ok(color) => return Ok(Some(color)),
                Err(_) if matches!(line.text.trim(), "q" | "quit") => return Ok(None),
                Err(error) => self.say(&format!("{error}\n"))?,
            }
        }
    }
}
