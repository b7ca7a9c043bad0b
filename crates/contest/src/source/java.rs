//! Java wants a file to be named for its public class, and a run to name the class with `main`.

use super::litter::split;
use super::tokens::pairs;

#[derive(Default)]
pub(super) struct Classes {
    pub public: Option<String>,
    /// Those that have a `main`, each with its package.
    pub mains: Vec<String>,
    /// Whether `main` stands outside any class, as Java 25 allows.
    pub is_compact: bool,
}

impl Classes {
    /// Those at the top level of a file.
    pub fn of(path: &str, text: &str) -> Self {
        let mut classes = Self::default();
        let mut package = String::new();
        let mut class = None;
        let mut is_public = false;
        let mut depth = 0;
        for [word, next] in pairs(path, text) {
            match (depth, word, next) {
                (_, "{", _) => depth += 1,
                (_, "}", _) => depth -= 1,
                (0, "package", name) => package = format!("{name}."),
                (0, "public", _) => is_public = true,
                (0, "class" | "interface" | "enum" | "record", name) => {
                    class = Some(name);
                    if std::mem::take(&mut is_public) {
                        classes.public = Some(name.into());
                    }
                }
                (0, "void", "main") => classes.is_compact = true,
                (1, "void", "main") => {
                    classes.mains.extend(class.map(|class| format!("{package}{class}")))
                }
                _ => {}
            }
        }
        classes.mains.dedup();
        if classes.is_compact {
            // All else is inside a class that is named for the file.
            let name = split(path).1;
            classes.mains = vec![name.rsplit_once('.').map_or(name, |(stem, _)| stem).into()];
            classes.public = None;
        }
        classes
    }
}

/// The classes of a file that have a `main`.
pub fn main_classes(path: &str, content: &[u8]) -> Vec<String> {
    Classes::of(path, &String::from_utf8_lossy(content)).mains
}
