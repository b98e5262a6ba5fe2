#include "io/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <system_error>

namespace tenon::io {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

// Saving through a symbolic link replaces the file that it names, and keeps the link.
std::string resolved(const std::string& path) {
  std::unique_ptr<char, void (*)(void*)> real(realpath(path.c_str(), nullptr), std::free);
  if (!real && errno == ENOMEM) throw std::bad_alloc();
  return real ? real.get() : path;
}

}  // namespace

Source::Source(std::string_view path) : Source(nullptr, 0) {
  name_ = path;
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  descriptor_ = open(name_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status {};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) refuse("cannot open it: ", last_error());
  if (!S_ISREG(status.st_mode)) refuse("it is not a regular file");
  size_ = static_cast<uint64_t>(status.st_size);
}

Source::Source(const void* data, size_t bytes)
    : name_("the data"), memory_(static_cast<const char*>(data)), size_(bytes) {}

Source::~Source() {
  if (descriptor_ >= 0) close(descriptor_);
}

void Source::read(uint64_t offset, void* to, size_t bytes) const {
  if (offset > size_ || bytes > size_ - offset) refuse("it is cut short, at ", size_, " bytes");
  if (memory_ != nullptr && bytes > 0) std::memcpy(to, memory_ + offset, bytes);
  for (size_t done = 0; descriptor_ >= 0 && done < bytes;) {
    ssize_t count = pread(descriptor_, static_cast<char*>(to) + done, bytes - done,
                          static_cast<off_t>(offset + done));
    if (count == 0) refuse("it was cut short while it was being read");
    if (count < 0 && errno != EINTR) refuse("cannot read it: ", last_error());
    done += std::max<ssize_t>(count, 0);
  }
}

std::string Source::text(uint64_t offset, size_t bytes) const {
  offset = std::min(offset, size_);
  std::string text(std::min<uint64_t>(bytes, size_ - offset), '\0');
  read(offset, text.data(), text.size());
  return text;
}

Replacement::Replacement(std::string_view path) : target_(resolved(std::string(path))) {
  struct stat old {};
  bool replaces = stat(target_.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) {
    fail(Code::kFileError, target_, ": it is not a regular file");
  }
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    temporary_ = concat(folder_of(target_), ".tenon-", getpid(), "-", attempt, ".tmp");
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                       replaces ? old.st_mode & 0777 : 0666);
    if (descriptor_ < 0 && errno != EEXIST) refuse("create");
  }
  // The umask may have taken away permissions that the old file had.
  if (replaces) fchmod(descriptor_, old.st_mode & 0777);
}

Replacement::~Replacement() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Replacement::refuse(const char* action) const {
  fail(Code::kFileError, target_, ": cannot ", action, " it: ", last_error());
}

void Replacement::write(const void* data, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    ssize_t count = ::write(descriptor_, static_cast<const char*>(data) + done, bytes - done);
    if (count < 0 && errno != EINTR) refuse("write");
    done += std::max<ssize_t>(count, 0);
  }
}

void Replacement::commit() {
  std::string folder = folder_of(target_) + ".";
  if (fsync(descriptor_) != 0 || close(std::exchange(descriptor_, -1)) != 0) refuse("write");
  if (rename(temporary_.c_str(), target_.c_str()) != 0) refuse("replace");
  temporary_.clear();
  // The file is whole either way. This only hurries its name to the disk.
  descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ >= 0) fsync(descriptor_);
}

bool is_folder(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

std::string folder_of(std::string_view path) {
  return std::string(path.substr(0, path.rfind('/') + 1));
}

}  // namespace tenon::io
