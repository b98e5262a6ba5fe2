// A library that is opened at run time, so that libtenon links none of NVIDIA's.
#pragma once

#include <string>
#include <string_view>

namespace tenon::cuda {

// It is never closed: these libraries start threads, and register exit handlers.
class SharedLibrary {
 public:
  // Opens the file that the environment's `variable` names, or else `soname`. A failure is
  // kDeviceUnavailable, and says that `user`, such as "a convolution", needs the file.
  SharedLibrary(const char* soname, const char* variable, std::string_view user);

  // Throws if the library lacks it.
  void* find(const char* symbol) const;
  // If this was opened by its path, also opens the file of that name beside it, if there is one.
  void open_neighbour(std::string_view name) const;

 private:
  std::string file_;
  void* handle_;
};

}  // namespace tenon::cuda

// Declares a member that points to the function `name` of the member `library`, which comes first:
//
//   struct Nvrtc {
//     SharedLibrary library{"libnvrtc.so.13", "TENON_NVRTC", "compiling a kernel"};
//     TENON_IMPORT(nvrtcVersion);
//   };
//
// NVIDIA's headers map many names to versioned symbols by macros, which expand here as in a call.
#define TENON_IMPORT(name) TENON_IMPORT_SYMBOL(name)
#define TENON_IMPORT_SYMBOL(symbol) \
  decltype(&::symbol) symbol = reinterpret_cast<decltype(&::symbol)>(library.find(#symbol))
