//! Keeping a program from the rest of the machine, with bubblewrap.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use virants_base::Error;

/// What every program may read, where it exists.
const SYSTEM: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];
/// And of `/etc`, whatever has a name that begins so.
const SETTINGS: [&str; 7] =
    ["alternatives", "ld.so.", "localtime", "java", "fpc", "mono", "python"];
/// What an interpreter or a compiler needs from beside its `bin`.
const TOOL_PARTS: [&str; 5] = ["lib", "lib64", "libexec", "conf", "pyvenv.cfg"];
/// Where a program works.
pub(crate) const OWN_FOLDER: &str = "/sandbox";
/// The first byte of standard error, unless bubblewrap itself has failed.
pub(crate) const BEGUN: u8 = 6;
/// The name that it works under.
pub(crate) const USER: &str = "entrant";
/// The largest file that a build may write, between two looks at its folder.
const MAX_FILE_BYTES: u64 = 1 << 30;
const MAX_LINKS: usize = 40;

/// What a program may see, beside the system.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sandbox {
    bubblewrap: PathBuf,
    /// The arguments that show the system.
    system: Arc<[OsString]>,
    readable: Vec<PathBuf>,
}

/// What a program finds in its working folder. All but the first are in memory.
pub(crate) enum Home<'a> {
    /// This real folder.
    Writable(&'a Path),
    /// A copy of this one, which takes so many bytes.
    Copy(&'a Path, u64),
    /// Links to some names in this one.
    Links(&'a Path, Vec<OsString>),
}

impl Sandbox {
    /// The most processes and threads.
    pub const MAX_THREADS: u64 = 256;
    /// What a program may add to its own folder, and as much to `/tmp`.
    pub const DISK_MB: u64 = 64;
    /// Bubblewrap's own processes: one outside, and the first inside.
    pub(crate) const WRAPPERS: usize = 2;

    /// One that shows only the system. If there can be none here, the error has the remedy.
    pub fn new() -> Result<Self, Error> {
        if !cfg!(target_os = "linux") {
            let linux = if cfg!(windows) { "WSL 2" } else { "a virtual machine" };
            return Err(Error::invalid(format!("the sandbox needs Linux: run virants in {linux}")));
        }
        let missing = "the sandbox needs bubblewrap, and bwrap is not on PATH: install it, as with \
                       `sudo apt install bubblewrap`";
        let bubblewrap = which::which("bwrap").map_err(|_| Error::invalid(missing))?;
        let sandbox = Self { bubblewrap, system: system_mounts().into(), readable: Vec::new() };
        sandbox.try_out().map(|()| sandbox)
    }

    fn try_out(&self) -> Result<(), Error> {
        let mut command = self.command(Home::Links(Path::new("/"), Vec::new()), None, None);
        let output = command.args(["/bin/sh", "-c", ":"]).stdin(Stdio::null()).output();
        let output = output.map_err(Error::system("the sandbox could not be started"))?;
        if output.status.success() {
            return Ok(());
        }
        let cause = String::from_utf8_lossy(&output.stderr);
        Err(Error::invalid(format!("the sandbox cannot run here ({}): {}", cause.trim(), remedy())))
    }

    /// Shows a file or a folder, if it exists.
    pub fn show(&mut self, path: &Path) {
        if path.exists() && !self.shows(path) {
            self.readable.push(path.to_owned());
        }
    }

    /// Shows an executable, and if it is in a `bin`, the libraries that were installed with it.
    pub fn show_tool(&mut self, executable: &Path) {
        // A tool may know itself by any of its paths, also by one through a linked folder.
        for path in
            link_chain(executable).flat_map(|path| [in_real_folder(&path), Some(path)]).flatten()
        {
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
        let climbs = path.components().any(|part| part == Component::ParentDir);
        !climbs && (is_system(path) || self.readable.iter().any(is_inside))
    }

    /// A command that takes an executable and its arguments. `more_limits` is for a shell.
    pub(crate) fn command(
        &self,
        home: Home,
        memory_limit_mb: Option<u64>,
        more_limits: Option<String>,
    ) -> Command {
        let disk = Self::DISK_MB << 20;
        let in_memory = |bytes: u64| ["--size".into(), bytes.to_string(), "--tmpfs".into()];
        let mut command = Command::new(&self.bubblewrap);
        command.args(["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]);
        command.args(["--uid", "1000", "--gid", "1000", "--hostname", "sandbox"]);
        command.args(["--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"]);
        // Shared memory counts as memory. With room to spare, that limit is the one to be broken.
        command.args(in_memory((memory_limit_mb.unwrap_or(0) << 20) + disk)).arg("/dev/shm");
        command.args(in_memory(disk)).arg("/tmp");
        command.args(["--symlink", "/dev/shm/.passwd", "/etc/passwd"]).args(&*self.system);
        command.args(self.readable.iter().flat_map(|path| self.mounting(path)));

        // Our own count of threads names the fault, and this one holds between its readings.
        let threads = 2 * Self::MAX_THREADS;
        let mut script = vec![
            format!(r"printf '\{BEGUN:o}' >&2"),
            format!("ulimit -c 0; {{ ulimit -u {threads} || ulimit -p {threads}; }} 2>/dev/null"),
            format!("echo {USER}:x:1000:1000::{OWN_FOLDER}:/bin/sh >/dev/shm/.passwd"),
        ];
        script.extend(more_limits);
        match home {
            Home::Writable(folder) => {
                command.arg("--bind").arg(folder).arg(OWN_FOLDER);
                script.push(format!("ulimit -f {}", MAX_FILE_BYTES / 512));
            }
            Home::Copy(folder, bytes) => {
                command.args(in_memory(bytes + disk)).arg(OWN_FOLDER);
                command.arg("--ro-bind").arg(folder).arg("/build");
                script.push("command -p cp -RP /build/. . || exit".into());
            }
            Home::Links(folder, names) => {
                command.args(in_memory(disk)).arg(OWN_FOLDER);
                for name in names {
                    let link = Path::new(OWN_FOLDER).join(&name);
                    command.arg("--symlink").arg(folder.join(name)).arg(link);
                }
            }
        }
        script.push(r#"exec "$@""#.into());
        command.args(["--chdir", OWN_FOLDER, "--remount-ro", "/dev", "--remount-ro", "/"]);
        command.args(["--", "/bin/sh", "-c", &script.join("; "), "sh"]);
        command
    }

    /// A link to something that is shown stays a link, since a tool finds its parts by its path.
    fn mounting(&self, path: &Path) -> [OsString; 3] {
        let target = link_chain(path).nth(1).and_then(|target| in_real_folder(&target));
        match target.filter(|target| self.shows(target)) {
            Some(target) => ["--symlink".into(), target.into(), path.into()],
            None => ["--ro-bind".into(), path.into(), path.into()],
        }
    }
}

/// What to do where bubblewrap is installed and fails.
fn remedy() -> &'static str {
    let apparmor = std::fs::read("/proc/sys/kernel/apparmor_restrict_unprivileged_userns");
    if apparmor.is_ok_and(|setting| setting.starts_with(b"1")) {
        "AppArmor blocks it until you run \
         `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, or give bwrap a profile"
    } else {
        "it needs bubblewrap 0.8 or later, and user namespaces, which a container has only if it is \
         started with --privileged"
    }
}

fn is_system(path: &Path) -> bool {
    SYSTEM.iter().any(|folder| path.starts_with(folder)) || path.starts_with("/etc/alternatives")
}

/// A link takes far less time to make than a mount, so those into `/usr` stay links.
fn system_mounts() -> Vec<OsString> {
    let is_needed = |name: &str| SETTINGS.iter().any(|start| name.starts_with(start));
    let settings = std::fs::read_dir("/etc").into_iter().flatten().flatten();
    let settings = settings.filter(|file| file.file_name().to_str().is_some_and(is_needed));
    let paths = SYSTEM.map(PathBuf::from).into_iter().chain(settings.map(|file| file.path()));
    let mounting = |path: PathBuf| -> Option<[OsString; 3]> {
        let real = path.canonicalize().ok()?;
        Some(match real != path && real.starts_with("/usr") {
            true => ["--symlink".into(), real.into(), path.into()],
            false => ["--ro-bind".into(), real.into(), path.into()],
        })
    };
    paths.filter_map(mounting).flatten().collect()
}

pub(crate) fn rustup_home() -> Option<PathBuf> {
    let usual = || Some(std::env::home_dir()?.join(".rustup"));
    std::env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(usual).filter(|home| home.is_dir())
}

/// The same file or link, by a path through no linked folder.
fn in_real_folder(path: &Path) -> Option<PathBuf> {
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

/// A path, and where its links lead, one after another.
fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| {
        let target = link.parent()?.join(std::fs::read_link(link).ok()?);
        let climbs = target.components().any(|part| part == Component::ParentDir);
        if climbs { in_real_folder(&target) } else { Some(target) }
    };
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}
