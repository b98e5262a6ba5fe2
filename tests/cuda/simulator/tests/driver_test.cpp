// Mistakes planted in calls to the driver, each beside its mended twin, and the control interface.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "tests/rig.h"

namespace {

constexpr const char* kKernels = R"(
extern "C" __global__ void fill(int* data, int value) { data[threadIdx.x] = value; }
extern "C" __global__ void __launch_bounds__(64) add(int* data, int value) { data[threadIdx.x] += value; }
)";
constexpr size_t kBytes = 32 * sizeof(int);

struct Loaded : Rig {
  Loaded() { REQUIRE(load(compile(kKernels)) == CUDA_SUCCESS); }

  int first() const { return download<int>(data, 1)[0]; }

  CUdeviceptr data = upload(std::vector<int>(32));
  CUstream one = stream();
  CUstream other = stream();
  const Shape on_one{.stream = one};
  const Shape on_other{.stream = other};
};

void order(CUstream earlier, CUevent event, CUstream later) {
  REQUIRE(cuEventRecord(event, earlier) == CUDA_SUCCESS);
  REQUIRE(cuStreamWaitEvent(later, event, 0) == CUDA_SUCCESS);
}

}  // namespace

TEST_CASE_FIXTURE(Loaded, "work runs only when something waits for it") {
  int* host = pin(32);
  launch("fill", on_one, data, 7);
  cuMemcpyDtoHAsync(host, data, kBytes, one);
  CHECK(cuStreamSynchronize(other) == CUDA_SUCCESS);
  CHECK(cuStreamQuery(one) == CUDA_ERROR_NOT_READY);
  CHECK(host[0] == -1);
  CHECK(simulator_count("pending") == 2);
  CHECK(cuStreamQuery(one) == CUDA_SUCCESS);
  CHECK(host[0] == 7);
  CHECK(std::string(simulator_take_launches()) == "fill\n");
}

TEST_CASE("a missing stream wait is found, whichever stream runs first") {
  for (const bool is_sound : {true, false}) {
    for (const bool reader_first : {true, false}) {
      Loaded rig;
      int* host = rig.pin(32);
      rig.launch("fill", rig.on_one, rig.data, 7);
      if (is_sound) order(rig.one, rig.event(), rig.other);
      cuMemcpyDtoHAsync(host, rig.data, kBytes, rig.other);
      cuStreamSynchronize(reader_first ? rig.other : rig.one);
      CHECK((cuCtxSynchronize() == CUDA_SUCCESS) == is_sound);
      CHECK((is_sound ? host[0] == 7 : found("a missing stream wait")));
    }
  }
}

TEST_CASE_FIXTURE(Loaded, "a wait orders only what came before its event") {
  const CUevent early = event();
  cuEventRecord(early, one);
  launch("fill", on_one, data, 7);
  cuStreamSynchronize(stream());
  cuStreamWaitEvent(other, early, 0);
  launch("add", on_other, data, 1);
  CHECK(cuCtxSynchronize() == CUDA_ERROR_LAUNCH_FAILED);
  CHECK(found("add: a missing stream wait"));
}

TEST_CASE_FIXTURE(Loaded, "the legacy stream waits for blocking streams, and for no others") {
  launch("fill", {.stream = stream(CU_STREAM_DEFAULT)}, data, 7);
  CHECK(first() == 7);
  launch("fill", on_one, data, 8);
  CHECK(first() == 7);
  CHECK(cuStreamSynchronize(one) == CUDA_ERROR_LAUNCH_FAILED);
  CHECK(found("a missing stream wait"));
}

TEST_CASE_FIXTURE(Loaded, "pinned memory that is reused before its copy has run is found") {
  int* host = pin(32);
  host[0] = 1;
  cuMemcpyHtoDAsync(data, host, kBytes, one);
  CHECK(cuStreamSynchronize(one) == CUDA_SUCCESS);
  host[0] = 2;
  CHECK(first() == 1);
  cuMemcpyHtoDAsync(data, host, kBytes, one);
  host[0] = 3;
  CHECK(cuStreamSynchronize(one) == CUDA_ERROR_LAUNCH_FAILED);
  CHECK(found("reused too early"));
}

TEST_CASE_FIXTURE(Loaded, "pageable memory is done with when a copy returns") {
  std::vector<int> host(32, 5);
  cuMemcpyHtoDAsync(data, host.data(), kBytes, one);
  host.assign(32, 6);
  CHECK(cuMemcpyDtoHAsync(host.data(), data, kBytes, one) == CUDA_SUCCESS);
  CHECK(host[31] == 5);
}

