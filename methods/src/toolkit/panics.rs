//! What a caught panic says.

use std::any::Any;

/// The message that it was raised with.
pub fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("it gave no reason")
}
