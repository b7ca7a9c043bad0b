mod kinds;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use serde_json::{Map, Value, json};
use virants_ants::{Anthill, Kind, Population, Settings, Until, Victory, Work};
use virants_base::Cancel;
use virants_draw::terminal;
use virants_jobs::fresh_seed;

use crate::flags::seconds;
use crate::outcome::Result;
use crate::screen::{Film, paint, room, show, show_json};
use crate::walls;

const SIDE: i64 = 20;
const POPULATION: u64 = 40;
/// A frame with a fight stays for so many delays, if the map is that quiet.
const FIGHT_DELAYS: u32 = 8;

#[derive(Clone, Copy, ValueEnum)]
enum Ending {
    /// One kind is left
    One,
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct AntsFlags {
    /// Rows of the map [default: 20, or those of --walls]
    #[arg(long)]
    rows: Option<i64>,
    /// Columns of the map [default: 20, or those of --walls]
    #[arg(long)]
    cols: Option<i64>,
    /// How many plain ants to place [default: 40, or none beside --kind]
    #[arg(long)]
    population: Option<u64>,
    /// Ants of a kind, as in rock:10,throws=rock. Repeat it for each kind
    ///
    /// throws: random, rock, scissors, paper, copy, beat, or weights as 2/1/1. moves: wander, stay,
    /// hunt or flee. sight: a number of steps. fights_own: true or false.
    #[arg(long = "kind", value_name = "NAME:COUNT[,KEY=VALUE...]", value_parser = kinds::parse)]
    kinds: Vec<(Kind, u64)>,
    /// A map as text, a line for each row: # is a wall, and . a free cell
    #[arg(long, value_name = "FILE")]
    walls: Option<PathBuf>,
    /// The seed [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// 4 (the sides) or 8 (the corners too)
    #[arg(long, default_value_t = 4)]
    neighbors: i64,
    /// Wrap around the edges
    #[arg(long)]
    torus: bool,
    /// pair (one by one) or group (all neighbors at once)
    #[arg(long, default_value = "pair")]
    fights: String,
    /// Ants draw their numbers from 1 to this
    #[arg(long, default_value_t = 999, value_name = "N")]
    max_id: i64,
    /// Abandon a fight after this many ties running
    #[arg(long, default_value_t = 100, value_name = "N")]
    max_ties: i64,
    /// Stop before one ant is left
    #[arg(long)]
    until: Option<Ending>,
    /// Stop after this many ticks
    #[arg(long, value_name = "N")]
    max_ticks: Option<u64>,
    /// Animate the run; it speeds up as the ants thin out
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    /// The pause between frames of --watch
    #[arg(long, value_name = "S", default_value = "0.05", value_parser = seconds)]
    delay: Duration,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl AntsFlags {
    pub fn run(self) -> Result {
        let mut hill = self.hill()?;
        let until = self.until.map_or(Until::OneAnt, |Ending::One| Until::OneKind);
        if self.json {
            hill.run_until(self.max_ticks, until)?;
            return show_json(&self.report(&hill));
        }
        show(format!("Anthill {}.\n", hill.seed()))?;
        if self.watch {
            return self.watch(&mut hill, until);
        }
        // A run that was cut short still shows who was left.
        let ending = hill.run_until(self.max_ticks, until);
        show(terminal::hill(&hill, paint(), room(), None))?;
        Ok(ending?)
    }

    fn hill(&self) -> Result<Anthill> {
        let walls = self.walls.as_deref().map(walls::load).transpose()?;
        let settings = Settings::from_values(
            walls::shape(self.rows, self.cols, walls.as_ref(), SIDE),
            self.neighbors,
            self.torus,
            &self.fights,
            self.max_id,
        )?
        .with_max_ties(self.max_ties)?;
        let population = if self.kinds.is_empty() {
            Population::Plain(self.population.unwrap_or(POPULATION))
        } else {
            let plain = self.population.map(|count| (Kind::plain(), count));
            Population::of_kinds(plain.into_iter().chain(self.kinds.clone()).collect())?
        };
        settings.check_with(walls.as_ref(), population.total())?;
        let mut hill = Anthill::with_walls(settings, walls, self.seed.unwrap_or_else(fresh_seed))?;
        population.settle(&mut hill, &Cancel::default())?;
        Ok(hill)
    }

    fn watch(&self, hill: &mut Anthill, until: Until) -> Result {
        let mut film = Film::default();
        let mut first_new_tick = 0;
        loop {
            let frame = terminal::hill(hill, paint(), room(), Some(first_new_tick));
            if self.max_ticks == Some(hill.tick()) || hill.is_over(until, self.max_ticks.is_none())
            {
                // The output ends as it does without `--watch`.
                let headline = frame.lines().next().unwrap_or_default();
                return film.frame(&format!(
                    "{headline}\n{}",
                    terminal::hill(hill, paint(), room(), None)
                ));
            }
            film.frame(&frame)?;
            if Film::is_live() {
                let is_one_fight = Victory::latest(hill, first_new_tick).len() == 1;
                std::thread::sleep(self.delay * if is_one_fight { FIGHT_DELAYS } else { 1 });
            }
            first_new_tick = hill.tick() + 1;
            let ticks = 1 + hill.tick() / 50;
            hill.finish(match self.max_ticks {
                Some(last_tick) => Work::run(hill, Some(ticks.min(last_tick - hill.tick())), until),
                None => Work::part_of_run(hill, ticks, until),
            })?;
        }
    }

    fn report(&self, hill: &Anthill) -> Value {
        let settings = hill.settings();
        let mut report = json!({
            "rows": settings.rows, "cols": settings.cols, "population": hill.lives().len(),
            "neighbors": self.neighbors, "torus": self.torus, "fights": settings.fights,
            "max_id": settings.max_id, "max_ticks": self.max_ticks, "seed": hill.seed(),
            "ticks": hill.tick(), "left": hill.population(),
            "winner": hill.winner().map(|ant| hill.id(ant)),
            "rounds": hill.log().len(), "moves": hill.turns(),
        });
        if settings.max_ties != Settings::DEFAULT.max_ties {
            report["max_ties"] = settings.max_ties.into();
        }
        if !self.kinds.is_empty() {
            let names: Vec<_> = hill.kinds().iter().map(|kind| kind.name.clone()).collect();
            let counts = hill.counts().into_iter().map(Value::from);
            report["winner_kind"] = json!(hill.last_kind().map(|kind| &names[kind.index()]));
            report["counts"] = Map::from_iter(names.into_iter().zip(counts)).into();
        }
        report
    }
}
