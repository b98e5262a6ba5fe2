// The elementwise machine's loads, stores and control.
#include <hwy/cache_control.h>

#include "base/dtype.h"
#include "kernels/cpu/machine.h"
#include "kernels/cpu/prefetcher.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/machine_transfers.cpp"
#include "kernels/cpu/per_level.h"

#include "kernels/cpu/half-inl.h"
#include "kernels/cpu/machine-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// A format says how a type lies in memory, and converts between that and a register.

// The type's own bits, or a narrow integer's, extended.
template <class T, class Lane>
struct Plain {
  using D = DenseTag<T, Lane>;

  static HWY_INLINE Register widen(hn::Vec<D> stored) {
    if constexpr (sizeof(T) < sizeof(int32_t)) {
      return spread<Lane>(hn::PromoteTo(DenseTag<int32_t, Lane>(), stored));
    } else {
      return spread<Lane>(stored);
    }
  }
  static HWY_INLINE hn::Vec<D> narrow(Register value) { return condense<T, Lane>(value); }
};

struct U32 : Plain<uint32_t, uint64_t> {
  static HWY_INLINE Register widen(hn::Vec<D> stored) {
    return to_register(hn::PromoteTo(Tag<uint64_t>(), stored));
  }
};

template <class Lane>
struct Bool {
  using D = DenseTag<uint8_t, Lane>;

  static HWY_INLINE Register widen(hn::Vec<D> stored) {
    DenseTag<int32_t, Lane> tag;
    return spread<Lane>(hn::VecFromMask(tag, hn::Gt(hn::PromoteTo(tag, stored), hn::Zero(tag))));
  }
  static HWY_INLINE hn::Vec<D> narrow(Register value) {
    return hn::And(condense<uint8_t, Lane>(value), hn::Set(D(), 1));
  }
};

template <class Lane>
struct F16 {
  using D = DenseTag<uint16_t, Lane>;

  static HWY_INLINE Register widen(hn::Vec<D> stored) { return spread<Lane>(widen_f16(stored)); }
  static HWY_INLINE hn::Vec<D> narrow(Register value) {
    return narrow_to_f16(condense<float, Lane>(value));
  }
};

template <class Lane>
struct Bf16 {
  using D = DenseTag<uint16_t, Lane>;

  static HWY_INLINE Register widen(hn::Vec<D> stored) {
    return spread<Lane>(hn::ShiftLeft<16>(hn::PromoteTo(DenseTag<uint32_t, Lane>(), stored)));
  }
  // The cast that made the value has rounded it.
  static HWY_INLINE hn::Vec<D> narrow(Register value) {
    return condense<uint16_t, Lane>(to_register(hn::ShiftRight<16>(bits_of(value))));
  }
};

template <class Format, Site kSite>
struct Load {
  HWY_INLINE explicit Load(const Frame& frame) : source(frame, frame.command->first) {}
  HWY_INLINE Register operator()(Register /*old*/, int64_t index) const {
    return Format::widen(source.load(index));
  }

  Source<typename Format::D, kSite> source;
};

template <class Format>
struct Store {
  HWY_INLINE explicit Store(const Frame& frame) : target(frame, frame.command->first) {}
  HWY_INLINE Register operator()(Register value, int64_t index) const {
    target.store(Format::narrow(value), index);
    return value;
  }

  Stream<typename Format::D> target;
};

// Spares reading each line before it is overwritten, if the step covers whole lines.
template <class Lane>
struct StorePastCaches {
  HWY_INLINE explicit StorePastCaches(const Frame& frame)
      : target(reinterpret_cast<Lane*>(frame.cursors[frame.command->first].row) + frame.column) {}
  HWY_INLINE Register operator()(Register value, int64_t index) const {
    auto lanes = reinterpret<Vector<Lane>>(value);
    if (as_number(target) % kCacheLine == 0) {
      hn::Stream(lanes, Tag<Lane>(), target + index * kLanes<Lane>);
    } else {
      hn::StoreU(lanes, Tag<Lane>(), target + index * kLanes<Lane>);
    }
    return value;
  }

  Lane* target;
};

