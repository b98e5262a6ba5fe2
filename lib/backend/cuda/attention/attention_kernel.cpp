// Attention and its gradient, which compute in the operands' own precision in either math mode.
#include <algorithm>
#include <utility>

#include "backend/cuda/kernels.h"
#include "graph/attention.h"
#include "kernels/cuda/attention.h"

namespace tenon::cuda::attention {
namespace {

constexpr int64_t kWidestHead = 256;
// On each multiprocessor, so that one computes while the other stages.
constexpr int kResidentBlocks = 2;
// Leaves the kernels room to count in ints, and the grid in one row.
constexpr int64_t kMostRows = int64_t{1} << 30;

int shared_bytes(const Tile& tile, Pass pass) {
  return pass == Pass::kForward ? tile.forward_bytes() : tile.gradient_bytes();
}

// The largest tile that leaves room for kResidentBlocks, or else the smallest. In f64, the
// registers allow only half the side.
Tile choose_tile(Pass pass, DType dtype, int64_t widest, const Properties& properties) {
  constexpr int64_t kReservedBytes = 1024;  // By the driver, for each block.
  int64_t width = covering(std::max<int64_t>(widest, kWarpThreads), kWidestHead);
  Tile tile{static_cast<int>(size_of(dtype)), (dtype == DType::kF32 ? 4 : 2) * kSquareSide,
            static_cast<int>(width)};
  while (tile.side > kSquareSide &&
         shared_bytes(tile, pass) + kReservedBytes >
             properties.shared_bytes_per_multiprocessor / kResidentBlocks) {
    tile.side /= 2;
  }
  return tile;
}

Stored stored_as(DType dtype) {
  if (dtype == DType::kBool) return Stored::kBool;
  if (!is_half(dtype)) return Stored::kComputed;
  return dtype == DType::kF16 ? Stored::kF16 : Stored::kBf16;
}

// The one parameter of every kernel: attention::Problem.
class Problem {
 public:
  explicit Problem(const AttentionInputs<Operand>& inputs) {
    auto size = [](const Operand& x, size_t axis) { return static_cast<int>(x.shape[axis]); };
    sizes.batches = size(inputs.query(), 0);
    sizes.heads = size(inputs.query(), 1);
    sizes.queries = size(inputs.query(), 2);
    sizes.groups = size(inputs.key(), 1);
    sizes.keys = size(inputs.key(), 2);
    sizes.key_width = size(inputs.key(), 3);
    sizes.value_width = size(inputs.value(), 3);
    sizes.is_causal = inputs.attributes().causal;
    bind(kQuery, inputs.query());
    bind(kKey, inputs.key());
    bind(kValue, inputs.value());
    bind(kScale, inputs.scale());
    if (inputs.mask() != nullptr) bind(kMask, *inputs.mask());
    if (inputs.counts() != nullptr) bind(kCounts, *inputs.counts());
  }

  void bind(Role role, const Operand& operand) {
    Strides strides = operand.strides;
    strides.resize(4, 0);
    sizes.layouts[role] = {strides[0], strides[1], strides[2], strides[3],
                           stored_as(operand.dtype)};
    pointers_[role] = operand;
  }
  // For an operand [batch, rows, heads, columns].
  void bind_swapped(Role role, const Operand& operand) {
    bind(role, operand);
    std::swap(sizes.layouts[role].head_stride, sizes.layouts[role].row_stride);
  }

  Parameter parameter() const { return Parameter(pointers_, sizes); }

  Sizes sizes{};

 private:
  std::vector<Pointer> pointers_ = std::vector<Pointer>(kRoles);
};

// Enough warps to fill the device, unless merging their parts would take longer than they do.
void add_decoding(Launches& launches, Problem problem, DType dtype, int width) {
  constexpr int64_t kMostSplits = 64;
  constexpr int64_t kFewestKeys = 4 * kKeysInFlight;
  constexpr int64_t kWarpsInBlock = 4;
  const Properties& device = launches.properties();
  Sizes& sizes = problem.sizes;
  int64_t heads = int64_t{sizes.batches} * sizes.heads;
  int64_t warps =
      int64_t{device.multiprocessors} * device.threads_per_multiprocessor / kWarpThreads;
  sizes.splits = static_cast<int>(
      std::min({divide_up(warps, heads), divide_up(sizes.keys, kFewestKeys), kMostSplits}));
  Shape parts = {sizes.batches, sizes.heads, sizes.splits, sizes.value_width + 2};
  Pointer room = launches.reserve(byte_count(dtype, parts));
  problem.bind(kParts, {room.slot, room.offset, dtype, parts, contiguous_strides(parts)});
  auto add = [&](std::string_view name, int64_t count) {
    launches.add(instance("attention_decoding.cuh", name, dtype, width),
                 {divide_up(count, kWarpsInBlock), kWarpsInBlock * kWarpThreads, 0, 1},
                 problem.parameter());
  };
  add("AttendToSplit", heads * sizes.splits);
  add("MergeSplits", heads);
}

}  // namespace
}  // namespace tenon::cuda::attention

namespace tenon::cuda {

// False where even the smallest tile of such wide heads would not fit in shared memory.
bool suits_attention(const Node& attention, const Properties& properties, Pass pass) {
  using namespace attention;
  AttentionInputs<Tensor> inputs(attention.inputs, attention.get<attr::Attention>());
  int64_t widest = std::max(inputs.key().shape()[3], inputs.value().shape()[3]);
  auto is_too_long = [](const Tensor& x) {
    return element_count(IntSpan(x.shape()).first(3)) > kMostRows;
  };
  if (is_empty_attention(attention) || widest > kWidestHead || is_too_long(inputs.query()) ||
      is_too_long(inputs.key())) {
    return false;
  }
  Tile tile = choose_tile(pass, inputs.query().dtype(), widest, properties);
  return shared_bytes(tile, pass) <= properties.shared_bytes_per_block;
}

void build_attention(const Group& group, Launches& launches, Pass pass) {
  using namespace attention;
  AttentionInputs<Operand> inputs(group.inputs, unpack<attr::Attention>(group.attributes));
  Problem problem(inputs);
  const Sizes& sizes = problem.sizes;
  DType dtype = inputs.query().dtype;
  Tile tile =
      choose_tile(pass, dtype, std::max(sizes.key_width, sizes.value_width), launches.properties());
  auto add_tiles = [&](std::string_view name, int64_t heads, int64_t rows) {
    launches.add(instance("attention_tiles.cuh", name, dtype, tile.side, tile.width),
                 {sizes.batches * heads * divide_up(rows, tile.side), kBlockThreads,
                  shared_bytes(tile, pass), kResidentBlocks},
                 problem.parameter());
  };

  bool is_forward = pass == Pass::kForward;
  problem.bind_swapped(kResult, is_forward ? group.results[0] : inputs.upstream());
  problem.bind(kPeaks, is_forward ? group.results[1] : inputs.peaks());
  problem.bind(kTotals, is_forward ? group.results[2] : inputs.totals());
  if (!is_forward) {
    problem.bind(kTaken, inputs.taken());
    problem.bind_swapped(kOfQuery, group.results[0]);
    problem.bind_swapped(kOfKey, group.results[1]);
    problem.bind_swapped(kOfValue, group.results[2]);
    add_tiles("DifferentiateQueries", sizes.heads, sizes.queries);
    add_tiles("DifferentiateCache", sizes.groups, sizes.keys);
  } else if (sizes.queries > 1) {
    add_tiles("Attend", sizes.heads, sizes.queries);
  } else {
    add_decoding(launches, problem, dtype, tile.width);
  }
}

}  // namespace tenon::cuda
