//! The compiler lets the files of a crate import each other in a circle. A reader cannot follow one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

type Module = Vec<String>;

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_not_a_folder) => vec![path.into()],
    }
}

fn module_of(file: &Path) -> Module {
    let file = file.with_extension("");
    let names = file.iter().map(|name| name.to_string_lossy().into_owned());
    names.filter(|name| !["mod", "lib"].contains(&name.as_str())).collect()
}

/// The modules that a file's own `use` lines name. An item that is re-exported counts as its exporter's.
fn imports(module: &Module, text: &str, all: &BTreeMap<Module, String>) -> BTreeSet<Module> {
    let imported = |line: &str| {
        let mut path = module.clone();
        let names = line.strip_prefix("use ")?.trim_end_matches(';').split("::");
        for (index, name) in names.enumerate() {
            match name {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                _ if index == 0 => return None,
                _ if all.contains_key(&[&path[..], &[name.into()]].concat()) => path.push(name.into()),
                _ => break,
            }
        }
        Some(path)
    };
    // A folder's files may use what its `mod.rs` holds.
    text.lines().filter_map(imported).filter(|other| !module.starts_with(other)).collect()
}

/// The modules that import a circle, or are on one.
fn tangled(sources: &BTreeMap<Module, String>) -> Vec<String> {
    let mut left: BTreeMap<_, _> =
        sources.iter().map(|(module, text)| (module, imports(module, text, sources))).collect();
    while let Some(&free) =
        left.keys().find(|module| left[**module].iter().all(|used| !left.contains_key(used)))
    {
        left.remove(free);
    }
    left.keys().map(|module| module.join("/")).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circle = [("a", "use super::b::B;"), ("b", "use crate::a::{A, Z};"), ("c", "use std::a;")];
    assert_eq!(tangled(&circle.map(|(name, text)| (vec![name.into()], text.into())).into()), ["a", "b"]);

    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path().join("src"));
    for source in crates.filter(|source| source.is_dir()).chain([root.join("cli")]) {
        let read = |file: PathBuf| {
            (module_of(file.strip_prefix(&source).unwrap()), fs::read_to_string(file).unwrap())
        };
        let sources = files_under(&source).into_iter().map(read).collect();
        assert_eq!(tangled(&sources), [""; 0], "in {source:?}");
    }
}
