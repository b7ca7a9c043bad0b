use std::path::PathBuf;

use tempfile::TempDir;

/// A source that was built outside any contest. Dropping it removes what was built.
#[derive(Debug)]
pub struct Build {
    /// The user's file or folder.
    pub source: PathBuf,
    /// Of its files and commands.
    pub digest: String,
    folder: TempDir,
    process: u32,
}

impl Build {
    /// Takes the folder that a source was built in.
    pub fn new(source: PathBuf, digest: String, folder: TempDir) -> Self {
        Self { source, digest, folder, process: std::process::id() }
    }
}

impl Drop for Build {
    fn drop(&mut self) {
        // A forked child must leave it to its parent.
        self.folder.disable_cleanup(self.process != std::process::id());
    }
}