TEST_CASE("device memory that is freed while another stream may use it is found") {
  for (const bool is_sound : {true, false}) {
    Loaded rig;
    CUdeviceptr buffer = 0;
    cuMemAllocAsync(&buffer, kBytes, rig.other);
    rig.launch("fill", rig.on_other, buffer, 7);
    if (is_sound) order(rig.other, rig.event(), rig.one);
    cuMemFreeAsync(buffer, rig.one);
    cuStreamSynchronize(rig.other);
    CHECK((cuCtxSynchronize() == CUDA_SUCCESS) == is_sound);
    CHECK(found("a free: a missing stream wait") != is_sound);
  }
}

TEST_CASE_FIXTURE(Loaded, "a use after a free is found, and the fault is sticky") {
  CUdeviceptr buffer = 0;
  cuMemAlloc(&buffer, kBytes);
  cuMemFree(buffer);
  CHECK(run("fill", {}, buffer, 7) == CUDA_ERROR_ILLEGAL_ADDRESS);
  CHECK(found("which has been freed"));
  CHECK(cuMemAlloc(&buffer, kBytes) == CUDA_ERROR_ILLEGAL_ADDRESS);
  CHECK(cuStreamSynchronize(one) == CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST_CASE_FIXTURE(Loaded, "a call with no current context fails, and so does the next wait") {
  CUcontext context = nullptr;
  cuCtxGetCurrent(&context);
  std::thread([&] {
    cuCtxPushCurrent(context);
    CHECK(cuMemsetD8Async(data, 0, kBytes, one) == CUDA_SUCCESS);
  }).join();
  CHECK(cuCtxSynchronize() == CUDA_SUCCESS);
  std::thread([&] {
    CHECK(cuMemsetD8Async(data, 0, kBytes, one) == CUDA_ERROR_INVALID_CONTEXT);
  }).join();
  CHECK(cuCtxSynchronize() == CUDA_ERROR_LAUNCH_FAILED);
  CHECK(found("cuMemsetD8Async: there is no current context"));
}

TEST_CASE_FIXTURE(Loaded, "the host cannot read a device address") {
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGSEGV, [](int) { _exit(SIGSEGV); });
    _exit(*reinterpret_cast<volatile int*>(data));
  }
  int status = 0;
  waitpid(child, &status, 0);
  CHECK(WEXITSTATUS(status) == SIGSEGV);
}

TEST_CASE_FIXTURE(Loaded, "a launch beyond a limit is refused") {
  int value = 0;
  void* arguments[] = {&data, &value};
  const auto is_refused = [](CUresult result) {
    return result == CUDA_ERROR_INVALID_VALUE && found("launch limit");
  };
  CHECK(is_refused(launch("fill", {1025}, data, 0)));
  CHECK(is_refused(launch("add", {65}, data, 0)));
  CHECK(is_refused(launch("fill", {32, 0}, data, 0)));
  CHECK(is_refused(
      cuLaunchKernel(function("fill"), 1, 65536, 1, 1, 1, 1, 0, one, arguments, nullptr)));
  CHECK(
      is_refused(cuLaunchKernel(function("fill"), 1, 1, 1, 32, 33, 1, 0, one, arguments, nullptr)));
  CHECK(is_refused(launch("fill", {32, 1, 49153}, data, 0)));
  const CUfunction_attribute most_shared = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  CHECK(is_refused(cuFuncSetAttribute(function("fill"), most_shared, 232449)));
  CHECK(cuFuncSetAttribute(function("fill"), most_shared, 232448) == CUDA_SUCCESS);
  CHECK(run("fill", {32, 1, 232448}, data, 0) == CUDA_SUCCESS);
}

TEST_CASE_FIXTURE(Loaded, "a graph replays what was captured, even after it is destroyed") {
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  const auto capture = [&](int value) {
    cuStreamBeginCapture(other, CU_STREAM_CAPTURE_MODE_RELAXED);
    launch("add", on_other, data, value);
    REQUIRE(cuStreamEndCapture(other, &graph) == CUDA_SUCCESS);
  };
  capture(1);
  cuGraphInstantiate(&executable, graph, 0);
  cuGraphDestroy(graph);
  cuGraphLaunch(executable, one);
  cuGraphLaunch(executable, one);
  capture(10);
  CUgraphExecUpdateResultInfo info;
  CHECK(cuGraphExecUpdate(executable, graph, &info) == CUDA_SUCCESS);
  cuGraphLaunch(executable, one);
  CHECK(simulator_count("graphs") == 2);
  cuGraphDestroy(graph);
  cuGraphExecDestroy(executable);
  CHECK(cuStreamSynchronize(one) == CUDA_SUCCESS);
  CHECK(first() == 12);
}

