use std::collections::BTreeMap;
use std::convert::Infallible;

use blake3::Hash;
use leapcount_engine::dfs_settings;
use leapcount_ledger::{RootBuilder, RootIndex};
use leapcount_shared::{Job, Puzzle, UnitKey};

type Leaves = BTreeMap<UnitKey, Hash>;

fn built(mut builder: RootBuilder, leaves: &Leaves) -> RootBuilder {
    leaves.iter().for_each(|(key, &checksum)| builder.add(key, checksum));
    builder
}

fn root(index: &mut RootIndex, leaves: &Leaves) -> Hash {
    let range = |from: &UnitKey, until: Option<&UnitKey>| {
        let inside = leaves.range(from..).take_while(|(key, _)| until.is_none_or(|until| *key < until));
        Ok::<_, Infallible>(inside.map(|(_, &hash)| hash).collect())
    };
    index.root(range).unwrap()
}

#[test]
fn the_incremental_root_is_the_streamed_root_in_any_order_and_across_restarts() {
    let job = Job::new(Puzzle::default(), dfs_settings(None));
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut leaves, mut index, mut seen) = (Leaves::new(), RootIndex::new(&job), Vec::new());
    for batch in [0, 1, 1, 30, 500, 1, 3, 40_000, 1, 200, 2000] {
        for _ in 0..batch {
            let key = UnitKey((0..rng.usize(1..5)).map(|_| rng.u8(..)).collect());
            index.insert(&key);
            leaves.insert(key, blake3::hash(&rng.u64(..).to_le_bytes()));
        }
        let streamed = built(RootBuilder::new(&job), &leaves).into_root();
        assert_eq!(root(&mut index, &leaves), streamed);
        assert!(!seen.contains(&streamed));
        seen.push(streamed);
        if rng.bool() {
            index = built(RootBuilder::indexing(&job), &leaves).into_index().unwrap();
        }
    }
    let other = Job::new(Puzzle::default(), dfs_settings(Some(5)));
    assert!(!seen.contains(&built(RootBuilder::new(&other), &leaves).into_root()));
}
