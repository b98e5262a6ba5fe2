// Inclusive scans. A team takes its line a tile at a time, and carries the total along. A line in
// pieces takes three launches: each piece's total, a scan of those, and then the results.
#pragma once

#include "team.cuh"

namespace tenon::cuda {

// A wider alignment would pad a state, and copying that would read shared memory that nothing
// wrote.
template <class T>
struct alignas(8) Complex {
  template <class U>
  __device__ explicit operator Complex<U>() const {
    return {static_cast<U>(real), static_cast<U>(imag)};
  }
  __device__ Complex operator+(Complex other) const {
    return {real + other.real, imag + other.imag};
  }
  __device__ Complex operator*(Complex other) const {
    return {real * other.real - imag * other.imag, real * other.imag + imag * other.real};
  }

  T real;
  T imag;
};

// Divides `x` by a power of 2 that brings it near 1, and returns that power's exponent.
__device__ inline int take_exponent(u64& /*x*/) { return 0; }
__device__ inline int take_exponent(f64& x) {
  int exponent = 0;
  if (isfinite(x)) x = frexp(x, &exponent);
  return exponent;
}
__device__ inline int take_exponent(Complex<f64>& x) {
  f64 size = fmax(fabs(x.real), fabs(x.imag));
  int exponent = take_exponent(size);
  x = {ldexp(x.real, -exponent), ldexp(x.imag, -exponent)};
  return exponent;
}

__device__ inline u64 times_two_to(u64 x, i64 /*exponent*/) { return x; }
__device__ inline f64 times_two_to(f64 x, i64 exponent) {
  constexpr i64 kPastAnyRange = 4096;
  return ldexp(x, static_cast<int>(max(-kPastAnyRange, min(exponent, kPastAnyRange))));
}
__device__ inline Complex<f64> times_two_to(Complex<f64> x, i64 exponent) {
  return {times_two_to(x.real, exponent), times_two_to(x.imag, exponent)};
}

// A product with its exponent apart. That of a segment could otherwise overflow or vanish where no
// product from the start of the line does.
template <class Total>
struct Scaled {
  __device__ static Scaled of(Total x, i64 exponent = 0) {
    exponent += take_exponent(x);
    return {x, exponent};
  }
  __device__ Scaled operator*(Scaled other) const {
    return of(fraction * other.fraction, exponent + other.exponent);
  }
  __device__ Total plain() const { return times_two_to(fraction, exponent); }

  Total fraction;
  i64 exponent;
};

// What a segment of a line comes to. `then` joins it to the segment that follows.
template <class Total>
struct RunningSum {
  __device__ static RunningSum of(Total x) { return {x}; }
  __device__ RunningSum then(RunningSum next) const { return {value + next.value}; }
  __device__ Total total() const { return value; }
  Total value;
};

template <class Total>
struct RunningProduct {
  __device__ static RunningProduct of(Total x) { return {Scaled<Total>::of(x)}; }
  __device__ RunningProduct then(RunningProduct next) const { return {value * next.value}; }
  __device__ Total total() const { return value.plain(); }
  Scaled<Total> value;
};

template <class Total>
struct RunningMaximum {
  __device__ static RunningMaximum of(Total x) { return {x}; }
  __device__ RunningMaximum then(RunningMaximum next) const {
    return value > next.value || value != value ? *this : next;
  }
  __device__ Total total() const { return value; }
  Total value;
};

// The function from y to factor * y + value.
template <class Total>
struct Recurrence {
  __device__ static Recurrence of(Total x) { return {x, {}}; }
  __device__ Recurrence then(Recurrence next) const {
    return {(next.factor * Scaled<Total>::of(value)).plain() + next.value, next.factor * factor};
  }
  __device__ Total total() const { return value; }
  Total value;
  Scaled<Total> factor;
};

// A segment that may be empty. No state could stand for that: 0 * infinity is NaN.
template <class State>
struct Prefix {
  __device__ State then(State next) const { return is_empty ? next : state.then(next); }
  __device__ void extend(State next) { *this = {then(next), false}; }

  State state = {};
  bool is_empty = true;
};

// Given what each thread's own segment comes to, returns what lies before it, and extends `carry`
// by them all. The whole block must call this.
template <class State>
__device__ Prefix<State> scan_team(State own, Prefix<State>& carry, int threads, int columns) {
  int lanes = least(threads, kWarpThreads);
  int lane = threadIdx.x & (lanes - 1);
  int column = threadIdx.x & (columns - 1);
#pragma unroll 1
  for (int distance = columns; distance < lanes; distance *= 2) {
    State earlier = shuffle(own, (threadIdx.x - distance) % kWarpThreads);
    if (lane >= distance) own = earlier.then(own);
  }
  Prefix<State> before = carry;
  if (threads <= kWarpThreads) {
    carry.extend(shuffle(own, (threadIdx.x - lane + lanes - columns + column) % kWarpThreads));
  } else {
    __shared__ State partials[kBlockThreads];
    int own_warp = threadIdx.x / kWarpThreads;
    if (lane >= lanes - columns) partials[own_warp * columns + column] = own;
    __syncthreads();
    int first_warp = (threadIdx.x & -threads) / kWarpThreads;
#pragma unroll 1
    for (int warp = first_warp; warp < first_warp + threads / kWarpThreads; ++warp) {
      if (warp == own_warp) before = carry;
      carry.extend(partials[warp * columns + column]);
    }
    __syncthreads();
  }
  State in_warp = shuffle(own, (threadIdx.x - columns) % kWarpThreads);
  if (lane >= columns) before.extend(in_warp);
  return before;
}

template <class T, class Total, template <class> class Kind, int kRun>
struct Scan {
  using State = Kind<Total>;

  __device__ void run() const {
    Member<i64> member(teams);
    Prefix<State> carry;
    if (!finds_totals && member.has_line && member.begin > 0) {
      carry.extend(totals[member.result - member.inner]);
    }
    for (i64 tile = member.begin; tile < member.end; tile += member.depth * kRun) {
      i64 first = tile + member.rank * kRun;
      i64 count = member.has_line ? member.end - first : 0;
      State own[kRun] = {};
      TENON_UNROLL
      for (int i = 0; i < kRun; ++i) {
        if (i < count) own[i] = read(member.position(first + i));
      }
      TENON_UNROLL
      for (int i = 1; i < kRun; ++i) own[i] = own[i - 1].then(own[i]);
      Prefix before =
          scan_team(own[kRun - 1], carry, member.depth * member.columns, member.columns);
      TENON_UNROLL
      for (int i = 0; i < kRun; ++i) {
        if (i < count && !finds_totals) write(member.position(first + i), before.then(own[i]));
      }
    }
    if (finds_totals && member.leads()) totals[member.result] = carry.state;
  }

  __device__ State read(i64 position) const {
    if (states != nullptr) return states[position];
    State state = State::of(static_cast<Total>(x[position]));
    if constexpr (requires { state.factor; }) {
      state.factor = Scaled<Total>::of(static_cast<Total>(factors[position]));
    }
    return state;
  }

  __device__ void write(i64 position, State state) const {
    if (states != nullptr) {
      states[position] = state;
    } else {
      result[position] = static_cast<T>(state.total());
    }
  }

  T* result;
  const T* x;
  const T* factors;
  State* states;  // If not null, these are scanned in place instead.
  State* totals;  // Of the pieces.
  Teams teams;
  i64 finds_totals;
};

}  // namespace tenon::cuda
