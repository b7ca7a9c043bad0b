//! The entrants of a round robin, as its journal's witness.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use virants_base::text::{quoted, shortened};
use virants_base::{Cancel, Error};
use virants_engine::{Limit, Resources};
use virants_jobs::{Header, Version, Witness};

use super::files::ProgramFiles;
use super::profile::{Nature, Profile};
use super::{Content, Parts, differing, engine_release};
use crate::{BotKind, Entrant, Record};

/// Looking at a Python bot takes at most one part in this many of the time.
const LOOKING_SHARE: u32 = 50;

pub(crate) struct Cast {
    members: Vec<Member>,
    /// The members that playing may change.
    changeable: HashMap<Arc<str>, usize>,
    version: Version,
}

struct Member {
    entrant: Entrant,
    /// As it was before this run's first game.
    now: Profile,
    /// As the journal has it.
    stored: Profile,
    files: Option<ProgramFiles>,
    next_look: Instant,
}

impl Cast {
    pub fn new(entrants: &[Entrant], cancel: &Cancel) -> Result<Self, Error> {
        let members = entrants.iter().map(|entrant| Member::new(entrant, cancel));
        let members: Vec<Member> = members.collect::<Result<_, _>>()?;
        let numbered = members.iter().enumerate().filter(|(_, member)| member.is_changeable());
        let changeable = numbered.map(|(at, member)| (member.now.name.clone(), at)).collect();
        Ok(Self { members, changeable, version: Version::Two })
    }

    /// A game's seed depends on the whole list of entrants, so that list cannot change.
    fn check_names<'a>(&self, names: impl ExactSizeIterator<Item = &'a str>) -> Result<(), String> {
        let (stored, now) = (names.len(), self.members.len());
        if stored != now {
            return Err(format!("its games are of {stored} bots, and now there are {now}"));
        }
        for (place, (was, member)) in (1..).zip(names.zip(&self.members)) {
            if was != &*member.now.name {
                let (was, is) = (shortened(was, 80), member.name());
                return Err(format!(
                    "its games are of other bots: bot {place} was {was}, not {is}"
                ));
            }
        }
        Ok(())
    }

    fn read_version_1(&self, header: &Header) -> Result<(), String> {
        let bots = <Vec<[String; 2]>>::deserialize(&header.settings["bots"]).map_err(unreadable)?;
        self.check_names(bots.iter().map(|[name, _]| name.as_str()))?;
        for ([_, was], member) in bots.iter().zip(&self.members) {
            let is = member.description_in_version_1().map_err(|error| error.to_string())?;
            if *was != is {
                let (name, was, is) = (member.name(), shortened(was, 140), shortened(&is, 140));
                return Err(format!("{name} was {was}, and is now {is}"));
            }
        }
        Ok(())
    }
}

fn unreadable(error: serde_json::Error) -> String {
    format!("its entrants cannot be read: {error}")
}

impl Witness<Record> for Cast {
    fn opening(&self) -> Map<String, Value> {
        let profiles: Vec<_> = self.members.iter().map(|member| &member.now).collect();
        Map::from_iter([("entrants".into(), json!(profiles))])
    }

    fn read_header(&mut self, header: &Header, version: Version) -> Result<(), String> {
        self.version = version;
        if version == Version::One {
            return self.read_version_1(header);
        }
        let entrants = header.more.get("entrants").unwrap_or(&Value::Null);
        let profiles = <Vec<Profile>>::deserialize(entrants).map_err(unreadable)?;
        self.check_names(profiles.iter().map(|profile| &*profile.name))?;
        self.members.iter_mut().zip(profiles).for_each(|(member, stored)| member.stored = stored);
        Ok(())
    }

    fn read_note(&mut self, note: Value) -> Result<(), String> {
        let profile = Profile::deserialize(&note["entrant"]).map_err(unreadable)?;
        let member = self.members.iter_mut().find(|member| member.now.name == profile.name);
        let stranger = || format!("{} is not among these bots", quoted(&profile.name));
        member.ok_or_else(stranger)?.stored = profile.clone();
        Ok(())
    }

    fn verdict(&self) -> Result<Vec<String>, String> {
        for member in &self.members {
            if let Some(difference) = member.stored.difference(&member.now) {
                let name = member.name();
                return Err(format!("{name} has changed since these games: {difference}"));
            }
        }
        let is_version_1 = self.version == Version::One;
        let first = |test: &dyn Fn(&Member) -> bool| {
            self.members.iter().find(|member| test(member)).map(Member::name)
        };
        let editable = first(&|member| {
            is_version_1 && matches!(member.now.kind, Nature::Program | Nature::Python)
        });
        let other_engine = first(&|member| {
            let is_engine = member.now.kind == Nature::Engine;
            is_engine && (is_version_1 || member.stored.release != member.now.release)
        });
        let blind = editable.map(|name| {
            format!(
                "a journal of version 1 cannot see edits: if {name} has changed, use a new file"
            )
        });
        let mixed = other_engine.map(|name| {
            format!("its games of {name} are from another release, which may play differently")
        });
        let doubtful = self.members.iter().filter_map(|member| {
            let part = member.stored.unexplained(&member.now)?;
            let name = member.name();
            Some(format!("{name} changes {part} by playing: if you changed it too, use a new file"))
        });
        Ok(blind.into_iter().chain(mixed).chain(doubtful).collect())
    }