template <class T, Site kSite>
struct Fetch {
  HWY_INLINE explicit Fetch(const Frame& frame)
      : source(frame, frame.command->first), target(frame.temporary(frame.command->second)) {}
  HWY_INLINE Register operator()(Register value, int64_t index) const {
    store_temporary(to_register(source.load(index)), target, index);
    return value;
  }

  Source<Tag<T>, kSite> source;
  double* target;
};

template <class Lane>
struct Prefetch {
  HWY_INLINE explicit Prefetch(const Frame& frame)
      : address(as_number(frame.cursors[frame.command->first].row) + frame.column * sizeof(Lane) +
                frame.command->second) {}
  HWY_INLINE Register operator()(Register value, int64_t index) const {
    int64_t offset = index * kRegisterBytes;
    if (offset % kCacheLine == 0) prefetch<kToLevel1>(address + offset);
    return value;
  }

  uintptr_t address;
};

struct Spill {
  HWY_INLINE explicit Spill(const Frame& frame) : target(frame.temporary(frame.command->first)) {}
  HWY_INLINE Register operator()(Register value, int64_t index) const {
    store_temporary(value, target, index);
    return value;
  }

  double* target;
};

template <class T, Site kIfTrue, Site kIfFalse>
struct Select {
  HWY_INLINE explicit Select(const Frame& frame)
      : if_true(frame, frame.command->first), if_false(frame, frame.command->second) {}
  HWY_INLINE Register operator()(Register condition, int64_t index) const {
    return to_register(hn::IfVecThenElse(reinterpret<Vector<T>>(condition), if_true.load(index),
                                         if_false.load(index)));
  }

  Source<Tag<T>, kIfTrue> if_true;
  Source<Tag<T>, kIfFalse> if_false;
};

// The portable level needs no narrow lanes: it holds one element either way.
using Narrow = std::conditional_t<kOneLane, uint64_t, uint32_t>;

enum class Access : uint8_t { kSplat, kLoad, kStore };

template <class Format>
Routines access(Access kind) {
  if (kind == Access::kStore) return routines_of<Store<Format>>();
  return kind == Access::kSplat ? routines_of<Load<Format, Site::kSplat>>()
                                : routines_of<Load<Format, Site::kStream>>();
}

template <class Lane>
Routines access_in(DType dtype, Access kind) {
  // clang-format off
  switch (dtype) {
    case DType::kBool: return access<Bool<Lane>>(kind);
    case DType::kI8: return access<Plain<int8_t, Lane>>(kind);
    case DType::kU8: return access<Plain<uint8_t, Lane>>(kind);
    case DType::kI16: return access<Plain<int16_t, Lane>>(kind);
    case DType::kU16: return access<Plain<uint16_t, Lane>>(kind);
    case DType::kF16: return access<F16<Lane>>(kind);
    case DType::kBf16: return access<Bf16<Lane>>(kind);
    case DType::kI32: case DType::kF32: return access<Plain<float, Lane>>(kind);
    case DType::kU32: return access<U32>(kind);
    default: return access<Plain<double, uint64_t>>(kind);
  }
  // clang-format on
}

Routines access_in(DType dtype, Access kind, int64_t lane_bytes) {
  if (lane_bytes == sizeof(uint64_t)) return access_in<uint64_t>(dtype, kind);
  return access_in<Narrow>(dtype, kind);
}

Routines load(DType dtype, Site site, int64_t lane_bytes) {
  return access_in(dtype, site == Site::kSplat ? Access::kSplat : Access::kLoad, lane_bytes);
}

Routines store(DType dtype, int64_t lane_bytes) {
  return access_in(dtype, Access::kStore, lane_bytes);
}

Routines store_past_caches(int64_t lane_bytes) {
  if (lane_bytes == sizeof(double) || kOneLane) {
    return routines_of<StorePastCaches<double>, Store<Plain<double, uint64_t>>>();
  }
  return routines_of<StorePastCaches<float>, Store<Plain<float, Narrow>>>();
}

template <class T>
Routines fetch_of(Site site) {
  return site == Site::kSplat ? routines_of<Fetch<T, Site::kSplat>>()
                              : routines_of<Fetch<T, Site::kStream>>();
}

