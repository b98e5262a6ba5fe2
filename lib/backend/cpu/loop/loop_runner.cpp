// The machine reads and writes rows of consecutive elements. Whatever lies otherwise is staged:
// copied, a block at a time, between its place and a buffer in the workspace.
#include "backend/cpu/loop/loop_runner.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "backend/cpu/loop/loop_assembler.h"
#include "base/collapse.h"
#include "base/os.h"
#include "kernels/cpu/staging.h"

namespace tenon::cpu {
namespace {

// The staging buffers together should leave half of a 32 KiB first-level cache to the rest.
constexpr int64_t kStagingBytes = int64_t{16} << 10;
// The machine's largest step at any level.
constexpr int64_t kFullStep = 128;

// The offset of the element with this row-major index.
int64_t offset_of(int64_t index, IntSpan shape, const int64_t* strides) {
  int64_t offset = 0;
  for (size_t axis = shape.size(); axis-- > 1; index /= shape[axis]) {
    offset += index % shape[axis] * strides[axis];
  }
  return shape.empty() ? 0 : offset + index * strides[0];
}

bool only_reduces_contiguous_loads(const Loop& loop) {
  return loop.stores.empty() && std::ranges::all_of(loop.reductions, [&](const Reduction& each) {
           const Instruction& term = loop.code[each.value];
           return term.opcode == Opcode::kLoad && is_contiguous(loop.loads[term.operands[0]]);
         });
}

}  // namespace

// A loop's axes as [sheets..., rows, columns...]. Within a sheet, every operand's rows are evenly
// spaced.
class Folding {
 public:
  Folding(const Shape& shape, int64_t pitch) : shape_(shape), first_column_(shape.size()) {
    int64_t columns = 1;
    while (columns < pitch) columns *= shape_[--first_column_];
    if (columns > pitch && pitch > 0) {
      int64_t rows = columns / pitch;
      split_size_ = shape_[first_column_] / rows;
      shape_[first_column_] = split_size_;
      shape_.insert(first_column_++, rows);
    }
  }

  IntSpan sheets() const { return IntSpan(shape_).first(has_rows() ? first_column_ - 1 : 0); }
  int64_t sheet_rows() const { return has_rows() ? shape_[first_column_ - 1] : 1; }
  IntSpan columns() const { return IntSpan(shape_).subspan(first_column_); }

  // An operand's strides, for these axes instead of the loop's.
  Strides adapt(Strides strides) const {
    if (split_size_ != 0)
      strides.insert(first_column_ - 1, strides[first_column_ - 1] * split_size_);
    return strides;
  }
  int64_t row_stride(IntSpan strides) const { return has_rows() ? strides[first_column_ - 1] : 0; }
  IntSpan column_strides(IntSpan strides) const { return strides.subspan(first_column_); }
  size_t heap_bytes() const { return shape_.heap_bytes(); }

 private:
  bool has_rows() const { return first_column_ > 0; }

  Shape shape_;
  size_t first_column_;
  int64_t split_size_ = 0;  // Of the first column axis, if it is part of a longer one.
};

// Where an operand's rows are. Offsets and strides are in bytes.
struct Port {
  uint32_t slot;
  int32_t column_bytes;
  int64_t offset;
  int64_t row_bytes;
};

struct StagedLoad {
  size_t heap_bytes() const { return strides.heap_bytes(); }

  size_t cursor;
  int64_t element_bytes;
  Gatherer gather;
  int64_t first;  // Of kIndex, which has no address to start from.
  Strides strides;
  std::optional<int64_t> column_stride;
};

struct StagedStore {
  size_t cursor;
  int64_t element_bytes;
  int64_t step;
};

// Where a reduction finds its terms: in a load itself, or at an offset among the buffers.
struct Terms {
  std::optional<uint32_t> slot;
  int64_t offset;
  int64_t element_bytes;
};

struct LoopRunner::State {
  State(const Loop& loop, int64_t loop_pitch, Simd level);

  Site connect_load(const Operand& load, bool is_index, Simd level);
  void connect_store(const Store& store, int64_t element_bytes);
  void connect_reductions(const Loop& loop, std::vector<int32_t>& outputs);
  std::vector<LongStream> long_streams(const Loop& loop) const;
  void lay_out_workspace(const Loop& loop);

