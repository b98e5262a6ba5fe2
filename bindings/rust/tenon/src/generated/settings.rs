// Generated from bindings/api; do not edit.

//! What a device may use, and what it has used.

use crate::support::*;

/// A setting. `grad`, `math` and `conv_kernel` belong to each scope, and the rest to the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Setting {
    /// 1, or 0 to record no history.
    Grad = sys::TN_OPTION_GRAD,
    /// How many threads may compute, or compile for a GPU.
    Threads = sys::TN_OPTION_THREADS,
    /// The SIMD level that kernels use.
    Simd = sys::TN_OPTION_SIMD,
    /// 1, or 0 to give each op a kernel of its own.
    Fusion = sys::TN_OPTION_FUSION,
    /// 1 to treat subnormal numbers as zero.
    FlushSubnormals = sys::TN_OPTION_FLUSH_SUBNORMALS,
    /// The most bytes of device memory; 0 for no limit.
    MemoryLimit = sys::TN_OPTION_MEMORY_LIMIT,
    /// The most bytes that the pool keeps for reuse.
    PoolLimit = sys::TN_OPTION_POOL_LIMIT,
    /// The longest pending chain before an op computes.
    PendingNodes = sys::TN_OPTION_PENDING_NODES,
    /// The most bytes that unread results keep alive.
    PendingBytes = sys::TN_OPTION_PENDING_BYTES,
    /// The most plans in the cache.
    CacheEntries = sys::TN_OPTION_CACHE_ENTRIES,
    /// The most bytes that cached plans keep.
    CacheBytes = sys::TN_OPTION_CACHE_BYTES,
    /// The most packed weights.
    PackedEntries = sys::TN_OPTION_PACKED_ENTRIES,
    /// The most bytes that packed weights keep.
    PackedBytes = sys::TN_OPTION_PACKED_BYTES,
    /// The most states that custom ops have prepared.
    CustomEntries = sys::TN_OPTION_CUSTOM_ENTRIES,
    /// The most bytes that those states keep.
    CustomBytes = sys::TN_OPTION_CUSTOM_BYTES,
    /// 1 starts a new profile of kernel times, and 0 stops it.
    Profile = sys::TN_OPTION_PROFILE,
    /// How products of f32 may round: a `math`.
    Math = sys::TN_OPTION_MATH,
    /// What runs convolutions: a `conv_kernel`.
    ConvKernel = sys::TN_OPTION_CONV_KERNEL,
    /// The most compiled GPU modules in memory.
    ModuleEntries = sys::TN_OPTION_MODULE_ENTRIES,
    /// The most bytes that those modules keep.
    ModuleBytes = sys::TN_OPTION_MODULE_BYTES,
    /// 1, or 0 never to replay a plan as a CUDA graph.
    Replay = sys::TN_OPTION_REPLAY,
    /// 1, or 0 to leave long chains to `eval_overdue`.
    OpsCompute = sys::TN_OPTION_OPS_COMPUTE,
}

impl Constant for Setting {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_OPTION_GRAD => Some(Self::Grad),
            sys::TN_OPTION_THREADS => Some(Self::Threads),
            sys::TN_OPTION_SIMD => Some(Self::Simd),
            sys::TN_OPTION_FUSION => Some(Self::Fusion),
            sys::TN_OPTION_FLUSH_SUBNORMALS => Some(Self::FlushSubnormals),
            sys::TN_OPTION_MEMORY_LIMIT => Some(Self::MemoryLimit),
            sys::TN_OPTION_POOL_LIMIT => Some(Self::PoolLimit),
            sys::TN_OPTION_PENDING_NODES => Some(Self::PendingNodes),
            sys::TN_OPTION_PENDING_BYTES => Some(Self::PendingBytes),
            sys::TN_OPTION_CACHE_ENTRIES => Some(Self::CacheEntries),
            sys::TN_OPTION_CACHE_BYTES => Some(Self::CacheBytes),
            sys::TN_OPTION_PACKED_ENTRIES => Some(Self::PackedEntries),
            sys::TN_OPTION_PACKED_BYTES => Some(Self::PackedBytes),
            sys::TN_OPTION_CUSTOM_ENTRIES => Some(Self::CustomEntries),
            sys::TN_OPTION_CUSTOM_BYTES => Some(Self::CustomBytes),
            sys::TN_OPTION_PROFILE => Some(Self::Profile),
            sys::TN_OPTION_MATH => Some(Self::Math),
            sys::TN_OPTION_CONV_KERNEL => Some(Self::ConvKernel),
            sys::TN_OPTION_MODULE_ENTRIES => Some(Self::ModuleEntries),
            sys::TN_OPTION_MODULE_BYTES => Some(Self::ModuleBytes),
            sys::TN_OPTION_REPLAY => Some(Self::Replay),
            sys::TN_OPTION_OPS_COMPUTE => Some(Self::OpsCompute),
            _ => None,
        }
    }
}

