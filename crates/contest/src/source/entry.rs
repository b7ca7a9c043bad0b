//! An entry's files, as they are built. Nothing here depends on the entrant's name.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use hmac_sha256::Hash;
use serde_json::json;
use virants_arena::FileNames;
use virants_base::{Cancel, Error};

use super::files::{self, Files, is_zip};
use super::java::Classes;
use super::language::{Language, Languages, Placeholders, STOCK};
use super::litter::{is_test, split};
use super::tokens::{ending, tokens};
use super::{hints, main_file};
use crate::lots::hex;
use crate::refusal::Refusal;
use crate::toml_file::{FILE, parse_toml};

const OWN_COMMANDS: &str = "entry.toml";
/// Of files that a compiler reads, though no command names them.
const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inl", "inc"];

/// Whether a file is in one of these languages, or has an entry's own commands.
pub fn is_code(path: &str, table: &Languages) -> bool {
    split(path).1 == OWN_COMMANDS || table.values().any(|language| language.claims(path))
}

/// Why a source cannot be built that an editor has saved as text.
pub fn saved_as_text(name: &str, table: &Languages) -> Option<String> {
    let proper = name.strip_suffix(".txt").filter(|proper| is_code(proper, table))?;
    Some(format!("its name ends in .txt: rename it to {proper}"))
}

pub struct Source {
    pub files: Files,
    /// The folder that all the files are in, with its last slash. The program runs there.
    pub root: String,
    /// The row of the table, or `None` if the entry brings its own commands.
    pub language_name: Option<String>,
    pub language: Language,
    pub placeholders: Placeholders,
    pub file_names: FileNames,
}

impl Source {
    /// Reads a source file, a folder or a zip.
    pub fn read(path: &Path, table: &Languages, cancel: &Cancel) -> Result<Self, Refusal> {
        let is_text = |name: &str| is_code(name, table) || HEADERS.contains(&&*ending(name));
        let mut files = files::read(path, &is_text, cancel)?;
        if path.is_dir() || is_zip(&path.to_string_lossy()) {
            return Ok(Self::of(files, table)?);
        }
        let (name, content) =
            files.pop_first().ok_or("its name is that of a hidden file or a backup".to_owned())?;
        Ok(Self::of_one(&name, content, table)?)
    }

    /// It is built as `main`, since its own name may be a library's, or no fit name at all.
    pub fn of_one(name: &str, content: Vec<u8>, table: &Languages) -> Result<Self, String> {
        let main = format!("main.{}", ending(name));
        let mut source = Self::of(Files::from([(main, content)]), table)?;
        let built = source.files.keys().next().expect("it has the file").clone();
        source.file_names = FileNames(vec![[built, name.into()]]);
        Ok(source)
    }

    fn of(files: Files, table: &Languages) -> Result<Self, String> {
        let root = common_folder(&files);
        let (language_name, language) = match files.get(&format!("{root}{OWN_COMMANDS}")) {
            Some(text) => {
                (None, parse_toml(text).map_err(|problem| format!("{OWN_COMMANDS}: {problem}"))?)
            }
            None => language_of(&files, &root, table)
                .map(|(name, language)| (Some(name.clone()), language.clone()))?,
        };
        let placeholders = Placeholders::default();
        let file_names = FileNames::default();
        let mut source = Self { files, root, language_name, language, placeholders, file_names };
        source.give_proper_names()?;
        source.placeholders = source.find_placeholders()?;
        let is_in_bot =
            |path: &String| split(path).0.to_lowercase().split('/').any(|it| it == "bot");
        source.placeholders.has_folder_called_bot =
            source.language_name.is_some() && source.files.keys().any(is_in_bot);
        Ok(source)
    }

