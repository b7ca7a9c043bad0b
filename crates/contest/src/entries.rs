//! Which files in `entries` are entries, and under what names.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use virants_arena::MAX_ENTRANTS;
use virants_base::Error;

use crate::settings::{ContestSettings, FILE};

/// What systems, archivers and editors leave about.
pub fn is_litter(name: &OsStr) -> bool {
    const NAMES: [&str; 4] = ["__macosx", "__pycache__", "thumbs.db", "desktop.ini"];
    const ENDINGS: [&str; 7] = ["~", "#", ".bak", ".orig", ".swp", ".tmp", ":zone.identifier"];
    let name = name.to_string_lossy().to_lowercase();
    name.starts_with(['.', '~'])
        || NAMES.contains(&&*name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// A name as it is compared. A Mac may store `й` as two characters.
pub fn normalized(name: &OsStr) -> String {
    name.to_string_lossy().nfc().collect()
}

/// Each name, with its file or folder, or with why it cannot take part.
pub fn find(
    folder: &Path,
    settings: &ContestSettings,
) -> Result<BTreeMap<String, Result<PathBuf, String>>, Error> {
    let mut claims = BTreeMap::<String, Vec<PathBuf>>::new();
    let mut entries = BTreeMap::new();
    for found in std::fs::read_dir(folder).map_err(Error::io(folder))? {
        let found = found.map_err(Error::io(folder))?;
        let path = found.path();
        let whole_name = normalized(&found.file_name());
        if is_litter(&found.file_name()) {
            continue;
        } else if path.is_dir() {
            claims.entry(whole_name).or_default().push(path);
        } else if settings.languages.values().any(|language| language.claims(&path)) {
            claims.entry(normalized(path.file_stem().unwrap_or_default())).or_default().push(path);
        } else {
            entries.insert(
                whole_name,
                Err(format!("{FILE} has no language for a file with its ending")),
            );
        }
        if claims.len() + entries.len() > MAX_ENTRANTS {
            return Err(Error::file(folder, format!("it has over {} entries", MAX_ENTRANTS)));
        }
    }
    for (name, mut paths) in claims {
        paths.sort();
        let files: Vec<_> =
            paths.iter().map(|path| normalized(path.file_name().unwrap_or_default())).collect();
        let clash =
            || format!("{} have one name: remove or rename all but one", files.join(" and "));
        entries.insert(name, if paths.len() == 1 { Ok(paths.remove(0)) } else { Err(clash()) });
    }
    Ok(entries)
}