/// A counter of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Stat {
    /// Device memory in use.
    LiveBytes = sys::TN_STAT_LIVE_BYTES,
    /// The most that has been in use.
    PeakBytes = sys::TN_STAT_PEAK_BYTES,
    /// Device memory kept for reuse.
    PoolBytes = sys::TN_STAT_POOL_BYTES,
    /// How often the pool has asked for more memory.
    Allocations = sys::TN_STAT_ALLOCATIONS,
    /// The device's handles, apart from its own.
    LiveHandles = sys::TN_STAT_LIVE_HANDLES,
    /// Kernels run.
    KernelLaunches = sys::TN_STAT_KERNEL_LAUNCHES,
    /// Compiler passes run.
    CompilerPasses = sys::TN_STAT_COMPILER_PASSES,
    /// Nodes walked by evaluations.
    NodesVisited = sys::TN_STAT_NODES_VISITED,
    /// Plans in the cache.
    CacheEntries = sys::TN_STAT_CACHE_ENTRIES,
    /// Bytes that they keep.
    CacheBytes = sys::TN_STAT_CACHE_BYTES,
    /// Plans found.
    CacheHits = sys::TN_STAT_CACHE_HITS,
    /// Plans built.
    CacheMisses = sys::TN_STAT_CACHE_MISSES,
    /// Plans dropped to stay within the limits.
    CacheEvictions = sys::TN_STAT_CACHE_EVICTIONS,
    /// Packed weights.
    PackedEntries = sys::TN_STAT_PACKED_ENTRIES,
    /// Bytes that they keep.
    PackedBytes = sys::TN_STAT_PACKED_BYTES,
    /// Packed weights found.
    PackedHits = sys::TN_STAT_PACKED_HITS,
    /// Packed weights made.
    PackedMisses = sys::TN_STAT_PACKED_MISSES,
    /// Packed weights dropped for the limits.
    PackedEvictions = sys::TN_STAT_PACKED_EVICTIONS,
    /// States that custom ops have prepared.
    CustomEntries = sys::TN_STAT_CUSTOM_ENTRIES,
    /// Bytes that they keep.
    CustomBytes = sys::TN_STAT_CUSTOM_BYTES,
    /// States found.
    CustomHits = sys::TN_STAT_CUSTOM_HITS,
    /// States prepared.
    CustomMisses = sys::TN_STAT_CUSTOM_MISSES,
    /// States dropped for the limits.
    CustomEvictions = sys::TN_STAT_CUSTOM_EVICTIONS,
    /// Compiled GPU modules in memory.
    ModuleEntries = sys::TN_STAT_MODULE_ENTRIES,
    /// Bytes that they keep.
    ModuleBytes = sys::TN_STAT_MODULE_BYTES,
    /// Modules found in memory.
    ModuleHits = sys::TN_STAT_MODULE_HITS,
    /// Modules compiled, or read from the disk.
    ModuleMisses = sys::TN_STAT_MODULE_MISSES,
    /// Modules dropped for the limits.
    ModuleEvictions = sys::TN_STAT_MODULE_EVICTIONS,
    /// Modules read from the disk.
    ModuleDiskHits = sys::TN_STAT_MODULE_DISK_HITS,
    /// Runs that replayed a CUDA graph.
    Replays = sys::TN_STAT_REPLAYS,
    /// All that the memory limit covers: tensors, the pool and the caches.
    TotalBytes = sys::TN_STAT_TOTAL_BYTES,
}

