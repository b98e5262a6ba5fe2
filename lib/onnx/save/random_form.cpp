// Philox 4x32-10 in integer arithmetic, so that a saved program draws the same numbers anywhere.
#include "onnx/save/forms.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

Tensor low_word(const Tensor& x) { return ops::bitwise_and(x, int64_t{UINT32_MAX}); }
Tensor high_word(const Tensor& x) { return ops::bitwise_right_shift(x, 32); }

// Each word is in a u64, which holds the whole of a product.
Tensors philox_block(const Tensor& seed, const Tensor& stream, const Tensor& index) {
  constexpr int64_t kRounds = 10;
  Tensors words = {low_word(index), high_word(index), low_word(stream), high_word(stream)};
  for (int64_t round = 0; round < kRounds; ++round) {
    Tensor first = words[0] * int64_t{0xD2511F53};
    Tensor second = words[2] * int64_t{0xCD9E8D57};
    Tensor low_key = low_word(seed + round * 0x9E3779B9);
    Tensor high_key = low_word(high_word(seed) + round * 0xBB67AE85);
    words = {
        ops::bitwise_xor(ops::bitwise_xor(high_word(second), words[1]), low_key), low_word(second),
        ops::bitwise_xor(ops::bitwise_xor(high_word(first), words[3]), high_key), low_word(first)};
  }
  return words;
}

}  // namespace

Tensor random_bits_form(Translator& /*onnx*/, const Node& node) {
  constexpr int64_t kBlockBits = 128;
  const Tensor& key = node.inputs[0];
  int64_t count = element_count(IntSpan(node.type.shape).subspan(key.rank() - 1));
  int64_t bits = 8 * size_of(node.type.dtype);
  int64_t blocks = dims::floor_divide(dims::add(count, kBlockBits / bits - 1), kBlockBits / bits);
  Tensors words = philox_block(ops::narrow(key, -1, 0, 1), ops::narrow(key, -1, 1, 1),
                               ops::arange(0, blocks, 1, DType::kU64));
  Tensors halves = {words[0] + ops::bitwise_left_shift(words[1], 32),
                    words[2] + ops::bitwise_left_shift(words[3], 32)};
  Tensor elements = ops::bitwise_right_shift(ops::unsqueeze(ops::stack(halves, -1), -1),
                                             ops::arange(0, 64, bits, DType::kU64));
  return ops::reshape(
      ops::cast(ops::window(ops::flatten(elements, -3), std::ssize(key.shape()) - 1, 0, count),
                node.type.dtype),
      node.type.shape);
}

}  // namespace tenon::onnx
