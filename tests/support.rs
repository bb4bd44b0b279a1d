//! Starting and watching `leapcount` processes. The benchmark uses this too.
#![allow(dead_code, reason = "the tests and the benchmark each use a part")]

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;

pub(crate) const LEAPCOUNT: &str = env!("CARGO_BIN_EXE_leapcount");
/// The slow tests and the benchmark are built for release.
const PATIENCE: Duration = Duration::from_secs(if cfg!(debug_assertions) { 60 } else { 7200 });

/// A working folder of its own, and the program that runs there.
pub(crate) struct Place {
    folder: tempfile::TempDir,
    program: PathBuf,
}

#[derive(Debug)]
pub(crate) struct Ended {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) log: String,
}

impl Ended {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        self.json_with_code(0)
    }

    #[track_caller]
    pub(crate) fn json_with_code(&self, code: i32) -> Value {
        assert_eq!(self.code, Some(code), "{self:?}");
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    pub(crate) fn fails(&self, code: i32, words: &[&str]) {
        assert_eq!((self.code, self.out.as_str()), (Some(code), ""), "{self:?}");
        assert!(words.iter().all(|word| says(&self.log, word)) && !self.log.contains("panicked"), "{self:?}");
    }
}

impl Place {
    pub(crate) fn new() -> Self {
        Self::running(LEAPCOUNT.into())
    }

    pub(crate) fn running(program: PathBuf) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), program }
    }

    /// Copies in all that a folder of `tests/data` holds.
    pub(crate) fn with_fixture(self, name: &str) -> Self {
        let copied = Command::new("cp").arg("-R").arg(data(name).join(".")).arg(self.path("")).status();
        assert!(copied.unwrap().success());
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// Writes a shell script to `bin/NAME`, which [`Self::paste`] takes for the command of that name.
    pub(crate) fn fake_command(&self, name: &str, script: &str) {
        fs::create_dir_all(self.path("bin")).unwrap();
        // Written by this process, it could be open in another test's fork when it is run.
        let write = r#"printf '#!/bin/sh\n%s\n' "$1" >"$0" && chmod +x "$0""#;
        let written =
            Command::new("sh").args(["-c", write]).arg(self.path("bin").join(name)).arg(script).status();
        assert!(written.unwrap().success());
    }

    /// Gives a line to a shell whose home is this folder. `$LEAPCOUNT` is the program.
    pub(crate) fn paste(&self, line: &str) -> Process {
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).env_clear().env("PATH", path);
        self.launch(shell.env("HOME", self.folder.path()).env("LEAPCOUNT", &self.program), "")
    }

    /// `line` is split at spaces.
    pub(crate) fn start(&self, line: &str) -> Process {
        // At idle priority, other tests would starve this one.
        self.start_with(line, &[("LEAPCOUNT_PRIORITY", "normal")])
    }

    pub(crate) fn start_with(&self, line: &str, variables: &[(&str, &str)]) -> Process {
        self.launch(Command::new(&self.program).envs(variables.iter().copied()), line)
    }

    pub(crate) fn launch(&self, command: &mut Command, line: &str) -> Process {
        static STARTED: AtomicU32 = AtomicU32::new(0);
        let number = STARTED.fetch_add(1, Ordering::Relaxed);
        let [out, log] = ["out", "log"].map(|kind| self.path(&format!("{number}.{kind}")));
        let child = command
            .args(line.split_whitespace())
            .env("XDG_STATE_HOME", self.path("state"))
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .stdout(File::create(&out).unwrap())
            .stderr(File::create(&log).unwrap())
            .spawn()
            .unwrap();
        Process { child, out, log }
    }

    #[track_caller]
    pub(crate) fn run(&self, line: &str) -> Ended {
        self.start(line).ends()
    }

    #[track_caller]
    pub(crate) fn succeeds(&self, line: &str) -> Ended {
        let ended = self.run(line);
        assert_eq!(ended.code, Some(0), "{ended:?}");
        ended
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).json()
    }

    /// Starts a coordinator and waits until it listens. Returns its URL too.
    pub(crate) fn coordinator(&self, arguments: &str) -> (Process, String) {
        let process = self.start(&format!("coordinator {arguments} --listen 127.0.0.1:0"));
        let url = process.url();
        (process, url)
    }
}

/// Killed when dropped.
pub(crate) struct Process {
    child: Child,
    out: PathBuf,
    log: PathBuf,
}

impl Process {
    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub(crate) fn out(&self) -> String {
        fs::read_to_string(&self.out).unwrap()
    }

    #[track_caller]
    pub(crate) fn logs(&self, phrase: &str) {
        eventually(&format!("the log says {phrase:?}"), || self.log().contains(phrase).then_some(()))
    }

    pub(crate) fn url(&self) -> String {
        eventually("the coordinator listens", || {
            Some(self.log().split_once("listening on ")?.1.split_once(['\n', '"'])?.0.to_owned())
        })
    }

    pub(crate) fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub(crate) fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", self.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    pub(crate) fn wait(mut self) -> Ended {
        let code = self.child.wait().unwrap().code();
        Ended { code, out: self.out(), log: self.log() }
    }

    /// Like [`Self::wait`], but fails rather than hang.
    #[track_caller]
    pub(crate) fn ends(mut self) -> Ended {
        eventually("the process ends", || (!self.is_running()).then_some(()));
        self.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _already_ended = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Indexing gives null for a field that is missing, and any two of those are equal.
#[track_caller]
pub(crate) fn present(value: &Value) -> &Value {
    assert!(!value.is_null(), "a field is missing or null");
    value
}

/// Tells a field that is null from one that is missing.
pub(crate) fn has_null(object: &Value, field: &str) -> bool {
    object.get(field) == Some(&Value::Null)
}

/// For comparing sizes: `None`, from a field that is missing, would be less than any number.
#[track_caller]
pub(crate) fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// Whether the text holds the phrase, other than as a part of a longer number.
pub(crate) fn says(text: &str, phrase: &str) -> bool {
    let is_digit = |mark: Option<char>| mark.is_some_and(|mark| mark.is_ascii_digit());
    let joins =
        |left: &str, right: &str| is_digit(left.chars().next_back()) && is_digit(right.chars().next());
    text.match_indices(phrase)
        .any(|(at, _)| !joins(&text[..at], phrase) && !joins(phrase, &text[at + phrase.len()..]))
}

#[track_caller]
pub(crate) fn eventually<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(
            (began.elapsed() / 200).clamp(Duration::from_micros(500), Duration::from_millis(20)),
        );
    }
}

/// A loopback address for a coordinator that will be restarted. It is below the range from which
/// the system picks ports, so no other test can take it meanwhile.
pub(crate) fn lasting_address() -> String {
    let free = |port: u16| TcpListener::bind(("127.0.0.1", port)).ok()?.local_addr().ok();
    std::iter::repeat_with(|| fastrand::u16(20_000..32_000)).find_map(free).unwrap().to_string()
}

pub(crate) fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}
