// The kernels of blocks.h, over the compiler's own vectors, since Highway has no products of bytes.
// A file for each kind of processor turns its instructions on, includes this, and gives it a `Cpu`.
// It includes blocks.h and prefetcher.h first, so that their functions need no such instructions.
//
//   Words, Reals             vectors of 32-bit lanes
//   kVectors, kRows          the shape of a tile of sums in registers
//   kSumsInWords             whether `step` adds whole lanes. If not it adds their halves, which
//                            `widen` then adds to each other.
//   kNeedsUnsigned           whether `step` takes numbers of 8 bits plus 128
//   step<bits>(sums, numbers, group)
//   scaled(sums, scale, origin)   sums * scale + origin, rounded once
//   halves(words), load_halves(address), look_up(table, words), multiply_add(a, b, c)
#pragma once

#include "base/block_formats.h"

#define TENON_UNROLL _Pragma("GCC unroll 16")

namespace tenon::cpu {

template <class Cpu>
struct BlockLoops {
  using Words = typename Cpu::Words;
  using Reals = typename Cpu::Reals;
  using Integers = decltype(Words() < Words());
  using Form = blocks::Form;

  static constexpr int kLanes = sizeof(Words) / sizeof(uint32_t);
  static constexpr int kTileVectors = blocks::kTileRows / kLanes;

  template <class T>
  TENON_BLOCK_INLINE T load(const void* from) {
    T value;
    __builtin_memcpy(&value, from, sizeof(value));
    return value;
  }

  TENON_BLOCK_INLINE Words splat(int32_t word) { return Words() + static_cast<uint32_t>(word); }
  TENON_BLOCK_INLINE Reals splat(float real) { return real - Reals(); }

  // Vector `index` of a tile's block.
  template <class Format>
  struct Block {
    [[gnu::always_inline]] Words word(int number) const {
      return load<Words>(tile + (number * kTileVectors + index) * sizeof(Words));
    }
    [[gnu::always_inline]] Reals odd_half() const {
      return Cpu::load_halves(odd_bytes() + index * kLanes * 2);
    }
    [[gnu::always_inline]] Words odd() const {
      Words bytes = {};
      for (int lane = 0; lane < kLanes; ++lane)
        bytes[lane] = static_cast<uint8_t>(odd_bytes()[index * kLanes + lane]);
      return bytes;
    }
    TENON_BLOCK_INLINE Reals half(Words word) { return Cpu::halves(word); }
    TENON_BLOCK_INLINE Reals real(Words word) {
      return __builtin_convertvector(Integers(word), Reals);
    }
    TENON_BLOCK_INLINE Reals power(Words word) {
      return Reals(word < 2 ? (word + 1) << 21 : (word - 1) << 23);
    }
    TENON_BLOCK_INLINE Words look_up(blocks::Table table, Words word) {
      return Cpu::look_up(table, word);
    }
    [[gnu::always_inline]] const std::byte* odd_bytes() const {
      return tile + Format::kLayout.words * blocks::kTileRows * 4;
    }

    const std::byte* tile;
    int index;
  };

  static constexpr bool is_raised(Form form) { return form.bits == 8 && Cpu::kNeedsUnsigned; }

  // A part of a tile, read from its blocks.
  template <class Format>
  struct PackedPart {
    using Own = Block<Format>;

    [[gnu::always_inline]] Words numbers(int group, int vector) const {
      return Format::numbers(Own{tile, vector}, part, group) ^
             (is_raised(Format::kLayout.form) ? 0x80808080U : 0U);
    }
    [[gnu::always_inline]] Reals scale(int run, int vector) const {
      return Format::scale(Own{tile, vector}, part, run);
    }
    // A scale has few enough bits for this to be exact.
    [[gnu::always_inline]] Reals origin(int run, int vector) const {
      return scale(run, vector) * -__builtin_bit_cast(float, kSumOrigin);
    }
    [[gnu::always_inline]] Reals minimum(int run, int vector) const {
      return Format::minimum(Own{tile, vector}, part, run);
    }

    const std::byte* tile;
    int part;
  };

  // The same from a panel, which has a row of a tile's vectors for each.
  template <int kRuns, bool kHasMinimum>
  struct PanelPart {
    static constexpr int kScales = blocks::kGroups;
    static constexpr int kOrigins = kScales + kRuns;
    static constexpr int kMinimums = kOrigins + kRuns;
    static constexpr int64_t kBytes =
        (kMinimums + (kHasMinimum ? kRuns : 0)) * kTileVectors * sizeof(Words);
    static constexpr size_t offset(int row, int vector) {
      return (row * kTileVectors + vector) * sizeof(Words);
    }

    [[gnu::always_inline]] Words numbers(int group, int vector) const {
      return load<Words>(data + offset(group, vector));
    }
    [[gnu::always_inline]] Reals scale(int run, int vector) const {
      return load<Reals>(data + offset(kScales + run, vector));
    }
    [[gnu::always_inline]] Reals origin(int run, int vector) const {
      return load<Reals>(data + offset(kOrigins + run, vector));
    }
    [[gnu::always_inline]] Reals minimum(int run, int vector) const {
      return load<Reals>(data + offset(kMinimums + run, vector));
    }

