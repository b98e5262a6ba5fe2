// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Option is a setting. grad, math and conv_kernel belong to each scope, and the rest to the device.
type Option int32

const (
	// 1, or 0 to record no history.
	OptionGrad Option = C.TN_OPTION_GRAD
	// How many threads may compute, or compile for a GPU.
	OptionThreads Option = C.TN_OPTION_THREADS
	// The SIMD level that kernels use.
	OptionSIMD Option = C.TN_OPTION_SIMD
	// 1, or 0 to give each op a kernel of its own.
	OptionFusion Option = C.TN_OPTION_FUSION
	// 1 to treat subnormal numbers as zero.
	OptionFlushSubnormals Option = C.TN_OPTION_FLUSH_SUBNORMALS
	// The most bytes of device memory; 0 for no limit.
	OptionMemoryLimit Option = C.TN_OPTION_MEMORY_LIMIT
	// The most bytes that the pool keeps for reuse.
	OptionPoolLimit Option = C.TN_OPTION_POOL_LIMIT
	// The longest pending chain before an op computes.
	OptionPendingNodes Option = C.TN_OPTION_PENDING_NODES
	// The most bytes that unread results keep alive.
	OptionPendingBytes Option = C.TN_OPTION_PENDING_BYTES
	// The most plans in the cache.
	OptionCacheEntries Option = C.TN_OPTION_CACHE_ENTRIES
	// The most bytes that cached plans keep.
	OptionCacheBytes Option = C.TN_OPTION_CACHE_BYTES
	// The most packed weights.
	OptionPackedEntries Option = C.TN_OPTION_PACKED_ENTRIES
	// The most bytes that packed weights keep.
	OptionPackedBytes Option = C.TN_OPTION_PACKED_BYTES
	// The most states that custom ops have prepared.
	OptionCustomEntries Option = C.TN_OPTION_CUSTOM_ENTRIES
	// The most bytes that those states keep.
	OptionCustomBytes Option = C.TN_OPTION_CUSTOM_BYTES
	// 1 starts a new profile of kernel times, and 0 stops it.
	OptionProfile Option = C.TN_OPTION_PROFILE
	// How products of f32 may round: a math.
	OptionMath Option = C.TN_OPTION_MATH
	// What runs convolutions: a conv_kernel.
	OptionConvKernel Option = C.TN_OPTION_CONV_KERNEL
	// The most compiled GPU modules in memory.
	OptionModuleEntries Option = C.TN_OPTION_MODULE_ENTRIES
	// The most bytes that those modules keep.
	OptionModuleBytes Option = C.TN_OPTION_MODULE_BYTES
	// 1, or 0 never to replay a plan as a CUDA graph.
	OptionReplay Option = C.TN_OPTION_REPLAY
	// 1, or 0 to leave long chains to eval_overdue.
	OptionOpsCompute Option = C.TN_OPTION_OPS_COMPUTE
)

var optionNames = []string{
	"grad",
	"threads",
	"simd",
	"fusion",
	"flush_subnormals",
	"memory_limit",
	"pool_limit",
	"pending_nodes",
	"pending_bytes",
	"cache_entries",
	"cache_bytes",
	"packed_entries",
	"packed_bytes",
	"custom_entries",
	"custom_bytes",
	"profile",
	"math",
	"conv_kernel",
	"module_entries",
	"module_bytes",
	"replay",
	"ops_compute",
}

func (o Option) String() string {
	return constantName("Option", int(o), optionNames)
}

// Stat is a counter of a device.
type Stat int32

