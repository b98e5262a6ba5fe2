// Gathers, scatters and the dynamic slices.
#include <algorithm>
#include <functional>

#include "backend/cuda/index/nest.h"
#include "backend/cuda/kernels.h"

namespace tenon::cuda {
namespace {

constexpr std::string_view kFile = "movement.cuh";

Components components_of(const Indexing& indexing) {
  Components components{};
  components.label = static_cast<int64_t>(indexing.label);
  for (int64_t axis : indexing.windows.index_map) {
    int64_t size = indexing.whole.shape[axis];
    int64_t window = indexing.windows.slice_sizes[axis];
    // Where only 0 is a good index, the stride need not stand in the way of wide words.
    int64_t stride = window == size ? 0 : indexing.whole.strides[axis];
    int64_t offset = components.count * indexing.indices.strides.back();
    components.each[components.count++] = {offset, stride, size, window, axis};
  }
  return components;
}

// Together, for NestBuilder::widest_word.
int64_t stride_bits(const Components& components) {
  int64_t bits = 0;
  for (const Components::Component& component : components.each) bits |= component.stride;
  return bits;
}

Offsets strides_of(const WindowAxis& axis) {
  return {axis.whole_stride, axis.part_stride, axis.index_stride};
}

// A thread for each word of the parts, which finds its own window.
void add_direct_move(Launches& launches, const Indexing& indexing, std::string_view kernel) {
  NestBuilder nest;
  for (const WindowAxis& axis : window_axes(indexing)) nest.add(axis.size, strides_of(axis));
  Components components = components_of(indexing);
  int64_t width = nest.widest_word(indexing.whole, indexing.parts, stride_bits(components));
  nest.widen(width);
  for (Components::Component& component : components.each) component.stride /= width;
  launches.add(
      instance(kFile, kernel, word_type(width * size_of(indexing.whole.dtype))),
      threads_for(nest.count),
      Parameter({indexing.whole, indexing.parts, indexing.indices}, nest.nest(), components));
}

// See LocateSlabs in kernels/cuda/movement.cuh. A slab is a window, less the axes along which
// windows can overlap.
struct Slabs {
  explicit Slabs(const Indexing& indexing) {
    std::vector<WindowAxis> axes = window_axes(indexing);
    // Overlapping windows apply in order only if each is finished before the next begins.
    std::stable_partition(axes.begin(), axes.end(), std::not_fn(&WindowAxis::is_within_window));
    for (const WindowAxis& axis : axes) {
      bool is_within = axis.is_within_window() && (!axis.may_collide || axis.size == 0);
      (is_within ? within : list).add(axis.size, strides_of(axis));
      if (is_within || axis.size == 1) continue;
      has_rivals |= axis.may_collide;
      start_bits |= axis.whole_stride | axis.part_stride;
    }
  }

  NestBuilder list;
  NestBuilder within;
  bool has_rivals = false;
  int64_t start_bits = 0;
};

DeviceCode applying_code(const Indexing& indexing, int64_t width) {
  DType dtype = indexing.whole.dtype;
  std::string type =
      indexing.combiner == Combiner::kReplace ? word_type(size_of(dtype)) : concat(dtype);
  return instance(kFile, "ApplySlabs", concat("combiner::", name(indexing.combiner)), type, width);
}

void add_slabs(Launches& launches, const Indexing& indexing, Slabs slabs) {
  int64_t count = slabs.list.count;
  auto reserve_list = [&] { return launches.reserve(count * size_of(DType::kI64)); };
  Pointer targets = reserve_list();
  Pointer sources = reserve_list();
  Components components = components_of(indexing);
  launches.add(instance(kFile, "LocateSlabs"), threads_for(count),
               Parameter({targets, sources, indexing.indices}, slabs.list.nest(), components));
  if (count * slabs.within.count == 0) return;

  Pointer order;
  if (slabs.has_rivals) {
    Pointer unsorted = std::exchange(targets, reserve_list());
    order = reserve_list();
    add_sort(launches, {unsorted, targets, order, DType::kI64, {1, count, 1}, count, false});
  }
  int64_t width = slabs.within.widest_word(indexing.whole, indexing.parts,
                                           slabs.start_bits | stride_bits(components));
  slabs.within.widen(width);
  launches.add(applying_code(indexing, width), threads_for(count * slabs.within.count),
               Parameter({indexing.whole, indexing.parts, targets, sources, order}, count,
                         slabs.within.nest()));
}

}  // namespace

void build_gather(const Group& group, Launches& launches, IndexingOf* indexing_of) {
  add_direct_move(launches, indexing_of(group), "Gather");
}

void build_scatter(const Group& group, Launches& launches, IndexingOf* indexing_of) {
  add_copy(launches, group.results[0], group.inputs[0]);
  launches.mark_as_first_copy();

  Indexing indexing = indexing_of(group);
  Slabs slabs(indexing);
  bool is_one_window = slabs.list.count == 1 && slabs.within.count > 0;
  if (is_one_window && indexing.combiner == Combiner::kReplace) {
    add_direct_move(launches, indexing, "ReplaceWindow");
  } else {
    add_slabs(launches, indexing, std::move(slabs));
  }
}

}  // namespace tenon::cuda
