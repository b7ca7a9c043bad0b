use std::path::PathBuf;

use tempfile::TempDir;

/// A source that was built outside any contest. Dropping it removes what was built.
#[derive(Debug)]
pub struct Build {
    /// The user's file or folder.
    pub source: PathBuf,
    /// Of its files and commands.
    pub digest: String,
    /// What in it may be why it fails a check.
    pub hint: Option<String>,
    /// Whether it needs virants to play.
    pub uses_virants: bool,
    folder: TempDir,
    process: u32,
}

impl Build {
    /// Takes the folder that a source was built in.
    pub fn new(source: PathBuf, digest: String, folder: TempDir) -> Self {
        Self {
            source,
            digest,
            hint: None,
            uses_virants: false,
            folder,
            process: std::process::id(),
        }
    }
}

impl Drop for Build {
    fn drop(&mut self) {
        // A forked child must leave it to its parent.
        self.folder.disable_cleanup(self.process != std::process::id());
    }
}
