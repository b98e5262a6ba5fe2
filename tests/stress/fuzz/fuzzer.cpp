// libFuzzer's entry points, for the target that TENON_FUZZ_TARGET names. If TENON_FUZZ_CORPUS names
// a folder, the target's seeds are written there first.
#include <cstdint>

#include "../scratch.h"
#include "targets.h"

using namespace tenon::testing;

namespace {

const FuzzTarget& chosen_target() {
  const char* name = std::getenv("TENON_FUZZ_TARGET");
  for (const FuzzTarget* target : kFuzzTargets) {
    if (name != nullptr && std::string_view(name) == target->name) return *target;
  }
  throw std::invalid_argument(
      "TENON_FUZZ_TARGET must be safetensors, npy, npz, einsum, onnx or calls");
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const char* corpus = std::getenv("TENON_FUZZ_CORPUS");
  if (corpus == nullptr) return 0;
  int number = 0;
  for (const std::string& seed : chosen_target().seeds()) {
    write_file(std::string(corpus) + "/seed-" + std::to_string(number++), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const FuzzTarget& target = chosen_target();
  target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
