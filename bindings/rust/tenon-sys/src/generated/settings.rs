// Generated from bindings/api; do not edit.

//! What a device may use, and what it has used.

use crate::*;

/// A setting. `grad`, `math` and `conv_kernel` belong to each scope, and the rest to the device.
pub type tn_option = i32;
/// 1, or 0 to record no history.
pub const TN_OPTION_GRAD: tn_option = 0;
/// How many threads may compute, or compile for a GPU.
pub const TN_OPTION_THREADS: tn_option = 1;
/// The SIMD level that kernels use.
pub const TN_OPTION_SIMD: tn_option = 2;
/// 1, or 0 to give each op a kernel of its own.
pub const TN_OPTION_FUSION: tn_option = 3;
/// 1 to treat subnormal numbers as zero.
pub const TN_OPTION_FLUSH_SUBNORMALS: tn_option = 4;
/// The most bytes of device memory; 0 for no limit.
pub const TN_OPTION_MEMORY_LIMIT: tn_option = 5;
/// The most bytes that the pool keeps for reuse.
pub const TN_OPTION_POOL_LIMIT: tn_option = 6;
/// The longest pending chain before an op computes.
pub const TN_OPTION_PENDING_NODES: tn_option = 7;
/// The most bytes that unread results keep alive.
pub const TN_OPTION_PENDING_BYTES: tn_option = 8;
/// The most plans in the cache.
pub const TN_OPTION_CACHE_ENTRIES: tn_option = 9;
/// The most bytes that cached plans keep.
pub const TN_OPTION_CACHE_BYTES: tn_option = 10;
/// The most packed weights.
pub const TN_OPTION_PACKED_ENTRIES: tn_option = 11;
/// The most bytes that packed weights keep.
pub const TN_OPTION_PACKED_BYTES: tn_option = 12;
/// The most states that custom ops have prepared.
pub const TN_OPTION_CUSTOM_ENTRIES: tn_option = 13;
/// The most bytes that those states keep.
pub const TN_OPTION_CUSTOM_BYTES: tn_option = 14;
/// 1 starts a new profile of kernel times, and 0 stops it.
pub const TN_OPTION_PROFILE: tn_option = 15;
/// How products of f32 may round: a `math`.
pub const TN_OPTION_MATH: tn_option = 16;
/// What runs convolutions: a `conv_kernel`.
pub const TN_OPTION_CONV_KERNEL: tn_option = 17;
/// The most compiled GPU modules in memory.
pub const TN_OPTION_MODULE_ENTRIES: tn_option = 18;
/// The most bytes that those modules keep.
pub const TN_OPTION_MODULE_BYTES: tn_option = 19;
/// 1, or 0 never to replay a plan as a CUDA graph.
pub const TN_OPTION_REPLAY: tn_option = 20;
/// 1, or 0 to leave long chains to `eval_overdue`.
pub const TN_OPTION_OPS_COMPUTE: tn_option = 21;

/// A counter of a device.
pub type tn_stat = i32;
/// Device memory in use.
pub const TN_STAT_LIVE_BYTES: tn_stat = 0;
/// The most that has been in use.
pub const TN_STAT_PEAK_BYTES: tn_stat = 1;
/// Device memory kept for reuse.
pub const TN_STAT_POOL_BYTES: tn_stat = 2;
/// How often the pool has asked for more memory.
pub const TN_STAT_ALLOCATIONS: tn_stat = 3;
/// The device's handles, apart from its own.
pub const TN_STAT_LIVE_HANDLES: tn_stat = 4;
/// Kernels run.
pub const TN_STAT_KERNEL_LAUNCHES: tn_stat = 5;
/// Compiler passes run.
pub const TN_STAT_COMPILER_PASSES: tn_stat = 6;
/// Nodes walked by evaluations.
pub const TN_STAT_NODES_VISITED: tn_stat = 7;
/// Plans in the cache.
pub const TN_STAT_CACHE_ENTRIES: tn_stat = 8;
/// Bytes that they keep.
pub const TN_STAT_CACHE_BYTES: tn_stat = 9;
/// Plans found.
pub const TN_STAT_CACHE_HITS: tn_stat = 10;
/// Plans built.
pub const TN_STAT_CACHE_MISSES: tn_stat = 11;
/// Plans dropped to stay within the limits.
pub const TN_STAT_CACHE_EVICTIONS: tn_stat = 12;
/// Packed weights.
pub const TN_STAT_PACKED_ENTRIES: tn_stat = 13;
/// Bytes that they keep.
pub const TN_STAT_PACKED_BYTES: tn_stat = 14;
/// Packed weights found.
pub const TN_STAT_PACKED_HITS: tn_stat = 15;
/// Packed weights made.
pub const TN_STAT_PACKED_MISSES: tn_stat = 16;
/// Packed weights dropped for the limits.
pub const TN_STAT_PACKED_EVICTIONS: tn_stat = 17;
/// States that custom ops have prepared.
pub const TN_STAT_CUSTOM_ENTRIES: tn_stat = 18;
/// Bytes that they keep.
pub const TN_STAT_CUSTOM_BYTES: tn_stat = 19;
/// States found.
pub const TN_STAT_CUSTOM_HITS: tn_stat = 20;
/// States prepared.
pub const TN_STAT_CUSTOM_MISSES: tn_stat = 21;
/// States dropped for the limits.
pub const TN_STAT_CUSTOM_EVICTIONS: tn_stat = 22;
/// Compiled GPU modules in memory.
pub const TN_STAT_MODULE_ENTRIES: tn_stat = 23;
/// Bytes that they keep.
pub const TN_STAT_MODULE_BYTES: tn_stat = 24;
/// Modules found in memory.
pub const TN_STAT_MODULE_HITS: tn_stat = 25;
/// Modules compiled, or read from the disk.
pub const TN_STAT_MODULE_MISSES: tn_stat = 26;
/// Modules dropped for the limits.
pub const TN_STAT_MODULE_EVICTIONS: tn_stat = 27;
/// Modules read from the disk.
pub const TN_STAT_MODULE_DISK_HITS: tn_stat = 28;
/// Runs that replayed a CUDA graph.
pub const TN_STAT_REPLAYS: tn_stat = 29;
/// All that the memory limit covers: tensors, the pool and the caches.
pub const TN_STAT_TOTAL_BYTES: tn_stat = 30;

