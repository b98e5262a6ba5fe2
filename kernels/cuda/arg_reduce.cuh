// Finds where the first largest or smallest element of each line is. The first NaN beats them all.
#pragma once

#include "team.cuh"

namespace tenon::cuda {

// `Step` is an integer as wide as T, so that a candidate has no padding to move.
template <class T, class Step, bool kLargest>
struct ArgReduce {
  struct Candidate {
    T value;
    Step step;  // From the start of the piece.
  };

  struct Better {
    template <class>
    __device__ static Candidate identity() {
      return {kLargest ? lowest<T>() : highest<T>(), highest<Step>()};
    }
    __device__ static bool beats(T a, T b) {
      return (kLargest ? a > b : a < b) || (a != a && b == b);
    }
    __device__ static Candidate combine(Candidate a, Candidate b) {
      return beats(a.value, b.value) || (!beats(b.value, a.value) && a.step < b.step) ? a : b;
    }
  };

  __device__ void run() const {
    Member<i64> member(teams);
    Candidate best = Better::template identity<Candidate>();
    member.for_each_step<4>([&](i64 step) {
      best =
          Better::combine(best, {x[member.position(step)], static_cast<Step>(step - member.begin)});
    });
    best = member.combined<Better>(best);
    if (!member.leads()) return;
    i64 step = member.begin + best.step;
    indices[member.result] = origins != nullptr ? origins[member.position(step)] : step;
    if (values != nullptr) values[member.result] = best.value;
  }

  i64* indices;
  T* values;  // For lines in pieces, whose winners a later launch compares.
  const T* x;
  const i64* origins;  // In that launch, the winners' indices.
  Teams teams;
};

}  // namespace tenon::cuda
