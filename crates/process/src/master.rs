//! A folder's contents, from which each run of a program gets a fresh copy.

use std::fs::{self, File, Permissions};
use std::hash::{Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3Default;

use crate::os;

/// What a file or a folder takes on a disk at least.
const BLOCK: u64 = 4096;

/// The master copy. It is kept in memory, where no program can change it.
#[derive(Clone, Debug)]
pub struct Master {
    items: Arc<[(PathBuf, Item)]>,
    checksum: u64,
    bytes: u64,
}

#[derive(Debug)]
enum Item {
    Folder,
    File(Vec<u8>, Permissions),
    Link(PathBuf),
}

impl Master {
    /// Reads a folder. It follows no link, and leaves out pipes and devices.
    pub fn read(folder: &Path) -> io::Result<Self> {
        let mut items = Vec::new();
        let mut hasher = Xxh3Default::new();
        let mut bytes = 0;
        for found in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
            let found = found?;
            let name = found.path().strip_prefix(folder).expect("it is inside").to_owned();
            name.hash(&mut hasher);
            let item = match found.file_type() {
                kind if kind.is_dir() => Item::Folder,
                kind if kind.is_symlink() => {
                    let target = fs::read_link(found.path())?;
                    target.hash(&mut hasher);
                    Item::Link(target)
                }
                kind if kind.is_file() => {
                    let content = fs::read(found.path())?;
                    let permissions = fs::metadata(found.path())?.permissions();
                    (&content, os::may_be_run(&permissions)).hash(&mut hasher);
                    bytes += content.len() as u64;
                    Item::File(content, permissions)
                }
                _ => continue,
            };
            bytes += BLOCK;
            items.push((name, item));
        }
        Ok(Self { items: items.into(), checksum: hasher.finish(), bytes })
    }

    /// It changes with any name, content or right to run.
    pub fn checksum(&self) -> u64 {
        self.checksum
    }

    /// The room that a copy takes.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The same without the contents, for a sandbox, which copies the folder itself.
    pub fn outline(&self) -> Self {
        Self { items: Arc::new([]), ..*self }
    }

    pub(crate) fn write_to(&self, folder: &Path) -> io::Result<()> {
        for (name, item) in &*self.items {
            let path = folder.join(name);
            match item {
                Item::Folder => fs::create_dir(path)?,
                Item::Link(target) => os::link(target, &path)?,
                Item::File(content, permissions) => {
                    let mut file = File::create_new(&path)?;
                    file.write_all(content)?;
                    file.set_permissions(permissions.clone())?;
                    os::close_for_running(file, &path)?;
                }
            }
        }
        Ok(())
    }
}

impl PartialEq for Master {
    fn eq(&self, other: &Self) -> bool {
        self.checksum == other.checksum
    }
}

impl Eq for Master {}

impl Hash for Master {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.checksum.hash(state);
    }
}
