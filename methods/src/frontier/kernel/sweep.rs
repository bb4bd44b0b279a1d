//! Counts the cycles of one graph, layer by layer, within a limit on memory.
//!
//! A step fills the next layer's chunks in *waves*, and after each wave frees the chunks that no
//! later wave reads. If a wave does not fit, the sweep asks a cut about a vertex that the step does
//! not touch, goes on with the answer that holds the most counts, and drops the others, which become
//! new slices. The waves depend on no machine, so neither does that choice.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;

use super::adder::Adder;
use super::completable::{Completable, last_layers};
use super::holes::Holes;
use super::instructions::{Portable, Work};
use super::layer::{Chunk, FillChunk, Layer, Workspace};
use super::layout::{Axis, Layout, PLACE_BITS, Schedule, TWIST};
use super::packed::{Header, Packer};
use super::transitions::Transitions;
use crate::Crew;
use crate::slicing::units::Cut;
use crate::slicing::{Graph, Link, Vertex};

/// A wave reads about this share of the memory. Smaller waves free memory sooner, and larger ones
/// keep threads busier.
const WAVES_IN_MEMORY: f64 = 24.0;
/// About how many times as many bytes a chunk has if one of its axes is a tip.
const TIP_WEIGHT: f64 = 2.5;
/// Chunks are divided down to this many patterns, or fewer in a very small memory.
const SMALL_CHUNK_PATTERNS: u64 = 2048;
const SMALL_CHUNKS_IN_MEMORY: u64 = 4096;
/// The bits of completable patterns take at most this share of the memory.
const COMPLETABLE_SHARE: u64 = 16;
/// The threads' largest arrays take at most this share of the memory, unless that would be too little
/// to add 12 tips in. They lie outside the limit, in the reserve that a worker keeps.
const ADDERS_SHARE: u64 = 12;
const LEAST_ADDER_BYTES: u64 = 1 << 19;
/// Between chunks, the threads keep at most this share of it to pack in.
const PACKERS_SHARE: u64 = 48;

