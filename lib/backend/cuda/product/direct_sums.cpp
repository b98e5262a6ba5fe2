#include "backend/cuda/product/direct_sums.h"

#include <algorithm>

#include "backend/cuda/conv/conv_layer.h"
#include "backend/cuda/loop/loop_source.h"
#include "backend/cuda/loop/stages.h"
#include "backend/cuda/loop/teams.h"
#include "kernels/cuda/direct_sizes.h"

namespace tenon::cuda {
namespace {

constexpr int64_t kVectorWidth = 4;

Loop epilogue_of(const Group& group) {
  if (group.has_loop()) return group.loop;
  const Operand& result = group.results[0];
  Loop loop;
  loop.shape = {element_count(result.shape)};
  loop.code.push_back({Opcode::kAnchor, result.dtype});
  loop.stores.push_back({0, result.slot, result.offset});
  return loop;
}

// The arguments of one struct of direct_sums.cuh.
struct Sums {
  std::string name;
  std::string options;  // Its last template arguments.
  const Operand& first;
  const Operand& second;
  Extent extent;
};

template <class Sizes>
std::unique_ptr<CudaKernel> build_sums(const Group& group, const Sums& sums, const Sizes& sizes,
                                       Builder& builder) {
  Loop loop = epilogue_of(group);
  LoopSource epilogue = write_loop(loop, "Epilogue", {1, fits_any_layout(loop)});
  std::string text =
      concat("#include \"direct_sums.cuh\"\nusing namespace tenon::cuda;\n", epilogue.text,
             "};\nusing Kernel = ", sums.name, "<", sums.first.dtype, ", ", sums.second.dtype, ", ",
             group.results[0].dtype, ", Epilogue, ", sums.options, ">;\n");

  // The epilogue needs whole sums, so no line is cut into pieces.
  TeamLayout layout = lay_out_teams(sums.extent);
  layout.blocks.count /= layout.pieces();
  layout.teams.piece_length = sums.extent.length;
  layout.teams.pieces = divisor_of(1);

  Parameter& parameter = epilogue.parameter;
  auto pointer = [](const Operand& x) { return element_count(x.shape) > 0 ? x : Pointer(); };
  parameter.pointers.insert(parameter.pointers.begin(),
                            {pointer(sums.first), pointer(sums.second)});
  parameter.add(layout.teams);
  parameter.add(sizes);
  Launches launches(builder);
  launches.add({sums.name, std::move(text)}, layout.blocks, std::move(parameter));
  return launches.finish();
}

// Of [batch, lines, depth].
bool has_vectors(const Operand& x) {
  return x.strides[2] == 1 && x.shape[2] % kVectorWidth == 0 && x.strides[0] % kVectorWidth == 0 &&
         x.strides[1] % kVectorWidth == 0 && alignment_of(x) >= kVectorWidth * size_of(x.dtype);
}

DirectImage image_of(const Operand& x) {
  DirectImage image{};
  std::ranges::copy(x.shape, image.shape);
  std::ranges::copy(x.strides, image.strides);
  return image;
}

}  // namespace

Operand transposed(Operand matrices) {
  std::swap(matrices.shape[1], matrices.shape[2]);
  std::swap(matrices.strides[1], matrices.strides[2]);
  return matrices;
}

std::unique_ptr<CudaKernel> build_direct_product(const Group& group, Operand a, Operand b,
                                                 Builder& builder) {
  b = transposed(std::move(b));
  std::array result_strides = {a.shape[1] * b.shape[1], b.shape[1], int64_t{1}};
  // A thread keeps a few rows of `a` and streams through `b`, which should be the larger.
  if (b.shape[1] <= kDirectRows && b.shape[1] < a.shape[1]) {
    std::swap(a, b);
    std::swap(result_strides[1], result_strides[2]);
  }
  int64_t rows = a.shape[1] == 1 ? 1 : kDirectRows;
  int64_t tiles = divide_up(a.shape[1], rows);
  int64_t columns = b.shape[1];
  int64_t width = has_vectors(a) && has_vectors(b) ? kVectorWidth : 1;
  // Neighbouring threads read what is nearest in `b`.
  Extent extent{a.shape[0] * tiles, a.shape[2] / width, columns};
  if (std::abs(b.strides[2]) <= std::abs(b.strides[1])) {
    extent.outer *= std::exchange(extent.inner, 1);
  }
  DirectProductSizes sizes{a.shape[1],
                           divisor_of(tiles),
                           divisor_of(columns),
                           {a.strides[0], a.strides[1], a.strides[2] * width},
                           {b.strides[0], b.strides[1], b.strides[2] * width},
                           {result_strides[0], result_strides[1], result_strides[2]}};
  return build_sums(group, {"DirectProduct", concat(rows, ", ", width), a, b, extent}, sizes,
                    builder);
}

std::unique_ptr<CudaKernel> build_direct_conv(const Group& group, Builder& builder, Pass pass) {
  ConvLayer layer(group, pass, DirectImage::kAxes);
  int64_t group_outputs = layer.weight.shape[0] / layer.geometry.groups;
  DirectConvSizes sizes{image_of(layer.x), image_of(layer.weight), image_of(layer.y),
                        group_outputs};
  std::ranges::copy(layer.geometry.strides, sizes.strides);
  std::ranges::copy(layer.geometry.dilations, sizes.dilations);
  std::ranges::copy(layer.geometry.low, sizes.low);

  Shape terms = pass == Pass::kWeightGradient ? layer.y.shape : layer.weight.shape;
  terms.erase(pass == Pass::kForward ? 0 : 1);
  if (pass == Pass::kInputGradient) terms[0] = group_outputs;
  std::ranges::transform(terms, sizes.terms, divisor_of);

  std::string_view wanted = pass == Pass::kForward         ? "kY"
                            : pass == Pass::kInputGradient ? "kX"
                                                           : "kWeight";
  Extent extent{1, element_count(terms), element_count(layer.result().shape)};
  return build_sums(
      group,
      {"DirectConv", concat("ConvResult::", wanted), group.inputs[0], group.inputs[1], extent},
      sizes, builder);
}

}  // namespace tenon::cuda
