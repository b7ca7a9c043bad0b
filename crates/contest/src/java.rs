//! Java wants a file to be named for its public class, and a run to name the class with `main`.

use std::sync::LazyLock;

use regex_lite::Regex;

/// Comments, text blocks, strings and characters, each as one token; then braces and words.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"//.*|/\*(?s:.*?)\*/|"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[{}]|[\w$.\x{80}-\x{10ffff}]+"#;
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Default)]
pub struct Classes {
    pub public: Option<String>,
    /// With its package.
    pub main: Option<String>,
}

impl Classes {
    /// Those at the top level of a file.
    pub fn of(source: &[u8]) -> Self {
        let text = String::from_utf8_lossy(source);
        let tokens = TOKEN.find_iter(&text).map(|token| token.as_str());
        let tokens: Vec<&str> =
            tokens.filter(|token| !token.starts_with(['/', '"', '\''])).collect();
        let mut classes = Self::default();
        let mut package = String::new();
        let mut class = None;
        let mut is_public = false;
        let mut depth = 0;
        for pair in tokens.windows(2) {
            match (depth, pair[0], pair[1]) {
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
                (1, "void", "main") if classes.main.is_none() => {
                    classes.main = class.map(|class| format!("{package}{class}"));
                }
                _ => {}
            }
        }
        classes
    }
}
