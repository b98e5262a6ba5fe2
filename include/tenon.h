/* Tenon: tensors, automatic differentiation and fused kernels behind a C ABI.
 *
 * A function that returns a handle returns an error handle on failure, and passing that on fails
 * the next call with the same cause. Any thread may call any function. Only those marked as
 * blocking run callbacks.
 *
 * Generated from bindings/api; do not edit. */
/* clang-format off */
#ifndef TENON_H
#define TENON_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#pragma GCC visibility push(default)
#endif
#ifdef __cplusplus
extern "C" {
#endif

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* What `tn_version` gives for the library that came with this header. */
#define TN_VERSION 0x000100

/* Any object, or 0 for none. A released handle is stale for good. */
typedef uint64_t tn_handle;

/* An owner of handles. A device is one too. */
typedef tn_handle tn_scope;

/* A processor with its own memory, caches and settings. */
typedef tn_handle tn_device;

/* The outcome of a call: 0, or an error that belongs to no scope and lives until released. */
typedef tn_handle tn_error;

/* A string in UTF-8. */
typedef tn_handle tn_text;

/* An immutable array, or a variable. */
typedef tn_handle tn_tensor;

/* A set of variables with a new value for each. */
typedef tn_handle tn_updates;

/* A rule that updates variables from their gradients, with its state. */
typedef tn_handle tn_optimizer;

/* A frozen graph. */
typedef tn_handle tn_program;

/* A graph with inputs, which can be recorded again. */
typedef tn_handle tn_function;

/* Tensors and variables by name, with text metadata. */
typedef tn_handle tn_store;

/* A tensor's elements, held in place. It belongs to no device, and lives until released. */
typedef tn_handle tn_mapping;

/* A family of custom ops, which differ in their payloads. */
typedef tn_handle tn_custom;

/* What one run of a callback is given. It is stale once the callback returns. */
typedef tn_handle tn_call;

/* What a handle refers to. */
typedef int32_t tn_kind;
enum {
  /* The handle is 0. */
  TN_KIND_NONE = 0,
  TN_KIND_DEVICE = 1,
  TN_KIND_SCOPE = 2,
  TN_KIND_ERROR = 3,
  TN_KIND_TEXT = 4,
  /* A tensor that is not a variable. */
  TN_KIND_TENSOR = 5,
  TN_KIND_VARIABLE = 6,
  TN_KIND_UPDATES = 7,
  TN_KIND_OPTIMIZER = 8,
  TN_KIND_PROGRAM = 9,
  TN_KIND_MAPPING = 10,
  TN_KIND_CUSTOM = 11,
  TN_KIND_CALL = 12,
  TN_KIND_STORE = 13,
  TN_KIND_FUNCTION = 14,
};

/* The kind of an error. */
typedef int32_t tn_code;
enum {
  /* Not an error. */
  TN_OK = 0,
  /* An argument has a value that makes no sense. */
  TN_INVALID_ARGUMENT = 1,
  /* Shapes do not fit together. */
  TN_SHAPE_MISMATCH = 2,
  /* An element type is not accepted here. */
  TN_TYPE_MISMATCH = 3,
  /* An index lies outside its tensor. */
  TN_INDEX_OUT_OF_RANGE = 4,
  /* The handle has been released. */
  TN_STALE_HANDLE = 5,
  /* The number never was a handle. */
  TN_INVALID_HANDLE = 6,
  /* The handle refers to another kind of object. */
  TN_WRONG_KIND = 7,
  /* The handles do not belong to one device. */
  TN_WRONG_DEVICE = 8,
  /* Memory ran out. The device still works. */
  TN_OUT_OF_MEMORY = 9,
  /* A hard limit was passed. */
  TN_LIMIT_EXCEEDED = 10,
  /* The request is sound, but cannot be done here. */
  TN_UNSUPPORTED = 11,
  /* The device cannot be opened. */
  TN_DEVICE_UNAVAILABLE = 12,
  /* A callback reported a failure. */
  TN_CALLBACK_FAILED = 13,
  /* A file cannot be read or written, or is damaged. */
  TN_FILE_ERROR = 14,
  /* A fault in the library. */
  TN_INTERNAL = 15,
  /* The scope that the work was for was cancelled. */
  TN_CANCELLED = 16,
  /* A device, or MPI, had a fault and works no more. */
  TN_DEVICE_LOST = 17,
  /* The device cannot run the pinned kernel. */
  TN_PIN_DEVICE = 18,
  /* The pinned kernel does not take such weights. */
  TN_PIN_WEIGHTS = 19,
  /* The pinned kernel does not take such a layer. */
  TN_PIN_GEOMETRY = 20,
};

/* A setting. `grad`, `math` and `conv_kernel` belong to each scope, and the rest to the device. */
typedef int32_t tn_option;
enum {
  /* 1, or 0 to record no history. */
  TN_OPTION_GRAD = 0,
  /* How many threads may compute, or compile for a GPU. */
  TN_OPTION_THREADS = 1,
  /* The SIMD level that kernels use. */
  TN_OPTION_SIMD = 2,
  /* 1, or 0 to give each op a kernel of its own. */
  TN_OPTION_FUSION = 3,
  /* 1 to treat subnormal numbers as zero. */
  TN_OPTION_FLUSH_SUBNORMALS = 4,
  /* The most bytes of device memory; 0 for no limit. */
  TN_OPTION_MEMORY_LIMIT = 5,
  /* The most bytes that the pool keeps for reuse. */
  TN_OPTION_POOL_LIMIT = 6,
  /* The longest pending chain before an op computes. */
  TN_OPTION_PENDING_NODES = 7,
  /* The most bytes that unread results keep alive. */
  TN_OPTION_PENDING_BYTES = 8,
  /* The most plans in the cache. */
  TN_OPTION_CACHE_ENTRIES = 9,
  /* The most bytes that cached plans keep. */
  TN_OPTION_CACHE_BYTES = 10,
  /* The most packed weights. */
  TN_OPTION_PACKED_ENTRIES = 11,
  /* The most bytes that packed weights keep. */
  TN_OPTION_PACKED_BYTES = 12,
  /* The most states that custom ops have prepared. */
  TN_OPTION_CUSTOM_ENTRIES = 13,
  /* The most bytes that those states keep. */
  TN_OPTION_CUSTOM_BYTES = 14,
  /* 1 starts a new profile of kernel times, and 0 stops it. */
  TN_OPTION_PROFILE = 15,
  /* How products of f32 may round: a `math`. */
  TN_OPTION_MATH = 16,
  /* What runs convolutions: a `conv_kernel`. */
  TN_OPTION_CONV_KERNEL = 17,
  /* The most compiled GPU modules in memory. */
  TN_OPTION_MODULE_ENTRIES = 18,
  /* The most bytes that those modules keep. */
  TN_OPTION_MODULE_BYTES = 19,
  /* 1, or 0 never to replay a plan as a CUDA graph. */
  TN_OPTION_REPLAY = 20,
  /* 1, or 0 to leave long chains to `eval_overdue`. */
  TN_OPTION_OPS_COMPUTE = 21,
};

/* A counter of a device. */
typedef int32_t tn_stat;
enum {
  /* Device memory in use. */
  TN_STAT_LIVE_BYTES = 0,
  /* The most that has been in use. */
  TN_STAT_PEAK_BYTES = 1,
  /* Device memory kept for reuse. */
  TN_STAT_POOL_BYTES = 2,
  /* How often the pool has asked for more memory. */
  TN_STAT_ALLOCATIONS = 3,
  /* The device's handles, apart from its own. */
  TN_STAT_LIVE_HANDLES = 4,
  /* Kernels run. */
  TN_STAT_KERNEL_LAUNCHES = 5,
  /* Compiler passes run. */
  TN_STAT_COMPILER_PASSES = 6,
  /* Nodes walked by evaluations. */
  TN_STAT_NODES_VISITED = 7,
  /* Plans in the cache. */
  TN_STAT_CACHE_ENTRIES = 8,
  /* Bytes that they keep. */
  TN_STAT_CACHE_BYTES = 9,
  /* Plans found. */
  TN_STAT_CACHE_HITS = 10,
  /* Plans built. */
  TN_STAT_CACHE_MISSES = 11,
  /* Plans dropped to stay within the limits. */
  TN_STAT_CACHE_EVICTIONS = 12,
  /* Packed weights. */
  TN_STAT_PACKED_ENTRIES = 13,
  /* Bytes that they keep. */
  TN_STAT_PACKED_BYTES = 14,
  /* Packed weights found. */
  TN_STAT_PACKED_HITS = 15,
  /* Packed weights made. */
  TN_STAT_PACKED_MISSES = 16,
  /* Packed weights dropped for the limits. */
  TN_STAT_PACKED_EVICTIONS = 17,
  /* States that custom ops have prepared. */
  TN_STAT_CUSTOM_ENTRIES = 18,
  /* Bytes that they keep. */
  TN_STAT_CUSTOM_BYTES = 19,
  /* States found. */
  TN_STAT_CUSTOM_HITS = 20,
  /* States prepared. */
  TN_STAT_CUSTOM_MISSES = 21,
  /* States dropped for the limits. */
  TN_STAT_CUSTOM_EVICTIONS = 22,
  /* Compiled GPU modules in memory. */
  TN_STAT_MODULE_ENTRIES = 23,
  /* Bytes that they keep. */
  TN_STAT_MODULE_BYTES = 24,
  /* Modules found in memory. */
  TN_STAT_MODULE_HITS = 25,
  /* Modules compiled, or read from the disk. */
  TN_STAT_MODULE_MISSES = 26,
  /* Modules dropped for the limits. */
  TN_STAT_MODULE_EVICTIONS = 27,
  /* Modules read from the disk. */
  TN_STAT_MODULE_DISK_HITS = 28,
  /* Runs that replayed a CUDA graph. */
  TN_STAT_REPLAYS = 29,
  /* All that the memory limit covers: tensors, the pool and the caches. */
  TN_STAT_TOTAL_BYTES = 30,
};

/* A cache of a device. */
typedef int32_t tn_cache;
enum {
  /* Compiled graphs. */
  TN_CACHE_PLANS = 0,
  /* Weights in the layout that kernels read. */
  TN_CACHE_PACKED = 1,
  /* States that custom ops have prepared. */
  TN_CACHE_CUSTOM = 2,
  /* Compiled GPU modules in memory. */
  TN_CACHE_MODULES = 3,
};

/* How products and convolutions of f32 may round their operands. An op takes the mode from its
 * scope when it is recorded, and its gradients keep it. */
typedef int32_t tn_math;
enum {
  /* Not at all. */
  TN_MATH_FP32 = 0,
  /* To 10 bits of fraction, where tensor cores make that faster. */
  TN_MATH_TF32 = 1,
};

/* What runs convolutions. `direct` holds on every device, for `conv`, `conv_transpose` and all
 * their gradients. The other kernels are CUDA's: naming one pins only the forward pass of
 * `conv`, and the pin is met or refused when the result is computed. */
typedef int32_t tn_conv_kernel;
enum {
  /* The planner chooses. */
  TN_CONV_KERNEL_AUTO = 0,
  /* cuDNN. */
  TN_CONV_KERNEL_CUDNN = 1,
  /* Tenon's fused kernel, in large blocks. */
  TN_CONV_KERNEL_FP32 = 2,
  /* The same in small blocks, for small layers. */
  TN_CONV_KERNEL_FP32_SMALL = 3,
  /* Tenon's fused TF32 kernel, from sm_80 on. */
  TN_CONV_KERNEL_TENSOR_CORE = 4,
  /* Any kernel without Winograd's transforms, so that a finite input behind a weight of 0 has no
   * effect. */
  TN_CONV_KERNEL_DIRECT = 5,
};

/* A set of vector instructions. */
typedef int32_t tn_simd;
enum {
  TN_SIMD_PORTABLE = 0,
  TN_SIMD_NEON = 1,
  TN_SIMD_AVX2 = 2,
  TN_SIMD_AVX512 = 3,
};

/* The type of a tensor's elements. */
typedef int32_t tn_dtype;
enum {
  /* One byte, which is 0 or 1. */
  TN_BOOL = 0,
  TN_I8 = 1,
  TN_I16 = 2,
  TN_I32 = 3,
  TN_I64 = 4,
  TN_U8 = 5,
  TN_U16 = 6,
  TN_U32 = 7,
  TN_U64 = 8,
  /* IEEE half precision. */
  TN_F16 = 9,
  /* The upper half of an f32. */
  TN_BF16 = 10,
  TN_F32 = 11,
  TN_F64 = 12,
  /* Two f32: the real part, then the imaginary. */
  TN_COMPLEX64 = 13,
  /* Two f64: the real part, then the imaginary. */
  TN_COMPLEX128 = 14,
};

/* What a callback does for a family. */
typedef int32_t tn_role;
enum {
  /* Gives each output's type and shape. Required. */
  TN_ROLE_INFER = 0,
  /* Fills the outputs' memory. Required. */
  TN_ROLE_KERNEL = 1,
  /* Records the inputs' gradients. */
  TN_ROLE_REVERSE = 2,
  /* Makes the kernel's state for a payload and a set of types. */
  TN_ROLE_PREPARE = 3,
  /* Makes an ordered family joint: hears how calls end, and may fail them. */
  TN_ROLE_SETTLE = 4,
};

/* Why a joint family's settle callback runs. Its payload is the message of a failure, or is
 * empty. If the callback fails where the call had not, the call fails and changes no variable. */
typedef int32_t tn_occasion;
enum {
  /* This is another callback. */
  TN_OCCASION_NONE = 0,
  /* A program that holds joint ops is about to run them. */
  TN_OCCASION_START = 1,
  /* A run of such a program has failed, or is about to store its updates. */
  TN_OCCASION_RUN = 2,
  /* Another call has failed or is about to store values that depend on a joint op. */
  TN_OCCASION_UPDATE = 3,
  /* Any other call that has run a joint op is ending. */
  TN_OCCASION_READ = 4,
  /* Outside a program, the next joint op has failed or could not be reached. */
  TN_OCCASION_OP = 5,
  /* A later op goes with the failure that follows. The payload and the inputs are that op's. */
  TN_OCCASION_DROPPED = 6,
  /* Some call on the device has given an error since the last joint op was recorded. */
  TN_OCCASION_ERROR = 7,
};

/* How a plan is written. */
typedef int32_t tn_plan_format;
enum {
  /* Each step, with the slots that it reads and writes. */
  TN_PLAN_FORMAT_TEXT = 0,
  /* A Graphviz graph of the steps. */
  TN_PLAN_FORMAT_DOT = 1,
};

/* How a profile is written. */
typedef int32_t tn_profile_format;
enum {
  /* A line for each kind of kernel, slowest first. */
  TN_PROFILE_FORMAT_TABLE = 0,
  /* JSON, with an event for each launch. */
  TN_PROFILE_FORMAT_CHROME_TRACE = 1,
};

/* What a scatter does with an element and its update. */
typedef int32_t tn_scatter_mode;
enum {
  /* Replaces the element. Only the last update gets a gradient. */
  TN_SCATTER_SET = 0,
  TN_SCATTER_ADD = 1,
  /* Keeps the larger, or NaN. Ties share the gradient evenly. */
  TN_SCATTER_MAX = 2,
  /* Keeps the smaller, or NaN. Ties share the gradient evenly. */
  TN_SCATTER_MIN = 3,
};

/* What a quantile is when it falls between two elements. */
typedef int32_t tn_quantile_method;
enum {
  TN_QUANTILE_METHOD_LINEAR = 0,
  TN_QUANTILE_METHOD_LOWER = 1,
  TN_QUANTILE_METHOD_HIGHER = 2,
  /* A tie goes to the even place. */
  TN_QUANTILE_METHOD_NEAREST = 3,
  TN_QUANTILE_METHOD_MIDPOINT = 4,
};

/* A norm of matrices. */
typedef int32_t tn_norm_order;
enum {
  /* The root of the sum of the squared magnitudes. */
  TN_NORM_ORDER_FROBENIUS = 0,
  /* The sum of the singular values. */
  TN_NORM_ORDER_NUCLEAR = 1,
  /* The largest sum of a column's magnitudes. */
  TN_NORM_ORDER_ONE = 2,
  /* The largest singular value. */
  TN_NORM_ORDER_TWO = 3,
  /* The largest sum of a row's magnitudes. */
  TN_NORM_ORDER_INFINITY = 4,
  /* The smallest sum of a column's magnitudes. */
  TN_NORM_ORDER_MINUS_ONE = 5,
  /* The smallest singular value. */
  TN_NORM_ORDER_MINUS_TWO = 6,
  /* The smallest sum of a row's magnitudes. */
  TN_NORM_ORDER_MINUS_INFINITY = 7,
};

/* Which of a transform and its inverse divides by the length. */
typedef int32_t tn_fft_norm;
enum {
  /* The inverse. */
  TN_FFT_NORM_BACKWARD = 0,
  /* Each divides by its square root. */
  TN_FFT_NORM_ORTHO = 1,
  /* The transform. */
  TN_FFT_NORM_FORWARD = 2,
};

/* How frequencies in hertz become mels. */
typedef int32_t tn_mel_scale;
enum {
  /* `2595 log10(1 + hertz / 700)`, as in torchaudio and Kaldi. */
  TN_MEL_SCALE_HTK = 0,
  /* Linear up to 1 kHz, and then logarithmic, as in librosa. */
  TN_MEL_SCALE_SLANEY = 1,
};

/* How a value is read between elements. */
typedef int32_t tn_interpolation;
enum {
  /* The nearest element. A tie goes to the even index. */
  TN_INTERPOLATION_NEAREST = 0,
  /* Linear along each axis: bilinear for images. */
  TN_INTERPOLATION_LINEAR = 1,
  /* Cubic convolution along each axis, with coefficient -0.75. */
  TN_INTERPOLATION_CUBIC = 2,
};

/* What lies outside an image that is sampled. */
typedef int32_t tn_grid_padding;
enum {
  TN_GRID_PADDING_ZEROS = 0,
  /* The nearest element of the edge. */
  TN_GRID_PADDING_BORDER = 1,
  /* The image, mirrored at -1 and 1. */
  TN_GRID_PADDING_REFLECTION = 2,
};

/* How a loss combines its elements. */
typedef int32_t tn_loss_reduction;
enum {
  /* Keeps them all. */
  TN_REDUCTION_NONE = 0,
  TN_REDUCTION_MEAN = 1,
  TN_REDUCTION_SUM = 2,
};

/* What a plain recurrent layer applies at each step. */
typedef int32_t tn_nonlinearity;
enum {
  TN_NONLINEARITY_TANH = 0,
  TN_NONLINEARITY_RELU = 1,
};

/* How a quantised tensor is stored. The formats and their names are GGUF's. */
typedef int32_t tn_block_format;
enum {
  /* It is not quantised. */
  TN_BLOCK_FORMAT_NONE = 0,
  TN_BLOCK_FORMAT_Q8_0 = 1,
  TN_BLOCK_FORMAT_Q4_0 = 2,
  TN_BLOCK_FORMAT_Q4_1 = 3,
  TN_BLOCK_FORMAT_Q5_0 = 4,
  TN_BLOCK_FORMAT_Q5_1 = 5,
  TN_BLOCK_FORMAT_Q2_K = 6,
  TN_BLOCK_FORMAT_Q3_K = 7,
  TN_BLOCK_FORMAT_Q4_K = 8,
  TN_BLOCK_FORMAT_Q5_K = 9,
  TN_BLOCK_FORMAT_Q6_K = 10,
  TN_BLOCK_FORMAT_IQ4_NL = 11,
  TN_BLOCK_FORMAT_IQ4_XS = 12,
  TN_BLOCK_FORMAT_MXFP4 = 13,
};

/* Tells the caller that the library has finished with something. Only blocking calls run it. */
typedef void (*tn_destroy)(uint64_t user);

/* One of a family's callbacks. */
typedef void (*tn_callback)(uint64_t user, tn_call call);

/* ==== Lifetimes ====
 *
 * Every object is reached through a handle, which a scope owns. Releasing a scope releases all
 * that it owns, and a device is the outermost scope. An owner of 0 means the operands' device. */

/* The library's version, as `major << 16 | minor << 8 | patch`. */
uint32_t tn_version(void);

/* Opens an independent device: "cpu", "cuda", "cuda:1", or "auto" for the best that is
 * available. Releasing it closes it. Blocking. */
tn_device tn_device_open(const char* name);

/* Opens a scope inside another, with the options that the outer one has now. */
tn_scope tn_scope_open(tn_scope scope);

/* Cancels a scope and those inside it, for good. A call that works for one of them stops before
 * its next kernel, stores nothing, and fails as `cancelled`. A call works for the scope that it
 * is given, or else for those that own its arguments. This does not wait for such calls to stop. */
tn_error tn_scope_cancel(tn_scope scope);

/* Another handle to the same object, which may be anything but a scope or a device. */
tn_handle tn_keep(tn_scope scope, tn_handle handle);

/* Makes a handle stale, and all that it owns. It does nothing to 0 or to a stale handle.
 * Blocking. */
void tn_release(tn_handle handle);

/* Makes a handle stale, and leaves the rest of its release to the next blocking call. It never
 * waits and never runs a callback, so finalizers may call it. */
void tn_release_later(tn_handle handle);

/* Finishes deferred releases, and runs the release callbacks that are due. Blocking. */
tn_error tn_collect(tn_device device);

/* What a handle refers to, or -1 if it is stale or never was a handle. */
tn_kind tn_kind_of(tn_handle handle);

/* The device that a handle belongs to, or 0 if it belongs to none or is not live. This is the
 * handle that opening the device gave, and not a new one. */
tn_device tn_device_of(tn_handle handle);

/* ==== Errors and text ====
 *
 * A call that gives handles gives error handles on failure, and they fail any call that they are
 * passed to, with the same cause. A query that returns a number gives -1. So does one that
 * answers 1 or 0: its failure reads as true, and the call that then uses the handle reports the
 * cause. */

/* An error of the caller's own, so that a library built on Tenon can fail as Tenon does. `code`
 * is any but `TN_OK`. */
tn_error tn_error_new(tn_code code, const char* message);

/* An error's code. It is `TN_OK` for 0 and for any live handle that is not an error. */
tn_code tn_error_code(tn_handle handle);

/* An error's message, valid until the handle is released. It is never null, and is empty where
 * the code is `TN_OK`. */
const char* tn_error_message(tn_handle handle);

/* Copies as much as fits of a text or an error's message, ending it with a zero byte. Returns
 * the whole length, without that byte. */
size_t tn_text_copy(tn_handle handle, char* buffer, size_t capacity);

/* ==== Settings and counters ====
 *
 * What a device may use, and what it has used. */

/* How many GPUs the CUDA driver finds. It is 0 with no driver, or in a build without CUDA.
 * Blocking. */
int64_t tn_cuda_device_count(void);

/* The name that opens a device in the same place: "cpu", or such as "cuda:0". */
tn_text tn_device_name(tn_scope scope, tn_device device);

/* A device's hardware, for people to read: "NVIDIA H100 80GB HBM3, sm_90". */
tn_text tn_device_description(tn_scope scope, tn_device device);

/* Changes a setting. One that belongs to the device is set on the device itself. Blocking. */
tn_error tn_set_option(tn_scope scope, tn_option option, int64_t value);

/* A setting, as it applies in a scope. */
int64_t tn_get_option(tn_scope scope, tn_option option);

/* A counter's present value. */
int64_t tn_get_stat(tn_device device, tn_stat stat);

/* Empties a cache. Blocking. */
tn_error tn_clear_cache(tn_device device, tn_cache cache);

/* Keeps compiled GPU modules in this folder too, for later processes. It is created if need be.
 * An empty name, which is the default, keeps them nowhere. A CPU compiles nothing, and ignores
 * this. Blocking. */
tn_error tn_set_cache_folder(tn_device device, const char* folder);

/* Gives the system back what the pool keeps for reuse and the heap's free pages, and
 * synchronizes. Blocking. */
tn_error tn_trim(tn_device device);

/* Runs any ordered custom ops that wait, and returns when the device has finished its work. A
 * GPU reports here any failure that no read has reported. Blocking. */
tn_error tn_synchronize(tn_device device);

/* ==== Tensors ====
 *
 * Making tensors, asking about them, and reading their values. Elements are in row-major order. */

/* A tensor with a copy of `data`, whose size must be exact. A bool is true unless it is 0.
 * Blocking. */
tn_tensor tn_from_host(tn_scope scope, tn_dtype dtype, const int64_t* shape, size_t rank,
                       const void* data, size_t bytes);

/* Computes a tensor and copies it out, converting as `cast` does. The size must be exact. It
 * fails, and writes nothing, if an element is outside the range of `dtype` or would lose an
 * imaginary part. Blocking. */
tn_error tn_to_host(tn_tensor x, tn_dtype dtype, void* data, size_t bytes);

/* A weak float, which takes the other operand's type if that is a float too. With no owner it
 * belongs to no device, and works on any. */
tn_tensor tn_scalar(tn_scope scope, double value);

/* A weak integer, which takes the other operand's type unless that is bool. With no owner it
 * belongs to no device, and works on any. */
tn_tensor tn_scalar_int(tn_scope scope, int64_t value);

/* The number of axes. */
int32_t tn_rank(tn_tensor x);

/* Writes the size of each axis. It fails if one is symbolic, or if they do not all fit. */
tn_error tn_shape(tn_tensor x, int64_t* shape, size_t capacity);

/* Writes the dimension of each axis, which may be symbolic. It fails if they do not all fit. */
tn_error tn_dims(tn_tensor x, int64_t* dims, size_t capacity);

/* The type of the elements. */
tn_dtype tn_dtype_of(tn_tensor x);

/* The bytes that the elements occupy once computed: 16 for a 2x2 f32. A quantised tensor gives
 * its blocks'. */
int64_t tn_device_bytes(tn_tensor x);

/* Whether a tensor is a weak scalar, which takes its type from the other operand. It gives 1 or
 * 0, or -1 on failure. */
int32_t tn_is_weak(tn_tensor x);

/* Whether a tensor is only a value: no gradient can pass through it, and it depends on no
 * variable and no placeholder. A program's outputs are constant. Ending a watch can make a
 * tensor so. It gives 1 or 0, or -1 on failure. */
int32_t tn_is_constant(tn_tensor x);

/* Computes tensors, in one plan. Blocking. */
tn_error tn_eval(const tn_tensor* tensors, size_t count);

/* Whether a tensor's pending chain has passed the limits at which an op computes its result, or
 * its device's unread results may have. It gives 1 or 0, or -1 on failure. */
int32_t tn_is_overdue(tn_tensor x);

/* Computes a tensor if `is_overdue`, as its op does unless the option `ops_compute` is 0. A
 * binding whose quick calls must never compute sets that, and calls this. A failure to compute
 * is left for whoever reads the value. Blocking. */
tn_error tn_eval_overdue(tn_tensor x);

/* Computes a tensor and copies it to the owner's device, where it has no history. Blocking. */
tn_tensor tn_copy_to(tn_scope scope, tn_tensor x);

/* Computes a tensor, and writes its type and elements for people to read. Floats get at most
 * `precision` decimals, and a tensor of more than `max_elements` is shown by its edges. One that
 * depends on a placeholder or a symbol gives its type alone. Blocking. */
tn_text tn_to_text(tn_scope scope, tn_tensor x, int64_t precision, int64_t max_elements);

/* ==== Variables and gradients ====
 *
 * A variable is a tensor whose value can be replaced. A result keeps the history that
 * differentiation needs if it comes from a trainable variable or a watched tensor. */

/* A variable that starts with the value of `initial`. A trainable one has a gradient. Blocking. */
tn_tensor tn_variable(tn_scope scope, tn_tensor initial, int32_t trainable);

/* Whether a variable has a gradient. It gives 1 or 0, or -1 on failure. */
int32_t tn_is_trainable(tn_tensor variable);

/* A variable's present value, as any op would read it. Later assignments do not change it. */
tn_tensor tn_read(tn_scope scope, tn_tensor variable);

/* Computes `value` and stores it. It has the variable's shape and type, or is a weak scalar.
 * Blocking. */
tn_error tn_assign(tn_tensor variable, tn_tensor value);

/* Computes `loss`, and adds its gradient to that of each trainable variable beneath it.
 * Blocking. */
tn_error tn_backward(tn_tensor loss);

/* What `backward` has added up for a trainable variable since `zero_grad`. */
tn_tensor tn_grad(tn_scope scope, tn_tensor variable);

/* Sets the variables' gradients to zero. Blocking. */
tn_error tn_zero_grad(const tn_tensor* variables, size_t count);

/* The same value under a new watch, so that results keep their history and can be differentiated
 * by it. */
tn_tensor tn_watch(tn_scope scope, tn_tensor x);

/* Ends a watch. Results then keep history only for other watches and for trainable variables. */
tn_error tn_unwatch(tn_tensor watched);

/* The gradient of `loss`, which has one element, by each of `wrt`: watched tensors, trainable
 * variables or placeholders. It only records, and its results can be differentiated again.
 * `gradients` receives `count` handles. Blocking. */
tn_error tn_gradients(tn_scope scope, tn_tensor loss, const tn_tensor* wrt, size_t count,
                      tn_tensor* gradients);

/* Reverse mode: for each of `wrt`, the gradient that it gets when each output has the matching
 * cotangent. `gradients` receives `wrt_count` handles. Blocking. */
tn_error tn_vjp(tn_scope scope, const tn_tensor* outputs, size_t output_count,
                const tn_tensor* cotangents, size_t cotangent_count, const tn_tensor* wrt,
                size_t wrt_count, tn_tensor* gradients);

/* Forward mode: how each output changes when each of `wrt` moves along the matching tangent.
 * `derivatives` receives `output_count` handles. Blocking. */
tn_error tn_jvp(tn_scope scope, const tn_tensor* outputs, size_t output_count, const tn_tensor* wrt,
                size_t wrt_count, const tn_tensor* tangents, size_t tangent_count,
                tn_tensor* derivatives);

/* The derivative of each element of the real `y` by each of `x`, with y's axes and then x's. `x`
 * is watched, a trainable variable or a placeholder. Blocking. */
tn_tensor tn_jacobian(tn_scope scope, tn_tensor y, tn_tensor x);

/* The second derivatives of a loss by the real `x`: the `jacobian` of its gradient. Blocking. */
tn_tensor tn_hessian(tn_scope scope, tn_tensor loss, tn_tensor x);

/* The same value, through which no gradient passes. */
tn_tensor tn_stop_gradient(tn_scope scope, tn_tensor x);

/* The same value, through which no gradient passes, and which programs treat as a constant. */
tn_tensor tn_detach(tn_scope scope, tn_tensor x);

/* ==== Updates and programs ====
 *
 * Updates replace several variables at once. A program is a graph frozen between placeholders
 * and outputs, which runs without being recorded again. An ONNX file loads as one, and one saves
 * as ONNX. */

/* An empty set of updates. */
tn_updates tn_updates_new(tn_scope scope);

/* Adds a new value for a variable that the set does not have yet. After a failure, the set can
 * no longer be applied. */
tn_error tn_updates_add(tn_updates updates, tn_tensor variable, tn_tensor value);

/* Computes the new values, and the tensors in `also`, in one plan. Then it stores every value
 * and empties the set, or on failure stores none. Blocking. */
tn_error tn_apply(tn_updates updates, const tn_tensor* also, size_t count);

/* A tensor with no value, which stands for an input of a program or a function. Its shape may be
 * symbolic. */
tn_tensor tn_placeholder(tn_scope scope, tn_dtype dtype, const int64_t* shape, size_t rank);

/* Freezes the graph between the placeholders in `inputs` and the `outputs`, with any updates.
 * Each run reads the variables afresh, and all else is constant. `updates` may be 0, for none.
 * Blocking. */
tn_program tn_compile(tn_scope scope, const tn_tensor* inputs, size_t input_count,
                      const tn_tensor* outputs, size_t output_count, tn_updates updates);

/* Reads an ONNX model, with any external data beside it. A run takes the graph's inputs in the
 * file's order, less those that have an initializer. Blocking. */
tn_program tn_program_load(tn_scope scope, const char* path);

/* Copies a program from the contents of an ONNX file that has no external data. Blocking. */
tn_program tn_program_load_memory(tn_scope scope, const void* data, size_t bytes);

/* Writes an ONNX file, with all the variables as they are at one instant. Weights past 2 GiB go
 * in a file beside it. The program may have no updates, custom ops or complex numbers. Blocking. */
tn_error tn_program_save(tn_program program, const char* path);

/* A model's tensors by its file's names, or a compiled program's variables. Nothing is copied,
 * and putting another in the store does not change the program. Blocking. */
tn_store tn_program_weights(tn_scope scope, tn_program program);

/* The program as a function, with `replacements` in place of the weights of those names. Each
 * has its weight's type and shape, and may be a variable or be computed from some, which then
 * get gradients. `replacements` may be 0, for none. Blocking. */
tn_function tn_program_function(tn_scope scope, tn_program program, tn_store replacements);

/* A loaded model with the present values of `replacements` in place of the weights of those
 * names. It keeps the model's graph, names and metadata, and so is the one to save after
 * training. Blocking. */
tn_program tn_program_with_weights(tn_scope scope, tn_program program, tn_store replacements);

/* How many inputs a run takes. */
int64_t tn_program_input_count(tn_program program);

/* How many outputs a run gives. */
int64_t tn_program_output_count(tn_program program);

/* The name that a model's file gives an input. It is empty for a compiled program. */
tn_text tn_program_input_name(tn_scope scope, tn_program program, int64_t index);

/* The name that a model's file gives an output. It is empty for a compiled program. */
tn_text tn_program_output_name(tn_scope scope, tn_program program, int64_t index);

/* A new placeholder with an input's type and dimensions, which may be symbolic. It fails if a
 * model's file leaves the rank open. */
tn_tensor tn_program_input(tn_scope scope, tn_program program, int64_t index);

/* A new placeholder with an output's type and dimensions. Where those come from the data, they
 * are what a model's file declares, and it fails if that leaves the rank open. */
tn_tensor tn_program_output(tn_scope scope, tn_program program, int64_t index);

/* An input's element type, which is known even if its rank is not. */
tn_dtype tn_program_input_dtype(tn_program program, int64_t index);

/* An output's element type, which is known even if its rank is not. */
tn_dtype tn_program_output_dtype(tn_program program, int64_t index);

/* The text of that key. A model has its file's own keys, and others such as "opset" and
 * "producer_name", less any that are empty. */
tn_text tn_program_metadata(tn_scope scope, tn_program program, const char* key);

/* How many keys of metadata a program has. */
int64_t tn_program_metadata_count(tn_program program);

/* A key of the metadata, counting in sorted order. */
tn_text tn_program_metadata_key(tn_scope scope, tn_program program, int64_t index);

/* Runs a program, and applies its updates. The outputs hold values and no history. Blocking. */
tn_error tn_run(tn_scope scope, tn_program program, const tn_tensor* inputs, size_t input_count,
                tn_tensor* outputs, size_t output_count);

/* The same program over other variables, such as a second conversation's attention cache. Each
 * of `variables` gives way to its counterpart, which has its type and shape. The two share their
 * plans. */
tn_program tn_program_rebind(tn_scope scope, tn_program program, const tn_tensor* variables,
                             size_t variable_count, const tn_tensor* replacements,
                             size_t replacement_count);

/* ==== Symbolic sizes ====
 *
 * A dimension is an integer: a size, or the number of an expression over named symbols. Shapes,
 * slice bounds and pad widths accept both, and a program binds the symbols each time it runs.
 * Such a number is only a name: integer arithmetic on it gives a value that every function
 * refuses. */

/* The dimension that stands for `name`. One name is one symbol, on every device. */
tn_error tn_symbol(const char* name, int64_t* dim);

/* The dimension `a + b`. */
tn_error tn_dim_add(int64_t a, int64_t b, int64_t* dim);

/* The dimension `a - b`. */
tn_error tn_dim_sub(int64_t a, int64_t b, int64_t* dim);

/* The dimension `a * b`. */
tn_error tn_dim_mul(int64_t a, int64_t b, int64_t* dim);

/* The dimension `a / b`, rounded down. */
tn_error tn_dim_floor_divide(int64_t a, int64_t b, int64_t* dim);

/* The smaller of two dimensions. */
tn_error tn_dim_min(int64_t a, int64_t b, int64_t* dim);

/* The larger of two dimensions. */
tn_error tn_dim_max(int64_t a, int64_t b, int64_t* dim);

/* A dimension as a weak integer scalar. With no owner it belongs to no device, and works on any. */
tn_tensor tn_dim_value(tn_scope scope, int64_t dim);

/* A dimension for people to read, such as `(length + 1)`. */
tn_text tn_dim_to_text(tn_scope scope, int64_t dim);

/* The prefix of `x` along `axis` whose length is the scalar `size`, rounded and clamped. NaN is
 * an error. The size is computed now or, if only a program can know it, first at each run, and
 * is then symbolic. `pad_to_match` is its adjoint. Blocking. */
tn_tensor tn_dynamic_truncate(tn_scope scope, tn_tensor x, tn_tensor size, int64_t axis);

/* ==== Functions, loops and branches ====
 *
 * A function is a graph between placeholders and results. It captures whatever else it reads,
 * which gets gradients too, and each call reads afresh the variables beneath that. Calls only
 * record. */

/* The function from the placeholders in `inputs` to the `results`, with any updates. Its own
 * work is what was recorded after the first of those placeholders was made. `updates` may be 0,
 * for none. Blocking. */
tn_function tn_function_new(tn_scope scope, const tn_tensor* inputs, size_t input_count,
                            const tn_tensor* results, size_t result_count, tn_updates updates);

/* How many inputs a call takes. */
int64_t tn_function_input_count(tn_function function);

/* How many outputs a call gives. */
int64_t tn_function_output_count(tn_function function);

/* Records the function again over `inputs`, and adds its updates to `updates`. `updates` may be
 * 0, for none. Blocking. */
tn_error tn_function_call(tn_scope scope, tn_function function, const tn_tensor* inputs,
                          size_t input_count, tn_updates updates, tn_tensor* outputs,
                          size_t output_count);

/* Calls the function so that differentiation keeps only the inputs and computes the rest again,
 * with the same random draws. The updates are added once. `updates` may be 0, for none.
 * Blocking. */
tn_error tn_recompute(tn_scope scope, tn_function function, const tn_tensor* inputs,
                      size_t input_count, tn_updates updates, tn_tensor* outputs,
                      size_t output_count);

/* Applies the function to each slice along axis 0 of all the inputs, as batched ops, and stacks
 * each output. What it captures is the same for every example. Blocking. */
tn_error tn_vmap(tn_scope scope, tn_function function, const tn_tensor* inputs, size_t input_count,
                 tn_tensor* outputs, size_t output_count);

/* Runs `body` `length` times. The first `carried` inputs and outputs are its state, which keeps
 * its types. The other inputs are sliced along axis 0, and the other outputs are stacked. A
 * `length` of -1 is that of the sliced inputs. With `reverse`, it goes from the last slice to
 * the first. Blocking. */
tn_error tn_scan(tn_scope scope, tn_function body, const tn_tensor* inputs, size_t input_count,
                 int64_t carried, int64_t length, int32_t reverse, tn_tensor* outputs,
                 size_t output_count);

/* Replaces the state `inputs` by what `body` gives for it, for as long as `condition` gives one
 * true element. It has no gradient. Blocking. */
tn_error tn_while_loop(tn_scope scope, tn_function body, tn_function condition,
                       const tn_tensor* inputs, size_t input_count, tn_tensor* outputs,
                       size_t output_count);

/* Runs `if_true` on the inputs if the one element of `predicate` is true, and otherwise
 * `if_false`. Their outputs have the same types. Blocking. */
tn_error tn_cond(tn_scope scope, tn_function if_true, tn_function if_false, tn_tensor predicate,
                 const tn_tensor* inputs, size_t input_count, tn_tensor* outputs,
                 size_t output_count);

/* ==== Stores and files ====
 *
 * A store holds tensors and variables by name, and is saved as safetensors. A save writes a new
 * file, syncs it and only then gives it the target's name, so a kill leaves the old file or the
 * new. A target that is a link is replaced, and what it led to is left as it was. */

/* An empty store. */
tn_store tn_store_new(tn_scope scope);

/* Reads a safetensors, GGUF or NumPy .npz file, the JSON index of a sharded checkpoint, or a
 * folder that has `model.safetensors` or `model.safetensors.index.json`. Floats of 8 or 4 bits
 * become bf16, exactly. Blocking. */
tn_store tn_store_load(tn_scope scope, const char* path);

/* Copies a store from the contents of a safetensors, GGUF or .npz file. Blocking. */
tn_store tn_store_load_memory(tn_scope scope, const void* data, size_t bytes);

/* Writes a safetensors file, with all the variables as they are at one instant. Blocking. */
tn_error tn_store_save(tn_store store, const char* path);

/* Writes a GGUF file, with all the variables as they are at one instant. Quantised tensors keep
 * their blocks, and metadata its types. Blocking. */
tn_error tn_store_save_gguf(tn_store store, const char* path);

/* Adds a tensor, or replaces the one of that name. A variable is put as `store_put_variable`
 * puts it; to keep the value that it has now, put a read of it. */
tn_error tn_store_put(tn_store store, const char* name, tn_tensor x);

/* Adds a variable itself, which saving reads afresh and restoring assigns. */
tn_error tn_store_put_variable(tn_store store, const char* name, tn_tensor variable);

/* The tensor of that name, or a read of the variable. */
tn_tensor tn_store_get(tn_scope scope, tn_store store, const char* name);

/* Whether a store has a tensor of that name. It gives 1 or 0, or -1 on failure. */
int32_t tn_store_has(tn_store store, const char* name);

/* Whether a store has a variable of that name. It gives 1 or 0, or -1 on failure. */
int32_t tn_store_has_variable(tn_store store, const char* name);

/* How many tensors a store has. */
int64_t tn_store_count(tn_store store);

/* The name of a tensor, counting in the order that they were put or lay in the file. */
tn_text tn_store_name(tn_scope scope, tn_store store, int64_t index);

/* Puts each of another store's tensors and variables, with `prefix` before its name. */
tn_error tn_store_merge(tn_store store, tn_store other, const char* prefix);

/* Assigns to each variable of a store the tensor of its name in `checkpoint`, converting floats
 * to its precision. If any are missing, do not fit or would overflow, the error lists them all
 * and nothing changes. A store with no variables is refused. Blocking. */
tn_error tn_store_restore(tn_store store, tn_store checkpoint);

/* Sets a piece of text that is saved with the tensors. */
tn_error tn_store_set_metadata(tn_store store, const char* key, const char* value);

/* The same for a value that a GGUF file holds with a type: an integer or float type such as
 * "u32" or "f32", "bool" or "string", or an array of one, such as "i32[]". An array is written
 * in JSON. */
tn_error tn_store_set_typed_metadata(tn_store store, const char* key, const char* value,
                                     const char* value_type);

/* The type of that key's value, which is "string" unless it was given another. */
tn_text tn_store_metadata_type(tn_scope scope, tn_store store, const char* key);

/* The text of that key. An array is written in JSON. */
tn_text tn_store_metadata(tn_scope scope, tn_store store, const char* key);

/* How many keys of metadata a store has. */
int64_t tn_store_metadata_count(tn_store store);

/* A key of the metadata, counting in sorted order. */
tn_text tn_store_metadata_key(tn_scope scope, tn_store store, int64_t index);

/* Reads a NumPy .npy file, or the first array of several that were saved to one file. Blocking. */
tn_tensor tn_npy_load(tn_scope scope, const char* path);

/* Writes a NumPy .npy file, which can hold any type but bf16. Blocking. */
tn_error tn_npy_save(tn_tensor x, const char* path);

/* ==== Zero copy ====
 *
 * Tensors over the caller's memory, and pointers to the library's. Neither side may write memory
 * while it is shared. */

/* A tensor over `data`, whose size must be exact. `destroy` is called with `user` exactly once,
 * when the memory is no longer needed, even if this call fails. Misaligned data, bools other
 * than 0 and 1, and all data for a GPU, are copied. `destroy` may be 0, for none. Blocking. */
tn_tensor tn_wrap(tn_scope scope, tn_dtype dtype, const int64_t* shape, size_t rank,
                  const void* data, size_t bytes, uint64_t user, tn_destroy destroy);

/* Computes a tensor, and holds its elements in place for reading. A GPU's are copied. Blocking. */
tn_mapping tn_map(tn_tensor x);

/* The elements, valid until the mapping is released. Null on failure, and if there are none. */
const void* tn_mapping_data(tn_mapping mapping);

/* The size of the elements. */
int64_t tn_mapping_bytes(tn_mapping mapping);

/* Computes a tensor and exports it, marked as read-only. The memory stays valid until the
 * receiver calls the deleter, even if the device closes. A GPU has finished writing it, so any
 * stream may read it. Blocking. */
tn_error tn_to_dlpack(tn_tensor x, struct DLManagedTensorVersioned** managed);

/* Imports a tensor with any strides, from host memory or from the owner's GPU. There, it must be
 * ready for CUDA's default stream. The library calls its deleter exactly once, even if this call
 * fails. Only a struct whose major version is not 1 is refused untouched, and stays the
 * caller's. Blocking. */
tn_tensor tn_from_dlpack(tn_scope scope, struct DLManagedTensorVersioned* managed);

/* `to_dlpack` for a receiver that takes DLPack's older struct, as JAX does. That struct has no
 * mark for read-only memory, but the receiver must still not write it. Blocking. */
tn_error tn_to_dlpack_unversioned(tn_tensor x, struct DLManagedTensor** managed);

/* `from_dlpack` for DLPack's older struct, which JAX gives, and which Python keeps in a capsule
 * named `dltensor`. A versioned struct is refused untouched, and stays the caller's. Blocking. */
tn_tensor tn_from_dlpack_unversioned(tn_scope scope, struct DLManagedTensor* managed);

/* ==== Custom ops ====
 *
 * Ops whose shapes, kernel and gradient come from callbacks. A callback runs on the thread that
 * called into the library, with no lock held, and succeeds only by calling `call_finish`. */

/* A family with no callbacks yet. They are all given `user`. So is `destroy`, exactly once, when
 * nothing can run them any more, even if this call fails. `destroy` may be 0, for none.
 * Blocking. */
tn_custom tn_custom_new(tn_scope scope, const char* name, uint64_t user, tn_destroy destroy);

/* Gives a family a callback. A family cannot change once it has been applied. `callback` may be
 * 0, for none. */
tn_error tn_custom_set(tn_custom family, tn_role role, tn_callback callback);

/* Makes a family's ops run exactly once, in recording order, at the device's next evaluation or
 * at every run of a program that holds them. They are never merged, dropped or computed again. */
tn_error tn_custom_set_ordered(tn_custom family, int32_t ordered);

/* Lets up to 64 equal callbacks of a family be in progress on one thread, where a second is
 * otherwise refused as recursion. It is for languages that run several threads of their own on
 * one of the system's. */
tn_error tn_custom_set_reentrant(tn_custom family, int32_t reentrant);

/* Records an op, and runs the infer callback. The payload is copied, and is at most 1 MiB.
 * `scope` may be 0, for none. Blocking. */
tn_error tn_custom_apply(tn_scope scope, tn_custom family, const tn_tensor* inputs,
                         size_t input_count, const void* payload, size_t bytes, tn_tensor* outputs,
                         size_t output_count);

/* Which callback this is, so that one function can serve them all. */
tn_role tn_call_role(tn_call call);

/* For the settle callback: why it runs. */
tn_occasion tn_call_occasion(tn_call call);

/* How many inputs the op has. */
int64_t tn_call_input_count(tn_call call);

/* How many outputs the op has. */
int64_t tn_call_output_count(tn_call call);

/* An input. To the kernel and prepare callbacks it gives only a type and a shape. */
tn_tensor tn_call_input(tn_scope scope, tn_call call, int64_t index);

/* An output. To all but the reverse callback it gives only a type and a shape. */
tn_tensor tn_call_output(tn_scope scope, tn_call call, int64_t index);

/* The payload, valid until the callback returns. Null on failure, and if it is empty. */
const void* tn_call_payload(tn_call call);

/* The size of the payload. */
int64_t tn_call_payload_bytes(tn_call call);

/* For the infer callback: gives an output its type and its shape, which may be symbolic. */
tn_error tn_call_set_output_type(tn_call call, int64_t index, tn_dtype dtype, const int64_t* shape,
                                 size_t rank);

/* For the kernel callback: an input's elements, contiguous on the host, and valid until the
 * callback returns. Null on failure. */
const void* tn_call_input_data(tn_call call, int64_t index);

/* For the kernel callback: the memory that it must fill with an output. Null on failure. */
void* tn_call_output_data(tn_call call, int64_t index);

/* For the prepare callback: the state to cache, and the bytes that it keeps. `destroy` is called
 * with `state` exactly once, when it is no longer needed, even if this call fails. `destroy` may
 * be 0, for none. Blocking. */
tn_error tn_call_set_state(tn_call call, uint64_t state, int64_t bytes, tn_destroy destroy);

/* For the kernel callback: the state that the prepare callback made, or 0. All ones on failure. */
uint64_t tn_call_state(tn_call call);

/* For the reverse callback: the gradient of an output. */
tn_tensor tn_call_upstream(tn_scope scope, tn_call call, int64_t index);

/* For the reverse callback: whether anything will use an input's gradient. It gives 1 or 0, or
 * -1 on failure. */
int32_t tn_call_needs_gradient(tn_call call, int64_t index);

/* For the reverse callback: gives an input a gradient of its shape. Without one, it is zero. */
tn_error tn_call_set_gradient(tn_call call, int64_t index, tn_tensor gradient);

/* Makes the present thread part of a callback until the call finishes. The library then treats
 * its calls as the callback's own, and never makes them wait for the call that the callback runs
 * in. */
tn_error tn_call_join(tn_call call);

/* Ends a callback's work: with null for success, or with a message. It fails all the same if
 * setting one of its results did. */
void tn_call_finish(tn_call call, const char* failure);

/* ==== Seeing what runs ====
 *
 * Plans and profiles, for people to read. Their wording may change from release to release. */

/* The plan that computes these tensors from what is already computed. It runs nothing. Blocking. */
tn_text tn_explain(tn_scope scope, const tn_tensor* tensors, size_t count, tn_plan_format format);

/* The plan that a program runs for inputs of these shapes. Blocking. */
tn_text tn_program_explain(tn_scope scope, tn_program program, const tn_tensor* inputs,
                           size_t input_count, tn_plan_format format);

/* The time that each kernel has taken since the `profile` option was last turned on. */
tn_text tn_profile(tn_scope scope, tn_device device, tn_profile_format format);

/* ==== Creation ====
 *
 * Tensors made from numbers alone. They take no memory until they are evaluated, and their sizes
 * may be symbolic. */

/* A tensor of zeros. */
tn_tensor tn_zeros(tn_scope scope, const int64_t* shape, size_t rank, tn_dtype dtype);

/* A tensor of ones. */
tn_tensor tn_ones(tn_scope scope, const int64_t* shape, size_t rank, tn_dtype dtype);

/* `value`, cast to `dtype` and broadcast to `shape`. One of rank 0 must be in an integer type's
 * range. */
tn_tensor tn_full(tn_scope scope, tn_tensor value, const int64_t* shape, size_t rank,
                  tn_dtype dtype);

/* Zeros with the shape and type of `x`. */
tn_tensor tn_zeros_like(tn_scope scope, tn_tensor x);

/* Ones with the shape and type of `x`. */
tn_tensor tn_ones_like(tn_scope scope, tn_tensor x);

/* `value`, with the shape and type of `x`. */
tn_tensor tn_full_like(tn_scope scope, tn_tensor x, tn_tensor value);

/* The integers `start`, `start + step` and so on, short of `stop`. The bounds may be symbolic. */
tn_tensor tn_arange(tn_scope scope, int64_t start, int64_t stop, int64_t step, tn_dtype dtype);

/* The numbers `start`, `start + step` and so on, short of `stop`, computed in f64. */
tn_tensor tn_arange_float(tn_scope scope, double start, double stop, double step, tn_dtype dtype);

/* `count` evenly spaced numbers from `start` to `stop`, both included. */
tn_tensor tn_linspace(tn_scope scope, double start, double stop, int64_t count, tn_dtype dtype);

/* A matrix with ones on its diagonal and zeros elsewhere. */
tn_tensor tn_eye(tn_scope scope, int64_t rows, int64_t columns, tn_dtype dtype);

/* ==== Random numbers ====
 *
 * Each result is a pure function of a key, which is a u64[2] tensor, so each draw needs a key of
 * its own. The generator is Philox 4x32-10. */

/* The key for a seed. */
tn_tensor tn_random_key(tn_scope scope, int64_t seed);

/* The next key in a sequence. */
tn_tensor tn_random_advance(tn_scope scope, tn_tensor key);

/* The key that `state` holds. Adds the next key to `updates`, so that a program draws afresh on
 * each run. Each further call with the same `updates` gives the key after. */
tn_tensor tn_random_next(tn_scope scope, tn_tensor state, tn_updates updates);

/* `count` new keys, as the rows of a matrix. */
tn_tensor tn_random_split(tn_scope scope, tn_tensor key, int64_t count);

/* A new key for each value of `data`, an integer of rank 0. */
tn_tensor tn_random_fold_in(tn_scope scope, tn_tensor key, tn_tensor data);

/* Integers whose bits are all random. */
tn_tensor tn_random_bits(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                         tn_dtype dtype);

/* Floats from 0 up to, but not including, 1. */
tn_tensor tn_random_uniform(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                            tn_dtype dtype);

/* Normally distributed floats, with mean 0 and variance 1. */
tn_tensor tn_random_normal(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                           tn_dtype dtype);

/* Integers from `low` up to, but not including, `high`. Each is 64 random bits modulo the range,
 * so no probability is off by more than 2^-64. */
tn_tensor tn_random_integers(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                             int64_t low, int64_t high, tn_dtype dtype);

/* Bools that are true with `probability`, which broadcasts to `shape`. */
tn_tensor tn_random_bernoulli(tn_scope scope, tn_tensor key, tn_tensor probability,
                              const int64_t* shape, size_t rank);

/* Floats from the gamma distribution of rate 1, in the type of `concentration`, which broadcasts
 * to `shape`. Its gradient moves each draw so as to keep its quantile. */
tn_tensor tn_random_gamma(tn_scope scope, tn_tensor key, tn_tensor concentration,
                          const int64_t* shape, size_t rank);

/* The i64 numbers below `count`, shuffled. */
tn_tensor tn_random_permutation(tn_scope scope, tn_tensor key, int64_t count);

/* i64 indices along `axis`, which the result lacks, drawn with the probabilities
 * `softmax(logits)`. */
tn_tensor tn_random_categorical(tn_scope scope, tn_tensor key, tn_tensor logits, int64_t axis);

/* ==== Arithmetic ====
 *
 * Elementwise ops. Operands broadcast as in NumPy, and their types promote as in PyTorch. */

/* `x` as another type. Integers wrap, a float saturates to an integer with NaN giving 0, and a
 * complex number gives its real part. */
tn_tensor tn_cast(tn_scope scope, tn_tensor x, tn_dtype dtype);

/* `a + b`. */
tn_tensor tn_add(tn_scope scope, tn_tensor a, tn_tensor b);

/* `a - b`. */
tn_tensor tn_sub(tn_scope scope, tn_tensor a, tn_tensor b);

/* `a * b`. */
tn_tensor tn_mul(tn_scope scope, tn_tensor a, tn_tensor b);

/* `a / b`. Integers give f32. */
tn_tensor tn_div(tn_scope scope, tn_tensor a, tn_tensor b);

/* `a / b`, rounded down. An integer divided by 0 gives 0. */
tn_tensor tn_floor_divide(tn_scope scope, tn_tensor a, tn_tensor b);

/* What `floor_divide` leaves over, which has the sign of `b`. */
tn_tensor tn_remainder(tn_scope scope, tn_tensor a, tn_tensor b);

/* What a division that rounds toward 0 leaves over, which has the sign of `a`. */
tn_tensor tn_fmod(tn_scope scope, tn_tensor a, tn_tensor b);

/* `base` to the power `exponent`. With integers, a negative exponent gives 0 unless the base is
 * 1 or -1. */
tn_tensor tn_pow(tn_scope scope, tn_tensor base, tn_tensor exponent);

/* `-x`. */
tn_tensor tn_neg(tn_scope scope, tn_tensor x);

/* The magnitude of `x`, which is real. */
tn_tensor tn_abs(tn_scope scope, tn_tensor x);

/* -1, 0 or 1, and NaN for NaN. A complex number is divided by its magnitude. */
tn_tensor tn_sign(tn_scope scope, tn_tensor x);

/* The magnitude of one operand with the sign bit of the other. */
tn_tensor tn_copysign(tn_scope scope, tn_tensor magnitude, tn_tensor sign);

/* `x * x`. */
tn_tensor tn_square(tn_scope scope, tn_tensor x);

/* `1 / x`. */
tn_tensor tn_reciprocal(tn_scope scope, tn_tensor x);

/* The larger of `a` and `b`, or NaN if either is. A tie shares the gradient. */
tn_tensor tn_maximum(tn_scope scope, tn_tensor a, tn_tensor b);

/* The smaller of `a` and `b`, or NaN if either is. A tie shares the gradient. */
tn_tensor tn_minimum(tn_scope scope, tn_tensor a, tn_tensor b);

/* `x`, raised to `min` and then lowered to `max`. One of the bounds may be absent. `min` and
 * `max` may be 0, for none. */
tn_tensor tn_clamp(tn_scope scope, tn_tensor x, tn_tensor min, tn_tensor max);

/* `start + weight * (end - start)`, exact at both ends. */
tn_tensor tn_lerp(tn_scope scope, tn_tensor start, tn_tensor end, tn_tensor weight);

/* The nearest whole number that is not above `x`. */
tn_tensor tn_floor(tn_scope scope, tn_tensor x);

/* The nearest whole number that is not below `x`. */
tn_tensor tn_ceil(tn_scope scope, tn_tensor x);

/* The nearest whole number, with ties going to the even one. */
tn_tensor tn_round(tn_scope scope, tn_tensor x);

/* `x` without its fraction. */
tn_tensor tn_trunc(tn_scope scope, tn_tensor x);

/* The complex number with these parts. */
tn_tensor tn_complex(tn_scope scope, tn_tensor real, tn_tensor imag);

/* The real part of `x`. */
tn_tensor tn_real(tn_scope scope, tn_tensor x);

/* The imaginary part of `x`, which is 0 if `x` is real. */
tn_tensor tn_imag(tn_scope scope, tn_tensor x);

/* The complex conjugate of `x`. */
tn_tensor tn_conj(tn_scope scope, tn_tensor x);

/* The argument of `x`, in radians from -pi to pi. */
tn_tensor tn_angle(tn_scope scope, tn_tensor x);

/* ==== Comparisons and logic ====
 *
 * Elementwise ops that give or take truth values and bits. Anything but 0 is true, and NaN is
 * neither equal to, above nor below anything. */

/* Whether `a` equals `b`. */
tn_tensor tn_eq(tn_scope scope, tn_tensor a, tn_tensor b);

/* Whether `a` differs from `b`. */
tn_tensor tn_ne(tn_scope scope, tn_tensor a, tn_tensor b);

/* Whether `a` is less than `b`. */
tn_tensor tn_lt(tn_scope scope, tn_tensor a, tn_tensor b);

/* Whether `a` is at most `b`. */
tn_tensor tn_le(tn_scope scope, tn_tensor a, tn_tensor b);

/* Whether `a` is greater than `b`. */
tn_tensor tn_gt(tn_scope scope, tn_tensor a, tn_tensor b);

/* Whether `a` is at least `b`. */
tn_tensor tn_ge(tn_scope scope, tn_tensor a, tn_tensor b);

/* `a` where `condition` is true, and `b` elsewhere. */
tn_tensor tn_where(tn_scope scope, tn_tensor condition, tn_tensor a, tn_tensor b);

/* Whether `x`, or either of its parts, is NaN. */
tn_tensor tn_isnan(tn_scope scope, tn_tensor x);

/* Whether `x`, or either of its parts, is infinite. */
tn_tensor tn_isinf(tn_scope scope, tn_tensor x);

/* Whether `x` is neither infinite nor NaN. */
tn_tensor tn_isfinite(tn_scope scope, tn_tensor x);

/* Whether `x` has its sign bit set, as -0.0 does. */
tn_tensor tn_signbit(tn_scope scope, tn_tensor x);

/* Whether `x` is false. */
tn_tensor tn_logical_not(tn_scope scope, tn_tensor x);

/* Whether both are true. */
tn_tensor tn_logical_and(tn_scope scope, tn_tensor a, tn_tensor b);

/* Whether either is true. */
tn_tensor tn_logical_or(tn_scope scope, tn_tensor a, tn_tensor b);

/* Whether exactly one is true. */
tn_tensor tn_logical_xor(tn_scope scope, tn_tensor a, tn_tensor b);

/* `x` with every bit flipped. */
tn_tensor tn_bitwise_not(tn_scope scope, tn_tensor x);

/* The bits that both have. */
tn_tensor tn_bitwise_and(tn_scope scope, tn_tensor a, tn_tensor b);

/* The bits that either has. */
tn_tensor tn_bitwise_or(tn_scope scope, tn_tensor a, tn_tensor b);

/* The bits that exactly one has. */
tn_tensor tn_bitwise_xor(tn_scope scope, tn_tensor a, tn_tensor b);

/* `a` shifted left by `b` bits. A count that is negative or past the width shifts every bit out. */
tn_tensor tn_bitwise_left_shift(tn_scope scope, tn_tensor a, tn_tensor b);

/* `a` shifted right by `b` bits, keeping its sign. A count that is negative or past the width
 * shifts every bit out. */
tn_tensor tn_bitwise_right_shift(tn_scope scope, tn_tensor a, tn_tensor b);

/* ==== Special functions ====
 *
 * Elementwise functions of real numbers. Bool and integers give f32. */

/* The logarithm of the gamma function's magnitude. */
tn_tensor tn_lgamma(tn_scope scope, tn_tensor x);

/* The derivative of `lgamma`. */
tn_tensor tn_digamma(tn_scope scope, tn_tensor x);

/* `1 - erf(x)`, accurate where that is tiny. */
tn_tensor tn_erfc(tn_scope scope, tn_tensor x);

/* The inverse of `erf`. */
tn_tensor tn_erfinv(tn_scope scope, tn_tensor x);

/* The modified Bessel function of the first kind, of order 0. */
tn_tensor tn_i0(tn_scope scope, tn_tensor x);

/* ==== Roots, exponentials and trigonometry ====
 *
 * Elementwise functions of floats, and most of them of complex numbers. Bool and integers give
 * f32, and angles are in radians. */

/* The square root. */
tn_tensor tn_sqrt(tn_scope scope, tn_tensor x);

/* `1 / sqrt(x)`. */
tn_tensor tn_rsqrt(tn_scope scope, tn_tensor x);

/* `sqrt(a * a + b * b)`, computed without overflow. */
tn_tensor tn_hypot(tn_scope scope, tn_tensor a, tn_tensor b);

/* e to the power `x`. */
tn_tensor tn_exp(tn_scope scope, tn_tensor x);

/* 2 to the power `x`. */
tn_tensor tn_exp2(tn_scope scope, tn_tensor x);

/* `exp(x) - 1`, accurate near 0. */
tn_tensor tn_expm1(tn_scope scope, tn_tensor x);

/* The natural logarithm. */
tn_tensor tn_log(tn_scope scope, tn_tensor x);

/* The logarithm to base 2. */
tn_tensor tn_log2(tn_scope scope, tn_tensor x);

/* The logarithm to base 10. */
tn_tensor tn_log10(tn_scope scope, tn_tensor x);

/* `log(1 + x)`, accurate near 0. */
tn_tensor tn_log1p(tn_scope scope, tn_tensor x);

/* `log(exp(a) + exp(b))`, computed without overflow. */
tn_tensor tn_logaddexp(tn_scope scope, tn_tensor a, tn_tensor b);

/* The sine. */
tn_tensor tn_sin(tn_scope scope, tn_tensor x);

/* The cosine. */
tn_tensor tn_cos(tn_scope scope, tn_tensor x);

/* The tangent. */
tn_tensor tn_tan(tn_scope scope, tn_tensor x);

/* The inverse sine. */
tn_tensor tn_asin(tn_scope scope, tn_tensor x);

/* The inverse cosine. */
tn_tensor tn_acos(tn_scope scope, tn_tensor x);

/* The inverse tangent. */
tn_tensor tn_atan(tn_scope scope, tn_tensor x);

/* The hyperbolic sine. */
tn_tensor tn_sinh(tn_scope scope, tn_tensor x);

/* The hyperbolic cosine. */
tn_tensor tn_cosh(tn_scope scope, tn_tensor x);

/* The hyperbolic tangent. */
tn_tensor tn_tanh(tn_scope scope, tn_tensor x);

/* The inverse hyperbolic sine. */
tn_tensor tn_asinh(tn_scope scope, tn_tensor x);

/* The inverse hyperbolic cosine. */
tn_tensor tn_acosh(tn_scope scope, tn_tensor x);

/* The inverse hyperbolic tangent. */
tn_tensor tn_atanh(tn_scope scope, tn_tensor x);

/* The angle of the point (`b`, `a`), from -pi to pi. */
tn_tensor tn_atan2(tn_scope scope, tn_tensor a, tn_tensor b);

/* The error function. */
tn_tensor tn_erf(tn_scope scope, tn_tensor x);

/* ==== Views ====
 *
 * Ops that rearrange or choose elements, and copy nothing. Sizes and bounds may be symbolic. */

/* The elements of `x`, in row-major order, in another shape. One size may be -1, and is then
 * worked out from the rest. */
tn_tensor tn_reshape(tn_scope scope, tn_tensor x, const int64_t* shape, size_t rank);

/* Merges the axes from `first_axis` to `last_axis`, both included. */
tn_tensor tn_flatten(tn_scope scope, tn_tensor x, int64_t first_axis, int64_t last_axis);

/* Splits `axis` into axes of the given sizes, of which one may be -1. */
tn_tensor tn_unflatten(tn_scope scope, tn_tensor x, int64_t axis, const int64_t* sizes,
                       size_t count);

/* Drops `axes`, each of which must have size 1. No axes drop nothing, whatever the sizes. */
tn_tensor tn_squeeze(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count);

/* Inserts an axis of size 1, which is the result's `axis`. */
tn_tensor tn_unsqueeze(tn_scope scope, tn_tensor x, int64_t axis);

/* Reorders the axes: the result's axis `i` is axis `axes[i]` of `x`. */
tn_tensor tn_permute(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count);

/* Swaps `axis_a` and `axis_b`. */
tn_tensor tn_transpose(tn_scope scope, tn_tensor x, int64_t axis_a, int64_t axis_b);

/* Moves one axis, and keeps the others in their order. */
tn_tensor tn_move_axis(tn_scope scope, tn_tensor x, int64_t source, int64_t destination);

/* Stretches `x` to `shape`, by NumPy's rules. */
tn_tensor tn_broadcast_to(tn_scope scope, tn_tensor x, const int64_t* shape, size_t rank);

/* Stretches `x` to `shape`. Its axis `i` becomes the result's axis `axes[i]`, and has that size
 * or size 1. */
tn_tensor tn_broadcast_in_dim(tn_scope scope, tn_tensor x, const int64_t* shape, size_t rank,
                              const int64_t* axes, size_t axis_count);

/* Python's `start:stop:step` on each leading axis. A negative bound counts from the end, bounds
 * are clamped, and a step may be negative. No steps means steps of 1. A symbolic bound must not
 * be negative. */
tn_tensor tn_slice(tn_scope scope, tn_tensor x, const int64_t* starts, size_t start_count,
                   const int64_t* stops, size_t stop_count, const int64_t* steps,
                   size_t step_count);

/* The same as `slice`, along one axis. */
tn_tensor tn_slice_axis(tn_scope scope, tn_tensor x, int64_t axis, int64_t start, int64_t stop,
                        int64_t step);

/* Exactly `length` elements along `axis`, from `start`, which counts from the end if it is
 * negative. It is an error if they do not all exist. */
tn_tensor tn_narrow(tn_scope scope, tn_tensor x, int64_t axis, int64_t start, int64_t length);

/* The elements at `index` along `axis`, which the result lacks. A negative index counts from the
 * end. */
tn_tensor tn_select(tn_scope scope, tn_tensor x, int64_t axis, int64_t index);

/* Cuts `x` along `axis` into consecutive parts of the given sizes. One size may be -1, for the
 * rest. `parts` receives `count` handles. */
tn_error tn_split(tn_scope scope, tn_tensor x, const int64_t* sizes, size_t count, int64_t axis,
                  tn_tensor* parts);

/* Reverses the order of the elements along each of `axes`. */
tn_tensor tn_reverse(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count);

/* The diagonal of `axis_a` and `axis_b`, which have one size. It stays at `axis_a`, and `axis_b`
 * is dropped. */
tn_tensor tn_extract_diag(tn_scope scope, tn_tensor x, int64_t axis_a, int64_t axis_b);

/* The size of `axis`, as a weak integer scalar. */
tn_tensor tn_shape_of(tn_scope scope, tn_tensor x, int64_t axis);

/* ==== Joining and padding ====
 *
 * Ops that build a tensor out of others and padding. Sizes and widths may be symbolic. */

/* Joins `parts` along an axis that they have, promoting them to one type. */
tn_tensor tn_concatenate(tn_scope scope, const tn_tensor* parts, size_t count, int64_t axis);

/* Joins `parts`, which have one shape, along a new axis. */
tn_tensor tn_stack(tn_scope scope, const tn_tensor* parts, size_t count, int64_t axis);

/* Repeats the whole of `x` along each axis. The shorter of `repeats` and the shape gains leading
 * ones. */
tn_tensor tn_tile(tn_scope scope, tn_tensor x, const int64_t* repeats, size_t count);

/* Repeats each element along `axis` where it stands. */
tn_tensor tn_repeat_interleave(tn_scope scope, tn_tensor x, int64_t repeats, int64_t axis);

/* Rotates each of `axes` by its shift, towards higher indices. */
tn_tensor tn_roll(tn_scope scope, tn_tensor x, const int64_t* shifts, size_t shift_count,
                  const int64_t* axes, size_t axis_count);

/* Puts `value`, of rank 0, before, after and between the elements along each axis, as
 * StableHLO's `pad` does. Without a value it puts zeros. Each list has a width for every axis,
 * or is empty for none, and a negative `low` or `high` crops. `value` may be 0, for none. */
tn_tensor tn_pad(tn_scope scope, tn_tensor x, tn_tensor value, const int64_t* low, size_t low_count,
                 const int64_t* high, size_t high_count, const int64_t* interior,
                 size_t interior_count);

/* Pads each axis with its mirror image about the edge element, which is not repeated. A width
 * must be less than the axis's size. */
tn_tensor tn_pad_reflect(tn_scope scope, tn_tensor x, const int64_t* low, size_t low_count,
                         const int64_t* high, size_t high_count);

/* Pads each axis with copies of its edge elements. */
tn_tensor tn_pad_edge(tn_scope scope, tn_tensor x, const int64_t* low, size_t low_count,
                      const int64_t* high, size_t high_count);

/* Appends zeros along `axis` until it is as long as that of `reference`. It never shrinks. */
tn_tensor tn_pad_to_match(tn_scope scope, tn_tensor x, tn_tensor reference, int64_t axis);

/* Zeroes what lies above a diagonal of the last two axes. A positive `offset` is above the main
 * one. */
tn_tensor tn_tril(tn_scope scope, tn_tensor x, int64_t offset);

/* Zeroes what lies below a diagonal of the last two axes. A positive `offset` is above the main
 * one. */
tn_tensor tn_triu(tn_scope scope, tn_tensor x, int64_t offset);

/* The adjoint of `extract_diag`: inserts a new axis at `axis_b`, and lays `x` along the diagonal
 * of `axis_a` and `axis_b`, with zeros elsewhere. Both count the result's axes. */
tn_tensor tn_embed_diag(tn_scope scope, tn_tensor x, int64_t axis_a, int64_t axis_b);

/* ==== Indexing ====
 *
 * Reading and writing at positions that tensors give. Indices have any integer type. One that is
 * out of range, as every negative one is, fails the evaluation with `TN_INDEX_OUT_OF_RANGE`.
 * Writes to one element apply in the indices' row-major order, and what is written is cast to
 * the type of `x`. */

/* The slices of `x` at `indices` along `axis`, which is replaced by all the axes of `indices`. */
tn_tensor tn_index_select(tn_scope scope, tn_tensor x, tn_tensor indices, int64_t axis);

/* `x` with `source` added to the slices that `index_select` would choose. `source` broadcasts to
 * their shape. */
tn_tensor tn_index_add(tn_scope scope, tn_tensor x, tn_tensor indices, tn_tensor source,
                       int64_t axis);

/* The rows of `weight` at `indices`. The row `padding_index` gets no gradient; -1 means none. */
tn_tensor tn_embedding(tn_scope scope, tn_tensor weight, tn_tensor indices, int64_t padding_index);

/* One element along `axis` for each index. `indices` has the rank of `x`, and the two broadcast
 * on the other axes. */
tn_tensor tn_take_along_axis(tn_scope scope, tn_tensor x, tn_tensor indices, int64_t axis);

/* `x` with `values` written where `take_along_axis` would read. `values` broadcasts to the
 * indices. */
tn_tensor tn_put_along_axis(tn_scope scope, tn_tensor x, tn_tensor indices, tn_tensor values,
                            int64_t axis, tn_scatter_mode mode);

/* Adds a last axis of `classes` elements, which are 1 at each index and 0 elsewhere. */
tn_tensor tn_one_hot(tn_scope scope, tn_tensor indices, int64_t classes, tn_dtype dtype);

/* The block of the given sizes that begins at `starts`, a vector with an entry for each axis.
 * Other starts use the same plan. */
tn_tensor tn_dynamic_slice(tn_scope scope, tn_tensor x, tn_tensor starts, const int64_t* sizes,
                           size_t count);

/* `x` with `update` written into the block that begins at `starts`. */
tn_tensor tn_dynamic_update_slice(tn_scope scope, tn_tensor x, tn_tensor update, tn_tensor starts);

/* StableHLO's `gather`: a window of `slice_sizes` at each index vector. The lists are its
 * `offset_dims`, `collapsed_slice_dims`, `operand_batching_dims`, `start_indices_batching_dims`
 * and `start_index_map`. */
tn_tensor tn_gather(tn_scope scope, tn_tensor x, tn_tensor indices, const int64_t* offset_axes,
                    size_t offset_axis_count, const int64_t* collapsed_axes,
                    size_t collapsed_axis_count, const int64_t* operand_batch_axes,
                    size_t operand_batch_axis_count, const int64_t* index_batch_axes,
                    size_t index_batch_axis_count, const int64_t* index_map, size_t index_map_count,
                    int64_t index_vector_axis, const int64_t* slice_sizes, size_t slice_size_count);

/* StableHLO's `scatter`: `x` with a window of `updates` written at each index vector. The lists
 * are its `update_window_dims`, `inserted_window_dims`, `input_batching_dims`,
 * `scatter_indices_batching_dims` and `scatter_dims_to_operand_dims`. */
tn_tensor tn_scatter(tn_scope scope, tn_tensor x, tn_tensor indices, tn_tensor updates,
                     const int64_t* window_axes, size_t window_axis_count,
                     const int64_t* inserted_axes, size_t inserted_axis_count,
                     const int64_t* operand_batch_axes, size_t operand_batch_axis_count,
                     const int64_t* index_batch_axes, size_t index_batch_axis_count,
                     const int64_t* index_map, size_t index_map_count, int64_t index_vector_axis,
                     tn_scatter_mode mode);

/* ==== Reductions ====
 *
 * Ops that combine the elements along some axes. An empty list of axes reduces nothing. With
 * `keepdims` the reduced axes stay, with size 1. Halves accumulate in f32. */

/* The sum along `axes`. Bool and integers give i64, but u64 stays. */
tn_tensor tn_sum(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, int32_t keepdims);

/* The `sum` of all the elements. */
tn_tensor tn_sum_all(tn_scope scope, tn_tensor x);

/* The product along `axes`. Bool and integers give i64, but u64 stays. */
tn_tensor tn_prod(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, int32_t keepdims);

/* The `prod` of all the elements. */
tn_tensor tn_prod_all(tn_scope scope, tn_tensor x);

/* The mean along `axes`. Bool and integers give f32. */
tn_tensor tn_mean(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, int32_t keepdims);

/* The `mean` of all the elements. */
tn_tensor tn_mean_all(tn_scope scope, tn_tensor x);

/* The largest element along `axes`, or NaN if there is one. Ties share the gradient. */
tn_tensor tn_amax(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, int32_t keepdims);

/* The `amax` of all the elements. */
tn_tensor tn_amax_all(tn_scope scope, tn_tensor x);

/* The smallest element along `axes`, or NaN if there is one. Ties share the gradient. */
tn_tensor tn_amin(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, int32_t keepdims);

/* The `amin` of all the elements. */
tn_tensor tn_amin_all(tn_scope scope, tn_tensor x);

/* Whether any element along `axes` is true. */
tn_tensor tn_any(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, int32_t keepdims);

/* Whether any element at all is true. */
tn_tensor tn_any_all(tn_scope scope, tn_tensor x);

/* Whether every element along `axes` is true. */
tn_tensor tn_all(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, int32_t keepdims);

/* Whether every element of the tensor is true. */
tn_tensor tn_all_all(tn_scope scope, tn_tensor x);

/* `log(sum(exp(x)))` along `axes`, computed without overflow. */
tn_tensor tn_logsumexp(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count,
                       int32_t keepdims);

/* The sum of squared distances from the mean along `axes`, divided by their count less
 * `correction`. */
tn_tensor tn_var(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, double correction,
                 int32_t keepdims);

/* The square root of `var`. */
tn_tensor tn_std(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, double correction,
                 int32_t keepdims);

/* `sum(abs(x) ^ order) ^ (1 / order)` along `axes`. An infinite order gives an extreme
 * magnitude, and 0 counts the elements that are not 0. */
tn_tensor tn_vector_norm(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count,
                         double order, int32_t keepdims);

/* The i64 index of the first largest element along `axis`, or of the first NaN. */
tn_tensor tn_argmax(tn_scope scope, tn_tensor x, int64_t axis, int32_t keepdims);

/* The i64 index of the first smallest element along `axis`, or of the first NaN. */
tn_tensor tn_argmin(tn_scope scope, tn_tensor x, int64_t axis, int32_t keepdims);

/* ==== Scans and sorts ====
 *
 * Running totals and orderings along one axis. Sums and products of bool and integers give i64,
 * but u64 stays. Sorts are stable, and NaN is the largest value. */

/* The running sum along `axis`. */
tn_tensor tn_cumsum(tn_scope scope, tn_tensor x, int64_t axis);

/* The running product along `axis`. */
tn_tensor tn_cumprod(tn_scope scope, tn_tensor x, int64_t axis);

/* The running maximum along `axis`, and the i64 index at which it last stood. NaN wins. */
tn_error tn_cummax(tn_scope scope, tn_tensor x, int64_t axis, tn_tensor* values,
                   tn_tensor* indices);

/* The same for the running minimum. NaN wins here too. */
tn_error tn_cummin(tn_scope scope, tn_tensor x, int64_t axis, tn_tensor* values,
                   tn_tensor* indices);

/* `log(cumsum(exp(x)))` along `axis`, computed without overflow. Bool and integers give f32. */
tn_tensor tn_logcumsumexp(tn_scope scope, tn_tensor x, int64_t axis);

/* `y[i] = factors[i] * y[i - 1] + x[i]` along `axis`, from `y[0] = x[0]`. The operands
 * broadcast. */
tn_tensor tn_linear_recurrence(tn_scope scope, tn_tensor x, tn_tensor factors, int64_t axis);

/* The elements along `axis`, in order. */
tn_tensor tn_sort(tn_scope scope, tn_tensor x, int64_t axis, int32_t descending);

/* The i64 indices that would sort `x` along `axis`. */
tn_tensor tn_argsort(tn_scope scope, tn_tensor x, int64_t axis, int32_t descending);

/* The `k` largest or smallest elements along `axis`, in order, and their i64 indices. */
tn_error tn_top_k(tn_scope scope, tn_tensor x, int64_t k, int64_t axis, int32_t largest,
                  tn_tensor* values, tn_tensor* indices);

/* The middle element along `axis`, or the lower of two, and its i64 index. A line that holds NaN
 * gives its first. */
tn_error tn_median(tn_scope scope, tn_tensor x, int64_t axis, int32_t keepdims, tn_tensor* values,
                   tn_tensor* indices);

/* The value that lies each `fraction` of the way through the sorted elements along `axis`. The
 * result has the axes of `fraction`, and then those of `x` that remain. A line that holds NaN
 * gives NaN, and bool and integers give f32. */
tn_tensor tn_quantile(tn_scope scope, tn_tensor x, tn_tensor fraction, int64_t axis,
                      int32_t keepdims, tn_quantile_method method);

/* For each of `values`, the i64 index at which it would be inserted into the ascending last axis
 * of `sequence`: before its equals, or with `right` after them. A vector serves values of any
 * shape. Otherwise the two differ only in their last axis. */
tn_tensor tn_searchsorted(tn_scope scope, tn_tensor sequence, tn_tensor values, int32_t right);

/* ==== Selection by value ====
 *
 * Ops whose results have a size that depends on the data. As with `dynamic_truncate`, that size
 * is computed now or, if only a program can know it, at each run, and is then symbolic. */

/* The indices of the elements that are not 0, in row-major order, as `i64[count, rank]`. NaN is
 * not 0. Blocking. */
tn_tensor tn_nonzero(tn_scope scope, tn_tensor x);

/* A vector of the elements of `x` where the bool `mask` is true, in row-major order. The two
 * broadcast. Blocking. */
tn_tensor tn_masked_select(tn_scope scope, tn_tensor x, tn_tensor mask);

/* The distinct elements of `x` or, if `axes` holds an axis, its distinct slices along that one.
 * They ascend, or without `sorted` come in order of first appearance. `inverse` has each
 * element's or slice's index among `values`, and `counts` says how often each occurs. Both are
 * i64. Each NaN is distinct. A value's gradient goes to its first appearance. Blocking. */
tn_error tn_unique(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, int32_t sorted,
                   tn_tensor* values, tn_tensor* inverse, tn_tensor* counts);

/* ==== Contractions ====
 *
 * Products that sum over shared axes. Types promote, and halves accumulate in f32. */

/* The matrix product. A vector is a row on the left and a column on the right, and leading axes
 * broadcast. */
tn_tensor tn_matmul(tn_scope scope, tn_tensor a, tn_tensor b);

/* The matrix product of `a - a_zero` and `b - b_zero`, for operands of i8 or u8, summed exactly
 * in i32. A zero point has its operand's type, and may differ from row to row of `a`, or from
 * column to column of `b`. `a_zero` and `b_zero` may be 0, for none. */
tn_tensor tn_integer_matmul(tn_scope scope, tn_tensor a, tn_tensor b, tn_tensor a_zero,
                            tn_tensor b_zero);

/* `x`, of shape `[..., in]`, times the transpose of `weight`, of shape `[out, in]`, plus any
 * `bias`, of shape `[out]`. `bias` may be 0, for none. */
tn_tensor tn_linear(tn_scope scope, tn_tensor x, tn_tensor weight, tn_tensor bias);

/* StableHLO's general product. The result has the batch axes, then the other axes of `a`, then
 * those of `b`. Either side can be conjugated, with no copy. */
tn_tensor tn_dot_general(tn_scope scope, tn_tensor a, tn_tensor b, const int64_t* a_contracting,
                         size_t a_contracting_count, const int64_t* b_contracting,
                         size_t b_contracting_count, const int64_t* a_batch, size_t a_batch_count,
                         const int64_t* b_batch, size_t b_batch_count, int32_t conjugate_a,
                         int32_t conjugate_b);

/* The sum of products that `equation` describes in NumPy's notation, such as `bij,bjk->bik`.
 * Operands are contracted in pairs, in an order that keeps what lies between small. */
tn_tensor tn_einsum(tn_scope scope, const tn_tensor* operands, size_t count, const char* equation);

/* ==== Linear algebra ====
 *
 * Factorisations and solvers for f32, f64 and complex matrices, with PyTorch's conventions. The
 * last two axes of an operand are a matrix, and the others are a batch. */

/* The lower triangle `l` for which `a` is `l` times its adjoint, or with `upper` that adjoint.
 * Only the same triangle of `a` is read. Computing it fails unless `a` is positive definite. */
tn_tensor tn_cholesky(tn_scope scope, tn_tensor a, int32_t upper);

/* `cholesky` that never fails. The i32 `info` is 0, or else the order of the first leading minor
 * that is not positive definite, and that matrix's factor is then NaN. */
tn_error tn_cholesky_ex(tn_scope scope, tn_tensor a, int32_t upper, tn_tensor* factor,
                        tn_tensor* info);

/* The solution of `a x = b` for matrices `b`, given the `factor` that `cholesky` made of `a`. */
tn_tensor tn_cholesky_solve(tn_scope scope, tn_tensor b, tn_tensor factor, int32_t upper);

/* The solution of `a x = b`, or without `left` of `x a = b`, for matrices `b`. Only one triangle
 * of `a` is read, and with `unitriangular` its diagonal counts as ones. Computing it fails if
 * that diagonal holds a 0. */
tn_tensor tn_solve_triangular(tn_scope scope, tn_tensor a, tn_tensor b, int32_t upper, int32_t left,
                              int32_t unitriangular);

/* A permutation matrix, a lower triangle with a diagonal of ones, and an upper triangle, whose
 * product is `a`. That may be rectangular or singular. */
tn_error tn_lu(tn_scope scope, tn_tensor a, tn_tensor* permutation, tn_tensor* lower,
               tn_tensor* upper);

/* The solution of `a x = b`. `b` holds vectors if it has one axis, or the shape of `a` without
 * its last, and otherwise matrices. Batches broadcast. Computing it fails if `a` is singular. */
tn_tensor tn_solve(tn_scope scope, tn_tensor a, tn_tensor b);

/* `solve` that never fails. The i32 `info` is 0, or else counts from 1 to the first pivot that
 * is 0, and that matrix's solution is then not finite. */
tn_error tn_solve_ex(tn_scope scope, tn_tensor a, tn_tensor b, tn_tensor* solution,
                     tn_tensor* info);

/* The inverse of `a`. Computing it fails if `a` is singular. */
tn_tensor tn_inv(tn_scope scope, tn_tensor a);

/* `inv` that never fails, with the `info` of `solve_ex`. */
tn_error tn_inv_ex(tn_scope scope, tn_tensor a, tn_tensor* inverse, tn_tensor* info);

/* The determinant of `a`. */
tn_tensor tn_det(tn_scope scope, tn_tensor a);

/* The sign of the determinant, and the logarithm of its magnitude. They are 0 and `-inf` for a
 * singular matrix. */
tn_error tn_slogdet(tn_scope scope, tn_tensor a, tn_tensor* sign, tn_tensor* logabsdet);

/* Orthonormal columns `q` and an upper triangle `r`, whose product is `a`. With `complete`, `q`
 * is square even if `a` is tall. */
tn_error tn_qr(tn_scope scope, tn_tensor a, int32_t complete, tn_tensor* q, tn_tensor* r);

/* The shortest `x` that minimises the length of `a x - b`, and the i64 rank of `a`. `b` is as in
 * `solve`. Singular values up to `rcond` times the largest count as 0. A negative `rcond` means
 * the type's epsilon times the longer side of `a`. */
tn_error tn_lstsq(tn_scope scope, tn_tensor a, tn_tensor b, double rcond, tn_tensor* solution,
                  tn_tensor* rank);

/* The pseudoinverse of `a`. Singular values up to `atol`, or up to `rtol` times the largest,
 * count as 0. A negative `rtol` means the default of `lstsq`, or 0 if `atol` is positive. */
tn_tensor tn_pinv(tn_scope scope, tn_tensor a, double atol, double rtol);

/* The real, ascending eigenvalues of a Hermitian matrix, and orthonormal eigenvectors as
 * columns. Only the lower triangle is read, or with `upper` the upper. */
tn_error tn_eigh(tn_scope scope, tn_tensor a, int32_t upper, tn_tensor* values, tn_tensor* vectors);

/* The values of `eigh`, for less work. */
tn_tensor tn_eigvalsh(tn_scope scope, tn_tensor a, int32_t upper);

/* The eigenvalues of any square matrix, in no particular order, and eigenvectors of length 1 as
 * columns. Both are complex. */
tn_error tn_eig(tn_scope scope, tn_tensor a, tn_tensor* values, tn_tensor* vectors);

/* The values of `eig`, for less work. */
tn_tensor tn_eigvals(tn_scope scope, tn_tensor a);

/* Orthonormal columns `u`, real, descending singular values `s` and orthonormal rows `vh`, for
 * which `a` is `u diag(s) vh`. With `full_matrices`, more vectors make `u` and `vh` square. */
tn_error tn_svd(tn_scope scope, tn_tensor a, int32_t full_matrices, tn_tensor* u, tn_tensor* s,
                tn_tensor* vh);

/* The values of `svd`, for less work. */
tn_tensor tn_svdvals(tn_scope scope, tn_tensor a);

/* The exponential of a square matrix. */
tn_tensor tn_matrix_exp(tn_scope scope, tn_tensor a);

/* A norm of each matrix. */
tn_tensor tn_matrix_norm(tn_scope scope, tn_tensor a, tn_norm_order order, int32_t keepdims);

/* ==== Activations ====
 *
 * The nonlinear functions between a network's layers. All but `relu` turn bool and integers into
 * f32. */

/* `x` where it is positive, and 0 elsewhere. NaN stays. */
tn_tensor tn_relu(tn_scope scope, tn_tensor x);

/* `hardtanh` between 0 and 6. */
tn_tensor tn_relu6(tn_scope scope, tn_tensor x);

/* `x` where it is positive, and `x * negative_slope` elsewhere. */
tn_tensor tn_leaky_relu(tn_scope scope, tn_tensor x, double negative_slope);

/* `x` where it is positive, and `alpha * expm1(x)` elsewhere. */
tn_tensor tn_elu(tn_scope scope, tn_tensor x, double alpha);

/* `elu`, with the alpha and the scale that make a network normalize itself. */
tn_tensor tn_selu(tn_scope scope, tn_tensor x);

/* `x` where it is positive, and `alpha * expm1(x / alpha)` elsewhere. */
tn_tensor tn_celu(tn_scope scope, tn_tensor x, double alpha);

/* `x` times the standard normal distribution function of `x`. */
tn_tensor tn_gelu(tn_scope scope, tn_tensor x);

/* The approximation of `gelu` by tanh, which GPT-2 uses. */
tn_tensor tn_gelu_tanh(tn_scope scope, tn_tensor x);

/* `1 / (1 + exp(-x))`. */
tn_tensor tn_sigmoid(tn_scope scope, tn_tensor x);

/* The logarithm of `sigmoid`, computed without overflow. */
tn_tensor tn_log_sigmoid(tn_scope scope, tn_tensor x);

/* `x * sigmoid(x)`. */
tn_tensor tn_silu(tn_scope scope, tn_tensor x);

/* `x * tanh(softplus(x))`. */
tn_tensor tn_mish(tn_scope scope, tn_tensor x);

/* `log(1 + exp(beta * x)) / beta`, or `x` where `beta * x` is above `threshold`. */
tn_tensor tn_softplus(tn_scope scope, tn_tensor x, double beta, double threshold);

/* `x / (1 + abs(x))`. */
tn_tensor tn_softsign(tn_scope scope, tn_tensor x);

/* `x` clamped to the bounds, with a gradient of 0 at them. */
tn_tensor tn_hardtanh(tn_scope scope, tn_tensor x, double min, double max);

/* `relu6(x + 3) / 6`. */
tn_tensor tn_hardsigmoid(tn_scope scope, tn_tensor x);

/* `x * hardsigmoid(x)`. */
tn_tensor tn_hardswish(tn_scope scope, tn_tensor x);

/* `exp(x)`, scaled to sum to 1 along `axis`, computed without overflow. */
tn_tensor tn_softmax(tn_scope scope, tn_tensor x, int64_t axis);

/* The logarithm of `softmax`, computed without overflow. */
tn_tensor tn_log_softmax(tn_scope scope, tn_tensor x, int64_t axis);

/* ==== Convolution ====
 *
 * Ops on floats `x[batch, channels, spatial...]` with 1 to 3 spatial axes; the batch axis may be
 * left out. A list has one entry, or one for each spatial axis, and `padding` may instead have a
 * (low, high) pair for each. */

/* The cross-correlation of `x`, padded with zeros, and `weight[outputs, channels / groups,
 * taps...]`, plus `bias[outputs]`. With as many `groups` as channels it is depthwise. `bias` may
 * be 0, for none. */
tn_tensor tn_conv(tn_scope scope, tn_tensor x, tn_tensor weight, tn_tensor bias,
                  const int64_t* stride, size_t stride_count, const int64_t* padding,
                  size_t padding_count, const int64_t* dilation, size_t dilation_count,
                  int64_t groups);

/* The adjoint of `conv` with `weight[channels, outputs / groups, taps...]`, plus
 * `bias[outputs]`. `padding` crops the result, and `output_padding` lengthens its high ends.
 * `bias` may be 0, for none. */
tn_tensor tn_conv_transpose(tn_scope scope, tn_tensor x, tn_tensor weight, tn_tensor bias,
                            const int64_t* stride, size_t stride_count, const int64_t* padding,
                            size_t padding_count, const int64_t* dilation, size_t dilation_count,
                            int64_t groups, const int64_t* output_padding,
                            size_t output_padding_count);

/* ==== Fourier transforms ====
 *
 * Discrete Fourier transforms of any length, with NumPy's conventions. A `length` of -1 is the
 * operand's own, and any other crops the operand or pads it with zeros. Complex results are
 * complex128 for f64 and complex128, and otherwise complex64. */

/* The Fourier transform along `axis`. */
tn_tensor tn_fft(tn_scope scope, tn_tensor x, int64_t length, int64_t axis, tn_fft_norm norm);

/* The inverse of `fft`. */
tn_tensor tn_ifft(tn_scope scope, tn_tensor x, int64_t length, int64_t axis, tn_fft_norm norm);

/* The first `length / 2 + 1` terms of the `fft` of a real `x`. The others mirror those. */
tn_tensor tn_rfft(tn_scope scope, tn_tensor x, int64_t length, int64_t axis, tn_fft_norm norm);

/* The inverse of `rfft`: `length` real samples, or for -1 two for each term of `x` after the
 * first. It ignores the imaginary parts that `rfft` gives as 0. */
tn_tensor tn_irfft(tn_scope scope, tn_tensor x, int64_t length, int64_t axis, tn_fft_norm norm);

/* The `fft` along each of `axes`. `lengths` has an entry for each, or is empty. */
tn_tensor tn_fftn(tn_scope scope, tn_tensor x, const int64_t* axes, size_t axis_count,
                  const int64_t* lengths, size_t length_count, tn_fft_norm norm);

/* The inverse of `fftn`. */
tn_tensor tn_ifftn(tn_scope scope, tn_tensor x, const int64_t* axes, size_t axis_count,
                   const int64_t* lengths, size_t length_count, tn_fft_norm norm);

/* The `rfft` along the last of `axes`, and then the `fft` along the others. */
tn_tensor tn_rfftn(tn_scope scope, tn_tensor x, const int64_t* axes, size_t axis_count,
                   const int64_t* lengths, size_t length_count, tn_fft_norm norm);

/* The inverse of `rfftn`. */
tn_tensor tn_irfftn(tn_scope scope, tn_tensor x, const int64_t* axes, size_t axis_count,
                    const int64_t* lengths, size_t length_count, tn_fft_norm norm);

/* Rolls each of `axes` so that the term of frequency 0 is in the middle. */
tn_tensor tn_fftshift(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count);

/* The inverse of `fftshift`. */
tn_tensor tn_ifftshift(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count);

/* The frequency of each term of an `fft`, for samples that lie `spacing` apart. */
tn_tensor tn_fftfreq(tn_scope scope, int64_t length, double spacing, tn_dtype dtype);

/* The same for the terms of an `rfft`. */
tn_tensor tn_rfftfreq(tn_scope scope, int64_t length, double spacing, tn_dtype dtype);

/* The short-time Fourier transform of `x[..., samples]`, as `[..., terms, frames]`. A frame has
 * `length` samples, and one starts every `hop`. Each is multiplied by `window`, which zeros on
 * both sides bring to that length. With `center`, `x` is first mirrored by half a frame at each
 * end. `normalized` divides by the square root of `length`. With `onesided`, `x` is real and the
 * terms are those of `rfft`. `window` may be 0, for none. */
tn_tensor tn_stft(tn_scope scope, tn_tensor x, tn_tensor window, int64_t length, int64_t hop,
                  int32_t center, int32_t normalized, int32_t onesided);

/* The inverse of `stft`, by least squares: a real signal if `onesided`, and otherwise a complex
 * one. It is cropped or padded to `samples`, unless that is -1. A sample that no window reaches
 * is 0. `window` may be 0, for none. */
tn_tensor tn_istft(tn_scope scope, tn_tensor x, tn_tensor window, int64_t length, int64_t hop,
                   int32_t center, int32_t normalized, int32_t onesided, int64_t samples);

/* ==== Pooling and resizing ====
 *
 * Ops on `x[batch, channels, spatial...]`. A list has one entry, or one for each spatial axis.
 * Pooling takes floats with 1 to 3 spatial axes; its `padding` may instead have a (low, high)
 * pair for each, of at most half a window, and no `stride` means the window's sizes. */

/* The largest element of each window, or NaN. The gradient goes to the first of those that tie.
 * With `ceil_mode`, the last window may hang over the end. */
tn_tensor tn_max_pool(tn_scope scope, tn_tensor x, const int64_t* window, size_t window_count,
                      const int64_t* stride, size_t stride_count, const int64_t* padding,
                      size_t padding_count, const int64_t* dilation, size_t dilation_count,
                      int32_t ceil_mode);

/* The mean of each window, in which padding counts as zeros if `count_include_pad` is set. A
 * `divisor` other than 0 replaces the count. */
tn_tensor tn_avg_pool(tn_scope scope, tn_tensor x, const int64_t* window, size_t window_count,
                      const int64_t* stride, size_t stride_count, const int64_t* padding,
                      size_t padding_count, int32_t ceil_mode, int32_t count_include_pad,
                      int64_t divisor);

/* `max_pool`, with windows chosen so that the spatial axes come out with `sizes`. */
tn_tensor tn_adaptive_max_pool(tn_scope scope, tn_tensor x, const int64_t* sizes, size_t count);

/* `avg_pool`, with windows chosen so that the spatial axes come out with `sizes`. */
tn_tensor tn_adaptive_avg_pool(tn_scope scope, tn_tensor x, const int64_t* sizes, size_t count);

/* Resamples the spatial axes to `sizes`. Element `i` comes from `floor(i * scale)`, or with
 * `centered` from `floor((i + 0.5) * scale)`, which is PyTorch's `nearest-exact`. */
tn_tensor tn_resize_nearest(tn_scope scope, tn_tensor x, const int64_t* sizes, size_t count,
                            int32_t centered);

/* Resamples the spatial axes to `sizes`, linearly along each: bilinearly for images. With
 * `align_corners`, the first and last elements keep their places. With `antialias` instead,
 * shrinking averages over the whole distance between results, so that no element is skipped. */
tn_tensor tn_resize_linear(tn_scope scope, tn_tensor x, const int64_t* sizes, size_t count,
                           int32_t align_corners, int32_t antialias);

/* Resamples the spatial axes to `sizes` by cubic convolution along each: bicubically for images.
 * Results may overshoot the range of `x`. The flags are those of `resize_linear`. As in PyTorch,
 * the cubic's coefficient is -0.75, or with `antialias` Pillow's -0.5. */
tn_tensor tn_resize_cubic(tn_scope scope, tn_tensor x, const int64_t* sizes, size_t count,
                          int32_t align_corners, int32_t antialias);

/* ==== Windows and filter banks ====
 *
 * A `periodic` window, which suits `stft`, is the symmetric one of `length + 1` without its last
 * element. A window of length 1 is `[1]`. Below, `t` goes from 0 to 1 across the symmetric
 * window. */

/* `0.5 - 0.5 cos(2 pi t)`. */
tn_tensor tn_hann_window(tn_scope scope, int64_t length, int32_t periodic, tn_dtype dtype);

/* `0.54 - 0.46 cos(2 pi t)`. */
tn_tensor tn_hamming_window(tn_scope scope, int64_t length, int32_t periodic, tn_dtype dtype);

/* `0.42 - 0.5 cos(2 pi t) + 0.08 cos(4 pi t)`. */
tn_tensor tn_blackman_window(tn_scope scope, int64_t length, int32_t periodic, tn_dtype dtype);

/* `1 - abs(2 t - 1)`. */
tn_tensor tn_bartlett_window(tn_scope scope, int64_t length, int32_t periodic, tn_dtype dtype);

/* `i0(beta sqrt(1 - (2 t - 1)^2)) / i0(beta)`. */
tn_tensor tn_kaiser_window(tn_scope scope, int64_t length, int32_t periodic, double beta,
                           tn_dtype dtype);

/* A matrix of `count` triangular filters over the terms of an `rfft` of `length` samples, with a
 * filter in each row. Their corners are evenly spaced in mels, from `low` to `high` hertz. Each
 * has height 1, or if `normalized` area 1. */
tn_tensor tn_mel_filters(tn_scope scope, int64_t count, int64_t length, double sample_rate,
                         double low, double high, tn_mel_scale scale, int32_t normalized,
                         tn_dtype dtype);

/* ==== Sampling and detection ====
 *
 * Ops that read images between their elements, and that work on boxes. A box is `(x1, y1, x2,
 * y2)`, where `x` runs along the last axis of an image. */

/* Reads `x[batch, channels, spatial...]` at the points of `grid[batch, sizes..., coordinates]`,
 * and gives `[batch, channels, sizes...]` in the type of `x`. A point has a coordinate for each
 * spatial axis, the last axis first. -1 and 1 are the outer edges of the end elements, or with
 * `align_corners` their centres. `x` is a float, unless the mode is `nearest`. A coordinate that
 * is NaN gives NaN, or 0 in a type that has none, and so does an infinite one under reflection. */
tn_tensor tn_grid_sample(tn_scope scope, tn_tensor x, tn_tensor grid, tn_interpolation mode,
                         tn_grid_padding padding, int32_t align_corners);

/* Divides each box into `sizes` bins, and gives the means of bilinear samples of `x[batch,
 * channels, height, width]` in each, as `[boxes, channels, sizes...]`. A row of `boxes` is an
 * index into the batch and then a box, which is multiplied by `spatial_scale`. With `aligned` it
 * then moves back half an element; without, it is at least one element wide and high. A bin has
 * `sampling_ratio` samples along each axis. If that is 0 or -1 it has as many as the elements
 * that it spans, rounded up, and the amount of work is a size from data, as in
 * `dynamic_truncate`. A box that is not finite gives NaN. Only `x` has a gradient. Blocking. */
tn_tensor tn_roi_align(tn_scope scope, tn_tensor x, tn_tensor boxes, const int64_t* sizes,
                       size_t count, double spatial_scale, int64_t sampling_ratio, int32_t aligned);

/* Non-maximum suppression. Goes through `boxes[count, 4]` by descending `scores`, and keeps each
 * whose intersection over union with every box kept so far is at most `iou_threshold`. It stops
 * at `limit` boxes, unless that is -1. The result has their i64 indices in that order, and its
 * size comes from data, as in `dynamic_truncate`. Of equal scores the first leads, and NaN is
 * the highest. Blocking. */
tn_tensor tn_nms(tn_scope scope, tn_tensor boxes, tn_tensor scores, double iou_threshold,
                 int64_t limit);

/* ==== Norms ====
 *
 * Each normalises `x` over `axes`, or over those from `first_axis` to the last. `weight` and
 * `bias` have the shape of those axes. The result has x's type, or f32 for bool and integers. */

/* `(x - mean) / sqrt(variance + epsilon) * weight + bias`, with the uncorrected variance.
 * `weight` and `bias` may be 0, for none. */
tn_tensor tn_layer_norm(tn_scope scope, tn_tensor x, tn_tensor weight, tn_tensor bias,
                        int64_t first_axis, double epsilon);

/* `x / sqrt(mean(square(x)) + epsilon) * weight`. The default `epsilon` is that of f32, 2^-23.
 * `weight` may be 0, for none. */
tn_tensor tn_rms_norm(tn_scope scope, tn_tensor x, tn_tensor weight, int64_t first_axis,
                      double epsilon);

/* `x` divided by its `vector_norm` along `axes`, or by `epsilon` where that is larger. */
tn_tensor tn_normalize(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, double order,
                       double epsilon);

/* ==== Layers ====
 *
 * Parts of networks. The norms take `x[batch, channels, ...]`, and a `weight` and a `bias` with
 * an entry for each channel. */

/* Normalises each channel with the statistics given, as in inference. `weight` and `bias` may be
 * 0, for none. */
tn_tensor tn_batch_norm(tn_scope scope, tn_tensor x, tn_tensor mean, tn_tensor variance,
                        tn_tensor weight, tn_tensor bias, double epsilon);

/* Normalises each channel with the batch's own mean and variance. Each running statistic that is
 * given moves towards the batch's by the fraction `momentum`, when `updates` is applied; the
 * running variance is unbiased. An empty batch moves neither. `running_mean`,
 * `running_variance`, `weight`, `bias` and `updates` may be 0, for none. */
tn_tensor tn_batch_norm_train(tn_scope scope, tn_tensor x, tn_tensor running_mean,
                              tn_tensor running_variance, tn_tensor weight, tn_tensor bias,
                              tn_updates updates, double momentum, double epsilon);

/* Normalises each of `groups` groups of channels, in each item of the batch. `weight` and `bias`
 * may be 0, for none. */
tn_tensor tn_group_norm(tn_scope scope, tn_tensor x, tn_tensor weight, tn_tensor bias,
                        int64_t groups, double epsilon);

/* Zeroes each element with `probability`, and scales the rest to keep the mean. Elements along
 * `shared_axes` are dropped together. In a program, take the key from `random_next`. */
tn_tensor tn_dropout(tn_scope scope, tn_tensor x, tn_tensor key, double probability,
                     const int64_t* shared_axes, size_t count);

/* The angles for `rotary_embedding`, along a new last axis of `size / 2`: entry `i` is the
 * position times `base` to the power `-2 * i / size`. */
tn_tensor tn_rotary_angles(tn_scope scope, tn_tensor positions, int64_t size, double base,
                           tn_dtype dtype);

/* Turns pairs of elements of the last axis of `x` by `angles`, which broadcast to `x` with that
 * axis halved. A pair is adjacent if `interleaved`, and otherwise half the axis apart. */
tn_tensor tn_rotary_embedding(tn_scope scope, tn_tensor x, tn_tensor angles, int32_t interleaved);

/* ==== Attention ====
 *
 * Tensors are `[batch..., heads, length, size]`, or `[length, size]` for a single head. */

/* For each query, the mean of the values, weighted by the softmax of `scale` times its products
 * with the keys. A `scale` of 0 stands for 1 over the root of the queries' size. Batch axes
 * broadcast, and each head of `key` and `value` serves an equal run of the heads of `query`.
 * `mask` broadcasts to `[batch..., heads, queries, keys]`: a bool is true where a query may see
 * a key, and a float is added to the score. `valid_length` holds integers that broadcast to the
 * batch axes, and is read at run time: the keys and values from there on are ignored, whatever
 * they hold. If `causal`, the last query sees every valid key, and each query before it sees one
 * fewer. A query that sees no key gives zeros, and zero gradients. A `dropout_probability` above
 * 0 drops weights as `dropout` does, and needs a `dropout_key`. `mask`, `valid_length` and
 * `dropout_key` may be 0, for none. */
tn_tensor tn_attention(tn_scope scope, tn_tensor query, tn_tensor key, tn_tensor value,
                       tn_tensor mask, tn_tensor valid_length, tn_tensor dropout_key,
                       int32_t causal, double scale, double dropout_probability);

/* ==== Initialisers ====
 *
 * First values for a `weight[outputs, inputs, window...]`. Its fan-in is the product of all its
 * sizes but the first, and its fan-out that of all but the second. */

/* Uniform values with a standard deviation of `gain` over the root of the fan-in, or of the
 * fan-out. The default gain suits `relu`. */
tn_tensor tn_kaiming_uniform(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                             double gain, int32_t fan_out, tn_dtype dtype);

/* The same as `kaiming_uniform`, but normally distributed. */
tn_tensor tn_kaiming_normal(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                            double gain, int32_t fan_out, tn_dtype dtype);

/* Uniform values with a standard deviation of `gain` over the root of the mean of the two fans. */
tn_tensor tn_xavier_uniform(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                            double gain, tn_dtype dtype);

/* The same as `xavier_uniform`, but normally distributed. */
tn_tensor tn_xavier_normal(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                           double gain, tn_dtype dtype);

/* Standard normal values, given that they lie between `low` and `high`. */
tn_tensor tn_truncated_normal(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                              double low, double high, tn_dtype dtype);

/* ==== Losses ====
 *
 * Measures of how far a prediction is from its target, as PyTorch defines them. */

/* The negative `log_softmax` of `input` at the target's class. Classes lie along axis 1, or
 * along the only axis, and `weight` has an element for each. An integer target lacks that axis;
 * positions where it is `ignore_index` count for nothing, and any other class out of range fails
 * the evaluation. A float target holds probabilities. `label_smoothing` spreads that share of
 * the target over all classes. `weight` may be 0, for none. */
tn_tensor tn_cross_entropy(tn_scope scope, tn_tensor input, tn_tensor target, tn_tensor weight,
                           int64_t ignore_index, tn_loss_reduction reduction,
                           double label_smoothing);

/* The `cross_entropy` of `linear(x, weight, bias)`, whose last axis has the classes. It and its
 * gradient hold the logits of only one block of rows at a time. `target` holds a class for each
 * row. `bias` and `class_weight` may be 0, for none. */
tn_tensor tn_linear_cross_entropy(tn_scope scope, tn_tensor x, tn_tensor weight, tn_tensor bias,
                                  tn_tensor target, tn_tensor class_weight, int64_t ignore_index,
                                  tn_loss_reduction reduction, double label_smoothing);

/* `cross_entropy` with integer classes, of an `input` that has been through `log_softmax`.
 * `weight` may be 0, for none. */
tn_tensor tn_nll_loss(tn_scope scope, tn_tensor input, tn_tensor target, tn_tensor weight,
                      int64_t ignore_index, tn_loss_reduction reduction);

/* The squared difference from `target`, which has the shape of `input`. */
tn_tensor tn_mse_loss(tn_scope scope, tn_tensor input, tn_tensor target,
                      tn_loss_reduction reduction);

/* The absolute difference from `target`, which has the shape of `input`. */
tn_tensor tn_l1_loss(tn_scope scope, tn_tensor input, tn_tensor target,
                     tn_loss_reduction reduction);

/* `huber_loss` with `beta` as its delta, divided by `beta`. At 0 it is `l1_loss`. */
tn_tensor tn_smooth_l1_loss(tn_scope scope, tn_tensor input, tn_tensor target,
                            tn_loss_reduction reduction, double beta);

/* Half the squared difference while that is within `delta`, and a straight line beyond. */
tn_tensor tn_huber_loss(tn_scope scope, tn_tensor input, tn_tensor target,
                        tn_loss_reduction reduction, double delta);

/* The cross-entropy of the probabilities in `input` against those in `target`, times any
 * `weight`. Each logarithm is at least -100. `weight` may be 0, for none. */
tn_tensor tn_binary_cross_entropy(tn_scope scope, tn_tensor input, tn_tensor target,
                                  tn_tensor weight, tn_loss_reduction reduction);

/* `binary_cross_entropy` of `sigmoid(input)`, computed without overflow. `positive_weight`
 * scales the term of the positive class. `weight` and `positive_weight` may be 0, for none. */
tn_tensor tn_binary_cross_entropy_with_logits(tn_scope scope, tn_tensor input, tn_tensor target,
                                              tn_tensor weight, tn_tensor positive_weight,
                                              tn_loss_reduction reduction);

/* `target * (log(target) - input)`, where `input` holds log probabilities. With `log_target`, so
 * does `target`. */
tn_tensor tn_kl_div(tn_scope scope, tn_tensor input, tn_tensor target, tn_loss_reduction reduction,
                    int32_t log_target);

/* ==== Recurrent layers ====
 *
 * One layer in one direction over `x[steps, batch, features]`, with PyTorch's formulas and
 * weights. The output is the hidden state at every step, and a state that is absent starts as
 * zeros. `lengths` gives each sequence its own number of steps: past those its output is 0, and
 * its state stays. With `reverse`, each sequence is read from its own last step. */

/* A long short-term memory. The weights' rows are the input, forget, cell and output gates, in
 * turn. `input_bias`, `hidden_bias`, `hidden`, `cell` and `lengths` may be 0, for none. */
tn_error tn_lstm(tn_scope scope, tn_tensor x, tn_tensor input_weight, tn_tensor hidden_weight,
                 tn_tensor input_bias, tn_tensor hidden_bias, tn_tensor hidden, tn_tensor cell,
                 tn_tensor lengths, int32_t reverse, tn_tensor* output, tn_tensor* last_hidden,
                 tn_tensor* last_cell);

/* A gated recurrent unit. The weights' rows are the reset, update and new gates, in turn.
 * `input_bias`, `hidden_bias`, `hidden` and `lengths` may be 0, for none. */
tn_error tn_gru(tn_scope scope, tn_tensor x, tn_tensor input_weight, tn_tensor hidden_weight,
                tn_tensor input_bias, tn_tensor hidden_bias, tn_tensor hidden, tn_tensor lengths,
                int32_t reverse, tn_tensor* output, tn_tensor* last_hidden);

/* A plain recurrent layer. `input_bias`, `hidden_bias`, `hidden` and `lengths` may be 0, for
 * none. */
tn_error tn_rnn(tn_scope scope, tn_tensor x, tn_tensor input_weight, tn_tensor hidden_weight,
                tn_tensor input_bias, tn_tensor hidden_bias, tn_tensor hidden, tn_tensor lengths,
                int32_t reverse, tn_nonlinearity nonlinearity, tn_tensor* output,
                tn_tensor* last_hidden);

/* ==== Optimizers ====
 *
 * An optimizer updates variables from their gradients, by PyTorch's formulas. Its state exists
 * from its creation. Its `rate` has rank 0; each step computes it afresh from any variables that
 * it comes from. A step leaves alone a variable that has no gradient. */

/* Stochastic gradient descent, with optional momentum. Blocking. */
tn_optimizer tn_sgd(tn_scope scope, const tn_tensor* variables, size_t count, tn_tensor rate,
                    double momentum, double dampening, double weight_decay, int32_t nesterov);

/* Adam. The weight decay joins the gradient, unless it is decoupled as in `adamw`. Blocking. */
tn_optimizer tn_adam(tn_scope scope, const tn_tensor* variables, size_t count, tn_tensor rate,
                     double beta1, double beta2, double epsilon, double weight_decay,
                     int32_t amsgrad, int32_t decoupled_weight_decay);

/* Adam, with weight decay that shrinks the variables directly. Blocking. */
tn_optimizer tn_adamw(tn_scope scope, const tn_tensor* variables, size_t count, tn_tensor rate,
                      double beta1, double beta2, double epsilon, double weight_decay);

/* RMSprop, which divides the gradient by its recent root mean square. Blocking. */
tn_optimizer tn_rmsprop(tn_scope scope, const tn_tensor* variables, size_t count, tn_tensor rate,
                        double alpha, double epsilon, double weight_decay, double momentum,
                        int32_t centered);

/* Adds one step to `updates`, or with no `updates` takes it at once. There is a gradient for
 * each variable; or there are none, and it takes those that `backward` has added up. `updates`
 * may be 0, for none. Blocking. */
tn_error tn_optimizer_step(tn_optimizer optimizer, const tn_tensor* gradients, size_t count,
                           tn_updates updates);

/* `optimizer_step` with the gradients of `loss`. It leaves alone those that `backward` has added
 * up. A second step from one loss is refused. `updates` may be 0, for none. Blocking. */
tn_error tn_minimize(tn_optimizer optimizer, tn_tensor loss, tn_updates updates);

/* An optimizer's own variables: "step", and names such as "0.exp_avg" for its first parameter.
 * Saved and restored with the parameters, they let training resume exactly. In one store with
 * them, each parameter's state is restored by the parameter's name. */
tn_store tn_optimizer_state(tn_scope scope, tn_optimizer optimizer);

/* The `vector_norm` of all the tensors' elements together. Halves give f32. */
tn_tensor tn_global_norm(tn_scope scope, const tn_tensor* tensors, size_t count, double order);

/* The tensors, all scaled by one factor of at most 1 so that their `global_norm` is within
 * `max_norm`. `clipped` receives `count` handles. */
tn_error tn_clip_by_global_norm(tn_scope scope, const tn_tensor* tensors, size_t count,
                                double max_norm, double order, tn_tensor* clipped);

/* ==== Quantised weights ====
 *
 * A quantised tensor is an f32 tensor that is stored in blocks along its last axis. Products and
 * lookups of rows read the blocks of such a matrix, and any other op sees the values. */

/* Computes a float tensor and stores it in blocks, with the least squared error that it finds.
 * The last axis must be a multiple of 32, or of 256 for a K format. It makes Q8_0, Q4_0, Q5_0,
 * Q4_K, Q5_K and Q6_K. The result has no history. Blocking. */
tn_tensor tn_quantize(tn_scope scope, tn_tensor weight, tn_block_format format);

/* The same values as a plain tensor, whose products round nothing. Any other tensor stays as it
 * is. */
tn_tensor tn_dequantize(tn_scope scope, tn_tensor x);

/* How a tensor is stored. The transpose of a quantised matrix is quantised too. */
tn_block_format tn_block_format_of(tn_tensor x);

#ifdef __cplusplus
}
#endif
#if defined(__GNUC__)
#pragma GCC visibility pop
#endif

#endif /* TENON_H */