const (
	// Device memory in use.
	StatLiveBytes Stat = C.TN_STAT_LIVE_BYTES
	// The most that has been in use.
	StatPeakBytes Stat = C.TN_STAT_PEAK_BYTES
	// Device memory kept for reuse.
	StatPoolBytes Stat = C.TN_STAT_POOL_BYTES
	// How often the pool has asked for more memory.
	StatAllocations Stat = C.TN_STAT_ALLOCATIONS
	// The device's handles, apart from its own.
	StatLiveHandles Stat = C.TN_STAT_LIVE_HANDLES
	// Kernels run.
	StatKernelLaunches Stat = C.TN_STAT_KERNEL_LAUNCHES
	// Compiler passes run.
	StatCompilerPasses Stat = C.TN_STAT_COMPILER_PASSES
	// Nodes walked by evaluations.
	StatNodesVisited Stat = C.TN_STAT_NODES_VISITED
	// Plans in the cache.
	StatCacheEntries Stat = C.TN_STAT_CACHE_ENTRIES
	// Bytes that they keep.
	StatCacheBytes Stat = C.TN_STAT_CACHE_BYTES
	// Plans found.
	StatCacheHits Stat = C.TN_STAT_CACHE_HITS
	// Plans built.
	StatCacheMisses Stat = C.TN_STAT_CACHE_MISSES
	// Plans dropped to stay within the limits.
	StatCacheEvictions Stat = C.TN_STAT_CACHE_EVICTIONS
	// Packed weights.
	StatPackedEntries Stat = C.TN_STAT_PACKED_ENTRIES
	// Bytes that they keep.
	StatPackedBytes Stat = C.TN_STAT_PACKED_BYTES
	// Packed weights found.
	StatPackedHits Stat = C.TN_STAT_PACKED_HITS
	// Packed weights made.
	StatPackedMisses Stat = C.TN_STAT_PACKED_MISSES
	// Packed weights dropped for the limits.
	StatPackedEvictions Stat = C.TN_STAT_PACKED_EVICTIONS
	// States that custom ops have prepared.
	StatCustomEntries Stat = C.TN_STAT_CUSTOM_ENTRIES
	// Bytes that they keep.
	StatCustomBytes Stat = C.TN_STAT_CUSTOM_BYTES
	// States found.
	StatCustomHits Stat = C.TN_STAT_CUSTOM_HITS
	// States prepared.
	StatCustomMisses Stat = C.TN_STAT_CUSTOM_MISSES
	// States dropped for the limits.
	StatCustomEvictions Stat = C.TN_STAT_CUSTOM_EVICTIONS
	// Compiled GPU modules in memory.
	StatModuleEntries Stat = C.TN_STAT_MODULE_ENTRIES
	// Bytes that they keep.
	StatModuleBytes Stat = C.TN_STAT_MODULE_BYTES
	// Modules found in memory.
	StatModuleHits Stat = C.TN_STAT_MODULE_HITS
	// Modules compiled, or read from the disk.
	StatModuleMisses Stat = C.TN_STAT_MODULE_MISSES
	// Modules dropped for the limits.
	StatModuleEvictions Stat = C.TN_STAT_MODULE_EVICTIONS
	// Modules read from the disk.
	StatModuleDiskHits Stat = C.TN_STAT_MODULE_DISK_HITS
	// Runs that replayed a CUDA graph.
	StatReplays Stat = C.TN_STAT_REPLAYS
	// All that the memory limit covers: tensors, the pool and the caches.
	StatTotalBytes Stat = C.TN_STAT_TOTAL_BYTES
)

var statNames = []string{
	"live_bytes",
	"peak_bytes",
	"pool_bytes",
	"allocations",
	"live_handles",
	"kernel_launches",
	"compiler_passes",
	"nodes_visited",
	"cache_entries",
	"cache_bytes",
	"cache_hits",
	"cache_misses",
	"cache_evictions",
	"packed_entries",
	"packed_bytes",
	"packed_hits",
	"packed_misses",
	"packed_evictions",
	"custom_entries",
	"custom_bytes",
	"custom_hits",
	"custom_misses",
	"custom_evictions",
	"module_entries",
	"module_bytes",
	"module_hits",
	"module_misses",
	"module_evictions",
	"module_disk_hits",
	"replays",
	"total_bytes",
}

func (s Stat) String() string {
	return constantName("Stat", int(s), statNames)
}

// Cache is a cache of a device.
type Cache int32

const (
	// Compiled graphs.
	CachePlans Cache = C.TN_CACHE_PLANS
	// Weights in the layout that kernels read.
	CachePacked Cache = C.TN_CACHE_PACKED
	// States that custom ops have prepared.
	CacheCustom Cache = C.TN_CACHE_CUSTOM
	// Compiled GPU modules in memory.
	CacheModules Cache = C.TN_CACHE_MODULES
)

var cacheNames = []string{
	"plans",
	"packed",
	"custom",
	"modules",
}

func (c Cache) String() string {
	return constantName("Cache", int(c), cacheNames)
}

// Math is how products and convolutions of f32 may round their operands. An op takes the mode from
// its scope when it is recorded, and its gradients keep it.
type Math int32

const (
	// Not at all.
	MathFP32 Math = C.TN_MATH_FP32
	// To 10 bits of fraction, where tensor cores make that faster.
	MathTF32 Math = C.TN_MATH_TF32
)

var mathNames = []string{
	"fp32",
	"tf32",
}

func (m Math) String() string {
	return constantName("Math", int(m), mathNames)
}

// ConvKernel is what runs convolutions. direct holds on every device, for conv, conv_transpose and
// all their gradients. The other kernels are CUDA's: naming one pins only the forward pass of conv,
// and the pin is met or refused when the result is computed.
type ConvKernel int32

