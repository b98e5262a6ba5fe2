#include "compile/key.h"

#include "autodiff/transform.h"
#include "ops/elementwise.h"

namespace tenon {
namespace {

// The first word of each record that is not a node.
enum Record : int64_t { kSettings = -5, kSize, kResult, kLoss, kGradient };

class KeyReader {
 public:
  explicit KeyReader(KeyView key) : decoder_(key, &sizes_) {}

  Request read() && {
    while (!decoder_.at_end()) {
      decoder_.at_node() ? read_node() : read_record(static_cast<Record>(take()));
    }
    if (loss_) record_gradients();
    request_.nodes = std::move(decoder_.nodes);
    return std::move(request_);
  }

 private:
  struct Gradient {
    int64_t read_count;
    Tensor total;  // So far, if anything is to be added to.
    int32_t replaces;
  };

  int64_t take() { return decoder_.take_word(); }
  Tensor take_tensor() { return decoder_.value(take()); }

  void read_record(Record record) {
    switch (record) {
      case kSettings:
        request_.settings.fusion = take() != 0;
        request_.settings.variant = take();
        return;
      case kSize: {
        int64_t symbol = take();
        return sizes_.bind(symbol, take());
      }
      case kResult: {
        Tensor tensor = take_tensor();
        return request_.results.push_back({tensor, static_cast<int32_t>(take())});
      }
      case kLoss:
        loss_ = take_tensor();
        return;
      case kGradient:
        return read_gradient();
    }
  }

  void read_node() {
    auto [tensor, is_given, is_scalar] = decoder_.take_node();
    if (is_given) add_input(tensor.node());
    if (is_scalar) request_.scalars.insert(&tensor.node(), scalar_count_++);
    if (!is_given && tensor.node().is_ordered()) request_.ordered.push_back(tensor);
  }

  void add_input(const Node& node) {
    request_.first_inputs.insert(&node, static_cast<int32_t>(request_.input_count));
    request_.input_count += node.output_count();
  }

  void read_gradient() {
    Gradient gradient{take(), {}, -1};
    for (int64_t i = 0; i < gradient.read_count; ++i) reads_.push_back(take_tensor());
    if (take() != 0) {
      gradient.replaces = static_cast<int32_t>(request_.input_count);
      gradient.total = decoder_.nodes.emplace_back(placeholder(reads_.back().type()));
      add_input(gradient.total.node());
    }
    gradients_.push_back(std::move(gradient));
  }

  void record_gradients() {
    Tensors parts = Tape({&loss_, 1}, reads_).pull_back(Tensors{seed_for(loss_)});
    const Tensor* part = parts.begin();
    for (Gradient& gradient : gradients_) {
      for (int64_t i = 0; i < gradient.read_count; ++i, ++part) {
        gradient.total = gradient.total ? ops::add(gradient.total, *part) : *part;
      }
      request_.results.push_back({gradient.total, gradient.replaces});
    }
  }

  dims::Sizes sizes_;
  Decoder decoder_;
  Request request_;
  int32_t scalar_count_ = 0;
  Tensor loss_;
  Tensors reads_;
  std::vector<Gradient> gradients_;
};

}  // namespace

void KeyWriter::begin(PlanSettings settings) {
  words_.assign({kSettings, int64_t{settings.fusion}, settings.variant});
}

void KeyWriter::bind(int64_t symbol, int64_t size) {
  words_.insert(words_.end(), {kSize, symbol, size});
}

void KeyWriter::add_result(int64_t value, int32_t replaces) {
  words_.insert(words_.end(), {kResult, value, replaces});
}

void KeyWriter::add_function(const Function& function, std::span<const int32_t> replaced) {
  words_.insert(words_.end(), function.nodes().begin(), function.nodes().end());
  size_t plain = function.results().size() - replaced.size();
  for (size_t i = 0; i < function.results().size(); ++i) {
    add_result(function.results()[i], i < plain ? -1 : replaced[i - plain]);
  }
}

void KeyWriter::differentiate(int64_t loss) { words_.insert(words_.end(), {kLoss, loss}); }

void KeyWriter::add_gradient(std::span<const int32_t> reads, bool accumulates) {
  words_.insert(words_.end(), {kGradient, std::ssize(reads)});
  for (int32_t read : reads) words_.push_back(value_word(read, 0));
  words_.push_back(int64_t{accumulates});
}

Request read_key(KeyView key) { return KeyReader(key).read(); }

}  // namespace tenon
