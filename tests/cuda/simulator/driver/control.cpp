// The functions of simulator.h.
#include <utility>

#include "driver/driver.h"

namespace simulator {
namespace {

const char* take(std::string& lines) {
  thread_local std::string taken;
  taken = std::exchange(lines, {});
  return taken.c_str();
}

std::map<std::string, int64_t> all_counters() {
  const Driver& state = driver();
  std::map<std::string, int64_t> counters = state.counters;
  for (const char* name : {"allocations", "pinned_allocations", "pinned_bytes", "modules",
                           "streams", "events", "graphs", "pending", "launches", "graph_launches",
                           "module_loads", "copies", "synchronizations", "instructions"}) {
    counters.try_emplace(name, 0);
  }
  for (const auto& [handle, object] : state.objects) ++counters[object->kind];
  for (const auto& [address, region] : state.regions) {
    if (region.is_freed) continue;
    ++counters[region.is_pinned ? "pinned_allocations" : "allocations"];
    if (region.is_pinned) counters["pinned_bytes"] += static_cast<int64_t>(region.bytes);
  }
  for (const Context& context : state.contexts) {
    counters["contexts"] += context.retains;
    counters["allocated_bytes"] += static_cast<int64_t>(context.allocated_bytes);
    for (const std::shared_ptr<Stream>& stream : context.streams) {
      counters["pending"] += std::ssize(stream->tasks);
    }
  }
  return counters;
}

void* reach(const char* name, CUdeviceptr address, size_t bytes, Access access) {
  void* data = nullptr;
  call(name, Needs::kNothing, [&] {
    // An empty range is anywhere, and any address but null says that it was granted.
    data =
        bytes == 0 ? static_cast<void*>(&driver()) : driver().memory.access(address, bytes, access);
  });
  return data;
}

}  // namespace

extern "C" {

CUresult simulator_configure(const char* devices) {
  const std::lock_guard lock(driver().mutex);
  return configure(devices);
}

void simulator_reset() {
  Driver& state = driver();
  const std::lock_guard lock(state.mutex);
  for (Context& context : state.contexts) {
    // What was queued behind a fault must not come back to life.
    if (context.fault != CUDA_SUCCESS) run_all(context);
    context.fault = CUDA_SUCCESS;
  }
  state.planned = {};
  state.findings.clear();
  state.has_unmet_finding = false;
  state.launches.clear();
  state.counters.clear();
  state.shared_accesses.clear();
}

const char* simulator_take_findings() {
  const std::lock_guard lock(driver().mutex);
  driver().has_unmet_finding = false;
  return take(driver().findings);
}

const char* simulator_take_launches() {
  const std::lock_guard lock(driver().mutex);
  return take(driver().launches);
}

int64_t simulator_count(const char* name) {
  const std::lock_guard lock(driver().mutex);
  return all_counters().try_emplace(name, -1).first->second;
}

int64_t simulator_fail_call(const char* prefix, int64_t nth, CUresult error) {
  const std::lock_guard lock(driver().mutex);
  return std::exchange(driver().planned, {prefix, nth, error}).calls_left;
}

size_t simulator_shared_accesses(const char* kernel, SimulatorSharedAccess* accesses,
                                 size_t capacity) {
  const std::lock_guard lock(driver().mutex);
  size_t count = 0;
  for (const auto& [name, lines] : driver().shared_accesses) {
    if (name.find(kernel) == std::string::npos) continue;
    for (const auto& [line, access] : lines) {
      if (count < capacity) accesses[count] = access;
      ++count;
    }
  }
  return count;
}

CUresult simulator_enqueue(CUstream stream, const char* name, void (*run)(void* closure),
                           void (*release)(void* closure), void* closure) {
  const std::shared_ptr<void> owner(
      closure, release != nullptr ? release : [](void*) {});
  return call(__func__, [&] { enqueue(stream, {name, [run, owner] { run(owner.get()); }, true}); });
}

const void* simulator_read(CUdeviceptr address, size_t bytes) {
  return reach(__func__, address, bytes, Access::kRead);
}

void* simulator_write(CUdeviceptr address, size_t bytes) {
  return reach(__func__, address, bytes, Access::kWrite);
}

void simulator_report(const char* finding) {
  const std::lock_guard lock(driver().mutex);
  report(finding);
}

}  // extern "C"
}  // namespace simulator
