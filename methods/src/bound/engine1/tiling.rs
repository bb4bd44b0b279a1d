//! A bound's units: within a rung, the slices must be disjoint parts of the one subgraph that
//! the rung chose. Otherwise their sum could count a solution twice.

use super::units::Task;
use crate::bound::subgraph::{LAST_RUNG, Subgraph};
use crate::{Finding, TilingRule, Unit};

use crate::frontier::engine1::tiling::Slices;

pub(crate) struct Rungs {
    due: Option<u16>,
    current: Option<(Subgraph, Slices)>,
}

impl Rungs {
    pub(crate) fn new() -> Self {
        Self { due: Some(0), current: None }
    }
}

impl TilingRule for Rungs {
    fn add(&mut self, unit: &Unit, finding: Option<&Finding>) -> Result<(), String> {
        match (Task::from_unit(unit).ok_or("is not a bound's unit")?, &mut self.current) {
            (Task::Count(subgraph, slice), Some((chosen, slices))) if subgraph == *chosen => {
                slices.add(&slice.to_unit(), finding)
            }
            (Task::Choose(rung, _), _) if self.due == Some(rung) => {
                self.due = None;
                self.finish().map_err(|_| "follows a gap")?;
                let chosen = finding
                    .map(|finding| Subgraph::of(finding).ok_or("has a malformed outcome"))
                    .transpose()?;
                self.due =
                    chosen.as_ref().filter(|chosen| !chosen.is_whole() && rung < LAST_RUNG).map(|_| rung + 1);
                self.current = chosen.map(|chosen| (chosen, Slices::new(rung..rung + 1)));
                Ok(())
            }
            _ => Err("does not follow from the units before it".into()),
        }
    }

    fn finish(&mut self) -> Result<(), String> {
        self.current.iter_mut().try_for_each(|(_, slices)| slices.finish())?;
        self.due.map_or(Ok(()), |rung| Err(format!("rung {rung} is missing")))
    }
}
