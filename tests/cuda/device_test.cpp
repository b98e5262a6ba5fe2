#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "backend/cuda/runtime/compiler.h"
#include "backend/cuda/runtime/driver.h"
#include "tests/cuda/programs.h"

namespace tenon::testing {
namespace {

class Overridden {
 public:
  Overridden(const char* variable, const char* value) : variable_(variable) {
    if (const char* old = std::getenv(variable)) old_ = old;
    setenv(variable, value, 1);
  }
  Overridden(const Overridden&) = delete;
  Overridden& operator=(const Overridden&) = delete;
  ~Overridden() { old_ ? setenv(variable_, old_->c_str(), 1) : unsetenv(variable_); }

 private:
  const char* variable_;
  std::optional<std::string> old_;
};

struct SimulatedGpus {
  explicit SimulatedGpus(const char* devices) { simulator()->simulator_configure(devices); }
  SimulatedGpus(const SimulatedGpus&) = delete;
  SimulatedGpus& operator=(const SimulatedGpus&) = delete;
  ~SimulatedGpus() { simulator()->simulator_configure("90"); }
};

std::string name_of_auto() {
  tn_device best = tn_device_open("auto");
  std::string name = text_of(tn_device_name(best, best));
  tn_release(best);
  return name;
}

std::string unavailability(const char* name) {
  tn_device refused = tn_device_open(name);
  CHECK(tn_error_code(refused) == TN_DEVICE_UNAVAILABLE);
  return message_of(refused);
}

TEST_CASE_FIXTURE(OnCuda, "a GPU is counted, named and described, and auto chooses it") {
  CHECK(tn_cuda_device_count() >= 1);
  CHECK(text_of(tn_device_name(gpu, gpu)) == "cuda:0");
  CHECK(text_of(tn_device_name(cpu, cpu)) == "cpu");
  CHECK(text_of(tn_device_description(gpu, gpu)).find(", sm_") != std::string::npos);
  CHECK(name_of_auto() == "cuda:0");
}

TEST_CASE("with no driver, cuda says what is missing and auto gives the CPU") {
  Overridden driver("TENON_CUDA_DRIVER", "/no/such/libcuda.so.1");
  std::string message = unavailability("cuda");
  CHECK(message.starts_with("device_open: a CUDA device needs /no/such/libcuda.so.1, which could"));
  CHECK(message.ends_with("TENON_CUDA_DRIVER can give its path"));
  CHECK(tn_cuda_device_count() == 0);
  CHECK(name_of_auto() == "cpu");
}

TEST_CASE("with no NVRTC, cuda says what is missing and auto gives the CPU") {
  Overridden nvrtc("TENON_NVRTC", "/no/such/libnvrtc.so.13");
  CHECK(unavailability("cuda").starts_with(
      "device_open: compiling CUDA kernels needs /no/such/libnvrtc.so.13"));
  CHECK(name_of_auto() == "cpu");
}

// The path of the first file in this process whose path holds `part`, or nothing.
std::string loaded_file(const std::string& part) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (line.find(part) != std::string::npos) return line.substr(line.find('/'));
  }
  return "";
}

TEST_CASE("an NVRTC that is given by its path gets the built-ins beside it" * only_simulated()) {
  std::string identity = cuda::Compiler().identity();
  TemporaryFolder folder;
  std::string nvrtc = folder.path + "/nvrtc";
  std::string builtins = "/libnvrtc-builtins.so." + identity.substr(0, identity.find(' '));
  std::filesystem::create_symlink(loaded_file("simulator-nvrtc.so"), nvrtc);
  std::filesystem::copy_file(loaded_file("libgcc_s.so"), folder.path + builtins);  // Any will do.
  Overridden chosen("TENON_NVRTC", nvrtc.c_str());
  CHECK(name_of_auto() == "cuda:0");
  CHECK(loaded_file(folder.path).ends_with(builtins));
}

TEST_CASE("a library that is not the driver is refused by the function that it lacks") {
  Overridden driver("TENON_CUDA_DRIVER", "libm.so.6");
  CHECK(unavailability("cuda").starts_with("device_open: libm.so.6 lacks cuDriverGetVersion"));
}

TEST_CASE("a GPU that is absent or too old is refused, and auto passes over it" *
          only_simulated()) {
  SUBCASE("none") {
    SimulatedGpus gpus("");
    CHECK(unavailability("cuda").find("CUDA_ERROR_NO_DEVICE") != std::string::npos);
    CHECK(name_of_auto() == "cpu");
  }
  SUBCASE("an old one and a new one") {
    SimulatedGpus gpus("70,80");
    CHECK(tn_cuda_device_count() == 2);
    CHECK(unavailability("cuda:0").ends_with("is sm_70, and sm_75 or later is needed"));
    CHECK(unavailability("cuda:2").ends_with("there is no CUDA device 2: the driver finds 2"));
    CHECK(name_of_auto() == "cuda:1");
  }
}

TEST_CASE_FIXTURE(OnCuda, "a tensor goes from one GPU to another" * only_simulated()) {
  SimulatedGpus gpus("90,80");
  tn_device other = tn_device_open("cuda:1");
  CHECK(values_of(tn_neg(other, tn_copy_to(other, tn_square(gpu, pair(gpu))))) == Floats{-1, -4});
  tn_release(other);
}

