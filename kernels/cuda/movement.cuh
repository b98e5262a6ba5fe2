// Copies, gathers and scatters, between a whole and its parts or windows. A `Word` is an unsigned
// type that holds one element or several.
#pragma once

#include "grid.cuh"
#include "movement.h"
#include "operations.cuh"

namespace tenon::cuda {

// Takes the levels' coordinates off `position`.
__device__ inline Offsets walk(const Level* levels, int depth, i64& position) {
  Offsets at = {};
#pragma unroll 1
  for (int level = 0; level < depth; ++level) {
    i64 coordinate = peel(position, levels[level].size);
    at.whole += coordinate * levels[level].strides.whole;
    at.part += coordinate * levels[level].strides.part;
    at.index += coordinate * levels[level].strides.index;
  }
  return at;
}

__device__ inline Offsets offsets_at(const Nest& nest, i64 position) {
  return walk(nest.levels, nest.depth, position);
}

// Moves `at` to the window that its index vector names, or reports that there is none.
__device__ inline bool find_window(Offsets& at, const i64* indices, const Components& components,
                                   i64 position, const Guard& guard) {
#pragma unroll 1
  for (int which = 0; which < components.count; ++which) {
    const auto& [offset, stride, size, window, axis] = components.each[which];
    i64 index = indices[at.index + offset];
    if (index < 0 || index > size - window) {
      report_bad_index(guard, position, index, axis, size, window, components.label);
      return false;
    }
    at.whole += index * stride;
  }
  return true;
}

template <class Word>
struct CopyParts {
  __device__ void run() const {
    i64 block = block_index();
    int which = 0;
    while (which < copies.part_count && block >= copies.parts[which].end_block) ++which;
    if (which == copies.part_count) return;
    if (which > 0) block -= copies.parts[which - 1].end_block;
    const Copies::Part& part = copies.parts[which];

    i64 first = block * Copies::kRun * kBlockThreads + threadIdx.x;
    Word words[Copies::kRun];
    i64 places[Copies::kRun];
    TENON_UNROLL
    for (int turn = 0; turn < Copies::kRun; ++turn) {
      i64 position = first + turn * kBlockThreads;
      if (position >= part.count) break;
      Offsets at = walk(copies.levels + part.first_level, part.depth, position);
      words[turn] = parts[which][at.part];
      places[turn] = part.start + at.whole;
    }
    TENON_UNROLL
    for (int turn = 0; turn < Copies::kRun; ++turn) {
      if (first + turn * kBlockThreads < part.count) whole[places[turn]] = words[turn];
    }
  }

  Word* whole;
  const Word* parts[Copies::kMostParts];
  Copies copies;
};

// A bad index gives zeros, since later steps still read the result.
template <class Word>
struct Gather {
  __device__ void run(const Guard& guard) const {
    i64 position = thread_index();
    if (position >= nest.count) return;
    Offsets at = offsets_at(nest, position);
    Word word = {};
    if (find_window(at, indices, components, position, guard)) word = whole[at.whole];
    windows[position] = word;
  }

  const Word* whole;
  Word* windows;
  const i64* indices;
  Nest nest;
  Components components;
};

// Every thread checks the one index vector, so all of them store or none does.
template <class Word>
struct ReplaceWindow {
  __device__ void run(const Guard& guard) const {
    i64 position = thread_index();
    if (position >= nest.count) return;
    Offsets at = offsets_at(nest, position);
    if (find_window(at, indices, components, position, guard) && may_store(guard)) {
      whole[at.whole] = window[at.part];
    }
  }

  Word* whole;
  const Word* window;
  const i64* indices;
  Nest nest;
  Components components;
};

// A scatter is made of slabs, any two of which go to the same elements or have none in common. This
// lists where each goes, and where among the updates it comes from.
struct LocateSlabs {
  __device__ void run(const Guard& guard) const {
    i64 slab = thread_index();
    if (slab >= slabs.count) return;
    Offsets at = offsets_at(slabs, slab);
    find_window(at, indices, components, slab, guard);
    targets[slab] = at.whole;
    sources[slab] = at.part;
  }

  i64* targets;
  i64* sources;
  const i64* indices;
  Nest slabs;
  Components components;
};

namespace combiner {
struct replace;
}

// With `order`, the targets are sorted, stably. The threads of the first slab with each target then
// apply all those slabs in turn, so that no atomic is needed and the bits are the CPU's.
template <class Combiner, class T, int kWidth>
struct ApplySlabs {
  __device__ void run() const {
    i64 slab = thread_index();
    Offsets at = walk(within.levels, within.depth, slab);
    if (slab >= slab_count) return;
    i64 target = targets[slab];
    if (order != nullptr && slab > 0 && targets[slab - 1] == target) return;
    i64 end = order != nullptr ? end_of_rivals(slab, target) : slab + 1;

    auto update = [&](i64 rival) {
      i64 source = sources[order != nullptr ? order[rival] : rival];
      return load<kWidth>(updates + source + at.part * kWidth);
    };
    T* place = whole + target + at.whole * kWidth;
    if constexpr (kIsSame<Combiner, combiner::replace>) {
      store(place, update(end - 1));
    } else {
      Lanes<T, kWidth> total = load<kWidth>(place);
#pragma unroll 8
      for (; slab < end; ++slab) {
        Lanes<T, kWidth> next = update(slab);
        TENON_UNROLL
        for (int lane = 0; lane < kWidth; ++lane) {
          total[lane] = Combiner::combine(total[lane], next[lane]);
        }
      }
      store(place, total);
    }
  }

  // By doubling and then halving, since most have no rival and a few have thousands.
  __device__ i64 end_of_rivals(i64 last, i64 target) const {
    auto reaches = [&](i64 step) {
      return last + step < slab_count && targets[last + step] == target;
    };
    i64 step = 1;
    for (; reaches(step); step *= 2) last += step;
    for (step /= 2; step > 0; step /= 2) last += reaches(step) ? step : 0;
    return last + 1;
  }

  T* whole;
  const T* updates;
  const i64* targets;
  const i64* sources;
  const i64* order;
  i64 slab_count;
  Nest within;  // A slab, in vectors.
};

}  // namespace tenon::cuda
