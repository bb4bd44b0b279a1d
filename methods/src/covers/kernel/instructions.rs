//! What a pass takes from the processor at hand. With AVX2 it is the same code, compiled again. It waits
//! mostly for memory, so AVX-512 measures no faster.

use super::pass::Pass;

#[allow(unsafe_code)]
pub(super) fn run_pass(pass: &Pass, source: &[u64], target: &mut [u64], room: &mut [u64]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(pass: &Pass, source: &[u64], target: &mut [u64], room: &mut [u64]) -> u64 {
            pass.run(source, target, room)
        }
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2(pass, source, target, room) };
    }
    pass.run(source, target, room)
}