impl Constant for Stat {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_STAT_LIVE_BYTES => Some(Self::LiveBytes),
            sys::TN_STAT_PEAK_BYTES => Some(Self::PeakBytes),
            sys::TN_STAT_POOL_BYTES => Some(Self::PoolBytes),
            sys::TN_STAT_ALLOCATIONS => Some(Self::Allocations),
            sys::TN_STAT_LIVE_HANDLES => Some(Self::LiveHandles),
            sys::TN_STAT_KERNEL_LAUNCHES => Some(Self::KernelLaunches),
            sys::TN_STAT_COMPILER_PASSES => Some(Self::CompilerPasses),
            sys::TN_STAT_NODES_VISITED => Some(Self::NodesVisited),
            sys::TN_STAT_CACHE_ENTRIES => Some(Self::CacheEntries),
            sys::TN_STAT_CACHE_BYTES => Some(Self::CacheBytes),
            sys::TN_STAT_CACHE_HITS => Some(Self::CacheHits),
            sys::TN_STAT_CACHE_MISSES => Some(Self::CacheMisses),
            sys::TN_STAT_CACHE_EVICTIONS => Some(Self::CacheEvictions),
            sys::TN_STAT_PACKED_ENTRIES => Some(Self::PackedEntries),
            sys::TN_STAT_PACKED_BYTES => Some(Self::PackedBytes),
            sys::TN_STAT_PACKED_HITS => Some(Self::PackedHits),
            sys::TN_STAT_PACKED_MISSES => Some(Self::PackedMisses),
            sys::TN_STAT_PACKED_EVICTIONS => Some(Self::PackedEvictions),
            sys::TN_STAT_CUSTOM_ENTRIES => Some(Self::CustomEntries),
            sys::TN_STAT_CUSTOM_BYTES => Some(Self::CustomBytes),
            sys::TN_STAT_CUSTOM_HITS => Some(Self::CustomHits),
            sys::TN_STAT_CUSTOM_MISSES => Some(Self::CustomMisses),
            sys::TN_STAT_CUSTOM_EVICTIONS => Some(Self::CustomEvictions),
            sys::TN_STAT_MODULE_ENTRIES => Some(Self::ModuleEntries),
            sys::TN_STAT_MODULE_BYTES => Some(Self::ModuleBytes),
            sys::TN_STAT_MODULE_HITS => Some(Self::ModuleHits),
            sys::TN_STAT_MODULE_MISSES => Some(Self::ModuleMisses),
            sys::TN_STAT_MODULE_EVICTIONS => Some(Self::ModuleEvictions),
            sys::TN_STAT_MODULE_DISK_HITS => Some(Self::ModuleDiskHits),
            sys::TN_STAT_REPLAYS => Some(Self::Replays),
            sys::TN_STAT_TOTAL_BYTES => Some(Self::TotalBytes),
            _ => None,
        }
    }
}

/// A cache of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Cache {
    /// Compiled graphs.
    Plans = sys::TN_CACHE_PLANS,
    /// Weights in the layout that kernels read.
    Packed = sys::TN_CACHE_PACKED,
    /// States that custom ops have prepared.
    Custom = sys::TN_CACHE_CUSTOM,
    /// Compiled GPU modules in memory.
    Modules = sys::TN_CACHE_MODULES,
}

impl Constant for Cache {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_CACHE_PLANS => Some(Self::Plans),
            sys::TN_CACHE_PACKED => Some(Self::Packed),
            sys::TN_CACHE_CUSTOM => Some(Self::Custom),
            sys::TN_CACHE_MODULES => Some(Self::Modules),
            _ => None,
        }
    }
}

/// How products and convolutions of f32 may round their operands. An op takes the mode from its
/// scope when it is recorded, and its gradients keep it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Math {
    /// Not at all.
    Fp32 = sys::TN_MATH_FP32,
    /// To 10 bits of fraction, where tensor cores make that faster.
    Tf32 = sys::TN_MATH_TF32,
}

impl Constant for Math {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_MATH_FP32 => Some(Self::Fp32),
            sys::TN_MATH_TF32 => Some(Self::Tf32),
            _ => None,
        }
    }
}

/// What runs convolutions. `direct` holds on every device, for `conv`, `conv_transpose` and all
/// their gradients. The other kernels are CUDA's: naming one pins only the forward pass of `conv`,
/// and the pin is met or refused when the result is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum ConvKernel {
    /// The planner chooses.
    Auto = sys::TN_CONV_KERNEL_AUTO,
    /// cuDNN.
    Cudnn = sys::TN_CONV_KERNEL_CUDNN,
    /// Tenon's fused kernel, in large blocks.
    Fp32 = sys::TN_CONV_KERNEL_FP32,
    /// The same in small blocks, for small layers.
    Fp32Small = sys::TN_CONV_KERNEL_FP32_SMALL,
    /// Tenon's fused TF32 kernel, from sm_80 on.
    TensorCore = sys::TN_CONV_KERNEL_TENSOR_CORE,
    /// Any kernel without Winograd's transforms, so that a finite input behind a weight of 0 has no
    /// effect.
    Direct = sys::TN_CONV_KERNEL_DIRECT,
}