TEST_CASE_FIXTURE(Loaded, "a call that a capture forbids invalidates it") {
  CUgraph graph = nullptr;
  CUdeviceptr buffer = 0;
  cuStreamBeginCapture(one, CU_STREAM_CAPTURE_MODE_RELAXED);
  allocate(1);
  CHECK(cuStreamSynchronize(other) == CUDA_SUCCESS);
  CHECK(cuStreamSynchronize(one) == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  CHECK(cuStreamEndCapture(one, &graph) == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  CHECK(found("cuStreamSynchronize: this call is not allowed during a stream capture"));
  cuStreamBeginCapture(one, CU_STREAM_CAPTURE_MODE_GLOBAL);
  CHECK(cuMemAlloc(&buffer, 1) == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  CHECK(cuStreamEndCapture(one, &graph) == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  CHECK(found("not allowed during a stream capture"));
}

TEST_CASE_FIXTURE(Loaded, "an enqueued function gets checked access, and is released once") {
  struct Closure {
    CUdeviceptr from;
    CUdeviceptr to;
    int releases = 0;
  } closure{data, allocate(kBytes)};
  const auto copy = [](void* opaque) {
    const auto& [from, to, releases] = *static_cast<Closure*>(opaque);
    const auto* source = static_cast<const int*>(simulator_read(from, sizeof(int)));
    if (source != nullptr) *static_cast<int*>(simulator_write(to, sizeof(int))) = *source + 1;
  };
  simulator_enqueue(
      nullptr, "copy", copy, [](void* opaque) { ++static_cast<Closure*>(opaque)->releases; },
      &closure);
  CHECK(closure.releases == 0);
  CHECK(download<int>(closure.to, 1)[0] == 1);
  CHECK(closure.releases == 1);
  closure.from = closure.to + sizeof(int);
  simulator_enqueue(nullptr, "copy", copy, nullptr, &closure);
  CHECK(cuCtxSynchronize() == CUDA_ERROR_LAUNCH_FAILED);
  CHECK(found("simulator_read: read of unwritten memory"));
}

TEST_CASE_FIXTURE(Loaded, "a planned failure strikes the nth call and no other") {
  CUdeviceptr buffer = 0;
  simulator_fail_call("cuMemAlloc", 2, CUDA_ERROR_OUT_OF_MEMORY);
  allocate(1);
  CHECK(cuMemAllocAsync(&buffer, 1, one) == CUDA_ERROR_OUT_OF_MEMORY);
  allocate(1);
  CHECK(simulator_count("allocations") == 3);
  CHECK(simulator_fail_call("cuLaunchKernel", 1, CUDA_ERROR_ILLEGAL_ADDRESS) == 0);
  CHECK(launch("fill", {}, data, 0) == CUDA_ERROR_ILLEGAL_ADDRESS);
  CHECK(cuCtxSynchronize() == CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST_CASE_FIXTURE(Rig, "the devices are those that were configured") {
  REQUIRE(simulator_configure("120:4:1000,75") == CUDA_SUCCESS);
  int value = 0;
  cuDeviceGetCount(&value);
  CHECK(value == 2);
  cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0);
  CHECK(value == 4);
  cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 1);
  CHECK(value == 65536);
  CUdeviceptr buffer = 0;
  allocate(1000);
  CHECK(cuMemAlloc(&buffer, 1) == CUDA_ERROR_OUT_OF_MEMORY);
  CHECK(load(compile(kKernels, "sm_90")) == CUDA_ERROR_NO_BINARY_FOR_GPU);
  CHECK(simulator_configure("H100") == CUDA_ERROR_INVALID_VALUE);
}

TEST_CASE_FIXTURE(Rig, "what is left when a context is released is a leak") {
  simulator_configure("90,90");
  CUcontext context = nullptr;
  CUdeviceptr buffer = 0;
  cuDevicePrimaryCtxRetain(&context, 1);
  cuCtxPushCurrent(context);
  cuMemAlloc(&buffer, 1);
  cuCtxPopCurrent(nullptr);
  cuDevicePrimaryCtxRelease(1);
  CHECK(found("leak: the context was released with live allocations (1)"));
}
