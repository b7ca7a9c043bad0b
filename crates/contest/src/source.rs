//! An entry's files, as they are built. Nothing here depends on the entrant's name.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use serde_json::json;
use virants_base::{Cancel, Error, Input, decoded, read_up_to};
use virants_jobs::digest;
use walkdir::WalkDir;

use crate::entries::{is_litter, normalized};
use crate::java::Classes;
use crate::language::{Language, Placeholders};
use crate::settings::{FILE, parse_toml};

const OWN_COMMANDS: &str = "entry.toml";
pub const MAX_FILES: usize = 1000;
const MAX_MB: usize = 16;

/// Why an entry does not play.
pub enum Refusal {
    /// It is to blame, for this reason.
    Entry(String),
    /// It is not, and the contest stops.
    Organizer(Error),
}

/// Parts the two kinds of refusal. The inner error is the entry's.
pub fn by_blame<T>(result: Result<T, Refusal>) -> Result<Result<T, String>, Error> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Refusal::Entry(reason)) => Ok(Err(reason)),
        Err(Refusal::Organizer(error)) => Err(error),
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Organizer(error)
    }
}

impl From<String> for Refusal {
    fn from(reason: String) -> Self {
        Self::Entry(reason)
    }
}

/// Whether a file is in one of these languages, or has an entry's own commands.
pub fn is_code(file: &Path, table: &BTreeMap<String, Language>) -> bool {
    file.ends_with(OWN_COMMANDS) || table.values().any(|language| language.claims(file))
}

pub struct Source {
    /// By their paths in the build's folder.
    files: BTreeMap<String, Vec<u8>>,
    /// The row of the table, or `None` if the entry brings its own commands.
    pub language_name: Option<String>,
    pub language: Language,
    pub placeholders: Placeholders,
}

impl Source {
    /// Reads a source file, or a folder.
    pub fn read(
        path: &Path,
        table: &BTreeMap<String, Language>,
        cancel: &Cancel,
    ) -> Result<Self, Refusal> {
        let mut files = BTreeMap::new();
        let mut room = MAX_MB << 20;
        let walk = WalkDir::new(path).follow_root_links(false).sort_by_file_name().into_iter();
        for (count, found) in walk
            .filter_entry(|found| found.depth() == 0 || !is_litter(found.file_name()))
            .enumerate()
        {
            let found = found.map_err(|error| Error::io(path)(error.into()))?;
            let file = found.path();
            if count > MAX_FILES {
                return Err(format!("it has over {MAX_FILES} files").into());
            } else if found.file_type().is_dir() {
                continue;
            } else if !found.file_type().is_file() {
                // A link could lead to a rival's source, or to any file of the organizer's.
                return Err(format!(
                    "{} is a link or a device, not a file",
                    normalized(found.file_name())
                )
                .into());
            }
            let input = Input::open(file, cancel)?;
            let content = match is_code(file, table) {
                true => read_up_to(room, decoded(input), file)?,
                false => read_up_to(room, input, file)?,
            };
            room = room.checked_sub(content.len()).ok_or(format!("it is over {MAX_MB} MiB"))?;
            let name = match found.depth() {
                0 => format!("main.{}", file.extension().unwrap_or_default().display()),
                depth => file
                    .iter()
                    .skip(file.iter().count() - depth)
                    .map(normalized)
                    .collect::<Vec<_>>()
                    .join("/"),
            };
            files.insert(name, content);
        }
        Ok(Self::of(files, table)?)
    }

    pub fn of(
        mut files: BTreeMap<String, Vec<u8>>,
        table: &BTreeMap<String, Language>,
    ) -> Result<Self, String> {
        if let Some(text) = files.get(OWN_COMMANDS) {
            let language =
                parse_toml(text).map_err(|problem| format!("{OWN_COMMANDS}: {problem}"))?;
            let placeholders = find_placeholders(&mut files, &language)?;
            return Ok(Self { files, language_name: None, language, placeholders });
        }
        let is_used = |(_, language): &(&String, &Language)| {
            files.keys().any(|file| language.claims(Path::new(file)))
        };
        match table.iter().filter(is_used).collect::<Vec<_>>()[..] {
            [(name, language)] => {
                let placeholders = find_placeholders(&mut files, language)?;
                Ok(Self {
                    files,
                    language_name: Some(name.clone()),
                    language: language.clone(),
                    placeholders,
                })
            }
            [] => Err(format!("it has no file in a language of {FILE}, and no {OWN_COMMANDS}")),
            [(one, _), (other, _), ..] => {
                Err(format!("it has both {one} and {other}, so it needs an {OWN_COMMANDS}"))
            }
        }
    }

    /// Of its files and commands.
    pub fn digest(&self) -> String {
        let sizes: Vec<_> =
            self.files.iter().map(|(name, content)| (name, content.len())).collect();
        let outline = json!([sizes, self.language.build, self.language.run]).to_string();
        digest([outline.into_bytes()].into_iter().chain(self.files.values().cloned()))
    }

    /// What may have made a compiler fail, as a line to add to its message.
    pub fn encoding_hint(&self) -> &'static str {
        let mut sources =
            self.files.iter().filter(|(name, _)| self.language.claims(Path::new(name)));
        match sources.all(|(_, content)| std::str::from_utf8(content).is_ok()) {
            true => "",
            false => " (its source is not UTF-8, which may be why: save it as UTF-8)",
        }
    }

    pub fn write_to(&self, folder: &Path) -> Result<(), Error> {
        for (name, content) in &self.files {
            let path = folder.join(name);
            let mut options = File::options();
            // Mail and archives lose the permission that an entry's own scripts need.
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| {
                    options.write(true).create(true).truncate(true).open(&path)?.write_all(content)
                })
                .map_err(Error::io(&path))?;
        }
        Ok(())
    }
}

/// Also gives the sources the names that compilers expect.
fn find_placeholders(
    files: &mut BTreeMap<String, Vec<u8>>,
    language: &Language,
) -> Result<Placeholders, String> {
    let mut placeholders = Placeholders::default();
    let sources: Vec<String> =
        files.keys().filter(|name| language.claims(Path::new(name))).cloned().collect();
    for name in &sources {
        let content = files.remove(name).expect("it was listed");
        let (path, ending) = name.rsplit_once('.').expect("it has an ending");
        let (folder, stem) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        let ending = ending.to_lowercase();
        let classes = if ending == "java" { Classes::of(&content) } else { Classes::default() };
        let proper = format!("{folder}{}.{ending}", classes.public.as_deref().unwrap_or(stem));
        if sources.len() == 1 || stem.eq_ignore_ascii_case("main") {
            placeholders.main_source = Some(format!("./{proper}"));
        }
        placeholders.class = placeholders.class.or(classes.main);
        placeholders.sources.push(format!("./{proper}"));
        if proper.len() > 250 {
            return Err("it has a file or a class with too long a name".into());
        } else if files.insert(proper.clone(), content).is_some() {
            return Err(format!("two of its files would be {proper}"));
        }
    }
    Ok(placeholders)
}
