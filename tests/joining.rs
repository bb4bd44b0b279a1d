use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use crate::http::ask;
use crate::support::{Place, Process};

const JOB: &str = "6x6 --method dfs --unit-nodes 100000 --db db";

fn printed_line(coordinator: &Process) -> String {
    coordinator.out().lines().find(|line| line.contains("curl")).unwrap().trim().into()
}

/// A machine of a kind for which a coordinator has only the stand-in that a test offers.
fn rare_machine() -> Place {
    let machine = Place::new();
    machine.fake_command("uname", r#"case $1 in -s) echo Linux ;; *) echo riscv64 ;; esac"#);
    machine
}

fn offer_stand_in(place: &Place) {
    fs::create_dir(place.path("programs")).unwrap();
    place.write("programs/leapcount-linux-riscv64", "#!/bin/sh\necho \"stand-in $*\"\n");
    place.write("programs/SHA256SUMS", "");
}

#[test]
fn the_join_line_downloads_the_program_and_works() {
    let (place, machine) = (Place::new(), Place::new());
    let (coordinator, url) = place.coordinator(&format!("{JOB} --secure"));
    let line = printed_line(&coordinator);
    let worker = machine.paste(&format!("{line} --exit-when-done --priority normal")).ends();
    assert_eq!(worker.code, Some(0), "{worker:?}");
    assert!(worker.log.contains(machine.path(".local/share/leapcount").to_str().unwrap()), "{worker:?}");
    assert_eq!(place.json("status --db db")["jobs"][0]["solutions"], "8250272");

    let (_, without_token) = line.split_once(" sh -c ").unwrap();
    for origin in ["--db db".into(), format!("--coordinator {url} --token-file db/access/operator-token")] {
        let made = place.json(&format!("token create --owner ada {origin}"));
        let token = made["token"].as_str().unwrap();
        assert_eq!(made["join_line"], format!("env LEAPCOUNT_TOKEN={token} sh -c {without_token}"));
        let printed = place.succeeds(&format!("token create --owner ada --download {origin}")).out;
        assert!(printed.trim().ends_with(without_token));
    }
    rare_machine().paste(&line).ends().fails(78, &["no program for linux-riscv64", "--programs"]);
}

#[test]
fn an_operators_folder_serves_other_machines_and_a_changed_file_is_fetched_again() {
    let (place, machine) = (Place::new(), rare_machine());
    offer_stand_in(&place);
    let (coordinator, url) = place.coordinator(&format!("{JOB} --programs programs"));
    let line = format!("{} --name 'two words'", printed_line(&coordinator));
    let wanted = format!("stand-in worker --coordinator {url} --name two words\n");
    let first = machine.paste(&line).ends();
    assert_eq!(first.out, wanted, "{first:?}");
    fs::write(first.log.trim().strip_prefix("leapcount: the program is ").unwrap(), "echo changed").unwrap();
    assert_eq!(machine.paste(&line).ends().out, wanted);
    machine.write("no-folder", "");
    let homeless =
        |flag| machine.paste(&format!("TMPDIR=$HOME XDG_DATA_HOME=$HOME/no-folder {line} {flag}")).ends();
    assert_eq!(homeless("").out, wanted);
    homeless("--install-service").fails(2, &["a lasting folder"]);
    assert_eq!(ask(&url, &format!("GET /join/{}", "0".repeat(64)), "", "").0, 404);
}

#[test]
fn nothing_runs_unless_its_hash_is_the_lines() {
    let (place, machine) = (Place::new(), rare_machine());
    offer_stand_in(&place);
    let (coordinator, url) = place.coordinator(&format!("{JOB} --programs programs"));
    let line = printed_line(&coordinator);
    let (without_hash, hash) = line.rsplit_once(' ').unwrap();
    let real_script = ask(&url, &format!("GET /join/{hash}"), "", "").1;

    let impostor = TcpListener::bind("127.0.0.1:0").unwrap();
    let elsewhere = format!("http://{}", impostor.local_addr().unwrap());
    let forgery = "touch ran";
    std::thread::spawn(move || {
        for (body, stream) in [forgery, forgery, &real_script, forgery].into_iter().zip(impostor.incoming()) {
            let mut stream = stream.unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            write!(stream, "HTTP/1.0 200 OK\r\n\r\n{body}").unwrap();
        }
    });
    let paste = |line: &str| machine.paste(&line.replace(&url, &elsewhere)).ends();
    paste(&line).fails(75, &["does not match this line"]);
    paste(without_hash).fails(75, &["does not match this line"]);
    paste(&line).fails(75, &["was not run"]);
    assert!(!machine.path("ran").exists());
}

#[test]
fn a_missing_offer_is_explained() {
    let place = Place::new();
    fs::create_dir(place.path("empty")).unwrap();
    let serve = |folder| place.run(&format!("coordinator {JOB} --listen 127.0.0.1:0 --programs {folder}"));
    serve("empty").fails(2, &["holds no program", "--programs"]);
    serve("absent").fails(2, &["cannot be read", "--programs"]);
    let _coordinator = place.coordinator(JOB);
    place.run("token create --owner ada --download --db db").fails(2, &["offers no program", "--listen"]);
    assert_eq!(place.json("token list --db db")["tokens"], serde_json::json!([]));
}

/// `deploy/drills/systemd.sh` gives the same files to a real systemd.
#[test]
fn a_service_is_installed_only_with_settings_that_work() {
    let (place, machine) = (Place::new(), Place::new());
    let (_coordinator, url) = place.coordinator(&format!("{JOB} --secure"));
    let token = fs::read_to_string(place.path("db/access/join-token")).unwrap();
    let install = |flags: &str| {
        machine.paste(&format!(r#""$LEAPCOUNT" worker --install-service --coordinator {url} {flags}"#)).ends()
    };
    machine.fake_command("systemctl", "echo Failed to connect to bus >&2; exit 1");
    install("").fails(2, &["Failed to connect to bus", "without --install-service"]);
    machine.fake_command("systemctl", r#"echo "$*" >>calls"#);
    machine.fake_command("loginctl", "echo Access denied >&2; exit 1");
    install("").fails(78, &["not trusted"]);
    assert!(!machine.path(".config").exists());

    let ended = install(&format!(r#"--token {} --memory 1G --name 'a"b\c' --state-dir spool"#, token.trim()));
    assert!(ended.out.contains("only while you are logged in (Access denied)"), "{ended:?}");
    let read = |name: &str| fs::read_to_string(machine.path(name)).unwrap();
    assert!(read("calls").ends_with("--user restart leapcount-worker.service\n"));
    let settings = read(".config/leapcount/worker.env");
    let spool = machine.path("").canonicalize().unwrap().join("spool");
    for line in [
        format!("LEAPCOUNT_TOKEN=\"{}\"", token.trim()),
        format!("LEAPCOUNT_STATE_DIR={spool:?}"),
        r#"LEAPCOUNT_NAME="a\"b\\c""#.into(),
        r#"LEAPCOUNT_MEMORY="1073741824""#.into(),
    ] {
        assert!(settings.lines().any(|written| written == line), "{line} in {settings}");
    }
    let mode = fs::metadata(machine.path(".config/leapcount/worker.env")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
    assert!(!read(".config/leapcount/leapcount-worker.service").contains(token.trim()));
}
