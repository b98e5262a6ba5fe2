#include "plan/control.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/float_mode.h"
#include "base/multiples.h"

namespace tenon {
namespace {

using Addresses = SmallVector<std::byte*, 24>;

// Whether result `part` of a loop's body can stay where the input of that number is.
bool stays_in_place(const BodyPlan& body, int32_t part) {
  const Plan& plan = body.plan;
  uint32_t slot = plan.results[part];
  bool is_output = slot >= plan.first_output_slot();
  int32_t input = is_output ? plan.outputs[slot - plan.first_output_slot()].overwrites
                            : static_cast<int32_t>(slot - Plan::kFirstInputSlot);
  return input >= 0 && body.inputs[input] == part;
}

}  // namespace

// One body's memory, for as long as its group runs.
class ControlKernel::BodyRun {
 public:
  BodyRun(const ControlKernel& kernel, size_t index, const ControlHost& host, const Bindings& outer,
          std::byte* arena)
      : host_(host),
        body_(*kernel.bodies_[index]),
        plan_(body_.plan),
        addresses_(plan_.first_output_slot() + plan_.outputs.size()),
        buffers_(addresses_.size()),
        scalars_(std::span<const uint64_t>(plan_.scalar_table)),
        bindings_{addresses_, buffers_, nullptr, outer.cancellation, outer.turn} {
    addresses_[Plan::kScalarSlot] = reinterpret_cast<std::byte*>(scalars_.data());
    addresses_[Plan::kArenaSlot] = arena;
    auto changing = static_cast<int32_t>(kernel.loop_.carried + kernel.loop_.sliced);
    for (size_t i = 0; i < body_.inputs.size(); ++i) {
      uint32_t slot = Plan::kFirstInputSlot + i;
      if (body_.inputs[i] < changing) {
        changing_.push_back({slot, body_.inputs[i]});
        continue;
      }
      const Operand& input = kernel.inputs_[body_.inputs[i]];
      addresses_[slot] = host.address(input);
      // So that a weight is packed once. A packing knows nothing of an offset outside its plan.
      if (input.slot >= Plan::kFirstInputSlot && input.slot < host.plan().first_output_slot() &&
          input.offset == 0) {
        buffers_[slot] = outer.buffers[input.slot];
      }
    }
    StandardFloatMode mode;
    for (const Plan::ScalarUse& use : plan_.scalar_uses) {
      const Operand& input = kernel.inputs_[body_.scalars[use.scalar]];
      int64_t bits = 0;
      std::memcpy(&bits, outer.addresses[Plan::kScalarSlot] + input.offset, sizeof(bits));
      Scalar value =
          input.dtype == DType::kF64 ? Scalar(std::bit_cast<double>(bits)) : Scalar(bits);
      value.store(use.dtype, &scalars_[use.entry]);
    }
    for (size_t i = 0; i < plan_.results.size(); ++i) {
      uint32_t slot = plan_.results[i];
      bool is_first = std::ranges::find(plan_.results, slot) == plan_.results.begin() + i;
      bool is_written = is_first && slot >= plan_.first_output_slot();
      (is_written ? written_ : copied_).push_back({slot, static_cast<int32_t>(i)});
    }
  }

  // Takes the state and the slices from `inputs`, and leaves result i, of `bytes(i)`, at
  // `results[i]`.
  template <class Bytes>
  void run(std::span<std::byte* const> inputs, std::span<std::byte* const> results,
           const Bytes& bytes) {
    for (const auto& [slot, input] : changing_) addresses_[slot] = inputs[input];
    for (const auto& [slot, result] : written_) addresses_[slot] = results[result];
    if (!plan_.steps.empty()) host_.run(plan_, bindings_);
    for (const auto& [slot, result] : copied_) {
      if (addresses_[slot] == results[result]) continue;
      host_.copy(results[result], addresses_[slot], bytes(result));
    }
  }

 private:
  struct Link {
    uint32_t slot;
    int32_t index;
  };

  const ControlHost& host_;
  const BodyPlan& body_;
  const Plan& plan_;
  Addresses addresses_;
  SmallVector<Ref<Buffer>, 24> buffers_;
  SmallVector<uint64_t, 16> scalars_;
  Bindings bindings_;
  SmallVector<Link, 8> changing_;
  SmallVector<Link, 8> written_;  // The results that the plan writes where they belong.
  SmallVector<Link, 8> copied_;   // The others: its own inputs, and repeats.
};

// The state starts and ends in the group's results.
class ControlKernel::LoopRun {
 public:
  LoopRun(const ControlKernel& kernel, const ControlHost& host, const Bindings& outer,
          std::byte* scratch)
      : kernel_(kernel),
        host_(host),
        outer_(outer),
        scratch_(scratch),
        carried_(kernel.loop_.carried),
        body_(kernel, 0, host, outer, scratch),
        inputs_(carried_ + kernel.loop_.sliced),
        results_(kernel.results_.size()) {
    for (size_t i = 0; i < carried_; ++i) {
      const auto& [bytes, spare] = kernel.result_parts_[i];
      inputs_[i] = host.address(kernel.results_[i]);
      results_[i] = spare < 0 ? inputs_[i] : scratch + spare;
      host.copy(inputs_[i], host.address(kernel.inputs_[i]), bytes);
    }
  }

