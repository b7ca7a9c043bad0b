//! `file.py:function`: a Python function that runs as a program.

use std::ffi::{OsStr, OsString};

use super::Program;

/// The words between the interpreter and the file.
const LOADER: [&str; 3] = ["-P", "-m", "virants.virus._serve_file"];
const LOAD_ONLY: &str = "--load-only";

impl Program {
    /// The words that run a function of a file.
    pub fn python_command(python: &OsStr, file: &str, function: &str) -> Vec<OsString> {
        let words = LOADER.into_iter().chain([file, function]).map(OsString::from);
        [python.to_owned()].into_iter().chain(words).collect()
    }

    /// The file and the function, if it is such a program.
    pub fn python_function(&self) -> Option<[&OsString; 2]> {
        match &self.command.words[1..] {
            [loader @ .., file, function] if *loader == LOADER => Some([file, function]),
            _ => None,
        }
    }

    /// If it is such a program, one that loads the function and plays without calling it.
    pub(crate) fn loading_only(&self) -> Option<Self> {
        self.python_function()?;
        let mut trial = self.clone();
        trial.command.words.push(LOAD_ONLY.into());
        Some(trial)
    }
}
