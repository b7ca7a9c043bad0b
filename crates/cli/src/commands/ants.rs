use std::time::Duration;

use clap::Args;
use serde_json::json;
use virants_ants::{Anthill, Settings};
use virants_draw::terminal;
use virants_jobs::fresh_seed;

use crate::Result;
use crate::flags::seconds;
use crate::screen::{Film, paint, room, show, show_json};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Flags {
    /// Rows of the map
    #[arg(long, default_value_t = 20)]
    rows: i64,
    /// Columns of the map
    #[arg(long, default_value_t = 20)]
    cols: i64,
    /// How many ants to place
    #[arg(long, default_value_t = 40)]
    population: u64,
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

impl Flags {
    pub fn run(self) -> Result {
        let size = (self.rows, self.cols);
        let settings =
            Settings::from_values(size, self.neighbors, self.torus, &self.fights, self.max_id)?;
        settings.check(self.population)?;
        let mut hill = Anthill::new(settings, self.seed.unwrap_or_else(fresh_seed))?;
        hill.populate(self.population)?;
        if self.json {
            hill.run(self.max_ticks)?;
            return show_json(&json!({
                "rows": settings.rows, "cols": settings.cols, "population": self.population,
                "neighbors": self.neighbors, "torus": self.torus, "fights": settings.fights,
                "max_id": settings.max_id, "max_ticks": self.max_ticks, "seed": hill.seed(),
                "ticks": hill.tick(), "left": hill.population(),
                "winner": hill.winner().map(|ant| hill.id(ant)),
                "rounds": hill.log().len(), "moves": hill.turns(),
            }));
        }
        show(format!("Anthill {}.\n", hill.seed()))?;
        let (mut film, last_tick) = (Film::default(), self.max_ticks.unwrap_or(u64::MAX));
        while self.watch && hill.population() > 1 && hill.tick() < last_tick {
            film.frame(&terminal::hill(&hill, paint(), room()))?;
            if Film::is_live() {
                std::thread::sleep(self.delay);
            }
            hill.run(Some((1 + hill.tick() / 50).min(last_tick - hill.tick())))?;
        }
        hill.run(Some(last_tick - hill.tick()))?;
        film.frame(&terminal::hill(&hill, paint(), room()))
    }
}