  std::byte* staging_buffer(std::byte* workspace, size_t index) const {
    return workspace + staging_offset + static_cast<int64_t>(index) * staging_stride;
  }
  void stage(const StagedLoad& load, std::byte* to, const std::byte* from, int64_t first,
             const Block& block) const;
  void run_in_sheet(const Launch& launch, std::byte* workspace, const Block& block, int64_t sheet,
                    int64_t first_term) const;
  void run(const Launch& launch, std::byte* workspace, const Block& block,
           int64_t first_term) const;

  int64_t pitch;
  Folding axes;
  bool is_transposed;
  bool reads_in_place;
  int64_t anchor_bytes = 0;

  std::vector<Port> ports;             // The loads, and then the stores.
  std::vector<int64_t> sheet_strides;  // In bytes, for each port and sheet axis.
  std::vector<StagedLoad> staged_loads;
  std::vector<StagedStore> staged_stores;
  std::vector<Terms> terms;

  Assembly assembly;
  const Transfers& transfers;

  // The workspace holds the cursors, the temporaries, the staging buffers and the terms.
  int64_t temporaries_offset = 0;
  int64_t staging_offset = 0;
  int64_t staging_stride = 0;
  int64_t staging_capacity = 0;  // In elements, or 0 if nothing is staged.
  int64_t workspace_bytes = 0;
};

LoopRunner::State::State(const Loop& loop, int64_t loop_pitch, Simd level)
    : pitch(loop_pitch),
      axes(loop.shape, pitch),
      is_transposed(has_transposed_load(loop)),
      reads_in_place(only_reduces_contiguous_loads(loop)),
      transfers(machine_transfers(level)) {
  std::vector<bool> is_index(loop.loads.size());
  for (const Instruction& instruction : loop.code) {
    if (instruction.opcode == Opcode::kIndex) is_index[instruction.operands[0]] = true;
    if (instruction.opcode == Opcode::kAnchor) anchor_bytes = size_of(instruction.dtype);
  }
  ports.reserve(loop.loads.size() + loop.stores.size());
  std::vector<Site> sites(loop.loads.size());
  for (size_t i = 0; i < sites.size(); ++i) {
    sites[i] = connect_load(loop.loads[i], is_index[i], level);
  }
  std::vector<int32_t> outputs;
  outputs.reserve(loop.stores.size() + loop.reductions.size());
  for (const Store& store : loop.stores) {
    connect_store(store, size_of(loop.code[store.value].dtype));
    outputs.push_back(store.value);
  }
  connect_reductions(loop, outputs);
  if (reads_in_place) return;
  assembly = assemble(loop.code, {sites, outputs, pitch, long_streams(loop)}, level);
  assembly.program.shrink_to_fit();
  lay_out_workspace(loop);
}

Site LoopRunner::State::connect_load(const Operand& load, bool is_index, Simd level) {
  Strides strides = axes.adapt(load.strides);
  auto columns = as_one_axis(axes.columns(), axes.column_strides(strides));
  std::optional<int64_t> step = columns ? std::optional(columns->stride) : std::nullopt;
  bool is_direct = !is_index && step && (*step == 0 || *step == 1);
  int64_t bytes = is_index ? 0 : size_of(load.dtype);
  for (size_t axis = 0; axis < axes.sheets().size(); ++axis) {
    sheet_strides.push_back(is_direct ? strides[axis] * bytes : 0);
  }
  if (is_direct) {
    ports.push_back({load.slot, static_cast<int32_t>(*step * bytes), load.offset,
                     axes.row_stride(strides) * bytes});
    // A lone column has no stride, but a store may overwrite it as it may a stream.
    return *step == 0 && pitch > 1 ? Site::kSplat : Site::kStream;
  }
  if (is_index) {
    staged_loads.push_back(
        {ports.size(), sizeof(int64_t), index_gatherer(level), load.offset, strides, step});
    ports.push_back({Plan::kScalarSlot, 0, 0, 0});
  } else {
    staged_loads.push_back({ports.size(), bytes, element_gatherer(level, bytes), 0, strides, step});
    ports.push_back({load.slot, 0, load.offset, 0});
  }
  return Site::kStream;
}

void LoopRunner::State::connect_store(const Store& store, int64_t element_bytes) {
  if (store.step != 1) staged_stores.push_back({ports.size(), element_bytes, store.step});
  int64_t column_bytes = store.step * element_bytes;
  ports.push_back(
      {store.slot, static_cast<int32_t>(column_bytes), store.offset, pitch * column_bytes});
  if (axes.sheets().empty()) return;
  for (int64_t stride : contiguous_strides(axes.sheets())) {
    sheet_strides.push_back(stride * axes.sheet_rows() * pitch * column_bytes);
  }
}

void LoopRunner::State::connect_reductions(const Loop& loop, std::vector<int32_t>& outputs) {
  for (const Reduction& reduction : loop.reductions) {
    const Instruction& term = loop.code[reduction.value];
    if (reads_in_place) {
      const Operand& load = loop.loads[term.operands[0]];
      terms.push_back({load.slot, load.offset, size_of(term.dtype)});
    } else {
      terms.push_back({std::nullopt, 0, size_of(term.dtype)});
      outputs.push_back(reduction.value);
    }
  }
}

// An epilogue has none, since it goes block by block.
std::vector<LongStream> LoopRunner::State::long_streams(const Loop& loop) const {
  // With more, what is fetched ahead would crowd the first-level cache.
  constexpr size_t kMostStreams = 8;
  // About the size of the last cache, over that of the second.
  constexpr int64_t kLastCache = 32;
  const int64_t elements = element_count(loop.shape);
  const int64_t cache = os::level2_cache_bytes();
  std::vector<LongStream> streams;
  int64_t bytes = 0;  // Of one element of each.
  for (uint32_t cursor = 0; cursor < ports.size() && streams.size() < kMostStreams; ++cursor) {
    const Port& port = ports[cursor];
    bool is_store = cursor >= loop.loads.size();
    bool is_dense =
        is_store ? loop.stores[cursor - loop.loads.size()].step == 1 : port.column_bytes != 0;
    bool runs_on = pitch == elements || port.row_bytes == pitch * port.column_bytes;
    if (anchor_bytes != 0 || !is_dense || !runs_on || elements * port.column_bytes < cache)
      continue;
    bool is_aligned =
        port.offset % kCacheLine == 0 && (pitch == elements || port.row_bytes % kCacheLine == 0);
    streams.push_back({cursor, port.column_bytes, is_store && is_aligned && !is_transposed});
    bytes += port.column_bytes;
  }
  for (LongStream& stream : streams) {
    stream.passes_caches = stream.passes_caches && elements > kLastCache * cache / bytes;
  }
  return streams;
}

void LoopRunner::State::lay_out_workspace(const Loop& loop) {
  int64_t elements = element_count(loop.shape);
  auto cursors = static_cast<int64_t>(ports.size() + terms.size() + 1);
  temporaries_offset = whole_lines(cursors * int64_t{sizeof(Cursor)});
  staging_offset = temporaries_offset + whole_lines(assembly.temporary_bytes);
  workspace_bytes = staging_offset;

  if (int64_t buffers = std::ssize(staged_loads) + std::ssize(staged_stores); buffers > 0) {
    int64_t widest = 1;
    for (const StagedLoad& load : staged_loads) widest = std::max(widest, load.element_bytes);
    for (const StagedStore& store : staged_stores) widest = std::max(widest, store.element_bytes);
    int64_t steps = std::max<int64_t>(kStagingBytes / (buffers * widest * kFullStep), 1);
    staging_capacity = std::min(steps * kFullStep, elements);
    staging_stride = whole_lines(staging_capacity * widest) + kGatherOverrunBytes;
    workspace_bytes += buffers * staging_stride;
  }
  for (Terms& each : terms) {
    each.offset = workspace_bytes;
    workspace_bytes += whole_lines(std::min(elements, kMostReduced) * each.element_bytes);
  }
}

// `first` is the offset of the block's first row.
void LoopRunner::State::stage(const StagedLoad& load, std::byte* to, const std::byte* from,
                              int64_t first, const Block& block) const {
  int64_t row_stride = axes.row_stride(load.strides);
  if (load.column_stride) {
    first += block.column * *load.column_stride;
    return load.gather(to, from,
                       {first, block.rows, row_stride, block.columns, *load.column_stride});
  }
  // Each row is a run of lattices over its last two axes: part of a line, whole lines, a part.
  IntSpan shape = axes.columns();
  IntSpan strides = axes.column_strides(load.strides);
  int64_t width = shape.back();
  int64_t height = shape[shape.size() - 2];
  int64_t end = block.column + block.columns;
  for (int64_t row = 0; row < block.rows; ++row, first += row_stride) {
    for (int64_t column = block.column; column < end;) {
      int64_t count = std::min(end - column, width - column % width);
      int64_t lines =
          count < width ? 1 : std::min((end - column) / width, height - column / width % height);
      load.gather(to, from,
                  {first + offset_of(column, shape, strides.data()), lines,
                   strides[shape.size() - 2], count, strides.back()});
      column += lines * count;
      to += lines * count * load.element_bytes;
    }
  }
}

// The block's row counts from the start of its sheet. `first_term` is the place of its first
// element among the terms.
void LoopRunner::State::run_in_sheet(const Launch& launch, std::byte* workspace, const Block& block,
                                     int64_t sheet, int64_t first_term) const {
  auto* cursors = reinterpret_cast<Cursor*>(workspace);
  size_t count = 0;
  for (const Port& port : ports) {
    int64_t offset = port.offset + block.row * port.row_bytes + block.column * port.column_bytes;
    cursors[count++] = {launch.address(port.slot, offset), port.row_bytes};
  }
  IntSpan sheets = axes.sheets();
  for (size_t i = 0; sheet > 0 && i < count; ++i) {
    cursors[i].row += offset_of(sheet, sheets, &sheet_strides[i * sheets.size()]);
  }
  for (const Terms& each : terms) {
    cursors[count++] = {workspace + each.offset + first_term * each.element_bytes,
                        pitch * each.element_bytes};
  }
  if (anchor_bytes != 0) {
    cursors[count++] = {static_cast<std::byte*>(const_cast<void*>(block.tile)),
                        block.tile_stride * anchor_bytes};
  }

  size_t buffers = 0;
  for (const StagedLoad& load : staged_loads) {
    std::byte* buffer = staging_buffer(workspace, buffers++);
    int64_t first = load.first + offset_of(sheet, sheets, load.strides.data()) +
                    block.row * axes.row_stride(load.strides);
    stage(load, buffer, cursors[load.cursor].row, first, block);
    cursors[load.cursor] = {buffer, block.columns * load.element_bytes};
  }
  for (const StagedStore& store : staged_stores) {
    cursors[store.cursor] = {staging_buffer(workspace, buffers++),
                             block.columns * store.element_bytes};
  }

  transfers.run(assembly.program.data(), cursors, count, workspace + temporaries_offset,
                assembly.lanes, block.rows, block.columns);
  if (assembly.needs_fence) transfers.fence();

  buffers = staged_loads.size();
  for (const auto& [cursor, element_bytes, step] : staged_stores) {
    int64_t first = (sheet * axes.sheet_rows() + block.row) * pitch + block.column;
    scatter_elements(launch.address(ports[cursor].slot, ports[cursor].offset),
                     staging_buffer(workspace, buffers++),
                     {first * step, block.rows, pitch * step, block.columns, step}, element_bytes);
  }
}

// Cuts the block into parts that lie in one sheet and fit the staging buffers.
void LoopRunner::State::run(const Launch& launch, std::byte* workspace, const Block& block,
                            int64_t first_term) const {
  int64_t sheet_rows = axes.sheet_rows();
  if (staging_capacity == 0 && block.row + block.rows <= sheet_rows) {
    return run_in_sheet(launch, workspace, block, 0, first_term);
  }
  int64_t most_rows = block.rows;
  int64_t most_columns = block.columns;
  if (staging_capacity != 0 && block.rows * block.columns > staging_capacity) {
    int64_t least_rows = is_transposed && block.rows >= kTransposedRows ? kTransposedRows : 1;
    most_columns = std::min(block.columns, staging_capacity / least_rows);
    most_rows = staging_capacity / most_columns;
  }
  Block part = block;
  for (int64_t row = 0; row < block.rows; row += part.rows) {
    int64_t sheet = (block.row + row) / sheet_rows;
    part.row = (block.row + row) % sheet_rows;
    part.rows = std::min({most_rows, block.rows - row, sheet_rows - part.row});
    for (int64_t column = 0; column < block.columns; column += most_columns) {
      part.column = block.column + column;
      part.columns = std::min(most_columns, block.columns - column);
      part.tile = static_cast<const std::byte*>(block.tile) +
                  (row * block.tile_stride + column) * anchor_bytes;
      run_in_sheet(launch, workspace, part, sheet, first_term + row * pitch + column);
    }
  }
}

bool has_transposed_load(const Loop& loop) {
  size_t rank = loop.shape.size();
  return rank >= 2 && std::ranges::any_of(loop.loads, [&](const Operand& load) {
           int64_t down = std::abs(load.strides[rank - 2]);
           return down != 0 && down < std::abs(load.strides[rank - 1]);
         });
}

// A row's end runs in the machine's slower forms, so short rows are joined into longer ones, at
// the price of staging the loads that are broadcast across them.
int64_t natural_pitch(const Loop& loop) {
  constexpr int64_t kLongRow = 512;
  int64_t pitch = loop.shape.back();
  if (pitch >= kTransposedRows && has_transposed_load(loop)) return pitch;
  for (size_t axis = loop.shape.size() - 1; axis-- > 0;) {
    if (pitch >= kLongRow || pitch % (kFullStep / 2) == 0) break;
    pitch *= loop.shape[axis];
  }
  return pitch;
}

LoopRunner::LoopRunner(const Loop& loop, int64_t pitch, Simd level)
    : state_(std::make_unique<State>(loop, pitch, level)) {}

LoopRunner::LoopRunner(LoopRunner&& other) noexcept = default;
LoopRunner::~LoopRunner() = default;

int64_t LoopRunner::workspace_bytes() const { return state_->workspace_bytes; }

size_t LoopRunner::heap_bytes() const {
  const State& state = *state_;
  return heap_block(sizeof(State)) + heap_bytes_of(state.axes, state.ports, state.sheet_strides,
                                                   state.staged_loads, state.staged_stores,
                                                   state.terms, state.assembly.program);
}

void LoopRunner::run(const Launch& launch, std::byte* workspace, const Block& block) const {
  if (block.rows > 0 && block.columns > 0) state_->run(launch, workspace, block, 0);
}

// A block that crosses into another sheet is taken to go on evenly, as a contiguous operand does.
void LoopRunner::prefetch(const Launch& launch, const Block& block, Prefetcher& prefetcher) const {
  const State& state = *state_;
  IntSpan sheets = state.axes.sheets();
  int64_t sheet = block.row / state.axes.sheet_rows();
  int64_t row = block.row % state.axes.sheet_rows();
  for (size_t i = 0; i < state.ports.size(); ++i) {
    const Port& port = state.ports[i];
    if (port.column_bytes == 0 || port.row_bytes == 0) continue;
    int64_t offset = port.offset + row * port.row_bytes + block.column * port.column_bytes;
    if (sheet > 0) offset += offset_of(sheet, sheets, &state.sheet_strides[i * sheets.size()]);
    prefetcher.add({as_number(launch.address(port.slot, offset)), block.columns * port.column_bytes,
                    block.rows, port.row_bytes});
  }
}

void LoopRunner::run_range(const Launch& launch, std::byte* workspace, int64_t first,
                           int64_t count) const {
  if (state_->reads_in_place) return;
  int64_t pitch = state_->pitch;
  for (int64_t done = 0; done < count;) {
    Block block{
        .row = (first + done) / pitch, .rows = 1, .column = (first + done) % pitch, .columns = 0};
    block.columns = std::min(count - done, pitch - block.column);
    if (block.columns == pitch) block.rows = (count - done) / pitch;
    state_->run(launch, workspace, block, done);
    done += block.rows * block.columns;
  }
}

const std::byte* LoopRunner::reduced(const Launch& launch, const std::byte* workspace,
                                     size_t reduction, int64_t first) const {
  const auto& [slot, offset, element_bytes] = state_->terms[reduction];
  return slot ? launch.address(*slot, offset + first * element_bytes) : workspace + offset;
}

bool LoopRunner::reads_in_place() const { return state_->reads_in_place; }

}  // namespace tenon::cpu