pub(crate) struct Swept {
    /// The cycles that give all the answers below.
    pub(super) count: BigUint,
    /// The cuts that made the sweep fit, each with the answer that it went on with.
    pub(super) answers: Vec<(Cut, u8)>,
    /// The counts that were not zero, in all layers.
    pub(super) entries: u64,
    /// The most that it held at once, which is within its limit.
    pub(crate) peak_bytes: u64,
    pub(crate) largest_layer: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Unswept {
    Cancelled,
    /// It does not fit, and has no vertex to cut at in the middle of the step.
    TooLarge,
    /// A trial came to a layer of its size, after the vertex of this turn.
    Reached {
        turn: usize,
        bytes: u64,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) most_bytes: u64,
    /// For a trial, which stops at the first layer that is this large.
    pub(super) trial_bytes: Option<u64>,
    pub(super) may_use_vectors: bool,
}

/// `on_turn` hears of each vertex of the order that is done.
pub(super) fn sweep(
    graph: &Graph,
    order: &[Vertex],
    limits: Limits,
    on_turn: &dyn Fn(usize),
    crew: Crew<'_>,
) -> Result<Swept, Unswept> {
    let Limits { most_bytes, trial_bytes, may_use_vectors } = limits;
    let small_chunk = SMALL_CHUNK_PATTERNS.min(most_bytes / SMALL_CHUNKS_IN_MEMORY) as usize;
    let schedule = Schedule::new(graph, order, small_chunk).ok_or(Unswept::TooLarge)?;
    // A trial stops long before the layers that this would prune.
    let completable_bytes = if trial_bytes.is_some() { 0 } else { most_bytes / COMPLETABLE_SHARE };
    let mut sweep = Sweep {
        graph,
        schedule: &schedule,
        completable: last_layers(&schedule, graph.is_twisted, completable_bytes, crew),
        most_bytes,
        may_use_vectors,
        crew,
        workspaces: Mutex::default(),
        holes: Holes::within(most_bytes),
        swept: Swept {
            count: BigUint::ZERO,
            answers: Vec::new(),
            entries: 0,
            peak_bytes: 0,
            largest_layer: 0,
        },
    };
    let mut layer = first_layer(&schedule.layouts[0]);
    for (index, step) in schedule.steps.iter().enumerate() {
        layer = sweep.step(index, layer)?;
        let (turn, bytes) = (schedule.turns[usize::from(step.vertex)], layer.memory());
        if bytes == 0 {
            return Ok(sweep.swept);
        }
        if trial_bytes.is_some_and(|trial_bytes| bytes >= trial_bytes) {
            return Err(Unswept::Reached { turn, bytes });
        }
        sweep.swept.largest_layer = sweep.swept.largest_layer.max(bytes);
        on_turn(turn);
    }
    let last = &schedule.layouts[schedule.steps.len()];
    let count = only_count(&layer, last.axis(TWIST).map_or(0, |axis| axis.offset(graph.is_twisted.into())));
    Ok(Swept { count, ..sweep.swept })
}

/// There is one way to have chosen nothing.
fn first_layer(layout: &Layout) -> Layer {
    let mut one = Packer::default();
    one.push(&Header::new(1, 0, 1).to_bytes());
    one.push(&[1]);
    Layer(vec![Chunk::with_first(one, layout.chunk_patterns)])
}

/// The count of a pattern with no tips.
fn only_count(layer: &Layer, index: u64) -> BigUint {
    let Some(block) = layer.counts(index).and_then(|counts| counts.blocks(0).next()) else {
        return BigUint::ZERO;
    };
    let words = 0..block.header.count_bits.div_ceil(u64::BITS) as usize;
    BigUint::from_bytes_le(
        &words.flat_map(|word| block.count_word(0, word).to_le_bytes()).collect::<Vec<u8>>(),
    )
}

/// With `may_use_vectors`, it takes the best instructions that this processor has.
fn run<T: Work>(work: T, may_use_vectors: bool) -> T::Output {
    match may_use_vectors {
        #[cfg(target_arch = "x86_64")]
        true if let Some(avx2) = super::avx2::Avx2::detect() => avx2.run(work),
        _ => work.run(Portable),
    }
}

struct Sweep<'a> {
    graph: &'a Graph,
    schedule: &'a Schedule,
    /// For the layers to come, or the last of them. The next layer's is last.
    completable: Vec<Completable>,
    most_bytes: u64,
    may_use_vectors: bool,
    crew: Crew<'a>,
    workspaces: Mutex<Vec<Workspace>>,
    holes: Holes,
    swept: Swept,
}

/// The two layers of a step that is under way.
struct Layers<'a> {
    before: Layer,
    after: Layer,
    layout_before: &'a Layout,
    layout_after: &'a Layout,
    /// For each chunk after the step, whether it is still to be filled.
    is_due: Vec<bool>,
}

