//! Hints about memory. They change no value, and do nothing where the platform lacks them.

/// How many turns of a loop ahead its memory is fetched.
pub const AHEAD: usize = 24;

/// Asks for huge pages under a vector's capacity. They save most page faults and TLB misses, but
/// take memory 2 MiB at a time.
#[allow(unsafe_code)]
pub fn prefer_huge_pages<T>(_values: &mut Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 2 << 20;
        let start = _values.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(PAGE);
        let bytes = (_values.capacity() * size_of::<T>()).saturating_sub(skipped) / PAGE * PAGE;
        if bytes > 0 {
            let advice = rustix::mm::Advice::LinuxHugepage;
            // SAFETY: the range lies in the vector's allocation, and this advice keeps its contents.
            let _ =
                unsafe { rustix::mm::madvise(start.wrapping_add(skipped).cast(), bytes, advice) };
        }
    }
}
