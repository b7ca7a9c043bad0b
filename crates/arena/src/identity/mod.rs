//! What a journal can see of a bot.

mod files;

use serde::Deserialize;
use virants_base::{Cancel, Error};
use virants_engine::{Limit, Resources};
use virants_jobs::{Author, Header, Parts};

pub(crate) use self::files::CodeStamp;
use crate::{BotKind, Builtin, Entrant};

impl Entrant {
    /// It, as a journal's header describes it.
    pub fn author(&self, cancel: &Cancel) -> Result<Author, Error> {
        let author = match &self.kind {
            BotKind::Builtin(bot) => ours("native", [("its strategy", bot.name().into())]),
            BotKind::Engine(limit, resources) => engine(*limit, *resources),
            BotKind::Program(program) => files::author(program, cancel)?,
            BotKind::Foreign(bot) => bot.author()?,
        };
        Ok(Author { name: self.name.clone(), ..author })
    }
}

fn ours<const N: usize>(kind: &str, parts: [(&str, String); N]) -> Author {
    let parts = Parts::from(parts.map(|(part, value)| (part.into(), value)));
    Author { kind: kind.into(), parts, ..Author::default() }
}

fn engine(limit: Limit, resources: Resources) -> Author {
    let limit = match limit {
        Limit::Time(time) => format!("{} s", time.as_secs_f64()),
        Limit::Nodes(nodes) => format!("{nodes} nodes"),
    };
    let threads = resources.threads().to_string();
    let memory = format!("{} MiB", resources.memory_mb());
    ours(
        "engine",
        [("its limit", limit), ("its number of threads", threads), ("its memory", memory)],
    )
}

/// The entrants of a round robin's journal. Version 1 has a name and a description of each.
pub(crate) fn stored_entrants(header: &Header) -> Result<Vec<Author>, String> {
    let Ok(bots) = <Vec<[String; 2]>>::deserialize(&header.settings["bots"]) else {
        return header.authors();
    };
    let author = |[name, text]: [String; 2]| {
        let author = match (Builtin::named(&text), engine_of_version_1(&text)) {
            (Some(_), _) => ours("native", [("its strategy", text)]),
            (_, Some(engine)) => engine,
            _ => ours(if text.starts_with('[') { "program" } else { "python" }, []),
        };
        Author { name: name.into(), ..author }
    };
    Ok(bots.into_iter().map(author).collect())
}

/// Of such a text as `Engine(nodes=1000, memory_mb=8)`.
fn engine_of_version_1(text: &str) -> Option<Author> {
    let settings = text.strip_prefix("Engine(")?.strip_suffix(')')?;
    let value =
        |key| settings.split(", ").find_map(|one| one.strip_prefix(key)?.parse::<f64>().ok());
    let limit = match value("nodes=") {
        Some(nodes) => Limit::Nodes(nodes as u64),
        None => Limit::Time(virants_engine::duration(value("seconds=")?).ok()?),
    };
    let threads = value("threads=").unwrap_or(1.0) as u64;
    let memory_mb = value("memory_mb=").unwrap_or(256.0) as u64;
    Some(engine(limit, Resources::new(threads, memory_mb).ok()?))
}
