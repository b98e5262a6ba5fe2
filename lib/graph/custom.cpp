#include "graph/custom.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace tenon {
namespace {

constexpr size_t kBytesPerWord = sizeof(uint32_t);
constexpr int kMostNested = 64;  // Equal callbacks of a reentrant family, for one caller.

Ints to_words(std::span<const std::byte> payload) {
  Ints words;
  for (size_t at = 0; at < payload.size(); at += kBytesPerWord) {
    uint32_t word = 0;
    std::memcpy(&word, &payload[at], std::min(kBytesPerWord, payload.size() - at));
    words.push_back(word);
  }
  return words;
}

std::vector<std::byte> payload_of(const attr::Custom& attributes) {
  std::vector<std::byte> payload(attributes.payload.size() * kBytesPerWord);
  for (size_t i = 0; i < attributes.payload.size(); ++i) {
    auto word = static_cast<uint32_t>(attributes.payload[i]);
    std::memcpy(&payload[i * kBytesPerWord], &word, kBytesPerWord);
  }
  payload.resize(attributes.payload_bytes);
  return payload;
}

}  // namespace

std::string_view name(Role role) {
  constexpr std::array<std::string_view, 5> kNames = {"infer", "kernel", "reverse", "prepare",
                                                      "settle"};
  return kNames[static_cast<size_t>(role)];
}

// A callback in progress. One that leads to itself again would recurse until the stack ran out.
struct CustomFamily::Activity {
  Activity(CustomFamily& family, Role role, std::vector<int64_t> signature)
      : family(family), role(role), signature(std::move(signature)) {
    std::lock_guard guard(family.mutex_);
    auto is_equal = [&](const Activity* other) {
      return other->caller == caller && other->role == role && other->signature == this->signature;
    };
    if (std::ranges::count_if(family.activities_, is_equal) >=
        (family.reentrant_ ? kMostNested : 1)) {
      fail(Code::kInvalidArgument, "the ", name(role), " callback of ", family.name_,
           " re-entered the op that it is part of");
    }
    family.activities_.push_back(this);
  }
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity() {
    std::lock_guard guard(family.mutex_);
    std::erase(family.activities_, this);
  }

  CustomFamily& family;
  Role role;
  std::vector<int64_t> signature;
  std::thread::id caller = caller_id();
};

CustomFamily::CustomFamily(std::string name, std::shared_ptr<PreparedCache> cache,
                           Ref<Buffer> keeper)
    : name_(std::move(name)),
      cache_(std::move(cache)),
      id_(cache_->new_family_id()),
      keeper_(std::move(keeper)) {}

Tensor CustomFamily::create(std::string name, std::shared_ptr<PreparedCache> cache,
                            Ref<Buffer> keeper) {
  std::unique_ptr<CustomFamily> family(
      new CustomFamily(std::move(name), std::move(cache), std::move(keeper)));
  Ref<Buffer> token =
      Buffer::borrow(family.get(), 1, {destroy, reinterpret_cast<uintptr_t>(family.get())});
  static_cast<void>(family.release());
  return constant({DType::kU8, {}}, std::move(token));
}

void CustomFamily::destroy(uint64_t address) {
  std::unique_ptr<CustomFamily> family(std::bit_cast<CustomFamily*>(address));
  family->cache_->forget_family(family->id_);
  run_due_releasers();
}

void CustomFamily::refuse_if_applied() const {
  if (applied_)
    fail(Code::kInvalidArgument, name_, " has been applied, so it can no longer change");
}

void CustomFamily::set(Role role, Callback callback) {
  std::lock_guard guard(mutex_);
  refuse_if_applied();
  callbacks_[static_cast<size_t>(role)] = std::move(callback);
}

void CustomFamily::set_ordered(bool ordered) {
  std::lock_guard guard(mutex_);
  refuse_if_applied();
  ordered_ = ordered;
}

void CustomFamily::set_reentrant(bool reentrant) {
  std::lock_guard guard(mutex_);
  refuse_if_applied();
  reentrant_ = reentrant;
}

