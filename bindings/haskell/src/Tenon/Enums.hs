-- Generated from bindings/api; do not edit.

-- | The library's enumerations.
module Tenon.Enums where

import Control.DeepSeq (NFData (..), rwhnf)

-- | What a handle refers to.
data Kind
  = -- | The handle is 0.
    KindNone
  | KindDevice
  | KindScope
  | KindError
  | KindText
  | -- | A tensor that is not a variable.
    KindTensor
  | KindVariable
  | KindUpdates
  | KindOptimizer
  | KindProgram
  | KindMapping
  | KindCustom
  | KindCall
  | KindStore
  | KindFunction
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData Kind where rnf = rwhnf

-- | The kind of an error.
data Code
  = -- | Not an error.
    Ok
  | -- | An argument has a value that makes no sense.
    InvalidArgument
  | -- | Shapes do not fit together.
    ShapeMismatch
  | -- | An element type is not accepted here.
    TypeMismatch
  | -- | An index lies outside its tensor.
    IndexOutOfRange
  | -- | The handle has been released.
    StaleHandle
  | -- | The number never was a handle.
    InvalidHandle
  | -- | The handle refers to another kind of object.
    WrongKind
  | -- | The handles do not belong to one device.
    WrongDevice
  | -- | Memory ran out. The device still works.
    OutOfMemory
  | -- | A hard limit was passed.
    LimitExceeded
  | -- | The request is sound, but cannot be done here.
    Unsupported
  | -- | The device cannot be opened.
    DeviceUnavailable
  | -- | A callback reported a failure.
    CallbackFailed
  | -- | A file cannot be read or written, or is damaged.
    FileError
  | -- | A fault in the library.
    Internal
  | -- | The scope that the work was for was cancelled.
    Cancelled
  | -- | A device, or MPI, had a fault and works no more.
    DeviceLost
  | -- | The device cannot run the pinned kernel.
    PinDevice
  | -- | The pinned kernel does not take such weights.
    PinWeights
  | -- | The pinned kernel does not take such a layer.
    PinGeometry
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData Code where rnf = rwhnf

-- | A setting. @grad@, @math@ and @convKernel@ belong to each scope, and the rest to the device.
data Option
  = -- | 1, or 0 to record no history.
    OptionGrad
  | -- | How many threads may compute, or compile for a GPU.
    OptionThreads
  | -- | The SIMD level that kernels use.
    OptionSimd
  | -- | 1, or 0 to give each op a kernel of its own.
    OptionFusion
  | -- | 1 to treat subnormal numbers as zero.
    OptionFlushSubnormals
  | -- | The most bytes of device memory; 0 for no limit.
    OptionMemoryLimit
  | -- | The most bytes that the pool keeps for reuse.
    OptionPoolLimit
  | -- | The longest pending chain before an op computes.
    OptionPendingNodes
  | -- | The most bytes that unread results keep alive.
    OptionPendingBytes
  | -- | The most plans in the cache.
    OptionCacheEntries
  | -- | The most bytes that cached plans keep.
    OptionCacheBytes
  | -- | The most packed weights.
    OptionPackedEntries
  | -- | The most bytes that packed weights keep.
    OptionPackedBytes
  | -- | The most states that custom ops have prepared.
    OptionCustomEntries
  | -- | The most bytes that those states keep.
    OptionCustomBytes
  | -- | 1 starts a new profile of kernel times, and 0 stops it.
    OptionProfile
  | -- | How products of f32 may round: a @math@.
    OptionMath
  | -- | What runs convolutions: a @convKernel@.
    OptionConvKernel
  | -- | The most compiled GPU modules in memory.
    OptionModuleEntries
  | -- | The most bytes that those modules keep.
    OptionModuleBytes
  | -- | 1, or 0 never to replay a plan as a CUDA graph.
    OptionReplay
  | -- | 1, or 0 to leave long chains to @evalOverdue@.
    OptionOpsCompute
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData Option where rnf = rwhnf

