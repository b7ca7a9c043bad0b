use memmap2::MmapMut;

use crate::EngineError;

/// Zeroed memory that costs nothing until it is touched, so a small search pays for little of it.
pub(super) fn reserve(bytes: usize) -> Result<MmapMut, EngineError> {
    let memory = MmapMut::map_anon(bytes).map_err(|_| EngineError::NoMemory(bytes >> 20))?;
    // Huge pages save most page faults and TLB misses, but each takes 0.1 ms to clear, so the
    // start is left in small ones. The advice is only a hint.
    #[cfg(target_os = "linux")]
    if let Some(rest) = bytes.checked_sub(1 << 20) {
        let _ = memory.advise_range(memmap2::Advice::HugePage, 1 << 20, rest);
    }
    Ok(memory)
}
