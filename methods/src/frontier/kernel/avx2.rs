//! The inner loops with AVX2: eight counts of up to 32 bits are unpacked, found or packed at once.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::block_map::PLACES;
use super::instructions::{
    GROUP, Instructions, LANES, SET_BITS, SmallCounts, Work, pack_one_by_one, unpack_one_by_one,
};
use super::packed::{Block, Header, Packer};

/// Proof that the processor has AVX2, and the bit instructions that came with it.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }

    pub(super) fn run<T: Work>(self, work: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<T: Work>(work: T, avx2: Avx2) -> T::Output {
            work.run(avx2)
        }
        // SAFETY: `self` exists only if the processor has these features.
        unsafe { with_features(work, self) }
    }

    #[inline(always)]
    fn load(self, lanes: &[u32]) -> __m256i {
        // SAFETY: the processor has AVX2, and the slice is checked to hold a whole vector.
        unsafe { _mm256_loadu_si256(lanes[..LANES].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, lanes: &mut [u32], vector: __m256i) {
        // SAFETY: the processor has AVX2, and the slice is checked to hold a whole vector.
        unsafe { _mm256_storeu_si256(lanes[..LANES].as_mut_ptr().cast(), vector) }
    }

    /// The same sixteen bytes in both halves.
    #[inline(always)]
    fn twice(self, bytes: &[u8; 16]) -> __m256i {
        // SAFETY: the processor has AVX2, and the load reads the sixteen bytes.
        unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast())) }
    }

    /// The bits that the largest lane needs.
    #[inline(always)]
    fn bits_of_largest(self, vector: __m256i) -> u32 {
        // SAFETY: the processor has AVX2.
        let any = unsafe {
            let four = _mm_or_si128(_mm256_castsi256_si128(vector), _mm256_extracti128_si256::<1>(vector));
            _mm_cvtsi128_si64(_mm_or_si128(four, _mm_unpackhi_epi64(four, four))) as u64
        };
        u32::BITS - (any as u32 | (any >> 32) as u32).leading_zeros()
    }
}

/// By the bytes of an entry, from 1 to 4: the shuffles from four entries to four lanes, and back.
static SHUFFLES: [[[u8; 16]; 2]; 4] = {
    let mut shuffles = [[[0x80; 16]; 2]; 4];
    let mut stride = 1;
    while stride <= 4 {
        let mut byte = 0;
        while byte < 4 * stride {
            let in_lane = byte / stride * 4 + byte % stride;
            shuffles[stride - 1][0][in_lane] = byte as u8;
            shuffles[stride - 1][1][byte] = in_lane as u8;
            byte += 1;
        }
        stride += 1;
    }
    shuffles
};

impl Instructions for Avx2 {
    #[inline(always)]
    fn unpack(self, block: Block<'_>, list: &mut SmallCounts) {
        let (Header { entries, gap_bits, .. }, stride) = (block.header, block.header.entry_bytes());
        let Some([to_lanes, _]) = SHUFFLES.get(stride - 1) else {
            return unpack_one_by_one(block, list);
        };
        list.length = entries;
        assert!(list.length + LANES <= list.numbers.len() && entries * stride + 32 <= block.entries.len());
        // SAFETY: the processor has AVX2. The assertion leaves room for the last loads and stores,
        // which begin at or before the last entry.
        unsafe {
            let (to_lanes, gap_shift) = (self.twice(to_lanes), _mm256_set1_epi32(gap_bits as i32));
            let (gap_mask, one) = (_mm256_set1_epi32((1 << gap_bits) - 1), _mm256_set1_epi32(1));
            let mut place_before = _mm256_set1_epi32(-1);
            for index in (0..entries).step_by(LANES) {
                let bytes = block.entries.as_ptr().add(index * stride);
                let packed = _mm256_loadu2_m128i(bytes.add(4 * stride).cast(), bytes.cast());
                let lanes = _mm256_shuffle_epi8(packed, to_lanes);
                // Running sums of the steps: within each half, and then across.
                let steps = _mm256_add_epi32(_mm256_and_si256(lanes, gap_mask), one);
                let steps = _mm256_add_epi32(steps, _mm256_slli_si256::<4>(steps));
                let steps = _mm256_add_epi32(steps, _mm256_slli_si256::<8>(steps));
                let ends = _mm256_shuffle_epi32::<0xff>(steps);
                let steps = _mm256_add_epi32(steps, _mm256_permute2x128_si256::<0x08>(ends, ends));
                let places = _mm256_add_epi32(steps, place_before);
                let whole = _mm256_add_epi32(ends, _mm256_permute2x128_si256::<0x01>(ends, ends));
                place_before = _mm256_add_epi32(place_before, whole);

                _mm256_storeu_si256(list.numbers.as_mut_ptr().add(index).cast(), places);
                _mm256_storeu_si256(
                    list.counts.as_mut_ptr().add(index).cast(),
                    _mm256_srlv_epi32(lanes, gap_shift),
                );
            }
        }
    }

