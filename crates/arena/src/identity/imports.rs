//! The code that a script or a class brings in from beside it, found without running it.

use std::path::{Path, PathBuf};

/// A bot does not write these by playing, so a change in one is an edit.
const CODE_ENDINGS: [&str; 12] =
    ["py", "pyz", "sh", "js", "mjs", "ts", "rb", "pl", "lua", "java", "class", "jar"];

pub(super) fn is_code(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    CODE_ENDINGS.iter().any(|code| ending.eq_ignore_ascii_case(code))
}

/// Directly or through each other. `folder` is where the program runs.
pub(super) fn imported_files(first: &Path, folder: &Path) -> Vec<PathBuf> {
    let roots = [first.parent().unwrap_or(folder), folder];
    let mut found = vec![first.to_owned()];
    let mut read = 0;
    while let Some(file) = found.get(read).cloned() {
        read += 1;
        for path in needed_by(&file, roots) {
            if path.is_file() && !found.contains(&path) {
                found.push(path);
            }
        }
    }
    found.split_off(1)
}

/// Some of them may not exist.
fn needed_by(file: &Path, roots: [&Path; 2]) -> Vec<PathBuf> {
    let text = || String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).into_owned();
    match file.extension().and_then(|ending| ending.to_str()).filter(|_| file.is_file()) {
        Some("py") => {
            let modules = statements(&text()).flat_map(|one| modules_in(&one)).collect::<Vec<_>>();
            modules
                .iter()
                .flat_map(|name| roots.map(|root| files_of(name, root, file)))
                .flatten()
                .collect()
        }
        Some("sh") => {
            let paths = |word| roots.map(|root| root.join(word));
            shell_words(&text()).flat_map(paths).filter(|path| is_code(path)).collect()
        }
        // The compiler puts a program's other classes beside it.
        Some("class") => {
            let mut classes = listing(file.parent().unwrap_or(roots[0]));
            classes.retain(|path| path.extension() == file.extension());
            classes
        }
        _ => Vec::new(),
    }
}

/// The files in a folder, in order.
pub(super) fn listing(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> =
        entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    files.sort();
    files
}

pub(super) fn shell_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || ";&|()<>\"'".contains(c));
    words.filter(|word| !word.is_empty())
}

/// Roughly those of Python: a line is cut at `;` and `:`, and goes on inside `import (…)`.
fn statements(text: &str) -> impl Iterator<Item = String> {
    let mut lines = text.lines();
    let whole_lines = std::iter::from_fn(move || {
        let mut line = lines.next()?.to_owned();
        while line.contains("import (") && !line.contains(')') || line.ends_with('\\') {
            let Some(more) = lines.next() else { break };
            line = format!("{line} {more}");
        }
        Some(line)
    });
    whole_lines.flat_map(|line| line.split([';', ':']).map(str::to_owned).collect::<Vec<_>>())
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
