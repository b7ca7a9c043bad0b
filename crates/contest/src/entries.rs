//! Which files in `entries` are entries, and under what names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use virants_arena::MAX_ENTRANTS;
use virants_base::Error;

use crate::settings::ContestSettings;
use crate::source::{is_litter, is_zip, normalized, saved_as_text};
use crate::toml_file::FILE;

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
        let whole_name = normalized(found.file_name().as_encoded_bytes());
        if is_litter(&whole_name) {
            continue;
        } else if path.is_dir() {
            claims.entry(whole_name).or_default().push(path);
        } else if is_zip(&whole_name)
            || settings.languages.values().any(|it| it.claims(&whole_name))
        {
            let (stem, _) = whole_name.rsplit_once('.').expect("it has an ending");
            claims.entry(stem.into()).or_default().push(path);
        } else {
            let reason =
                format!("it is no zip, and {FILE} has no language for a file with its ending");
            let reason = saved_as_text(&whole_name, &settings.languages).unwrap_or(reason);
            entries.insert(whole_name, Err(reason));
        }
        if claims.len() + entries.len() > MAX_ENTRANTS {
            return Err(Error::file(folder, format!("it has over {} entries", MAX_ENTRANTS)));
        }
    }
    for (name, mut paths) in claims {
        paths.sort();
        let files: Vec<_> = paths
            .iter()
            .map(|path| normalized(path.file_name().unwrap_or_default().as_encoded_bytes()))
            .collect();
        let clash =
            || format!("{} have one name: remove or rename all but one", files.join(" and "));
        entries.insert(name, if paths.len() == 1 { Ok(paths.remove(0)) } else { Err(clash()) });
    }
    Ok(entries)
}
