//! What a compiler printed, from its first error on.

use virants_arena::Gist;
use virants_base::text::shortened;

const MOST_LINES: usize = 20;

pub(super) struct Message {
    /// The first error, on one line, with none of the source that the compiler quotes.
    pub error: Option<String>,
    /// What follows it.
    pub rest: String,
}

impl Message {
    pub fn of(printed: &str) -> Self {
        let lines: Vec<&str> =
            printed.trim_end().lines().map(|line| line.trim_start_matches("./")).collect();
        let (error, rest) = match lines.iter().position(|line| is_error(line)) {
            // Python gives the place first, and the error last.
            _ if printed.trim_start().starts_with("File \"") => {
                (Gist::of(printed).map(|gist| gist.to_string()), &lines[..])
            }
            Some(at) => (Some(shortened(lines[at], 300)), &lines[at + 1..]),
            None => (None, &lines[..]),
        };
        let rest =
            rest.iter().take(MOST_LINES).map(|line| shortened(&line.replace('\t', "  "), 200));
        Self { error, rest: rest.collect::<Vec<_>>().join("\n") }
    }

    /// The number of its line, as Pascal's compiler gives it.
    pub fn line(&self) -> Option<u32> {
        self.error.as_ref()?.split_once('(')?.1.split([',', ')']).next()?.parse().ok()
    }
}

fn is_error(line: &str) -> bool {
    const SIGNS: [&str; 8] = [
        ": error: ",
        "fatal error: ",
        ") Error: ",
        "Fatal: ",
        "Error: ",
        "undefined reference",
        "multiple definition",
        "error CS",
    ];
    let is_quoted = line.starts_with([' ', '\t']) || line.contains(": warning: ");
    !is_quoted
        && (["error:", "error[", "error CS"].iter().any(|start| line.starts_with(start))
            || SIGNS.iter().any(|sign| line.contains(sign)))
}