    const std::byte* data;
  };

  // How many groups a half of a lane can add up. Each gives it two products, of at most 127 times
  // the largest number.
  static constexpr int steps_for(Form form) {
    int most = Cpu::kSumsInWords || form.bits <= 4 ? 8 : form.bits == 8 ? 1 : 128 >> form.bits;
    return most < blocks::kGroups / form.runs ? most : blocks::kGroups / form.runs;
  }

  // Adds the products of kSteps groups from `first` on.
  template <int kBits, int kSteps, int kRows, int kVectors, class Part>
  TENON_BLOCK_INLINE void add_groups(const Part& part, int first, const RoundedPart* x,
                                     int64_t stride, Words (&sums)[kRows][kVectors]) {
    Words halves[kRows][kVectors] = {};
    auto& running = Cpu::kSumsInWords ? sums : halves;
    TENON_UNROLL for (int group = first; group < first + kSteps; ++group) {
      Words numbers[kVectors];
      TENON_UNROLL for (int v = 0; v < kVectors; ++v) numbers[v] = part.numbers(group, v);
      TENON_UNROLL for (int row = 0; row < kRows; ++row) {
        Words other = splat(x[row * stride].groups[group]);
        TENON_UNROLL for (int v = 0; v < kVectors; ++v) running[row][v] =
            Cpu::template step<kBits>(running[row][v], numbers[v], other);
      }
    }
    if constexpr (!Cpu::kSumsInWords) {
      TENON_UNROLL for (int i = 0; i < kRows * kVectors; ++i) {
        sums[i / kVectors][i % kVectors] += Cpu::widen(halves[i / kVectors][i % kVectors]);
      }
    }
  }

  template <Form kForm, int kRows, int kVectors, class Part>
  TENON_BLOCK_INLINE void add_part(const Part& part, const RoundedPart* x, int64_t stride,
                                   Reals (&totals)[kRows][kVectors]) {
    constexpr int kSteps = steps_for(kForm);
    constexpr int kRunGroups = blocks::kGroups / kForm.runs;
    TENON_UNROLL for (int run = 0; run < kForm.runs; ++run) {
      Words sums[kRows][kVectors];
      TENON_UNROLL for (int i = 0; i < kRows * kVectors; ++i) sums[i / kVectors][i % kVectors] =
          splat(x[i / kVectors * stride].starts[run]);
      TENON_UNROLL for (int group = 0; group < kRunGroups; group += kSteps) {
        add_groups<kForm.bits, kSteps>(part, run * kRunGroups + group, x, stride, sums);
      }
      TENON_UNROLL for (int i = 0; i < kRows * kVectors; ++i) {
        const RoundedPart& own = x[i / kVectors * stride];
        int v = i % kVectors;
        Reals& total = totals[i / kVectors][v];
        Reals scaled =
            Cpu::scaled(Reals(sums[i / kVectors][v]), part.scale(run, v), part.origin(run, v));
        total = Cpu::multiply_add(scaled, splat(own.scale), total);
        if constexpr (kForm.has_minimum)
          total = Cpu::multiply_add(part.minimum(run, v), splat(own.totals[run]), total);
      }
    }
  }

  // It waits only for memory, which it reads in one stream.
  template <class Format>
  static void multiply_row(const std::byte* tiles, int64_t tile_count, const RoundedPart* row,
                           int64_t parts, float* sums) {
    constexpr blocks::Layout kLayout = Format::kLayout;
    constexpr int kPartBytes = kLayout.bytes() * blocks::kTileRows / kLayout.parts;
    constexpr int kDistance = 4096;
    for (int64_t tile = 0; tile < tile_count; ++tile, sums += blocks::kTileRows) {
      Reals totals[1][kTileVectors] = {};
      for (const RoundedPart* x = row; x != row + parts; tiles += kPartBytes * kLayout.parts) {
        _Pragma("GCC unroll 1") for (int part = 0; part < kLayout.parts; ++part, ++x) {
          uintptr_t ahead = as_number(tiles) + kPartBytes * (kLayout.parts + part) + kDistance;
          TENON_UNROLL for (int line = 0; line < kPartBytes; line += kCacheLine)
              prefetch<kToLevel2>(ahead + line);
          add_part<kLayout.form>(PackedPart<Format>{tiles, part}, x, 0, totals);
        }
      }
      __builtin_memcpy(sums, totals, sizeof(totals));
    }
  }

