//! The files that a Python script imports from beside it, found by reading its lines.

use std::path::{Path, PathBuf};

/// Directly or through each other. A file that is no script has none.
pub(super) fn imported_files(script: &Path) -> Vec<PathBuf> {
    let root = script.parent().unwrap_or(script);
    let mut found = vec![script.to_owned()];
    let mut read = 0;
    while let Some(file) = found.get(read).cloned() {
        read += 1;
        let is_script = file.extension().is_some_and(|ending| ending == "py") && file.is_file();
        let bytes = is_script.then(|| std::fs::read(&file).ok()).flatten().unwrap_or_default();
        for module in String::from_utf8_lossy(&bytes).split(['\n', ';']).flat_map(modules_in) {
            for path in files_of(&module, root, &file) {
                if path.is_file() && !found.contains(&path) {
                    found.push(path);
                }
            }
        }
    }
    found.split_off(1)
}

/// For `from a import b`, `b` may be a module too.
fn modules_in(statement: &str) -> Vec<String> {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
    let words: Vec<&str> = statement.split(|c| !is_part(c)).filter(|w| !w.is_empty()).collect();
    match words[..] {
        ["import", ref names @ ..] => names.iter().map(|&name| name.to_owned()).collect(),
        ["from", package, "import", ref names @ ..] => {
            let dot = if package.ends_with('.') { "" } else { "." };
            let inside = names.iter().map(|name| format!("{package}{dot}{name}"));
            inside.chain([package.to_owned()]).collect()
        }
        _ => Vec::new(),
    }
}

/// The module's file, and those of the packages above it.
fn files_of(module: &str, root: &Path, importer: &Path) -> Vec<PathBuf> {
    let name = module.trim_start_matches('.');
    let mut path = match module.len() - name.len() {
        0 => root.to_owned(),
        dots => importer.ancestors().nth(dots).unwrap_or(root).to_owned(),
    };
    let mut files = Vec::new();
    for step in name.split('.') {
        path.push(step);
        files.extend([path.with_extension("py"), path.join("__init__.py")]);
    }
    files
}
