//! The processor's cache.

/// In counts.
pub(super) const CACHE_LINE: usize = 8;

/// Asks for these counts to be brought into the cache.
#[allow(unsafe_code)]
#[inline(always)]
pub(super) fn prefetch(counts: &[u64]) {
    for line in counts.chunks(CACHE_LINE) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every such processor has this instruction, and it changes nothing.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(line.as_ptr().cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = line;
    }
}
