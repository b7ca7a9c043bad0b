//! A program's parts: its arguments, and the files that they name.

use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path, PathBuf};
use std::time::SystemTime;

use virants_base::{Cancel, Error, Input};
use virants_jobs::{Author, Parts, digest};
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3Default;

use crate::Program;

/// The most files in a folder that an argument names.
const MAX_FILES: usize = 10_000;
/// A bot does not write these by playing, so a change in one is an edit.
const CODE_ENDINGS: [&str; 10] = ["py", "pyz", "sh", "js", "mjs", "rb", "pl", "lua", "java", "jar"];

pub(super) fn author(program: &Program, cancel: &Cancel) -> Result<Author, Error> {
    let journal_id = program.journal_id.clone();
    let mut author =
        Author { kind: "program".into(), journal_id, is_users: true, ..Author::default() };
    if author.journal_id.is_none() {
        author.parts = parts(program, cancel)?;
        author.keeps_its_parts = true;
        let is_sealed = program.build.is_some() && program.command.sandbox.is_some();
        author.doubt = (!is_sealed).then(|| "is a program, and may read any file".into());
    }
    Ok(author)
}

fn parts(program: &Program, cancel: &Cancel) -> Result<Parts, Error> {
    let command = &program.command;
    // So that a folder may be moved.
    let own_folder = format!("{}{MAIN_SEPARATOR}", command.folder.display());
    let word = |word: &std::ffi::OsString| {
        let native = word.to_string_lossy().replace('/', MAIN_SEPARATOR_STR);
        native.replace(&own_folder, "") + "\0"
    };
    let variables = command.environment.iter().map(|pair| format!("{pair:?}").into_bytes());
    let limits = format!("{:?} {}", command.memory_limit_mb, command.sandbox.is_some());
    let mut parts = Parts::from([
        ("its command line".into(), digest(command.words[1..].iter().map(word).map(Vec::from))),
        ("its environment".into(), digest(variables)),
        ("its memory limit or sandbox".into(), limits),
    ]);
    if program.start_time_limit != Program::START_TIME_LIMIT {
        parts.insert("its time to start".into(), format!("{:?}", program.start_time_limit));
    }
    if let Some(build) = &program.build {
        parts.insert("its source".into(), build.digest.clone());
    } else if program.python_function().is_none() {
        parts.insert("its executable".into(), content_digest(command.executable(), cancel)?);
    }
    for named in program.named_paths() {
        let walk = WalkDir::new(&named).follow_links(true).sort_by_file_name().into_iter();
        let found = walk.filter_entry(|found| found.file_name() != "__pycache__").flatten();
        let files: Vec<_> =
            found.filter(|found| found.path().is_file()).take(MAX_FILES + 1).collect();
        if files.len() > MAX_FILES {
            let problem = "a journal compares at most 10,000 files of a folder: give the program a \
                           journal_id, or start it from a script";
            return Err(Error::file(&named, problem));
        }
        for file in files {
            let name = named.parent().and_then(|parent| file.path().strip_prefix(parent).ok());
            let part = format!("the file {}", name.unwrap_or(file.path()).display());
            *parts.entry(part).or_default() += &content_digest(file.path(), cancel)?;
        }
    }
    Ok(parts)
}

fn content_digest(path: &Path, cancel: &Cancel) -> Result<String, Error> {
    let mut input = match Input::open(path, cancel) {
        // A judge may be allowed to run a file and not to read it.
        Err(Error::Io { error, .. }) if error.kind() == io::ErrorKind::PermissionDenied => {
            return Ok(format!("{:?}", stamp(path)));
        }
        opened => opened?,
    };
    let mut hasher = Xxh3Default::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match input.read(&mut buffer).map_err(Error::io(path))? {
            0 => return Ok(format!("{:016x}", hasher.digest())),
            count => hasher.update(&buffer[..count]),
        }
    }
}

/// The size and the time of the last change.
fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let about = path.metadata().ok()?;
    Some((about.len(), about.modified().ok()?))
}

/// A file of a program's code, as it was when the games began.
pub(crate) struct CodeStamp {
    pub path: PathBuf,
    stamp: Option<(u64, SystemTime)>,
}

impl CodeStamp {
    pub fn all_of(program: &Program) -> Vec<Self> {
        let is_code = |path: &PathBuf| {
            CODE_ENDINGS.iter().any(|code| path.extension() == Some(code.as_ref()))
        };
        let code =
            program.named_paths().filter(is_code).chain([program.command.executable().into()]);
        code.map(|path| Self { stamp: stamp(&path), path }).collect()
    }

    pub fn is_edited(&self) -> bool {
        stamp(&self.path) != self.stamp
    }
}