impl Constant for ConvKernel {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_CONV_KERNEL_AUTO => Some(Self::Auto),
            sys::TN_CONV_KERNEL_CUDNN => Some(Self::Cudnn),
            sys::TN_CONV_KERNEL_FP32 => Some(Self::Fp32),
            sys::TN_CONV_KERNEL_FP32_SMALL => Some(Self::Fp32Small),
            sys::TN_CONV_KERNEL_TENSOR_CORE => Some(Self::TensorCore),
            sys::TN_CONV_KERNEL_DIRECT => Some(Self::Direct),
            _ => None,
        }
    }
}

/// A set of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Simd {
    Portable = sys::TN_SIMD_PORTABLE,
    Neon = sys::TN_SIMD_NEON,
    Avx2 = sys::TN_SIMD_AVX2,
    Avx512 = sys::TN_SIMD_AVX512,
}

impl Constant for Simd {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_SIMD_PORTABLE => Some(Self::Portable),
            sys::TN_SIMD_NEON => Some(Self::Neon),
            sys::TN_SIMD_AVX2 => Some(Self::Avx2),
            sys::TN_SIMD_AVX512 => Some(Self::Avx512),
            _ => None,
        }
    }
}

/// How many GPUs the CUDA driver finds. It is 0 with no driver, or in a build without CUDA.
pub fn cuda_device_count() -> Result<i64> {
    let query = Query::new("cuda_device_count", 0);
    query.number(unsafe { sys::tn_cuda_device_count() })
}

impl Device {
    /// The name that opens a device in the same place: "cpu", or such as "cuda:0".
    pub fn name(&self) -> Result<String> {
        let owner = self.owner();
        text(unsafe { sys::tn_device_name(owner.raw(), self.raw()) })
    }

    /// A device's hardware, for people to read: "NVIDIA H100 80GB HBM3, sm_90".
    pub fn description(&self) -> Result<String> {
        let owner = self.owner();
        text(unsafe { sys::tn_device_description(owner.raw(), self.raw()) })
    }

    /// A counter's present value.
    pub fn get_stat(&self, stat: Stat) -> Result<i64> {
        let query = Query::new("get_stat", self.raw());
        query.number(unsafe { sys::tn_get_stat(self.raw(), stat as i32) })
    }

    /// Empties a cache.
    pub fn clear_cache(&self, cache: Cache) -> Result<()> {
        status(unsafe { sys::tn_clear_cache(self.raw(), cache as i32) })
    }

    /// Keeps compiled GPU modules in this folder too, for later processes. It is created if need
    /// be. An empty name, which is the default, keeps them nowhere. A CPU compiles nothing, and
    /// ignores this.
    pub fn set_cache_folder(&self, folder: &str) -> Result<()> {
        let folder = c_string("folder", folder)?;
        status(unsafe { sys::tn_set_cache_folder(self.raw(), folder.as_ptr()) })
    }

    /// Gives the system back what the pool keeps for reuse and the heap's free pages, and
    /// synchronizes.
    pub fn trim(&self) -> Result<()> {
        status(unsafe { sys::tn_trim(self.raw()) })
    }

    /// Runs any ordered custom ops that wait, and returns when the device has finished its work. A
    /// GPU reports here any failure that no read has reported.
    pub fn synchronize(&self) -> Result<()> {
        status(unsafe { sys::tn_synchronize(self.raw()) })
    }
}

impl Scope {
    /// Changes a setting. One that belongs to the device is set on the device itself.
    pub fn set_option(&self, option: Setting, value: i64) -> Result<()> {
        status(unsafe { sys::tn_set_option(self.raw(), option as i32, value) })
    }

    /// A setting, as it applies in a scope.
    pub fn get_option(&self, option: Setting) -> Result<i64> {
        let query = Query::new("get_option", self.raw());
        query.number(unsafe { sys::tn_get_option(self.raw(), option as i32) })
    }
}