  template <class Format>
  static void unpack(const std::byte* __restrict tile, int64_t parts, std::byte* __restrict panel) {
    constexpr blocks::Layout kLayout = Format::kLayout;
    using To = PanelPart<kLayout.form.runs, kLayout.form.has_minimum>;
    for (uint64_t index = 0; index < static_cast<uint64_t>(parts); ++index, panel += To::kBytes) {
      PackedPart<Format> from{tile + index / kLayout.parts * kLayout.bytes() * blocks::kTileRows,
                              static_cast<int>(index % kLayout.parts)};
      _Pragma("GCC unroll 2") for (int v = 0; v < kTileVectors; ++v) {
        TENON_UNROLL for (int group = 0; group < blocks::kGroups; ++group)
            store(from.numbers(group, v), panel + To::offset(group, v));
        TENON_UNROLL for (int run = 0; run < kLayout.form.runs; ++run) {
          store(from.scale(run, v), panel + To::offset(To::kScales + run, v));
          store(from.origin(run, v), panel + To::offset(To::kOrigins + run, v));
          if constexpr (kLayout.form.has_minimum)
            store(from.minimum(run, v), panel + To::offset(To::kMinimums + run, v));
        }
      }
    }
  }

  template <class T>
  TENON_BLOCK_INLINE void store(T value, void* to) {
    __builtin_memcpy(to, &value, sizeof(value));
  }

  // Each part fetches `lines` from `ahead` on.
  struct Fetch {
    uintptr_t ahead;
    int64_t lines;
  };

  template <Form kForm, int kRows>
  [[gnu::noinline]] static void multiply_rows(const TileProduct& product, int64_t first, int vector,
                                              Fetch& fetch) {
    using From = PanelPart<kForm.runs, kForm.has_minimum>;
    constexpr int kVectors = Cpu::kVectors;
    const int64_t stride = product.row_stride;
    const int64_t sums_stride = product.sums_stride;
    float* sums = product.sums + first * sums_stride + vector * kLanes;
    Reals totals[kRows][kVectors];
    TENON_UNROLL for (int i = 0; i < kRows * kVectors; ++i) {
      totals[i / kVectors][i % kVectors] =
          product.accumulates
              ? load<Reals>(sums + i / kVectors * sums_stride + i % kVectors * kLanes)
              : Reals();
    }
    const RoundedPart* x = product.rows + first * stride;
    auto [ahead, lines] = fetch;
    From part{product.panel + vector * sizeof(Words)};
    for (const RoundedPart* end = x + product.parts; x != end; ++x, part.data += From::kBytes) {
      _Pragma("GCC unroll 1") for (int64_t line = 0; line < lines; ++line, ahead += kCacheLine)
          prefetch<kToLevel2>(ahead);
      add_part<kForm>(part, x, stride, totals);
    }
    fetch.ahead = ahead;
    TENON_UNROLL for (int i = 0; i < kRows * kVectors; ++i) {
      store(totals[i / kVectors][i % kVectors],
            sums + i / kVectors * sums_stride + i % kVectors * kLanes);
    }
  }

  template <Form kForm, int kMostRows = Cpu::kRows>
  TENON_BLOCK_INLINE void multiply_up_to(int64_t rows, const TileProduct& product, int64_t first,
                                         int vector, Fetch& fetch) {
    if constexpr (kMostRows > 1) {
      if (rows < kMostRows)
        return multiply_up_to<kForm, kMostRows - 1>(rows, product, first, vector, fetch);
    }
    multiply_rows<kForm, kMostRows>(product, first, vector, fetch);
  }

  // The rows are shared evenly among the passes.
  template <Form kForm>
  static void multiply(const TileProduct& product) {
    constexpr int kSlices = kTileVectors / Cpu::kVectors;
    int64_t passes = (product.row_count + Cpu::kRows - 1) / Cpu::kRows;
    int64_t spread = passes * kSlices * product.parts * kCacheLine;
    Fetch fetch = {as_number(product.ahead), (product.ahead_bytes + spread - 1) / spread};
    for (int64_t first = 0; passes > 0; --passes) {
      int64_t left = product.row_count - first;
      int64_t rows = left >= 2 * Cpu::kRows ? Cpu::kRows : passes == 1 ? left : (left + 1) / 2;
      for (int vector = 0; vector < kTileVectors; vector += Cpu::kVectors) {
        if (fetch.ahead >= as_number(product.ahead) + product.ahead_bytes) fetch.lines = 0;
        multiply_up_to<kForm>(rows, product, first, vector, fetch);
      }
      first += rows;
    }
  }

  // Where whole lanes add up, the width of the numbers does not matter.
  static constexpr Form panel_form(Form form) {
    return {Cpu::kSumsInWords ? 8 : form.bits, form.runs, form.has_minimum};
  }

  template <class... Formats>
  struct List {
    static constexpr BlockKernels kAll[] = {
        {is_raised(Formats::kLayout.form) ? 128 : Formats::kLayout.zero,
         PanelPart<Formats::kLayout.form.runs, Formats::kLayout.form.has_minimum>::kBytes,
         multiply_row<Formats>, unpack<Formats>, multiply<panel_form(Formats::kLayout.form)>}...};
  };

  static const BlockKernels* kernels() { return blocks::AllFormats<List>::kAll; }
};

}  // namespace tenon::cpu
