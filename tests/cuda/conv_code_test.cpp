// The machine code of every tile of the fused convolution, which needs real NVRTC and no device.
// `./dev release-check cuda` runs this suite, and names the disassembler in TENON_NVDISASM.
#include <cuda_occupancy.h>
#include <doctest/doctest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <sstream>

#include "backend/cuda/conv/conv_choice.h"
#include "backend/cuda/kernels.h"
#include "backend/cuda/runtime/compiler.h"
#include "base/error.h"

namespace tenon::cuda {
namespace {

// The T4, the A100, the H100 and the RTX 5090.
Properties device_of(int capability) {
  int64_t shared =
      int64_t{1024} * std::map<int, int>{{75, 64}, {80, 164}, {90, 228}, {120, 100}}[capability];
  Properties device;
  device.capability = capability;
  device.threads_per_multiprocessor = capability == 75 ? 1024 : capability == 120 ? 1536 : 2048;
  device.shared_bytes_per_multiprocessor = shared;
  device.shared_bytes_per_block = shared - (capability == 75 ? 0 : 1024);
  return device;
}

Group layer_for(const ConvTuning& tuning, bool planar) {
  auto dense = [](const Shape& shape) {
    return Operand{Plan::kFirstInputSlot, 0, DType::kF32, shape, contiguous_strides(shape)};
  };
  int64_t stride = tuning.stride;
  Group group;
  group.primitive = Primitive::kConv;
  group.attributes = pack(
      attr::Conv{1, {stride, stride}, {1, 1}, {1, 1}, planar, Math::kFp32, algorithm_of(tuning)});
  group.inputs = {dense({1, 8 * stride, 8 * stride, 64}), dense({64, 64, 3, 3})};
  if (planar) group.inputs[0].strides = {0, 8 * stride, 1, 64 * stride * stride};
  group.results = {dense(planar ? Shape{1, 64, 8, 8} : Shape{1, 8, 8, 64})};
  return group;
}

int number_before(const std::string& log, const std::string& words) {
  size_t end = log.find(" " + words);
  REQUIRE_MESSAGE(end != std::string::npos, log);
  return std::stoi(log.substr(log.rfind(' ', end - 1)));
}

// By NVIDIA's own calculator.
int occupancy(const ConvTile& tile, int registers, const Properties& device) {
  cudaOccDeviceProp limits;
  limits.computeMajor = device.capability / 10;
  limits.computeMinor = device.capability % 10;
  limits.maxThreadsPerBlock = 1024;
  limits.maxThreadsPerMultiprocessor = device.threads_per_multiprocessor;
  limits.regsPerBlock = limits.regsPerMultiprocessor = 65536;
  limits.warpSize = 32;
  limits.numSms = 1;
  limits.sharedMemPerBlock = 49152;
  limits.sharedMemPerBlockOptin = device.shared_bytes_per_block;
  limits.sharedMemPerMultiprocessor = device.shared_bytes_per_multiprocessor;
  limits.reservedSharedMemPerBlock =
      limits.sharedMemPerMultiprocessor - limits.sharedMemPerBlockOptin;
  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = tile.threads();
  function.numRegs = registers;
  function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  function.maxDynamicSharedSizeBytes = device.shared_bytes_per_block;
  function.numBlockBarriers = 1;
  cudaOccDeviceState state;
  cudaOccResult result{};
  REQUIRE_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &limits, &function, &state,
                                                     tile.threads(), tile.shared_bytes()),
             CUDA_OCC_SUCCESS);
  return result.activeBlocksPerMultiprocessor;
}

std::string disassemble(const char* nvdisasm, const std::string& image) {
  FILE* file = std::tmpfile();
  REQUIRE(file != nullptr);
  std::fwrite(image.data(), 1, image.size(), file);
  std::fflush(file);
  FILE* output = popen(concat("'", nvdisasm, "' -c /dev/fd/", fileno(file)).c_str(), "r");
  REQUIRE(output != nullptr);
  std::string text;
  for (char line[256]; std::fgets(line, sizeof(line), output) != nullptr;) text += line;
  std::fclose(file);
  REQUIRE_EQ(pclose(output), 0);
  return text;
}

