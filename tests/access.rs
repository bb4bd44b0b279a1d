use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use leapcount_proto::wire;

use crate::support::{Place, eventually, lasting_address, present, says};

const JOB: &str = "6x6 --method dfs --unit-nodes 100000 --db db";

#[test]
fn the_join_command_is_all_that_a_worker_needs_and_no_log_holds_its_token() {
    let (place, address) = (Place::new(), lasting_address());
    let serve = format!("coordinator {JOB} --secure --listen {address}");
    let first = place.start(&serve);
    let url = first.url();
    let join = first.out().split_once("leapcount ").unwrap().1.trim().to_owned();
    let token = join.rsplit(' ').next().unwrap();
    place.run(&format!("worker --coordinator {address}")).fails(78, &["TLS and a token"]);
    place.run(&format!("worker --coordinator {url}")).fails(78, &["certificate is not trusted"]);
    let (secret, fingerprint) = token.rsplit_once('_').unwrap();
    let zeros = "0".repeat(32);
    place.run(&format!("worker --coordinator {url} --token {secret}_{zeros}")).fails(78, &["not trusted"]);
    place
        .run(&format!("worker --coordinator {url} --token lc1_{zeros}_{fingerprint}"))
        .fails(78, &["unknown or revoked"]);
    for command in
        ["job cancel 1", "submit 5x5", "token create --owner x", "token list", "token revoke --owner default"]
    {
        place.run(&format!("{command} --coordinator {url} --token {token}")).fails(78, &["cannot manage"]);
    }
    let cut_short = place.run(&join[..join.len() - 3]);
    cut_short.fails(2, &["not a whole"]);

    let mut logs = first.log() + &cut_short.log;
    drop(first);
    let second = place.start(&format!("{serve} --exit-when-done --json"));
    let worker = place.run(&format!("{join} --owner pretender --exit-when-done"));
    let ended = second.ends();
    assert_eq!(ended.json()["jobs"][0]["solutions"], "8250272");
    assert_eq!(worker.code, Some(0), "{worker:?}");
    let ledger = place.run("export --db db --out -").out;
    assert!(ledger.contains(r#""owner":"default""#) && !ledger.contains("pretender"));
    logs.extend([worker.log, ended.log, ended.out, ledger]);
    logs += &place.start_with("worker --help", &[("LEAPCOUNT_TOKEN", token)]).wait().out;
    assert!(logs.contains("LEAPCOUNT_TOKEN") && !logs.contains(secret));
}

#[test]
fn off_loopback_the_door_is_locked_unless_the_operator_opens_it() {
    let place = Place::new();
    for (flag, scheme, code) in [("", "https", 78), ("--insecure", "http", 0)] {
        let coordinator = place.start(&format!("coordinator {JOB} --listen 0.0.0.0:0 {flag}"));
        let port = coordinator.url().strip_prefix(&format!("{scheme}://0.0.0.0:")).unwrap().to_owned();
        assert_eq!(place.run(&format!("status --coordinator 127.0.0.1:{port}")).code, Some(code));
        assert_eq!(place.json("status --db db")["jobs"][0]["state"], "running");
    }
}

#[test]
fn tokens_have_owners_and_a_revoked_worker_stops() {
    let place = Place::new();
    let (_coordinator, url) = place.coordinator("9x9 --method dfs --unit-nodes 100000 --db db --secure");
    let operator = format!("--coordinator {url} --token-file db/access/operator-token");
    let join = place.run(&format!("token create --owner ada {operator}")).out;
    let ada = place.start(&format!("{} --threads 1", join.strip_prefix("leapcount ").unwrap()));
    let id = place.json("token create --owner bo --db db --out bo")["id"].take();
    let token = fs::read_to_string(place.path("bo")).unwrap();
    let bo = place.start_with(
        "worker",
        &[("LEAPCOUNT_TOKEN", &token), ("LEAPCOUNT_COORDINATOR", &url), ("LEAPCOUNT_THREADS", "1")],
    );
    eventually("both owners have outcomes", || {
        let owners = place.json("status --db db")["owners"].take();
        (owners[0]["name"] == "ada" && owners[1]["name"] == "bo").then_some(())
    });
    assert_eq!(place.json(&format!("token list {operator}"))["tokens"][1]["id"], *present(&id));
    place.json("token revoke --owner ada --db db");
    place.json(&format!("token revoke {} {operator}", id.as_str().unwrap()));
    [ada, bo].into_iter().for_each(|worker| worker.ends().fails(78, &["revoked"]));
    place.run("token revoke nothing --db db").fails(2, &["no such token"]);
    place.json(&format!("job pause 1 {operator}"));
}

#[test]
fn an_own_certificate_may_be_renewed_under_its_authority() {
    let place = Place::new();
    let mut settings = rcgen::CertificateParams::default();
    settings.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    let authority =
        rcgen::CertifiedIssuer::self_signed(settings, rcgen::KeyPair::generate().unwrap()).unwrap();
    place.write("authority", authority.pem());
    for name in ["old", "new"] {
        let key = rcgen::KeyPair::generate().unwrap();
        let settings = rcgen::CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
        place.write(name, settings.signed_by(&key, &authority).unwrap().pem());
        place.write(&format!("{name}.key"), key.serialize_pem());
    }
    let (old, url) = place.coordinator(&format!("{JOB} --tls-cert old --tls-key old.key"));
    place.json("token create --owner ada --db db --out token");
    place.json(&format!("status --coordinator {url} --token-file token"));
    drop(old);
    place
        .run(&format!("coordinator {JOB} --listen 127.0.0.1:0 --tls-cert new --tls-key old.key"))
        .fails(2, &["old.key", "give the key of"]);
    let (_new, url) = place.coordinator(&format!("{JOB} --tls-cert new --tls-key new.key"));
    place.run(&format!("status --coordinator {url} --token-file token")).fails(78, &["--ca-cert"]);
    place.json(&format!("status --coordinator {url} --token-file token --ca-cert authority"));
}

#[tokio::test(flavor = "multi_thread")]
async fn other_versions_and_requests_past_a_limit_are_refused() {
    let place = Place::new();
    let (_coordinator, url) = place.coordinator(JOB);
    let mut client = wire::coordinator_client::CoordinatorClient::connect(url.clone()).await.unwrap();
    let fine = wire::LeaseRequest { protocol: 1, name: "w".into(), threads: 1, ..Default::default() };
    for (request, words) in [
        (wire::LeaseRequest { protocol: 99, ..fine.clone() }, "upgrade the older"),
        (wire::LeaseRequest { name: "n".repeat(101), ..fine.clone() }, "1 to 100"),
        (wire::LeaseRequest { name: "n".repeat(5 << 20), ..fine.clone() }, "too large"),
        (wire::LeaseRequest { threads: 5000, ..fine.clone() }, "4096"),
        (wire::LeaseRequest { owner: "coordinator".into(), ..fine.clone() }, "another name"),
    ] {
        let status = client.lease(request).await.unwrap_err();
        assert!(says(status.message(), words), "{status}");
    }
    let mut from_a_page =
        tonic::Request::new(wire::ControlRequest { id: 1, state: wire::JobState::Cancelled.into() });
    from_a_page.metadata_mut().insert("origin", "https://example.org".parse().unwrap());
    assert_eq!(client.control(from_a_page).await.unwrap_err().code(), tonic::Code::PermissionDenied);
    assert!(!client.lease(fine).await.unwrap().into_inner().leases.is_empty());
    place
        .run(&format!("worker --coordinator {}", url.replace("http", "https")))
        .fails(78, &["does not speak TLS"]);
}

#[test]
fn a_worker_can_take_its_token_from_standard_input() {
    let place = Place::new();
    let (_coordinator, url) = place.coordinator("5x5 --db db --secure");
    let worker = std::process::Command::new(crate::support::LEAPCOUNT)
        .args([
            "worker",
            "--coordinator",
            &url,
            "--token-file",
            "-",
            "--exit-when-done",
            "--priority",
            "normal",
        ])
        .env("XDG_STATE_HOME", place.path("state"))
        .stdin(fs::File::open(place.path("db/access/join-token")).unwrap())
        .output()
        .unwrap();
    assert!(worker.status.success(), "{worker:?}");
    assert_eq!(place.json("status --db db")["jobs"][0]["solutions"], "12400");
}

#[test]
fn a_public_url_on_loopback_needs_tokens_and_a_forgotten_flag_opens_nothing() {
    for (flag, scheme) in [("--public-url https://counts.example", "http"), ("--secure", "https")] {
        let place = Place::new();
        for flag in [flag, ""] {
            let (coordinator, url) = place.coordinator(&format!("{JOB} {flag}"));
            assert!(
                url.starts_with(&format!("{scheme}:"))
                    && coordinator.log().contains("--insecure") == flag.is_empty()
            );
            place.run(&format!("job cancel 1 --coordinator {url}")).fails(78, &["token"]);
            place.json(&format!("status --coordinator {url} --token-file db/access/join-token"));
            place.json("job weight 1 2 --db db");
            assert_eq!(coordinator.out().contains("https://counts.example"), scheme == "http");
        }
        let entrance = fs::read_to_string(place.path("db/access/entrance.json")).unwrap();
        place.json("count 6x6 --method frontier --db db");
        assert_eq!(fs::read_to_string(place.path("db/access/entrance.json")).unwrap(), entrance);
        place.write("db/access/entrance.json", entrance.replace("print", "prinu").replace("proxy", "proxx"));
        assert!(place.coordinator(JOB).1.starts_with("https"));
        fs::remove_file(place.path("db/access/entrance.json")).unwrap();
        assert!(place.coordinator(JOB).1.starts_with("https"));
        assert!(
            place.coordinator(&format!("{JOB} --public-url https://counts.example")).1.starts_with("http:")
        );
        for flag in ["--insecure", ""] {
            let (_coordinator, url) = place.coordinator(&format!("{JOB} {flag}"));
            let backup = place.succeeds(&format!("backup --coordinator {url} --out -")).out;
            assert!(!backup.contains("PRIVATE KEY") && !backup.contains("lc1_"));
            place.json(&format!("job weight 1 3 --coordinator {url}"));
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_scheme_of_a_token_may_be_in_any_case() {
    let place = Place::new();
    let (_coordinator, url) = place.coordinator(&format!("{JOB} --public-url https://counts.example"));
    let token = fs::read_to_string(place.path("db/access/join-token")).unwrap();
    let mut client = wire::coordinator_client::CoordinatorClient::connect(url.clone()).await.unwrap();
    for (scheme, is_let_in) in [("bearer", true), ("BEARER", true), ("Digest", false)] {
        let value = format!("{scheme} {}", token.trim());
        let (code, _) = crate::http::ask(&url, "GET /metrics", &format!("authorization: {value}\r\n"), "");
        let mut request = tonic::Request::new(wire::StatusRequest {});
        request.metadata_mut().insert("authorization", value.parse().unwrap());
        assert_eq!([code == 200, client.status(request).await.is_ok()], [is_let_in; 2], "{scheme}");
    }
}

#[test]
fn the_certificate_names_the_public_host_and_its_public_half_stands_alone() {
    let place = Place::new();
    let serve = |host: &str| place.coordinator(&format!("{JOB} --secure --public-url https://{host}:7100"));
    let (first, url) = serve("counts.example");
    let public = fs::read_to_string(place.path("db/access/certificate.pem")).unwrap();
    assert!(!public.contains("PRIVATE") && !first.log().contains("was made before"));
    let token = fs::read_to_string(place.path("db/access/join-token")).unwrap();
    let secret = token.rsplit_once('_').unwrap().0;
    place.json(&format!("status --coordinator {url} --token {secret} --ca-cert db/access/certificate.pem"));
    drop(first);
    assert!(
        serve("renamed.example")
            .0
            .log()
            .contains("was made before this coordinator was called renamed.example")
    );
    assert_eq!(fs::read_to_string(place.path("db/access/certificate.pem")).unwrap(), public);
}

#[test]
fn a_changed_certificate_is_never_served_in_silence() {
    let place = Place::new();
    let (job, identity) = (format!("{JOB} --secure"), place.path("db/access/identity.pem"));
    drop(place.coordinator(&job));
    let sound = fs::read(&identity).unwrap();
    let in_signature = String::from_utf8_lossy(&sound).find("-----END").unwrap() - 10;
    for (bit, cause) in [(1, "does not begin with"), (128, "access/identity.pem cannot be read")] {
        let mut flipped = sound.clone();
        flipped[in_signature] ^= bit;
        fs::write(&identity, flipped).unwrap();
        place.run(&format!("coordinator {job} --listen 127.0.0.1:0")).fails(2, &[cause]);
    }
    fs::remove_file(identity).unwrap();
    assert!(place.coordinator(&job).0.log().contains("not the one that this database last served"));
}

#[test]
fn a_caller_that_sends_half_of_anything_is_cut_off() {
    let place = Place::new();
    let (_coordinator, url) = place.coordinator(JOB);
    let post = |path: &str, kind: &str| {
        format!(
            "POST {path} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/{kind}\r\ncontent-length: 99\r\n\r\n\0"
        )
    };
    let halves = [
        post("/api/check", "json"),
        post("/leapcount.v1.Coordinator/Status", "grpc"),
        "GET / HT".into(),
        "PRI * HTTP/2.0".into(),
        "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".into(),
    ];
    let streams = halves.each_ref().map(|half| {
        let mut stream = TcpStream::connect(url.trim_start_matches("http://")).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(50))).unwrap();
        stream.write_all(half.as_bytes()).map(|()| stream).unwrap()
    });
    for (mut stream, half) in streams.into_iter().zip(halves) {
        assert!(stream.read_to_end(&mut Vec::new()).is_ok(), "{half:?} keeps its connection");
    }
}
