//! Java takes its memory in a way of its own, which a limit has to allow for.

use std::borrow::Cow;

use virants_process::Command;

use crate::{Fault, FaultKind};

const OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// What the virtual machine takes beside its heap.
const OVERHEAD_MB: u64 = 64;
/// The part of the heap for new objects. A large array cannot use it.
const NURSERY_MB: u64 = 16;

/// The command as it is run. Java gets its own needs on top of the limit, so that a program can
/// hold as much as one in C.
pub(super) fn with_room(command: &Command) -> Cow<'_, Command> {
    let is_java = command.executable().file_stem().is_some_and(|name| name == "java")
        && command.words[0].to_str().is_none_or(|word| !word.starts_with('.'));
    let Some(limit_mb) = command.memory_limit_mb.filter(|_| is_java) else {
        return Cow::Borrowed(command);
    };
    let mut roomy = command.clone();
    roomy.memory_limit_mb = Some(limit_mb + OVERHEAD_MB + NURSERY_MB);
    Cow::Owned(roomy)
}

/// The variable that fits Java's heap inside a command's limit, unless the command sets it itself.
/// Java would otherwise let garbage fill a quarter of the machine before collecting it.
pub fn heap_option(command: &Command) -> Option<(&'static str, String)> {
    let is_set = command.environment.iter().any(|(name, _)| name == OPTIONS);
    let limit_mb = command.memory_limit_mb.filter(|_| !is_set)?;
    let heap_mb = limit_mb.saturating_sub(OVERHEAD_MB).max(16);
    let nursery_mb = NURSERY_MB.min(heap_mb / 4);
    // A longer trace would push its exception out of what is kept of standard error.
    Some((OPTIONS, format!("-Xmx{heap_mb}m -Xmn{nursery_mb}m -XX:MaxJavaStackTraceDepth=16")))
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