-- | A counter of a device.
data Stat
  = -- | Device memory in use.
    StatLiveBytes
  | -- | The most that has been in use.
    StatPeakBytes
  | -- | Device memory kept for reuse.
    StatPoolBytes
  | -- | How often the pool has asked for more memory.
    StatAllocations
  | -- | The device's handles, apart from its own.
    StatLiveHandles
  | -- | Kernels run.
    StatKernelLaunches
  | -- | Compiler passes run.
    StatCompilerPasses
  | -- | Nodes walked by evaluations.
    StatNodesVisited
  | -- | Plans in the cache.
    StatCacheEntries
  | -- | Bytes that they keep.
    StatCacheBytes
  | -- | Plans found.
    StatCacheHits
  | -- | Plans built.
    StatCacheMisses
  | -- | Plans dropped to stay within the limits.
    StatCacheEvictions
  | -- | Packed weights.
    StatPackedEntries
  | -- | Bytes that they keep.
    StatPackedBytes
  | -- | Packed weights found.
    StatPackedHits
  | -- | Packed weights made.
    StatPackedMisses
  | -- | Packed weights dropped for the limits.
    StatPackedEvictions
  | -- | States that custom ops have prepared.
    StatCustomEntries
  | -- | Bytes that they keep.
    StatCustomBytes
  | -- | States found.
    StatCustomHits
  | -- | States prepared.
    StatCustomMisses
  | -- | States dropped for the limits.
    StatCustomEvictions
  | -- | Compiled GPU modules in memory.
    StatModuleEntries
  | -- | Bytes that they keep.
    StatModuleBytes
  | -- | Modules found in memory.
    StatModuleHits
  | -- | Modules compiled, or read from the disk.
    StatModuleMisses
  | -- | Modules dropped for the limits.
    StatModuleEvictions
  | -- | Modules read from the disk.
    StatModuleDiskHits
  | -- | Runs that replayed a CUDA graph.
    StatReplays
  | -- | All that the memory limit covers: tensors, the pool and the caches.
    StatTotalBytes
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData Stat where rnf = rwhnf

-- | A cache of a device.
data Cache
  = -- | Compiled graphs.
    CachePlans
  | -- | Weights in the layout that kernels read.
    CachePacked
  | -- | States that custom ops have prepared.
    CacheCustom
  | -- | Compiled GPU modules in memory.
    CacheModules
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData Cache where rnf = rwhnf

-- | How products and convolutions of f32 may round their operands. An op takes the mode from its
-- scope when it is recorded, and its gradients keep it.
data Math
  = -- | Not at all.
    MathFp32
  | -- | To 10 bits of fraction, where tensor cores make that faster.
    MathTf32
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData Math where rnf = rwhnf

-- | What runs convolutions. @direct@ holds on every device, for @conv@, @convTranspose@ and all
-- their gradients. The other kernels are CUDA's: naming one pins only the forward pass of @conv@,
-- and the pin is met or refused when the result is computed.
data ConvKernel
  = -- | The planner chooses.
    ConvKernelAuto
  | -- | cuDNN.
    ConvKernelCudnn
  | -- | Tenon's fused kernel, in large blocks.
    ConvKernelFp32
  | -- | The same in small blocks, for small layers.
    ConvKernelFp32Small
  | -- | Tenon's fused TF32 kernel, from sm_80 on.
    ConvKernelTensorCore
  | -- | Any kernel without Winograd's transforms, so that a finite input behind a weight of 0 has
    -- no effect.
    ConvKernelDirect
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData ConvKernel where rnf = rwhnf

-- | A set of vector instructions.
data Simd
  = SimdPortable
  | SimdNeon
  | SimdAvx2
  | SimdAvx512
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData Simd where rnf = rwhnf

-- | The type of a tensor's elements.
data DType
  = -- | One byte, which is 0 or 1.
    Bool
  | I8
  | I16
  | I32
  | I64
  | U8
  | U16
  | U32
  | U64
  | -- | IEEE half precision.
    F16
  | -- | The upper half of an f32.
    BF16
  | F32
  | F64
  | -- | Two f32: the real part, then the imaginary.
    Complex64
  | -- | Two f64: the real part, then the imaginary.
    Complex128
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData DType where rnf = rwhnf

-- | What a callback does for a family.
data Role
  = -- | Gives each output's type and shape. Required.
    RoleInfer
  | -- | Fills the outputs' memory. Required.
    RoleKernel
  | -- | Records the inputs' gradients.
    RoleReverse
  | -- | Makes the kernel's state for a payload and a set of types.
    RolePrepare
  | -- | Makes an ordered family joint: hears how calls end, and may fail them.
    RoleSettle
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData Role where rnf = rwhnf

-- | Why a joint family's settle callback runs. Its payload is the message of a failure, or is
-- empty. If the callback fails where the call had not, the call fails and changes no variable.
data Occasion
  = -- | This is another callback.
    OccasionNone
  | -- | A program that holds joint ops is about to run them.
    OccasionStart
  | -- | A run of such a program has failed, or is about to store its updates.
    OccasionRun
  | -- | Another call has failed or is about to store values that depend on a joint op.
    OccasionUpdate
  | -- | Any other call that has run a joint op is ending.
    OccasionRead
  | -- | Outside a program, the next joint op has failed or could not be reached.
    OccasionOp
  | -- | A later op goes with the failure that follows. The payload and the inputs are that op's.
    OccasionDropped
  | -- | Some call on the device has given an error since the last joint op was recorded.
    OccasionError
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData Occasion where rnf = rwhnf