Tensors CustomFamily::apply(const Tensor& token, TensorSpan inputs,
                            std::span<const std::byte> payload, size_t output_count) {
  CustomFamily& family = of(token);
  if (output_count == 0) fail(Code::kInvalidArgument, family.name_, " needs at least one output");
  if (payload.size() > kMaxPayloadBytes) {
    fail(Code::kLimitExceeded, "the payload has ", payload.size(),
         " bytes, past the limit of 1 MiB");
  }
  {
    std::lock_guard guard(family.mutex_);
    for (Role role : {Role::kInfer, Role::kKernel}) {
      if (family.callbacks_[static_cast<size_t>(role)]) continue;
      fail(Code::kInvalidArgument, family.name_, " has no ", name(role), " callback");
    }
    if (family.callbacks_[static_cast<size_t>(Role::kSettle)] && !family.ordered_) {
      fail(Code::kInvalidArgument, family.name_, " has a settle callback, but is not ordered");
    }
    family.applied_ = true;
  }
  bool joint = static_cast<bool>(family.callbacks_[static_cast<size_t>(Role::kSettle)]);
  attr::Custom custom{family.ordered_, joint, family.id_, std::ssize(payload), to_words(payload)};
  auto call = std::make_shared<CustomCall>(Role::kInfer);
  call->inputs = inputs;
  call->outputs.resize(output_count);
  family.invoke(call, pack(custom));

  for (size_t index = 0; index < output_count; ++index) {
    const Tensor& output = call->outputs[index];
    if (!output) {
      fail(Code::kCallbackFailed, "the infer callback of ", family.name_, " gave output ", index,
           " no type");
    }
    attr::put(custom.outputs, output.dtype());
    attr::put(custom.outputs, output.shape());
  }
  Tensors operands = {token};
  operands.append(inputs);
  return record_outputs(Primitive::kCustom, operands, pack(custom));
}

void CustomFamily::settle(Occasion occasion, std::string_view failure) {
  auto call = std::make_shared<CustomCall>(Role::kSettle);
  call->occasion = occasion;
  std::span payload = std::as_bytes(std::span(failure));
  invoke(call, pack(attr::Custom{true, true, id_, std::ssize(payload), to_words(payload)}));
}

// The op is never computed, so it keeps its inputs.
void CustomFamily::report_dropped(const Tensor& op) noexcept try {
  const Node& node = op.node();
  auto call = std::make_shared<CustomCall>(Role::kSettle);
  call->occasion = Occasion::kDropped;
  for (const Tensor& input : TensorSpan(node.inputs).subspan(1)) {
    call->inputs.push_back(placeholder(input.type()));
  }
  of(node.inputs[0]).invoke(call, node.attributes);
} catch (const std::exception&) {
  return;  // The failure that dropped it is the one to give.
}

std::vector<int64_t> CustomFamily::signature(const CustomCall& call,
                                             const Attributes& attributes) const {
  std::vector<int64_t> words = {id_, static_cast<int64_t>(call.inputs.size())};
  words.insert(words.end(), attributes.begin(), attributes.end());
  for (const Tensors* tensors : {&call.inputs, &call.outputs}) {
    for (const Tensor& tensor : *tensors) {
      if (!tensor) continue;
      words.insert(words.end(),
                   {static_cast<int64_t>(tensor.dtype()), static_cast<int64_t>(tensor.rank())});
      words.insert(words.end(), tensor.shape().begin(), tensor.shape().end());
    }
  }
  return words;
}

void CustomFamily::compute(const std::shared_ptr<CustomCall>& call, const Attributes& attributes) {
  if (callbacks_[static_cast<size_t>(Role::kPrepare)]) {
    std::vector<int64_t> key = signature(*call, attributes);
    if (std::optional<Prepared> found = cache_->find(key)) {
      call->prepared = std::move(*found);
    } else {
      auto preparation = std::make_shared<CustomCall>(Role::kPrepare);
      preparation->inputs = call->inputs;
      preparation->outputs = call->outputs;
      invoke(preparation, attributes);
      call->prepared = std::move(preparation->prepared);
      // A state that the memory limit has no room for serves this call alone.
      if (call->prepared.room || call->prepared.bytes == 0) cache_->insert(key, call->prepared);
    }
  }
  invoke(call, attributes);
}

void CustomFamily::invoke(const std::shared_ptr<CustomCall>& call, const Attributes& attributes) {
  std::string_view role = name(call->role);
  const Callback& callback = callbacks_[static_cast<size_t>(call->role)];
  if (!callback) fail(Code::kUnsupported, name_, " has no ", role, " callback");
  call->payload = payload_of(unpack<attr::Custom>(attributes));
  Activity activity(*this, call->role, signature(*call, attributes));
  callback(call);

  std::lock_guard guard(call->mutex);
  call->joined.clear();
  if (!std::exchange(call->finished, true)) {
    fail(Code::kCallbackFailed, "the ", role, " callback of ", name_,
         " returned without finishing");
  }
  if (call->failure) {
    fail(Code::kCallbackFailed, "the ", role, " callback of ", name_, " failed: ", *call->failure);
  }
}

}  // namespace tenon
