//! Returns freed memory to the system. Of the allocators in use, only glibc's needs to be told.

/// What the allocator may keep at the end of a heap.
pub(crate) const LEAST_SPARE_BYTES: u64 = 2 << 20;

/// Memory that is used again afterwards costs time, so call it only when it matters.
#[allow(unsafe_code)]
pub fn give_back_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: both take the allocator's own locks, and touch only memory that is free.
    unsafe {
        // A trim leaves the end of each other thread's heap, which may otherwise be 64 MiB.
        libc::mallopt(libc::M_TRIM_THRESHOLD, LEAST_SPARE_BYTES as libc::c_int);
        libc::malloc_trim(0);
    }
}
