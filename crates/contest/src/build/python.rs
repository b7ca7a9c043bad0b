//! What a Python needs beside its executable, as it tells that itself.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// A line for the base of the user's own packages, and one for each folder. Of the packages that are
/// installed as editable, only virants is named: the others may be the organizer's secrets.
const QUESTION: &str = "\
import sys; sys.path.pop(0)
import importlib.util, site, sysconfig
virants = importlib.util.find_spec('virants')
own = [site.USER_SITE] if site.ENABLE_USER_SITE else []
folders = [sysconfig.get_path('stdlib'), *own, *(virants and virants.submodule_search_locations or [])]
print(site.USER_BASE or '', *folders, sep='\\n')";

#[derive(Default)]
pub(super) struct Installation {
    /// Python looks for it in `HOME`, which an entry does not get.
    pub user_base: String,
    pub folders: Vec<PathBuf>,
}

impl Installation {
    /// One that cannot answer has nothing, and its starter will show what is wrong with it.
    pub fn of(python: &OsStr) -> Self {
        let mut command = Command::new(python);
        command.args(["-E", "-X", "utf8", "-c", QUESTION]).stdin(Stdio::null());
        let Ok(output) = command.output() else { return Self::default() };
        let answer = String::from_utf8_lossy(&output.stdout);
        let mut lines = answer.lines();
        let user_base = lines.next().unwrap_or_default().into();
        Self { user_base, folders: lines.map(Into::into).collect() }
    }
}
