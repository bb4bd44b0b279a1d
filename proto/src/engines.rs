//! Which jobs a worker can run. It says so in a header of each `Lease` call, such as
//! `leapcount-engines: dfs=1,frontier=2`, which a coordinator that does not know it ignores.

use std::collections::BTreeMap;

use leapcount_methods::{Job, methods};
use tonic::metadata::MetadataMap;

const HEADER: &str = "leapcount-engines";
/// Stands among the methods for the ability to read a cylinder or a torus.
const WRAP: &str = "wrap";
/// What a worker has if it is too old to say.
const FIRST_ENGINES: &str = "dfs=1,frontier=1,estimate=1,bound=1";

/// The methods that a program has, each with its latest engine. It has every earlier one too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Engines(BTreeMap<String, u32>);

impl Engines {
    /// This program's own.
    pub fn own() -> Self {
        let engines = methods().into_iter().map(|method| (method.name.into(), method.latest_engine));
        Self(engines.chain([(WRAP.into(), 1)]).collect())
    }

    /// Those of the worker that made a call. What a later version may add to the header is skipped.
    pub fn of_caller(metadata: &MetadataMap) -> Self {
        let text = metadata.get(HEADER).and_then(|value| value.to_str().ok()).unwrap_or(FIRST_ENGINES);
        let known = |entry: &str| {
            let (name, engine) = entry.split_once('=')?;
            let is_known = name == WRAP || leapcount_methods::method_named(name).is_some();
            is_known.then_some((name.into(), engine.parse().ok()?))
        };
        Self(text.split(',').filter_map(known).collect())
    }

    /// Whether the job's method and engine are among them, and its board can be read.
    pub fn can_run(&self, job: &Job) -> bool {
        self.0.get(job.method_name()).is_some_and(|&latest| job.settings().engine() <= latest)
            && (job.puzzle().board().wrap().is_none() || self.0.contains_key(WRAP))
    }

    pub(crate) fn add_to(&self, metadata: &mut MetadataMap) {
        let entries: Vec<String> = self.0.iter().map(|(name, engine)| format!("{name}={engine}")).collect();
        // Only an added method's name can be unfit for a header. Then the first engines are offered.
        if let Ok(value) = entries.join(",").parse() {
            metadata.insert(HEADER, value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_has_the_engines_that_it_names_or_else_the_first_ones() {
        let mut metadata = MetadataMap::new();
        assert_eq!(Engines::of_caller(&metadata).0["frontier"], 1);
        Engines::own().add_to(&mut metadata);
        assert_eq!(Engines::of_caller(&metadata), Engines::own());
        metadata.insert(HEADER, "frontier=7,later=1,gpu,dfs=x".parse().unwrap());
        assert_eq!(Engines::of_caller(&metadata).0, BTreeMap::from([("frontier".into(), 7)]));
    }
}
