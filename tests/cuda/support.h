// What the CUDA tests share. They run on whatever driver the library opens: the simulator that
// TENON_CUDA_DRIVER names, or a real one. No test program links either.
#pragma once

#include <optional>
#include <string>

#include "backend/cuda/runtime/shared_library.h"
#include "base/error.h"
#include "tests/capi/support.h"
#include "tests/cuda/simulator/simulator.h"

namespace tenon::testing {

struct Simulator {
  cuda::SharedLibrary library{"libcuda.so.1", "TENON_CUDA_DRIVER", "this test"};
  TENON_IMPORT(simulator_configure);
  TENON_IMPORT(simulator_count);
  TENON_IMPORT(simulator_fail_call);
  TENON_IMPORT(simulator_reset);
  TENON_IMPORT(simulator_shared_accesses);
  TENON_IMPORT(simulator_take_findings);
  TENON_IMPORT(simulator_take_launches);
};

// Nothing on a real GPU.
inline const std::optional<Simulator>& simulator() {
  static const std::optional<Simulator> controls = []() -> std::optional<Simulator> {
    try {
      return Simulator();
    } catch (const Error&) {
      return std::nullopt;
    }
  }();
  return controls;
}

// TEST_CASE("..." * only_simulated()) is skipped on a real GPU.
inline doctest::skip only_simulated() { return doctest::skip(!simulator()); }

inline int64_t simulated(const char* counter) { return simulator()->simulator_count(counter); }

// A CUDA device, with a CPU to compare it with. The simulator starts afresh. By the end it must
// have found nothing, and the device must have let go of the GPU, which then holds no leaked
// object.
struct OnCuda : OnCpu {
  OnCuda() { REQUIRE_EQ(std::string(tn_error_message(gpu)), ""); }
  ~OnCuda() {
    tn_release(gpu);
    if (!simulator()) return;
    CHECK_EQ(std::string(simulator()->simulator_take_findings()), "");
    CHECK_EQ(simulated("contexts"), contexts_before);
  }

  static tn_device open() {
    // A real GPU is slow to make a context, so a device that is never closed keeps one.
    [[maybe_unused]] static const tn_device keeper = simulator() ? 0 : tn_device_open("cuda");
    if (simulator()) simulator()->simulator_reset();
    return tn_device_open("cuda");
  }

  int64_t stat(tn_stat which) const { return tn_get_stat(gpu, which); }
  void set(tn_option option, int64_t value) const {
    REQUIRE_EQ(message_of(tn_set_option(gpu, option, value)), "");
  }

  int64_t contexts_before = simulator() ? simulated("contexts") : 0;
  tn_device gpu = open();
};

}  // namespace tenon::testing
