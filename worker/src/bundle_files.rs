//! Bundles and their outcomes as files. docs/fleets.md describes them.

use std::io::BufRead;
use std::time::Duration;

use leapcount_shared::{
    Author, Bundle, BundledUnit, Finding, Job, Outcome, Path, Report, Unit, UnitKey, UnitName,
};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;
const MAX_LINE_BYTES: u64 = 4 << 20;

/// Why a file cannot be used. The text names the cause and the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct BundleError(pub(crate) String);

#[derive(Serialize, Deserialize)]
struct BundleFile {
    leapcount_bundle: u32,
    job: String,
    owner: String,
    units: Vec<UnitEntry>,
}

#[derive(Serialize, Deserialize)]
struct UnitEntry {
    #[serde(with = "hex")]
    key: Vec<u8>,
    rank: u64,
    #[serde(with = "hex")]
    body: Vec<u8>,
    is_copy: bool,
}

#[derive(Serialize, Deserialize)]
struct OutcomeLine {
    leapcount_outcome: u32,
    #[serde(with = "hex")]
    job: [u8; 32],
    #[serde(with = "hex")]
    key: Vec<u8>,
    count: String,
    work: u64,
    #[serde(with = "hex")]
    detail: Vec<u8>,
    samples: Vec<Path>,
    #[serde(with = "hex")]
    checksum: [u8; 32],
    owner: String,
    worker: String,
    micros: u64,
}

/// Looks at the format first, since a later one may have other fields.
fn parse<T: serde::de::DeserializeOwned>(bytes: &[u8], kind: &str, maker: &str) -> Result<T, BundleError> {
    let unreadable = |_| {
        BundleError(format!("it is not a whole {kind}; give a file that `leapcount bundle {maker}` wrote"))
    };
    let value: serde_json::Value =
        serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
            .map_err(unreadable)?;
    match value[format!("leapcount_{kind}")].as_u64() {
        Some(format) if format > FORMAT.into() => Err(BundleError(format!(
            "it has format {format}, and this program knows {FORMAT}; upgrade leapcount"
        ))),
        _ => serde_json::from_value(value).map_err(unreadable),
    }
}

/// A bundle's file: one line of JSON.
pub fn encode_bundle(Bundle { job, owner, units }: Bundle) -> Vec<u8> {
    let entry = |BundledUnit { unit: Unit { key, rank, body }, is_copy }| UnitEntry {
        key: key.0,
        rank,
        body,
        is_copy,
    };
    line(&BundleFile {
        leapcount_bundle: FORMAT,
        job: job.text().into(),
        owner,
        units: units.into_iter().map(entry).collect(),
    })
}

/// Reads what [`encode_bundle`] wrote, in this format or an earlier one.
pub fn decode_bundle(bytes: &[u8]) -> Result<Bundle, BundleError> {
    let BundleFile { job, owner, units, .. } = parse(bytes, "bundle", "checkout")?;
    let unit = |UnitEntry { key, rank, body, is_copy }| BundledUnit {
        unit: Unit { key: UnitKey(key), rank, body },
        is_copy,
    };
    let job = Job::parse(job).map_err(|error| BundleError(error.to_string()))?;
    Ok(Bundle { job, owner, units: units.into_iter().map(unit).collect() })
}

pub(crate) fn encode_outcome(Report { author, name, outcome, checksum, took, .. }: Report) -> Vec<u8> {
    let Outcome { finding: Finding { count, work, detail }, samples } = outcome;
    line(&OutcomeLine {
        leapcount_outcome: FORMAT,
        job: name.job_hash,
        key: name.key.0,
        count: count.to_string(),
        work,
        detail,
        samples,
        checksum: checksum.into(),
        owner: author.owner,
        worker: author.worker,
        micros: took.as_micros() as u64,
    })
}

fn line(value: &impl Serialize) -> Vec<u8> {
    [serde_json::to_vec(value).expect("it has only string keys"), b"\n".into()].concat()
}

fn decode_outcome(bytes: &[u8]) -> Result<Report, BundleError> {
    let line: OutcomeLine = parse(bytes, "outcome", "run")?;
    let count = Finding::parse_count(&line.count)
        .ok_or_else(|| BundleError("its count is not a number; run the bundle again".into()))?;
    Ok(Report {
        session: Report::FROM_BUNDLE,
        author: Author { owner: line.owner, worker: line.worker },
        name: UnitName { job_hash: line.job, key: UnitKey(line.key) },
        outcome: Outcome {
            finding: Finding { count, work: line.work, detail: line.detail },
            samples: line.samples,
        },
        checksum: line.checksum.into(),
        took: Duration::from_micros(line.micros),
    })
}

/// Each outcome, or why its line is none. A line that a kill or a power cut has spoilt is left out.
pub fn read_outcomes(mut file: impl BufRead) -> impl Iterator<Item = Result<Report, BundleError>> {
    let next_line = move || {
        let mut bytes = Vec::new();
        match std::io::Read::take(&mut file, MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
            Ok(0) => None,
            Ok(_) => Some(Ok(bytes)),
            Err(error) => {
                Some(Err(BundleError(format!("it cannot be read ({error}); check the file's name"))))
            }
        }
    };
    let is_cut_short = |bytes: &[u8]| {
        let opening = br#"{"leapcount_outcome""#;
        let line = bytes.trim_ascii();
        line.iter().zip(opening).all(|(a, b)| a == b) && !line.ends_with(b"}") || line.contains(&0)
    };
    let outcome = move |(number, line): (u64, Result<Vec<u8>, BundleError>)| match line {
        Ok(bytes) if is_cut_short(&bytes) => None,
        line => Some(
            line.and_then(|bytes| decode_outcome(&bytes))
                .map_err(|error| BundleError(format!("line {number}: {error}"))),
        ),
    };
    (1..).zip(std::iter::from_fn(next_line)).filter_map(outcome)
}
