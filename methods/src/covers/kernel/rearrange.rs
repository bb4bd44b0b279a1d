//! Copies a layer into another layout.

use super::layout::{Axis, Layout, offsets, size, stride_of, with_strides};

/// The innermost axes of the new layout, up to this many states, are copied by one table.
const TABLE_STATES: usize = 2048;

pub(super) struct Rearrangement {
    /// For each block of the new layer: where its source begins, and the parity of its digits.
    blocks: [Vec<(usize, usize)>; 2],
    /// By the block's parity: the source of each state in it, or `None` if its parity is impossible.
    tables: [Vec<Option<u32>>; 2],
}

impl Rearrangement {
    pub(super) fn new(from: &Layout, to: &Layout, is_odd: bool) -> Self {
        let sources = with_strides(&[&from.rows[..], &from.lanes].concat());
        let places = |axes: &[Axis]| -> Vec<(usize, usize)> {
            let strides: Vec<_> = axes.iter().map(|&axis| (axis, stride_of(&sources, axis.vertex))).collect();
            let digit_sums = offsets(&axes.iter().map(|&axis| (axis, 1)).collect::<Vec<_>>());
            offsets(&strides).into_iter().zip(digit_sums).collect()
        };
        let axes = [&to.rows[..], &to.lanes].concat();
        let first_inner = (0..=axes.len()).find(|&first| size(&axes[first..]) <= TABLE_STATES);
        let (outer, inner) = axes.split_at(first_inner.expect("no axes have one state"));
        let table = |block_parity: usize| {
            let source =
                |(offset, digits): (usize, usize)| match (block_parity + digits + usize::from(is_odd)) % 2 {
                    0 => Some(offset as u32),
                    _ => to.hidden.map(|hidden| (offset + stride_of(&sources, hidden.vertex)) as u32),
                };
            places(inner).into_iter().map(source).collect()
        };
        let (outermost, middle) = outer.split_at(outer.len() / 2);
        Self { blocks: [places(outermost), places(middle)], tables: [table(0), table(1)] }
    }

    pub(super) fn run(&self, source: &[u64], target: &mut [u64]) {
        let mut blocks = target.chunks_exact_mut(self.tables[0].len());
        for (outer_offset, outer_digits) in &self.blocks[0] {
            for ((offset, digits), block) in self.blocks[1].iter().zip(&mut blocks) {
                let source = &source[outer_offset + offset..];
                for (count, from) in block.iter_mut().zip(&self.tables[(outer_digits + digits) % 2]) {
                    *count = from.map_or(0, |from| source[from as usize]);
                }
            }
        }
    }
}
