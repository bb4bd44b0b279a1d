//! Sums a DFS job's outcomes.

use leapcount_shared::dfs::{Interval, Term};
use leapcount_shared::{Finding, Totals, Unit};
use num_bigint::BigUint;

use crate::burnside::GroupOrders;
use crate::{Inconsistent, Merger};

pub(super) struct DfsMerger {
    orders: GroupOrders,
    solutions: BigUint,
    fixed: BigUint,
}

impl DfsMerger {
    pub(super) fn new(orders: GroupOrders) -> Self {
        Self { orders, solutions: BigUint::ZERO, fixed: BigUint::ZERO }
    }
}

impl Merger for DfsMerger {
    fn add(&mut self, unit: &Unit, finding: &Finding) {
        let trunk = Interval::from_unit(unit).expect("the unit was checked").trunk;
        let sum = match trunk.term {
            Term::All(_) => &mut self.solutions,
            Term::FixedBy(_) => &mut self.fixed,
        };
        *sum += &finding.count * trunk.weight;
    }

    fn totals_so_far(&self) -> Totals {
        Totals::Exact(self.orders.partial_totals(&self.solutions))
    }

    fn final_totals(&self) -> Result<Totals, Inconsistent> {
        self.orders.totals(&self.solutions, &self.fixed).map(Totals::Exact)
    }
}