    #[inline(always)]
    fn take_sums(self, sums: &mut [[u32; LANES]], list: &mut SmallCounts) {
        assert!(sums.len() * LANES <= PLACES);
        let mut found = 0;
        // SAFETY: the processor has AVX2, and a list has room for more than all the sums.
        unsafe {
            let zero = _mm256_setzero_si256();
            // All loads come before the stores, whose addresses wait for them: see `add_list`.
            for (index, group) in sums.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let vectors =
                    [self.load(&group[0]), self.load(&group[1]), self.load(&group[2]), self.load(&group[3])];
                let any = _mm256_or_si256(
                    _mm256_or_si256(vectors[0], vectors[1]),
                    _mm256_or_si256(vectors[2], vectors[3]),
                );
                if _mm256_testz_si256(any, any) == 1 {
                    continue;
                }
                let mut kept = [(zero, 0); 4];
                for (kept, &vector) in kept.iter_mut().zip(&vectors) {
                    let bits =
                        !_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(vector, zero))) as u8;
                    *kept = (
                        _mm256_cvtepu8_epi32(_mm_loadl_epi64(SET_BITS[usize::from(bits)].as_ptr().cast())),
                        bits.count_ones(),
                    );
                }
                for (quarter, ((lanes, count), vector)) in kept.into_iter().zip(vectors).enumerate() {
                    let numbers =
                        _mm256_add_epi32(lanes, _mm256_set1_epi32((index * GROUP + quarter * LANES) as i32));
                    _mm256_storeu_si256(list.numbers.as_mut_ptr().add(found).cast(), numbers);
                    _mm256_storeu_si256(
                        list.counts.as_mut_ptr().add(found).cast(),
                        _mm256_permutevar8x32_epi32(vector, lanes),
                    );
                    self.store(&mut group[quarter], zero);
                    found += count as usize;
                }
            }
        }
        list.length = found;
    }

    #[inline(always)]
    fn pack(self, list: &mut SmallCounts, out: &mut Packer) -> u32 {
        let entries = list.length;
        // SAFETY: the processor has AVX2. Each store's sixteen bytes are checked to be there.
        unsafe {
            let (lane_numbers, one) = (_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(1));
            let lane_before = _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6);
            let (mut any_gap, mut any_count) = (_mm256_setzero_si256(), _mm256_setzero_si256());
            let mut turned_before = _mm256_set1_epi32(-1);
            // The gaps go to the list's second half.
            for index in (0..entries).step_by(LANES) {
                let is_entry = _mm256_cmpgt_epi32(_mm256_set1_epi32((entries - index) as i32), lane_numbers);
                let places = self.load(&list.numbers[index..]);
                let turned = _mm256_permutevar8x32_epi32(places, lane_before);
                let gaps = _mm256_sub_epi32(
                    _mm256_sub_epi32(places, _mm256_blend_epi32::<1>(turned, turned_before)),
                    one,
                );
                turned_before = turned;
                self.store(&mut list.numbers[PLACES + index..], gaps);
                any_gap = _mm256_or_si256(any_gap, _mm256_and_si256(gaps, is_entry));
                any_count =
                    _mm256_or_si256(any_count, _mm256_and_si256(self.load(&list.counts[index..]), is_entry));
            }
            let header = Header::new(entries, self.bits_of_largest(any_gap), self.bits_of_largest(any_count));
            let stride = header.entry_bytes();
            let Some([_, to_entries]) = SHUFFLES.get(stride - 1) else { return pack_one_by_one(list, out) };
            let (to_entries, gap_shift) = (self.twice(to_entries), _mm256_set1_epi32(header.gap_bits as i32));
            let bytes = out.append_block(header);
            for index in (0..entries).step_by(LANES) {
                let counts = _mm256_sllv_epi32(self.load(&list.counts[index..]), gap_shift);
                let packed = _mm256_shuffle_epi8(
                    _mm256_or_si256(self.load(&list.numbers[PLACES + index..]), counts),
                    to_entries,
                );
                let bytes = &mut bytes[index * stride..][..4 * stride + 16];
                _mm_storeu_si128(bytes.as_mut_ptr().cast(), _mm256_castsi256_si128(packed));
                _mm_storeu_si128(
                    bytes[4 * stride..].as_mut_ptr().cast(),
                    _mm256_extracti128_si256::<1>(packed),
                );
            }
            header.count_bits
        }
    }

    #[inline(always)]
    fn bits(self, marks: &[u8; GROUP]) -> u32 {
        // SAFETY: the processor has AVX2, and the load reads the 32 marks.
        unsafe { _mm256_movemask_epi8(_mm256_loadu_si256(marks.as_ptr().cast())) as u32 }
    }
}