    /// Gives the sources the names that compilers expect.
    fn give_proper_names(&mut self) -> Result<(), String> {
        let sources = self.files.extract_if(.., |path, _| self.language.claims(path));
        let mut origins = BTreeMap::new();
        for (path, content) in sources.collect::<Vec<_>>() {
            let (folder, name) = split(&path);
            let (stem, _) = name.rsplit_once('.').expect("it has an ending");
            let ending = ending(name);
            let classes =
                (ending == "java").then(|| Classes::of(name, &String::from_utf8_lossy(&content)));
            let public = classes.and_then(|classes| classes.public);
            let class = public.filter(|class| !class.contains(['/', '\\', '\0', '"', '\'']));
            let proper = format!("{folder}{}.{ending}", class.as_deref().unwrap_or(stem));
            if let Some(other) = origins.insert(proper.clone(), path.clone()) {
                return Err(format!("{other} and {path} would both be {proper}: hand in only one"));
            } else if proper != path {
                let names = [&proper, &path].map(|path| path[self.root.len()..].to_owned());
                self.file_names.0.push(names);
            }
            files::add(&mut self.files, proper, content)?;
        }
        Ok(())
    }

    fn find_placeholders(&self) -> Result<Placeholders, String> {
        let all: Vec<&str> = self.paths().filter(|path| self.language.claims(path)).collect();
        let sources = without_tests(all.clone(), &|path| self.text(path))
            .into_iter()
            .map(|path| (path, self.text(path)));
        let chosen = main_file::choose(&sources.collect());
        if self.language_name.is_some() && (chosen.is_ok() || self.is_of_a_known_language()) {
            return chosen;
        }
        // Commands that are not ours get every file, and may have no need of a main one.
        let needs_main = self.language.has("{source}") || self.language.has("{class}");
        let chosen = if needs_main { chosen? } else { Placeholders::default() };
        Ok(Placeholders { sources: all.iter().map(|path| format!("./{path}")).collect(), ..chosen })
    }

    fn is_of_a_known_language(&self) -> bool {
        self.language_name.as_ref().is_some_and(|name| STOCK.contains_key(name))
    }

    /// From its root.
    fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(|path| &path[self.root.len()..])
    }

    fn content(&self, path: &str) -> &[u8] {
        &self.files[&format!("{}{path}", self.root)]
    }

    fn text(&self, path: &str) -> String {
        String::from_utf8_lossy(self.content(path)).into_owned()
    }

    /// The paths and the text of what a person wrote. With its own commands, that may be any file.
    fn code(&self) -> impl Iterator<Item = (&str, String)> {
        let is_written = |path: &&str| match self.language_name {
            Some(_) => self.language.claims(path) || HEADERS.contains(&&*ending(path)),
            None => !self.content(path).contains(&0),
        };
        self.paths().filter(is_written).map(|path| (path, self.text(path)))
    }

    /// Of its files alone. Nobody can make two entries that share one.
    pub fn hash(&self) -> String {
        let mut hash = Hash::new();
        for path in self.paths() {
            hash.update(json!([path, self.content(path).len()]).to_string());
            hash.update(self.content(path));
        }
        hex(&hash.finalize())
    }

    /// The same for two entries that differ only in comments, spacing and the names of their files.
    pub fn fingerprint(&self) -> String {
        let of_file = |(path, text): (&str, String)| {
            let mut hash = Hash::new();
            tokens(path, &text).for_each(|token| hash.update(format!("{}\n", token.text)));
            hash.finalize()
        };
        let mut all: Vec<_> = self.code().map(of_file).collect();
        all.sort();
        hex(&Hash::hash(all.as_flattened()))
    }

    pub fn uses_virants(&self) -> bool {
        self.code().any(|(path, text)| hints::uses_virants(path, &text))
    }

    /// What may be why it does not build, given what its compiler printed.
    pub fn build_hint(&self, printed: &str) -> Option<&'static str> {
        self.code().find_map(|(path, text)| hints::for_build(path, &text, printed))
    }

    /// What may be why it makes no move.
    pub fn start_hint(&self) -> Option<String> {
        let Placeholders { main_source, passed_over, .. } = &self.placeholders;
        let choice = main_source.as_ref().zip(passed_over.as_ref()).map(|(main, other)| {
            format!("what was run is {}, and not {other}", &main["./".len()..])
        });
        self.code()
            .find_map(|(path, text)| hints::for_start(path, &text))
            .map(Into::into)
            .or(choice)
    }

    pub fn write_to(&self, folder: &Path) -> Result<(), Error> {
        let main = self.placeholders.main_source.as_deref().unwrap_or("./");
        let main_folder = split(&main["./".len()..]).0;
        let names_root =
            !self.root.is_empty() && self.code().any(|(_, text)| text.contains(&self.root));
        let mut files = Files::new();
        for path in self.paths() {
            files.insert(path.into(), readable_by_compiler(path, self.content(path)));
        }
        // Some IDEs run a program in its own folder, and others in the project's. So its data is
        // also put where it would be from either, if that place is free.
        for path in self.paths().filter(|path| !self.language.claims(path)) {
            let (its_folder, name) = split(path);
            let beside_main = (its_folder == main_folder).then(|| name.to_owned());
            let from_project = names_root.then(|| format!("{}{path}", self.root));
            for copy in beside_main.into_iter().chain(from_project) {
                let _ = files::add(&mut files, copy, self.content(path).into());
            }
        }
        files.iter().try_for_each(|(path, content)| write_file(&folder.join(path), content))
    }
}

