#include "compile/key.h"

#include <bit>

#include "autodiff/transform.h"
#include "graph/sizes.h"
#include "ops/elementwise.h"

namespace tenon {
namespace {

enum class Record : uint8_t { kNode, kSettings, kSize, kResult, kLoss, kGradient };

// The first word of a record. All but `record` belong to kNode, which goes on with a word of
// counts, its inputs, its attributes, its dimensions, and the type and shape of further outputs.
struct Header {
  Record record;
  Primitive primitive = {};
  Opcode opcode = {};
  uint8_t dtype = 0;
  uint8_t operand_dtype = 0;
  uint8_t rank = 0;
  uint8_t flags = 0;
  uint8_t unused = 0;
};

constexpr uint8_t kWeak = 1;
constexpr uint8_t kGiven = 2;
constexpr uint8_t kFurtherOutputs = 4;

int64_t word(Header header) { return std::bit_cast<int64_t>(header); }
int64_t word(size_t high, size_t low) { return static_cast<int64_t>(high << 32 | low); }
size_t high_half(int64_t word) { return static_cast<uint64_t>(word) >> 32; }
uint32_t low_half(int64_t word) { return static_cast<uint32_t>(word); }

class KeyReader {
 public:
  explicit KeyReader(KeyView key) : next_(key.data()), end_(key.data() + key.size()) {}

  Request read() && {
    while (next_ != end_) read_record(std::bit_cast<Header>(take()));
    if (loss_) record_gradients();
    return std::move(request_);
  }

 private:
  struct Gradient {
    size_t read_count;
    Tensor total;  // So far, if anything is to be added to.
    int32_t replaces;
  };

  int64_t take() { return *next_++; }
  Tensor take_tensor() {
    int64_t name = take();
    return request_.nodes[high_half(name)].node().output(low_half(name));
  }
  Shape take_shape(size_t rank) {
    Shape shape;
    while (shape.size() < rank) shape.push_back(sizes_.resolve(take()));
    return shape;
  }

  void read_record(Header header) {
    switch (header.record) {
      case Record::kNode:
        return read_node(header);
      case Record::kSettings:
        request_.settings.fusion = take() != 0;
        request_.settings.variant = take();
        return;
      case Record::kSize: {
        int64_t symbol = take();
        return sizes_.bind(symbol, take());
      }
      case Record::kResult: {
        Tensor tensor = take_tensor();
        return request_.results.push_back({tensor, static_cast<int32_t>(take())});
      }
      case Record::kLoss:
        loss_ = take_tensor();
        return;
      case Record::kGradient:
        return read_gradient();
    }
  }

  void read_node(Header header) {
    int64_t counts = take();
    Tensors inputs;
    while (inputs.size() < high_half(counts)) inputs.push_back(take_tensor());
    Attributes attributes = IntSpan(next_, low_half(counts));
    next_ += attributes.size();
    if (header.primitive == Primitive::kCheckSize) {
      check_size(unpack<attr::CheckSize>(attributes), sizes_);
    }
    for (int64_t& attribute : attributes) attribute = sizes_.resolve(attribute);
    SmallVector<Type, 2> types = {{static_cast<DType>(header.dtype), take_shape(header.rank)}};
    for (int64_t more = (header.flags & kFurtherOutputs) != 0 ? take() : 0; more > 0; --more) {
      int64_t type = take();
      types.push_back({static_cast<DType>(high_half(type)), take_shape(low_half(type))});
    }

    bool is_scalar = header.primitive == Primitive::kScalar;
    Primitive primitive = is_scalar ? Primitive::kPlaceholder : header.primitive;
    Tensor tensor = record_outputs(primitive, std::move(inputs), types, std::move(attributes))[0];
    Node& node = tensor.node();
    node.opcode = header.opcode;
    node.operand_dtype = static_cast<DType>(header.operand_dtype);
    node.weak = (header.flags & kWeak) != 0;
    if (node.is_ordered() && (header.flags & kGiven) == 0) request_.ordered.push_back(tensor);
    if (is_scalar) request_.scalars.insert(&node, scalar_count_++);
    keep(std::move(tensor), (header.flags & kGiven) != 0);
  }