    fn look(&mut self, next: Option<&Record>) -> Result<Vec<Value>, Error> {
        let places: Vec<usize> = match next {
            None => self.changeable.values().copied().collect(),
            Some(record) => {
                record.bots.iter().filter_map(|name| self.changeable.get(name).copied()).collect()
            }
        };
        let mut notes = Vec::new();
        for at in places {
            let member = &mut self.members[at];
            if member.look(next.is_none())? {
                notes.push(json!({ "entrant": member.stored }));
            }
        }
        Ok(notes)
    }
}

impl Member {
    fn new(entrant: &Entrant, cancel: &Cancel) -> Result<Self, Error> {
        let mut files = None;
        let (kind, content) = match &entrant.kind {
            BotKind::Builtin(bot) => {
                let parts = Parts::from([("its strategy".into(), bot.name().into())]);
                (Nature::Native, Content::Parts(parts))
            }
            BotKind::Engine(limit, resources) => {
                (Nature::Engine, Content::Parts(engine_parts(*limit, *resources)))
            }
            BotKind::Program(program) => match &program.journal_id {
                Some(id) => (Nature::Program, Content::JournalId(id.clone())),
                None => {
                    let mut parts = files.insert(ProgramFiles::of(program)).parts(cancel)?;
                    let memory = program.command.memory_limit_mb.map(|limit| limit.to_string());
                    parts.extend(
                        program.command.sandbox().map(|_| ("its sandbox".into(), "on".into())),
                    );
                    parts.extend(memory.map(|limit| ("its memory limit".into(), limit)));
                    (Nature::Program, Content::Parts(parts))
                }
            },
            BotKind::Foreign(bot) => (Nature::Python, bot.content()?),
        };
        let release = (kind == Nature::Engine).then(engine_release);
        let name = entrant.name.clone();
        let (changed_by_play, after_play) = Default::default();
        let now = Profile { name, kind, content, release, changed_by_play, after_play };
        let stored = now.clone();
        Ok(Self { entrant: entrant.clone(), now, stored, files, next_look: Instant::now() })
    }

    fn name(&self) -> String {
        shortened(&self.now.name, 80)
    }

    fn is_changeable(&self) -> bool {
        matches!(self.now.kind, Nature::Program | Nature::Python)
            && matches!(self.now.content, Content::Parts(_))
    }

    /// Tells whether the journal's profile needs a note.
    fn look(&mut self, is_closing: bool) -> Result<bool, Error> {
        let Content::Parts(before) = &self.now.content else { return Ok(false) };
        let mut last_seen = None;
        let changed: Vec<String> = match (&self.files, &self.entrant.kind) {
            (Some(files), _) => {
                let (code, data) = files.changed();
                // With no game to keep out, an edit is for the next run to find.
                if let Some(part) = code.filter(|_| !is_closing) {
                    let name = self.name();
                    let problem = format!("{name} has changed during the games: {part} differs");
                    return Err(Error::invalid(problem));
                }
                data
            }
            (None, BotKind::Foreign(bot)) if is_closing || Instant::now() >= self.next_look => {
                let started = Instant::now();
                let Content::Parts(after) = bot.content()? else { return Ok(false) };
                self.next_look = Instant::now() + LOOKING_SHARE * started.elapsed();
                differing(before, last_seen.insert(after)).cloned().collect()
            }
            _ => Vec::new(),
        };
        let known = self.stored.changed_by_play.len();
        for part in changed {
            if !self.stored.is_changed_by_play(&part) {
                self.stored.changed_by_play.insert(part);
            }
        }
        let mut is_news = self.stored.changed_by_play.len() > known;
        if let Some(mut parts) = last_seen.filter(|_| is_closing) {
            parts.retain(|part, _| self.stored.is_changed_by_play(part));
            // The mark of an object that was replaced says nothing to a later run.
            parts.values_mut().for_each(|digest| digest.retain(|c| c != '*'));
            is_news |= parts != self.stored.after_play;
            self.stored.after_play = parts;
        }
        Ok(is_news)
    }

    /// These words are part of that format.
    fn description_in_version_1(&self) -> Result<String, Error> {
        Ok(match &self.entrant.kind {
            BotKind::Builtin(bot) => bot.name().to_owned(),
            BotKind::Engine(limit, resources) => {
                let mut words = vec![match limit {
                    Limit::Time(time) => format!("seconds={:?}", time.as_secs_f64()),
                    Limit::Nodes(nodes) => format!("nodes={nodes}"),
                }];
                let (threads, memory_mb) = (resources.threads(), resources.memory_mb());
                words.extend((threads > 1).then(|| format!("threads={threads}")));
                words.extend((memory_mb != 256).then(|| format!("memory_mb={memory_mb}")));
                format!("Engine({})", words.join(", "))
            }
            BotKind::Program(program) => {
                let words: Vec<_> =
                    program.command.words.iter().map(|w| w.to_string_lossy()).collect();
                let folder = program.command.folder.display();
                format!("{words:?} in {folder}, environment {}", program.environment_digest())
            }
            BotKind::Foreign(bot) => bot.description_in_version_1()?,
        })
    }
}

fn engine_parts(limit: Limit, resources: Resources) -> Parts {
    let limit = match limit {
        Limit::Time(time) => format!("{} s", time.as_secs_f64()),
        Limit::Nodes(nodes) => format!("{nodes} nodes"),
    };
    Parts::from([
        ("its limit".into(), limit),
        ("its number of threads".into(), resources.threads().to_string()),
        ("its memory".into(), format!("{} MiB", resources.memory_mb())),
    ])
}
