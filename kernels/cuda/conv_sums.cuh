// A warp's sums of 8 lines by 8 columns by 32 outputs, by each method of the fused convolution, and
// the order in which each wants its weights.
//
// In all of them a thread reads a run of one row of one channel into registers, and uses it for the
// three taps along that row.
#pragma once

#include "conv_tile.h"

namespace tenon::cuda {

// Which weight lies at some place in a panel.
struct WeightPlace {
  int output;
  int input;
  int row;
  int term;
};

template <int kCount>
__forceinline__ void read_words(float* to, const float* from, int words_apart = 1) {
#pragma unroll
  for (int word = 0; word < kCount / 4; ++word) {
    float4 four = reinterpret_cast<const float4*>(from)[word * words_apart];
    to[4 * word] = four.x, to[4 * word + 1] = four.y;
    to[4 * word + 2] = four.z, to[4 * word + 3] = four.w;
  }
}

// A thread has the 8 columns of one line, for every fourth output. Winograd's method then takes 128
// multiply-adds, 16 additions and 11 loads for a row of taps, and the direct one at stride 2 takes
// 192 multiply-adds and 11 loads.
template <ConvMethod kMethod>
class Fp32Sums {
 public:
  // Lanes that differ in bit 0 share a line, and those that differ in bit 1 their outputs. Shared
  // memory serves 16-byte loads in half the time where pairs agree like this.
  static int line_of(int lane) { return (lane >> 1 & 1) | (lane >> 2 & 6); }

  // A panel is [input][row][term][half][first output][4].
  static WeightPlace weight_at(int index) {
    int output = index / 4 % 4 + 4 * (index % 4) + (index & 16);
    int taps = index / kWarpOutputs;
    return {output, taps / kTerms / 3, taps / kTerms % 3, taps % kTerms};
  }

  static float term(const float* row, int stride, int term) {
    if (!kIsWinograd) return row[term * stride];
    if (term == 0 || term == 3) return row[term == 0 ? 0 : 2 * stride];
    return 0.5f * (row[0] + row[2 * stride] + (term == 1 ? row[stride] : -row[stride]));
  }

  template <ConvTile kTile>
  void add_chunk(const float* patch, const int (&runs)[3], const float* weights, int lane,
                 int slice) {
    static_assert(kMethod == ConvMethod::kDirect || kTile.stride == 1);
    constexpr int kRow = kTerms * kWarpOutputs;
    constexpr int kInputs = kTile.chunk / kTile.slices;
    patch += slice * kInputs * kTile.plane();
    weights += slice * kInputs * 3 * kRow + 4 * first_output(lane);
    // A channel is some 8 KB of code, so a whole chunk would not stay in the instruction cache.
#pragma unroll kInputs <= 2 ? kInputs : 1
    for (int input = 0; input < kInputs; ++input, patch += kTile.plane(), weights += 3 * kRow) {
#pragma unroll
      for (int row = 0; row < 3; ++row) {
        float run[kTile.run()];
        read_words<kTile.run()>(run, patch + runs[row]);
        add_row<kTile.stride>(run, weights + row * kRow);
      }
    }
  }

  // Calls take(output, line, column, sum).
  template <class Take>
  void for_each(int lane, const Take& take) const {
#pragma unroll
    for (int i = 0; i < kOutputs; ++i) {
#pragma unroll
      for (int column = 0; column < kWarpSide; ++column) {
        take(first_output(lane) + 4 * i, line_of(lane), column, sum(column, i));
      }
    }
  }

  // Calls visit(output, line, column) for the same sums, in a loop that is not unrolled.
  template <class Visit>
  static void for_each_place(int lane, const Visit& visit) {
#pragma unroll 1
    for (int i = 0; i < kOutputs * kWarpSide; ++i) {
      visit(first_output(lane) + 4 * (i / kWarpSide), line_of(lane), i % kWarpSide);
    }
  }

 private:
  static constexpr bool kIsWinograd = kMethod == ConvMethod::kWinograd;
  static constexpr int kTerms = terms_of(kMethod);
  static constexpr int kOutputs = kWarpOutputs / 4;

  static int first_output(int lane) { return (lane & 1) | (lane >> 1 & 2); }

  static float transformed(const float* d, int term) {
    if (term == 0) return d[0] - d[2];
    if (term == 1) return d[1] + d[2];
    return term == 2 ? d[2] - d[1] : d[1] - d[3];
  }

  template <int kStride>
  void add_row(const float* run, const float* weights) {
#pragma unroll
    for (int term = 0; term < kTerms; ++term) {
      float weight[kOutputs];
      read_words<kOutputs>(weight, weights + term * kWarpOutputs, 4);
#pragma unroll
      for (int column = 0; column < kWarpSide; column += kIsWinograd ? 2 : 1) {
        float input = kIsWinograd ? transformed(run + column, term) : run[kStride * column + term];
        float* sums = sums_[kIsWinograd ? 2 * column + term : column];
#pragma unroll
        for (int i = 0; i < kOutputs; ++i) sums[i] = __fmaf_rn(input, weight[i], sums[i]);
      }
    }
  }

