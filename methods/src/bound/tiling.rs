//! Within a rung, the slices must be disjoint parts of the terms of the one subgraph that the rung
//! chose. Otherwise their sum could count a solution twice.

use super::units::{Chosen, RungUnit, last_rung};
use crate::slicing::tiling::EveryAnswer;
use crate::{Finding, TilingRule, Unit};

pub(super) struct EveryRung {
    due: Option<u16>,
    last: u16,
    /// The rung whose slices are being read, and the moves that it leaves out.
    current: Option<(u16, Vec<u8>, EveryAnswer)>,
}

impl EveryRung {
    pub(super) fn new(unit_bytes: u64) -> Self {
        Self { due: Some(0), last: last_rung(unit_bytes), current: None }
    }
}

impl TilingRule for EveryRung {
    fn add(&mut self, unit: &Unit, finding: Option<&Finding>) -> Result<(), String> {
        match (RungUnit::from_unit(unit).ok_or("is not a bound's unit")?, &mut self.current) {
            (RungUnit::Count(rung, subgraph, slice), Some((own, left_out, slices)))
                if (rung, &subgraph.left_out) == (*own, &*left_out) =>
            {
                slices.add(&slice.to_unit(), finding)
            }
            (RungUnit::Choose(rung, _), _) if self.due == Some(rung) => {
                self.due = None;
                self.finish().map_err(|_| "follows a gap")?;
                self.current = None;
                if let Some(finding) = finding {
                    let Chosen { subgraph, orders } = Chosen::of(finding).ok_or("has a malformed outcome")?;
                    self.due = (!subgraph.is_whole() && rung < self.last).then_some(rung + 1);
                    self.current = Some((rung, subgraph.left_out, EveryAnswer::new(0..orders.len() as u16)));
                }
                Ok(())
            }
            _ => Err("does not follow from the units before it".into()),
        }
    }

    fn finish(&mut self) -> Result<(), String> {
        self.current.iter_mut().try_for_each(|(_, _, slices)| slices.finish())?;
        self.due.map_or(Ok(()), |rung| Err(format!("rung {rung} is missing")))
    }
}
