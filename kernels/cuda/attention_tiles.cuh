// Attention and its gradients, a tile of scores at a time. A block owns some rows of its result and
// walks the other axis in order, so nothing is added atomically.
#pragma once

#include "attention_scores.cuh"

namespace tenon::cuda::attention {

// A block's products of matrices in shared memory. Of each axis, a thread has every sixteenth
// place.
template <class T, int kSide, int kWidth>
struct Products {
  static constexpr Tile kTile = {sizeof(T), kSide, kWidth};
  static constexpr int kRows = kSide / kSquareSide;
  static constexpr int kColumns = kWidth / kSquareSide;
  static constexpr int kPitch = kTile.pitch();
  static constexpr int kTilePitch = kTile.tile_pitch();
  // Shared memory is read 16 bytes at a time, where a thread has that many in a row.
  static constexpr int kSteps = 16 / sizeof(T);
  static constexpr int kRun = kColumns < kSteps ? kColumns : kSteps;
  // A thread has this many loads on their way at once.
  static constexpr int kStagedTogether = kRows * kColumns < 4 ? kRows * kColumns : 4;

  using Square = T[kRows][kRows];
  using Sums = T[kRows][kColumns];

  static __device__ int row(int i) { return i * kSquareSide + threadIdx.x / kSquareSide; }
  static __device__ int across(int j) { return j * kSquareSide + threadIdx.x % kSquareSide; }
  static __device__ int column(int c) { return across(c / kRun) * kRun + c % kRun; }

  static __device__ T* matrix(int index) {
    extern __shared__ __align__(16) u8 shared[];
    return reinterpret_cast<T*>(shared) + index * kSide * kPitch;
  }

  // Rows from `first` on. What lies from `end` on is not read, and becomes 0.
  static __device__ void stage(T* to, const Head& from, int first, int end, int columns) {
    constexpr int kApart = kBlockThreads / kWidth;
    const int c = threadIdx.x % kWidth;
    from.with_reader<T>([&](const auto& read) {
#pragma unroll 1
      for (int top = threadIdx.x / kWidth; top < kSide; top += kStagedTogether * kApart) {
        T values[kStagedTogether];
        TENON_UNROLL
        for (int n = 0; n < kStagedTogether; ++n) {
          int source = first + top + n * kApart;
          values[n] = source < end && c < columns ? read(source, c) : T(0);
        }
        TENON_UNROLL
        for (int n = 0; n < kStagedTogether; ++n) to[(top + n * kApart) * kPitch + c] = values[n];
      }
    });
  }

  // The products of the rows of `a` with those of `b`.
  static __device__ void match(Square& products, const T* a, const T* b, int depth) {
    for_each<kRows>([&](int i, int j) { products[i][j] = 0; });
#pragma unroll 1
    for (int d = 0; d < depth; d += kSteps) {
      Lanes<T, kSteps> left[kRows];
      Lanes<T, kSteps> right[kRows];
      TENON_UNROLL
      for (int i = 0; i < kRows; ++i) {
        left[i] = load<kSteps>(a + row(i) * kPitch + d);
        right[i] = load<kSteps>(b + across(i) * kPitch + d);
      }
      TENON_UNROLL
      for (int step = 0; step < kSteps; ++step) {
        for_each<kRows>([&](int i, int j) {
          products[i][j] = fma(left[i][step], right[j][step], products[i][j]);
        });
      }
    }
  }

  // Adds `weights` times the first `depth` rows of `b`. The weights change hands through `tile`,
  // and only within a warp.
  static __device__ void mix(Sums& sums, const Square& weights, T* tile, const T* b, int depth) {
    __syncwarp();
    for_each<kRows>([&](int i, int j) { tile[row(i) * kTilePitch + across(j)] = weights[i][j]; });
    __syncwarp();
#pragma unroll 1
    for (int k = 0; k < min(depth, kSide); k += kSteps) {
      Lanes<T, kSteps> left[kRows];
      TENON_UNROLL
      for (int i = 0; i < kRows; ++i) left[i] = load<kSteps>(tile + row(i) * kTilePitch + k);
      TENON_UNROLL
      for (int step = 0; step < kSteps; ++step) {
        TENON_UNROLL
        for (int c = 0; c < kColumns; c += kRun) {
          Lanes<T, kRun> right = load<kRun>(b + (k + step) * kPitch + column(c));
          for_each<kRun>(
              [&](int i, int n) { sums[i][c + n] = fma(left[i][step], right[n], sums[i][c + n]); });
        }
      }
    }
  }

  static __device__ void store(const Head& to, const Sums& sums, int first, int end, int columns) {
    for_each<kColumns>([&](int i, int c) {
      if (first + row(i) < end && column(c) < columns) {
        to.at<T>(first + row(i), column(c)) = sums[i][c];
      }
    });
  }

