#include "backend/cuda/runtime/shared_library.h"

#include <dlfcn.h>

#include <cstdlib>

#include "base/error.h"

namespace tenon::cuda {
namespace {

std::string choose_file(const char* soname, const char* variable) {
  const char* chosen = secure_getenv(variable);
  return chosen != nullptr && *chosen != '\0' ? chosen : soname;
}

// Naming dlopen would make the linker warn about every fully static program. There, this is null.
auto find_dlopen() { return reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_DEFAULT, "dlopen")); }

void* open_file(const std::string& file, const char* variable, std::string_view user) {
  auto open = find_dlopen();
  if (open == nullptr) {
    fail(Code::kDeviceUnavailable, user, " needs ", file,
         ", which a fully static program cannot load");
  }
  void* handle = open(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    fail(Code::kDeviceUnavailable, user, " needs ", file, ", which could not be loaded (",
         dlerror(), "); ", variable, " can give its path");
  }
  return handle;
}

}  // namespace

SharedLibrary::SharedLibrary(const char* soname, const char* variable, std::string_view user)
    : file_(choose_file(soname, variable)), handle_(open_file(file_, variable, user)) {}

void SharedLibrary::open_neighbour(std::string_view name) const {
  size_t slash = file_.rfind('/');
  if (slash == std::string::npos) return;
  find_dlopen()(concat(file_.substr(0, slash + 1), name).c_str(), RTLD_NOW | RTLD_LOCAL);
}

void* SharedLibrary::find(const char* symbol) const {
  void* address = dlsym(handle_, symbol);
  if (address == nullptr) {
    fail(Code::kDeviceUnavailable, file_, " lacks ", symbol, ", so it is too old for CUDA 13");
  }
  return address;
}

}  // namespace tenon::cuda
