// Stands in for NVRTC: compiles with the real one, and gives PTX where a CUBIN is asked for. It
// keeps what it compiles on disk, and can record each program for a later check.
#include <dlfcn.h>
#include <nvrtc.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "driver/image.h"

// nvrtc.h leaves this type for the library to define.
struct _nvrtcProgram {
  struct File {
    std::string name;
    std::string text;
  };

  File source;
  std::vector<File> headers;
  std::string log;
  std::string ptx;
  std::string cubin;
};

namespace simulator {
namespace {

using Program = _nvrtcProgram;

constexpr const char* kRealLibrary = TENON_TOOLKIT_LIBRARIES "/libnvrtc.so.13";

void* open_real() {
  // NVRTC opens this by its bare name, which finds it only if it is loaded or on the system's path.
  dlopen(TENON_TOOLKIT_LIBRARIES "/libnvrtc-builtins.so", RTLD_NOW | RTLD_LOCAL);
  return dlopen(kRealLibrary, RTLD_NOW | RTLD_LOCAL);
}

template <class Function>
Function* find_real(const char* name) {
  static void* const library = open_real();
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) {
    std::fprintf(stderr, "simulator: cannot find %s in %s\n", name, kRealLibrary);
    std::abort();
  }
  return reinterpret_cast<Function*>(function);
}

#define TENON_REAL(name) find_real<decltype(name)>(#name)

std::string digest(const std::string& text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  char hexadecimal[33];
  std::snprintf(hexadecimal, sizeof hexadecimal, "%016llx%016llx",
                static_cast<unsigned long long>(hash.high64),
                static_cast<unsigned long long>(hash.low64));
  return hexadecimal;
}

std::string lines(const std::vector<std::string>& options) {
  std::string text;
  for (const std::string& option : options) text += option + "\n";
  return text;
}

// Two builds of NVRTC may give the same version, so the file's size counts too.
std::string key_of(const Program& program, const std::vector<std::string>& options) {
  int major = 0;
  int minor = 0;
  nvrtcVersion(&major, &minor);
  struct stat status {};
  stat(kRealLibrary, &status);
  std::string all =
      lines({std::to_string(major), std::to_string(minor), std::to_string(status.st_size)}) +
      lines(options);
  all += '\0' + program.source.name + '\0' + program.source.text;
  for (const Program::File& header : program.headers)
    all += '\0' + header.name + '\0' + header.text;
  return digest(all);
}

std::optional<std::string> read_file(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) return std::nullopt;
  std::string text;
  char buffer[16384];
  while (const size_t count = std::fread(buffer, 1, sizeof buffer, file))
    text.append(buffer, count);
  std::fclose(file);
  return text;
}

// The file appears whole or not at all, since other processes share the folder.
bool write_file(const std::string& path, const std::string& text) {
  for (size_t slash = path.find('/', 1); slash != std::string::npos;
       slash = path.find('/', slash + 1)) {
    mkdir(path.substr(0, slash).c_str(), 0777);
  }
  std::string temporary = path + ".XXXXXX";
  const int file = mkstemp(temporary.data());
  if (file < 0) return false;
  const bool is_whole = write(file, text.data(), text.size()) == std::ssize(text);
  if (close(file) == 0 && is_whole && std::rename(temporary.c_str(), path.c_str()) == 0)
    return true;
  unlink(temporary.c_str());
  return false;
}

// The options go last, so a folder that has them is complete.
bool record(const std::string& folder, const Program& program,
            const std::vector<std::string>& options) {
  for (const Program::File& header : program.headers) {
    if (!write_file(folder + "/include/" + header.name, header.text)) return false;
  }
  return write_file(folder + "/source.cu", program.source.text) &&
         write_file(folder + "/options", lines(options));
}

// Empty if there is no home for a cache.
std::string cache_path(const std::string& key) {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (cache != nullptr && *cache != '\0') return cache + ("/tenon/ptx/" + key);
  return home != nullptr ? home + ("/.cache/tenon/ptx/" + key) : "";
}

// An entry is the digest of its PTX and then the PTX, so that damage shows.
std::optional<std::string> read_entry(const std::string& path) {
  const std::string entry = read_file(path).value_or("");
  const size_t end = entry.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string ptx = entry.substr(end + 1);
  return entry.substr(0, end) == digest(ptx) ? std::optional(std::move(ptx)) : std::nullopt;
}

template <class Measure, class Fetch>
std::string fetch_text(nvrtcProgram real, Measure measure, Fetch fetch) {
  size_t size = 0;
  if (measure(real, &size) != NVRTC_SUCCESS || size == 0) return "";
  std::string text(size, '\0');
  fetch(real, text.data());
  text.pop_back();
  return text;
}

