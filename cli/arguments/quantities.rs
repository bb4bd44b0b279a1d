//! Times and sizes as people type them.

use std::num::NonZeroUsize;
use std::time::Duration;

use leapcount_engine::memory::LEAST_BYTES;
pub(crate) use leapcount_methods::flags::size;
use leapcount_shared::{Author, Heartbeat};

/// About a century, so that any deadline can be computed.
pub(crate) const FOREVER: Duration = Duration::from_secs(3_200_000_000);

/// `90s`, `10m`, `1h 30m`, a number of seconds, or `forever`.
pub(crate) fn time(text: &str) -> Result<Duration, String> {
    let time = match text.parse() {
        _ if text == "forever" => Some(FOREVER),
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    let time = time.filter(|time| !time.is_zero()).map(|time| time.min(FOREVER));
    time.ok_or_else(|| "write a time above zero, such as 90s, 10m or 2h".into())
}

pub(crate) fn memory(text: &str) -> Result<u64, String> {
    Some(size(text)?)
        .filter(|&bytes| bytes >= LEAST_BYTES)
        .ok_or_else(|| format!("give at least {}M", LEAST_BYTES >> 20))
}

/// `0.1%` or `0.001`.
pub(crate) fn share(text: &str) -> Result<f64, String> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number
        .trim()
        .parse::<f64>()
        .ok()
        .map(|number| number / whole)
        .filter(|share| (1e-8..1.0).contains(share));
    share.ok_or_else(|| "write a share from 0.000001% to under 100%, such as 0.1%".into())
}

/// `1e-9`, `0.01` or `1%`.
pub(crate) fn risk(text: &str) -> Result<f64, String> {
    let risk = text.parse().ok().or_else(|| share(text).ok()).filter(|risk| (1e-300..1.0).contains(risk));
    risk.ok_or_else(|| "write a probability above 0 and under 1, such as 1e-9 or 1%".into())
}

pub(crate) fn share_or_all(text: &str) -> Result<f64, String> {
    if ["all", "100%"].contains(&text) {
        Ok(1.0)
    } else {
        share(text).map_err(|_| "write a share such as 1%, or all".into())
    }
}

pub(crate) fn any_share(text: &str) -> Result<f64, String> {
    if ["0", "0%"].contains(&text) { Ok(0.0) } else { share_or_all(text) }
}

pub(crate) fn threads(text: &str) -> Result<NonZeroUsize, String> {
    let threads =
        text.parse().ok().filter(|threads: &NonZeroUsize| threads.get() <= Heartbeat::MAX_THREADS as usize);
    threads.ok_or_else(|| format!("give 1 to {} threads", Heartbeat::MAX_THREADS))
}

pub(crate) fn name(text: &str) -> Result<String, String> {
    Author::check_name(text).map(|()| text.into())
}

pub(crate) fn owner(text: &str) -> Result<String, String> {
    Author::check_owner(text).map(|()| text.into())
}

/// It goes into a command that people paste, so it holds nothing that a shell would act on.
pub(crate) fn url(text: &str) -> Result<String, String> {
    let host =
        text.strip_prefix("https://").or(text.strip_prefix("http://")).map(|host| host.trim_end_matches('/'));
    let is_plain = |host: &&str| {
        !host.is_empty() && host.chars().all(|mark| mark.is_ascii_alphanumeric() || "-_.:[]".contains(mark))
    };
    host.filter(is_plain)
        .map(|_| text.trim_end_matches('/').into())
        .ok_or_else(|| "write it as https://HOST:PORT".into())
}

#[cfg(test)]
mod tests {
    use leapcount_methods::flags::count;

    use super::*;

    #[test]
    fn reads_times_and_sizes() {
        assert_eq!(
            ["90s", "1.5", "2h"].map(|text| time(text).unwrap().as_millis()),
            [90_000, 1500, 7_200_000]
        );
        assert_eq!(["512M", "1.5gib", "7"].map(|text| size(text).unwrap()), [512 << 20, 3 << 29, 7]);
        assert_eq!((count("1e8"), count("5,000"), share("0.5%")), (Ok(100_000_000), Ok(5000), Ok(0.005)));
        assert!(["", "0", "-1", "nan", "soon"].iter().all(|text| time(text).is_err()));
        assert!(["", "M", "-1G", "3X", "nan"].iter().all(|text| size(text).is_err()));
    }
}