  // Calls `body` for each of a thread's rows, and each number below kCount.
  template <int kCount, class Body>
  static __device__ void for_each(const Body& body) {
    TENON_UNROLL
    for (int i = 0; i < kRows; ++i) {
      TENON_UNROLL
      for (int j = 0; j < kCount; ++j) body(i, j);
    }
  }
};

// The rows that a block owns.
struct Owned {
  __device__ Owned(int heads, int rows, int side, bool last_first) {
    u32 tiles = (rows + side - 1) / side;
    u32 tile = blockIdx.x % tiles;
    first = (last_first ? tiles - 1 - tile : tile) * side;
    head = blockIdx.x / tiles % heads;
    batch = blockIdx.x / tiles / heads;
  }

  int batch;
  int head;
  int first;
};

// Causality gives the last queries the most work, so those start first.
__device__ inline Owned owned_queries(const Problem& problem, int side) {
  return {problem.heads, problem.queries, side, true};
}

template <class T, int kSide, int kWidth>
__device__ void attend(const Problem& problem) {
  using Block = Products<T, kSide, kWidth>;
  const Owned own = owned_queries(problem, kSide);
  const int group = group_of(problem, own.head);
  const Scores<T> scores(problem, own.batch, own.head);
  const int seen = scores.seen_by(own.first + kSide - 1);
  T* queries = Block::matrix(0);
  T* values = Block::matrix(1);
  T* keys = Block::matrix(2);
  Block::stage(queries, {problem, kQuery, own.batch, own.head}, own.first, problem.queries,
               problem.key_width);
  Softmax<T> softmax[Block::kRows];  // Until the end, a total is of the thread's own keys.
  typename Block::Sums sums = {};
  for (int key = 0; key < seen; key += kSide) {
    Block::stage(keys, {problem, kKey, own.batch, group}, key, seen, problem.key_width);
    Block::stage(values, {problem, kValue, own.batch, group}, key, seen, problem.value_width);
    __syncthreads();
    typename Block::Square tile;
    Block::match(tile, queries, keys, problem.key_width);
    TENON_UNROLL
    for (int i = 0; i < Block::kRows; ++i) {
      T peak = lowest<T>();
      TENON_UNROLL
      for (int j = 0; j < Block::kRows; ++j) {
        tile[i][j] = scores.of(tile[i][j], own.first + Block::row(i), key + Block::across(j));
        peak = fmax(peak, tile[i][j]);
      }
      T factor = softmax[i].raise_peak(peak_of_lanes<kSquareSide>(peak));
      TENON_UNROLL
      for (T& sum : sums[i]) sum *= factor;
      TENON_UNROLL
      for (T& score : tile[i]) softmax[i].total += score = softmax[i].weigh(score);
    }
    __syncthreads();  // The weights go where the keys were.
    Block::mix(sums, tile, keys, values, seen - key);
    __syncthreads();
  }
  TENON_UNROLL
  for (int i = 0; i < Block::kRows; ++i) {
    softmax[i].total = sum_of_lanes<kSquareSide>(softmax[i].total);
    TENON_UNROLL
    for (T& sum : sums[i]) sum = softmax[i].mean(sum);
    if (int query = own.first + Block::row(i); query < problem.queries && Block::across(0) == 0) {
      softmax[i].store(problem, own.batch, own.head, query);
    }
  }
  Block::store({problem, kResult, own.batch, own.head}, sums, own.first, problem.queries,
               problem.value_width);
}

// What the two kernels of the gradient share: four staged matrices, and the tiles that they give.
template <class T, int kSide, int kWidth>
struct Meeting {
  using Block = Products<T, kSide, kWidth>;

  __device__ void stage_queries(int head, int first) const {
    Block::stage(queries, {problem, kQuery, batch, head}, first, problem.queries,
                 problem.key_width);
    Block::stage(upstream, {problem, kResult, batch, head}, first, problem.queries,
                 problem.value_width);
  }
  __device__ void stage_keys(int group, int first, int end) const {
    Block::stage(keys, {problem, kKey, batch, group}, first, end, problem.key_width);
    Block::stage(values, {problem, kValue, batch, group}, first, end, problem.value_width);
  }