impl<'a> Sweep<'a> {
    fn step(&mut self, index: usize, before: Layer) -> Result<Layer, Unswept> {
        let (layout_before, layout_after) =
            (&self.schedule.layouts[index], &self.schedule.layouts[index + 1]);
        let transitions = Transitions::of(self.schedule, index);
        let has_completable = self.completable.len() == self.schedule.steps.len() - index;
        let completable = self.completable.pop_if(|_| has_completable);
        let reserved: u64 = self.completable.iter().chain(&completable).map(Completable::memory).sum();
        let waves = waves(layout_after, before.memory() as f64 * WAVES_IN_MEMORY / self.most_bytes as f64);
        let last_readers = last_readers(layout_before, layout_after);
        let after = Layer((0..layout_after.chunks).map(|_| Chunk::default()).collect());
        let mut layers =
            Layers { before, after, layout_before, layout_after, is_due: vec![true; layout_after.chunks] };
        let mut last_wave_bytes = layers.before.memory() / waves.len() as u64;
        for wave in waves {
            loop {
                let due: Vec<usize> = wave.iter().copied().filter(|&chunk| layers.is_due[chunk]).collect();
                let held = reserved + layers.before.memory() + layers.after.memory();
                let room = self.most_bytes.saturating_sub(held);
                self.holes.make_room_for(held + last_wave_bytes);
                let filled = self.fill(&due, &layers, &transitions, completable.as_ref(), room);
                if self.crew.is_cancelled() {
                    return Err(Unswept::Cancelled);
                }
                let Some(filled) = filled else {
                    self.cut_down(index, &mut layers)?;
                    self.holes.add(self.most_bytes);
                    continue;
                };
                last_wave_bytes = filled.iter().map(|(chunk, _)| chunk.memory()).sum();
                self.swept.peak_bytes = self.swept.peak_bytes.max(held + last_wave_bytes);
                for (number, (chunk, entries)) in due.into_iter().zip(filled) {
                    (layers.after.0[number], layers.is_due[number]) = (chunk, false);
                    self.swept.entries += entries;
                }
                break;
            }
            let last = wave.into_iter().max().unwrap_or(0);
            for (chunk, _) in
                layers.before.0.iter_mut().zip(&last_readers).filter(|&(_, &reader)| reader <= last)
            {
                self.holes.add(std::mem::take(chunk).memory());
            }
        }
        Ok(layers.after)
    }

    /// Each chunk with its number of counts, or `None` if together they need more than `room`.
    fn fill(
        &self,
        due: &[usize],
        layers: &Layers<'_>,
        transitions: &Transitions<'_>,
        completable: Option<&Completable>,
        room: u64,
    ) -> Option<Vec<(Chunk, u64)>> {
        let used = AtomicU64::new(0);
        let most_kept = self.most_bytes / PACKERS_SHARE / self.crew.threads.get() as u64;
        let filled = self.crew.map(due.into(), |chunk| {
            if used.load(Ordering::Relaxed) > room {
                return None;
            }
            let mut workspace = self.take_workspace();
            let patterns = layers.layout_after.chunk_patterns;
            let work = FillChunk {
                before: &layers.before,
                transitions,
                completable,
                chunk,
                patterns,
                room,
                used: &used,
                most_kept,
                workspace: &mut workspace,
            };
            let chunk = run(work, self.may_use_vectors);
            let entries = std::mem::take(&mut workspace.entries);
            workspace.packer.keep_at_most(most_kept);
            self.workspaces.lock().expect("no thread panics under this lock").push(workspace);
            if chunk.is_none() {
                used.fetch_max(room + 1, Ordering::Relaxed);
            }
            Some((chunk?, entries))
        });
        filled.into_iter().collect::<Option<_>>().filter(|_| used.into_inner() <= room)
    }

    fn take_workspace(&self) -> Workspace {
        let kept = self.workspaces.lock().expect("no thread panics under this lock").pop();
        let adder_bytes =
            (self.most_bytes / ADDERS_SHARE / self.crew.threads.get() as u64).max(LEAST_ADDER_BYTES);
        kept.unwrap_or_else(|| Workspace {
            adder: Adder::new(adder_bytes.try_into().unwrap_or(usize::MAX)),
            packer: Packer::default(),
            entries: 0,
        })
    }

    /// Keeps only the counts that have one value on an axis that names chunks in both layers.
    fn cut_down(&mut self, index: usize, layers: &mut Layers<'_>) -> Result<(), Unswept> {
        let Layers { before, after, layout_before, layout_after, is_due } = layers;
        for new in layout_after.axes[..layout_after.chunk_axes].iter().filter(|axis| axis.vertex != TWIST) {
            let Some(old) = layout_before.chunk_axis(new.vertex) else { continue };
            let mut bytes = [0; 3];
            for (axis, layer) in [(old, &*before), (new, &*after)] {
                for (number, chunk) in layer.0.iter().enumerate() {
                    bytes[usize::from(axis.value_in(number))] += chunk.memory();
                }
            }
            if bytes.iter().filter(|&&bytes| bytes > 0).count() < 2 {
                continue;
            }
            let kept = (0..3).max_by_key(|&value| bytes[usize::from(value)]).expect("there are three values");
            for (axis, layer) in [(old, &mut *before), (new, &mut *after)] {
                for (_, chunk) in
                    layer.0.iter_mut().enumerate().filter(|(number, _)| axis.value_in(*number) != kept)
                {
                    *chunk = Chunk::default();
                }
            }
            is_due
                .iter_mut()
                .enumerate()
                .for_each(|(number, is_due)| *is_due &= new.value_in(number) == kept);
            let answer = self.answer_for(index, new.vertex, kept);
            self.swept.answers.push(answer);
            return Ok(());
        }
        Err(Unswept::TooLarge)
    }