TEST_CASE("a failure at any point of opening a device leaks nothing" * only_simulated()) {
  for (const char* function : {"cuDevicePrimaryCtxRetain", "cuStreamCreate", "cuEventCreate",
                               "cuMemHostAlloc", "cuMemAlloc", "cuMemset"}) {
    CAPTURE(function);
    for (int64_t nth = 1;; ++nth) {
      simulator()->simulator_fail_call(function, nth, CUDA_ERROR_OUT_OF_MEMORY);
      tn_code code = code_of(tn_device_open("cuda"));
      bool struck = simulator()->simulator_fail_call(function, 0, CUDA_SUCCESS) == 0;
      CHECK(simulated("contexts") == 0);
      CHECK(std::string(simulator()->simulator_take_findings()) == "");
      CHECK((code != TN_OK) == struck);
      if (!struck) break;
    }
  }
}

TEST_CASE_FIXTURE(OnCuda, "any thread may use a device, and keeps its own current context") {
  struct Contexts {
    cuda::SharedLibrary library = cuda::start_driver().library;
    TENON_IMPORT(cuCtxGetCurrent);
  } driver;
  tn_tensor x = pair(gpu);
  CUcontext current = nullptr;
  Floats values;
  std::thread([&] {
    tn_scope scope = tn_scope_open(gpu);
    values = values_of(tn_neg(scope, x));
    tn_release(scope);
    driver.cuCtxGetCurrent(&current);
  }).join();
  CHECK(values == Floats{-1, -2});
  CHECK(current == nullptr);
}

TEST_CASE_FIXTURE(OnCuda, "a forked child is refused CUDA, and has the CPU") {
  pid_t child = fork();
  if (child == 0) {
    bool refused = message_of(tn_device_open("cuda")).find("after a fork") != std::string::npos;
    _exit(refused && tn_error_code(gpu) == TN_STALE_HANDLE && name_of_auto() == "cpu" ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
  CHECK(values_of(tn_neg(gpu, pair(gpu))) == Floats{-1, -2});
}

TEST_CASE_FIXTURE(OnCuda, "a finalizer after close is harmless, even with work still queued") {
  tn_tensor x = placeholder_of(gpu, TN_F32, 2);
  tn_program program = compile(gpu, {x}, {add_sums(gpu, x, 2)});
  tn_tensor result = 0;
  for (int round = 0; round < 4; ++round) result = run(gpu, program, {pair(gpu)});
  tn_release(gpu);
  std::thread([&] {
    tn_release_later(result);
    tn_release_later(program);
  }).join();
  CHECK(message_of(tn_collect(cpu)) == "");
  CHECK(tn_error_code(result) == TN_STALE_HANDLE);
}

TEST_CASE("a new device has the manual's defaults, and holds little memory" * only_simulated()) {
  constexpr int64_t kMebibyte = 1 << 20;
  SimulatedGpus one_gibibyte("90:132:1073741824");
  OnCuda device;
  CHECK(tn_get_option(device.gpu, TN_OPTION_POOL_LIMIT) == 512 * kMebibyte);
  CHECK(tn_get_option(device.gpu, TN_OPTION_MODULE_ENTRIES) == 4096);
  CHECK(tn_get_option(device.gpu, TN_OPTION_MODULE_BYTES) == 256 * kMebibyte);
  CHECK(tn_get_option(device.gpu, TN_OPTION_REPLAY) == 1);
  CHECK(simulated("allocated_bytes") / kMebibyte == 2);
  CHECK(simulated("pinned_bytes") / kMebibyte == 6);
}

TEST_CASE_FIXTURE(OnCuda, "a GPU's options keep their values, and refuse what makes no sense") {
  for (tn_option option : {TN_OPTION_THREADS, TN_OPTION_REPLAY, TN_OPTION_MODULE_ENTRIES,
                           TN_OPTION_MODULE_BYTES, TN_OPTION_PACKED_ENTRIES}) {
    set(option, 1);
    CHECK(code_of(tn_set_option(gpu, option, -1)) == TN_INVALID_ARGUMENT);
    CHECK(tn_get_option(gpu, option) == 1);
  }
  CHECK(code_of(tn_set_option(gpu, TN_OPTION_SIMD, TN_SIMD_PORTABLE)) == TN_UNSUPPORTED);
}

TEST_CASE_FIXTURE(OnCuda, "cuBLASLt and cuDNN are missed only by the work that needs them") {
  auto ones = [&](const Sizes& shape) { return tn_ones(gpu, shape.data(), shape.size(), TN_F32); };
  const int64_t one = 1;
  tn_tensor large = tn_matmul(gpu, ones({20000}), ones({20000}));
  tn_tensor layer = tn_conv_transpose(gpu, ones({1, 1, 3}), ones({1, 1, 1}), 0, &one, 1, &one, 1,
                                      &one, 1, 1, Sizes{0}.data(), 1);
  {
    Overridden no_cublas("TENON_CUBLASLT", "libabsent-blas.so");
    Overridden no_cudnn("TENON_CUDNN", "libabsent-dnn.so");
    CHECK(values_of(tn_matmul(gpu, ones({8}), ones({8}))) == Floats{8});
    CHECK(message_of(tn_eval(&large, 1))
              .starts_with("eval: a large product needs libabsent-blas.so"));
    CHECK(message_of(tn_eval(&layer, 1)).starts_with("eval: a convolution needs libabsent-dnn.so"));
  }
  CHECK(values_of(large) == Floats{20000});
  CHECK(values_of(layer) == Floats{1});
}

}  // namespace
}  // namespace tenon::testing
