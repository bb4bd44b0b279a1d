//! The HTTP routes, the fields of their replies, and the metrics.

use serde_json::{Value, json};

use super::listing::{Listing, place};
use crate::http::ask;
use crate::support::{data, eventually};

#[track_caller]
fn text(url: &str, request: &str, body: &str) -> String {
    let (code, reply) = ask(url, request, "", body);
    assert_eq!(code, 200, "{request}: {reply}");
    reply
}

#[track_caller]
fn reply(url: &str, request: &str, body: &str) -> Value {
    serde_json::from_str(&text(url, request, body)).unwrap()
}

#[test]
fn the_games_routes_keep_their_fields() {
    let place = place();
    let play = place.start("play --listen 127.0.0.1:0");
    let (url, mut listing) = (&play.url(), Listing::default());
    let begun =
        json!({ "puzzle": { "size": [5, 5], "moves": "3,0+2,2", "clues": [[25, "3,3"]] }, "path": ["1,1"] });
    let won = json!({ "puzzle": { "shape": ["##", "##"], "moves": "wazir", "closed": true }, "path": ["1,1", "1,2", "2,2", "2,1"] });
    let graph = json!({ "puzzle": { "preset": "connected-tight" } });
    for (route, case, body) in [
        ("position", "begun", begun.to_string()),
        ("position", "won", won.to_string()),
        ("position", "graph", graph.to_string()),
        ("position", "impossible", json!({ "puzzle": { "size": [4, 4] } }).to_string()),
        (
            "advice",
            "won in one",
            json!({ "puzzle": won["puzzle"], "path": ["1,1", "1,2", "2,2"] }).to_string(),
        ),
        ("review", "begun", begun.to_string()),
        ("review", "won", won.to_string()),
        ("clues", "5x5", json!({ "puzzle": { "size": [5, 5] }, "seed": 1, "share": 0.5 }).to_string()),
        ("check", "typo", std::fs::read_to_string(data("inputs/typo.txt")).unwrap()),
    ] {
        let request = format!("POST /api/{route}");
        listing.add_json(&format!("{request}, {case}"), &reply(url, &request, &body));
    }
    let (_, refusal) = ask(url, "POST /api/position", "", r#"{"path": ["0,0"]}"#);
    listing.add_json("a refusal", &serde_json::from_str(&refusal).unwrap());
    listing.assert_covers_the_release("routes-game");

    assert!(text(url, "POST /api/picture", &won.to_string()).contains("<svg"));
    assert!(text(url, "GET /sheet", "").contains("<svg"));
    assert!(text(url, "GET /play", "").contains("<html"));
}

/// Each metric is a subject, and its facts are its type and its labels.
fn list_metrics(listing: &mut Listing, metrics: &str) {
    for line in metrics.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["#", "TYPE", name, kind] => listing.add(name, kind),
            [series, _value] => {
                if let Some((name, labels)) = series.split_once('{') {
                    labels.trim_end_matches('}').split(',').for_each(|label| listing.add(name, label));
                }
            }
            _ => {}
        }
    }
}

#[test]
fn the_dashboards_routes_and_the_metrics_keep_their_fields() {
    let place = place().with_fixture("release-0.1.0/campaign");
    let (_coordinator, url) = place.coordinator("");
    let mut listing = Listing::default();
    for route in ["status", "jobs/1", "jobs/2", "jobs/3"] {
        let request = format!("GET /api/{route}");
        listing.add_json(&request, &reply(&url, &request, ""));
    }
    list_metrics(&mut listing, &text(&url, "GET /metrics", ""));
    listing.assert_covers_the_release("routes-dashboard");

    assert!(text(&url, "GET /api/jobs/1/ledger", "").starts_with(r#"{"leapcount_ledger":"#));
    assert!(text(&url, "GET /", "").contains("<html"));
}

#[test]
fn the_routes_of_a_finished_job_and_its_fleet_keep_their_fields() {
    let place = place().with_fixture("format-2");
    let (_coordinator, url) = place.coordinator("--db db");
    let _worker = place.start(&format!("worker --coordinator {url} --owner cy"));
    let mut listing = Listing::default();
    let status = eventually("the last job is done", || {
        Some(reply(&url, "GET /api/status", "")).filter(|status| status["jobs"][1]["state"] == "done")
    });
    listing.add_json("GET /api/status", &status);
    listing.add_json("GET /api/jobs/1/starts", &reply(&url, "GET /api/jobs/1/starts", ""));
    listing.assert_covers_the_release("routes-fleet");
}
