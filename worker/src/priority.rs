//! Leaves the machine to its owner.

/// Lowers the calling thread, and those that it starts, for good. Only Linux has a priority for
/// each thread; elsewhere this does nothing.
pub fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    let _forbidden_in_some_sandboxes = rustix::process::setpriority_process(None, 19);
}