    /// The cut and the answer that say: before this step, the vertex has `chosen` edges.
    fn answer_for(&self, index: usize, vertex: Vertex, chosen: u8) -> (Cut, u8) {
        let is_own = |link: &&Link| self.graph.links_of(vertex).iter().any(|own| own.edge == link.edge);
        let decided: Vec<&Link> =
            self.schedule.steps[..index].iter().flat_map(|step| &step.links).filter(is_own).collect();
        // An earlier cut of this sweep has already answered for some of them.
        let origin = self.graph.origin(vertex);
        let was_here = |(cut, _): &&(Cut, u8)| {
            cut.vertex == origin && decided.iter().any(|link| link.edge == cut.edges[0])
        };
        let earlier: Vec<&(Cut, u8)> = self.swept.answers.iter().filter(was_here).collect();
        let is_new =
            |link: &&&Link| !link.is_forced && earlier.iter().all(|(cut, _)| !cut.edges.contains(&link.edge));
        let known = decided.iter().filter(|link| link.is_forced).count() as u8
            + earlier.iter().map(|(_, answer)| answer).sum::<u8>();
        (self.graph.cut(vertex, decided.iter().filter(is_new).map(|link| link.edge)), chosen - known)
    }
}

/// Divides a layer's chunks, in order, into about this many waves of equal work. Within a wave the
/// largest come first, so that the threads finish together.
fn waves(layout: &Layout, wanted: f64) -> Vec<Vec<usize>> {
    let weights = layout.axes[..layout.chunk_axes].iter().fold(vec![1.0], |weights: Vec<f64>, axis| {
        let factor = |value| if axis.is_tip(value) { TIP_WEIGHT } else { 1.0 };
        weights
            .iter()
            .flat_map(|weight| axis.values.clone().map(move |value| weight * factor(value)))
            .collect()
    });
    let wave_weight = weights.iter().sum::<f64>() / wanted;
    let (mut waves, mut weight) = (Vec::<Vec<usize>>::new(), 0.0);
    for (chunk, own) in weights.iter().enumerate() {
        match waves.last_mut().filter(|_| weight + own <= wave_weight) {
            Some(wave) => wave.push(chunk),
            None => {
                waves.push(vec![chunk]);
                weight = 0.0;
            }
        }
        weight += own;
    }
    waves.iter_mut().for_each(|wave| wave.sort_by(|&a, &b| weights[b].total_cmp(&weights[a])));
    waves
}

/// For each chunk before a step, the last chunk after it that may read it: the one that agrees with
/// it on the axes that they share, and has the highest value on the others.
fn last_readers(before: &Layout, after: &Layout) -> Vec<usize> {
    let shortfall = |axis: &Axis, value: u8| {
        after
            .chunk_axis(axis.vertex)
            .map_or(0, |new| ((new.offset(*new.values.end()) - new.offset(value)) >> PLACE_BITS) as usize)
    };
    before.axes[..before.chunk_axes].iter().fold(vec![after.chunks - 1], |readers, axis| {
        let shortfalls: Vec<usize> = axis.values.clone().map(|value| shortfall(axis, value)).collect();
        readers.iter().flat_map(|reader| shortfalls.iter().map(move |shortfall| reader - shortfall)).collect()
    })
}
