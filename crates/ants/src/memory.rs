//! Hints about memory. They change no value, and do nothing where the platform lacks them.

/// How many turns of a loop ahead its memory is fetched.
pub const AHEAD: usize = 24;

/// Starts to load a place in a slice into the cache. The index may be anything.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(_values: &[T], _index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the instruction is in the platform's baseline, and ignores an invalid address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_values.as_ptr().wrapping_add(_index).cast());
    }
}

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
