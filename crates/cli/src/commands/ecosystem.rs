use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::{Map, Value, json};
use virants_ants::Ecosystem;
use virants_ants::ecosystem::{
    Extinction, GivenRates, GivenSpecies, Laws, Partners, Rate, Reactions, Terrain,
};
use virants_draw::terminal;
use virants_jobs::fresh_seed;

use crate::flags::seconds;
use crate::outcome::Result;
use crate::screen::{Film, paint, room, show, show_json};
use crate::walls;

/// It grows spirals on a map of any size.
const MOBILITY: f64 = 2.5e-5;
const SIDE: i64 = 200;
const MAX_TIME: f64 = 500.0;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
#[command(
    after_help = "A RATE is one number, or one for each species, as in 0.2,0.5,0.3. Without \
                  --convert or --reaction, kill and breed are 1 unless given. If no rate at all is \
                  given, mobility is 0.000025."
)]
pub struct EcosystemFlags {
    /// Rows of the map [default: 200, or those of --walls]
    #[arg(long)]
    rows: Option<i64>,
    /// Columns of the map [default: 200, or those of --walls]
    #[arg(long)]
    cols: Option<i64>,
    /// How many species, up to 15, or their names, as in hare,lynx [default: 3, or those of the reactions]
    #[arg(long, value_name = "N|NAMES", value_parser = species)]
    species: Option<GivenSpecies>,
    /// A reaction and its rate, as in "hare + empty -> hare + hare: 1". Repeat it for each
    #[arg(long = "reaction", value_name = "TEXT: X", value_parser = reaction)]
    reactions: Vec<(String, Rate)>,
    /// A map as text, a line for each row: # is a wall, and . a free cell
    #[arg(long, value_name = "FILE")]
    walls: Option<PathBuf>,
    /// How often a cell empties a partner that it beats; each species beats the next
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
    /// Sets swap to 2 x M x cells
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

fn species(text: &str) -> std::result::Result<GivenSpecies, String> {
    let names = || GivenSpecies::Names(text.split(',').map(|name| name.trim().into()).collect());
    Ok(text.trim().parse().map_or_else(|_| names(), GivenSpecies::Count))
}

fn reaction(text: &str) -> std::result::Result<(String, Rate), String> {
    let problem = "it must end with a colon and its rate, as in \"lynx -> empty: 0.5\"";
    let (reaction, rate) = text.rsplit_once([':', '=']).ok_or(problem)?;
    Ok((reaction.to_owned(), Rate::ForAll(rate.trim().parse().or(Err(problem))?)))
}

impl EcosystemFlags {
    pub fn run(self) -> Result {
        let walls = self.walls.as_deref().map(walls::load).transpose()?;
        let shape = walls::shape(self.rows, self.cols, walls.as_ref(), SIDE);
        let terrain = Terrain::new(shape, self.neighbors, !self.no_torus, walls, None)?;
        let laws = Laws::new(&terrain, self.species.clone(), None, self.rates())?;
        let mut ecosystem = Ecosystem::new(terrain, laws, self.seed.unwrap_or_else(fresh_seed))?;
        let max_time = self.max_time.or(self.until.is_none().then_some(MAX_TIME));
        let finish = ecosystem.finish(max_time.into(), self.until)?;
        if self.json {
            while !ecosystem.proceed(finish) {}
            return show_json(&report(&ecosystem));
        }
        show(format!("Ecosystem {}.\n", ecosystem.seed()))?;
        let mut film = Film::default();
        let last_time = max_time.unwrap_or(f64::INFINITY);
        while self.watch && ecosystem.time() + 1.0 < last_time && !ecosystem.is_over(finish) {
            film.frame(&terminal::ecosystem(&ecosystem, paint(), room()))?;
            if Film::is_live() {
                std::thread::sleep(self.delay);
            }
            let frame = finish.cut_at(ecosystem.time() + 1.0);
            while !ecosystem.proceed(frame) {}
        }
        while !ecosystem.proceed(finish) {}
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
        let reactions = Some(self.reactions.clone()).filter(|reactions| !reactions.is_empty());
        let swap = self.swap.map(Rate::ForAll);
        let has_rates = [&kill, &convert, &breed, &swap].iter().any(|rate| rate.is_some())
            || reactions.is_some();
        let mobility = self.mobility.or((!has_rates).then_some(MOBILITY)).map(Rate::ForAll);
        GivenRates { kill, convert, breed, swap, mobility, reactions }
    }
}

fn report(ecosystem: &Ecosystem) -> Value {
    let Terrain { rows, cols, partners, torus, .. } = ecosystem.terrain();
    let Laws { species, reactions, swap } = ecosystem.laws();
    let neighbors = partners.to_string();
    let neighbors = neighbors.parse().map_or(json!(neighbors), |count: u8| json!(count));
    let mut report = json!({
        "rows": rows, "cols": cols, "species": species.count(), "neighbors": neighbors, "torus": torus,
    });
    // The command has no habitat, so all of the map is zone 0.
    match reactions {
        Reactions::Shorthand(shorthand) => {
            report["kill"] = json!(shorthand.kill);
            report["convert"] = json!(shorthand.convert);
            report["breed"] = json!(shorthand.breed);
        }
        Reactions::Listed(listed) => {
            let rates =
                listed.iter().map(|(reaction, rate)| (reaction.text(species), json!(rate.at(0))));
            report["reactions"] = Map::from_iter(rates).into();
        }
    }
    report["swap"] = json!(swap.at(0));
    report["seed"] = json!(ecosystem.seed());
    report["time"] = json!(ecosystem.time());
    report["counts"] = json!(ecosystem.counts());
    report["empty"] = json!(ecosystem.empty());
    report["names"] = json!(species.names());
    report
}
