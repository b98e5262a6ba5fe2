// The pass-through NVRTC's cache and its record of programs.
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tests/rig.h"

namespace {

namespace files = std::filesystem;

constexpr const char* kSource = "extern \"C\" __global__ void nothing() {}";

// Points an environment variable at an empty folder for a while.
class Folder {
 public:
  explicit Folder(const char* variable) : variable_(variable) {
    if (const char* value = std::getenv(variable)) saved_ = value;
    REQUIRE(mkdtemp(path_.data()) != nullptr);
    setenv(variable, path_.c_str(), 1);
  }
  Folder(const Folder&) = delete;
  ~Folder() {
    setenv(variable_, saved_.c_str(), 1);
    files::remove_all(path_);
  }

  std::vector<files::path> entries(const char* under) const {
    return {files::directory_iterator(path_ + under), {}};
  }

 private:
  const char* variable_;
  std::string saved_;
  std::string path_ = files::temp_directory_path() / "tenon-simulator-XXXXXX";
};

std::string first_line(const files::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

}  // namespace

TEST_CASE("the cache keeps an entry for each set of options, and rebuilds a damaged one") {
  const Folder cache("XDG_CACHE_HOME");
  const std::string image = compile(kSource);
  const files::path entry = cache.entries("/tenon/ptx").at(0);
  const uintmax_t size = files::file_size(entry);
  files::last_write_time(entry, {});
  CHECK(compile(kSource) == image);
  CHECK((files::last_write_time(entry) == files::file_time_type()));

  files::resize_file(entry, size - 10);
  CHECK(compile(kSource) == image);
  CHECK(files::file_size(entry) == size);

  CHECK(compile(kSource, "sm_75").find(".target sm_75") != std::string::npos);
  CHECK(cache.entries("/tenon/ptx").size() == 2);
}

TEST_CASE("a program is recorded as it was given, even when the cache has it") {
  compile(kSource);
  const Folder record("TENON_SIMULATOR_RECORD");
  compile(kSource);
  const files::path folder = record.entries("").at(0);
  CHECK(first_line(folder / "source.cu") == kSource);
  CHECK(first_line(folder / "options") == "-arch=sm_90");
}

TEST_CASE("a program that does not compile gives the real log") {
  CHECK(compile("__global__ void broken() { missing(); }").find("\"missing\" is undefined") !=
        std::string::npos);
}
