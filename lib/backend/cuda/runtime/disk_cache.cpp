#include "backend/cuda/runtime/disk_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/error.h"
#include "base/replacement.h"

namespace tenon::cuda {
namespace {

constexpr size_t kDigestLength = 32;
constexpr off_t kLargestEntry = off_t{1} << 28;

std::string digest(std::string_view bytes) {
  XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  std::array<char, kDigestLength + 1> text{};
  std::snprintf(text.data(), text.size(), "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
  return text.data();
}

// It covers the name too, so that one entry cannot pass for another.
std::string checksum(const std::string& name, std::string_view image) {
  return digest(concat(name, image));
}

std::string prepare_folder(const std::string& path) {
  auto require = [&](bool succeeded) {
    if (succeeded) return;
    fail(Code::kFileError, path,
         ": cannot keep a cache there: ", std::generic_category().message(errno));
  };
  for (size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    require(mkdir(path.substr(0, end).c_str(), 0700) == 0 || errno == EEXIST);
  }
  std::unique_ptr<char, void (*)(void*)> absolute(realpath(path.c_str(), nullptr), std::free);
  require(absolute != nullptr);
  std::string folder = concat(absolute.get(), "/");
  require(access(folder.c_str(), W_OK | X_OK) == 0);
  return folder;
}

struct OpenFile {
  explicit OpenFile(int opened) : number(opened) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (number >= 0) close(number);
  }

  int number;
};

}  // namespace

DiskCache::DiskCache(const std::string& folder, std::string_view identity)
    : folder_(prepare_folder(folder)), identity_(digest(identity)) {}

std::string DiskCache::name_of(std::string_view source) const {
  return digest(concat(identity_, source)) + ".module";
}

std::optional<std::string> DiskCache::read(std::string_view source) const {
  std::string name = name_of(source);
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  OpenFile file(open((folder_ + name).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (fstat(file.number, &status) != 0 || status.st_size > kLargestEntry) return std::nullopt;
  std::string entry(status.st_size, '\0');
  if (entry.size() <= kDigestLength ||
      ::read(file.number, entry.data(), entry.size()) != status.st_size) {
    return std::nullopt;
  }
  std::string image = entry.substr(kDigestLength);
  if (!entry.starts_with(checksum(name, image))) return std::nullopt;
  return image;
}

// There is no fsync, since the checksum finds whatever a power cut leaves.
void DiskCache::write(std::string_view source, std::string_view image) const {
  std::string name = name_of(source);
  std::string entry = concat(checksum(name, image), image);
  try {
    Replacement file(folder_ + name, 0600);
    file.write(entry.data(), entry.size());
    file.commit_unsynced();
  } catch (const Error&) {
    return;  // The module is compiled again next time.
  }
}

}  // namespace tenon::cuda
