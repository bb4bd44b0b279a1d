//! A worker that the test controls, and a network that can go silent. The benchmark uses this too.
#![allow(dead_code, reason = "the tests and the benchmark each use a part")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use leapcount_engine::Method;
use leapcount_shared::{Author, Heartbeat, Job, Lease, Outcome, Report, Unit};

pub(crate) fn heartbeat(owner: &str, worker: &str) -> Heartbeat {
    let author = Author { owner: owner.into(), worker: worker.into() };
    Heartbeat { session: fastrand::u64(1..), author, threads: 1, memory: 1 << 30, ..Heartbeat::default() }
}

/// Runs a unit, lets `change` at the outcome, and gives it a checksum that matches.
pub(crate) fn report(
    from: &Heartbeat,
    (job, method): (&Job, &dyn Method),
    lease: Lease,
    change: impl FnOnce(&mut Outcome),
) -> Report {
    let (unit, began) = (Unit { key: lease.name.key.clone(), rank: 0, body: lease.body }, Instant::now());
    let mut outcome = method.run(&unit, &AtomicBool::new(false)).unwrap();
    change(&mut outcome);
    let checksum = outcome.receipt().checksum(job, &unit);
    Report {
        session: from.session,
        author: from.author.clone(),
        name: lease.name,
        outcome,
        checksum,
        took: began.elapsed(),
    }
}

/// Adds 16 to counts, which keeps every sum divisible, until it is refused. Returns the refusal.
pub(crate) fn lie_until_refused(address: &str, owner: &str) -> String {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let (client, me) =
            (leapcount_proto::Client::new(address, Default::default()).unwrap(), heartbeat(owner, "liar"));
        let inflate = |outcome: &mut Outcome| outcome.finding.count += 16 * outcome.samples.len();
        loop {
            let round = async {
                for lease in client.lease(me.clone()).await?.leases {
                    let job = client.job(lease.name.job_hash).await?;
                    let method = leapcount_engine::prepare(&job).unwrap();
                    client.report(report(&me, (&job, method.as_ref()), lease, inflate)).await?;
                }
                Ok::<_, tonic::Status>(())
            };
            match round.await {
                Err(status) if status.code() == tonic::Code::PermissionDenied => {
                    return status.message().into();
                }
                Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
                Ok(()) => {}
            }
        }
    })
}

/// Forwards connections on loopback.
pub(crate) struct Relay {
    pub(crate) address: String,
    opened: Arc<AtomicUsize>,
    silenced: Arc<AtomicUsize>,
}

impl Relay {
    pub(crate) fn to(target: &str) -> Self {
        Self::after(|_| true, target)
    }

    /// An HTTP proxy that knows one host, and wants the password `secret` of `ada`.
    pub(crate) fn proxy_of(host: &'static str, target: &str) -> Self {
        let greet = move |near: &mut TcpStream| {
            let lines = BufReader::new(&*near).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let is_welcome = head.first().is_some_and(|line| line.starts_with(&format!("CONNECT {host} ")))
                && head.iter().any(|line| line.ends_with("Basic YWRhOnNlY3JldA=="));
            near.write_all(format!("HTTP/1.1 {} .\r\n\r\n", if is_welcome { 200 } else { 407 }).as_bytes())
                .is_ok()
                && is_welcome
        };
        Self::after(greet, target)
    }

    fn after(greet: impl Fn(&mut TcpStream) -> bool + Send + 'static, target: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self {
            address: listener.local_addr().unwrap().to_string(),
            opened: Arc::default(),
            silenced: Arc::default(),
        };
        let (target, opened, silenced) = (target.to_owned(), relay.opened.clone(), relay.silenced.clone());
        std::thread::spawn(move || {
            for mut near in listener.incoming().flatten() {
                let Some(Ok(far)) = greet(&mut near).then(|| TcpStream::connect(&target)) else { continue };
                let number = opened.fetch_add(1, SeqCst);
                for (from, to) in [(near.try_clone().unwrap(), far.try_clone().unwrap()), (far, near)] {
                    let silenced = silenced.clone();
                    std::thread::spawn(move || forward(from, to, || number < silenced.load(SeqCst)));
                }
            }
        });
        relay
    }

    pub(crate) fn opened(&self) -> usize {
        self.opened.load(SeqCst)
    }

    /// The connections so far stay open, and carry nothing more.
    pub(crate) fn go_silent(&self) {
        self.silenced.store(self.opened(), SeqCst);
    }
}

fn forward(mut from: TcpStream, mut to: TcpStream, is_silent: impl Fn() -> bool) {
    let (mut bytes, _slower_without) = ([0; 4096], to.set_nodelay(true));
    while let Ok(length @ 1..) = from.read(&mut bytes) {
        if !is_silent() && to.write_all(&bytes[..length]).is_err() {
            break;
        }
    }
    if !is_silent() {
        let _already_closed = to.shutdown(std::net::Shutdown::Both);
    }
}
