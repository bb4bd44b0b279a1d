//! The ledger root: a Merkle tree over the checksums of finished units, in key order.
//!
//! A key's own hash decides whether it begins a node, so the tree's shape depends on the set of
//! keys alone, and a new unit changes about 32 hashes in each tier.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};

use blake3::{Hash, Hasher};
use leapcount_shared::{Job, UnitKey};

const TIERS: usize = 4;
const FAN_OUT_BITS: u32 = 5;

/// The number of tiers in which a key begins a node. The empty key begins each tier.
fn height(key: &UnitKey) -> usize {
    let first_bytes = *blake3::hash(&key.0).as_bytes().first_chunk().expect("a hash has 32 bytes");
    TIERS.min((u32::from_be_bytes(first_bytes).leading_zeros() / FAN_OUT_BITS) as usize)
}

fn node_hasher(tier: usize) -> Hasher {
    let mut hasher = Hasher::new_derive_key("leapcount ledger node 1");
    hasher.update(&[tier as u8]);
    hasher
}

fn root_hasher(job: Hash) -> Hasher {
    let mut hasher = Hasher::new_derive_key("leapcount ledger root 1");
    hasher.update(job.as_bytes());
    hasher
}

fn finish(mut hasher: Hasher, children: impl IntoIterator<Item = Hash>) -> Hash {
    for child in children {
        hasher.update(child.as_bytes());
    }
    hasher.finalize()
}

/// Computes a root from units in key order.
pub struct RootBuilder {
    open_nodes: [(UnitKey, Hasher); TIERS],
    root: Hasher,
    index: Option<RootIndex>,
}

impl RootBuilder {
    /// Works in constant memory.
    pub fn new(job: &Job) -> Self {
        let open_nodes = std::array::from_fn(|tier| (UnitKey::default(), node_hasher(tier)));
        Self { open_nodes, root: root_hasher(job.hash()), index: None }
    }

    /// Also keeps the inner nodes, for [`Self::into_index`].
    pub fn indexing(job: &Job) -> Self {
        Self { index: Some(RootIndex::new(job)), ..Self::new(job) }
    }

    /// Takes the next finished unit.
    pub fn add(&mut self, key: &UnitKey, checksum: Hash) {
        self.close_nodes(height(key), key);
        self.open_nodes[0].1.update(checksum.as_bytes());
    }

    /// The root over all that was added.
    pub fn into_root(mut self) -> Hash {
        self.close_nodes(TIERS, &UnitKey::default());
        self.root.finalize()
    }

    /// `None` unless it began with [`Self::indexing`].
    pub fn into_index(mut self) -> Option<RootIndex> {
        self.close_nodes(TIERS, &UnitKey::default());
        self.index.map(|index| RootIndex { stale: Default::default(), ..index })
    }

    fn close_nodes(&mut self, tiers: usize, next_key: &UnitKey) {
        for tier in 0..tiers {
            let (key, hasher) =
                std::mem::replace(&mut self.open_nodes[tier], (next_key.clone(), node_hasher(tier)));
            let hash = hasher.finalize();
            self.open_nodes
                .get_mut(tier + 1)
                .map_or(&mut self.root, |(_, parent)| parent)
                .update(hash.as_bytes());
            if let Some(index) = &mut self.index {
                index.tiers[tier].insert(key, hash);
            }
        }
    }
}

/// Keeps a root up to date. It holds only the inner nodes, about one for 31 units.
pub struct RootIndex {
    job: Hash,
    tiers: [BTreeMap<UnitKey, Hash>; TIERS],
    stale: [BTreeSet<UnitKey>; TIERS],
}

impl RootIndex {
    const UNKNOWN: Hash = Hash::from_bytes([0; 32]);

    /// The index of a job with no finished unit.
    pub fn new(job: &Job) -> Self {
        Self {
            job: job.hash(),
            tiers: std::array::from_fn(|_| [(UnitKey::default(), Self::UNKNOWN)].into()),
            stale: std::array::from_fn(|_| [UnitKey::default()].into()),
        }
    }

    /// Notes that a unit now has an outcome, or another one.
    pub fn insert(&mut self, key: &UnitKey) {
        let height = height(key);
        for (tier, (nodes, stale)) in self.tiers.iter_mut().zip(&mut self.stale).enumerate() {
            stale.extend(nodes.range(..key).next_back().map(|(before, _)| before.clone()));
            if tier < height {
                nodes.insert(key.clone(), Self::UNKNOWN);
                stale.insert(key.clone());
            }
        }
    }

    /// `checksums` lists the finished units from one key up to another, or to the end.
    pub fn root<Error>(
        &mut self,
        mut checksums: impl FnMut(&UnitKey, Option<&UnitKey>) -> Result<Vec<Hash>, Error>,
    ) -> Result<Hash, Error> {
        for tier in 0..TIERS {
            while let Some(key) = self.stale[tier].first() {
                let next = self.tiers[tier].range((Excluded(key), Unbounded)).next().map(|(next, _)| next);
                let children = match tier.checked_sub(1) {
                    None => checksums(key, next)?,
                    Some(below) => {
                        let nodes =
                            self.tiers[below].range(key..).take_while(|&(child, _)| Some(child) != next);
                        nodes.map(|(_, &hash)| hash).collect()
                    }
                };
                self.tiers[tier].insert(key.clone(), finish(node_hasher(tier), children));
                self.stale[tier].pop_first();
            }
        }
        Ok(finish(root_hasher(self.job), self.tiers[TIERS - 1].values().copied()))
    }
}
