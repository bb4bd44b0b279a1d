//! The rule of the layout that a crate's boundary cannot enforce.

use std::fs;
use std::path::{Path, PathBuf};

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_not_a_folder) => vec![path.into()],
    }
}

/// A check that shared its splitter's code would share its faults too.
#[test]
fn no_tiling_rule_uses_a_kernel() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let is_rule = |file: &PathBuf| file.strip_prefix(&source).unwrap().to_string_lossy().contains("tiling");
    let rules: Vec<PathBuf> = files_under(&source).into_iter().filter(is_rule).collect();
    // Methods that cut their work alike share a rule.
    for folder in ["dfs", "slicing", "estimate", "bound"] {
        assert!(
            rules.iter().any(|rule| rule.starts_with(source.join(folder))),
            "{folder} has no tiling rule"
        );
    }
    for file in rules {
        let text = fs::read_to_string(&file).unwrap();
        let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for forbidden in ["kernel::", "burnside::", "toolkit::", "reduction::", "Graph", "Slicer"] {
            assert!(!code.contains(forbidden), "{file:?} uses {forbidden}");
        }
    }
}