/// A cache of a device.
pub type tn_cache = i32;
/// Compiled graphs.
pub const TN_CACHE_PLANS: tn_cache = 0;
/// Weights in the layout that kernels read.
pub const TN_CACHE_PACKED: tn_cache = 1;
/// States that custom ops have prepared.
pub const TN_CACHE_CUSTOM: tn_cache = 2;
/// Compiled GPU modules in memory.
pub const TN_CACHE_MODULES: tn_cache = 3;

/// How products and convolutions of f32 may round their operands. An op takes the mode from its
/// scope when it is recorded, and its gradients keep it.
pub type tn_math = i32;
/// Not at all.
pub const TN_MATH_FP32: tn_math = 0;
/// To 10 bits of fraction, where tensor cores make that faster.
pub const TN_MATH_TF32: tn_math = 1;

/// What runs convolutions. `direct` holds on every device, for `conv`, `conv_transpose` and all
/// their gradients. The other kernels are CUDA's: naming one pins only the forward pass of `conv`,
/// and the pin is met or refused when the result is computed.
pub type tn_conv_kernel = i32;
/// The planner chooses.
pub const TN_CONV_KERNEL_AUTO: tn_conv_kernel = 0;
/// cuDNN.
pub const TN_CONV_KERNEL_CUDNN: tn_conv_kernel = 1;
/// Tenon's fused kernel, in large blocks.
pub const TN_CONV_KERNEL_FP32: tn_conv_kernel = 2;
/// The same in small blocks, for small layers.
pub const TN_CONV_KERNEL_FP32_SMALL: tn_conv_kernel = 3;
/// Tenon's fused TF32 kernel, from sm_80 on.
pub const TN_CONV_KERNEL_TENSOR_CORE: tn_conv_kernel = 4;
/// Any kernel without Winograd's transforms, so that a finite input behind a weight of 0 has no
/// effect.
pub const TN_CONV_KERNEL_DIRECT: tn_conv_kernel = 5;

/// A set of vector instructions.
pub type tn_simd = i32;
pub const TN_SIMD_PORTABLE: tn_simd = 0;
pub const TN_SIMD_NEON: tn_simd = 1;
pub const TN_SIMD_AVX2: tn_simd = 2;
pub const TN_SIMD_AVX512: tn_simd = 3;

extern "C" {
    /// How many GPUs the CUDA driver finds. It is 0 with no driver, or in a build without CUDA.
    /// Blocking.
    pub fn tn_cuda_device_count() -> i64;

    /// The name that opens a device in the same place: "cpu", or such as "cuda:0".
    pub fn tn_device_name(scope: tn_scope, device: tn_device) -> tn_text;

    /// A device's hardware, for people to read: "NVIDIA H100 80GB HBM3, sm_90".
    pub fn tn_device_description(scope: tn_scope, device: tn_device) -> tn_text;

    /// Changes a setting. One that belongs to the device is set on the device itself. Blocking.
    pub fn tn_set_option(scope: tn_scope, option: tn_option, value: i64) -> tn_error;

    /// A setting, as it applies in a scope.
    pub fn tn_get_option(scope: tn_scope, option: tn_option) -> i64;

    /// A counter's present value.
    pub fn tn_get_stat(device: tn_device, stat: tn_stat) -> i64;

    /// Empties a cache. Blocking.
    pub fn tn_clear_cache(device: tn_device, cache: tn_cache) -> tn_error;

    /// Keeps compiled GPU modules in this folder too, for later processes. It is created if need
    /// be. An empty name, which is the default, keeps them nowhere. A CPU compiles nothing, and
    /// ignores this. Blocking.
    pub fn tn_set_cache_folder(device: tn_device, folder: *const c_char) -> tn_error;

    /// Gives the system back what the pool keeps for reuse and the heap's free pages, and
    /// synchronizes. Blocking.
    pub fn tn_trim(device: tn_device) -> tn_error;

    /// Runs any ordered custom ops that wait, and returns when the device has finished its work. A
    /// GPU reports here any failure that no read has reported. Blocking.
    pub fn tn_synchronize(device: tn_device) -> tn_error;
}
