//! What can be checked of a slice and its outcome without sweeping it.

use super::graph::Graph;
use super::network::Network;
use super::reduction::NoCycle;
use super::units::{Cut, Slice, Split};
use crate::{Finding, Rejection};

impl Slice {
    /// `None` unless the slice's cuts fit the network, and its order their graph.
    pub(crate) fn graph(&self, network: &Network) -> Option<Result<Graph, NoCycle>> {
        let (graph, order) = (Graph::of(network, &self.answers)?, &self.approach.order);
        graph.as_ref().map_or(order.is_empty(), |graph| graph.turns(order).is_some()).then_some(graph)
    }

    pub(crate) fn checked_splits(
        &self,
        network: &Network,
        finding: &Finding,
    ) -> Result<Vec<Split>, Rejection> {
        let splits =
            Split::all_of(finding).ok_or_else(|| Rejection::new("it is neither a count nor a cut"))?;
        let mut asked: Vec<&Cut> = self.answers.iter().map(|(cut, _)| cut).collect();
        asked.extend(splits.iter().map(|split| &split.cut));
        let are_new = (self.answers.len()..asked.len()).all(|index| !asked[..index].contains(&asked[index]));
        if !are_new || self.parts(&splits).iter().any(|part| part.graph(network).is_none()) {
            return Err(Rejection::new("its cuts or its orders do not fit its slice"));
        }
        // Each edge is used or not.
        if finding.count.bits() > network.edges.len() as u64 {
            return Err(Rejection::new("its count is impossible"));
        }
        Ok(splits)
    }
}