-- | How a plan is written.
data PlanFormat
  = -- | Each step, with the slots that it reads and writes.
    PlanFormatText
  | -- | A Graphviz graph of the steps.
    PlanFormatDot
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData PlanFormat where rnf = rwhnf

-- | How a profile is written.
data ProfileFormat
  = -- | A line for each kind of kernel, slowest first.
    ProfileFormatTable
  | -- | JSON, with an event for each launch.
    ProfileFormatChromeTrace
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData ProfileFormat where rnf = rwhnf

-- | What a scatter does with an element and its update.
data ScatterMode
  = -- | Replaces the element. Only the last update gets a gradient.
    ScatterSet
  | ScatterAdd
  | -- | Keeps the larger, or NaN. Ties share the gradient evenly.
    ScatterMax
  | -- | Keeps the smaller, or NaN. Ties share the gradient evenly.
    ScatterMin
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData ScatterMode where rnf = rwhnf

-- | What a quantile is when it falls between two elements.
data QuantileMethod
  = QuantileMethodLinear
  | QuantileMethodLower
  | QuantileMethodHigher
  | -- | A tie goes to the even place.
    QuantileMethodNearest
  | QuantileMethodMidpoint
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData QuantileMethod where rnf = rwhnf

-- | A norm of matrices.
data NormOrder
  = -- | The root of the sum of the squared magnitudes.
    NormOrderFrobenius
  | -- | The sum of the singular values.
    NormOrderNuclear
  | -- | The largest sum of a column's magnitudes.
    NormOrderOne
  | -- | The largest singular value.
    NormOrderTwo
  | -- | The largest sum of a row's magnitudes.
    NormOrderInfinity
  | -- | The smallest sum of a column's magnitudes.
    NormOrderMinusOne
  | -- | The smallest singular value.
    NormOrderMinusTwo
  | -- | The smallest sum of a row's magnitudes.
    NormOrderMinusInfinity
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData NormOrder where rnf = rwhnf

-- | Which of a transform and its inverse divides by the length.
data FftNorm
  = -- | The inverse.
    FftNormBackward
  | -- | Each divides by its square root.
    FftNormOrtho
  | -- | The transform.
    FftNormForward
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData FftNorm where rnf = rwhnf

-- | How frequencies in hertz become mels.
data MelScale
  = -- | @2595 log10(1 + hertz \/ 700)@, as in torchaudio and Kaldi.
    MelScaleHtk
  | -- | Linear up to 1 kHz, and then logarithmic, as in librosa.
    MelScaleSlaney
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData MelScale where rnf = rwhnf

-- | How a value is read between elements.
data Interpolation
  = -- | The nearest element. A tie goes to the even index.
    InterpolationNearest
  | -- | Linear along each axis: bilinear for images.
    InterpolationLinear
  | -- | Cubic convolution along each axis, with coefficient -0.75.
    InterpolationCubic
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData Interpolation where rnf = rwhnf

-- | What lies outside an image that is sampled.
data GridPadding
  = GridPaddingZeros
  | -- | The nearest element of the edge.
    GridPaddingBorder
  | -- | The image, mirrored at -1 and 1.
    GridPaddingReflection
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData GridPadding where rnf = rwhnf

-- | How a loss combines its elements.
data LossReduction
  = -- | Keeps them all.
    ReductionNone
  | ReductionMean
  | ReductionSum
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData LossReduction where rnf = rwhnf

-- | What a plain recurrent layer applies at each step.
data Nonlinearity
  = NonlinearityTanh
  | NonlinearityRelu
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData Nonlinearity where rnf = rwhnf

-- | How a quantised tensor is stored. The formats and their names are GGUF's.
data BlockFormat
  = -- | It is not quantised.
    BlockFormatNone
  | BlockFormatQ8_0
  | BlockFormatQ4_0
  | BlockFormatQ4_1
  | BlockFormatQ5_0
  | BlockFormatQ5_1
  | BlockFormatQ2K
  | BlockFormatQ3K
  | BlockFormatQ4K
  | BlockFormatQ5K
  | BlockFormatQ6K
  | BlockFormatIq4Nl
  | BlockFormatIq4Xs
  | BlockFormatMxfp4
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData BlockFormat where rnf = rwhnf
