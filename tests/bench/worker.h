// The contender's side of the benchmark's protocol, which contenders.py describes.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

using Sizes = std::vector<int64_t>;
using Results = std::vector<std::vector<double>>;

struct Array {
  std::string dtype;  // As NumPy names it.
  Sizes shape;
  std::vector<char> bytes;
};

struct Request {
  std::string model;
  std::string mode;
  std::set<std::string> options;  // They follow the mode, each after a "+".
  bool other_layout = false;
  Sizes sizes;
  std::vector<Array> weights;
  std::vector<Array> state;
  std::vector<std::vector<Array>> input_sets;
};

// One model in one mode.
struct Work {
  virtual ~Work() = default;
  virtual void drop_inputs() = 0;
  // Copies these into new tensors, as the next set of inputs.
  virtual void add_inputs(const std::vector<Array>& inputs) = 0;
  // Computes the outputs for one set, and appends them to `results` if that is not null.
  virtual void run(size_t set, Results* results) = 0;
  // Waits for runs that were only queued.
  virtual void finish() {}
  // The `serve` command of serving.py.
  virtual void serve(size_t /*clients*/, const std::string& /*path*/) {
    throw std::runtime_error("this contender serves no clients");
  }
  // Answers a command that only this contender knows, with a number.
  virtual std::optional<double> inspect(const std::string& /*command*/) { return std::nullopt; }
};

// Answers commands until standard input ends, and returns the exit status.
int serve(const std::function<std::unique_ptr<Work>(const Request&)>& open);

}  // namespace bench