  // The weights and the products' gradients, whose rows are the keys if kByKey.
  template <bool kByKey>
  __device__ void weigh(typename Block::Square& weights, typename Block::Square& slopes, int head,
                        int first_query, int first_key) const {
    const Scores<T> scores(problem, batch, head);
    Block::match(weights, kByKey ? keys : queries, kByKey ? queries : keys, problem.key_width);
    Block::match(slopes, kByKey ? values : upstream, kByKey ? upstream : values,
                 problem.value_width);
    TENON_UNROLL
    for (int q = 0; q < Block::kRows; ++q) {
      int query = first_query + (kByKey ? Block::across(q) : Block::row(q));
      auto listed = [&](Role list) {
        return Head(problem, list, batch, head).at<T>(min(query, problem.queries - 1));
      };
      T peak = listed(kPeaks);
      T factor = 1 / listed(kTotals);
      T taken = listed(kTaken);
      TENON_UNROLL
      for (int k = 0; k < Block::kRows; ++k) {
        int key = first_key + (kByKey ? Block::row(k) : Block::across(k));
        T& weight = kByKey ? weights[k][q] : weights[q][k];
        T& slope = kByKey ? slopes[k][q] : slopes[q][k];
        T score = scores.of(weight, query, key);
        weight = score == lowest<T>() ? T(0) : ::exp(score - peak) * factor;
        slope = score == lowest<T>() ? T(0) : weight * ((slope - taken) * scores.scale());
      }
    }
  }

  const Problem& problem;
  int batch;
  T* queries = Block::matrix(0);
  T* upstream = Block::matrix(1);
  T* keys = Block::matrix(2);
  T* values = Block::matrix(3);
  T* tile = Block::matrix(4);
};

template <class T, int kSide, int kWidth>
__device__ void differentiate_queries(const Problem& problem) {
  using Block = Products<T, kSide, kWidth>;
  const Owned own = owned_queries(problem, kSide);
  const Meeting<T, kSide, kWidth> meeting{problem, own.batch};
  const int seen = Scores<T>(problem, own.batch, own.head).seen_by(own.first + kSide - 1);
  meeting.stage_queries(own.head, own.first);
  typename Block::Sums sums = {};
  for (int key = 0; key < seen; key += kSide) {
    meeting.stage_keys(group_of(problem, own.head), key, seen);
    __syncthreads();
    typename Block::Square weights;
    typename Block::Square slopes;
    meeting.template weigh<false>(weights, slopes, own.head, own.first, key);
    Block::mix(sums, slopes, meeting.tile, meeting.keys, seen - key);
    __syncthreads();
  }
  Block::store({problem, kOfQuery, own.batch, own.head}, sums, own.first, problem.queries,
               problem.key_width);
}

// Keys and values.
template <class T, int kSide, int kWidth>
__device__ void differentiate_cache(const Problem& problem) {
  using Block = Products<T, kSide, kWidth>;
  const Owned own(problem.groups, problem.keys, kSide, false);
  const Meeting<T, kSide, kWidth> meeting{problem, own.batch};
  const int valid = valid_keys(problem, own.batch);
  const int heads = own.first < valid ? problem.heads / problem.groups : 0;
  const int first_to_see = problem.is_causal ? max(problem.queries - (valid - own.first), 0) : 0;
  meeting.stage_keys(own.head, own.first, valid);
  typename Block::Sums of_keys = {};
  typename Block::Sums of_values = {};
  for (int head = own.head * heads; head < (own.head + 1) * heads; ++head) {
    for (int query = first_to_see; query < problem.queries; query += kSide) {
      meeting.stage_queries(head, query);
      __syncthreads();
      typename Block::Square weights;
      typename Block::Square slopes;
      meeting.template weigh<true>(weights, slopes, head, query, own.first);
      Block::mix(of_values, weights, meeting.tile, meeting.upstream, problem.queries - query);
      Block::mix(of_keys, slopes, meeting.tile, meeting.queries, problem.queries - query);
      __syncthreads();
    }
  }
  // A weight of 0 would not keep a query's NaN from the keys that are not valid.
  Block::template for_each<Block::kColumns>([&](int i, int c) {
    if (own.first + Block::row(i) >= valid) of_keys[i][c] = of_values[i][c] = 0;
  });
  Block::store({problem, kOfKey, own.batch, own.head}, of_keys, own.first, problem.keys,
               problem.key_width);
  Block::store({problem, kOfValue, own.batch, own.head}, of_values, own.first, problem.keys,
               problem.value_width);
}

}  // namespace tenon::cuda::attention

namespace tenon::cuda {

template <class T, int kSide, int kWidth>
struct Attend : attention::Problem {
  __device__ void run() const { attention::attend<T, kSide, kWidth>(*this); }
};

template <class T, int kSide, int kWidth>
struct DifferentiateQueries : attention::Problem {
  __device__ void run() const { attention::differentiate_queries<T, kSide, kWidth>(*this); }
};

template <class T, int kSide, int kWidth>
struct DifferentiateCache : attention::Problem {
  __device__ void run() const { attention::differentiate_cache<T, kSide, kWidth>(*this); }
};

}  // namespace tenon::cuda
