//! An entry's files, from one file, a folder or a zip.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use virants_base::{Cancel, Error, Input, decoded, read_up_to};
use walkdir::WalkDir;

use super::archive::Archive;
use super::litter::{Generated, is_litter, normalized};
use crate::refusal::Refusal;

pub const MAX_FILES: usize = 1000;
/// With the litter, which is listed but not read.
const MAX_LISTED: usize = 100 * MAX_FILES;
const MAX_MB: usize = 16;
const MAX_PATH_BYTES: usize = 250;

/// By their paths, with `/` between the parts.
pub type Files = BTreeMap<String, Vec<u8>>;

pub fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

/// A file is given under its own name. Those that `is_text` are given as UTF-8, if they are marked.
pub(super) fn read(
    path: &Path,
    is_text: &dyn Fn(&str) -> bool,
    cancel: &Cancel,
) -> Result<Files, Refusal> {
    let listed = without_litter(list(path)?)?;
    // A school's site may put each pupil's zip in a folder of its own.
    if let [(name, file)] = &listed[..]
        && is_zip(name)
        && let Some(file) = file
    {
        let mut archive = Archive::open(file)?;
        let listed = without_litter(archive.list(MAX_LISTED)?)?;
        return read_each(listed, is_text, &mut |number, most| Ok(archive.read(number, most)?));
    }
    read_each(listed, is_text, &mut |file: PathBuf, most| {
        Ok(read_up_to(most, Input::open(&file, cancel)?, &file)?)
    })
}

/// Each file's path in the entry, and where it is. A link or a device is nowhere.
fn list(path: &Path) -> Result<Vec<(String, Option<PathBuf>)>, Refusal> {
    let name_of = |part: &std::ffi::OsStr| normalized(part.as_encoded_bytes());
    let walk = WalkDir::new(path).follow_root_links(false).sort_by_file_name().into_iter();
    let walk =
        walk.filter_entry(|found| found.depth() == 0 || !is_litter(&name_of(found.file_name())));
    let mut listed = Vec::new();
    for (count, found) in walk.enumerate() {
        let found = found.map_err(|error| Error::io(path)(error.into()))?;
        if count > MAX_LISTED {
            return Err(too_many().into());
        } else if !found.file_type().is_dir() {
            let parts: Vec<String> = found.path().iter().map(name_of).collect();
            let name = parts[parts.len() - found.depth().max(1)..].join("/");
            listed.push((name, found.file_type().is_file().then(|| found.into_path())));
        }
    }
    Ok(listed)
}

fn too_many() -> String {
    format!("it has over {MAX_FILES} files")
}

fn without_litter<T>(mut listed: Vec<(String, T)>) -> Result<Vec<(String, T)>, String> {
    listed.retain(|(path, _)| !path.split('/').any(is_litter));
    let generated = Generated::among(listed.iter().map(|(path, _)| &**path));
    listed.retain(|(path, _)| !generated.holds(path));
    if listed.len() > MAX_FILES { Err(too_many()) } else { Ok(listed) }
}

fn read_each<T>(
    listed: Vec<(String, Option<T>)>,
    is_text: &dyn Fn(&str) -> bool,
    read: &mut dyn FnMut(T, usize) -> Result<Vec<u8>, Refusal>,
) -> Result<Files, Refusal> {
    let mut files = Files::new();
    let mut room = MAX_MB << 20;
    for (name, place) in listed {
        // A link could lead to a rival's source, or to any file of the organizer's.
        let place = place.ok_or_else(|| format!("{name} is a link or a device, not a file"))?;
        let mut content = read(place, room)?;
        room = room.checked_sub(content.len()).ok_or(format!("it is over {MAX_MB} MiB"))?;
        if is_text(&name) {
            content = read_up_to(2 * content.len(), decoded(&content[..]), Path::new(&name))?;
        }
        add(&mut files, name, content)?;
    }
    Ok(files)
}

/// Adds a file, if it can be written beside the others.
pub(super) fn add(files: &mut Files, path: String, content: Vec<u8>) -> Result<(), String> {
    let as_folder = format!("{path}/");
    let is_folder = files
        .range(as_folder.clone()..)
        .next()
        .is_some_and(|(next, _)| next.starts_with(&as_folder));
    let is_in_a_file = path.match_indices('/').any(|(at, _)| files.contains_key(&path[..at]));
    if path.len() > MAX_PATH_BYTES {
        return Err("it has a file or a class with too long a name".into());
    } else if is_folder || is_in_a_file || files.contains_key(&path) {
        return Err(format!("two of its files would be {path}"));
    }
    files.insert(path, content);
    Ok(())
}