Routines fetch(int64_t element_bytes, Site site) {
  return element_bytes == sizeof(double) ? fetch_of<double>(site) : fetch_of<float>(site);
}

Routines prefetching(int64_t lane_bytes) {
  return lane_bytes == sizeof(double) ? routines_of<Prefetch<double>>()
                                      : routines_of<Prefetch<float>>();
}

template <class T, Site kIfTrue>
Routines select_of(Site if_false) {
  return if_false == Site::kSplat ? routines_of<Select<T, kIfTrue, Site::kSplat>>()
                                  : routines_of<Select<T, kIfTrue, Site::kTemporary>>();
}

template <class T>
Routines select_of(Site if_true, Site if_false) {
  return if_true == Site::kSplat ? select_of<T, Site::kSplat>(if_false)
                                 : select_of<T, Site::kTemporary>(if_false);
}

Routines select(int64_t element_bytes, Site if_true, Site if_false) {
  return element_bytes == sizeof(double) ? select_of<uint64_t>(if_true, if_false)
                                         : select_of<uint32_t>(if_true, if_false);
}

template <bool kGoesOn, size_t... kIndex>
const Command* leave(const Command* command, const Cursor* /*cursors*/, std::byte* /*temporaries*/,
                     int64_t /*column*/, int64_t /*count*/, Each<kIndex>... /*accumulator*/) {
  return kGoesOn ? command + 1 : nullptr;
}

template <bool kGoesOn, size_t... kIndex>
auto erase_leave(std::index_sequence<kIndex...> /*indices*/) {
  return reinterpret_cast<void (*)()>(&leave<kGoesOn, kIndex...>);
}

template <bool kGoesOn>
Routines leaving() {
  return {{erase_leave<kGoesOn>(std::make_index_sequence<kForms[0]>()),
           erase_leave<kGoesOn>(std::make_index_sequence<kForms[1]>()),
           erase_leave<kGoesOn>(std::make_index_sequence<kForms[2]>()),
           erase_leave<kGoesOn>(std::make_index_sequence<kForms[3]>())}};
}

template <size_t... kIndex>
HWY_INLINE void run_once(std::index_sequence<kIndex...> /*indices*/, const Command* command,
                         const Cursor* cursors, std::byte* temporaries, int64_t column,
                         int64_t count) {
  do {
    command = routine_of<kIndex...>(command)(command, cursors, temporaries, column, count,
                                             splat<Each<kIndex>>(0)...);
  } while (command != nullptr);
}

void run(const Command* program, Cursor* cursors, size_t cursor_count, std::byte* temporaries,
         int64_t lanes, int64_t rows, int64_t columns) {
  while (true) {
    int64_t column = 0;
    for (; columns - column >= kForms[0] * lanes; column += kForms[0] * lanes) {
      run_once(std::make_index_sequence<kForms[0]>(), program, cursors, temporaries, column, lanes);
    }
    if (columns - column >= kForms[1] * lanes) {
      run_once(std::make_index_sequence<kForms[1]>(), program, cursors, temporaries, column, lanes);
      column += kForms[1] * lanes;
    }
    for (; columns - column > lanes; column += kForms[2] * lanes) {
      run_once(std::make_index_sequence<kForms[2]>(), program, cursors, temporaries, column,
               columns - column - lanes);
    }
    if (column < columns) {
      run_once(std::make_index_sequence<kForms[3]>(), program, cursors, temporaries, column,
               columns - column);
    }
    if (--rows == 0) return;
    for (size_t i = 0; i < cursor_count; ++i) cursors[i].row += cursors[i].row_bytes;
  }
}

constexpr Transfers kTransfers = {
    .vector_bytes = kRegisterBytes,
    .load = load,
    .store = store,
    .store_past_caches = store_past_caches,
    .fence = hwy::FlushStream,
    .fetch = fetch,
    .prefetch = prefetching,
    .spill = routines_of<Spill>,
    .reload = routines_of<Load<Plain<double, uint64_t>, Site::kTemporary>>,
    .select = select,
    .pause = leaving<true>,
    .stop = leaving<false>,
    .run = run,
};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

const Transfers& machine_transfers(Simd level) { return TENON_AT_LEVEL(level, kTransfers); }

}  // namespace tenon::cpu
#endif
