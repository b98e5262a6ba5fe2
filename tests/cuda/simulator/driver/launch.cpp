// The driver API's modules, functions and launches.
#include <utility>

#include "driver/driver.h"
#include "driver/image.h"
#include "interpreter/kernel.h"

namespace simulator {
namespace {

constexpr uint64_t kMaxParameterBytes = 32764;

struct LoadedModule : Object {
  static constexpr const char* kKind = "modules";

  LoadedModule() = default;
  LoadedModule(const LoadedModule&) = delete;
  ~LoadedModule() {
    for (uint64_t address : code.allocations) driver().memory.release(address);
  }

  Module code;
  std::map<const Kernel*, CUfunction> functions;
  bool is_unloaded = false;
};

struct LoadedFunction : Object {
  static constexpr const char* kKind = "functions";
  std::shared_ptr<LoadedModule> module;
  const Kernel* kernel = nullptr;
  int64_t max_dynamic_shared_bytes = 0;
};

CUresult load(CUmodule* handle, const char* image) {
  auto module = std::make_shared<LoadedModule>();
  Module& code = module->code;
  code.source = image;
  if (code.source.find(".version") == std::string::npos) return CUDA_ERROR_INVALID_IMAGE;
  decode_module(code, driver().memory);
  const int capability = current_context().device.capability;
  if (code.capability > capability ||
      (code.source.starts_with(kCubinMark) && code.capability / 10 != capability / 10)) {
    return CUDA_ERROR_NO_BINARY_FOR_GPU;
  }
  for (const Kernel& kernel : code.kernels) {
    if (kernel.parameter_bytes() > kMaxParameterBytes ||
        kernel.static_shared_bytes > kSharedBytesUnasked) {
      fail(CUDA_ERROR_INVALID_PTX,
           "launch limit: %s has too many parameters or too much shared memory",
           kernel.name.c_str());
    }
  }
  publish(handle, std::move(module));
  ++driver().counters["module_loads"];
  return CUDA_SUCCESS;
}

void check_limits(const LoadedFunction& function, const Launch& launch) {
  const char* name = function.kernel->name.c_str();
  for (int axis = 0; axis < 3; ++axis) {
    if (launch.grid[axis] - 1 >= kMaxGrid[axis] || launch.block[axis] - 1 >= kMaxBlock[axis]) {
      fail(CUDA_ERROR_INVALID_VALUE, "launch limit: %s is given %u blocks of %u threads along %c",
           name, launch.grid[axis], launch.block[axis], "xyz"[axis]);
    }
  }
  const uint32_t threads = launch.block[0] * launch.block[1] * launch.block[2];
  if (threads > function.kernel->max_threads) {
    fail(CUDA_ERROR_INVALID_VALUE, "launch limit: %s is given %u threads, and allows %u", name,
         threads, function.kernel->max_threads);
  }
  if (launch.dynamic_shared_bytes > function.max_dynamic_shared_bytes) {
    fail(CUDA_ERROR_INVALID_VALUE,
         "launch limit: %s is given %u bytes of shared memory, and allows %d", name,
         launch.dynamic_shared_bytes, static_cast<int>(function.max_dynamic_shared_bytes));
  }
}

// Parameters come one by one, or in a buffer that `extra` describes.
std::vector<std::byte> gather_parameters(const Kernel& kernel, void** parameters, void** extra) {
  std::vector<std::byte> bytes(kernel.parameter_bytes());
  if (bytes.empty()) return bytes;
  require((parameters == nullptr) != (extra == nullptr), "give the parameters in one way");
  if (parameters != nullptr) {
    for (Extent extent : kernel.parameters) {
      std::memcpy(&bytes[extent.begin], *parameters++, extent.end - extent.begin);
    }
    return bytes;
  }
  const void* buffer = nullptr;
  size_t size = 0;
  for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = extra[1];
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) size = *static_cast<size_t*>(extra[1]);
  }
  if (buffer == nullptr || size != bytes.size()) {
    fail(CUDA_ERROR_INVALID_VALUE, "%s takes %zu bytes, not %zu", kernel.name.c_str(), bytes.size(),
         size);
  }
  std::memcpy(bytes.data(), buffer, size);
  return bytes;
}

