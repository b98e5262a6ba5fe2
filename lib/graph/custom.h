// Custom ops: families of nodes whose shapes, kernel and gradient come from the user's callbacks.
#pragma once

#include <array>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/caller.h"
#include "graph/prepared_cache.h"
#include "graph/tensor.h"

namespace tenon {

inline constexpr size_t kMaxPayloadBytes = size_t{1} << 20;

std::string_view name(Role role);

// What one callback is given, and what it gives back. Its handle may reach other threads, so the
// accessors take `mutex`, and refuse once `finished` is set.
struct CustomCall {
  explicit CustomCall(Role role) : role(role) {}

  const Role role;
  const std::thread::id caller = caller_id();
  Occasion occasion = Occasion::kNone;  // For kSettle.
  std::vector<std::byte> payload;
  Tensors inputs;   // For kKernel and kPrepare, placeholders that give only the types.
  Tensors outputs;  // The same, which kInfer sets.
  std::vector<std::byte*> input_data;  // For kKernel.
  std::vector<std::byte*> output_data;
  Prepared prepared;  // Which kPrepare sets.
  Tensors upstreams;  // For kReverse, as are the next two.
  std::vector<bool> needed;
  Tensors gradients;

  std::mutex mutex;
  bool finished = false;
  std::optional<std::string> failure;
  std::list<Delegation> joined;  // The threads that act for `caller` until the call finishes.
};

class CustomFamily {
 public:
  using Callback = std::function<void(const std::shared_ptr<CustomCall>&)>;

  // A family is owned by a token: a constant that is input 0 of each of its nodes. So graphs,
  // programs and runs keep it alive as they do any buffer, and plans need not. `keeper` is dropped
  // after the family and all that it prepared.
  static Tensor create(std::string name, std::shared_ptr<PreparedCache> cache, Ref<Buffer> keeper);
  static CustomFamily& of(std::byte* token) { return *reinterpret_cast<CustomFamily*>(token); }
  static CustomFamily& of(const Tensor& token) {
    const Tensor* source = &token;
    while (!source->node().is_computed()) source = &source->node().inputs[0];  // Past barriers.
    return of(source->buffer()->data());
  }
  const std::string& family_name() const { return name_; }

  // These throw once the family has been applied.
  void set(Role role, Callback callback);
  void set_ordered(bool ordered);
  void set_reentrant(bool reentrant);

  // Infers the outputs' types and records a node.
  static Tensors apply(const Tensor& token, TensorSpan inputs, std::span<const std::byte> payload,
                       size_t output_count);
  // Computes a node, given a kKernel call with its types and memory filled in.
  void compute(const std::shared_ptr<CustomCall>& call, const Attributes& attributes);
  // Runs a callback with no lock held, and throws unless it reports success.
  void invoke(const std::shared_ptr<CustomCall>& call, const Attributes& attributes);

  // Of a joint family, which is an ordered one with a settle callback: these run that callback.
  void settle(Occasion occasion, std::string_view failure);
  static void report_dropped(const Tensor& op) noexcept;

 private:
  struct Activity;

  CustomFamily(std::string name, std::shared_ptr<PreparedCache> cache, Ref<Buffer> keeper);
  static void destroy(uint64_t address);
  void refuse_if_applied() const;
  std::vector<int64_t> signature(const CustomCall& call, const Attributes& attributes) const;

  const std::string name_;
  const std::shared_ptr<PreparedCache> cache_;
  const int64_t id_;
  const Ref<Buffer> keeper_;

  std::mutex mutex_;
  bool applied_ = false;  // From then on, the next three are constant.
  bool ordered_ = false;
  bool reentrant_ = false;
  std::array<Callback, 5> callbacks_;
  std::vector<const Activity*> activities_;
};

}  // namespace tenon
