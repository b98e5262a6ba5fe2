// Reading files, and replacing them whole.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"

namespace tenon::io {

// A regular file, or the caller's memory. A file is read and never mapped, since a mapped file
// that shrinks raises a signal.
class Source {
 public:
  explicit Source(std::string_view path);
  Source(const void* data, size_t bytes);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source();

  uint64_t size() const { return size_; }
  void read(uint64_t offset, void* to, size_t bytes) const;
  // As much of that range as there is.
  std::string text(uint64_t offset, size_t bytes) const;

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(Code::kFileError, name_, ": ", parts...);
  }

 private:
  std::string name_;
  int descriptor_ = -1;
  const char* memory_ = nullptr;
  uint64_t size_ = 0;
};

// A temporary file beside its target, which `commit` syncs and renames. A kill or a failure
// leaves the old file or the new one, whole.
class Replacement {
 public:
  explicit Replacement(std::string_view path);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  void write(const void* data, size_t bytes);
  void commit();

 private:
  [[noreturn]] void refuse(const char* action) const;

  std::string target_;
  std::string temporary_;
  int descriptor_ = -1;
};

bool is_folder(const std::string& path);
bool exists(const std::string& path);
// With its last slash, or empty.
std::string folder_of(std::string_view path);

}  // namespace tenon::io
