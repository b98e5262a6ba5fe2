#include "io/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include <system_error>

namespace tenon::io {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

Source::Source(std::string_view path) : Source(nullptr, 0) {
  name_ = path;
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  descriptor_ = open(name_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status {};
  if (descriptor_ < 0 && errno == ENOENT) {
    if (std::string text = link_text(name_); !text.empty()) {
      refuse("it is a dangling symbolic link: its target, ", text, ", does not exist");
    }
    errno = ENOENT;
  }
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) refuse("cannot open it: ", last_error());
  if (S_ISDIR(status.st_mode)) refuse("it is a folder, and not a regular file");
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

void Stream::read(void* to, size_t bytes) {
  if (bytes > left_) refuse("it is cut short");
  left_ -= bytes;
  if (bytes > 0) fetch(static_cast<std::byte*>(to), bytes);
}

std::string Stream::text(size_t bytes) {
  std::string text(bytes, '\0');
  read(text.data(), bytes);
  return text;
}

void RangeStream::fetch(std::byte* to, size_t bytes) {
  source_.read(offset_, to, bytes);
  offset_ += bytes;
}

Replacement replace(std::string_view path) {
  std::string target(path);
  struct stat old {};
  bool replaces = stat(target.c_str(), &old) == 0;
  std::string link = link_text(target);
  // A link such as /dev/stdout stands for an open file, and is the system's.
  if ((replaces && !S_ISREG(old.st_mode)) || link.starts_with("/proc/")) {
    fail(Code::kFileError, target, ": it is not a regular file");
  }
  if (!replaces) return {std::move(target), std::nullopt};
  // A cache may keep its files read-only, which is no reason to do so with this one.
  return {std::move(target), (old.st_mode & 0777) | (link.empty() ? 0 : S_IWUSR)};
}

bool is_folder(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

std::string link_text(const std::string& path) {
  std::string text(PATH_MAX, '\0');
  text.resize(std::max<ssize_t>(readlink(path.c_str(), text.data(), text.size()), 0));
  return text;
}

}  // namespace tenon::io
