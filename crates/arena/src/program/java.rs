//! Java takes its memory in a way of its own, which a limit has to allow for.

use virants_process::Command;

use crate::{Fault, FaultKind};

const OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// The variable that fits Java's heap inside a command's limit, unless the command sets it itself.
/// Java would otherwise let garbage fill a quarter of the machine before collecting it.
pub fn heap_option(command: &Command) -> Option<(&'static str, String)> {
    let is_set = command.environment.iter().any(|(name, _)| name == OPTIONS);
    let limit_mb = command.memory_limit_mb.filter(|_| !is_set)?;
    Some((OPTIONS, format!("-Xmx{}m", (limit_mb / 4 * 3).saturating_sub(32).max(8))))
}

/// Java announces its options, which would then seem to be the program's last words.
pub fn without_notice(printed: &str) -> String {
    let notice = format!("Picked up {OPTIONS}");
    printed.split_inclusive('\n').filter(|line| !line.starts_with(&notice)).collect()
}

/// Java does not go over the limit, but fails when its heap is full.
pub(super) fn full_heap(stderr: &[u8], limit_mb: Option<u64>) -> Option<Fault> {
    let is_full = String::from_utf8_lossy(stderr).contains("java.lang.OutOfMemoryError");
    let limit = limit_mb.filter(|_| is_full)?;
    let detail = format!("ran out of the memory that Java has under the limit of {limit} MiB");
    Some(Fault::new(FaultKind::Memory, detail))
}
