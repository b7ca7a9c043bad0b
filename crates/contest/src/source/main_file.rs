//! Which of an entry's files is its program, and which belong to that.

use std::collections::{BTreeMap, HashSet};

use super::java::Classes;
use super::language::Placeholders;
use super::litter::split;
use super::tokens::{ending, is_pascal, pairs, tokens};

/// Their paths, and their text.
type Sources<'a> = BTreeMap<&'a str, String>;

/// Something that could be run.
#[derive(Clone)]
struct Candidate<'a> {
    path: &'a str,
    /// In Java, with its package.
    class: Option<String>,
}

impl Candidate<'_> {
    fn is_called_main(&self) -> bool {
        let class = self.class.as_ref().and_then(|class| class.rsplit('.').next());
        let name = class.unwrap_or(stem(self.path)).to_lowercase();
        ["main", "__main__"].contains(&&*name) || name == "program" && ending(self.path) == "cs"
    }

    fn depth(&self) -> usize {
        self.path.matches('/').count()
    }

    fn shown(&self) -> String {
        let class = self.class.as_ref().filter(|class| !class.ends_with(stem(self.path)));
        class.map_or(self.path.into(), |class| format!("class {class} in {}", self.path))
    }
}

fn stem(path: &str) -> &str {
    let name = split(path).1;
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// What the placeholders stand for. If no one program is meant, the error names those that may be.
pub(super) fn choose(sources: &Sources) -> Result<Placeholders, String> {
    let uses = Uses::among(sources);
    let is_included = |path: &str| is_c(path) && uses.has(path, split(path).1);
    let mut candidates = candidates(sources, &uses);
    candidates.retain(|it| !is_included(it.path));
    let top = candidates.iter().map(Candidate::depth).min();
    // A `main` that lies deeper than another program may well be an old version of that.
    let is_meant = |it: &&Candidate| it.is_called_main() && Some(it.depth()) == top;
    let mains: Vec<_> = candidates.iter().filter(is_meant).collect();
    let chosen = match (&mains[..], &candidates[..]) {
        (&[main], _) | (_, [main]) => Some(main),
        (_, []) => None,
        _ => {
            let rivals = if mains.is_empty() { candidates.iter().collect() } else { mains };
            let names: Vec<String> = rivals.iter().take(5).map(|it| it.shown()).collect();
            let remedy = "hand in only one, or call it main and put it in the top folder";
            return Err(format!(
                "it is not clear which is its program, {}: {remedy}",
                names.join(" or ")
            ));
        }
    };
    let only = sources.keys().next().filter(|_| sources.len() == 1).copied();
    let main = chosen.map(|it| it.path).or(only);
    let rivals: Vec<&str> =
        candidates.iter().map(|it| it.path).filter(|&it| Some(it) != main).collect();
    let belongs = |path: &str| {
        // To a linker, a second `main` or a second copy of a function is an error.
        let would_clash = is_included(path) || is_c(path) && rivals.contains(&path);
        let is_old = |rival: &&str| main.is_some_and(|main| is_in_old_version(path, rival, main));
        !would_clash && !rivals.iter().any(is_old)
    };
    Ok(Placeholders {
        sources: sources
            .keys()
            .filter(|path| belongs(path))
            .map(|path| format!("./{path}"))
            .collect(),
        main_source: main.map(|path| format!("./{path}")),
        class: chosen.and_then(|it| it.class.clone()),
        passed_over: rivals.first().map(|&path| path.into()),
        ..Placeholders::default()
    })
}

/// A folder that has a namesake of the main file holds another version of the entry.
fn is_in_old_version(path: &str, rival: &str, main: &str) -> bool {
    let (folder, name) = split(rival);
    name == split(main).1 && path.starts_with(folder) && !main.starts_with(folder)
}

fn is_c(path: &str) -> bool {
    ["c", "cpp", "cc", "cxx", "c++"].contains(&&*ending(path))
}

fn candidates<'a>(sources: &Sources<'a>, uses: &Uses) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for (&path, text) in sources {
        let file = Candidate { path, class: None };
        let has = |is_start: fn([&str; 2]) -> bool| pairs(path, text).any(is_start);
        let is_program = match &*ending(path) {
            "java" => {
                let mains = Classes::of(path, text).mains.into_iter();
                candidates.extend(mains.map(|class| Candidate { path, class: Some(class) }));
                false
            }
            _ if sources.len() == 1 => true,
            "py" if stem(path) == "__init__" => false,
            "py" => file.is_called_main() || is_script(path, text, uses.has(path, stem(path))),
            "cs" => has(|pair| pair == ["Main", "("]),
            "rs" => has(|pair| pair == ["fn", "main"]),
            _ if is_c(path) => has_c_main(path, text),
            _ if is_pascal(path) => tokens(path, text)
                .next()
                .is_some_and(|first| !first.text.eq_ignore_ascii_case("unit")),
            _ => true,
        };
        candidates.extend(is_program.then_some(file));
    }
    candidates
}

/// The modules that each source imports, or the files that it includes.
struct Uses<'a>(Vec<(&'a str, HashSet<&'a str>)>);

impl<'a> Uses<'a> {
    fn among(sources: &'a Sources) -> Self {
        let folders: HashSet<&str> =
            sources.keys().flat_map(|path| split(path).0.split('/')).collect();
        let of_one = |(&path, text): (&&'a str, &'a String)| {
            let mut names = HashSet::new();
            let mut is_in_list = false;
            // What is imported from a module, and not from a package, is no module itself.
            let mut is_from_module = false;
            for [word, next] in pairs(path, text) {
                is_in_list = match word {
                    "from" => {
                        is_from_module = !folders.contains(next.rsplit('.').next().unwrap_or(next));
                        true
                    }
                    "import" => !std::mem::take(&mut is_from_module),
                    "include" => true,
                    _ => is_in_list && (word == "," || next == ","),
                };
                if is_in_list {
                    names.extend(next.split('.').chain(next.trim_matches('"').rsplit('/').next()));
                }
            }
            (path, names)
        };
        Self(sources.iter().filter(|_| sources.len() > 1).map(of_one).collect())
    }

    /// Whether another file uses this one, by this name. An old version further down does not count.
    fn has(&self, path: &str, name: &str) -> bool {
        let is_above = |user: &str| user != path && path.starts_with(split(user).0);
        self.0.iter().any(|(user, names)| is_above(user) && names.contains(name))
    }
}

/// One under an `#if` is a helper's test of itself.
fn has_c_main(path: &str, text: &str) -> bool {
    let mut conditions = 0;
    pairs(path, text).any(|pair| {
        match pair {
            ["#", "if" | "ifdef" | "ifndef"] => conditions += 1,
            ["#", "endif"] => conditions -= 1,
            _ => {}
        }
        conditions == 0 && matches!(pair, ["main" | "_tmain", "("])
    })
}

/// Whether a file of Python does anything when it is run, beside defining things.
fn is_script(path: &str, text: &str, is_imported: bool) -> bool {
    let mut statement = "";
    tokens(path, text).any(|token| {
        if token.starts_line {
            statement = token.text;
        }
        let defines = ["def", "async", "class", "import", "from", "@", ")"].contains(&statement);
        let is_guard = statement == "if" && token.text == "__name__";
        is_guard || !defines && (token.text == "input" || token.text == "(" && !is_imported)
    })
}
