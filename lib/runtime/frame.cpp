#include "runtime/frame.h"

#include <algorithm>

#include "base/float_mode.h"
#include "runtime/device.h"
#include "runtime/host.h"
#include "runtime/profile.h"
#include "runtime/turns.h"

namespace tenon {
namespace {

void launch(Device& device, const Plan& plan, const Bindings& bindings) {
  if (device.profiling.load(std::memory_order_relaxed)) {
    device.profile().time(device.backend(), plan, bindings);
  } else {
    device.backend().run(plan, bindings);
  }
}

}  // namespace

void Frame::set_scalars(const Plan& plan, std::span<const Scalar> scalars) {
  scalar_table_ = plan.scalar_table;
  if (plan.scalar_uses.empty()) return;
  StandardFloatMode mode;
  for (const Plan::ScalarUse& use : plan.scalar_uses) {
    scalars[use.scalar].store(use.dtype, &scalar_table_[use.entry]);
  }
}

void Frame::bind_outputs(Device& device, const Plan& plan, const Turn& turn) {
  if (!device.backend().place().is_host()) {
    for (Ref<Buffer>& buffer : buffers_) {
      if (buffer) buffer = resident(device, buffer);
    }
  }
  std::ranges::sort(donated_);
  for (const Plan::Output& output : plan.outputs) {
    bool in_place = std::ranges::binary_search(donated_, output.overwrites);
    Ref<Buffer> buffer =
        in_place ? input(output.overwrites) : allocate_in(turn, device, output.bytes);
    buffers_.push_back(std::move(buffer));
  }
  if (plan.arena_bytes > 0)
    buffers_[Plan::kArenaSlot] = allocate_in(turn, device, plan.arena_bytes, Pool::Use::kScratch);
}

void Frame::run(const Work& work, const Plan& plan, LateInputs* late) {
  size_t first_output = buffers_.size();
  in_turn(work, plan.load, [&](Turn& turn) {
    try {
      if (late != nullptr) late->bind(work, plan, *this, turn);
      bind_outputs(work.device, plan, turn);
      if (late != nullptr) late->confirm(*this);
      launch_steps(work, plan, turn);
    } catch (...) {
      buffers_.resize(first_output);
      buffers_[Plan::kArenaSlot] = {};
      donated_.clear();
      if (late != nullptr) late->unbind(*this);
      throw;
    }
    buffers_[Plan::kArenaSlot] = {};  // Before the next run starts, which can then reuse it.
  });
}

void Frame::launch_steps(const Work& work, const Plan& plan, Turn& turn) {
  Device& device = work.device;
  if (plan.steps.empty()) return;
  addresses_.resize(buffers_.size());
  for (size_t slot = 0; slot < buffers_.size(); ++slot) {
    addresses_[slot] = buffers_[slot] ? buffers_[slot]->data() : nullptr;
  }
  addresses_[Plan::kScalarSlot] = reinterpret_cast<std::byte*>(scalar_table_.data());

  Bindings bindings{addresses_, buffers_, nullptr, &work.cancellation, &turn};
  // A GPU does not say when it calls back.
  bool hides_callbacks = plan.load.has_runs_inside && !device.backend().place().is_host();
  Turn::Stall stall(hides_callbacks ? &turn : nullptr, Turn::Stall::Cause::kCallback);
  try {
    launch(device, plan, bindings);
  } catch (const Error& error) {
    if (error.code() != Code::kOutOfMemory || !turn.has_waited_for_memory()) throw;
    device.shed_caches();  // A back end allocates before its first launch, so nothing has run.
    launch(device, plan, bindings);
  }
  device.kernel_launches.fetch_add(static_cast<int64_t>(plan.steps.size()),
                                   std::memory_order_relaxed);
  // Afterwards, because the run itself may have packed the old contents.
  for (int32_t overwritten : donated_) input(overwritten)->forget_derived();
}

void Frame::clear() noexcept {
  buffers_.resize(Plan::kFirstInputSlot);
  buffers_[Plan::kArenaSlot] = {};
  donated_.clear();
}

}  // namespace tenon
