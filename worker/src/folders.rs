//! The user's folders, by the XDG Base Directory rules.

use std::fs::DirBuilder;
use std::io;
use std::path::{Path, PathBuf};

/// leapcount's folder under the one that `variable` names, or else under `usual` in the home folder.
#[doc(hidden)]
pub fn user_folder(variable: &str, usual: &str) -> io::Result<PathBuf> {
    let named = std::env::var_os(variable).map(PathBuf::from);
    // The rules have a relative path ignored, since it would change with the working folder.
    let base =
        named.filter(|folder| folder.is_absolute()).or_else(|| Some(std::env::home_dir()?.join(usual)));
    let base = base.filter(|folder| folder.is_absolute());
    Ok(base
        .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "there is no home folder"))?
        .join("leapcount"))
}

/// Makes a folder and those above it, for their owner alone. Those that exist stay as they are.
#[doc(hidden)]
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
