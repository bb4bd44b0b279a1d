//! `completions` and `man`.

use std::path::Path;

use clap_complete::Shell;

use crate::arguments::Arguments;
use crate::failure::Done;
use crate::files::unwritable;
use crate::output::write;

pub(super) fn completions(shell: Shell) -> Done {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::definition(), "leapcount", &mut script);
    write(&String::from_utf8_lossy(&script)).map(drop)
}

pub(super) fn man(folder: Option<&Path>) -> Done {
    if let Some(folder) = folder {
        let written = std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Arguments::definition(), folder));
        return written.map_err(|error| unwritable(folder, &error));
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(Arguments::definition()).render(&mut page).expect("memory takes any text");
    write(&String::from_utf8_lossy(&page)).map(drop)
}
