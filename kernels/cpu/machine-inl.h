// Turns actions on one vector into the elementwise machine's routines.

#if defined(TENON_MACHINE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_MACHINE_INL_H
#undef TENON_MACHINE_INL_H
#else
#define TENON_MACHINE_INL_H
#endif

#include <utility>

#include "kernels/cpu/lanes-inl.h"
#include "kernels/cpu/machine.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// Bits of any type. As doubles they travel in vector registers even at the portable level.
using Register = Vector<double>;
inline constexpr int64_t kRegisterBytes = kLanes<double> * sizeof(double);

template <class V>
HWY_INLINE Register to_register(V vector) {
  if constexpr (kOneLane && sizeof(LaneOf<V>) < sizeof(double)) {
    uint64_t bits = hn::GetLane(bits_of(vector));
    return reinterpret<Register>(splat<Vector<uint64_t>>(bits << 32 | bits));
  } else {
    return reinterpret<Register>(vector);
  }
}

// A vector of T with as many lanes as a program of Lane-sized lanes has.
template <class T, class Lane>
using DenseTag = hn::Rebind<T, Tag<Lane>>;

template <class Lane, class V>
HWY_INLINE Register spread(V dense) {
  if constexpr (sizeof(LaneOf<V>) == sizeof(Lane)) {
    return to_register(dense);
  } else {
    auto low = hn::PromoteTo(Tag<uint64_t>(), hn::BitCast(DenseTag<uint32_t, Lane>(), dense));
    return to_register(hn::Or(low, hn::ShiftLeft<32>(low)));
  }
}

template <class T, class Lane>
HWY_INLINE hn::Vec<DenseTag<T, Lane>> condense(Register value) {
  if constexpr (sizeof(T) == sizeof(Lane)) {
    return reinterpret<Vector<T>>(value);
  } else {
    auto low =
        hn::TruncateTo(DenseTag<hwy::MakeUnsigned<T>, Lane>(), reinterpret<Vector<Lane>>(value));
    return hn::BitCast(DenseTag<T, Lane>(), low);
  }
}

// What a routine knows. It travels in integer registers, as separate arguments.
struct Frame {
  const Command* command;
  const Cursor* cursors;
  std::byte* temporaries;
  int64_t column;
  int64_t count;  // In a short form, the elements left from the start of its last vector.
  int64_t vectors;

  HWY_INLINE double* temporary(uint32_t offset) const {
    return reinterpret_cast<double*>(temporaries + offset);
  }
};

HWY_INLINE Register load_temporary(const double* temporary, int64_t index) {
  return hn::Load(Tag<double>(), temporary + index * kLanes<double>);
}

HWY_INLINE void store_temporary(Register value, double* temporary, int64_t index) {
  hn::Store(value, Tag<double>(), temporary + index * kLanes<double>);
}

// The elements at a cursor, as vectors of D.
template <class D>
class Stream {
 public:
  HWY_INLINE Stream(const Frame& frame, uint32_t cursor)
      : elements_(reinterpret_cast<hn::TFromD<D>*>(frame.cursors[cursor].row) + frame.column),
        last_(frame.vectors - 1),
        count_(is_short_form(frame.vectors) && kCount > 1 ? frame.count : kCount) {}

  HWY_INLINE hn::Vec<D> load(int64_t index) const {
    if (is_partial(index)) return load_first(D(), elements_ + index * kCount, count_);
    return hn::LoadU(D(), elements_ + index * kCount);
  }

  HWY_INLINE void store(hn::Vec<D> vector, int64_t index) const {
    if (is_partial(index)) return store_first(vector, D(), elements_ + index * kCount, count_);
    hn::StoreU(vector, D(), elements_ + index * kCount);
  }

 private:
  static constexpr int64_t kCount = hn::MaxLanes(D());

  HWY_INLINE bool is_partial(int64_t index) const { return index == last_ && count_ < kCount; }

  hn::TFromD<D>* elements_;
  int64_t last_;
  int64_t count_;
};

// The element at a cursor, in every lane.
template <class D>
class Splat {
 public:
  HWY_INLINE Splat(const Frame& frame, uint32_t cursor) {
    hn::TFromD<D> element;
    std::memcpy(&element, frame.cursors[cursor].row, sizeof(element));
    vector_ = hn::Set(D(), element);
  }

  HWY_INLINE hn::Vec<D> load(int64_t /*index*/) const { return vector_; }

 private:
  hn::Vec<D> vector_;
};

template <class D>
class Temporary {
 public:
  HWY_INLINE Temporary(const Frame& frame, uint32_t offset) : values_(frame.temporary(offset)) {}

  HWY_INLINE hn::Vec<D> load(int64_t index) const {
    return hn::BitCast(D(), load_temporary(values_, index));
  }

 private:
  const double* values_;
};

template <class D, Site kSite>
using Source = std::conditional_t<kSite == Site::kTemporary, Temporary<D>,
                                  std::conditional_t<kSite == Site::kSplat, Splat<D>, Stream<D>>>;

template <size_t>
using Each = Register;

template <size_t... kIndex>
using Routine = const Command* (*)(const Command* command, const Cursor* cursors,
                                   std::byte* temporaries, int64_t column, int64_t count,
                                   Each<kIndex>... accumulator);

constexpr size_t form_of(int64_t vectors) {
  return static_cast<size_t>(std::ranges::find(kForms, vectors) - kForms.begin());
}

template <size_t... kIndex>
HWY_INLINE Routine<kIndex...> routine_of(const Command* command) {
  constexpr size_t kForm = form_of(sizeof...(kIndex));
  return reinterpret_cast<Routine<kIndex...>>(command->routines.forms[kForm]);
}

// An action is made from the frame, and then maps each vector of the accumulator to a new one.
// If it has a member `in_memory`, that gets the whole accumulator first, in the scratch temporary.
template <class Action, size_t... kIndex>
const Command* perform(const Command* command, const Cursor* cursors, std::byte* temporaries,
                       int64_t column, int64_t count, Each<kIndex>... accumulator) {
  {
    Frame frame{command, cursors, temporaries, column, count, sizeof...(kIndex)};
    if constexpr (requires { Action::in_memory(frame); }) {
      (store_temporary(accumulator, frame.temporary(0), kIndex), ...);
      Action::in_memory(frame);
    }
    const Action action(frame);
    ((accumulator = action(accumulator, kIndex)), ...);
  }
  ++command;
  return routine_of<kIndex...>(command)(command, cursors, temporaries, column, count,
                                        accumulator...);
}

template <class Action, size_t... kIndex>
auto erase_type(std::index_sequence<kIndex...> /*indices*/) {
  return reinterpret_cast<void (*)()>(&perform<Action, kIndex...>);
}

// The short forms may have an action of their own.
template <class Action, class ShortAction = Action>
Routines routines_of() {
  return {{erase_type<Action>(std::make_index_sequence<kForms[0]>()),
           erase_type<Action>(std::make_index_sequence<kForms[1]>()),
           erase_type<ShortAction>(std::make_index_sequence<kForms[2]>()),
           erase_type<ShortAction>(std::make_index_sequence<kForms[3]>())}};
}

template <class V, auto kFunction>
struct Unary {
  HWY_INLINE explicit Unary(const Frame& /*frame*/) {}
  HWY_INLINE Register operator()(Register value, int64_t /*index*/) const {
    return to_register(kFunction(reinterpret<V>(value)));
  }
};

template <class V, auto kFunction>
Routines unary() {
  return routines_of<Unary<V, kFunction>>();
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
