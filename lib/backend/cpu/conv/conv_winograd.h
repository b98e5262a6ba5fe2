// Winograd's methods for 3x3 taps at stride 1: from a staged patch to a box of sums, and from a box
// of x and y to the weight's gradient. What meets an infinity or NaN is redone by the definition.
#pragma once

#include <cstdint>
#include <vector>

#include "backend/cpu/conv/conv_methods.h"
#include "kernels/cpu/winograd.h"

namespace tenon::cpu {

class WinogradConv {
 public:
  // The side of the tile that is fastest, or 1 if the definition is or if no other applies.
  static int64_t best_side(const ConvProblem& problem, const Stepping& stepping);
  // From steps of one output to steps of a tile.
  static Stepping in_tiles(Stepping stepping, int64_t side);
  static int64_t weight_rows(const ConvProblem& problem, const Stepping& stepping) {
    return winograd_points(stepping.outputs_per_step[kWidth]) * problem.inner;
  }

  WinogradConv(const ConvProblem& problem, const Stepping& stepping, const BoxLayout& layout);

  int64_t workspace_bytes() const { return workspace_bytes_; }
  size_t heap_bytes() const { return heap_bytes_of(patch_offsets_, sums_offsets_, input_rows_); }
  void place_weights(std::byte* taps, int64_t stride, int64_t channel, std::byte* panel) const;
  void compute(const BoxTask& task) const;

 private:
  void multiply(const BoxTask& task, int64_t tiles, int64_t first_column, int64_t columns) const;
  void redo(const BoxTask& task, const bool* poisoned) const;

  const ConvProblem& problem_;
  int64_t side_;
  int64_t points_;
  const WinogradKernels& transforms_;
  int64_t tiles_together_;
  int64_t patch_line_stride_;
  int64_t patch_pixel_stride_;
  Box sums_strides_;
  TilePoints inputs_{};
  TilePoints products_{};
  std::vector<int64_t> patch_offsets_;
  std::vector<int64_t> sums_offsets_;
  std::vector<int64_t> input_rows_;

  // Offsets in the workspace, which starts with the inputs' points.
  int64_t products_at_ = 0;
  int64_t poisoned_at_ = 0;
  int64_t workspace_bytes_ = 0;
};

// Sums a block of kConvWeight's result over boxes, which start on whole tiles.
class WinogradWeightSums {
 public:
  static constexpr int64_t kSide = WinogradAdjoint::kSide;

  struct Block {
    int64_t channel;  // Of x.
    int64_t channels;
    int64_t output;
    int64_t outputs;
  };

  // Whether it applies, and is faster than the definition.
  static bool suits(const Group& group, const attr::Conv& conv);

  // For boxes and blocks of at most these sizes.
  WinogradWeightSums(const Group& group, const Reaches& reaches, const Box& box, int64_t channels,
                     int64_t outputs, Simd level);

  int64_t workspace_bytes() const { return workspace_bytes_; }
  size_t heap_bytes() const {
    return heap_bytes_of(x_.patches, y_.patches, x_.tile_offsets, y_.tile_offsets,
                         channel_offsets_);
  }

  void add(const Launch& launch, const Block& block, const Boxes::Part& box, bool is_first,
           std::byte* workspace) const;
  // Writes a row of `sums` for each tap and channel. False if they need the definition.
  bool finish(const Block& block, std::byte* workspace, const Sums& sums) const;

 private:
  // x or y.
  struct Side {
    Side(const Operand& image, const Reaches& reaches, const Box& tiles, int64_t channels,
         const MatmulKernels& kernels);

    Patches patches;
    std::vector<int64_t> tile_offsets;
    int64_t line_stride;
    TilePoints points;
  };

  const MatmulKernels& kernels_;
  const WinogradAdjoint& transforms_;
  Box tiles_;
  Side x_;
  Side y_;
  TilePoints sums_;  // A channel counts as a tile.
  std::vector<int64_t> channel_offsets_;

  // Offsets in the workspace, which starts with either patch.
  int64_t x_at_ = 0;
  int64_t y_at_ = 0;
  int64_t sums_at_ = 0;
  int64_t workspace_bytes_ = 0;
};

}  // namespace tenon::cpu
