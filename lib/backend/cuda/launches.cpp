#include "backend/cuda/launches.h"

#include <algorithm>
#include <bit>

namespace tenon::cuda {
namespace {

// A launch takes 32,764 bytes of parameters, and the guard is among them.
constexpr int64_t kLargestUnstaged = 32'000;
constexpr int64_t kLongestGridRow = int64_t{1} << 30;

Grid grid_of(const Blocks& blocks) {
  int64_t rows = divide_up(blocks.count, kLongestGridRow);
  return {{divide_up(blocks.count, rows), rows}, {blocks.threads}, blocks.shared_bytes};
}

std::string entry_name(const DeviceCode& code) { return "tenon" + code.name; }

std::string with_entry(const DeviceCode& code, const Blocks& blocks, bool is_staged) {
  return concat(code.text, "extern \"C\" __global__ void __launch_bounds__(",
                blocks.threads > kBlockThreads ? kMostBlockThreads : kBlockThreads,
                blocks.resident > 0 ? concat(", ", blocks.resident) : "", ")\n", entry_name(code),
                "(const Guard guard, const ",
                is_staged ? "Kernel& kernel" : "__grid_constant__ Kernel kernel",
                ") { enter(kernel, guard); }\n");
}

}  // namespace

Address address_of(const Launch& launch, const Pointer& pointer) {
  if (pointer.slot == Pointer::kNoSlot) return 0;
  if (pointer.slot == kWorkspaceSlot) return launch.workspace() + pointer.offset;
  return launch.address(pointer.slot, pointer.offset);
}

Parameter::Words Parameter::bound(const Launch& launch) const {
  Words words;
  for (const Pointer& pointer : pointers) words.push_back(address_of(launch, pointer));
  words.append(data);
  return words;
}

int64_t covering(int64_t count, int64_t most) {
  return std::bit_ceil(static_cast<uint64_t>(std::clamp<int64_t>(count, 1, most)));
}

int exponent_of(int64_t power_of_2) { return std::countr_zero(static_cast<uint64_t>(power_of_2)); }

Blocks threads_for(int64_t count) {
  int64_t warps =
      std::clamp<int64_t>(divide_up(count, kWarpThreads), 1, kBlockThreads / kWarpThreads);
  return {divide_up(count, kBlockThreads), warps * kWarpThreads};
}

Divisor divisor_of(int64_t size) {
  __extension__ using Wide = unsigned __int128;
  auto divisor = static_cast<uint64_t>(std::max<int64_t>(size, 1));
  auto shift = static_cast<unsigned>(std::bit_width(divisor - 1));
  auto fraction = static_cast<uint64_t>((Wide{(uint64_t{1} << shift) - divisor} << 64) / divisor);
  return {size, fraction + 1, static_cast<unsigned>(fraction >> 32) + 1, shift};
}

std::string word_type(int64_t bytes) { return concat("u", 8 * bytes); }

Pointer Launches::reserve(int64_t bytes) {
  int64_t start = round_up(workspace_bytes_, kSlotAlignment);
  workspace_bytes_ = start + bytes;
  return {kWorkspaceSlot, start};
}

void Launches::add(const DeviceCode& code, const Blocks& blocks, Parameter parameter) {
  if (blocks.count == 0) return;
  bool is_staged = parameter.bytes() > kLargestUnstaged;
  if (is_staged) parameter = Parameter({stage(parameter)});
  Function function = builder_.function(with_entry(code, blocks, is_staged), entry_name(code));
  items_.push_back({function, grid_of(blocks), std::move(parameter)});
}

// A loop of thousands of operands is too large to pass, so smaller launches write it to memory.
Pointer Launches::stage(const Parameter& parameter) {
  Pointer start = reserve(parameter.bytes());
  size_t pointers = parameter.pointers.size();
  size_t words = pointers + parameter.data.size();
  for (size_t first = 0; first < words; first += kStagedWords) {
    size_t last = std::min(first + kStagedWords, words);
    Parameter piece(
        {{kWorkspaceSlot, start.offset + static_cast<int64_t>(first * sizeof(Address))}});
    for (size_t word = first; word < last; ++word) {
      if (word < pointers) {
        piece.pointers.push_back(parameter.pointers[word]);
      } else {
        piece.data.push_back(parameter.data[word - pointers]);
      }
    }
    piece.data.resize(kStagedWords + 1 - piece.pointers.size());
    piece.add(static_cast<int64_t>(last - first));
    add(instance("grid.cuh", "Stage"), threads_for(kStagedWords), std::move(piece));
  }
  return start;
}

std::unique_ptr<CudaKernel> Launches::finish() {
  size_t heap = heap_bytes_of(items_);
  auto kernel =
      kernel_from(workspace_bytes_, heap, [items = std::move(items_)](const Launch& launch) {
        for (const auto& [function, grid, parameter, is_first_copy] : items) {
          Parameter::Words words = parameter.bound(launch);
          if (is_first_copy && words[0] == words[1]) continue;
          Guard guard = is_first_copy ? Guard{} : launch.guard();
          std::array arguments = {Argument{&guard, sizeof(guard)},
                                  Argument{words.data(), words.size() * sizeof(uint64_t)}};
          launch.run(function, grid, std::span<const Argument>(arguments));
        }
      });
  kernel->checks_guard = true;
  return kernel;
}

}  // namespace tenon::cuda
