//! What a crashed program's standard error comes to. Each language puts the cause somewhere else.

use std::fmt;

use virants_base::text::{printable, shortened};

/// The cause and its place, with none of the program's source.
pub struct Gist<'a> {
    pub(super) cause: &'a str,
    place: Option<String>,
}

impl<'a> Gist<'a> {
    /// Where no language's way is recognized, it is the last line.
    pub fn of(stderr: &'a str) -> Option<Self> {
        let lines: Vec<&str> =
            stderr.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        // Below a warning, Python quotes the line that it is about.
        let warning = lines.iter().nth_back(1).filter(|line| line.contains("Warning: "));
        let last = Self { cause: warning.or(lines.last())?, place: None };
        let readers =
            [Self::of_java, Self::of_csharp, Self::of_rust, Self::of_pascal, Self::of_python];
        Some(readers.iter().find_map(|read| read(&lines)).unwrap_or(last))
    }

    fn of_python(lines: &[&'a str]) -> Option<Self> {
        let frames =
            lines.iter().filter_map(|line| line.strip_prefix("File \"")?.split_once("\", line "));
        let is_own = |file: &str| {
            !file.starts_with('<') && !file.to_lowercase().replace('\\', "/").contains("/lib/")
        };
        let (file, rest) = frames.max_by_key(|(file, _)| is_own(file))?;
        let file = file.rsplit(['/', '\\']).next()?;
        let place = format!("{file}:{}", rest.split(',').next()?);
        Some(Self { cause: lines.last()?, place: Some(place) })
    }

    fn of_java(lines: &[&'a str]) -> Option<Self> {
        let at = lines.iter().rposition(|line| line.starts_with("Exception in thread \""))?;
        // The frames of Java's own library begin with their module.
        let own = lines[at..].iter().find(|line| line.starts_with("at ") && !line.contains('/'));
        let place = own.and_then(|line| line.rsplit_once('(')?.1.strip_suffix(')'));
        Some(Self { cause: lines[at].split_once("\" ")?.1, place: place.map(Into::into) })
    }

    fn of_csharp(lines: &[&'a str]) -> Option<Self> {
        let cause = |line: &&'a str| Some(line.split_once("FATAL UNHANDLED EXCEPTION: ")?.1);
        let at = lines.iter().rposition(|line| cause(line).is_some())?;
        let mut places = lines[at..].iter().filter_map(|line| Some(line.rsplit_once("] in ")?.1));
        let place = places.find(|place| !place.starts_with('<'));
        Some(Self { cause: cause(&lines[at])?, place: place.map(Into::into) })
    }

    fn of_rust(lines: &[&'a str]) -> Option<Self> {
        let at = lines.iter().rposition(|line| line.contains(" panicked at "))?;
        let place = lines[at].split_once(" panicked at ")?.1.strip_suffix(':')?;
        Some(Self { cause: lines.get(at + 1)?, place: Some(place.trim_start_matches("./").into()) })
    }

    fn of_pascal(lines: &[&'a str]) -> Option<Self> {
        // A list of addresses follows the cause.
        let cause = lines.iter().rfind(|line| !line.starts_with('$'))?;
        lines.last()?.starts_with('$').then_some(Self { cause, place: None })
    }
}

impl fmt::Display for Gist<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", printable(&shortened(self.cause, 200)))?;
        let mut place = self.place.iter().map(|place| printable(&shortened(place, 100)));
        place.try_for_each(|place| write!(out, ", at {place}"))
    }
}