void run(const LoadedFunction& function, const Launch& launch) {
  const Kernel& kernel = *function.kernel;
  require(!function.module->is_unloaded, "its module has been unloaded",
          CUDA_ERROR_ILLEGAL_INSTRUCTION);
  const Statistics statistics = run_kernel(function.module->code, kernel, launch, driver().memory);
  driver().counters["instructions"] += statistics.instructions;
  for (size_t i = 0; i < kernel.sites.size(); ++i) {
    if (statistics.sites[i].executions == 0) continue;
    SimulatorSharedAccess& total = driver().shared_accesses[kernel.name][kernel.sites[i].line];
    total = {kernel.sites[i].line, kernel.sites[i].loop_depth,
             total.executions + statistics.sites[i].executions,
             total.conflicts + statistics.sites[i].conflicts};
  }
}

}  // namespace

extern "C" {

CUresult cuModuleLoadData(CUmodule* handle, const void* image) {
  return call(__func__, [&] { return load(handle, static_cast<const char*>(image)); });
}

// As on a real device, this waits for the context's work. A graph that outlives it faults.
CUresult cuModuleUnload(CUmodule handle) {
  return call(__func__, Needs::kContext, [&] {
    const std::shared_ptr<LoadedModule> module = find<LoadedModule>(handle);
    run_all(*module->context);
    for (const auto& [kernel, function] : module->functions) destroy<LoadedFunction>(function);
    module->is_unloaded = true;
    destroy<LoadedModule>(handle);
  });
}

CUresult cuModuleGetFunction(CUfunction* handle, CUmodule module_handle, const char* name) {
  return call(__func__, [&] {
    const std::shared_ptr<LoadedModule> module = find<LoadedModule>(module_handle);
    require(module->context == &current_context(), "the module is another context's",
            CUDA_ERROR_INVALID_HANDLE);
    for (const Kernel& kernel : module->code.kernels) {
      if (kernel.name != name) continue;
      CUfunction& function = module->functions[&kernel];
      if (function == nullptr) {
        const int64_t room = kSharedBytesUnasked - kernel.static_shared_bytes;
        publish(&function,
                std::make_shared<LoadedFunction>(LoadedFunction{{}, module, &kernel, room}));
      }
      *handle = function;
      return CUDA_SUCCESS;
    }
    return CUDA_ERROR_NOT_FOUND;
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction handle) {
  return call(__func__, [&] {
    const std::shared_ptr<LoadedFunction> function = find<LoadedFunction>(handle);
    if (attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK) {
      *value = static_cast<int>(function->kernel->max_threads);
    } else if (attribute == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) {
      *value = static_cast<int>(function->kernel->static_shared_bytes);
    } else {
      require(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
              "the attribute is not simulated");
      *value = static_cast<int>(function->max_dynamic_shared_bytes);
    }
  });
}

CUresult cuFuncSetAttribute(CUfunction handle, CUfunction_attribute attribute, int value) {
  return call(__func__, [&] {
    const std::shared_ptr<LoadedFunction> function = find<LoadedFunction>(handle);
    if (attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) return;
    require(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            "the attribute is not simulated");
    const int64_t total = int64_t{value} + function->kernel->static_shared_bytes;
    require(value >= 0 && total <= function->context->device.shared_bytes_per_block(),
            "launch limit: the device has less shared memory than that");
    function->max_dynamic_shared_bytes = value;
  });
}

CUresult cuLaunchKernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** parameters, void** extra) {
  return call(__func__, [&] {
    const std::shared_ptr<LoadedFunction> function = find<LoadedFunction>(handle);
    require(function->context == &current_context(), "the function is another context's",
            CUDA_ERROR_INVALID_HANDLE);
    Launch launch{{grid_x, grid_y, grid_z},
                  {block_x, block_y, block_z},
                  shared_bytes,
                  gather_parameters(*function->kernel, parameters, extra)};
    check_limits(*function, launch);
    enqueue(stream, {function->kernel->name,
                     [function, launch = std::move(launch)] { run(*function, launch); }, true});
  });
}

}  // extern "C"
}  // namespace simulator
