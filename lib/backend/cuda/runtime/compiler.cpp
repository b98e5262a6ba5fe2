#include "backend/cuda/runtime/compiler.h"

#include <array>
#include <new>
#include <vector>

#include "backend/cuda/runtime/compiler.h"
#include "base/error.h"

namespace tenon::cuda {
namespace {

constexpr std::array kOptions = {
    "-std=c++20",
    "-default-device",  // Headers that the host shares carry no annotations.
    "-fmad=false",      // Fusing elementwise ops must change no bit.
    "-minimal",         // Leaves textures and the like undeclared, which compiles faster.
};

}  // namespace

class Compiler::Program {
 public:
  Program(const Nvrtc& nvrtc, const std::string& source) : nvrtc_(nvrtc) {
    std::vector<const char*> texts;
    std::vector<const char*> names;
    for (const auto& [name, text] : device_files()) {
      names.push_back(name);
      texts.push_back(text);
    }
    check(nvrtc.nvrtcCreateProgram(&program_, source.c_str(), "kernel.cu",
                                   static_cast<int>(texts.size()), texts.data(), names.data()));
  }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { nvrtc_.nvrtcDestroyProgram(&program_); }

  Compiled compile(std::span<const char* const> options) {
    nvrtcResult result =
        nvrtc_.nvrtcCompileProgram(program_, static_cast<int>(options.size()), options.data());
    std::string log = fetch(nvrtc_.nvrtcGetProgramLogSize, nvrtc_.nvrtcGetProgramLog);
    if (!log.empty()) log.pop_back();  // Its terminator.
    check(result, log);
    return {fetch(nvrtc_.nvrtcGetCUBINSize, nvrtc_.nvrtcGetCUBIN), std::move(log)};
  }

 private:
  void check(nvrtcResult result, std::string_view log = {}) const {
    if (result == NVRTC_SUCCESS) return;
    if (result == NVRTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    fail(Code::kInternal, "compiling a CUDA kernel failed: ", nvrtc_.nvrtcGetErrorString(result),
         log.empty() ? "" : "\n", log);
  }

  std::string fetch(nvrtcResult (*get_size)(nvrtcProgram, size_t*),
                    nvrtcResult (*get)(nvrtcProgram, char*)) const {
    size_t size = 0;
    check(get_size(program_, &size));
    std::string bytes(size, '\0');
    check(get(program_, bytes.data()));
    return bytes;
  }

  const Nvrtc& nvrtc_;
  nvrtcProgram program_ = nullptr;
};

Compiler::Compiler() {
  int major = 0;
  int minor = 0;
  nvrtc_.nvrtcVersion(&major, &minor);
  version_ = concat(major, ".", minor);
  // NVRTC asks for this by name, and does not look in its own folder.
  nvrtc_.library.open_neighbour("libnvrtc-builtins.so." + version_);
}

Compiled Compiler::compile(const std::string& source, int capability,
                           std::span<const char* const> more_options) const {
  std::string architecture = concat("-arch=sm_", capability);
  std::vector<const char*> options(kOptions.begin(), kOptions.end());
  options.push_back(architecture.c_str());
  options.insert(options.end(), more_options.begin(), more_options.end());
  return Program(nvrtc_, source).compile(options);
}

std::string Compiler::identity() const {
  std::string text = version_;
  for (const char* option : kOptions) text += concat(" ", option);
  for (const auto& [name, contents] : device_files()) text += concat("\n", name, "\n", contents);
  return text;
}

}  // namespace tenon::cuda
