// What a program's handle holds: a graph that was compiled from tensors, or loaded from a file.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "graph/variable.h"
#include "runtime/work.h"

namespace tenon {

// An input or an output.
struct Port {
  std::string name;
  DType dtype;
  std::optional<Shape> shape;  // None if even the rank is not known.
};

struct Signature {
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::map<std::string, std::string, std::less<>> metadata = {};
};

class Runnable : public std::enable_shared_from_this<Runnable> {
 public:
  Runnable() = default;
  Runnable(const Runnable&) = delete;
  Runnable& operator=(const Runnable&) = delete;
  virtual ~Runnable() = default;

  const Signature& signature() const { return signature_; }
  size_t input_count() const { return signature_.inputs.size(); }
  size_t output_count() const { return signature_.outputs.size(); }

  // Threads may run one program at the same time. Throws if either count is wrong.
  virtual void run(const Work& work, TensorSpan inputs, std::span<Tensor> outputs) const = 0;
  // For a run that failed before it came to `run`, and that other processes may be waiting for.
  virtual void forfeit_run(Device& /*device*/, const Error& /*cause*/) const noexcept {}
  // The key of the last plan that a run with these inputs would use.
  virtual std::vector<int64_t> key(const Work& work, TensorSpan inputs) const = 0;
  // The same program, with each of `from` replaced by its counterpart in `to`.
  virtual std::shared_ptr<Runnable> rebind(std::span<const Ref<Variable>> from,
                                           std::span<const Ref<Variable>> to) = 0;

 protected:
  static void check_count(const char* what, size_t given, size_t expected) {
    if (given == expected) return;
    fail(Code::kInvalidArgument, "the program has ", expected, " ", what, ", but was given ",
         given);
  }

  Signature signature_;
};

}  // namespace tenon
