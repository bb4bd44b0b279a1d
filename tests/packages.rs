use std::fs;
use std::path::Path;

/// `deploy/drills/install.sh` checks the same on real packages.
#[test]
fn every_crate_has_the_licences_and_a_setting_for_overflow_checks() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    let manifest = read(&root.join("Cargo.toml"));
    let members = manifest.lines().find_map(|line| line.strip_prefix("members = ")).unwrap();
    for member in serde_json::from_str::<Vec<String>>(members).unwrap() {
        for licence in ["LICENSE-MIT", "LICENSE-APACHE"] {
            assert_eq!(read(&root.join(&member).join(licence)), read(&root.join(licence)));
        }
        let setting = match member.as_str() {
            "methods" | "game" => format!("leapcount-{member} = {{ overflow-checks = false"),
            _ => format!("leapcount-{member}.overflow-checks = true"),
        };
        assert!(manifest.contains(&setting), "{setting}");
    }
}
