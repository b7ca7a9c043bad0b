//! A program's parts: its arguments, and the files that they name.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use virants_base::{Cancel, Error, Input};
use virants_jobs::digest;
use xxhash_rust::xxh3::Xxh3Default;

use super::Parts;
use super::imports::{imported_files, is_code, listing, shell_words};
use crate::Program;

pub(super) struct ProgramFiles {
    arguments: String,
    environment: String,
    files: Vec<NamedFile>,
}

/// A file, or a folder of files. It need not exist: the bot may write it.
struct NamedFile {
    part: String,
    path: PathBuf,
    is_code: bool,
    stamp: Option<(u64, SystemTime)>,
    digest: Option<String>,
}

impl ProgramFiles {
    pub fn of(program: &Program) -> Self {
        let folder = &program.command.folder;
        let words: Vec<_> =
            program.command.words[1..].iter().map(|w| w.to_string_lossy()).collect();
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        let arguments = words.iter().map(|word| format!("{}\0", without_folder(word, folder)));
        let mut all = Self {
            arguments: digest(arguments.map(String::into_bytes)),
            environment: program.environment_digest(),
            files: Vec::new(),
        };
        if program.python_function().is_none() && !is_this_process(program.command.executable()) {
            all.add("its executable".into(), program.command.executable().into(), true);
        }
        let mut named = named_paths(&words, folder);
        named.extend(imported_files(program.command.executable(), folder));
        for path in named {
            let imported = imported_files(&path, folder);
            [path].into_iter().chain(imported).for_each(|path| all.add_file(path));
        }
        all
    }

    fn add_file(&mut self, path: PathBuf) {
        if self.files.iter().all(|file| file.path != path) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let numbered = (2..).map(|copy| format!("the file {name} ({copy})"));
            let mut parts = [format!("the file {name}")].into_iter().chain(numbered);
            let part = parts.find(|part| self.files.iter().all(|file| file.part != *part));
            let is_code = is_code(&path);
            self.add(part.expect("the numbers never end"), path, is_code);
        }
    }

    fn add(&mut self, part: String, path: PathBuf, is_code: bool) {
        self.files.push(NamedFile { part, stamp: stamp(&path), path, is_code, digest: None });
    }

    /// Reads the files.
    pub fn parts(&mut self, cancel: &Cancel) -> Result<Parts, Error> {
        let mut parts = Parts::from([
            ("its command line".into(), self.arguments.clone()),
            ("its environment".into(), self.environment.clone()),
        ]);
        for file in self.files.iter_mut().filter(|file| file.stamp.is_some()) {
            let digest = file.digest.insert(content_digest(&file.path, cancel)?);
            parts.insert(file.part.clone(), digest.clone());
        }
        Ok(parts)
    }

    /// Since [`parts`](Self::parts): a file of code that was edited, and the others that were written.
    pub fn changed(&self) -> (Option<&str>, Vec<String>) {
        let written = self.files.iter().filter(|file| stamp(&file.path) != file.stamp);
        let (code, data): (Vec<_>, Vec<_>) = written.partition(|file| file.is_code);
        let is_edited =
            |file: &&NamedFile| content_digest(&file.path, &Cancel::default()).ok() != file.digest;
        let edited = code.into_iter().find(is_edited).map(|file| file.part.as_str());
        (edited, data.into_iter().map(|file| file.part.clone()).collect())
    }
}

/// In the wheel, this process is the interpreter.
fn is_this_process(executable: &Path) -> bool {
    let own = std::env::current_exe().and_then(|own| own.canonicalize());
    let real = behind_launcher(executable).unwrap_or_else(|| executable.into());
    own.is_ok_and(|own| real.canonicalize().is_ok_and(|other| own == other))
}

/// On Windows, a virtual environment's interpreter is no link, but starts the one in its `home`.
fn behind_launcher(executable: &Path) -> Option<PathBuf> {
    let environment = executable.parent()?.parent().filter(|_| cfg!(windows))?;
    let settings = std::fs::read_to_string(environment.join("pyvenv.cfg")).ok()?;
    let home = settings.lines().find_map(|line| line.strip_prefix("home = "))?;
    Some(Path::new(home).join(executable.file_name()?))
}

/// The size and the time of the last change.
fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    if path.is_dir() {
        let stamps = listing(path).into_iter().filter_map(|file| stamp(&file));
        return stamps.reduce(|(size, time), other| (size + other.0, time.max(other.1)));
    }
    let about = path.metadata().ok().filter(|about| about.is_file())?;
    Some((about.len(), about.modified().ok()?))
}

fn content_digest(path: &Path, cancel: &Cancel) -> Result<String, Error> {
    if path.is_dir() {
        let each = |file: PathBuf| {
            let name = file.file_name().unwrap_or_default().display().to_string();
            content_digest(&file, cancel).map(|content| (name + &content).into_bytes())
        };
        return listing(path).into_iter().map(each).collect::<Result<Vec<_>, _>>().map(digest);
    }
    let mut input = match Input::open(path, cancel) {
        // A judge may be allowed to run a file and not to read it.
        Err(Error::Io { error, .. }) if error.kind() == std::io::ErrorKind::PermissionDenied => {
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

/// Splits `--flag=value` after its `=`.
fn flag_and_value(word: &str) -> (&str, &str) {
    word.split_at(word.find('=').filter(|_| word.starts_with('-')).map_or(0, |at| at + 1))
}

/// An argument as it stays when the files move. It must not depend on whether the file exists yet.
fn without_folder(word: &str, folder: &Path) -> String {
    let (flag, value) = flag_and_value(word);
    let path = folder.join(value);
    let short = match path.strip_prefix(folder) {
        Ok(inside) if !(is_code(&path) && path.is_file()) => Some(inside.as_os_str()),
        // A command for a shell may begin with a slash too.
        Err(_) if value.contains(' ') && !path.parent().is_some_and(Path::is_dir) => {
            Some(value.as_ref())
        }
        _ => path.file_name(),
    };
    format!("{flag}{}", short.unwrap_or_default().to_string_lossy())
}

/// Each file that the arguments may stand for.
fn named_paths(words: &[&str], folder: &Path) -> Vec<PathBuf> {
    let values = words.iter().map(|word| flag_and_value(word).1);
    let class_paths = values.clone().flat_map(std::env::split_paths).map(|path| folder.join(path));
    let roots: Vec<_> = class_paths.filter(|path| path.is_dir()).chain([folder.into()]).collect();
    let mut paths = Vec::new();
    for (at, value) in values.enumerate() {
        // The program's own folder holds all sorts of things, such as the journal.
        let path = folder.join(value);
        let is_above = |real: PathBuf| folder.canonicalize().is_ok_and(|own| own.starts_with(real));
        if !path.canonicalize().is_ok_and(is_above) {
            paths.push(path);
        }
        // The others count only if they exist: `sh -c "./bot 3"`, `java Bot` and `python -m bot`.
        let dotted = value.replace('.', "/");
        let mut others: Vec<_> = shell_words(value).map(|word| folder.join(word)).collect();
        others.extend(std::env::split_paths(value).map(|path| folder.join(path)));
        others.extend(roots.iter().map(|root| root.join(format!("{dotted}.class"))));
        if at > 0 && words[at - 1] == "-m" {
            others.extend([".py", "/__main__.py"].map(|end| folder.join(format!("{dotted}{end}"))));
        }
        paths.extend(others.into_iter().filter(|path| path.is_file()));
    }
    paths
}