  void scan() {
    const attr::Loop& loop = kernel_.loop_;
    Addresses sliced;
    Addresses stacked;
    for (size_t i = carried_; i < inputs_.size(); ++i)
      sliced.push_back(host_.address(kernel_.inputs_[i]));
    for (size_t i = carried_; i < results_.size(); ++i) {
      stacked.push_back(host_.address(kernel_.results_[i]));
    }
    std::span stacked_parts = std::span(kernel_.result_parts_).subspan(carried_);
    for (int64_t done = 0; done < loop.length; ++done) {
      int64_t index = loop.reverse ? loop.length - 1 - done : done;
      for (size_t i = 0; i < sliced.size(); ++i) {
        const auto& [bytes, spare] = kernel_.sliced_parts_[i];
        std::byte* slice = sliced[i] + index * bytes;
        inputs_[carried_ + i] = spare < 0 ? slice : scratch_ + spare;
        if (spare >= 0) host_.copy(scratch_ + spare, slice, bytes);
      }
      for (size_t i = 0; i < stacked.size(); ++i) {
        const auto& [bytes, spare] = stacked_parts[i];
        results_[carried_ + i] = spare < 0 ? stacked[i] + index * bytes : scratch_ + spare;
      }
      iterate();
      for (size_t i = 0; i < stacked.size(); ++i) {
        const auto& [bytes, spare] = stacked_parts[i];
        if (spare >= 0) host_.copy(stacked[i] + index * bytes, scratch_ + spare, bytes);
      }
    }
    finish();
  }

  void repeat_while() {
    BodyRun condition(kernel_, 1, host_, outer_, scratch_);
    std::byte* flag = scratch_ + kernel_.flag_;
    while (condition.run(inputs_, {&flag, 1}, [](size_t) { return 1; }), host_.read_flag(flag)) {
      iterate();
    }
    finish();
  }

 private:
  void iterate() {
    if (outer_.cancellation != nullptr) outer_.cancellation->check();
    body_.run(inputs_, results_, [&](size_t i) { return kernel_.result_parts_[i].bytes; });
    std::swap_ranges(inputs_.begin(), inputs_.begin() + carried_, results_.begin());
  }

  void finish() const {
    for (size_t i = 0; i < carried_; ++i) {
      std::byte* result = host_.address(kernel_.results_[i]);
      if (inputs_[i] != result) host_.copy(result, inputs_[i], kernel_.result_parts_[i].bytes);
    }
  }

  const ControlKernel& kernel_;
  const ControlHost& host_;
  const Bindings& outer_;
  std::byte* const scratch_;
  const size_t carried_;
  BodyRun body_;
  Addresses inputs_;
  Addresses results_;
};

ControlKernel::ControlKernel(const Group& group)
    : primitive_(group.primitive),
      loop_(unpack<attr::Control>(group.attributes).loop),
      inputs_(group.inputs),
      results_(group.results),
      bodies_(group.bodies) {
  int64_t arena_bytes = 0;
  for (const auto& body : bodies_) arena_bytes = std::max(arena_bytes, body->plan.arena_bytes);
  reserve(arena_bytes);
  flag_ = reserve(1);
  for (int32_t i = 0; i < std::ssize(results_); ++i) {
    int64_t bytes = byte_count(results_[i].dtype, results_[i].shape);
    if (i < loop_.carried) {
      result_parts_.push_back({bytes, stays_in_place(*bodies_[0], i) ? -1 : reserve(bytes)});
    } else {
      bool is_stacked = primitive_ == Primitive::kScanLoop;
      result_parts_.push_back(is_stacked ? slices_of(results_[i]) : Part{bytes, -1});
    }
  }
  for (int64_t i = 0; i < loop_.sliced; ++i) {
    sliced_parts_.push_back(slices_of(inputs_[loop_.carried + i]));
  }
}

int64_t ControlKernel::reserve(int64_t bytes) {
  return std::exchange(scratch_bytes_, scratch_bytes_ + round_up(bytes, Plan::kAlignment));
}

ControlKernel::Part ControlKernel::slices_of(const Operand& whole) {
  int64_t bytes = byte_count(whole.dtype, IntSpan(whole.shape).subspan(1));
  return {bytes, bytes % Plan::kAlignment == 0 ? -1 : reserve(bytes)};
}

void ControlKernel::launch(const ControlHost& host, const Bindings& outer,
                           std::byte* scratch) const {
  if (primitive_ == Primitive::kScanLoop) return LoopRun(*this, host, outer, scratch).scan();
  if (primitive_ == Primitive::kWhileLoop)
    return LoopRun(*this, host, outer, scratch).repeat_while();
  Addresses results;
  for (const Operand& result : results_) results.push_back(host.address(result));
  BodyRun(*this, host.read_flag(host.address(inputs_[0])) ? 0 : 1, host, outer, scratch)
      .run({}, results, [&](size_t i) { return result_parts_[i].bytes; });
}

size_t ControlKernel::heap_bytes() const {
  size_t bytes = heap_bytes_of(inputs_, results_, result_parts_, sliced_parts_);
  for (const auto& body : bodies_) {
    bytes += body->plan.retained_bytes() + heap_bytes_of(body->inputs, body->scalars);
  }
  return bytes;
}

}  // namespace tenon