nvrtcResult compile(Program& program, const std::vector<std::string>& options) {
  std::vector<const char*> texts;
  std::vector<const char*> names;
  for (const Program::File& header : program.headers) {
    texts.push_back(header.text.c_str());
    names.push_back(header.name.c_str());
  }
  std::vector<const char*> arguments(options.size());
  for (size_t i = 0; i < options.size(); ++i) arguments[i] = options[i].c_str();
  nvrtcProgram real = nullptr;
  nvrtcResult result = TENON_REAL(nvrtcCreateProgram)(
      &real, program.source.text.c_str(), program.source.name.c_str(),
      static_cast<int>(texts.size()), texts.data(), names.data());
  if (result != NVRTC_SUCCESS) return result;
  result =
      TENON_REAL(nvrtcCompileProgram)(real, static_cast<int>(arguments.size()), arguments.data());
  program.log =
      fetch_text(real, TENON_REAL(nvrtcGetProgramLogSize), TENON_REAL(nvrtcGetProgramLog));
  program.ptx = fetch_text(real, TENON_REAL(nvrtcGetPTXSize), TENON_REAL(nvrtcGetPTX));
  TENON_REAL(nvrtcDestroyProgram)(&real);
  return result;
}

// Asks for compute_NN in place of sm_NN, which spares the assembler. False if there was no sm_NN.
bool make_virtual(std::vector<std::string>& options) {
  bool was_real = false;
  for (std::string& option : options) {
    if (!option.starts_with("-arch=sm_") && !option.starts_with("--gpu-architecture=sm_")) continue;
    option.replace(option.find("sm_"), 2, "compute");
    was_real = true;
  }
  return was_real;
}

// Those that the source names, directly or not. An edit to another then spoils no cached entry.
std::vector<Program::File> reachable(const Program::File& source,
                                     std::vector<Program::File> others) {
  std::vector<Program::File> reached;
  for (size_t searched = 0; searched <= reached.size(); ++searched) {
    const std::string text = (searched == 0 ? source : reached[searched - 1]).text;
    std::erase_if(others, [&](const Program::File& header) {
      const bool is_named = text.find('"' + header.name + '"') != std::string::npos ||
                            text.find('<' + header.name + '>') != std::string::npos;
      if (is_named) reached.push_back(header);
      return is_named;
    });
  }
  return reached;
}

nvrtcResult give_size(const Program* program, std::string Program::*text, size_t* size) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  *size = text == &Program::cubin && program->cubin.empty() ? 0 : (program->*text).size() + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult give_text(const Program* program, std::string Program::*text, char* buffer) {
  size_t size = 0;
  const nvrtcResult result = give_size(program, text, &size);
  if (size != 0) std::memcpy(buffer, (program->*text).c_str(), size);
  return result;
}

}  // namespace

extern "C" {

nvrtcResult nvrtcVersion(int* major, int* minor) { return TENON_REAL(nvrtcVersion)(major, minor); }

const char* nvrtcGetErrorString(nvrtcResult result) {
  return TENON_REAL(nvrtcGetErrorString)(result);
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name,
                               int header_count, const char* const* headers,
                               const char* const* header_names) {
  if (program == nullptr || source == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *program = new Program;
  (*program)->source = {name != nullptr ? name : "default_program", source};
  std::vector<Program::File> given(header_count);
  for (int i = 0; i < header_count; ++i) given[i] = {header_names[i], headers[i]};
  (*program)->headers = reachable((*program)->source, std::move(given));
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (program == nullptr || *program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  delete *program;
  *program = nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char* const* given) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  std::vector<std::string> options(given, given + option_count);
  const std::string key = key_of(*program, options);
  const char* folder = std::getenv("TENON_SIMULATOR_RECORD");
  if (folder != nullptr && *folder != '\0' && !record(folder + ("/" + key), *program, options)) {
    program->log = std::string("cannot record the program in ") + folder;
    return NVRTC_ERROR_INTERNAL_ERROR;
  }
  const bool wants_cubin = make_virtual(options);
  const std::string path = cache_path(key);
  if (std::optional<std::string> cached = read_entry(path)) {
    program->ptx = std::move(*cached);
  } else {
    const nvrtcResult result = compile(*program, options);
    if (result != NVRTC_SUCCESS) return result;
    if (!path.empty()) write_file(path, digest(program->ptx) + "\n" + program->ptx);
  }
  // The mark shares the first line, a comment, so that findings give the PTX's own line numbers.
  program->cubin = wants_cubin ? std::string(kCubinMark) + program->ptx : "";
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) {
  return give_size(program, &Program::log, size);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  return give_text(program, &Program::log, log);
}
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size) {
  return give_size(program, &Program::ptx, size);
}
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* ptx) {
  return give_text(program, &Program::ptx, ptx);
}
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) {
  return give_size(program, &Program::cubin, size);
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* cubin) {
  return give_text(program, &Program::cubin, cubin);
}

}  // extern "C"
}  // namespace simulator
