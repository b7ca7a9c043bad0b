//! Keeping a program from the rest of the machine, with bubblewrap.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use virants_base::Error;

/// What every program may read, where it exists.
const SYSTEM: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];
/// And of `/etc`, whatever has a name that begins so.
const SETTINGS: [&str; 6] = ["alternatives", "ld.so.", "localtime", "java", "fpc", "python"];
/// What an interpreter or a compiler needs from beside its `bin`.
const TOOL_PARTS: [&str; 5] = ["lib", "lib64", "libexec", "conf", "pyvenv.cfg"];
/// Of our variables, a program inherits only these. The others may be secret.
const INHERITED: [&str; 4] = ["PATH", "LANG", "LC_ALL", "RUSTUP_TOOLCHAIN"];
/// Where a program can write.
const OWN_FOLDER: &str = "/sandbox";
const MAX_LINKS: usize = 40;

/// What a program may see, beside the system.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sandbox {
    bubblewrap: PathBuf,
    readable: Vec<PathBuf>,
}

impl Sandbox {
    /// The most processes and threads.
    pub const MAX_THREADS: u64 = 256;
    /// The size of a program's own folder, and of any file that it writes.
    pub const DISK_MB: u64 = 64;
    /// Bubblewrap's own processes: one outside, and the first inside.
    pub(crate) const WRAPPERS: usize = 2;

    /// One that shows only the system. It is an error if bubblewrap cannot run here.
    pub fn new() -> Result<Self, Error> {
        if !cfg!(target_os = "linux") {
            return Err(Error::invalid("the sandbox needs Linux"));
        }
        let missing = |_| Error::invalid("the sandbox needs bubblewrap, and bwrap is not on PATH");
        let bubblewrap = which::which("bwrap").map_err(missing)?;
        let sandbox = Self { bubblewrap, readable: Vec::new() };
        sandbox.try_out().map(|()| sandbox)
    }

    /// Whether it can run anything, so that a failure in it is the program's own.
    pub fn try_out(&self) -> Result<(), Error> {
        let mut command = self.command(Path::new("true"), None);
        let output = command.stdin(Stdio::null()).output();
        let output = output.map_err(Error::system("the sandbox could not be started"))?;
        if output.status.success() {
            return Ok(());
        }
        let cause = String::from_utf8_lossy(&output.stderr);
        let needs = "it needs bubblewrap 0.8 or later, prlimit, and user namespaces";
        Err(Error::invalid(format!("the sandbox cannot run here ({}): {needs}", cause.trim())))
    }

    /// Shows a file or a folder, if it exists.
    pub fn show(&mut self, path: &Path) {
        if path.exists() && !self.shows(path) {
            self.readable.push(path.to_owned());
        }
    }

    /// Shows an executable, and if it is in a `bin`, the libraries that were installed with it.
    pub fn show_tool(&mut self, executable: &Path) {
        for path in link_chain(executable) {
            self.show(&path);
            let bin = path.parent().filter(|folder| folder.ends_with("bin"));
            if let Some(prefix) = bin.and_then(Path::parent).filter(|_| !is_system(&path)) {
                TOOL_PARTS.iter().for_each(|part| self.show(&prefix.join(part)));
            }
        }
        // Rust's compiler is usually a stand-in, which finds the real one there.
        if executable.with_file_name("rustup").is_file() && executable.ends_with("rustc") {
            rustup_home().iter().for_each(|home| self.show(home));
        }
    }

    /// Whether a program can read this.
    pub fn shows(&self, path: &Path) -> bool {
        let is_inside = |folder: &PathBuf| path.starts_with(folder);
        let climbs = path.components().any(|part| part == std::path::Component::ParentDir);
        !climbs && (is_system(path) || self.readable.iter().any(is_inside))
    }

    /// A command that takes the executable's arguments. It runs in `writable`, a real folder, or
    /// else in an empty one that is in memory.
    pub(crate) fn command(&self, executable: &Path, writable: Option<&Path>) -> Command {
        let disk = (Self::DISK_MB << 20).to_string();
        let mut command = Command::new(&self.bubblewrap);
        command.env_clear().env("HOME", OWN_FOLDER).env("TMPDIR", OWN_FOLDER);
        command.envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command
            .envs(rustup_home().filter(|home| self.shows(home)).map(|home| ("RUSTUP_HOME", home)));
        command.args(["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]);
        command.args(["--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"]);
        for path in SYSTEM.map(PathBuf::from).into_iter().chain(system_settings()) {
            command.arg("--ro-bind-try").args([&path, &path]);
        }
        for path in &self.readable {
            command.args(self.mounting(path));
        }
        match writable {
            Some(folder) => command.arg("--bind").arg(folder),
            None => command.args(["--size", &disk, "--tmpfs"]),
        };
        command.args([OWN_FOLDER, "--chdir", OWN_FOLDER]);
        command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--", "prlimit", "--core=0"]);
        command.arg(format!("--fsize={disk}"));
        // Our own count names the fault, and this holds between its readings.
        command.arg(format!("--nproc={}", 2 * Self::MAX_THREADS));
        command.arg("--").arg(executable);
        command
    }

    /// A link to something that is shown stays a link, since a tool finds its parts by its path.
    fn mounting(&self, path: &Path) -> [OsString; 3] {
        match link_chain(path).nth(1).filter(|target| self.shows(target)) {
            Some(target) => ["--symlink".into(), target.into(), path.into()],
            None => ["--ro-bind".into(), path.into(), path.into()],
        }
    }
}

fn is_system(path: &Path) -> bool {
    SYSTEM.iter().any(|folder| path.starts_with(folder)) || path.starts_with("/etc/alternatives")
}

fn system_settings() -> impl Iterator<Item = PathBuf> {
    let is_needed = |name: &str| SETTINGS.iter().any(|start| name.starts_with(start));
    let all = std::fs::read_dir("/etc").into_iter().flatten().flatten();
    all.filter(move |file| file.file_name().to_str().is_some_and(is_needed)).map(|file| file.path())
}

fn rustup_home() -> Option<PathBuf> {
    let usual = || Some(std::env::home_dir()?.join(".rustup"));
    std::env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(usual)
}

/// A path, and where its links lead, one after another.
fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| {
        let target = link.parent()?.join(std::fs::read_link(link).ok()?);
        Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?))
    };
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}