const (
	// The planner chooses.
	ConvKernelAuto ConvKernel = C.TN_CONV_KERNEL_AUTO
	// cuDNN.
	ConvKernelCuDNN ConvKernel = C.TN_CONV_KERNEL_CUDNN
	// Tenon's fused kernel, in large blocks.
	ConvKernelFP32 ConvKernel = C.TN_CONV_KERNEL_FP32
	// The same in small blocks, for small layers.
	ConvKernelFP32Small ConvKernel = C.TN_CONV_KERNEL_FP32_SMALL
	// Tenon's fused TF32 kernel, from sm_80 on.
	ConvKernelTensorCore ConvKernel = C.TN_CONV_KERNEL_TENSOR_CORE
	// Any kernel without Winograd's transforms, so that a finite input behind a weight of 0 has no
	// effect.
	ConvKernelDirect ConvKernel = C.TN_CONV_KERNEL_DIRECT
)

var convKernelNames = []string{
	"auto",
	"cudnn",
	"fp32",
	"fp32_small",
	"tensor_core",
	"direct",
}

func (c ConvKernel) String() string {
	return constantName("ConvKernel", int(c), convKernelNames)
}

// SIMD is a set of vector instructions.
type SIMD int32

const (
	SIMDPortable SIMD = C.TN_SIMD_PORTABLE
	SIMDNEON     SIMD = C.TN_SIMD_NEON
	SIMDAVX2     SIMD = C.TN_SIMD_AVX2
	SIMDAVX512   SIMD = C.TN_SIMD_AVX512
)

var simdNames = []string{
	"portable",
	"neon",
	"avx2",
	"avx512",
}

func (s SIMD) String() string {
	return constantName("SIMD", int(s), simdNames)
}

// CUDADeviceCount returns how many GPUs the CUDA driver finds. It is 0 with no driver, or in a
// build without CUDA.
func CUDADeviceCount() (int, error) {
	c := begin()
	defer c.end()
	return answer(&c, "cuda_device_count", int(C.tn_cuda_device_count()))
}

// Name returns the name that opens a device in the same place: "cpu", or such as "cuda:0".
func (d *Device) Name() (string, error) {
	c := begin(d)
	defer c.end()
	return c.checkedText(C.tn_device_name(c.owner(), c.pass(d)))
}

// Description returns a device's hardware, for people to read: "NVIDIA H100 80GB HBM3, sm_90".
func (d *Device) Description() (string, error) {
	c := begin(d)
	defer c.end()
	return c.checkedText(C.tn_device_description(c.owner(), c.pass(d)))
}

// SetOption changes a setting. One that belongs to the device is set on the device itself.
func (s *Scope) SetOption(option Option, value int) error {
	c := begin(s)
	defer c.end()
	c.computes = true
	return c.status(C.tn_set_option(c.pass(s), C.tn_option(option), C.int64_t(value)))
}

// GetOption returns a setting, as it applies in a scope.
func (s *Scope) GetOption(option Option) (int, error) {
	c := begin(s)
	defer c.end()
	return answer(&c, "get_option", int(C.tn_get_option(c.pass(s), C.tn_option(option))))
}

// GetStat returns a counter's present value.
func (d *Device) GetStat(stat Stat) (int, error) {
	c := begin(d)
	defer c.end()
	return answer(&c, "get_stat", int(C.tn_get_stat(c.pass(d), C.tn_stat(stat))))
}

// ClearCache empties a cache.
func (d *Device) ClearCache(cache Cache) error {
	c := begin(d)
	defer c.end()
	c.computes = true
	return c.status(C.tn_clear_cache(c.pass(d), C.tn_cache(cache)))
}

// SetCacheFolder keeps compiled GPU modules in this folder too, for later processes. It is created
// if need be. An empty name, which is the default, keeps them nowhere. A CPU compiles nothing, and
// ignores this.
func (d *Device) SetCacheFolder(folder string) error {
	cFolder, err := cString("folder", folder)
	if err != nil {
		return err
	}
	c := begin(d)
	defer c.end()
	c.computes = true
	return c.status(C.tn_set_cache_folder(c.pass(d), cFolder))
}

// Trim gives the system back what the pool keeps for reuse and the heap's free pages, and
// synchronizes.
func (d *Device) Trim() error {
	c := begin(d)
	defer c.end()
	c.computes = true
	return c.status(C.tn_trim(c.pass(d)))
}

// Synchronize runs any ordered custom ops that wait, and returns when the device has finished its
// work. A GPU reports here any failure that no read has reported.
func (d *Device) Synchronize() error {
	c := begin(d)
	defer c.end()
	c.computes = true
	return c.status(C.tn_synchronize(c.pass(d)))
}
