//! Where each state of a layer lies in its array.
//!
//! Each vertex with several values is an *axis*. The innermost few are the *lanes*: no step touches
//! them for a while, so steps add whole *rows* of that many counts. Each used edge adds 2 to the sum
//! of all values, so one axis of two values follows from the others. It is *hidden*, which halves the array.

use crate::slicing::Vertex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Axis {
    pub(super) vertex: Vertex,
    pub(super) size: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Layout {
    /// The outermost first, here and in the lanes.
    pub(super) rows: Vec<Axis>,
    pub(super) lanes: Vec<Axis>,
    pub(super) hidden: Option<Axis>,
}

impl Layout {
    pub(super) fn states(&self) -> usize {
        size(&self.rows).saturating_mul(size(&self.lanes))
    }

    /// The axes that no step may touch.
    pub(super) fn resting(&self) -> impl Iterator<Item = Axis> {
        self.lanes.iter().copied().chain(self.hidden)
    }
}

pub(super) fn size(axes: &[Axis]) -> usize {
    axes.iter().fold(1, |size: usize, axis| size.saturating_mul(axis.size))
}

/// Each axis with its stride, in an array of just these axes.
pub(super) fn with_strides(axes: &[Axis]) -> Vec<(Axis, usize)> {
    axes.iter().enumerate().map(|(index, &axis)| (axis, size(&axes[index + 1..]))).collect()
}

/// Zero for a vertex that is not among the axes.
pub(super) fn stride_of(axes: &[(Axis, usize)], vertex: Vertex) -> usize {
    axes.iter().find(|(axis, _)| axis.vertex == vertex).map_or(0, |&(_, stride)| stride)
}

/// The offset of every combination of these axes' values, with the last changing fastest.
pub(super) fn offsets(axes: &[(Axis, usize)]) -> Vec<usize> {
    axes.iter().fold(vec![0], |offsets, &(axis, stride)| {
        offsets
            .into_iter()
            .flat_map(|offset| (0..axis.size).map(move |digit| offset + digit * stride))
            .collect()
    })
}

/// The same offsets in two short lists, whose sums they are.
pub(super) fn split_offsets(axes: &[(Axis, usize)]) -> [Vec<usize>; 2] {
    let (outer, inner) = axes.split_at(axes.len() / 2);
    [offsets(outer), offsets(inner)]
}
