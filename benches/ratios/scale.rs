//! One coordinator under a large fleet, and with a large database.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use leapcount_engine::{Method, dfs_settings, prepare};
use leapcount_proto::{Client, Credentials};
use leapcount_shared::{Job, MethodSettings, Puzzle, Submission, Verdict};

use crate::measure::{Peers, line, median, peak_mebibytes, run_watched, seconds};
use crate::stand_ins::{heartbeat, report};
use crate::support::{Place, Process};

const WORKERS: usize = 2000;
const OWNERS: usize = 20;

/// The 10×10 search, in units so small that two cores can run thousands a second.
fn job() -> Job {
    let MethodSettings::Dfs(usual) = dfs_settings(Some(300)) else { unreachable!() };
    Job::new(
        Puzzle::default(),
        MethodSettings::Dfs(leapcount_shared::dfs::DfsSettings { memo_bits: 6, ..usual }),
    )
}

#[derive(Default)]
struct Counters {
    outcomes: AtomicU64,
    samples: AtomicU64,
}

async fn simulated_worker(
    url: String,
    number: usize,
    job: Arc<(Job, Arc<dyn Method>)>,
    counters: Arc<Counters>,
) -> Option<()> {
    let client = Client::new(&url, Credentials::default()).unwrap();
    let me = heartbeat(&format!("owner-{}", number % OWNERS), &format!("worker-{number}"));
    loop {
        let Ok(orders) = client.lease(me.clone()).await else {
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        for lease in orders.leases {
            let report = report(&me, (&job.0, job.1.as_ref()), lease, |_| ());
            let samples = report.outcome.samples.len() as u64;
            if client.report(report).await.ok() == Some(Verdict::Accepted) {
                counters.outcomes.fetch_add(1, Relaxed);
                counters.samples.fetch_add(samples, Relaxed);
            }
        }
    }
}

fn status_milliseconds(place: &Place, url: &str) -> f64 {
    1000.0 * seconds(|| drop(place.json(&format!("status --coordinator {url}"))))
}

/// Lets the fleet work until the job has this many units.
fn grow(place: &Place, coordinator: &Process, units: u64) {
    let (runtime, url, counters) =
        (tokio::runtime::Runtime::new().unwrap(), coordinator.url(), Arc::<Counters>::default());
    let _within = runtime.enter();
    let client = Client::new(&url, Credentials::default()).unwrap();
    runtime
        .block_on(client.submit(Submission { job: job(), weight: 1, max_samples: 1000, replicas: 1 }))
        .unwrap();
    let (job, began) = (Arc::new((job(), prepare(&job()).unwrap())), Instant::now());
    (0..WORKERS).for_each(|number| {
        drop(runtime.spawn(simulated_worker(url.clone(), number, job.clone(), counters.clone())))
    });
    let mut waits = Vec::new();
    while runtime.block_on(client.status()).unwrap().jobs[1].units_done < units {
        std::thread::sleep(Duration::from_secs(2));
        waits.push(status_milliseconds(place, &url));
    }
    let [outcomes, samples] = [&counters.outcomes, &counters.samples].map(|count| count.load(Relaxed) as f64);
    let rate = outcomes / began.elapsed().as_secs_f64();
    line(
        &format!("outcomes a second from {WORKERS} workers"),
        format!("{rate:.0}, {:.0}% with a sample", 100.0 * samples / outcomes),
    );
    line("status under that load", format!("{:.0} ms", median(waits)));
    line(
        "peak memory under that load",
        format!("{:.0} MiB", peak_mebibytes(coordinator).unwrap_or(f64::NAN)),
    );
}

/// Has a worker put in quarantine, which rereads the job as its end would, and withdraws units too.
fn quarantine(url: &str) {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let (client, me) =
            (Client::new(url, Credentials::default()).unwrap(), heartbeat("owner-0", "worker-0"));
        let before = client.status().await.unwrap().jobs[1].units_done;
        let lease = client.lease(me.clone()).await.unwrap().leases.remove(0);
        let lie = report(&me, (&job(), prepare(&job()).unwrap().as_ref()), lease, |outcome| {
            outcome.finding.detail.clear()
        });
        let began = Instant::now();
        client.report(lie).await.unwrap();
        let mut longest = began.elapsed();
        let after = loop {
            let asked = Instant::now();
            let overview = client.overview().await.unwrap();
            longest = longest.max(asked.elapsed());
            if overview.rereading.is_empty() {
                break overview.jobs[1].status.units_done;
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        };
        line(
            &format!("a quarantine that withdraws {} units", before - after),
            format!(
                "{:.1} s; the slowest request took {} ms",
                began.elapsed().as_secs_f64(),
                longest.as_millis()
            ),
        );
    });
}

pub(crate) fn scale(_: &Peers) {
    scale_of(&Place::new());
}

/// For a figure beside `scale`.
pub(crate) fn scale_of_release(peers: &Peers) {
    if let Some(release) = peers.release() {
        scale_of(&Place::running(release));
    }
}

fn scale_of(place: &Place) {
    #[cfg(unix)]
    {
        use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};
        setrlimit(Nofile, Rlimit { current: getrlimit(Nofile).maximum, ..getrlimit(Nofile) }).unwrap();
    }
    place.json("run 5x5 --db db --listen 127.0.0.1:0");
    let costs = [100_000, 1_000_000].map(|units| {
        grow(place, &place.coordinator("--db db").0, units);
        let began = Instant::now();
        let (coordinator, url) = place.coordinator("--db db");
        let units =
            place.json(&format!("status --coordinator {url}"))["jobs"][1]["units_done"].as_f64().unwrap();
        let restart = (began.elapsed().as_secs_f64(), peak_mebibytes(&coordinator).unwrap_or(f64::NAN));
        line(
            &format!("status with {units} units"),
            format!("{:.0} ms", median((0..9).map(|_| status_milliseconds(place, &url)).collect())),
        );
        let [export, verify] = [format!("export --coordinator {url} --out ledger"), "verify ledger".into()]
            .map(|command| run_watched(place, &command))
            .map(|(seconds, peak, _)| (seconds, peak));
        let after = peak_mebibytes(&coordinator).unwrap_or(f64::NAN);
        for (name, (seconds, peak)) in
            [("restart after a kill", restart), ("export", export), ("verify", verify)]
        {
            line(name, format!("{seconds:.2} s, {peak:.0} MiB"));
        }
        line("the coordinator's peak memory after that export", format!("{after:.0} MiB"));
        let sizes = ["db/sled/db", "ledger"].map(|file| place.path(file).metadata().unwrap().len() >> 20);
        line("the database and the ledger", format!("{} MiB, {} MiB", sizes[0], sizes[1]));
        if units >= 1e6 {
            quarantine(&url);
        }
        [restart.0, export.0, verify.0].map(|seconds| seconds / units)
    });
    for (index, name) in ["restart", "export", "verify"].into_iter().enumerate() {
        line(
            &format!("{name}, for ten times the units"),
            format!("{:.1} times as long", 10.0 * costs[1][index] / costs[0][index]),
        );
    }
}