// How often each opcode runs for one chunk: in the loop that holds a barrier, and in any loop over
// the chunk's channels inside that.
std::map<std::string, int> main_loop(const std::string& sass, int channels) {
  std::vector<std::string> opcodes;
  std::vector<int> times;
  std::map<std::string, size_t> labels;
  std::istringstream lines(sass);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(".L_")) labels[line.substr(0, line.find(':'))] = opcodes.size();
    std::istringstream words(line);
    std::string word;
    if (!(words >> word) || !word.starts_with("/*") || !(words >> word)) continue;
    if (word.starts_with('@')) words >> word;
    opcodes.push_back(word.substr(0, word.find_first_of(".;")));
    times.push_back(1);
    size_t at = line.find(".L_");
    if (opcodes.back() != "BRA" || at == std::string::npos) continue;
    auto start = labels.find(line.substr(at, line.find(')', at) - at));
    if (start == labels.end()) continue;
    std::map<std::string, int> counts;
    for (size_t i = start->second; i < opcodes.size(); ++i) {
      counts[opcodes[i]] += times[i];
      times[i] *= channels;
    }
    if (counts.contains("BAR")) return counts;
  }
  FAIL("no loop holds a barrier");
  return {};
}

void check_main_loop(const ConvTile& tile, const std::string& sass) {
  int channels = tile.chunk / tile.slices;
  std::map<std::string, int> counts = main_loop(sass, channels);
  CHECK_GT(counts["LDGSTS"], 0);
  int products = 3 * channels * kWarpSide * kWarpSide * kWarpOutputs;  // For each tap along a row.
  if (tile.method == ConvMethod::kTensorCore) {
    CHECK_EQ(counts["HMMA"], 3 * products / (16 * 8 * 8));
    return;
  }
  CHECK_EQ(counts["FFMA"], (tile.method == ConvMethod::kWinograd ? 2 : 3) * products / 32);
  int all = 0;
  for (const auto& [opcode, count] : counts) all += count;
  CHECK_GE(100.0 * counts["FFMA"] / all, 75);
}

void check_tile(const ConvTuning& tuning, bool planar, const Properties& device) {
  INFO("sm_", device.capability, ", kernel ", static_cast<int>(tuning.kernel), ", stride ",
       tuning.stride, ", tile ", tuning.lines, "x", tuning.columns, "x", tuning.outputs,
       ", planar ", planar);
  Group group = layer_for(tuning, planar);
  ConvTile tile = choose_conv_tile(group, device).value_or(ConvTile{});
  Libraries libraries;
  std::vector<FunctionSource> wanted;
  Builder builder(device, libraries, wanted);
  build_conv(group, builder);
  const char* const verbose[] = {"--ptxas-options=-v"};
  Compiled compiled = Compiler().compile(wanted.at(0).source, device.capability, verbose);
  REQUIRE(compiled.image.starts_with("\177ELF"));
  if (device.capability < 80) return;

  CHECK_EQ(number_before(compiled.log, "bytes stack frame"), 0);
  CHECK_EQ(number_before(compiled.log, "bytes spill stores"), 0);
  int blocks = occupancy(tile, number_before(compiled.log, "registers"), device);
  CHECK_GE(blocks, resident_blocks(tile, device));
  // A second block covers the first's waits. On smaller devices than the H100, the large patches of
  // stride 2 and the tensor cores' whole chunks may leave no room for one.
  bool is_lean = tile.stride == 1 && tile.method != ConvMethod::kTensorCore;
  CHECK_GE(blocks, device.capability == 90 || is_lean ? 2 : 1);
  if (const char* nvdisasm = std::getenv("TENON_NVDISASM")) {
    check_main_loop(tile, disassemble(nvdisasm, compiled.image));
  }
}

// All tiles, or the first of each kernel and stride.
void check_tiles(int capability, bool all, bool planar) {
  const ConvTuning* last = nullptr;
  for (const ConvTuning& tuning : conv_tunings()) {
    bool is_first =
        last == nullptr || last->kernel != tuning.kernel || last->stride != tuning.stride;
    last = &tuning;
    planar = !planar;
    if (tuning.kernel == ConvKernel::kTensorCore && capability < 80) continue;
    if (all || is_first) check_tile(tuning, planar, device_of(capability));
  }
}

TEST_CASE(
    "each convolution kernel compiles with no spills, as planned, and mostly to multiply-adds" *
    doctest::test_suite("machine code") * doctest::skip()) {
  for (int capability : {75, 80, 90, 120}) check_tiles(capability, false, capability < 90);
}

TEST_CASE("so does every convolution tile, in either layout, for every device" *
          doctest::test_suite("all machine code") * doctest::skip()) {
  for (int capability : {75, 80, 90, 120}) {
    for (bool planar : {false, true}) check_tiles(capability, true, planar);
  }
}

}  // namespace
}  // namespace tenon::cuda