  void keep(Tensor tensor, bool given) {
    Node& node = tensor.node();
    if (given) {
      request_.first_inputs.insert(&node, static_cast<int32_t>(request_.input_count));
      request_.input_count += node.output_count();
    }
    request_.nodes.push_back(std::move(tensor));
  }

  void read_gradient() {
    int64_t counts = take();
    Gradient gradient{high_half(counts), {}, -1};
    for (size_t i = 0; i < gradient.read_count; ++i) reads_.push_back(take_tensor());
    if (low_half(counts) != 0) {
      gradient.replaces = static_cast<int32_t>(request_.input_count);
      gradient.total = placeholder(reads_.back().type());
      keep(gradient.total, /*given=*/true);
    }
    gradients_.push_back(std::move(gradient));
  }

  void record_gradients() {
    Tensors parts = Tape({&loss_, 1}, reads_).pull_back(Tensors{seed_for(loss_)});
    const Tensor* part = parts.begin();
    for (Gradient& gradient : gradients_) {
      for (size_t i = 0; i < gradient.read_count; ++i, ++part) {
        gradient.total = gradient.total ? ops::add(gradient.total, *part) : *part;
      }
      request_.results.push_back({gradient.total, gradient.replaces});
    }
  }

  const int64_t* next_;
  const int64_t* end_;
  Request request_;
  dims::Sizes sizes_;
  int32_t scalar_count_ = 0;
  Tensor loss_;
  Tensors reads_;
  std::vector<Gradient> gradients_;
};

}  // namespace

void KeyWriter::begin(PlanSettings settings) {
  words_.assign({word({Record::kSettings}), int64_t{settings.fusion}, settings.variant});
}

void KeyWriter::bind(int64_t symbol, int64_t size) {
  words_.insert(words_.end(), {word({Record::kSize}), symbol, size});
}

void KeyWriter::add_node(const Node& node, std::span<const int32_t> inputs, bool given) {
  // How a given value was made does not matter, unless its history comes with it.
  bool opaque = given && inputs.empty();
  Header header{Record::kNode, opaque ? Primitive::kPlaceholder : node.primitive};
  header.dtype = static_cast<uint8_t>(node.type.dtype);
  header.rank = static_cast<uint8_t>(node.type.shape.size());
  header.flags = (node.weak ? kWeak : 0) | (given ? kGiven : 0) |
                 (node.further_types.empty() ? 0 : kFurtherOutputs);
  if (!opaque) {
    header.opcode = node.opcode;
    header.operand_dtype = static_cast<uint8_t>(node.operand_dtype);
  }
  IntSpan attributes = opaque ? IntSpan() : IntSpan(node.attributes);

  words_.push_back(word(header));
  words_.push_back(word(inputs.size(), attributes.size()));
  for (size_t i = 0; i < inputs.size(); ++i) {
    words_.push_back(word(inputs[i], node.inputs[i].index()));
  }
  for (int64_t attribute : attributes) words_.push_back(attribute);
  for (int64_t dim : node.type.shape) words_.push_back(dim);
  if (node.further_types.empty()) return;
  words_.push_back(static_cast<int64_t>(node.further_types.size()));
  for (const Type& type : node.further_types) {
    words_.push_back(word(static_cast<size_t>(type.dtype), type.shape.size()));
    append(type.shape);
  }
}

void KeyWriter::add_result(int32_t node, uint32_t output, int32_t replaces) {
  words_.insert(words_.end(), {word({Record::kResult}), word(node, output), replaces});
}

void KeyWriter::differentiate(int32_t loss, uint32_t output) {
  words_.insert(words_.end(), {word({Record::kLoss}), word(loss, output)});
}

void KeyWriter::add_gradient(std::span<const int32_t> reads, bool accumulates) {
  words_.insert(words_.end(), {word({Record::kGradient}), word(reads.size(), accumulates ? 1 : 0)});
  for (int32_t read : reads) words_.push_back(word(read, 0));
}

Request read_key(KeyView key) { return KeyReader(key).read(); }

}  // namespace tenon
