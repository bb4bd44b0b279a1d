//! Reads the files of sled 0.34.7 without sled, which writes as soon as it opens them, and answers
//! damage with a panic or by silently dropping what follows it.
//!
//! sled keeps a B-tree of *pages*. Its file is a log of *messages*, each with a CRC, that either
//! replace a page or add a *link* to it: one change. The log is cut into *segments* of 512 KiB,
//! which are used again once nothing in them is current.
//!
//! | Read | For |
//! |---|---|
//! | `encoding.rs` | The bytes of segments, messages and pages |
//! | `log.rs` | The files |
//! | `recovery.rs` | Which messages sled would take for current, and whether any is damaged |
//! | `view.rs` | The map that those messages hold |
//! | `remains.rs` | Every version of every record that can still be read, for a salvage |

mod encoding;
mod log;
mod recovery;
mod remains;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use self::remains::{Remains, Version};
pub(crate) use self::view::SledView;
