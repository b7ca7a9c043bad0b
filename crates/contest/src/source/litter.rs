//! What is handed in along with an entry, and is no part of it.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;

/// Folders that a tool fills, wherever they are.
const TOOLS: [&str; 5] = ["site-packages", "node_modules", "cmakefiles", "__history", "__recovery"];
/// A file that shows the folder that it is in to be such a one.
const SIGNS: [&str; 3] = ["pyvenv.cfg", "cmakecache.txt", "cachedir.tag"];
/// How the name of a project's file ends, and the folders beside it that its IDE fills.
const PROJECTS: [(&str, &[&str]); 11] = [
    (".csproj", &["bin", "obj"]),
    (".sln", &["debug", "release", "x64", "ipch"]),
    (".vcxproj", &["debug", "release", "x64"]),
    (".cbp", &["bin", "obj"]),
    (".iml", &["out"]),
    (".lpi", &["backup", "lib"]),
    (".dproj", &["win32", "win64"]),
    ("pom.xml", &["target"]),
    ("cargo.toml", &["target"]),
    ("build.gradle", &["build", "gradle"]),
    ("build.gradle.kts", &["build", "gradle"]),
];

/// What systems, archivers and editors leave about.
pub fn is_litter(name: &str) -> bool {
    const NAMES: [&str; 4] = ["__macosx", "__pycache__", "thumbs.db", "desktop.ini"];
    const ENDINGS: [&str; 7] = ["~", "#", ".bak", ".orig", ".swp", ".tmp", ":zone.identifier"];
    let name = name.to_lowercase();
    name.starts_with(['.', '~'])
        || NAMES.contains(&&*name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// A name as it is compared. A Mac may store `й` as two characters. A byte that is not UTF-8 is
/// spelled out, so that two names in a code page stay two.
pub fn normalized(name: &[u8]) -> String {
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        text.extend(chunk.valid().nfc());
        chunk
            .invalid()
            .iter()
            .for_each(|byte| write!(text, "%{byte:02X}").expect("it is a string"));
    }
    text
}

/// A path's folder, with its last slash, and its name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |at| at + 1))
}

/// The folders that IDEs and their tools have made.
pub(super) struct Generated(HashSet<String>);

impl Generated {
    /// Among the folders of these files.
    pub fn among<'a>(paths: impl Iterator<Item = &'a str>) -> Self {
        let paths: BTreeSet<String> = paths.map(str::to_lowercase).collect();
        let mut folders = HashSet::new();
        for (folder, name) in paths.iter().map(|path| split(path)) {
            // A tool may also have been run in the entry's own folder.
            let holds_all =
                || [paths.first(), paths.last()].iter().flatten().all(|it| it.starts_with(folder));
            if SIGNS.contains(&name) && !holds_all() {
                folders.insert(folder.to_owned());
            }
            let projects = PROJECTS.iter().filter(|(ending, _)| name.ends_with(ending));
            folders.extend(
                projects.flat_map(|(_, made)| *made).map(|made| format!("{folder}{made}/")),
            );
        }
        Self(folders)
    }

    pub fn holds(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        let mut folders = path.match_indices('/').map(|(at, _)| &path[..=at]);
        folders.any(|folder| {
            self.0.contains(folder) || TOOLS.contains(&split(&folder[..folder.len() - 1]).1)
        })
    }
}

/// Whether a source is there to test the others. A name such as `hit_test.cpp` is not enough.
pub(super) fn is_test(path: &str, text: &dyn Fn() -> String) -> bool {
    let (folder, name) = split(path);
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_tests = |name: &str| ["test", "tests"].contains(&name) || name.ends_with(".tests");
    let is_named_so = is_tests(&stem.to_lowercase())
        || stem.starts_with("test_")
        || ["_test", "Test", "Tests"].iter().any(|end| stem.ends_with(end));
    let has_a_tests_words = || {
        let text = text().to_lowercase();
        ["main", "assert", "expect_", "@test"].iter().any(|word| text.contains(word))
    };
    folder.to_lowercase().split('/').any(is_tests)
        || is_named_so && (ending == "py" || has_a_tests_words())
}