  float sum(int column, int i) const {
    if constexpr (kIsWinograd) {
      const auto* m = sums_ + column / 2 * 4;
      return column % 2 == 0 ? m[0][i] + (m[1][i] + m[2][i]) : (m[1][i] - m[2][i]) - m[3][i];
    }
    return sums_[column][i];
  }

  // By column, or for Winograd's method by pair of columns and term.
  float sums_[kIsWinograd ? 2 * kWarpSide : kWarpSide][kOutputs] = {};
};

// Each product is 16 outputs by 8 input channels, times those channels of 8 lines at one column.
// With the weights on the left, the next tap along a row needs only the next register of the run.
class TensorCoreSums {
 public:
  static int line_of(int lane) { return lane / 4; }

  // A panel is [chunk][row][term][half][lane][4], where the four are the lane's left fragment. A
  // lane's two input channels are adjacent, which keeps the reads of runs apart in the banks.
  static WeightPlace weight_at(int index) {
    int lane = index / 4 % 32;
    int taps = index / kTap;
    return {index / 128 % 2 * 16 + index % 2 * 8 + lane / 4,
            taps / 9 * 8 + 2 * (lane % 4) + index / 2 % 2, taps / 3 % 3, taps % 3};
  }

  static float term(const float* row, int stride, int term) { return rounded(row[term * stride]); }

  template <ConvTile kTile>
  void add_chunk(const float* patch, const int (&runs)[3], const float* weights, int lane, int) {
    static_assert(kTile.chunk == 8 && kTile.slices == 1);
#pragma unroll
    for (int row = 0; row < 3; ++row) {
      float run[2][kTile.run()];
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        constexpr int kLast = kTile.run() - 4;
        const float* from = patch + (2 * (lane % 4) + i) * kTile.plane() + runs[row];
        read_words<kLast>(run[i], from);
        read_whole_word(run[i] + kLast, from + kLast);
#pragma unroll
        for (float& input : run[i]) input = rounded(input);
      }
#pragma unroll
      for (int term = 0; term < 3; ++term) {
        float left[8];
        read_words<8>(left, weights + (3 * row + term) * kTap + 4 * lane, 32);
#pragma unroll
        for (int column = 0; column < kWarpSide; ++column) {
          int at = kTile.stride * column + term;
          multiply_add(sums_[column], left, run[0][at], run[1][at]);
          multiply_add(sums_[column] + 4, left + 4, run[0][at], run[1][at]);
        }
      }
    }
  }

  template <class Take>
  void for_each(int lane, const Take& take) const {
#pragma unroll
    for (int i = 0; i < 8; ++i) {
#pragma unroll
      for (int column = 0; column < kWarpSide; ++column) {
        take(lane / 4 + i / 2 * 8, 2 * (lane % 4) + i % 2, column, sums_[column][i]);
      }
    }
  }

 private:
  static constexpr int kTap = 8 * kWarpOutputs;

  // A run needs only the start of its last word. The compiler would narrow that load, and then more
  // lanes would be served together than there are words in the banks.
  static void read_whole_word(float* to, const float* from) {
    asm volatile("ld.volatile.shared.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(to[0]), "=f"(to[1]), "=f"(to[2]), "=f"(to[3])
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(from))));
  }

  // The tensor cores drop 13 bits, which would make every product too small. Adding half of their
  // last place first rounds to nearest, and keeps NaN. cvt.rna.tf32 does the same, but in place,
  // and then costs a move for each use to put the two halves of a fragment in adjacent registers.
  static float rounded(float value) {
    float power = __uint_as_float(__float_as_uint(value) & 0xff800000);
    return __fmaf_rn(power, 0x1p-11f, value);
  }

  static void multiply_add(float* sums, const float* left, float right_low, float right_high) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(__float_as_uint(left[0])), "r"(__float_as_uint(left[1])),
          "r"(__float_as_uint(left[2])), "r"(__float_as_uint(left[3])),
          "r"(__float_as_uint(right_low)), "r"(__float_as_uint(right_high)));
  }

  float sums_[kWarpSide][8] = {};
};

template <ConvMethod kMethod>
struct ConvSums : Fp32Sums<kMethod> {};
template <>
struct ConvSums<ConvMethod::kTensorCore> : TensorCoreSums {};

// Writes one float of the packed weights: a panel for each kWarpOutputs outputs, padded with zeros.
template <ConvMethod kMethod>
void pack_conv_weights(const float* weights, const ConvWeights& layout, float* packed) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  int panel = packed_panel(kMethod, layout.inputs);
  WeightPlace place = ConvSums<kMethod>::weight_at(index % panel);
  int output = index / panel * kWarpOutputs + place.output;
  float weight = 0;
  if (output < layout.outputs && place.input < layout.inputs) {
    const float* row =
        weights + output * layout.output + place.input * layout.input + place.row * layout.row;
    weight = ConvSums<kMethod>::term(row, layout.column, place.term);
  }
  packed[index] = weight;
}

}  // namespace tenon::cuda
