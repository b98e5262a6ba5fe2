// The ABI's constants as C++ enumerations. Generated from bindings/api; do not edit.
#pragma once

#include <cstdint>

namespace tenon {

enum class Code : int32_t {
  kOk = 0,
  kInvalidArgument = 1,
  kShapeMismatch = 2,
  kTypeMismatch = 3,
  kIndexOutOfRange = 4,
  kStaleHandle = 5,
  kInvalidHandle = 6,
  kWrongKind = 7,
  kWrongDevice = 8,
  kOutOfMemory = 9,
  kLimitExceeded = 10,
  kUnsupported = 11,
  kDeviceUnavailable = 12,
  kCallbackFailed = 13,
  kFileError = 14,
  kInternal = 15,
  kCancelled = 16,
  kDeviceLost = 17,
  kPinDevice = 18,
  kPinWeights = 19,
  kPinGeometry = 20,
};

enum class Option : int32_t {
  kGrad = 0,
  kThreads = 1,
  kSimd = 2,
  kFusion = 3,
  kFlushSubnormals = 4,
  kMemoryLimit = 5,
  kPoolLimit = 6,
  kPendingNodes = 7,
  kPendingBytes = 8,
  kCacheEntries = 9,
  kCacheBytes = 10,
  kPackedEntries = 11,
  kPackedBytes = 12,
  kCustomEntries = 13,
  kCustomBytes = 14,
  kProfile = 15,
  kMath = 16,
  kConvKernel = 17,
  kModuleEntries = 18,
  kModuleBytes = 19,
  kReplay = 20,
  kOpsCompute = 21,
};

enum class Stat : int32_t {
  kLiveBytes = 0,
  kPeakBytes = 1,
  kPoolBytes = 2,
  kAllocations = 3,
  kLiveHandles = 4,
  kKernelLaunches = 5,
  kCompilerPasses = 6,
  kNodesVisited = 7,
  kCacheEntries = 8,
  kCacheBytes = 9,
  kCacheHits = 10,
  kCacheMisses = 11,
  kCacheEvictions = 12,
  kPackedEntries = 13,
  kPackedBytes = 14,
  kPackedHits = 15,
  kPackedMisses = 16,
  kPackedEvictions = 17,
  kCustomEntries = 18,
  kCustomBytes = 19,
  kCustomHits = 20,
  kCustomMisses = 21,
  kCustomEvictions = 22,
  kModuleEntries = 23,
  kModuleBytes = 24,
  kModuleHits = 25,
  kModuleMisses = 26,
  kModuleEvictions = 27,
  kModuleDiskHits = 28,
  kReplays = 29,
  kTotalBytes = 30,
};

enum class Cache : int32_t {
  kPlans = 0,
  kPacked = 1,
  kCustom = 2,
  kModules = 3,
};

enum class Math : int32_t {
  kFp32 = 0,
  kTf32 = 1,
};

enum class ConvKernel : int32_t {
  kAuto = 0,
  kCudnn = 1,
  kFp32 = 2,
  kFp32Small = 3,
  kTensorCore = 4,
  kDirect = 5,
};

enum class Simd : int32_t {
  kPortable = 0,
  kNeon = 1,
  kAvx2 = 2,
  kAvx512 = 3,
};

enum class DType : int32_t {
  kBool = 0,
  kI8 = 1,
  kI16 = 2,
  kI32 = 3,
  kI64 = 4,
  kU8 = 5,
  kU16 = 6,
  kU32 = 7,
  kU64 = 8,
  kF16 = 9,
  kBf16 = 10,
  kF32 = 11,
  kF64 = 12,
  kComplex64 = 13,
  kComplex128 = 14,
};

enum class Role : int32_t {
  kInfer = 0,
  kKernel = 1,
  kReverse = 2,
  kPrepare = 3,
  kSettle = 4,
};

enum class Occasion : int32_t {
  kNone = 0,
  kStart = 1,
  kRun = 2,
  kUpdate = 3,
  kRead = 4,
  kOp = 5,
  kDropped = 6,
  kError = 7,
};

enum class PlanFormat : int32_t {
  kText = 0,
  kDot = 1,
};

enum class ProfileFormat : int32_t {
  kTable = 0,
  kChromeTrace = 1,
};

enum class BlockFormat : int32_t {
  kNone = 0,
  kQ8_0 = 1,
  kQ4_0 = 2,
  kQ4_1 = 3,
  kQ5_0 = 4,
  kQ5_1 = 5,
  kQ2K = 6,
  kQ3K = 7,
  kQ4K = 8,
  kQ5K = 9,
  kQ6K = 10,
  kIq4Nl = 11,
  kIq4Xs = 12,
  kMxfp4 = 13,
};

}  // namespace tenon