/// Python and Java refuse a whole file for one comment in a code page. Which page that is cannot be
/// known, so each byte becomes the character with its number, and what differed still does.
fn readable_by_compiler(path: &str, content: &[u8]) -> Vec<u8> {
    let names_its_own = || {
        let mut first_lines =
            content.split(|&byte| byte == b'\n').take(2).map(String::from_utf8_lossy);
        first_lines.any(|line| {
            line.starts_with('#') && (line.contains("coding:") || line.contains("coding="))
        })
    };
    let is_strict = ["py", "java"].contains(&&*ending(path));
    match is_strict && str::from_utf8(content).is_err() && !names_its_own() {
        true => content.iter().copied().map(char::from).collect::<String>().into(),
        false => content.to_vec(),
    }
}

fn write_file(path: &Path, content: &[u8]) -> Result<(), Error> {
    let mut options = File::options();
    // Mail and archives lose the permission that an entry's own scripts need.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    let made = fs::create_dir_all(path.parent().expect("it is in the build's folder"));
    made.and_then(|()| {
        options.write(true).create(true).truncate(true).open(path)?.write_all(content)
    })
    .map_err(Error::io(path))
}

/// The deepest one that holds them all.
fn common_folder(files: &Files) -> String {
    let mut folder = files.keys().next().map_or("", |path| split(path).0);
    while !files.keys().all(|path| path.starts_with(folder)) {
        folder = split(&folder[..folder.len() - 1]).0;
    }
    folder.into()
}

/// If there is nothing else, they only look like tests.
fn without_tests<'a>(sources: Vec<&'a str>, text: &dyn Fn(&str) -> String) -> Vec<&'a str> {
    let others: Vec<&str> =
        sources.iter().copied().filter(|path| !is_test(path, &|| text(path))).collect();
    if others.is_empty() { sources } else { others }
}

fn language_of<'a>(
    files: &Files,
    root: &str,
    table: &'a Languages,
) -> Result<(&'a String, &'a Language), String> {
    let paths = files.keys().map(|path| &path[root.len()..]);
    let text = |path: &str| String::from_utf8_lossy(&files[&format!("{root}{path}")]).into_owned();
    let sources = without_tests(paths.filter(|path| is_code(path, table)).collect(), &text);
    let example = |row: (&'a String, &'a Language)| {
        Some((row, *sources.iter().find(|path| row.1.claims(path))?))
    };
    match table.iter().filter_map(example).collect::<Vec<_>>()[..] {
        [(row, _)] => Ok(row),
        [] => Err(format!("it has no file in a language of {FILE}, and no {OWN_COMMANDS}")),
        [((one, _), file), ((other, _), other_file), ..] => Err(format!(
            "it has both {one} and {other}, in {file} and {other_file}: hand in only one, or add an {OWN_COMMANDS}"
        )),
    }
}
