use std::time::Duration;

use clap::Args;
use serde_json::json;
use virants_ants::Ecosystem;
use virants_ants::ecosystem::{Extinction, GivenRates, Model, Partners, Rate};
use virants_draw::terminal;
use virants_jobs::fresh_seed;

use crate::flags::seconds;
use crate::outcome::Result;
use crate::screen::{Film, paint, room, show, show_json};

/// It grows spirals on a map of any size.
const MOBILITY: f64 = 1e-4;
const MAX_TIME: f64 = 500.0;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
#[command(
    after_help = "A RATE is one number, or one for each species, as in 0.2,0.5,0.3. If no rate \
                        at all is given, kill and breed are 1, and mobility is 0.0001."
)]
pub struct EcosystemFlags {
    /// Rows of the map
    #[arg(long, default_value_t = 200)]
    rows: i64,
    /// Columns of the map
    #[arg(long, default_value_t = 200)]
    cols: i64,
    /// How many species, from 2 to 15; each beats the next
    #[arg(long, default_value_t = 3)]
    species: i64,
    /// How often a cell empties a partner that it beats
    #[arg(long, value_name = "RATE", value_delimiter = ',')]
    kill: Vec<f64>,
    /// How often it takes such a partner over
    #[arg(long, value_name = "RATE", value_delimiter = ',')]
    convert: Vec<f64>,
    /// How often it fills an empty partner
    #[arg(long, value_name = "RATE", value_delimiter = ',')]
    breed: Vec<f64>,
    /// How often it changes places with a partner
    #[arg(long, value_name = "X")]
    swap: Option<f64>,
    /// Sets swap to M x cells / 2
    #[arg(long, value_name = "M")]
    mobility: Option<f64>,
    /// 4 (the sides), 8 (the corners too) or all (well mixed)
    #[arg(long, default_value = "4")]
    neighbors: Partners,
    /// Do not wrap around the edges
    #[arg(long)]
    no_torus: bool,
    /// The seed [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop at this time [default: 500, or none with --until]
    #[arg(long, value_name = "T")]
    max_time: Option<f64>,
    /// Stop at the first species' loss, or when one is left
    #[arg(long, value_name = "loss|one")]
    until: Option<Extinction>,
    /// Animate the run, at a unit of time a frame
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    /// The pause between frames of --watch
    #[arg(long, value_name = "S", default_value = "0.05", value_parser = seconds)]
    delay: Duration,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl EcosystemFlags {
    pub fn run(self) -> Result {
        let size = (self.rows, self.cols);
        let model = Model::from_values(
            size,
            self.species,
            None,
            self.neighbors,
            !self.no_torus,
            self.rates(),
        )?;
        let mut ecosystem = Ecosystem::new(model, self.seed.unwrap_or_else(fresh_seed))?;
        let max_time = self.max_time.or(self.until.is_none().then_some(MAX_TIME));
        let goal = ecosystem.goal(max_time, self.until)?;
        if self.json {
            ecosystem.run(max_time, self.until)?;
            let Model { rows, cols, partners, torus, rates, .. } = ecosystem.model();
            let neighbors = partners.to_string();
            let neighbors = neighbors.parse().map_or(json!(neighbors), |count: u8| json!(count));
            return show_json(&json!({
                "rows": rows, "cols": cols, "species": self.species, "neighbors": neighbors,
                "torus": torus, "kill": rates.kill, "convert": rates.convert, "breed": rates.breed,
                "swap": rates.swap, "seed": ecosystem.seed(), "time": ecosystem.time(),
                "counts": ecosystem.counts(), "empty": ecosystem.empty(),
            }));
        }
        show(format!("Ecosystem {}.\n", ecosystem.seed()))?;
        let mut film = Film::default();
        let last_time = max_time.unwrap_or(f64::INFINITY);
        while self.watch && ecosystem.time() + 1.0 < last_time && !ecosystem.is_over(goal) {
            film.frame(&terminal::ecosystem(&ecosystem, paint(), room()))?;
            if Film::is_live() {
                std::thread::sleep(self.delay);
            }
            let frame = goal.cut_at(ecosystem.time() + 1.0);
            while !ecosystem.proceed(frame) {}
        }
        while !ecosystem.proceed(goal) {}
        film.frame(&terminal::ecosystem(&ecosystem, paint(), room()))
    }

    fn rates(&self) -> GivenRates {
        let given = |rates: &[f64]| match rates {
            [] => None,
            [rate] => Some(Rate::ForAll(*rate)),
            _ => Some(Rate::ForEach(rates.to_vec())),
        };
        let [kill, convert, breed] =
            [&self.kill, &self.convert, &self.breed].map(|rates| given(rates));
        let has_rates =
            kill.is_some() || convert.is_some() || breed.is_some() || self.swap.is_some();
        let mobility = self.mobility.or((!has_rates).then_some(MOBILITY));
        GivenRates { kill, convert, breed, swap: self.swap, mobility }
    }
}
